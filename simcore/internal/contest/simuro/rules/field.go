package rules

import (
	"math"

	"paddock/simcore/internal/contest/simuro/physics"
	"paddock/simcore/internal/sim/geom"
)

// Colour is an end of the field and the robots that defend it. Blue defends +x.
type Colour int

// The teams change colours at half-time.
const (
	Blue Colour = iota
	Yellow
)

// Colours lists the colours in the order in which they are called.
var Colours = [2]Colour{Blue, Yellow}

// Other returns the opposing colour.
func (c Colour) Other() Colour { return 1 - c }

func (c Colour) String() string { return [...]string{"blue", "yellow"}[c] }

// own maps a point between blue's end and this colour's end, by mirroring x for yellow.
func (c Colour) own(x, y float64) geom.Vec2 {
	if c == Yellow {
		x = -x
	}
	return geom.Vec2{X: x, Y: y}
}

// depth is how far a point lies towards this colour's goal.
func (c Colour) depth(point geom.Vec2) float64 { return c.own(point.X, 0).X }

// Area is a marked rectangle in front of each goal, which includes the goal.
type Area struct{ Front, HalfWidth float64 }

// The areas, in centimetres from the centre spot.
var (
	Goal        = Area{physics.HalfLength, physics.GoalHalfWidth}
	GoalArea    = Area{95, 25}
	PenaltyArea = Area{75, 40}
)

// The other markings, in centimetres from the centre spot.
const (
	CircleRadius = 25.0
	PenaltySpot  = 72.5
	FreeBallX    = 55.0
	FreeBallY    = 60.0
)

// contains reports whether a disc lies strictly inside the area at the owner's end.
func (a Area) contains(owner Colour, centre geom.Vec2, radius float64) bool {
	depth := owner.depth(centre)
	return a.Front+radius < depth && depth < physics.GoalBack-radius && math.Abs(centre.Y) < a.HalfWidth-radius
}

// count returns how many robots have their centres in the area at the owner's end.
func (a Area) count(owner Colour, team *Lineup) int {
	n := 0
	for _, pose := range team {
		if a.contains(owner, pose.Position(), 0) {
			n++
		}
	}
	return n
}

// Lineup is the poses of one team.
type Lineup [physics.TeamSize]geom.Pose

// nobody stands in for the index of a robot.
const nobody = -1

// keeper returns the previous keeper while it stays in its goal area, and otherwise
// the highest index in that area.
func (l *Lineup) keeper(owner Colour, previous int) int {
	inArea := func(i int) bool { return GoalArea.contains(owner, l[i].Position(), 0) }
	if previous != nobody && inArea(previous) {
		return previous
	}
	return highest(inArea)
}

func highest(matches func(robot int) bool) int {
	for i := physics.TeamSize - 1; i >= 0; i-- {
		if matches(i) {
			return i
		}
	}
	return nobody
}

func lowest(matches func(robot int) bool) int {
	for i := range physics.TeamSize {
		if matches(i) {
			return i
		}
	}
	return nobody
}

// footprint is a robot as the referee sees it: slightly larger than its body.
func footprint(centre geom.Vec2, heading float64) physics.Square {
	return physics.Square{Centre: centre, Axis: physics.Direction(heading), Half: 3.9341}
}

// region is a rectangle of the field, given by two opposite corners.
type region struct{ a, b geom.Vec2 }

var wholeField = region{
	geom.Vec2{X: -physics.HalfLength, Y: -physics.HalfWidth},
	geom.Vec2{X: physics.HalfLength, Y: physics.HalfWidth},
}

func (c Colour) half() region {
	return region{c.own(0, -physics.HalfWidth), c.own(physics.HalfLength, physics.HalfWidth)}
}

// overlaps reports whether any part of the square lies in the region. A point is a
// square of no size.
func (r region) overlaps(s physics.Square) bool {
	offset, size := s.Centre.Sub(r.a.Add(r.b).Scale(0.5)), r.b.Sub(r.a).Scale(0.5)
	for _, axis := range [...]geom.Vec2{{X: 1}, {Y: 1}, s.Axis, {X: -s.Axis.Y, Y: s.Axis.X}} {
		extent := math.Abs(geom.Mul(size.X, axis.X)) + math.Abs(geom.Mul(size.Y, axis.Y))
		if math.Abs(offset.Dot(axis)) >= extent+s.Extent(axis) {
			return false
		}
	}
	return true
}

func (r region) contains(point geom.Vec2) bool {
	return r.overlaps(physics.Square{Centre: point, Axis: geom.Vec2{X: 1}})
}
