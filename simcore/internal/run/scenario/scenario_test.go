package scenario

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"paddock/internal/resource"

	"github.com/google/go-cmp/cmp"
)

func load(t *testing.T, text string) (*Scenario, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "s.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(path, resource.Options{})
}

const minimal = "version: 1\nduration: 10\nrobots:\n  r: {model: default}\n"

func TestErrorsNameLineAndCause(t *testing.T) {
	for text, want := range map[string]string{
		"duration: 10":                                                    `:1: .*version: 1`,
		"version: 1\nrobots: {r: {}}":                                     `duration`,
		minimal + "expects: {}":                                           `:5: .*"expect"`,
		minimal + "speed: warp":                                           `:5: .*is not a speed`,
		minimal + "world: nowhere.yaml":                                   `nowhere.yaml`,
		minimal + `expect: {docked: ""}`:                                  `:5: .*no dock named ""`,
		minimal + "expect: {never_enter: [moat]}":                         `:5: .*no zone named "moat"`,
		minimal + "  s: {goals: [attic]}":                                 `:5: .*no place or spawn point named "attic"`,
		minimal + "  s: {goals: [{x: 1}]}":                                `:5: .*give x and y`,
		minimal + "  s: {goals: [{x: 1, y: 1, by: 11}]}":                  `:5: .*at most the duration`,
		minimal + "  s: {goals: [{x: 1, y: 1, theta: 90}]}":               `:5: .*write 90deg`,
		minimal + "events:\n- {at: 1, block: }":                           `:6: .*there is no value`,
		minimal + "events:\n- {at: 1, for: , slip: 1}":                    `:6: .*there is no value`,
		minimal + "  s: {goals: [{x: 1e9, y: 1}]}":                        `:5: .*limit of 25100000 m`,
		minimal + "  s: {goals: [{x: 1, y: 1, tolerance: 0}]}":            `:5: .*give 0.001 to 10 metres`,
		minimal + "  s: {goals: [{x: 1, y: 1, heading_tolerance: 2deg}]}": `:5: .*needs a heading`,
		minimal + "  s: {start: {x: 1, y: 1, by: 3}}":                     `:5: .*"by"`,
		minimal + "name: \"a\\tb\"":                                       `:5: .*is no name`,
		"version: 2\nweather: rain":                                       `:1: .*version 2.*newer simcore`,
		minimal + "world: {weather: rain, version: 2}":                    `:5: .*version 2.*newer simcore`,
		minimal + "events:\n- {at: 1}":                                    `:6: .*does one thing`,
		minimal + "events:\n- {at: 11, slip: 0.5}":                        `:6: .*outside the run`,
		minimal + "events:\n- {at: 1, slip: 50}":                          `:6: .*from 0 to 1`,
		minimal + "events:\n- {at: 1, slip: 0.5, robot: q}":               `:6: .*"q" is none`,
		minimal + "events:\n- {at: 1, open: gate}":                        `:6: .*no door named "gate"`,
		minimal + "events:\n- {at: 1, for: 1, kidnap: {x: 1, y: 1}}":      `:6: .*none for a kidnapping`,
	} {
		if _, err := load(t, text); err == nil || !regexp.MustCompile(want).MatchString(err.Error()) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestARobotsExpectationsAddToTheScenarios(t *testing.T) {
	const zones = "world: {zones: {a: {min: [0, 0], max: [1, 1]}, b: {min: [0, 0], max: [1, 1]}}}"
	for _, c := range []struct {
		common, own string
		want        Expectations
	}{
		{"{never_enter: [a], min_clearance: 1}", "{never_enter: [b, a], min_clearance: 0.5}", Expectations{NoCollision: true, KnownFloor: true, MinClearance: 1, NeverEnter: []string{"a", "b"}}},
		{"{min_clearance: 1}", "{min_clearance: 2, no_collision: no}", Expectations{KnownFloor: true, MinClearance: 2}},
		{"{no_collision: yes}", "{no_collision: no}", Expectations{KnownFloor: true, NoCollision: true}},
		{"{no_collision: no}", "{no_collision: yes}", Expectations{KnownFloor: true, NoCollision: true}},
		{"{no_collision: no}", "{}", Expectations{KnownFloor: true}},
	} {
		s, err := load(t, minimal+"  s: {expect: "+c.own+"}\nexpect: "+c.common+"\n"+zones)
		must(t, err)
		if diff := cmp.Diff(c.want, s.Robots[1].Expect); diff != "" {
			t.Errorf("%s and %s:\n%s", c.common, c.own, diff)
		}
		if other := s.Robots[0].Expect; slices.Contains(other.NeverEnter, "b") || other.MinClearance > 1 {
			t.Errorf("%s reached another robot: %+v", c.own, other)
		}
	}
}
