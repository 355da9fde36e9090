package physics

import (
	"math"

	"paddock/simcore/internal/sim/geom"
)

// collider is a body with its inverse mass and inertia, as the solver needs it.
type collider struct {
	Body
	invMass, invInertia float64 // zero for a wall
}

func (s *collider) square() Square { return Square{s.Position, Direction(s.Heading), robotHalfSide} }

// contact is one point at which two colliders overlap.
type contact struct {
	a, b       *collider // a wall is always a
	normal     geom.Vec2 // from a to b
	armA, armB float64   // the normal's lever about each centre
	depth      float64
	apart      float64 // the centres' distance along the normal when depth was measured

	mass, bounceSpeed, impulse float64 // set by the solver
}

// The walls are a convex fence, with a block on either side of each goal. All have
// fourfold symmetry, so a body can touch only those of its own quadrant; these are the
// ones at +x, +y.
var (
	fence = [...]struct {
		outward  geom.Vec2
		distance float64
	}{
		{geom.Vec2{Y: 1}, HalfWidth},
		{geom.Vec2{X: 1}, GoalBack},
		{geom.Vec2{X: math.Sqrt2 / 2, Y: math.Sqrt2 / 2}, CornerCut / math.Sqrt2},
	}
	blockCentre = geom.Vec2{X: HalfLength + blockHalf, Y: GoalHalfWidth + blockHalf}
)

// blockHalf makes a block reach well past the fence.
const blockHalf = 100.0

// inQuadrantOf mirrors v from the quadrant at +x, +y into that of position.
func inQuadrantOf(position, v geom.Vec2) geom.Vec2 {
	return geom.Vec2{X: math.Copysign(v.X, position.X), Y: math.Copysign(v.Y, position.Y)}
}

func blockNear(position geom.Vec2) Square {
	return Square{inQuadrantOf(position, blockCentre), geom.Vec2{X: 1}, blockHalf}
}

func nearWall(position geom.Vec2, radius float64) bool {
	x, y := math.Abs(position.X), math.Abs(position.Y)
	return x+radius > HalfLength || y+radius > HalfWidth || x+y+radius+radius > CornerCut
}

func within(a, b *collider, radius float64) bool {
	offset := b.Position.Sub(a.Position)
	return offset.Dot(offset) <= geom.Mul(radius, radius)
}

// findContacts lists all overlaps. Walls come last, so that the solver gives them priority.
func (e *Engine) findContacts() {
	e.contacts = e.contacts[:0]
	robots, ball := e.robots(), e.ball()
	for i := range robots {
		a := &robots[i]
		for j := i + 1; j < len(robots); j++ {
			if b := &robots[j]; within(a, b, 2*robotBoundingRadius) {
				e.collideSquares(a, b, a.square(), b.square())
			}
		}
		if within(a, ball, robotBoundingRadius+BallRadius) {
			e.collideBall(a, a.square())
		}
	}
	for i := range robots {
		if robot := &robots[i]; nearWall(robot.Position, robotBoundingRadius) {
			square := robot.square()
			corners := square.Corners()
			e.collideFence(robot, corners[:], 0)
			e.collideSquares(&e.wall, robot, blockNear(robot.Position), square)
		}
	}
	if nearWall(ball.Position, BallRadius) {
		e.collideFence(ball, []geom.Vec2{ball.Position}, BallRadius)
		e.collideBall(&e.wall, blockNear(ball.Position))
	}
}

// collideFence tests the given points of s, each padded by a radius.
func (e *Engine) collideFence(s *collider, points []geom.Vec2, radius float64) {
	for _, wall := range fence {
		outward := inQuadrantOf(s.Position, wall.outward)
		for _, point := range points {
			e.add(&e.wall, s, outward.Scale(-1), point, point.Dot(outward)+radius-wall.distance)
		}
	}
}

func (e *Engine) collideBall(s *collider, square Square) {
	ball := e.ball()
	normal, distance := square.awayFrom(ball.Position)
	e.add(s, ball, normal, ball.Position, BallRadius-distance)
}

// collideSquares takes the side that is least overlapped as the surface of contact.
func (e *Engine) collideSquares(a, b *collider, squareA, squareB Square) {
	side, depth := squareA.facing(squareB)
	sideB, depthB := squareB.facing(squareA)
	if depth < 0 || depthB < 0 {
		return
	}
	reference, incident, normal := squareA, squareB, side
	if depthB < depth {
		reference, incident, side, normal = squareB, squareA, sideB, sideB.Scale(-1)
	}
	for _, point := range reference.clip(side, incident) {
		e.add(a, b, normal, point, reference.Half-point.Sub(reference.Centre).Dot(side))
	}
}

func (e *Engine) add(a, b *collider, normal, point geom.Vec2, depth float64) {
	if depth < 0 {
		return
	}
	e.contacts = append(e.contacts, contact{
		a: a, b: b, normal: normal, depth: depth,
		armA:  point.Sub(a.Position).Cross(normal),
		armB:  point.Sub(b.Position).Cross(normal),
		apart: b.Position.Sub(a.Position).Dot(normal),
	})
}
