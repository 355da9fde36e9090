package navigator

import (
	"context"
	"math"
	"slices"

	simproto "paddock/proto"
	"paddock/proto/client"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
)

// landingGap (m) is the room that a robot leaves before a lift's door while it waits.
const landingGap = 0.6

// Building is what the core's API tells of the world.
type Building interface {
	// Uneven reports whether the ground has ramps or steps.
	Uneven() bool
	Map(level int) (*scene.Grid, error)
	Lifts() ([]Lift, error)
	Call(lift string, level int) error
}

// Lift is a lift as the API describes it.
type Lift struct {
	Name                       string
	X, Y, Theta, Length, Width float64
	Levels, Calls              []int
	Level                      int
	Openness                   float64
}

// courier takes a robot to goals on any level. It has a Navigator for the one that it is on, and rides lifts between them.
type courier struct {
	*Navigator
	building Building
	level    int
	goal     *geom.Pose
}

// Run drives a robot that has joined with ground truth to each goal that it is given,
// until the connection or ctx ends.
func Run(ctx context.Context, conn *client.Conn, robot *simproto.Joined, building Building) error {
	c := &courier{building: building}
	if err := c.enter(robot.Model, int(robot.Pose.GetLevel())); err != nil {
		return err
	}
	lockstep, commanded := conn.Welcome().Lockstep, 0.0
	for now, due := robot.Time, true; ; {
		if due {
			commanded = now
			if err := c.route(); err != nil {
				return err
			}
			if err := conn.Drive(c.Steer(now)); err != nil {
				return err
			}
		}
		message, err := conn.Next(ctx)
		if err != nil {
			return err
		}
		if pose := message.GetGoal().GetPose(); pose != nil {
			if c.goal = (&geom.Pose{X: pose.X, Y: pose.Y, Theta: pose.Theta, Level: int(pose.Level)}); c.goal.Level == c.level {
				c.SetGoal(*c.goal)
			}
		}
		batch := message.GetBatch()
		for _, packet := range batch.GetPackets() {
			if truth := packet.GroundTruth; truth != nil && int(truth.Level) != c.level {
				if err := c.enter(robot.Model, int(truth.Level)); err != nil {
					return err
				}
			}
			c.Sense(packet)
		}
		now = max(now, batch.GetTime())
		due = batch.GetAwaiting() || !lockstep && now-commanded > 0.999/ControlRate
	}
}

// enter starts afresh on a level's map.
func (c *courier) enter(model *simproto.RobotModel, level int) error {
	grid, err := c.building.Map(level)
	if err != nil {
		return err
	}
	if c.Navigator, err = New(model, grid); err != nil {
		return err
	}
	if c.level, c.Uneven = level, c.building.Uneven(); c.goal != nil && c.goal.Level == level {
		c.SetGoal(*c.goal)
	}
	return nil
}

// route sets the next step towards a goal on another level: the landing, the cabin, or the call that takes it there.
func (c *courier) route() error {
	if c.goal == nil || c.goal.Level == c.level {
		return nil
	}
	lifts, err := c.building.Lifts()
	if err != nil {
		return err
	}
	lift, to := chooseLift(lifts, c.pose.Position(), c.level, c.goal.Level)
	if lift == nil {
		c.Navigator.goal = nil
		return nil
	}
	cabin := geom.Pose{X: lift.X, Y: lift.Y, Theta: lift.Theta}
	at := newFrame(cabin).local(c.pose.Position())
	next, wanted := cabin, c.level
	switch inside := math.Abs(at.X) < lift.Length/2 && math.Abs(at.Y) < lift.Width/2; {
	case at.Len() < approachDistance:
		wanted = to
	case !inside && (lift.Level != c.level || lift.Openness < 1):
		landing := cabin.Apply(geom.Vec2{X: lift.Length/2 + c.model.Body.Radius + landingGap})
		next = geom.Pose{X: landing.X, Y: landing.Y, Theta: geom.WrapAngle(lift.Theta + math.Pi)}
	}
	if old := c.Navigator.goal; old == nil || *old != next {
		c.SetGoal(next)
	}
	if slices.Contains(lift.Calls, wanted) || lift.Level == wanted && lift.Openness == 1 {
		return nil
	}
	return c.building.Call(lift.Name, wanted)
}

// chooseLift returns the nearest lift that starts a way with the fewest rides, and where to leave it. It returns nil if there is no way.
func chooseLift(lifts []Lift, at geom.Vec2, from, to int) (chosen *Lift, leaveAt int) {
	distance := func(l *Lift) float64 { return geom.Vec2{X: l.X, Y: l.Y}.Sub(at).Len() }
	// Each round adds the levels that are one more ride from the goal's.
	for reached, count := []int{to}, 0; len(reached) > count && chosen == nil; {
		count = len(reached)
		for i := range lifts {
			lift := &lifts[i]
			k := slices.IndexFunc(reached[:count], func(level int) bool { return slices.Contains(lift.Levels, level) })
			if k < 0 {
				continue
			}
			if slices.Contains(lift.Levels, from) && (chosen == nil || distance(lift) < distance(chosen)) {
				chosen, leaveAt = lift, reached[k]
			}
			for _, level := range lift.Levels {
				if !slices.Contains(reached, level) {
					reached = append(reached, level)
				}
			}
		}
	}
	return chosen, leaveAt
}
