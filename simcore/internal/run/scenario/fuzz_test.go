package scenario

import (
	"io"
	"os"
	"strings"
	"testing"
	"unicode"

	"paddock/internal/testenv"
	"paddock/simcore/internal/sim/site"
)

// FuzzScenario changes the file that has every key, and judges a run of it. It starts no command.
func FuzzScenario(f *testing.F) {
	_, floor := openFixture(f)
	text, err := os.ReadFile(fixture)
	must(f, err)
	for i := range 10 {
		f.Add([]byte{0, byte(23 * i), byte(7 * i)}, "")
	}
	f.Add([]byte{}, "  - {at: 0, for: 1, block: {x: -4, y: 0, radius: 1}}\n")
	f.Fuzz(func(t *testing.T, edits []byte, event string) {
		s, err := load(t, strings.Replace(testenv.Mutate(string(text), edits), "events:\n", "events:\n"+event, 1))
		if err != nil {
			if strings.ContainsFunc(err.Error(), unicode.IsControl) {
				t.Errorf("not one plain line: %q", err)
			}
			return
		}
		w, err := s.World.NewWorld(site.New(floor), 1)
		if err != nil {
			return
		}
		defer w.Close()
		j, err := start(s, w)
		if err != nil {
			return
		}
		for w.Step(); !j.step(w) && w.Steps() < 800; {
			w.Step()
		}
		must(t, WriteJUnit(io.Discard, []Result{{Scenario: s.Name, Checks: j.checks()}}))
	})
}
