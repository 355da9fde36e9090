// Package bulk does for many things at once what packages geom and rng do for one, with vector instructions and the same bits.
package bulk

import (
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/rng"
)

const (
	// MaxArcs is how many a [Batch] holds.
	MaxArcs = 32
	// MaxDraws is how many numbers one call of [Batch.Draw] gives at most.
	MaxDraws = 512
)

// Batch is one goroutine's scratch space. The zero value is ready.
type Batch struct {
	state
	numbers [MaxDraws]float32
}

// state is what the kernels read and write. The assembly finds its fields by name.
type state struct {
	// An arc starts at a heading, and goes ahead and left while it turns. X and Y are its chord.
	heading, ahead, left, turn, x, y [MaxArcs]float64
	arcs                             int

	keys  [MaxDraws / 4]rng.Key
	table *[rng.TableSize]float32
	draws []float32 // a multiple of eight
}

// Kernel is one implementation of the loops.
type Kernel struct {
	name              string
	chords, quantiles func(*state)
}

var kernel = append(nativeKernels(), portable)[0]

var portable = &Kernel{"portable", func(s *state) {
	for i := range s.arcs {
		chord := geom.Chord(s.heading[i], s.travel(i))
		s.x[i], s.y[i] = chord.X, chord.Y
	}
}, func(s *state) {
	for i := range s.draws {
		s.draws[i] = rng.Quantile(s.keys[i/4] >> (i % 4 * 16))
	}
}}

func (s *state) travel(i int) geom.Twist {
	return geom.Twist{Linear: s.ahead[i], Lateral: s.left[i], Angular: s.turn[i]}
}

// SetArc makes arc i the one that a body with that heading traces while it covers travel.
func (b *Batch) SetArc(i int, heading float64, travel geom.Twist) {
	b.heading[i], b.ahead[i], b.left[i], b.turn[i] = heading, travel.Linear, travel.Lateral, travel.Angular
}

// Trace works out the arcs from 0 to below count.
func (b *Batch) Trace(count int) {
	b.arcs = count
	kernel.chords(&b.state)
}

// Advance is [geom.Advance] along arc i, which has been traced. The pose must have that arc's heading.
func (b *Batch) Advance(pose geom.Pose, i int) geom.Pose {
	if !geom.IsSlight(b.turn[i]) {
		return geom.Advance(pose, b.travel(i))
	}
	return geom.Pose{X: pose.X + b.x[i], Y: pose.Y + b.y[i], Theta: geom.WrapAngle(pose.Theta + b.turn[i]), Level: pose.Level}
}

// Draw returns count standard normal numbers, of which four share a key: those from number first on, which is a multiple of four.
// They are valid until the next call.
func (b *Batch) Draw(key rng.Key, first, count int) []float32 {
	b.table, b.draws = rng.Table(), b.numbers[:(count+7)&^7]
	keys := b.keys[:len(b.draws)/4]
	key.Series(keys, uint64(first), 4)
	kernel.quantiles(&b.state)
	return b.draws[:count]
}
