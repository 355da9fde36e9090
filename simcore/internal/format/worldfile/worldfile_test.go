package worldfile

import (
	"math"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"paddock/internal/resource"
	"paddock/simcore/internal/format/yamlfile"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/scene"
	"paddock/simcore/internal/sim/site"
	"paddock/simcore/internal/sim/world"
)

const example = "../../../../examples/world.yaml"

// warehouse is shared, since finding its ground takes longer than most tests.
var warehouse = site.New(scene.Builtin())

func load(t *testing.T, text string) (*File, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "my wörld.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(path, resource.Options{})
}

func mustLoad(t *testing.T, text string) *File {
	t.Helper()
	f, err := load(t, text)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func readExample(t testing.TB) string {
	t.Helper()
	text, err := os.ReadFile(example)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestTheExampleShowsEveryKey(t *testing.T) {
	text := readExample(t)
	var check func(reflect.Type)
	check = func(keys reflect.Type) {
		for field := range keys.Fields() {
			key, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
			if key != "" && key != "-" && !regexp.MustCompile(`\b`+key+`:`).MatchString(text) {
				t.Errorf("the example lacks the key %q of %s", key, keys)
			}
			if field.Type.Kind() == reflect.Struct && field.Type != reflect.TypeFor[yamlfile.Value]() {
				check(field.Type)
			}
		}
	}
	for _, keys := range []any{document{}, modelKeys{}, lidarKeys{}, zoneKeys{}, obstacleKeys{}, actorKeys{}, doorKeys{}} {
		check(reflect.TypeOf(keys))
	}
}

func TestTheExampleStatesTheDefaultsAndRuns(t *testing.T) {
	f := mustLoad(t, readExample(t))
	want := model.Default()
	want.Name = "picker"
	if diff := cmp.Diff(want, f.Setup.Models[0], cmpopts.EquateApprox(1e-15, 0)); diff != "" {
		t.Errorf("the example's picker is not the default robot:\n%s", diff)
	}
	w, err := f.NewWorld(warehouse, 1)
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	for _, name := range []string{"", "", "tugger"} {
		if _, err := w.AddRobot(world.AddRobot{Model: name}); err != nil {
			t.Fatal(err)
		}
	}
	robots := w.Robots()
	if robots[1].Pose.X != 2 || robots[1].Pose.Theta != math.Pi || robots[2].Pose.X > -4 || len(robots[2].Model().Lidars) != 3 {
		t.Errorf("robots spawned at %v and %v", robots[1].Pose, robots[2].Pose)
	}
	for range 1500 {
		w.Step()
	}
	if forklift := w.Thing("forklift"); forklift.Waypoint != 2 || len(w.Things()) != 12 {
		t.Errorf("%d things; after 15 s the forklift is at %v", len(w.Things()), forklift.Now)
	}
}

func TestHoweverPeopleSaveIt(t *testing.T) {
	plain := mustLoad(t, "version: 1\nnoise: false\nplaces:\n  Café 1: {x: 0.05, y: 1000, theta: 1.5707963267948966}\nzones:\n  z: {min: [0, 0], max: [1, 2], spawn: true}\n")
	for name, text := range map[string]string{
		"on Windows":      "\ufeffversion: 1\r\nnoise: false\r\nplaces:\r\n  Café 1: {x: 0.05, y: 1000, theta: 90deg}\r\nzones:\r\n  z: {min: [0, 0], max: [1, 2], spawn: true}\r\n",
		"other spellings": "version: '1'\nnoise: Off\nplaces:\n  'Café 1': {x: 5e-2, y: +1000.0, theta: 90 °}\nzones:\n  z: {min: {x: 0, y: 0}, max: ['1', 2.], spawn: yes}\ndoors:\n",
		"as JSON":         `{"version": 1.0, "noise": false, "places": {"Café 1": {"x": 0.05, "y": 1e3, "theta": "90deg"}}, "zones": {"z": {"min": [0, 0], "max": [1, 2], "spawn": true}}}`,
	} {
		if diff := cmp.Diff(plain.Setup, mustLoad(t, text).Setup); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func TestHeadingsWithTheirLinesCommentedOutChangeNothing(t *testing.T) {
	f := mustLoad(t, "version: 1\nmap:\n  # file: a.glb\nmodels:\n  default:\n    lidars:\n      # - rate: 5\n  blind: {lidars: []}")
	if models := f.Setup.Models; f.Map != "" || len(models[0].Lidars) != 1 || len(models[len(models)-1].Lidars) != 0 {
		t.Errorf("the map is %q, and the default model has %d lidars", f.Map, len(models[0].Lidars))
	}
}

func TestAnAngleBehindAnAliasIsConvertedOnce(t *testing.T) {
	f := mustLoad(t, "version: 1\nplaces:\n  a: {x: 0, y: 0, theta: &turn 450deg}\n  b: {x: 0, y: 0, theta: *turn}")
	if theta := f.Setup.Places[1].Pose.Theta; math.Abs(theta-2.5*math.Pi) > 1e-12 {
		t.Errorf("theta is %v", theta)
	}
}

func TestTheMapIsFoundBesideTheFile(t *testing.T) {
	short, long := mustLoad(t, "version: 1\nmap: maps\\my map.glb"), mustLoad(t, "version: 1\nmap: {file: a.stl, up: z, scale: 0.001, collision: Grid}")
	if !filepath.IsAbs(short.Map) || !strings.HasSuffix(short.Map, filepath.Join("maps", "my map.glb")) || long.MapOptions.Scale != 0.001 || !long.GridCollision {
		t.Errorf("%q; %+v", short.Map, long.MapOptions)
	}
}

func TestErrorsNameFileLineAndCause(t *testing.T) {
	for text, want := range map[string]string{
		"map: a.glb": `:1: .*version: 1`,
		"version: 1\nzones:\n  a: {min: [0, 0], max: [1e300, 2]}":                              `:3: .*limit of 25100000 m`,
		"version: 1\ndoors:\n  a: {from: [0, 0], to: [1, 0], sense: 1e300}":                    `:3: .*at most 1000 m`,
		"weather: rain\nversion: 2":                                                            `:2: .*version 2.*newer simcore`,
		"version: 2":                                                                           `:1: .*newer simcore`,
		"image: a.pgm":                                                                         `give it to --map`,
		"version: 1\nobstacle: {}":                                                             `:2: .*obstacles`,
		"version: 1\ndefault_model: tb4":                                                       `:2: .*choose from .*turtlebot4`,
		"version: 1\nmap: {scale: 2}":                                                          `:2: .*name one`,
		"version: 1\nmodels:\n  a:\n    drive:\n      max_sped: 2":                             `:5: .*max_speed`,
		"version: 1\nmodels:\n  a:\n    lidars:\n      - rate: 500":                            `:5: .*rate.*must be from`,
		"version: 1\nmodels:\n  a:\n    lidars:\n      - {}\n      - {}":                       `:6: .*already in use`,
		"version: 1\nmodels:\n  a:\n    lidars:\n      - mount: {yaw: 180}":                    `:5: .*write 180deg`,
		"version: 1\nmodels:\n  a:\n    body: {radius: 1, size: [1, 1]}":                       `:4: .*keep one`,
		"version: 1\nmodels:\n  a:\n    drive: {kind: ackermann}":                              `:4: .*wheelbase`,
		"version: 1\nspawns:\n  - {x: 1, y: 1}":                                                `:2: .*needs a name`,
		"version: 1\nspawns:\n  a:\n    x: 1,5\n    y: 0":                                      `:4: .*1,5`,
		"version: 1\nspawns:\n  a: {x: 27, y: 0}":                                              `:3: .*can start here.*wall`,
		"version: 1\nspawns:\n  a: {x: 0, y: 0}\nplaces:\n  a: {x: 0, y: 0}":                   `:5: .*rename`,
		"version: 1\nzones:\n  a: {min: [0, 5, 1], max: [2, 2]}":                               `:3: .*decimals take a dot`,
		"version: 1\npeople:\n  a: {route: [[-5, 0], [-5, 5]]}":                                `:3: .*meets the map`,
		"version: 1\npeople:\n  a: {route: [[0, 0]], speed: -1}":                               `:3: .*speed must be`,
		"version: 1\nobstacles:\n  a: {x: 0, y: 0, polygon: [[0, 0], [1, 1], [1, 0], [0, 1]]}": `:3: .*crosses itself`,
	} {
		f, err := load(t, text)
		if err == nil {
			_, err = f.NewWorld(warehouse, 1)
		}
		if err == nil || !strings.Contains(err.Error(), "my wörld.yaml") || !regexp.MustCompile(want).MatchString(err.Error()) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}
