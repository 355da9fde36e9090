package maps_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"paddock/internal/testenv"
)

func (t tool) snapshot() (all []byte) {
	entries, _ := os.ReadDir(t.folder)
	for _, entry := range entries {
		all = append(append(all, entry.Name()...), t.read(entry.Name())...)
	}
	return all
}

func TestForceReplacesOnlyItsOwnKind(test *testing.T) {
	t := newTool(test)
	t.run("export", "--resolution", "0.2")
	t.run("export", "--resolution", "0.2", "--image", "png", "-o", "grey.yaml")
	t.run("picture", "--resolution", "0.2", "-o", "picture.png")
	for name, text := range map[string]string{
		"world.yaml": "version: 1\nmap: map.yaml\n", "notes.pgm": "notes", "site.glb": "glTF\x02\x00\x00\x00 from Blender",
	} {
		if err := os.WriteFile(filepath.Join(t.folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	before := t.snapshot()
	for args, want := range map[string]string{
		"export -o world.yaml":                         "world.yaml exists and is not a map_server YAML file",
		"export -o notes.yaml":                         "notes.pgm exists and is not a PGM image",
		"export --image png -o picture.yaml":           "picture.png exists and is not a map's grey PNG image",
		"picture -o grey.png":                          "grey.png exists and is not a picture",
		"generate --triangles 50000 -o site.glb":       "site.glb exists and is not a map that simcore generated",
		"export --resolution 0.4 --image png map.yaml": "map.yaml is an input",
		"export --resolution 0.4 -o map.yml map.yaml":  "map.pgm is an input",
	} {
		if _, complaint := t.try(append(strings.Fields(args), "--force")...); !strings.Contains(complaint, want) {
			t.Errorf("%s: got %q, want %q", args, complaint, want)
		}
	}
	if !bytes.Equal(before, t.snapshot()) {
		t.Error("a refused command changed the folder")
	}
	t.run("export", "--force", "--resolution", "0.4", "--image", "png", "-o", "grey.yaml")
	t.run("picture", "--force", "--resolution", "0.4", "-o", "picture.png")
	t.run("generate", "--triangles", "50000")
	t.run("generate", "--triangles", "50001", "--force")
}

func TestAFullDiskKeepsTheOldMap(test *testing.T) {
	t := newTool(test)
	t.run("export", "--resolution", "0.2")
	before := t.snapshot()
	cmd := exec.Command(testenv.Program(t, "sh", "a POSIX shell"), "-c", `ulimit -f 8 && exec "$0" map export --force`, t.binary)
	cmd.Dir = t.folder
	if output, err := cmd.CombinedOutput(); err == nil || !bytes.Contains(output, []byte("map.pgm cannot be written")) {
		t.Errorf("got %v and %s", err, output)
	}
	if !bytes.Equal(before, t.snapshot()) {
		t.Error("the folder has changed")
	}
}
