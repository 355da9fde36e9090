package scenario_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"paddock/internal/testenv"
)

func TestARobotDeliversByLiftAndItsRecordingVerifies(t *testing.T) {
	folder := t.TempDir()
	example, err := os.ReadFile(filepath.Join(testenv.Root(), "examples", "storeys", "upstairs.yaml"))
	must(t, err)
	must(t, os.CopyFS(folder, os.DirFS(filepath.Join(testenv.Root(), "examples", "storeys"))))
	if status, results, logs := simcore(t, folder, "test", "upstairs.yaml"); status != 0 {
		t.Fatalf("%s%s", results, logs)
	}

	// With the lift out of order upstairs, standing right below the goal is no pass.
	broken := strings.NewReplacer("for: 4, ", "", "duration: 150", "duration: 75").Replace(string(example))
	broken = strings.Replace(broken, "events:", "events:\n  - {at: 60, kidnap: {x: 10.5, y: 6.5}}", 1)
	must(t, os.WriteFile(filepath.Join(folder, "broken.yaml"), []byte(broken), 0o600))
	if status, results, _ := simcore(t, folder, "test", "broken.yaml"); status != 1 || !strings.Contains(results, " on level 0, and the goal is on level 1") {
		t.Errorf("status %d:\n%s", status, results)
	}

	late := strings.Replace(string(example), "level: 0}", "level: 0, by: 60}", 1)
	must(t, os.WriteFile(filepath.Join(folder, "late.yaml"), []byte(late), 0o600))
	_, results, _ := simcore(t, folder, "test", "--keep", "kept", "late.yaml")
	recordings, err := filepath.Glob(filepath.Join(folder, "kept", "*", "*.mcap"))
	if err != nil || len(recordings) != 1 || !regexp.MustCompile(`pass +courier +goal 1`).MatchString(results) {
		t.Fatalf("%v, %v:\n%s", recordings, err, results)
	}
	if status, results, logs := simcore(t, folder, "replay", "--verify", recordings[0]); status != 0 {
		t.Errorf("%s%s", results, logs)
	}
}

func TestLeavingTheKnownFloorFailsAScenario(t *testing.T) {
	folder := t.TempDir()
	const scenario = "version: 1\nduration: 4\nlockstep: true\nspeed: max\nworld: {map: map.yaml}\nrobots: {a: {start: {x: 1, y: 1}}}\n"
	for name, text := range map[string]string{
		"map.pgm":      "P2 8 2 255\n" + strings.Repeat("254 254 205 205 205 205 205 205\n", 2),
		"map.yaml":     "{image: map.pgm, resolution: 1, origin: [0, 0, 0], negate: 0, occupied_thresh: 0.65, free_thresh: 0.196}",
		"strict.yaml":  scenario,
		"allowed.yaml": scenario + "expect: {known_floor: false}",
	} {
		must(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
	}
	self, err := os.Executable()
	must(t, err)
	for file, want := range map[string]int{"strict.yaml": 1, "allowed.yaml": 0} {
		status, results, _ := simcore(t, folder, "test", "--command", self+" blind", file)
		if status != want || strings.Contains(results, "on the known floor") != (want == 1) {
			t.Errorf("%s gives status %d:\n%s", file, status, results)
		}
	}
}
