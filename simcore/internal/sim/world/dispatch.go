package world

import (
	"cmp"
	"math"
	"slices"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/pilot"
	"paddock/simcore/internal/sim/planner"
	"paddock/simcore/internal/sim/rng"
)

// A navigator goes to a dock when its charge is below lowCharge, and stays until it has fullCharge.
const lowCharge, fullCharge = 0.2, 0.9

// dispatch shares out what only one navigator can have at a time.
func (w *World) dispatch() {
	x := &w.navigation
	x.lifts = x.lifts[:0]
	for _, l := range w.lifts {
		if w.steps%pilot.NavigatorTicks == 0 {
			w.choosePassenger(l)
		}
		w.serve(l)
		pose := l.Pose
		pose.Level = l.Level
		x.lifts = append(x.lifts, pilot.Lift{
			Name: l.Name, Pose: pose, Length: l.Length, Width: l.Width, Levels: l.Levels,
			Open: w.Openness(l) == 1, Halted: l.Halted, Passenger: l.Passenger, Queue: l.Queue,
		})
	}
	if len(w.setup.Docks) > 0 && w.tick%int64(ticksPerSecond) == 0 {
		w.assignDocks()
	}
}

// choosePassenger keeps the lift for one that is in it or leaving it, and otherwise takes the one that has queued longest.
func (w *World) choosePassenger(l *Lift) {
	var chosen int32
	first := int64(math.MaxInt64)
	l.Queue = 0
	for _, r := range w.robots {
		n := r.peer()
		if n == nil || !n.Busy {
			continue
		}
		if n.Ride.Lift == l.Name {
			l.Queue++
		}
		asked, queues := n.Ride.Asked, n.Ride.Lift == l.Name && n.Ride.Asked != 0
		switch aboard := r.Pose.Level == l.Level && l.holds(r.Pose.Position()); {
		case aboard && n.Ride.Aboard:
			asked = -3
		case aboard && (queues || n.Waits.Kind != pilot.ForWay && !n.Arrived):
			asked = -2
		case queues && r.ID == l.Passenger:
			asked = -1
		case !queues:
			continue
		}
		if asked < first {
			chosen, first = r.ID, asked
		}
	}
	l.Passenger = chosen
}

// serve calls a lift for its passenger.
func (w *World) serve(l *Lift) {
	r := w.byID[l.Passenger]
	if r == nil || r.Pilot.Navigation == nil || r.Pilot.Navigation.Ride.Lift != l.Name {
		return
	}
	level := r.Pilot.Navigation.Ride.From
	if r.Pilot.Navigation.Ride.Aboard {
		level = r.Pilot.Navigation.Ride.To
	}
	if (l.Moving || l.Level != level) && slices.Contains(l.Levels, level) && !slices.Contains(l.Calls, level) {
		l.Calls = append(l.Calls, level)
	}
}

func (w *World) dockNamed(name string) *Dock {
	if name == "" {
		return nil
	}
	return w.docks.byName[name]
}

// charging reports whether a navigator has reached the dock that it was sent to.
func (r *Robot) charging() bool {
	n := r.Pilot.Navigation
	return n != nil && n.Dock != "" && n.Arrived
}

// assignDocks sends the emptiest navigators to the nearest docks that are free.
func (w *World) assignDocks() {
	var needy []*Robot
	taken := map[string]*Robot{}
	for _, r := range w.robots {
		n := r.Pilot.Navigation
		if n != nil && (r.Charge() >= fullCharge || r.Drained >= 1 && w.DockOf(r) == nil) {
			n.Dock = ""
		}
		switch {
		case n != nil && n.Dock != "":
			taken[n.Dock] = r
		case n != nil && r.Charge() < lowCharge && r.Drained < 1:
			needy = append(needy, r)
		case r.peer() == nil:
			if dock := w.DockOf(r); dock != nil {
				taken[dock.Name] = r
			}
		}
	}
	slices.SortStableFunc(needy, func(a, b *Robot) int { return cmp.Compare(b.Drained, a.Drained) })
	for _, r := range needy {
		const storey = 30 // m of driving that a change of level is worth
		least, here := math.Inf(1), planner.Place{At: r.Pose.Position(), Plan: r.plan}
		for _, dock := range w.setup.Docks {
			distance := dock.Pose.Position().Sub(here.At).Len() + geom.Mul(storey, math.Abs(float64(dock.Pose.Level-r.Pose.Level)))
			if distance < least && taken[dock.Name] == nil && r.compiled.chassis().Reaches(here, dock.Pose, w.navigation.lifts) {
				least, r.Pilot.Navigation.Dock = distance, dock.Name
			}
		}
		if name := r.Pilot.Navigation.Dock; name != "" {
			taken[name] = r
		}
	}
}

// pickNode gives a navigator on patrol a node of the lanes as its goal, if the one that it tries will do.
// It reports false if no lanes serve the robot's level.
func (w *World) pickNode(r *Robot) bool {
	network := w.navigation.lanes()
	if network == nil {
		return false
	}
	nodes := network.Destinations(r.Pose)
	if len(nodes) == 0 {
		return false
	}
	goal := network.Nodes[nodes[w.random(r, rng.Goal).Index(len(nodes))]].Pose()
	trip := goal.Position().Sub(r.Pose.Position()).Len()
	if goal.Level == r.Pose.Level && (trip < 2*DefaultTolerance || trip < minTrip && w.tick%int64(ticksPerSecond) != 0) {
		return true
	}
	if w.roomAt(r, goal.Position(), goal.Level, minGap) {
		w.giveGoal(r, goal, Tolerance{})
	}
	return true
}

// spawnOnLanes puts a robot of the fleet on a free node, or else somewhere along a lane, heading along it.
func (w *World) spawnOnLanes(r *Robot, key rng.Key) (geom.Pose, bool) {
	const gap = 0.3 // m
	graph := &w.setup.Lanes
	for try := 0; try < 4*spawnTries && len(graph.Edges) > 0 && r.InFleet(); try++ {
		key = key.With(0)
		edge := graph.Edges[key.Index(len(graph.Edges))]
		lane, level := graph.Segment(edge), graph.Nodes[edge.From].Level
		at, way := lane.A, lane.B.Sub(lane.A)
		if try >= spawnTries {
			at = at.Add(way.Scale(key.With(1).Uniform()))
		}
		if level == graph.Nodes[edge.To].Level && w.roomAt(r, at, level, gap) && r.terrain.Level(level).Check(at) == nil {
			return geom.Pose{X: at.X, Y: at.Y, Theta: geom.Atan2(way.Y, way.X), Level: level}, true
		}
	}
	return geom.Pose{}, false
}
