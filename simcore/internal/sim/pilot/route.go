package pilot

import (
	"math"
	"slices"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/lanes"
	"paddock/simcore/internal/sim/planner"
)

// planRoute looks for a way to the goal, or to the next lift, that goes round the bodies. It reports whether it found one.
func (d *driver) planRoute(bodies []planner.Obstacle) bool {
	q := planner.Query{From: d.place(), Fixtures: d.view.Traffic.Fixtures(), Bodies: bodies}
	path, ride := d.findRoute(&q)
	if path == nil && bodies == nil && len(q.Fixtures) > 0 {
		// It drives up to what bars the way, and waits there.
		q.Fixtures = nil
		path, ride = d.findRoute(&q)
	}
	if path == nil {
		return false
	}
	if ride.Lift == d.Ride.Lift {
		ride.Asked = d.Ride.Asked
	}
	d.Route, d.Ride = Track{d.at, path}, ride
	return true
}

func (d *driver) findRoute(q *planner.Query) (planner.Path, Ride) {
	goal := planner.PlaceOf(d.terrain, d.destination())
	if d.view.Lanes != nil {
		if path, ride, served := d.byLanes(q, goal); served {
			return path, ride
		}
	}
	if here, there := d.roadmap.Part(q.From), d.roadmap.Part(goal); here != there {
		lift, level := d.chooseLift(d.view.Traffic.Lifts(), d.at, here, goal)
		if lift == nil {
			return nil, Ride{}
		}
		ride := Ride{Lift: lift.Name, From: d.levelOf(lift, here), To: level}
		return d.board(q, lift, ride.From), ride
	}
	return d.roadmap.Route(q, goal), Ride{}
}

// byLanes joins the nearest lane, and leaves the lanes where they come nearest to the goal.
func (d *driver) byLanes(q *planner.Query, goal planner.Place) (path planner.Path, ride Ride, served bool) {
	const near = 1 // m that are not worth taking a lane for
	if d.Pose.Level == d.Goal.Level && goal.At.Sub(d.at).Len() < near && d.sees(q.From, goal) {
		return nil, Ride{}, false
	}
	lifts := d.view.Traffic.Lifts()
	leg, served := d.view.Lanes.Route(&planner.Journey{
		From: d.Pose, To: d.destination(), Speed: d.drive.MaxSpeed,
		Sees: func(end geom.Pose, lane lanes.Edge, at geom.Vec2) bool {
			if end == d.Pose {
				return d.sees(q.From, d.onLane(lane, at))
			}
			return d.sees(goal, d.onLane(lane, at))
		},
		Delay: func(e lanes.Edge) float64 { return d.delay(e, q, lifts) },
	})
	if leg.Path == nil {
		return nil, Ride{}, served
	}
	end := *q
	lift := findLift(lifts, leg.Lift)
	if lift != nil {
		ride = Ride{Lift: lift.Name, From: leg.Path[len(leg.Path)-1].Level, To: leg.Level}
		for len(leg.Path) > 0 && lift.holds(leg.Path[len(leg.Path)-1].Vec2, d.Radius) {
			leg.Path = leg.Path[:len(leg.Path)-1]
		}
		if len(leg.Path) == 0 {
			return d.board(q, lift, ride.From), ride, true
		}
	}
	first, last := leg.Path[0], leg.Path[len(leg.Path)-1]
	joining, leaving := planner.Path{first}, planner.Path{{Vec2: goal.At, Level: d.Goal.Level, Speed: last.Speed}}
	apart := func(a, b planner.Place) bool {
		return a.At.Sub(b.At).Len() > d.HalfWidth || !a.Plan.Shares(b.Plan, a.At)
	}
	if entry := d.onLane(leg.First, first.Vec2); apart(q.From, entry) {
		joining = d.roadmap.Route(q, entry)
	}
	if lift != nil {
		end.From = d.placeOf(last)
		leaving = d.board(&end, lift, ride.From)
	} else if end.From = d.onLane(leg.Last, last.Vec2); apart(end.From, goal) {
		leaving = d.roadmap.Route(&end, goal)
	}
	if joining == nil || leaving == nil {
		return nil, Ride{}, len(q.Fixtures)+len(q.Bodies) > 0 // if walls part it from the lanes, they do not serve it
	}
	return planner.Join(joining, leg.Path[1:], leaving), ride, true
}

func (d *driver) placeOf(w planner.Waypoint) planner.Place {
	return planner.PlaceOf(d.terrain, geom.Pose{X: w.X, Y: w.Y, Level: w.Level})
}

// onLane returns the place at a point of a lane, which may lead under a ramp or onto it.
func (d *driver) onLane(lane lanes.Edge, at geom.Vec2) planner.Place {
	return planner.PlaceOf(d.terrain, d.view.Lanes.Nodes[lane.From].Pose()).Towards(at)
}

// sees reports whether the straight way from one place meets no wall, and leads to the other and not beneath or above it.
func (d *driver) sees(from, to planner.Place) bool {
	return planner.Sweeps(from.Plan, geom.Segment{A: from.At, B: to.At}, 1e-3, &d.edges) && from.Towards(to.At).Plan.Shares(to.Plan, to.At)
}

// placeAhead returns the place at a point that it comes to by way of some corners, which may lead under a ramp or onto it.
func (d *driver) placeAhead(corners planner.Path, at geom.Vec2) planner.Place {
	from := d.place()
	for _, corner := range corners {
		from = from.Towards(corner.Vec2)
	}
	return from.Towards(at)
}

// delay returns the seconds that a lane may cost for a lift, or for what stands on it.
func (d *driver) delay(e lanes.Edge, q *planner.Query, lifts []Lift) float64 {
	const blocked = 300 // s
	if lift := findLift(lifts, e.Lift); lift != nil {
		return d.waitFor(lift)
	}
	if len(q.Fixtures)+len(q.Bodies) == 0 {
		return 0
	}
	lane := d.view.Lanes.Segment(e)
	middle, half := lane.A.Add(lane.B).Scale(0.5), mul(lane.B.Sub(lane.A).Len(), 0.5)
	z := d.terrain.Level(d.view.Lanes.Nodes[e.From].Level).Height(lane.A)
	bars := func(o planner.Obstacle) bool {
		return math.Abs(o.Z-z) < 1 && o.Distance(middle) < half+o.Radius+d.HalfWidth && planner.Gap(o.Segment, lane) < o.Radius+d.HalfWidth
	}
	if slices.ContainsFunc(q.Fixtures, bars) || slices.ContainsFunc(q.Bodies, bars) {
		return blocked
	}
	return 0
}

// rejoin replaces the start of the route with a way round the bodies, and reports whether there is a short one.
func (d *driver) rejoin(bodies, crowd []planner.Obstacle, budget int) bool {
	t := &d.Route
	if len(t.Path) == 0 {
		return false
	}
	nearest, left := t.advance(d.at)
	q := planner.Query{From: d.place(), Fixtures: d.view.Traffic.Fixtures(), Bodies: bodies, Crowd: crowd, Budget: budget}
	for distance := 1.5 + mul(2, d.Radius); ; distance += 0.5 + d.Radius {
		at, _, next := t.ahead(nearest, distance)
		taken := func(o planner.Obstacle) bool {
			return math.Abs(o.Z-d.view.Z) < 1 && o.Distance(at) < o.Radius+d.Radius+bodyRoom
		}
		if distance < left && (slices.ContainsFunc(bodies, taken) || slices.ContainsFunc(q.Fixtures, taken)) {
			continue
		}
		detour := d.roadmap.Route(&q, d.placeAhead(t.Path[:next], at))
		if detour == nil {
			return false
		}
		for i := range detour {
			detour[i].Speed, detour[i].Strict = t.Path[0].Speed, len(bodies) > 0
		}
		if distance >= left {
			next = len(t.Path)
		}
		*t = Track{d.at, planner.Join(detour, t.Path[next:])}
		return true
	}
}
