package physics

import (
	"math"

	"paddock/simcore/internal/sim/geom"
)

// Nothing has friction, and only walls give a bounce.
const (
	wallRestitution      = 0.455
	restitutionThreshold = 2.0 // cm/s of closing speed
)

const (
	// linearSlop is the overlap that is left alone, so that a contact lasts from
	// one step to the next and the referee sees it.
	linearSlop = 0.005
	// The solvers stop at these errors, or else after so many sweeps.
	speedTolerance     = 0.01
	depthTolerance     = 2 * linearSlop
	velocityIterations = 64
	positionIterations = 8
	positionPasses     = 16
)

// solveVelocities stops bodies from closing, by sweeping over the contacts until
// their impulses agree.
func (e *Engine) solveVelocities() {
	for i := range e.contacts {
		c := &e.contacts[i]
		c.mass = 1 / (c.a.inverseMassAt(c.armA) + c.b.inverseMassAt(c.armB))
		if closing := -c.separationSpeed(); c.a == &e.wall && closing >= restitutionThreshold {
			c.bounceSpeed = geom.Mul(wallRestitution, closing)
		}
	}
	for range velocityIterations {
		worst := 0.0
		for i := range e.contacts {
			c := &e.contacts[i]
			// The total may shrink, but a contact never pulls.
			change := max(geom.Mul(c.bounceSpeed-c.separationSpeed(), c.mass), -c.impulse)
			c.impulse += change
			c.a.applyImpulse(c.normal, c.armA, -change)
			c.b.applyImpulse(c.normal, c.armB, change)
			worst = max(worst, math.Abs(change)/c.mass)
		}
		if worst < speedTolerance {
			return
		}
	}
}

// separationSpeed is the speed at which the two surfaces move apart.
func (c *contact) separationSpeed() float64 {
	return c.b.Velocity.Sub(c.a.Velocity).Dot(c.normal) + geom.Mul(c.b.Spin, c.armB) - geom.Mul(c.a.Spin, c.armA)
}

// inverseMassAt is the inverse effective mass: the speed that a unit impulse with this lever gives to its point of contact.
func (s *collider) inverseMassAt(arm float64) float64 {
	return s.invMass + geom.Mul(s.invInertia, geom.Mul(arm, arm))
}

func (s *collider) applyImpulse(normal geom.Vec2, arm, impulse float64) {
	s.Velocity = s.Velocity.Add(normal.Scale(geom.Mul(impulse, s.invMass)))
	s.Spin += geom.Mul(geom.Mul(impulse, arm), s.invInertia)
}

// solvePositions shifts overlapping bodies. It neither turns them nor gives them speed, so
// an overlapping placement does not explode.
func (e *Engine) solvePositions() {
	for round := range positionPasses {
		deepest := 0.0
		for i := range e.contacts {
			deepest = max(deepest, e.contacts[i].depth)
		}
		if deepest <= depthTolerance {
			return
		}
		for range positionIterations {
			for i := range e.contacts {
				e.contacts[i].push(round > 0)
			}
		}
		e.findContacts()
	}
}

// push shares the shift by mass. In a jam it shares evenly, since the light ball
// would otherwise go to and fro for long before the robots that pin it gave way.
func (c *contact) push(jammed bool) {
	excess := c.depth - linearSlop - (c.b.Position.Sub(c.a.Position).Dot(c.normal) - c.apart)
	if excess <= 0 {
		return
	}
	shareA := c.a.invMass / (c.a.invMass + c.b.invMass)
	if jammed && shareA > 0 {
		shareA = 0.5
	}
	c.a.Position = c.a.Position.Sub(c.normal.Scale(geom.Mul(excess, shareA)))
	c.b.Position = c.b.Position.Add(c.normal.Scale(geom.Mul(excess, 1-shareA)))
}
