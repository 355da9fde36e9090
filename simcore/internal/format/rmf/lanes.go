package rmf

import (
	"fmt"
	"maps"
	"slices"

	"paddock/simcore/internal/sim/lanes"
	"paddock/simcore/internal/sim/world"
)

// Lanes returns those of one of the building's graphs, or of all for nil. Graphs join where they
// share a vertex, and each has its own rides in the lifts that it leads into.
func (b *Building) Lanes(only *int) (lanes.Graph, error) {
	var g lanes.Graph
	members := map[int][]int{} // the nodes, by graph
	for _, l := range b.levels {
		nodes := map[int]int{} // by vertex
		node := func(vertex int) int {
			if _, known := nodes[vertex]; !known {
				nodes[vertex] = len(g.Nodes)
				g.Nodes = append(g.Nodes, lanes.Node{Name: l.names[vertex], X: l.points[vertex].X, Y: l.points[vertex].Y, Level: l.number})
			}
			return nodes[vertex]
		}
		for _, lane := range l.Lanes {
			graph := lane.keys.Graph.value
			if _, known := members[graph]; !known {
				members[graph] = nil
			}
			if only != nil && graph != *only || lane.start == lane.end {
				continue
			}
			from, to, speed := node(lane.start), node(lane.end), max(lane.keys.Speed.value, 0)
			g.Edges, members[graph] = append(g.Edges, lanes.Edge{From: from, To: to, Speed: speed}), append(members[graph], from, to)
			if lane.keys.TwoWay.value {
				g.Edges = append(g.Edges, lanes.Edge{From: to, To: from, Speed: speed})
			}
		}
	}
	graphs := slices.Sorted(maps.Keys(members))
	if only != nil && g.IsZero() {
		return g, fmt.Errorf("%s has no lanes in graph %d; its graphs are %v", b.name, *only, graphs)
	}
	for _, graph := range graphs {
		if len(g.Edges) <= lanes.MaxEdges {
			g.Edges = append(g.Edges, world.Rides(b.Lifts, g.Nodes, members[graph])...)
		}
	}
	g.DropRepeats()
	return g, g.Validate()
}
