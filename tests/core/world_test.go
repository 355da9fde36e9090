package core_test

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"
)

// worldFile writes a world beside room.obj: a floor of 8 by 8 m, with a wall along y = 4 and a beam 0.6 m above x = 2.
func worldFile(t *testing.T, text string) string {
	const room = "v -4 -4 0\nv 4 -4 0\nv 4 4 0\nv -4 4 0\nv -4 4 2\nv 4 4 2\nv 2 -4 0.6\nv 2 4 0.6\nv 2 4 0.9\nv 2 -4 0.9\n" +
		"f 1 2 3 4\nf 4 3 6 5\nf 7 8 9 10\n"
	folder := t.TempDir()
	path := filepath.Join(folder, "w.yaml")
	must(t, os.WriteFile(filepath.Join(folder, "room.obj"), []byte(room), 0o600))
	must(t, os.WriteFile(path, []byte("version: 1\nmap: {file: room.obj, up: z}\n"+text), 0o600))
	return path
}

// Release 0.1.0 took all of these files.
func TestWorldCheckRefusesFlawsThatStillOpen(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"models:\n  spare:\n    lidars: [{beams: 32001}]":                     `w.yaml:5: .*from 1 to 32000`,
		"models:\n  spare:\n    lidars: [{name: amcl_pose}]":                  `w.yaml:5: .*"amcl_pose".*of its own`,
		"models:\n  spare:\n    base: car\n    imu: {frame: wheel_rear_left}": `w.yaml:6: .*name of a wheel`,
		"vehicles:\n  wide: {route: [[-3, 3.6], [0, 3.6]]}":                   `w.yaml:4: .*meets the map at \(-3.00, 3.60\)`,
		"vehicles:\n  turning: {route: [[-3, 3.3], [0, 3.3]]}":                `w.yaml:4: .*meets the map at \(0.00, 3.30\)`,
	} {
		path := worldFile(t, text)
		if output, err := simcore(t, "world", "check", path).CombinedOutput(); err == nil || !regexp.MustCompile(want).Match(output) {
			t.Errorf("%q: the check gives %v, %s", text, err, output)
		}
		output, err := simcore(t, "bench", "fleet", "--world", path, "--robots", "1", "--seconds", "0.1").CombinedOutput()
		if err != nil || !regexp.MustCompile(`WARN.*w.yaml:\d`).Match(output) {
			t.Errorf("%q: a run gives %v, %s", text, err, output)
		}
	}
	sound := worldFile(t, "models:\n  fine:\n    lidars: [{beams: 32000}]\nvehicles:\n  cart: {route: [[-3, 3], [0, 3]]}")
	if output, err := simcore(t, "world", "check", "--model", "fine", sound).CombinedOutput(); err != nil {
		t.Errorf("%v, %s", err, output)
	}
}

func TestGridCollisionIsForTheWorldsDefaultModel(t *testing.T) {
	t.Parallel()
	// In a grid the beam is a wall if it stops the default model, and otherwise gone. A low person shows which.
	path := worldFile(t, "models:\n  tall: {body: {height: 1}}\npeople:\n  child: {route: [[0, 0], [3, 0]], height: 0.5}")
	for model, blocked := range map[string]bool{"default": false, "tall": true} {
		output, _ := simcore(t, "world", "check", "--collision", "grid", "--model", model, path).CombinedOutput()
		if regexp.MustCompile(`meets the map`).Match(output) != blocked || regexp.MustCompile(`things  1`).Match(output) == blocked {
			t.Errorf("%s: %s", model, output)
		}
	}
}
