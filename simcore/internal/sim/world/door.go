package world

import (
	"fmt"
	"math"

	"paddock/simcore/internal/sim/geom"
)

// SetDoor tells a door to open or shut. Its sensor and its timer go on working.
type SetDoor struct {
	Name string `json:"name"`
	Open bool   `json:"open"`
}

// Hold keeps a door one way, whatever its sensor, its timer and SetDoor say.
type Hold string

// The holds on a door.
const (
	NoHold   Hold = ""
	HoldOpen Hold = "open"
	HoldShut Hold = "shut"
)

// HoldDoor replaces the hold on a door.
type HoldDoor struct {
	Name string `json:"name"`
	Hold Hold   `json:"hold"`
}

func (w *World) withDoor(name string, do func(*Thing) error) error {
	door := w.Thing(name)
	if door == nil || door.Kind != Door {
		return Refuse(ErrNotFound, "there is no door named %q", name)
	}
	if door.Door.Lift != "" {
		return fmt.Errorf("%q is a door of lift %q: call the lift instead", name, door.Door.Lift)
	}
	return do(door)
}

func (s *SetDoor) apply(door *Thing) error {
	door.Open = s.Open
	return nil
}

func (h *HoldDoor) apply(door *Thing) error {
	if h.Hold != NoHold && h.Hold != HoldOpen && h.Hold != HoldShut {
		return fmt.Errorf("%.20q is no hold on a door: give open, shut or nothing", h.Hold)
	}
	door.Hold = h.Hold
	return nil
}

// ToldOpen reports whether a door is meant to stand open with nobody near it.
func (s *ThingState) ToldOpen() bool { return s.Hold == HoldOpen || s.Hold == NoHold && s.Open }

func (spec *ThingSpec) doorPose(openness float64) geom.Pose {
	at := spec.Pose.Apply(geom.Vec2{X: geom.Mul(spec.Door.Slide, openness)})
	return geom.Pose{X: at.X, Y: at.Y, Theta: geom.WrapAngle(spec.Pose.Theta + geom.Mul(spec.Door.Swing, openness)), Level: spec.Pose.Level}
}

// findSweep returns an outline round all places of a door's leaf.
func (t *Thing) findSweep() footprint {
	const places = 8
	var points []geom.Vec2
	for i := range places + 1 {
		for _, corner := range t.Body.Polygon {
			points = append(points, t.doorPose(float64(i)/places).Apply(corner))
		}
	}
	sweep := t.collider.footprint
	sweep.corners, sweep.boundingRadius = geom.Hull(points), sweep.boundingRadius+math.Abs(t.Door.Slide)
	return sweep
}

// turnsWithin reports whether a door's timer sets it moving in that many seconds, or in half of its period if that is less.
func (w *World) turnsWithin(t *Thing, seconds float64) bool {
	period := int64(ticks(t.Door.Period))
	return period > 0 && t.Hold == NoHold && period-w.tick%period < min(int64(ticks(seconds)), period/2)
}

func (w *World) moveDoor(t *Thing) {
	if period := int64(ticks(t.Door.Period)); period > 0 && w.tick%period == 0 {
		t.Open = !t.Open
	}
	target := 0.0
	if t.ToldOpen() || t.Hold == NoHold && t.Door.Sense > 0 && w.someoneAt(t) {
		target = 1
	}
	// A quick door moves in several substeps, so that it cannot jump over a robot.
	step := dt / t.Door.Duration
	sweep := math.Abs(t.Door.Slide) + geom.Mul(math.Abs(t.Door.Swing), t.collider.boundingRadius)
	substeps := math.Floor(geom.Mul(sweep, step)/maxSubstep) + 1
	for done := 0.0; done < substeps && t.Openness != target; done++ {
		openness := approach(t.Openness, target, step/substeps)
		if !w.shift(t, t.doorPose(openness)) {
			return
		}
		t.Openness = openness
	}
}

// someoneAt reports whether a robot, person or vehicle is within a door's sensing range.
func (w *World) someoneAt(door *Thing) bool {
	least, most := geom.Bounds(door.Body.Polygon)
	middle := door.Pose.Apply(least.Add(most).Scale(0.5))
	for _, other := range w.near(middle, door.Door.Sense, &door.collider) {
		if other.mobile() && other.distance(middle) < door.Door.Sense && !other.apart(&door.collider.footprint) {
			return true
		}
	}
	return false
}
