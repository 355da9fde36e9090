package worldfile

import (
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"paddock/internal/resource"
	"paddock/simcore/internal/format/mapload"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
	"paddock/simcore/internal/sim/world"
)

func TestTheVersion1LevelsAlwaysMeanTheSame(t *testing.T) {
	f, err := Load("testdata/levels-v1.yaml", resource.Options{})
	if err != nil {
		t.Fatal(err)
	}
	hall, s := filepath.Join("testdata", "hall-v1.obj"), f.Setup
	drive := s.Models[len(s.Models)-1].Drive
	got := []any{f.Levels, f.MainLevel(), s.Lifts, drive.Step(), math.Round(drive.Slope() * 180 / math.Pi), s.Places[0].Pose.Level, *s.Zones[0].Level, s.Things[0].Pose.Level, s.Things[5].Pose.Level}
	want := []any{
		[]Level{{hall, mapload.Options{Up: "z", Ground: scene.PlaneGround}, -3}, {Map: hall}}, 1,
		[]world.LiftSpec{{Name: "goods", Pose: geom.Pose{X: 1, Y: 2, Theta: math.Pi / 2}, Length: 2.5, Width: 2, Levels: []int{-1, 0}, Speed: 0.5, DoorTime: 3, Dwell: 10}},
		0.05, 15.0, -1, -1, -1, -1,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestLevelsAndLiftsAreRefusedInWords(t *testing.T) {
	for text, want := range map[string]string{
		"map: a.glb\nlevels: [{map: b.glb, height: 0}]":               "either one map",
		"levels: [{map: a.glb, height: 3}]":                           "none has the height 0",
		"levels: [{map: a.glb, height: 0}, {map: a.glb, height: -3}]": "from the lowest up",
		"lifts: {a: {x: 0, y: 0, levels: [0]}}":                       "2 to 64 different levels",
		"lifts: {a: {x: 0, y: 0, levels: [0, 1], level: 2}}":          "does not serve",
		"lifts: {a: {x: 0, y: 0, levels: [0, 1], speed: 0}}":          "its speed",
		"map: {ground: soft}":                                         "use auto, plane or flat",
		"models: {a: {drive: {max_slope: 15}}}":                       "deg",
		"models: {a: {drive: {max_slope: 5}}}":                        "45deg",
	} {
		if _, err := load(t, "version: 1\n"+text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v", text, err)
		}
	}
}
