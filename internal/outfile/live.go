package outfile

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
)

// Live is a file that others may read while it grows, such as a recording. From Claim to Close it is
// locked, so no other user of this package can claim or replace it. It is not safe for concurrent use.
type Live struct {
	// Occupied says that Publish will replace a file that holds something.
	Occupied bool

	draft *Draft
	old   *os.File // locked, until it is replaced
}

// Claim reserves path. An existing file stays untouched until Publish, and is kept if Discard is
// called first.
func Claim(path string, kind Kind) (*Live, error) {
	if _, err := Check(path, kind); err != nil {
		return nil, err
	}
	if info, err := os.Stat(path); err == nil && isStream(info) {
		draft, err := newDraft(path, kind)
		if err != nil {
			return nil, err
		}
		if info.Mode().IsRegular() && !tryLock(draft.file, true) {
			return nil, inUse(path)
		}
		return &Live{draft: draft}, nil
	}
	target := followLinks(path)
	file, err := os.OpenFile(target, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o666)
	fresh := err == nil
	if errors.Is(err, fs.ErrExist) {
		file, err = os.OpenFile(target, os.O_RDWR, 0)
	}
	if err != nil {
		return nil, cannotWrite(path, err)
	}
	if !tryLock(file, true) || !hasName(file, target) {
		release(file)
		return nil, inUse(path)
	}
	if fresh {
		return &Live{draft: &Draft{path: path, target: target, file: file, temp: target}}, nil
	}
	live := &Live{old: file}
	live.Occupied, err = checkContent(path, file, kind)
	if err == nil {
		live.draft, err = newDraft(path, kind)
	}
	if err != nil {
		release(file)
		return nil, err
	}
	tryLock(live.draft.file, true) // this succeeds, since no other process knows the file yet
	return live, nil
}

// hasName is false if another process replaced the file between our opening and locking it.
func hasName(file *os.File, path string) bool {
	opened, openedError := file.Stat()
	named, namedError := os.Stat(path)
	return openedError == nil && namedError == nil && os.SameFile(opened, named)
}

// Write adds to the file, before Publish or after.
func (l *Live) Write(data []byte) (int, error) { return l.draft.file.Write(data) }

// Publish puts what was written so far in the old file's place. Later calls do nothing.
func (l *Live) Publish() error {
	d := l.draft
	if l.old == nil {
		d.temp = ""
		return nil
	}
	if err := os.Rename(d.temp, d.target); err == nil {
		release(l.old)
		d.temp, l.old = "", nil
		return nil
	}
	if err := copyOver(l.old, d.temp); err != nil {
		return err
	}
	d.Discard()
	d.file, l.old = l.old, nil
	return nil
}

// WriteAt changes bytes that were written already. It fails for a device or a pipe.
func (l *Live) WriteAt(data []byte, offset int64) (int, error) {
	if l.draft.target == "" {
		return 0, errors.ErrUnsupported
	}
	return l.draft.file.WriteAt(data, offset)
}

// Close publishes the file if that is still to do, and gives up the claim.
func (l *Live) Close() error {
	defer l.Discard()
	return cmp.Or(l.Publish(), l.draft.close())
}

// Discard gives up the claim, and removes the file unless it was published.
func (l *Live) Discard() {
	l.draft.Discard()
	if l.old != nil {
		release(l.old)
		l.old = nil
	}
}
