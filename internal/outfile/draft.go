package outfile

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
)

// Draft is an output that is written to a temporary file until Commit renames it. It is not safe for
// concurrent use.
type Draft struct {
	path   string // as the user gave it
	target string // with symbolic links followed; empty for a stream
	kind   Kind
	file   *os.File // nil once it is closed
	temp   string   // what Discard removes
}

// Create starts a file that Commit puts in place. Defer Discard at once.
func Create(path string, kind Kind) (*Draft, error) {
	if _, err := Check(path, kind); err != nil {
		return nil, err
	}
	return newDraft(path, kind)
}

func newDraft(path string, kind Kind) (*Draft, error) {
	d := &Draft{path: path, kind: kind}
	old, err := os.Stat(path)
	switch {
	case err != nil:
		err = d.openTemp(nil)
	case standardStream(old) != nil:
		d.file = standardStream(old)
	case isStream(old):
		d.file, err = os.OpenFile(path, os.O_WRONLY, 0)
	default:
		err = d.openTemp(old)
	}
	if err != nil {
		return nil, cannotWrite(path, err)
	}
	return d, nil
}

func (d *Draft) openTemp(old fs.FileInfo) (err error) {
	const flags = os.O_RDWR | os.O_CREATE | os.O_EXCL
	d.target = followLinks(d.path)
	folder, _ := filepath.Split(d.target)
	name := ".paddock-" + rand.Text()[:10] + ".part"
	mode := fs.FileMode(0o666)
	if old != nil {
		mode = old.Mode().Perm()
	}
	d.file, err = os.OpenFile(folder+name, flags, mode)
	if old != nil && isReadOnly(err) {
		// The file may be written though its folder may not, as when it is mounted into a container.
		d.file, err = os.OpenFile(filepath.Join(os.TempDir(), name), flags, mode)
	}
	if err != nil {
		return err
	}
	d.temp = d.file.Name()
	if old != nil {
		_ = d.file.Chmod(mode) // undoes the umask; some file systems have no modes
	}
	return nil
}

// followLinks resolves symbolic links, including one to a file that does not exist yet. It does not
// clean the path, since ".." after a linked folder is not the link's parent.
func followLinks(path string) string {
	const maxLinks = 255
	for range maxLinks {
		next, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(next) {
			folder, _ := filepath.Split(path)
			next = folder + next
		}
		path = next
	}
	return path
}

// Write adds to the draft.
func (d *Draft) Write(data []byte) (int, error) {
	n, err := d.file.Write(data)
	if err != nil {
		return n, cannotWrite(d.path, err)
	}
	return n, nil
}

// Commit closes the draft and moves it to its final path.
func (d *Draft) Commit() error {
	if err := d.finish(); err != nil || d.temp == "" {
		return err
	}
	// Something else may have taken the name while the draft was written.
	if _, err := Check(d.path, d.kind); err != nil {
		return err
	}
	if err := os.Rename(d.temp, d.target); err == nil {
		d.temp = ""
		return nil
	}
	defer d.Discard()
	file, err := os.OpenFile(d.target, os.O_WRONLY, 0)
	if err == nil {
		err = cmp.Or(copyOver(file, d.temp), file.Close())
	}
	if err != nil {
		return cannotWrite(d.path, err)
	}
	return nil
}

// copyOver is for a file that cannot be renamed over, such as one that is a mount of its
// own. It grows the file first, so that a full disk shows before an old byte is changed.
func copyOver(file *os.File, source string) error {
	in, err := os.Open(source)
	if err != nil {
		return err
	}
	defer in.Close()
	oldSize, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	if _, err := io.Copy(file, io.NewSectionReader(in, oldSize, math.MaxInt64-oldSize)); err != nil {
		_ = file.Truncate(oldSize) // the first failure is the one to report
		return err
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return err
	}
	size, err := io.Copy(file, in)
	if err != nil {
		return err
	}
	return file.Truncate(size)
}

// finish syncs and closes the draft. Some file systems report a full disk only at this point.
func (d *Draft) finish() (err error) {
	if d.file != nil && d.temp != "" {
		err = d.file.Sync()
	}
	if errors.Is(err, errors.ErrUnsupported) {
		err = nil
	}
	if err = cmp.Or(err, d.close()); err != nil {
		return cannotWrite(d.path, err)
	}
	return nil
}

func (d *Draft) close() error {
	file := d.file
	d.file = nil
	if file == nil || file == os.Stdout || file == os.Stderr {
		return nil
	}
	unlock(file)
	return file.Close()
}

// Discard leaves things as they were before Create. After Commit it does nothing.
func (d *Draft) Discard() {
	_ = d.close()
	if d.temp != "" {
		_ = os.Remove(d.temp)
		d.temp = ""
	}
}
