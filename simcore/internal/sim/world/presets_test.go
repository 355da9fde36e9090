package world

import (
	"math"
	"testing"

	"paddock/simcore/internal/sim/floorplan"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
)

func emptyWorld(t *testing.T) *World {
	t.Helper()
	floor, err := floorplan.NewMap("floor", block(-3, -3, -0.1, 3, 3, 0))
	must(t, err)
	return newWorld(t, floor, Setup{Models: model.Presets()})
}

func TestAloneEveryBeamMissesButForTheFloor(t *testing.T) {
	w := emptyWorld(t)
	for _, preset := range model.Presets() {
		r := addAt(t, w, preset.Name, 0, 0, 0)
		for beam, distance := range nextScan(t, w, r) {
			if !math.IsInf(float64(distance), 1) {
				t.Fatalf("%s: beam %d reads %v", preset.Name, beam, distance)
			}
		}
		for _, scan := range decode(t, r).MoreLidars {
			lidar := preset.Lidars[scan.Index]
			for i, distance := range scan.Ranges {
				elevation := lidar.ElevationMin + float64(i/lidar.Beams)*lidar.ElevationStep()
				if !math.IsInf(float64(distance), 1) && math.Abs(float64(distance)*math.Sin(elevation)+lidar.Mount.Z) > 1e-4 {
					t.Fatalf("%s: ray %d hits something that is not the floor, at %v", preset.Name, i, distance)
				}
			}
		}
		must(t, w.Apply(Input{RemoveRobot: &RemoveRobot{Robot: r.ID}}))
	}
}

func TestEachPresetSeesEachOtherOrIsWarned(t *testing.T) {
	w := emptyWorld(t)
	// How far each body extends behind its origin, and which beam of each lidar points ahead.
	presets := map[string]struct {
		back  float64
		ahead int
	}{
		"default": {0.22, 180}, "turtlebot3_burger": {0.102, 0}, "turtlebot3_waffle": {0.197, 0},
		"turtlebot4": {0.17, 160}, "omni": {0.3, 180}, "car": {0.15, 180},
	}
	warnings := 0
	for name, own := range presets {
		looker := addAt(t, w, name, 0, 0, 0)
		for otherName, other := range presets {
			target, err := w.AddRobot(AddRobot{Model: otherName, Pose: &geom.Pose{X: 1}})
			must(t, err)
			mount, got := looker.Model().Lidars[0].Mount, nextScan(t, w, looker)[own.ahead]
			warned := len(looker.Model().Overlooks(target.Model())) > 0
			if warned != math.IsInf(float64(got), 1) {
				t.Errorf("%s reads %v towards %s; warned: %v", name, got, otherName, warned)
			}
			if warned {
				warnings++
			} else {
				near(t, name+"'s range to "+otherName, got, 1-other.back-mount.X, 1e-5)
			}
			must(t, w.Apply(Input{RemoveRobot: &RemoveRobot{Robot: target.ID}}))
		}
		must(t, w.Apply(Input{RemoveRobot: &RemoveRobot{Robot: looker.ID}}))
	}
	if warnings != 9 { // all five others pass over the Waffle, and four over the Burger
		t.Errorf("%d pairs draw a warning", warnings)
	}
}
