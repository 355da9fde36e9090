package world

import (
	"iter"
	"slices"

	"paddock/simcore/internal/sim/geom"
)

// runLift takes a lift through one tick. With no call it stands open where it is.
func (w *World) runLift(l *Lift) {
	switch {
	case l.Halted:
		if w.Openness(l) > 0 && w.doorwayIsTaken(l) {
			w.setDoors(l, true)
		}
	case l.Moving:
		l.Z = approach(l.Z, l.heights[l.Calls[0]], geom.Mul(l.Speed, dt))
		if w.carry(l); l.Z == l.heights[l.Calls[0]] {
			w.arrive(l)
		}
	default:
		w.workDoors(l)
	}
}

func (w *World) workDoors(l *Lift) {
	openness := w.Openness(l)
	if openness == 1 {
		if l.Waiting = max(l.Waiting-1, 0); len(l.Calls) > 0 && l.Calls[0] == l.Level {
			l.Calls, l.Waiting = slices.Delete(l.Calls, 0, 1), ticks(l.Dwell)
		}
	}
	leaving := len(l.Calls) > 0 && l.Calls[0] != l.Level && l.Waiting == 0
	l.Moving = leaving && openness == 0
	w.setDoors(l, !leaving || !l.Moving && w.doorwayIsTaken(l))
}

func (w *World) setDoors(l *Lift, open bool) {
	for _, name := range l.doors[l.Level] {
		if door := w.Thing(name); door != nil {
			door.Open = open
		}
	}
}

// Openness returns how far a lift's doors are open: 0 only if both leaves are shut, and 1 only if both are open.
func (w *World) Openness(l *Lift) (openness float64) {
	for _, name := range l.doors[l.Level] {
		if door := w.Thing(name); door != nil {
			openness += geom.Mul(door.Openness, 0.5)
		}
	}
	return openness
}

// doorwayIsTaken is the light curtain that keeps the doors from closing on a body.
func (w *World) doorwayIsTaken(l *Lift) bool {
	x, y := geom.Mul(l.Length+doorThickness, 0.5), geom.Mul(l.Width, 0.5)
	doorway := geom.Segment{A: l.Pose.Apply(geom.Vec2{X: x, Y: -y}), B: l.Pose.Apply(geom.Vec2{X: x, Y: y})}
	return slices.ContainsFunc(w.near(l.Pose.Apply(geom.Vec2{X: x}), y+doorGuard, nil), func(s *collider) bool {
		return (s.mobile() || s.thing.Kind == Box || s.thing.IsLoad()) && s.level() == l.Level && (s.meets(doorway) || s.gap(doorway) < doorThickness/2+doorGuard)
	})
}

func (s *collider) level() int {
	if s.robot != nil {
		return s.robot.Pose.Level
	}
	return s.thing.Now.Level
}

// riders yields the robots in a lift's cabin, by rising id.
func (w *World) riders(l *Lift) iter.Seq[*Robot] {
	return func(yield func(*Robot) bool) {
		for _, r := range w.robots {
			if r.Pose.Level == l.Level && r.collider.within(l.Pose.Position(), l.Length+l.Width) && l.holds(r.Pose.Position()) && !yield(r) {
				return
			}
		}
	}
}

// carry raises the robots in a moving cabin. They belong to the level that it left until it arrives,
// where the shut cabin looks and feels the same.
func (w *World) carry(l *Lift) {
	if l.Moving {
		for r := range w.riders(l) {
			r.lifted = l.Z - l.heights[l.Level]
		}
	}
}

func (w *World) arrive(l *Lift) {
	riders := slices.Collect(w.riders(l))
	l.Level, l.Moving = l.Calls[0], false
	for _, r := range riders {
		pose := r.Pose
		pose.Level = l.Level
		// Only if something of the map juts into the cabin on this level does the robot have to stand elsewhere.
		pose, err := w.nearestFreePose(r, pose, true)
		if r.lifted = 0; err != nil {
			continue
		}
		event := Event{Kind: Lifted, Robot: r}
		if pose.Position() != r.Pose.Position() {
			event.Kind = Moved
		}
		if r.putAt(pose); r.burden != nil {
			r.moveLoad()
		}
		w.insert(&r.collider, pose, r.compiled.model.Drive.TopSpeed())
		w.notify(event)
	}
	w.rebuildBroadphase()
}
