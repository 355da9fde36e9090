// Package textfile handles what editors and version control do to text files: byte-order marks, line
// endings and Git LFS pointers.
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

// NewReader drops a byte-order mark, and turns UTF-16 that has one into UTF-8. Other bytes pass unchanged.
func NewReader(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// ScanLines is [bufio.ScanLines] for lines that may also end in a bare CR.
func ScanLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	if i := bytes.IndexAny(data, "\r\n"); i >= 0 && data[i] == '\r' && i+1 < len(data) && data[i+1] != '\n' {
		return i + 1, data[:i], nil
	}
	return bufio.ScanLines(data, atEOF)
}
