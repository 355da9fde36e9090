package navigator

import (
	"math"

	simproto "paddock/proto"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
)

// The last stretch to a goal is a turn, a straight move and a turn, or one slide for an omnidirectional drive.
const (
	// The robot stops within arriveDistance (m), and moves again only beyond resumeDistance (m).
	arriveDistance, resumeDistance = 0.0015, 0.004
	// headingTolerance (rad) is a tenth of a degree.
	headingTolerance = 0.1 * math.Pi / 180
	// Speeds are these gains (1/s) times the error. Turning must be quicker, or it would circle its goal.
	speedGain, turnGain = 2, 3
	dockingSpeed        = 0.3 // m/s
	// maxDockDistance (m) is the farthest that an entry lies from its goal.
	maxDockDistance = 1.5
	// The robot makes no move that would, within guardTime (s), bring it nearer than guardGap (m) to a lidar's hit.
	guardTime, guardGap = 0.25, 0.01
)

func (n *Navigator) isOmni() bool { return n.model.Drive.Kind == simproto.Drive_KIND_OMNI }

func (n *Navigator) isAt(pose geom.Pose) bool {
	return n.distanceTo(pose) < resumeDistance && math.Abs(geom.WrapAngle(pose.Theta-n.pose.Theta)) < headingTolerance
}

// travelHeading returns the heading in which a differential drive goes straight from one pose to
// another. It reverses if that saves much turning.
func travelHeading(from, to geom.Pose) float64 {
	const saving = 0.5 // rad
	turning := func(heading float64) float64 {
		return math.Abs(geom.WrapAngle(heading-from.Theta)) + math.Abs(geom.WrapAngle(to.Theta-heading))
	}
	forward := geom.Atan2(to.Y-from.Y, to.X-from.X)
	if turning(forward+math.Pi)+saving < turning(forward) {
		return forward + math.Pi
	}
	return forward
}

// moveTo returns the command that takes it straight to a pose nearby.
func (n *Navigator) moveTo(target geom.Pose) *simproto.TwistCommand {
	drive, distance := n.model.Drive, n.distanceTo(target)
	n.inPosition = distance < arriveDistance || n.inPosition && distance < resumeDistance
	// Poses arrive at the odometry's rate. If that is below the control rate, the gains must be lower.
	gain := min(n.model.Odometry.Rate/ControlRate, 1)
	heading, velocity := target.Theta, geom.Vec2{}
	if !n.inPosition {
		speed := min(gain*speedGain*distance, math.Sqrt(drive.MaxDeceleration*distance/2), dockingSpeed)
		velocity = newFrame(n.pose).local(target.Position()).Scale(speed / distance)
	}
	if !n.inPosition && !n.isOmni() {
		const maxHeadingError = 0.1 // rad off its course, beyond which it turns on the spot
		heading = travelHeading(n.pose, target)
		velocity = geom.Vec2{X: velocity.X * max(0, 1-math.Abs(geom.WrapAngle(heading-n.pose.Theta))/maxHeadingError)}
	}
	turn := geom.WrapAngle(heading - n.pose.Theta)
	if n.inPosition && math.Abs(turn) < headingTolerance {
		return &simproto.TwistCommand{}
	}
	rate := math.Copysign(min(gain*turnGain*math.Abs(turn), math.Sqrt(drive.MaxTurnAcceleration*math.Abs(turn)/2), turnRate), turn)
	if !n.isSafe(velocity, rate) {
		return &simproto.TwistCommand{}
	}
	return &simproto.TwistCommand{Linear: float32(velocity.X), Lateral: float32(velocity.Y), Angular: float32(rate)}
}

// isSafe reports whether a move keeps clear of the latest scans' hits, or at least comes no nearer to them.
func (n *Navigator) isSafe(velocity geom.Vec2, rate float64) bool {
	var hits []geom.Vec2
	for _, l := range n.lidars {
		for _, hit := range l.hits {
			hits = append(hits, hit.XY())
		}
	}
	at := n.pose.Apply(velocity.Scale(guardTime))
	predicted := n.footprint.clearance(geom.Pose{X: at.X, Y: at.Y, Theta: n.pose.Theta + rate*guardTime}, hits)
	const rounding = 1e-9
	return predicted > guardGap || predicted > n.footprint.clearance(n.pose, hits)-rounding
}

// findEntry returns the goal if a path can end there. Otherwise it returns the nearest pose where
// one can, and from which the body fits straight in: along the goal's heading if possible.
func (n *Navigator) findEntry(nearby []geom.Vec2) geom.Pose {
	goal := *n.goal
	if n.router.hasRoom(goal.Position()) || n.footprint.clearance(goal, nearby) <= 0 {
		return goal
	}
	for _, eighths := range []float64{4, 0, 3, -3, 1, -1, 2, -2} {
		away := geom.Vec2{X: 1}.Rotate(geom.SinCos(goal.Theta + eighths*math.Pi/4))
		for distance := pathSpacing; distance <= maxDockDistance; distance += pathSpacing {
			at := goal.Position().Add(away.Scale(distance))
			if !n.router.hasRoom(at) {
				continue
			}
			entry := geom.Pose{X: at.X, Y: at.Y, Theta: goal.Theta}
			if !n.isOmni() {
				entry.Theta = travelHeading(entry, goal)
			}
			if n.canMove(entry, goal, nearby) {
				return entry
			}
			break
		}
	}
	return goal
}

// canMove reports whether the body touches none of the points as moveTo takes it from one pose to another.
func (n *Navigator) canMove(from, to geom.Pose, points []geom.Vec2) bool {
	offset := to.Position().Sub(from.Position())
	if n.isOmni() || offset.Len() < arriveDistance {
		return n.canSweep(from, to, points)
	}
	start, end := from, to
	start.Theta = travelHeading(from, to)
	end.Theta = start.Theta
	return n.canSweep(from, start, points) && n.canSweep(start, end, points) && n.canSweep(end, to, points)
}

func (n *Navigator) canSweep(from, to geom.Pose, points []geom.Vec2) bool {
	const spacing = 0.03 // m that a corner moves between two tests
	offset, turn := to.Position().Sub(from.Position()), geom.WrapAngle(to.Theta-from.Theta)
	steps := math.Floor((offset.Len()+math.Abs(turn)*n.footprint.radius)/spacing) + 1
	for step := 1.0; step <= steps; step++ {
		at := from.Position().Add(offset.Scale(step / steps))
		if n.footprint.clearance(geom.Pose{X: at.X, Y: at.Y, Theta: from.Theta + turn*step/steps}, points) <= 0 {
			return false
		}
	}
	return true
}

// obstaclesNear returns what the robot could hit while docking at a place: remembered hits, and the middles of cells that are not free.
func (n *Navigator) obstaclesNear(place geom.Vec2) (points []geom.Vec2) {
	searchRadius, grid := maxDockDistance+n.footprint.radius, n.grid
	for _, hit := range n.seen {
		if hit.XY().Sub(place).Len() < searchRadius {
			points = append(points, hit.XY())
		}
	}
	corner, cells := place.Sub(grid.Origin).Scale(1/grid.Resolution), int(searchRadius/grid.Resolution)+1
	for row := int(corner.Y) - cells; row <= int(corner.Y)+cells; row++ {
		for column := int(corner.X) - cells; column <= int(corner.X)+cells; column++ {
			middle := grid.Corner(column, row).Add(geom.Vec2{X: 0.5, Y: 0.5}.Scale(grid.Resolution))
			if grid.At(middle) != scene.Free {
				points = append(points, middle)
			}
		}
	}
	return points
}
