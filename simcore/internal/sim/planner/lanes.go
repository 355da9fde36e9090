package planner

import (
	"cmp"
	"math"
	"slices"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/lanes"
)

// Network is a graph of lanes, prepared for routing. It never changes.
type Network struct {
	lanes.Graph
	leaving, entering [][]int32 // edges, by node
	// parts has a number that nodes share if lanes join them in any direction.
	parts []int32
	// circuits has, for each node, all those that lanes lead to and back from.
	circuits [][]int32
}

// NewNetwork prepares a graph that is valid.
func NewNetwork(graph lanes.Graph) *Network {
	count := len(graph.Nodes)
	n := &Network{Graph: graph, leaving: make([][]int32, count), entering: make([][]int32, count), parts: make([]int32, count), circuits: make([][]int32, count)}
	for i, edge := range graph.Edges {
		n.leaving[edge.From], n.entering[edge.To] = append(n.leaving[edge.From], int32(i)), append(n.entering[edge.To], int32(i))
	}
	// Kosaraju's algorithm finds the circuits.
	var order []int32
	joined, left, entered := make([]bool, count), make([]bool, count), make([]bool, count)
	for seed := range int32(count) {
		for _, node := range n.flood(nil, seed, joined, true, true) {
			n.parts[node] = seed
		}
		order = n.flood(order, seed, left, true, false)
	}
	for _, seed := range slices.Backward(order) {
		circuit := n.flood(nil, seed, entered, false, true)
		for _, node := range circuit {
			n.circuits[node] = circuit
		}
	}
	return n
}

// flood appends the unseen nodes that a depth-first search finds, each after those beyond it.
func (n *Network) flood(found []int32, from int32, seen []bool, forwards, backwards bool) []int32 {
	if seen[from] {
		return found
	}
	seen[from] = true
	for i := 0; forwards && i < len(n.leaving[from]); i++ {
		found = n.flood(found, int32(n.Edges[n.leaving[from][i]].To), seen, forwards, backwards)
	}
	for i := 0; backwards && i < len(n.entering[from]); i++ {
		found = n.flood(found, int32(n.Edges[n.entering[from][i]].From), seen, forwards, backwards)
	}
	return append(found, from)
}

// Destinations returns the nodes that a robot at a pose can reach, and come back from if there are any such.
func (n *Network) Destinations(from geom.Pose) []int32 {
	nearest, least := none, math.Inf(1)
	for i, node := range n.Nodes {
		if distance := node.Position().Sub(from.Position()).Len(); node.Level == from.Level && len(n.leaving[i])+len(n.entering[i]) > 0 && distance < least {
			nearest, least = i, distance
		}
	}
	switch {
	case nearest == none:
		return nil
	case len(n.circuits[nearest]) > 1:
		return n.circuits[nearest]
	}
	return n.flood(nil, int32(nearest), make([]bool, len(n.Nodes)), true, false)
}

// Journey asks for a way along the lanes.
type Journey struct {
	From, To geom.Pose
	// Speed (m/s) is the robot's own.
	Speed float64
	// Sees reports whether the straight way from one end of the journey to a point of a lane on its level is free.
	Sees func(end geom.Pose, lane lanes.Edge, at geom.Vec2) bool
	// Delay returns the seconds that a lane takes beyond its length.
	Delay func(lanes.Edge) float64
}

// Leg is a journey as far as its first lift.
type Leg struct {
	// Path starts where the robot joins the lanes, and ends where it leaves them, or in the cabin.
	Path Path
	// First and Last are the lanes that it starts and ends on.
	First, Last lanes.Edge
	// Lift, if set, takes it to Level.
	Lift  string
	Level int
}

// junction is a point of a lane where a robot may join or leave it.
type junction struct {
	edge     int32
	at       geom.Vec2
	distance float64 // m from the journey's end, and much more through a wall
}

// junctions returns those that are at most slack (m) farther from an end of a journey than the nearest.
func (n *Network) junctions(j *Journey, end geom.Pose, slack float64) (found []junction) {
	const throughWall = 10 // m
	least := math.Inf(1)
	for i, edge := range n.Edges {
		if edge.Lift != "" || n.Nodes[edge.From].Level != end.Level && n.Nodes[edge.To].Level != end.Level {
			continue
		}
		at := n.Segment(edge).Nearest(end.Position())
		if distance := at.Sub(end.Position()).Len(); distance <= least+throughWall+slack {
			found, least = append(found, junction{int32(i), at, distance}), min(least, distance)
		}
	}
	slices.SortStableFunc(found, func(a, b junction) int { return cmp.Compare(a.distance, b.distance) })
	least = math.Inf(1)
	for i := 0; i < len(found) && found[i].distance <= least+slack; i++ {
		if !j.Sees(end, n.Edges[found[i].edge], found[i].at) {
			found[i].distance += throughWall
		}
		least = min(least, found[i].distance)
	}
	return slices.DeleteFunc(found, func(c junction) bool { return c.distance > least+slack })
}

// Route returns the first leg of the quickest way. If there is none, served says whether lanes
// join both ends all the same, so that only their directions are against it.
func (n *Network) Route(j *Journey) (leg Leg, served bool) {
	const (
		perSecond = 100
		// A robot joins a lane that is up to joinSlack (m) farther than the nearest, and a metre off the lanes counts as offLane seconds.
		joinSlack, offLane = 1, 20
		// It has not passed a place that is only this far (m) behind it.
		behind = 0.3
	)
	entries, exits := n.junctions(j, j.From, joinSlack), n.junctions(j, j.To, 0.01)
	cost := func(edge int32, from, to geom.Vec2) int32 {
		e := n.Edges[edge]
		seconds := to.Sub(from).Len() / e.Limit(j.Speed)
		if e.Lift != "" || seconds > 0 {
			seconds += j.Delay(e)
		}
		return int32(min(mul(seconds, perSecond), 1e7)) + 1
	}
	// Dijkstra's algorithm runs backwards from the exits, so each node learns its next edge.
	costs, next := slices.Repeat([]int32{math.MaxInt32 / 2}, len(n.Nodes)), make([]int32, len(n.Nodes))
	var open frontier
	reach := func(edge, total int32) {
		if from := n.Edges[edge].From; total < costs[from] {
			costs[from], next[from] = total, edge
			open.push(total, int32(from))
		}
	}
	for _, exit := range exits {
		reach(exit.edge, cost(exit.edge, n.Segment(n.Edges[exit.edge]).A, exit.at))
	}
	for len(open) > 0 {
		if total, to := open.pop(); total == costs[to] {
			for _, edge := range n.entering[to] {
				line := n.Segment(n.Edges[edge])
				reach(edge, total+cost(edge, line.A, line.B))
			}
		}
	}
	exitOn := func(edge int32) int { return slices.IndexFunc(exits, func(c junction) bool { return c.edge == edge }) }

	best, direct, least := none, false, math.Inf(1)
	for i, entry := range entries {
		edge := n.Edges[entry.edge]
		line := n.Segment(edge)
		served = served || slices.ContainsFunc(exits, func(c junction) bool { return n.parts[n.Edges[c.edge].From] == n.parts[edge.From] })
		total, exit := costs[edge.To]+cost(entry.edge, entry.at, line.B), exitOn(entry.edge)
		ahead := exit >= 0 && exits[exit].at.Sub(line.A).Len() >= entry.at.Sub(line.A).Len()-behind
		if ahead {
			total = cost(entry.edge, entry.at, exits[exit].at)
		}
		if all := float64(total) + mul(entry.distance, offLane*perSecond); total < math.MaxInt32/2 && all < least {
			best, direct, least = i, ahead, all
		}
	}
	if best == none {
		return Leg{}, served
	}
	edge := entries[best].edge
	leg.First = n.Edges[edge]
	leg.Path = Path{{Vec2: entries[best].at, Level: j.From.Level, Speed: n.Edges[edge].Limit(j.Speed)}}
	for first := true; ; first = false {
		e := n.Edges[edge]
		if e.Lift != "" {
			for leg.Lift = e.Lift; e.Lift == leg.Lift; e = n.Edges[next[e.To]] {
				leg.Level = n.Nodes[e.To].Level
			}
			return leg, true
		}
		leg.Last = e
		if exit := exitOn(edge); exit >= 0 && (direct || !first) {
			leg.Path = append(leg.Path, Waypoint{Vec2: exits[exit].at, Level: j.To.Level, Strict: true, Speed: e.Limit(j.Speed)})
			return leg, true
		}
		leg.Path = append(leg.Path, Waypoint{Vec2: n.Nodes[e.To].Position(), Level: n.Nodes[e.To].Level, Strict: true, Speed: e.Limit(j.Speed)})
		edge = next[e.To]
	}
}
