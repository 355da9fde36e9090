package worldfile

import (
	"os"
	"strings"
	"testing"
	"unicode"

	"paddock/internal/testenv"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
	"paddock/simcore/internal/sim/site"
	"paddock/simcore/internal/sim/world"
)

// run demands one plain line that names the file, or a world in which every model can drive.
func run(t *testing.T, siteMap *scene.Map, text string) {
	f, err := load(t, text)
	var w *world.World
	if err == nil {
		f.Setup.Crowd = min(f.Setup.Crowd, 2) // more only take longer
		w, err = f.NewWorld(site.New(siteMap), 1)
	}
	if err != nil {
		if strings.ContainsFunc(err.Error(), unicode.IsControl) || !strings.Contains(err.Error(), "my wörld.yaml") {
			t.Errorf("not one plain line that names the file: %q", err)
		}
		return
	}
	defer w.Close()
	for _, m := range append(f.Setup.Models[:1:1], f.Setup.Models[len(f.Setup.Models)-2:]...) {
		if r, err := w.AddRobot(world.AddRobot{Model: m.Name}); err == nil {
			r.Listen = world.ListenToSensors
			_ = w.Drive(r, geom.Twist{Linear: 50, Angular: 1}) // which is finite
		}
	}
	for range 12 {
		w.Step()
	}
	for _, r := range w.Robots() {
		if !geom.Finite(r.Pose.X, r.Pose.Y, r.Pose.Theta, r.Odom.X, r.Odom.Y, r.Odom.Theta) {
			t.Errorf("a robot is at %v, and thinks it is at %v", r.Pose, r.Odom)
		}
	}
	if err := w.Restore(w.Snapshot()); err != nil {
		t.Errorf("its recording would not play: %v", err)
	}
}

// FuzzText changes a file's bytes.
func FuzzText(f *testing.F) {
	_, siteMap := loadFixture(f)
	f.Add("version: 1\nmodels: {a: &m {lidars: [{facing: 3deg}]}, b: {<<: *m, body: {size: [1, 1]}}}")
	f.Add("version: 1\nmap: {file: a.obj, up: z}\nzones:\n  z: {min: [0, 0], max: {x: 1, y: 1}, spawn: yes}\nspawns:\n  s: {x: 1, y: 1}")
	f.Add("version: 1\ndoors: {d: {from: [0, 0], to: [1, 0], sense: 1}}\npeople:\n  p:\n    route:\n    - [2, 2]\n    - [3, 3]")
	f.Fuzz(func(t *testing.T, text string) { run(t, siteMap, text) })
}

// FuzzValues changes the numbers and words of the file that has every key.
func FuzzValues(f *testing.F) {
	_, siteMap := loadFixture(f)
	text, err := os.ReadFile(fixture)
	if err != nil {
		f.Fatal(err)
	}
	for i := range 10 {
		f.Add([]byte{byte(i % 2), byte(53 * i), byte(7 * i)})
	}
	f.Fuzz(func(t *testing.T, edits []byte) { run(t, siteMap, testenv.Mutate(string(text), edits)) })
}
