package world

import (
	"errors"
	"slices"
	"testing"

	"paddock/simcore/internal/sim/floorplan"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
)

func TestTheFleetsRaysAreLimitedTogether(t *testing.T) {
	dense := variant("dense", func(m *model.Model) {
		m.Body.Radius, m.Lidars[0].Beams, m.Lidars[0].Rings, m.Lidars[0].ElevationMax = 0.05, model.MaxRaysPerScan/128, 128, 0.1
	})
	w := newWorld(t, room(t), Setup{Models: []*model.Model{dense, model.Default()}})
	add := func(name string) error { return w.Apply(Input{AddRobot: &AddRobot{Model: name}}) }
	for range maxRays / model.MaxRaysPerScan {
		must(t, add("dense"))
	}
	must(t, w.Restore(w.Snapshot()))
	if err := add("dense"); !errors.Is(err, ErrLimit) {
		t.Fatalf("one more gives %v", err)
	}
	must(t, add("default"))

	tooMany := w.Snapshot()
	tooMany.Robots[len(tooMany.Robots)-1].ModelName = "dense"
	if err := w.Restore(tooMany); !errors.Is(err, ErrLimit) {
		t.Errorf("a snapshot with one more gives %v", err)
	}
	must(t, w.Apply(Input{RemoveRobot: &RemoveRobot{Robot: 1}}))
	must(t, add("dense"))
}

func TestBodiesOfEverySizeAreMetAndSeen(t *testing.T) {
	for _, length := range []float64{1, 2 * largeRadius, 8, 2*vastRadius - 1, 2*vastRadius + 1} {
		// Its near end is a metre ahead of the robot.
		box := ThingSpec{Name: "box", Kind: Box, Body: model.Box(length, 0.5, 1), Pose: geom.Pose{X: 1 + length/2}}
		things := []ThingSpec{box}
		for i := range 200 { // so that the grids are too wide for one look-up to cover them
			things = append(things, box)
			things[i+1].Name, things[i+1].Pose.Y = string(rune('一'+i)), float64(50+i)
		}
		w := newWorld(t, room(t), Setup{Things: things})
		r := addAt(t, w, "", 0, 0, 0)
		near(t, "the range ahead", nextScan(t, w, r)[180], 1, 1e-3)
		near(t, "the clearance", w.Clearance(r, 2), 1-r.compiled.boundingRadius, 1e-6)
	}
}

func TestReservedSpotsMatchBruteForce(t *testing.T) {
	places := []Place{{Pose: geom.Pose{X: -2, Y: 1.99}}, {Pose: geom.Pose{X: 0.01, Y: -3.3}}}
	spots := floorplan.New(room(t), 1).OpenSpots(0.1)
	want := slices.DeleteFunc(slices.Clone(spots), func(spot geom.Vec2) bool {
		return slices.ContainsFunc(places, func(p Place) bool { return p.Pose.Position().Sub(spot).Len() < reservedRadius })
	})
	if got := withoutReserved(slices.Clone(spots), places); !slices.Equal(got, want) || len(got) == len(spots) {
		t.Errorf("%d of %d spots are left, want %d", len(got), len(spots), len(want))
	}
}
