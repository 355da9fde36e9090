package scenario

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"
)

func load(t *testing.T, text string) (*Scenario, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "s.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(path)
}

const minimal = "version: 1\nduration: 10\nrobots:\n  r: {model: default}\n"

func TestErrorsNameLineAndCause(t *testing.T) {
	for text, want := range map[string]string{
		"duration: 10":                                               `:1: .*version: 1`,
		"version: 1\nrobots: {r: {}}":                                `duration`,
		minimal + "expects: {}":                                      `:5: .*"expect"`,
		minimal + "speed: warp":                                      `:5: .*is not a speed`,
		minimal + "world: nowhere.yaml":                              `nowhere.yaml`,
		minimal + "expect: {never_enter: [moat]}":                    `:5: .*no zone named "moat"`,
		minimal + "  s: {goals: [attic]}":                            `:5: .*no place or spawn point named "attic"`,
		minimal + "  s: {goals: [{x: 1}]}":                           `:5: .*give x and y`,
		minimal + "  s: {goals: [{x: 1, y: 1, by: 11}]}":             `:5: .*at most the duration`,
		minimal + "  s: {goals: [{x: 1, y: 1, theta: 90}]}":          `:5: .*write 90deg`,
		minimal + "events:\n- {at: 1, block: }":                      `:6: .*there is no value`,
		minimal + "events:\n- {at: 1, for: , slip: 1}":               `:6: .*there is no value`,
		minimal + "  s: {goals: [{x: 1e9, y: 1}]}":                   `:5: .*limit of 100000 m`,
		minimal + "name: \"a\\tb\"":                                  `:5: .*is no name`,
		"version: 2\nweather: rain":                                  `:1: .*version 2.*newer simcore`,
		minimal + "world: {weather: rain, version: 2}":               `:5: .*version 2.*newer simcore`,
		minimal + "events:\n- {at: 1}":                               `:6: .*does one thing`,
		minimal + "events:\n- {at: 11, slip: 0.5}":                   `:6: .*outside the run`,
		minimal + "events:\n- {at: 1, slip: 50}":                     `:6: .*from 0 to 1`,
		minimal + "events:\n- {at: 1, slip: 0.5, robot: q}":          `:6: .*"q" is none`,
		minimal + "events:\n- {at: 1, open: gate}":                   `:6: .*no door named "gate"`,
		minimal + "events:\n- {at: 1, for: 1, kidnap: {x: 1, y: 1}}": `:6: .*none for a kidnapping`,
	} {
		if _, err := load(t, text); err == nil || !regexp.MustCompile(want).MatchString(err.Error()) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestARobotsOwnExpectationsLeaveTheOthersAlone(t *testing.T) {
	s, err := load(t, minimal+"  s: {expect: {never_enter: [b], no_collision: no}}\nexpect: {never_enter: [a], min_clearance: 1}\n"+
		"world: {zones: {a: {min: [0, 0], max: [1, 1]}, b: {min: [0, 0], max: [1, 1]}}}")
	if err != nil {
		t.Fatal(err)
	}
	first, second := s.Robots[0].Expect, s.Robots[1].Expect
	if first.NeverEnter[0] != "a" || !first.NoCollision || second.NeverEnter[0] != "b" || second.NoCollision || second.MinClearance != 1 {
		t.Errorf("%+v and %+v", first, second)
	}
}
