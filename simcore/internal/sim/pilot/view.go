package pilot

import (
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/planner"
)

// View is what a navigator knows beyond its Situation. It also holds scratch space, so each thread keeps one.
type View struct {
	ID int32
	// Step counts the world's steps, and never turns back.
	Step     int64
	Velocity geom.Twist
	// Z is the height of the ground under it.
	Z       float64
	Chassis *Chassis
	// Lanes is nil in a world that has none.
	Lanes   *planner.Network
	Traffic Traffic

	driver driver
}

// Traffic is the world round one navigator. What it returns is valid until the decision ends.
type Traffic interface {
	// Neighbours returns the bodies that come within a distance of a point, nearest first. A later call reuses the slice.
	Neighbours(at geom.Vec2, distance float64) []Neighbour
	// Peer returns the navigator with that id, or nil.
	Peer(id int32) *Navigation
	// Fixtures returns what will not move out of the way: boxes, and doors as they stand when someone comes.
	Fixtures() []planner.Obstacle
	Lifts() []Lift
}

// Neighbour is a robot or a thing.
type Neighbour struct {
	Wait
	// ID is that of a robot.
	ID int32
	// It is the polygon of its Corners if it has any, and else a disc. Radius bounds either.
	At      geom.Vec2
	Radius  float64
	Corners []geom.Vec2
	// Velocity (m/s) is in the world's frame. Braking (m/s²) is 0 for what never moves.
	Velocity geom.Vec2
	Braking  float64
	// Swerve (m/s) is how fast a part of it may move in any other direction.
	Swerve float64
	// Pace (m/s) is set for what may set off at once: a person, or a door on a timer.
	Pace float64
	// Shut is set for a door that is not wide open, or is about to shut. Threatens says that it moves, or soon may, where the robot stands.
	Shut, Threatens bool
	// Stranger is set for a robot that something else is driving somewhere.
	Stranger bool
	// Peer is set for a navigator that is free to give way.
	Peer *Navigation
}

// Lift is a lift as its passengers see it.
type Lift struct {
	Name string
	// Pose is the middle of the cabin, heading for its door, on the level where it stands or stood last.
	Pose          geom.Pose
	Length, Width float64
	Levels        []int
	Open, Halted  bool
	// Passenger is the navigator whose turn it is, and Queue how many want one.
	Passenger int32
	Queue     int
}

// sides visits the segments that the body is all within a radius of.
func (n *Neighbour) sides(visit func(side geom.Segment, radius float64)) {
	if len(n.Corners) == 0 {
		visit(geom.Segment{A: n.At, B: n.At}, n.Radius)
	}
	for i := range n.Corners {
		visit(geom.Edge(n.Corners, i), 0)
	}
}

// standing reports whether it is too slow to be out of the way soon.
func (n *Neighbour) standing() bool { return n.Velocity.Dot(n.Velocity) < 0.15*0.15 }
