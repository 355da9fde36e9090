package pilot

import (
	"math"
	"slices"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/planner"
)

// Ride is the next one that a navigator needs. The world gives each lift to one passenger at a time, and calls it for that one.
type Ride struct {
	Lift string `json:"lift"`
	From int    `json:"from"`
	To   int    `json:"to"`
	// Asked is the step since which it has queued, or 0.
	Asked int64 `json:"asked,omitempty"`
	// Aboard says that it stands in the cabin, clear of the doors.
	Aboard bool `json:"aboard,omitempty"`
}

func findLift(lifts []Lift, name string) *Lift {
	if i := slices.IndexFunc(lifts, func(l Lift) bool { return l.Name == name }); i >= 0 {
		return &lifts[i]
	}
	return nil
}

// holds reports whether a point is in the shaft, or at most a distance before its door.
func (l *Lift) holds(at geom.Vec2, before float64) bool {
	local := at.Sub(l.Pose.Position()).Rotate(geom.SinCos(-l.Pose.Theta))
	return local.X >= mul(l.Length, -0.5) && local.X <= mul(l.Length, 0.5)+before && math.Abs(local.Y) <= mul(l.Width, 0.5)
}

// inCabin returns the lift that it stands in, or nil.
func (d *driver) inCabin() *Lift {
	lifts := d.view.Traffic.Lifts()
	for i := range lifts {
		if lifts[i].Pose.Level == d.Pose.Level && lifts[i].holds(d.at, 0) {
			return &lifts[i]
		}
	}
	return nil
}

// cabin returns the middle of a lift's on a level.
func (c *Chassis) cabin(l *Lift, level int) planner.Place {
	return planner.PlaceOf(c.terrain, geom.Pose{X: l.Pose.X, Y: l.Pose.Y, Level: level})
}

// levelOf returns the one on which a lift opens onto a part of the roadmap.
func (d *driver) levelOf(l *Lift, part int) int {
	for _, level := range append([]int{d.Pose.Level}, l.Levels...) {
		if slices.Contains(l.Levels, level) && d.roadmap.Part(d.cabin(l, level)) == part {
			return level
		}
	}
	return l.Levels[0]
}

// waitFor returns the seconds that a ride is expected to take.
func (c *Chassis) waitFor(l *Lift) float64 {
	const ride, never = 20, 3000 // s
	if l.Halted || mul(2, c.halfLength+bodyGap) > l.Length {
		return never
	}
	return mul(ride, float64(1+l.Queue))
}

// chooseLift returns the one that starts the quickest way from a point in a part of the roadmap to a goal, and where to leave it.
func (c *Chassis) chooseLift(lifts []Lift, at geom.Vec2, part int, goal planner.Place) (chosen *Lift, level int) {
	type stop struct {
		lift        *Lift
		level, part int
		seconds     float64 // from stepping out there to the goal
	}
	var stops []stop
	drive := func(from, to geom.Vec2) float64 { return to.Sub(from).Len() / c.drive.MaxSpeed }
	goalPart := c.roadmap.Part(goal)
	for i := range lifts {
		for _, level := range lifts[i].Levels {
			s := stop{&lifts[i], level, c.roadmap.Part(c.cabin(&lifts[i], level)), math.Inf(1)}
			if s.part == goalPart {
				s.seconds = drive(s.lift.Pose.Position(), goal.At)
			}
			if s.part != 0 && mul(2, c.halfLength+bodyGap) <= s.lift.Length {
				stops = append(stops, s)
			}
		}
	}
	best := func(at geom.Vec2, part int) (exit *stop, least float64) {
		least = math.Inf(1)
		for _, entry := range stops {
			for i := 0; i < len(stops) && entry.part == part; i++ {
				s := &stops[i]
				if seconds := drive(at, s.lift.Pose.Position()) + c.waitFor(s.lift) + s.seconds; s.lift == entry.lift && s.part != part && seconds < least {
					exit, least = s, seconds
				}
			}
		}
		return exit, least
	}
	// Each round allows one more ride.
	for improved := true; improved; {
		improved = false
		for i := range stops {
			if _, seconds := best(stops[i].lift.Pose.Position(), stops[i].part); seconds < stops[i].seconds {
				stops[i].seconds, improved = seconds, true
			}
		}
	}
	if exit, _ := best(at, part); exit != nil {
		return exit.lift, exit.level
	}
	return nil, 0
}

// Reaches reports whether the map and the lifts give it a way from a place to a pose.
func (c *Chassis) Reaches(from planner.Place, to geom.Pose, lifts []Lift) bool {
	part, goal := c.roadmap.Part(from), planner.PlaceOf(c.terrain, to)
	if part == c.roadmap.Part(goal) {
		return part != 0
	}
	lift, _ := c.chooseLift(lifts, from.At, part, goal)
	return lift != nil
}

// board returns the way into a cabin on a level. It ends with a straight line through the door, if there is room for that.
func (d *driver) board(q *planner.Query, l *Lift, level int) planner.Path {
	inside := planner.Waypoint{Vec2: l.Pose.Apply(geom.Vec2{X: d.middle}), Level: level}
	if l.holds(q.From.At, d.Radius) && q.From.Plan == d.cabin(l, level).Plan {
		return planner.Path{inside}
	}
	landing := planner.Waypoint{Vec2: l.Pose.Apply(geom.Vec2{X: mul(l.Length, 0.5) + d.Radius + 0.2}), Level: level}
	if path := d.roadmap.Route(q, d.placeOf(landing)); path != nil && planner.Sweeps(d.placeOf(landing).Plan, geom.Segment{A: landing.Vec2, B: inside.Vec2}, d.HalfWidth+wallGap, &d.edges) {
		return planner.Join(path, planner.Path{inside})
	}
	return d.roadmap.Route(q, d.placeOf(inside))
}

// waitsForLift reports whether it must stand, in the queue or in the cabin.
func (d *driver) waitsForLift() bool {
	const queueDistance = 1.5 // m from the door
	l := findLift(d.view.Traffic.Lifts(), d.Ride.Lift)
	if l == nil {
		return false
	}
	_, left := d.Route.advance(d.at)
	inside := d.Pose.Level == d.Ride.From && d.inCabin() == l
	if inside && !d.Ride.Aboard && (left < 0.1 || d.Stalled > second/2) {
		d.trial = d.outline(d.trial[:0], d.Pose)
		d.Ride.Aboard = !slices.ContainsFunc(d.trial, func(corner geom.Vec2) bool { return !l.holds(corner, -d.pad-0.04) })
	}
	// It also queues behind others that do.
	far := left > mul(l.Length, 0.5)+mul(2, d.Radius)+queueDistance
	if far && d.Ride.Asked == 0 && (left > 10 || d.Stalled < 2*second || l.Queue == 0) {
		return false
	}
	if d.Ride.Asked == 0 {
		d.Ride.Asked = d.view.Step
	}
	switch mine := l.Passenger == d.view.ID; {
	case l.Halted && !inside && d.view.Step >= d.PlanAt:
		d.PlanAt = d.view.Step + 10*second
		d.planRoute(nil)
	case d.Ride.Aboard:
	case mine && d.Stalled > 40*second:
		d.Ride.Asked = 0 // which gives the next one a turn
	case mine && (far || inside || l.Open && l.Pose.Level == d.Ride.From):
		return false
	}
	d.Waits = Wait{ForLift, l.Name}
	return true
}
