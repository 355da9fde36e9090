// Package navigator is a small reference controller, so that scenarios run with nothing
// else installed. It is an ordinary client: it plans on the core's exported map, and steers
// round what its lidar shows. It takes its pose from ground truth instead of localising.
package navigator

import (
	"errors"
	"math"
	"slices"

	simproto "paddock/proto"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
)

// Times are simulated seconds.
const (
	// ControlRate (Hz) is the rate that the navigator declares when it joins.
	ControlRate = 10
	// It replans less often while there is no path, as each such search covers the whole map.
	replanEvery, retryEvery = 0.5, 3
	// staleScans is how many scans may be missed before it stops.
	staleScans = 2.5
	// It aims at the point of its path that is lookAhead (m) away.
	lookAhead = 0.6
	// It leaves the path within approachDistance (m) of its end. Two free places that close cannot have a wall between them.
	approachDistance = 0.25
	cruiseSpeed      = 0.7 // m/s
	turnRate         = 1.2 // rad/s
	// It keeps stopDistance (m) between its body and whatever is straight ahead.
	stopDistance = 0.25
)

// Navigator turns one robot's packets into its commands. It serves one goroutine at a time.
type Navigator struct {
	// Uneven says that a lidar may hit the ground itself, where it bends upwards.
	Uneven bool

	model     *simproto.RobotModel
	footprint footprint
	grid      *scene.Grid
	router    *router
	lidars    []*lidar
	seen      obstacles

	pose geom.Pose
	goal *geom.Pose
	// entry is where the path ends: the goal, or the pose from which to dock at a goal with little room.
	entry geom.Pose
	// docking is set once only the straight move to the goal is left.
	docking bool
	// exit, if set, is the previous goal's entry, to which it must back out first.
	exit *geom.Pose
	// inPosition is set while it is at the position that it wants, and only turns.
	inPosition bool
	path       []geom.Vec2
	nextPlan   float64
}

// New returns a navigator for a robot of that model on the map.
func New(model *simproto.RobotModel, grid *scene.Grid) (*Navigator, error) {
	n := &Navigator{model: model, footprint: newFootprint(model.Body), grid: grid, seen: obstacles{}}
	for i, spec := range model.Lidars {
		if spec.Rings == 1 {
			n.lidars = append(n.lidars, newLidar(i, spec, model.Body.Height))
		}
	}
	if model.Drive.Kind == simproto.Drive_KIND_ACKERMANN || len(n.lidars) == 0 {
		return nil, errors.New("this controller needs a robot that turns on the spot and has a 2D lidar: choose another model")
	}
	var err error
	n.router, err = newRouter(grid, model.Body.Radius)
	return n, err
}

// SetGoal replaces the goal. The robot ends within 5 mm and half a degree of it.
func (n *Navigator) SetGoal(goal geom.Pose) {
	n.nextPlan = math.Inf(-1)
	if n.goal != nil && *n.goal == goal {
		return
	}
	if n.docking && n.entry != *n.goal {
		n.exit = new(n.entry)
	}
	n.goal, n.entry, n.docking, n.inPosition = &goal, goal, false, false
}

// Sense processes a packet, which must come with ground truth.
func (n *Navigator) Sense(packet *simproto.SensorPacket) {
	if truth := packet.GroundTruth; truth != nil {
		n.pose = geom.Pose{X: truth.X, Y: truth.Y, Theta: truth.Theta}
	}
	for _, scan := range append([]*simproto.LidarData{packet.Lidar}, packet.MoreLidars...) {
		i := slices.IndexFunc(n.lidars, func(l *lidar) bool { return l.index == int(scan.GetIndex()) })
		if scan == nil || i < 0 {
			continue
		}
		l := n.lidars[i]
		l.read(n.pose, scan)
		n.seen.clearSeenThrough(l)
		for _, hit := range l.hits {
			if !n.router.onMap(hit.XY()) {
				n.seen.add(hit)
			}
		}
	}
}

// Steer returns the command for the simulated time now. Call it [ControlRate] times a second.
func (n *Navigator) Steer(now float64) *simproto.TwistCommand {
	blind := slices.ContainsFunc(n.lidars, func(l *lidar) bool { return now-l.scanned > staleScans/l.spec.Rate })
	if n.goal == nil || blind {
		return &simproto.TwistCommand{}
	}
	// The robot can be this far from its dock only if it was teleported.
	if n.distanceTo(*n.goal) > maxDockDistance+approachDistance {
		n.docking = false
	}
	if n.exit != nil && (n.isAt(*n.exit) || n.distanceTo(*n.exit) > maxDockDistance+approachDistance) {
		n.exit = nil
	}
	if !n.docking && now >= n.nextPlan {
		n.replan(now)
	}
	switch {
	case n.docking:
		return n.moveTo(*n.goal)
	case n.exit != nil:
		return n.moveTo(*n.exit)
	case n.distanceTo(n.entry) > approachDistance:
		return n.followPath()
	case n.isAt(n.entry):
		n.docking = true
	}
	return n.moveTo(n.entry)
}

func (n *Navigator) distanceTo(pose geom.Pose) float64 {
	return pose.Position().Sub(n.pose.Position()).Len()
}

func (n *Navigator) replan(now float64) {
	nearby := n.obstaclesNear(n.goal.Position())
	if n.distanceTo(*n.goal) <= approachDistance && n.canMove(n.pose, *n.goal, nearby) {
		if n.exit != nil {
			n.entry = *n.exit // it is still in the same dock
		}
		n.docking, n.exit = true, nil
		return
	}
	n.router.setObstacles(n.seen)
	n.entry = n.findEntry(nearby)
	n.path, n.nextPlan = n.router.plan(n.pose.Position(), n.entry.Position()), now+replanEvery
	if n.path == nil && n.Uneven {
		n.router.setObstacles(n.seen.within(n.pose.Position(), n.groundRange()))
		n.path = n.router.plan(n.pose.Position(), n.entry.Position())
	}
	if n.path == nil && n.exit == nil {
		n.nextPlan = now + retryEvery
	}
}

// groundRange returns how near a lidar can hit ground that the robot can climb. What bars the way
// beyond that may be only a ramp, and is worth driving up to.
func (n *Navigator) groundRange() float64 {
	least := math.Inf(1)
	for _, l := range n.lidars {
		least = min(least, 0.9*l.spec.Mount.Z/math.Tan(n.model.Drive.MaxSlope))
	}
	return least
}

func (n *Navigator) followPath() *simproto.TwistCommand {
	here := n.pose.Position()
	for len(n.path) > 1 && n.path[0].Sub(here).Len() < lookAhead {
		n.path = n.path[1:]
	}
	if len(n.path) == 0 {
		return &simproto.TwistCommand{} // until the way clears
	}
	aim := n.path[0].Sub(here)
	bearing := geom.WrapAngle(geom.Atan2(aim.Y, aim.X) - n.pose.Theta)
	left := n.distanceTo(n.entry)
	speed := min(cruiseSpeed*(1-math.Abs(bearing)/0.8), left, math.Sqrt(n.model.Drive.MaxDeceleration*left))
	// What lies beyond the path's end is no reason to stop short of it.
	if free := n.clearanceAhead(); free < left {
		speed = min(speed, free-stopDistance)
	}
	return &simproto.TwistCommand{Linear: float32(max(speed, 0)), Angular: float32(max(-turnRate, min(1.5*bearing, turnRate)))}
}

// clearanceAhead returns how far it can drive straight on, by the latest scans.
func (n *Navigator) clearanceAhead() float64 {
	const margin = 0.05 // m to each side
	free, lane, frame := math.Inf(1), n.model.Body.Radius+margin, newFrame(n.pose)
	for _, l := range n.lidars {
		for _, hit := range l.hits {
			if at := frame.local(hit.XY()); at.X > 0 && math.Abs(at.Y) < lane {
				free = min(free, at.X-math.Sqrt(lane*lane-at.Y*at.Y)+margin)
			}
		}
	}
	return free
}
