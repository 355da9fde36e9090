// Package textfile undoes what editors and version control do to text files.
package textfile

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrLFSPointer describes a file for which IsLFSPointer holds.
var ErrLFSPointer = errors.New("this is a Git LFS pointer, not the file itself; run `git lfs pull` to get it")

// IsLFSPointer reports whether a file that starts so is the stub that Git leaves
// in place of a large file when Git LFS is not installed.
func IsLFSPointer(head []byte) bool {
	return bytes.HasPrefix(bytes.TrimPrefix(head, []byte("\ufeff")), []byte("version https://git-lfs"))
}

// NewReader turns UTF-16 into UTF-8 and drops a byte-order mark. Other bytes pass unchanged.
func NewReader(r io.Reader) io.Reader {
	buffered := bufio.NewReader(r)
	head, _ := buffered.Peek(4) // A failure comes back on reading.
	if bytes.HasPrefix(head, []byte("\ufeff")) {
		_, _ = buffered.Discard(len("\ufeff")) // These bytes were just seen.
		return buffered
	}
	// With no mark, UTF-16 shows by the zero half of each ASCII character.
	unmarked := func(zero int) bool {
		return len(head) == 4 && head[zero] == 0 && head[zero+2] == 0 && head[1-zero] != 0 && head[3-zero] != 0
	}
	switch {
	case bytes.HasPrefix(head, []byte{0xff, 0xfe}) || unmarked(1):
		return transform.NewReader(buffered, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder())
	case bytes.HasPrefix(head, []byte{0xfe, 0xff}) || unmarked(0):
		return transform.NewReader(buffered, unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewDecoder())
	}
	return buffered
}

// ScanLines is [bufio.ScanLines] for lines that may also end in a bare CR.
func ScanLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	if i := bytes.IndexAny(data, "\r\n"); i >= 0 && data[i] == '\r' && i+1 < len(data) && data[i+1] != '\n' {
		return i + 1, data[:i], nil
	}
	return bufio.ScanLines(data, atEOF)
}
