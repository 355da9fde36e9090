// Package outfile writes the files that users name as outputs. It replaces only a file of
// the same kind, never one that is being recorded, and only with a whole new one. Symbolic
// links and permissions stay, and devices, pipes and standard output are written through.
package outfile

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"
)

// File is a file to write.
type File struct {
	Path string
	Kind Kind
	Data []byte
}

// Write replaces the files. It writes all to disk before it puts the first in place, so a
// full disk leaves them all as they were.
func Write(files ...File) error {
	var drafts []*Draft
	for _, f := range files {
		draft, err := Create(f.Path, f.Kind)
		if err != nil {
			return err
		}
		defer draft.Discard()
		if _, err := draft.Write(f.Data); err != nil {
			return err
		}
		if err := draft.finish(); err != nil {
			return err
		}
		drafts = append(drafts, draft)
	}
	for _, draft := range drafts {
		if err := draft.Commit(); err != nil {
			return err
		}
	}
	return nil
}

// Check returns an error if what is at path must not be replaced by a file of that kind.
// Otherwise it reports whether replacing it would lose anything, which is not so for an
// empty file, a device or a pipe. Writing checks this too; call Check to fail before long work.
func Check(path string, kind Kind) (occupied bool, err error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return false, nil
	case err != nil:
		return false, cannotWrite(path, err)
	case info.IsDir():
		return false, fmt.Errorf("%s is a folder: name a file", path)
	case isStream(info):
		return false, nil
	}
	file, err := os.OpenFile(path, os.O_RDWR, 0) // a read-only file is not ours to replace
	if err != nil {
		return false, cannotWrite(path, err)
	}
	defer release(file)
	if !tryLock(file, false) {
		return false, inUse(path)
	}
	return checkContent(path, file, kind)
}

func checkContent(path string, file *os.File, kind Kind) (occupied bool, err error) {
	info, err := file.Stat()
	if err != nil || info.Size() == 0 {
		return false, err
	}
	if !kind.Matches(bufio.NewReader(file)) {
		return true, fmt.Errorf("%s exists and is not %s, so it is never replaced: choose another name, or remove it", path, kind.Name)
	}
	return true, nil
}

// CheckNotInput returns an error if path is one of a command's inputs, under any name.
func CheckNotInput(path string, inputs ...string) error {
	output, err := os.Stat(path)
	if err != nil || !output.Mode().IsRegular() {
		return nil
	}
	for _, name := range inputs {
		if input, err := os.Stat(name); err == nil && os.SameFile(input, output) {
			return fmt.Errorf("%s is an input of this command, so it is never replaced: choose another name", path)
		}
	}
	return nil
}

// isStream reports whether a file is written through, not replaced.
func isStream(info fs.FileInfo) bool { return !info.Mode().IsRegular() || standardStream(info) != nil }

// standardStream finds the stream behind a name such as /dev/stdout, which the shell may
// have sent to a plain file.
func standardStream(info fs.FileInfo) *os.File {
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if own, err := stream.Stat(); err == nil && os.SameFile(own, info) {
			return stream
		}
	}
	return nil
}

// release closes a file that was only read and locked.
func release(file *os.File) {
	unlock(file)
	file.Close()
}

func inUse(path string) error {
	return fmt.Errorf("%s is being written by another process: choose another name, or stop that one", path)
}

// cannotWrite returns an error that names the user's path. The system's error may name the temporary
// file instead.
func cannotWrite(path string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	remedy := "name a file that you may write to, in a folder that exists"
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) || errors.Is(err, syscall.EFBIG) {
		remedy = "make room, or choose another disk"
	}
	return fmt.Errorf("%s cannot be written (%w): %s", path, err, remedy)
}
