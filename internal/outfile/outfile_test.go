//go:build unix

package outfile

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

var note = WithPrefix("a note", "note ")

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func fileWith(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "out")
	must(t, os.WriteFile(path, []byte(content), 0o644))
	return path
}

func wantContent(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %.40q (%v), want %q", path, got, err, want)
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

func wantFiles(t *testing.T, folder string, want int) {
	t.Helper()
	if entries, _ := os.ReadDir(folder); len(entries) != want {
		t.Errorf("the folder holds %v, want %d files", entries, want)
	}
}

func TestOnlyItsOwnKindIsReplaced(t *testing.T) {
	for old, own := range map[string]bool{
		"": true, "<?xml version=\"1.0\"?>\n<!-- c -->\n<testsuites/>": true, "<testsuite name='a'>": true,
		"name: a\n": false, "# <testsuites>\nname: a\n": false, "<robot name='a'/>": false,
	} {
		path := fileWith(t, old)
		err := Write(File{path, JUnit, []byte("new")})
		if own {
			must(t, err)
			wantContent(t, path, "new")
		} else {
			wantError(t, err, "is not a JUnit report")
			wantContent(t, path, old)
		}
		wantFiles(t, filepath.Dir(path), 1)
	}
}

func TestLinksAndModesStay(t *testing.T) {
	path := fileWith(t, "note 1")
	must(t, os.Chmod(path, 0o660))
	link, dangling := path+".link", path+".dangling"
	must(t, os.Symlink("out", link))
	must(t, os.Symlink("later", dangling))
	must(t, Write(File{link, note, []byte("note 2")}, File{dangling, note, []byte("note 3")}))
	wantContent(t, path, "note 2")
	wantContent(t, filepath.Join(filepath.Dir(path), "later"), "note 3")
	if info, _ := os.Stat(path); info.Mode() != 0o660 {
		t.Errorf("the mode became %v", info.Mode())
	}
	wantError(t, CheckNotInput(link, "absent", path), "is an input")
	must(t, CheckNotInput(dangling, path))
}

func TestAFullDiskKeepsEveryFile(t *testing.T) {
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip("there is no /dev/full")
	}
	path := fileWith(t, "note 1")
	wantError(t, Write(File{path, note, []byte("note 2")}, File{"/dev/full", note, []byte("note 3")}), "make room")
	wantContent(t, path, "note 1")
	wantFiles(t, filepath.Dir(path), 1)
}

func TestAPipeIsWrittenThrough(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pipe")
	must(t, syscall.Mkfifo(path, 0o600))
	written := make(chan error)
	go func() { written <- Write(File{path, note, []byte("note 1")}) }()
	wantContent(t, path, "note 1")
	must(t, <-written)
}

func TestRedirectedOutputIsAddedTo(t *testing.T) {
	path := fileWith(t, "log\n")
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	must(t, err)
	defer func(stdout *os.File) { os.Stdout = stdout; file.Close() }(os.Stdout)
	os.Stdout = file
	must(t, Write(File{path, note, []byte("note 1\n")}))
	_, err = io.WriteString(file, "more\n")
	must(t, err)
	wantContent(t, path, "log\nnote 1\nmore\n")
}

func TestAFileInAReadOnlyFolderIsWritten(t *testing.T) {
	path := fileWith(t, "note 1, which is long")
	must(t, os.Chmod(filepath.Dir(path), 0o555))
	defer func() { must(t, os.Chmod(filepath.Dir(path), 0o755)) }()
	must(t, Write(File{path, note, []byte("note 2")}))
	wantContent(t, path, "note 2")
}

func TestALiveFileIsNotReplaced(t *testing.T) {
	for _, path := range []string{fileWith(t, "note 1"), filepath.Join(t.TempDir(), "new")} {
		early, err := Create(path, note)
		must(t, err)
		live, err := Claim(path, note)
		must(t, err)
		for _, text := range []string{"note 2", ", and more"} {
			_, err = Claim(path, note)
			wantError(t, err, "another process")
			wantError(t, early.Commit(), "another process")
			_, err = io.WriteString(live, text)
			must(t, err)
			must(t, live.Publish())
		}
		early.Discard()
		must(t, live.Close())
		wantContent(t, path, "note 2, and more")
		wantFiles(t, filepath.Dir(path), 1)
		must(t, Write(File{path, note, []byte("note 3")}))
	}
}

func TestAnUnpublishedClaimChangesNothing(t *testing.T) {
	old := fileWith(t, "note 1")
	for _, path := range []string{old, old + ".new"} {
		live, err := Claim(path, note)
		must(t, err)
		if live.Occupied != (path == old) {
			t.Errorf("%s: Occupied is %v", path, live.Occupied)
		}
		_, err = io.WriteString(live, "note 2")
		must(t, err)
		live.Discard()
	}
	wantContent(t, old, "note 1")
	wantFiles(t, filepath.Dir(old), 1)
}
