// Package mapfile holds what the readers of map formats share: errors that tell a damaged file
// from an unsupported one, the checks on opening a file, and a line reader for text formats.
package mapfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"paddock/internal/textfile"
)

// The kinds of fault in a file's content, for [errors.Is].
var (
	ErrEmpty       = errors.New("the file is empty")
	ErrCutOff      = errors.New("the file is cut off")
	ErrDamaged     = errors.New("the file is damaged")
	ErrUnsupported = errors.New("not supported")
)

// CutOff reports a file that ends before its content does.
func CutOff(format string, args ...any) error {
	return fmt.Errorf("%w: %s; copy or export it again", ErrCutOff, fmt.Sprintf(format, args...))
}

// Damaged reports a file that breaks its format's rules.
func Damaged(format string, args ...any) error {
	return fmt.Errorf("%w: %s; export it again", ErrDamaged, fmt.Sprintf(format, args...))
}

// Unsupported reports a valid file that uses a feature that the reader lacks. The text should give the remedy.
func Unsupported(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrUnsupported, fmt.Sprintf(format, args...))
}

// NotANumber describes a word that stands where a number belongs.
func NotANumber(word string) string {
	if strings.Contains(word, ",") {
		return fmt.Sprintf("%.20q has a comma, where the format takes a decimal point", word)
	}
	return fmt.Sprintf("%.20q stands where a number belongs", word)
}

// File is an open regular file that is not empty.
type File struct {
	*io.SectionReader
	io.Closer
}

// Open opens a regular file, and refuses one that is empty or a Git LFS pointer.
// Errors leave it to the caller to name the file.
func Open(path string) (*File, error) {
	// Look before opening, since opening a pipe would wait for its writer.
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, describeOpenError(err)
	case info.IsDir():
		return nil, errors.New("this is a folder; name a file in it (Docker makes a folder when a mounted file is missing)")
	case !info.Mode().IsRegular():
		return nil, errors.New("this is a device or a pipe; save the map in a file")
	case info.Size() == 0:
		return nil, fmt.Errorf("%w; copy or export it again", ErrEmpty)
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, describeOpenError(err)
	}
	file := &File{io.NewSectionReader(f, 0, info.Size()), f}
	if textfile.IsLFSPointer(Head(file.SectionReader, 64)) {
		f.Close()
		return nil, textfile.ErrLFSPointer
	}
	return file, nil
}

func describeOpenError(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%w; check the path", fs.ErrNotExist)
	}
	if inPath, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot read it: %w; check the path and its permissions", inPath.Err)
	}
	return err
}

// Head returns up to the first n bytes, without moving the reader.
func Head(r *io.SectionReader, n int) []byte {
	head := make([]byte, min(int64(n), r.Size()))
	n, _ = r.ReadAt(head, 0) // A read error will recur when the content is read.
	return head[:n]
}

// TextHead is like Head for a file that may be text in any encoding. It drops leading space.
func TextHead(r *io.SectionReader, n int) string {
	head, _ := io.ReadAll(textfile.NewReader(io.NewSectionReader(r, 0, int64(n)))) // As in Head.
	return strings.TrimSpace(string(head))
}
