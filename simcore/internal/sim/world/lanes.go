package world

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/lanes"
)

// checkLanes holds the graph to the map's levels and the world's lifts. A door that it names may be removed later, so it need not exist.
func (w *World) checkLanes() error {
	graph := w.setup.Lanes
	if err := graph.Validate(); err != nil {
		return err
	}
	for _, node := range graph.Nodes {
		if err := cmp.Or(checkPose(node.Pose()), w.checkLevels(node.Level)); err != nil {
			return fmt.Errorf("node %q of the lanes: %w", node.Name, err)
		}
	}
	for _, edge := range graph.Edges {
		if edge.Lift == "" {
			continue
		}
		lift := w.Lift(edge.Lift)
		if lift == nil {
			return fmt.Errorf("%s: there is no lift named %q", graph.Describe(edge), edge.Lift)
		}
		for _, end := range [2]int{edge.From, edge.To} {
			if node := graph.Nodes[end]; !slices.Contains(lift.Levels, node.Level) || !lift.holds(node.Position()) {
				return fmt.Errorf("%s: %q is not in the cabin of lift %q, on a level that it serves", graph.Describe(edge), node.Name, lift.Name)
			}
		}
	}
	return nil
}

// Rides returns the edges by which lifts join some nodes, given by index. Of several in one
// cabin on one level, the nearest to its middle is the stop.
func Rides(lifts []LiftSpec, nodes []lanes.Node, among []int) (rides []lanes.Edge) {
	for _, lift := range lifts {
		stops := map[int]int{} // by level
		offCentre := func(i int) float64 { return nodes[i].Position().Sub(lift.Pose.Position()).Len() }
		for _, i := range among {
			best, found := stops[nodes[i].Level]
			if slices.Contains(lift.Levels, nodes[i].Level) && lift.holds(nodes[i].Position()) && (!found || offCentre(i) < offCentre(best)) {
				stops[nodes[i].Level] = i
			}
		}
		ends := slices.Sorted(maps.Values(stops))
		for _, from := range ends {
			for _, to := range ends {
				if from != to {
					rides = append(rides, lanes.Edge{From: from, To: to, Lift: lift.Name})
				}
			}
		}
	}
	return rides
}

// NameLaneDoors gives each lane the name of a door that it meets while that is shut. A lift's doors do not count.
func (s *Setup) NameLaneDoors() {
	// Two leaves meet where a lane is likeliest to pass, so each counts as this much longer, in metres.
	const overlap = 0.01
	for _, door := range s.Things {
		if door.Kind != Door || door.Door.Lift != "" {
			continue
		}
		least, most := geom.Bounds(door.Body.Polygon)
		leaf := geom.Segment{A: door.Pose.Apply(geom.Vec2{X: least.X - overlap}), B: door.Pose.Apply(geom.Vec2{X: most.X + overlap})}
		for i, edge := range s.Lanes.Edges {
			if s.Lanes.Nodes[edge.From].Level == door.Pose.Level && leaf.Touches(s.Lanes.Segment(edge)) {
				s.Lanes.Edges[i].Door = door.Name
			}
		}
	}
}

// BlockedLane is an edge along which a body does not fit the map.
type BlockedLane struct {
	lanes.Edge
	At geom.Pose
}

// BlockedLanes drives the default model's body along the lanes that stay on one level, up to a thousand kilometres of them.
func (w *World) BlockedLanes() (blocked []BlockedLane) {
	const spacing = 0.1 // m
	k, err := w.compile("")
	if err != nil {
		return nil
	}
	graph, budget := w.setup.Lanes, 10_000_000
	for _, edge := range graph.Edges {
		line, level := graph.Segment(edge), graph.Nodes[edge.From].Level
		way := line.B.Sub(line.A)
		steps, heading := int(way.Len()/spacing)+1, geom.Atan2(way.Y, way.X)
		plan := planAt(k.terrain, graph.Nodes[edge.From].Pose())
		for i := 0; i <= steps && budget > 0 && level == graph.Nodes[edge.To].Level; i++ {
			budget--
			at := line.A.Add(way.Scale(float64(i) / float64(steps)))
			pose := geom.Pose{X: at.X, Y: at.Y, Theta: heading, Level: level}
			plan = plan.Successor(at)
			w.trial.set(&k.model.Body, k.boundingRadius, pose)
			if plan.Check(at) != nil || w.meetsMap(&w.trial, plan) {
				blocked = append(blocked, BlockedLane{edge, pose})
				break
			}
		}
	}
	return blocked
}
