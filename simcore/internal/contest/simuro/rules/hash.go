package rules

import (
	"math"
	"math/bits"

	"paddock/simcore/internal/contest/simuro/physics"
)

// digest folds words into a hash. Each step is a bijection, so that a change to any
// one word always shows.
type digest uint64

func (d *digest) word(w uint64) {
	*d = digest(bits.RotateLeft64((uint64(*d)^w)*0x9e3779b97f4a7c15, 29) + 1)
}

func (d *digest) ints(values ...int) {
	for _, value := range values {
		d.word(uint64(value))
	}
}

func (d *digest) floats(values ...float64) {
	for _, value := range values {
		d.word(math.Float64bits(value))
	}
}

func (d *digest) body(b *physics.Body) {
	d.floats(b.Position.X, b.Position.Y, b.Velocity.X, b.Velocity.Y, b.Heading, b.Spin)
}

// Hash covers the whole state.
func (m *Match) Hash() uint64 {
	d := m.standoff.digest
	d.ints(m.Tick, int(m.Phase), m.phaseTicks, m.Score[Blue], m.Score[Yellow], m.Attempts, m.attemptTicks, m.taker)
	d.ints(m.keepers[Blue], m.keepers[Yellow], int(m.Verdict.Action), int(m.Verdict.Kick), int(m.Verdict.Actor))
	d.body(&m.World.Ball)
	for colour := range m.World.Robots {
		for i := range m.World.Robots[colour] {
			robot := &m.World.Robots[colour][i]
			d.body(&robot.Body)
			d.floats(robot.Before.X, robot.Before.Y, robot.Before.Theta, m.Wheels[colour][i].Left, m.Wheels[colour][i].Right)
			for ahead := range m.Settings.CommandDelay {
				wheels := m.delayed[(m.Tick+ahead)%len(m.delayed)][colour][i]
				d.floats(wheels.Left, wheels.Right)
			}
		}
	}
	return uint64(d)
}
