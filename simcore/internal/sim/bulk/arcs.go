package bulk

import (
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/rng"
)

// MaxArcs is how many [Arcs] holds.
const MaxArcs = 16

// Arcs are the ways that bodies take in a tick.
type Arcs struct {
	// An arc starts at a heading, and goes ahead and left while it turns. X and Y are its chord.
	heading, ahead, left, turn, x, y [MaxArcs]float64
	count                            int
	// See SetDrift.
	distanceDrift, turnDrift, headingDrift [MaxArcs]float64
	robot                                  [MaxArcs]rng.Key
	tick                                   [MaxArcs]int64
	table                                  *[rng.TableSize]float32
}

func chordsPortable(a *Arcs) {
	for i := range a.count {
		chord := geom.Chord(a.heading[i], a.travel(i))
		a.x[i], a.y[i] = chord.X, chord.Y
	}
}

func (a *Arcs) travel(i int) geom.Twist {
	return geom.Twist{Linear: a.ahead[i], Lateral: a.left[i], Angular: a.turn[i]}
}

// SetArc makes arc i the one that a body with that heading traces while it covers travel.
func (a *Arcs) SetArc(i int, heading float64, travel geom.Twist) {
	a.heading[i], a.ahead[i], a.left[i], a.turn[i] = heading, travel.Linear, travel.Lateral, travel.Angular
}

// Trace works out the arcs from 0 to below count.
func (a *Arcs) Trace(count int) {
	a.count = count
	kernel.chords(a)
}

// Advance is [geom.Advance] along arc i, which has been traced. The pose must have that arc's heading.
func (a *Arcs) Advance(pose geom.Pose, i int) geom.Pose {
	if !geom.IsSlight(a.turn[i]) {
		return geom.Advance(pose, a.travel(i))
	}
	return geom.Pose{X: pose.X + a.x[i], Y: pose.Y + a.y[i], Theta: geom.WrapAngle(pose.Theta + a.turn[i]), Level: pose.Level}
}
