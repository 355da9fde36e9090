package pilot

import (
	"math"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/planner"
)

const (
	// NavigatorTicks is the time between a navigator's decisions, and period the same in seconds.
	NavigatorTicks = 10
	period         = 0.1
	second         = 100 // ticks
)

// Navigator plans a way to its goal and drives along it. It goes round what it meets, gives way to
// navigators that have been on their way for longer, and makes no move that it could not brake from.
//
// Navigators read each other's memory, so the world lets them decide before anything moves, each on a
// copy of its own, and only in every [NavigatorTicks]th tick.
type Navigator struct{}

// Navigation is a navigator's memory. Its slices are never changed in place. What neighbours read of it comes first, up to Pose.
type Navigation struct {
	// Busy says that it is on its way to Goal, and Arrived that it only has to turn.
	Busy    bool `json:"busy,omitempty"`
	Arrived bool `json:"arrived,omitempty"`
	// Blocker is the robot in its way, if any.
	Blocker int32 `json:"blocker,omitempty"`
	// Dock names the one that the world has sent it to, which is its goal until the battery is charged.
	Dock string `json:"dock,omitempty"`
	// Width (m) is the room that it needs to each side of its path.
	Width float64 `json:"width"`
	// Course is the direction in which it wants to go, and Place how many stand before it in a queue.
	Course geom.Vec2 `json:"course,omitzero"`
	Place  int       `json:"place,omitempty"`
	// Stalled counts the ticks since it last came nearer than Least (m), and Tries what it has done about that.
	Stalled int   `json:"stalled,omitempty"`
	Waits   Wait  `json:"waits,omitzero"`
	Rank    Rank  `json:"rank,omitzero"`
	Aside   Aside `json:"aside,omitzero"`

	// Pose is that of the drive's centre at the latest decision.
	Pose  geom.Pose `json:"pose"`
	Goal  geom.Pose `json:"goal,omitzero"`
	Route Track     `json:"route,omitzero"`
	// PlanAt is the earliest step for planning a route that it lacks.
	PlanAt int64 `json:"plan_at,omitempty"`
	// Moves are what is left of a manoeuvre, and Moved the metres or radians done of the first.
	Moves []planner.Move `json:"moves,omitempty"`
	Moved float64        `json:"moved,omitempty"`
	// Open says that its track has room to both sides here.
	Open bool `json:"open,omitempty"`
	// Shunt says that it is stopping to plan a manoeuvre, and ShuntAt is the earliest step for the next.
	Shunt   bool    `json:"shunt,omitempty"`
	ShuntAt int64   `json:"shunt_at,omitempty"`
	Least   float64 `json:"least,omitempty"`
	Tries   int     `json:"tries,omitempty"`
	// TrafficUntil is the step until which it keeps right, since it has met others.
	TrafficUntil int64 `json:"traffic_until,omitempty"`
	// AsideAt is the earliest step for looking for another place to give way in.
	AsideAt int64 `json:"aside_at,omitempty"`
	Ride    Ride  `json:"ride,omitzero"`
}

// Track is what is left of a path, and the corner that it has passed last.
type Track struct {
	From geom.Vec2    `json:"from"`
	Path planner.Path `json:"path"`
}

// Due implements [Pilot].
func (Navigator) Due(m *Memory, _ int64) bool {
	overruled := m.Yield > 0
	m.Yield = max(m.Yield-NavigatorTicks, 0)
	return !overruled
}

// Status implements [Reporter].
func (Navigator) Status(m *Memory) Status {
	n := m.Navigation
	return Status{Busy: n.Busy && !n.Arrived, Waits: n.Waits}
}

// Path implements [Reporter]. It ends in the cabin of the next lift, if there is one.
func (Navigator) Path(m *Memory) (poses []geom.Pose) {
	from := m.Navigation.Pose.Position()
	for _, point := range m.Navigation.track().Path {
		poses = append(poses, geom.Pose{X: point.X, Y: point.Y, Theta: headingOf(point.Sub(from)), Level: point.Level})
		from = point.Vec2
	}
	return poses
}

// track returns the one that it is following.
func (n *Navigation) track() *Track {
	if n.Aside.active() {
		return &n.Aside.Track
	}
	return &n.Route
}

// driver makes one decision. Its slices are scratch space.
type driver struct {
	*Navigation
	*Chassis
	s    *Situation
	view *View
	// at, forward and velocity are those of the drive's centre, and speed is the last one's length.
	at, forward geom.Vec2
	velocity    geom.Twist
	speed       float64
	surroundings
	bodies, crowd []planner.Obstacle
}

// Steer implements [Pilot].
func (Navigator) Steer(m *Memory, s *Situation) geom.Twist {
	d := &s.View.driver
	d.Navigation, d.Chassis, d.s, d.view = m.Navigation, s.View.Chassis, s, s.View
	d.locate()
	d.acceptGoal()
	d.lookAround()
	d.giveWay()
	d.Blocker, d.Waits, d.Place = 0, Wait{}, 0
	command := d.decide()
	if command != (geom.Twist{}) {
		command = d.restrain(command)
	}
	if len(d.track().Path) > 0 && d.due() {
		d.recover()
	}
	return command
}

// locate notes where it is, and forgets its plans if something else has moved it or changed its outline.
func (d *driver) locate() {
	before, centre, wheels := d.Pose, d.drive.Centre, d.view.Velocity
	d.forward = direction(d.s.Pose.Theta)
	d.at = d.s.Pose.Position().Add(centre.Rotate(d.forward.Y, d.forward.X))
	d.Pose = geom.Pose{X: d.at.X, Y: d.at.Y, Theta: d.s.Pose.Theta, Level: d.s.Pose.Level}
	d.velocity = geom.Twist{Linear: wheels.Linear - mul(wheels.Angular, centre.Y), Lateral: wheels.Lateral + mul(wheels.Angular, centre.X), Angular: wheels.Angular}
	d.speed = d.velocity.Planar().Len()
	travel, width := d.at.Sub(before.Position()), mul(d.HalfWidth+d.Radius, 0.5)
	reshaped := width != d.Width
	switch d.Width = width; {
	case reshaped, travel.Len() > mul(d.drive.MaxSpeed, 2*period), d.Pose.Level != before.Level && d.inCabin() != nil:
		d.forget()
		d.Ride, d.Aside = Ride{}, Aside{}
	case len(d.Moves) == 0:
	case d.Moves[0].Length == 0:
		d.Moved += geom.WrapAngle(d.Pose.Theta - before.Theta)
	default:
		d.Moved += math.Copysign(travel.Len(), travel.Dot(d.forward))
	}
}

// forget drops the route, so that it plans another.
func (d *driver) forget() {
	d.Route, d.Arrived, d.PlanAt = Track{}, false, 0
	d.restart()
}

// restart is for a new track.
func (d *driver) restart() {
	d.Moves, d.Moved, d.Shunt, d.Stalled, d.Least, d.Tries = nil, 0, false, 0, 0, 0
}

func (d *driver) acceptGoal() {
	if d.s.HasGoal == d.Busy && (!d.Busy || d.s.Goal.Pose == d.Goal) {
		return
	}
	d.forget()
	d.Busy, d.Goal, d.Rank, d.Ride = d.s.HasGoal, d.s.Goal.Pose, Rank{d.view.Step, d.view.ID}, Ride{}
	// This spreads the work when a whole fleet is sent off at once.
	d.PlanAt = d.view.Step + int64(d.view.ID/NavigatorTicks%5)*NavigatorTicks
}

// decide returns the command that it would like to give.
func (d *driver) decide() geom.Twist {
	switch {
	case d.Aside.active():
		return d.stepAside()
	case !d.Busy:
		return geom.Twist{}
	case d.arrives():
		return d.turnToGoal()
	}
	if len(d.Route.Path) == 0 && d.view.Step >= d.PlanAt {
		if d.planRoute(nil) {
			d.restart()
		} else {
			d.PlanAt, d.Tries = d.view.Step+3*second, 1
		}
	}
	if len(d.Route.Path) == 0 {
		if d.Tries > 0 {
			d.Waits.Kind = ForWay
		}
		return geom.Twist{}
	}
	if d.waitsForLift() {
		d.restart()
		return geom.Twist{}
	}
	return d.follow(&d.Route)
}

// destination returns where the drive's centre must stop.
func (d *driver) destination() geom.Pose {
	goal := d.Goal
	if d.s.Goal.HeadingWithin == 0 {
		goal.Theta = d.Pose.Theta
	}
	if d.drive.Centre != (geom.Vec2{}) {
		at := goal.Apply(d.drive.Centre)
		goal.X, goal.Y = at.X, at.Y
	}
	return goal
}

// headingError returns how far it has yet to turn at its goal, or 0 if that is near enough.
func (d *driver) headingError(slack float64) float64 {
	turn := geom.WrapAngle(d.Goal.Theta - d.Pose.Theta)
	if d.s.Goal.HeadingWithin == 0 || math.Abs(turn) < mul(slack, d.s.Goal.HeadingWithin) {
		return 0
	}
	return turn
}

// arrives reports whether it is near enough to its goal. One that is held up settles for less.
func (d *driver) arrives() bool {
	const usual = 0.05 // m
	within := min(d.s.Goal.Within, usual)
	if d.Arrived || d.Stalled >= second || d.car {
		within = mul(d.s.Goal.Within, 1.7)
	}
	near := d.Pose.Level == d.Goal.Level && len(d.Moves) == 0 && d.destination().Position().Sub(d.at).Len() < within &&
		(d.Arrived || d.sees(d.place(), planner.PlaceOf(d.terrain, d.Goal)))
	// A car counts as straight within half of the tolerance, of which HeadingWithin is a twentieth.
	if near && !d.round && d.headingError(10) != 0 {
		near = !d.car && d.canSpin(d.headingError(1))
	}
	if near && !d.Arrived {
		d.forget()
	}
	d.Arrived = near
	return near
}

func (d *driver) turnToGoal() geom.Twist {
	if d.car {
		return geom.Twist{}
	}
	return geom.Twist{Angular: d.turnRate(d.headingError(1))}
}

func (d *driver) place() planner.Place {
	return planner.Place{At: d.at, Plan: d.s.Plan.Successor(d.at)}
}

func direction(heading float64) geom.Vec2 {
	sin, cos := geom.SinCos(heading)
	return geom.Vec2{X: cos, Y: sin}
}

func headingOf(way geom.Vec2) float64 { return geom.Atan2(way.Y, way.X) }

// local returns a direction in the body's frame.
func (d *driver) local(way geom.Vec2) geom.Vec2 { return way.Rotate(-d.forward.Y, d.forward.X) }
