// Package lanes holds a site's graph of lanes as plain data.
package lanes

import (
	"cmp"
	"fmt"
	"slices"

	"paddock/simcore/internal/sim/geom"
)

// The limits on a graph.
const (
	MaxNodes = 100_000
	MaxEdges = 400_000
)

// Graph is where robots may travel. The zero value has no lanes.
type Graph struct {
	Nodes []Node `json:"nodes"`
	Edges []Edge `json:"edges"`
}

// Node is a point where lanes meet or end. No two have the same name.
type Node struct {
	Name  string  `json:"name"`
	X     float64 `json:"x"`
	Y     float64 `json:"y"`
	Level int     `json:"level,omitempty"`
}

// Edge is a straight lane in one direction. A two-way lane is two edges.
type Edge struct {
	// From and To are indices of nodes.
	From int `json:"from"`
	To   int `json:"to"`
	// Speed is the limit in m/s, or 0 for none.
	Speed float64 `json:"speed,omitempty"`
	// SpeedShare is a limit as a share of a robot's top speed, up to 1, or 0 for none.
	SpeedShare float64 `json:"speed_share,omitempty"`
	// Door names a door that the lane passes through.
	Door string `json:"door,omitempty"`
	// Lift names the lift that it is a ride in. Both nodes are then in the cabin, on different levels.
	Lift string `json:"lift,omitempty"`
}

// Position drops the name and the level.
func (n Node) Position() geom.Vec2 { return geom.Vec2{X: n.X, Y: n.Y} }

// Pose is the node's place, heading along +X.
func (n Node) Pose() geom.Pose { return geom.Pose{X: n.X, Y: n.Y, Level: n.Level} }

// Limit returns the speed that a robot with that top speed may have on the edge, in m/s.
func (e Edge) Limit(topSpeed float64) float64 {
	return min(cmp.Or(e.Speed, topSpeed), geom.Mul(cmp.Or(e.SpeedShare, 1), topSpeed))
}

// DropRepeats keeps only the first of equal edges.
func (g *Graph) DropRepeats() {
	seen := make(map[Edge]bool, len(g.Edges))
	g.Edges = slices.DeleteFunc(g.Edges, func(e Edge) bool {
		repeat := seen[e]
		seen[e] = true
		return repeat
	})
}

// IsZero reports whether the graph has nothing in it.
func (g Graph) IsZero() bool { return len(g.Nodes) == 0 && len(g.Edges) == 0 }

// Index returns that of the node with a name, or -1.
func (g Graph) Index(name string) int {
	return slices.IndexFunc(g.Nodes, func(n Node) bool { return n.Name == name })
}

// Segment returns an edge as seen from above.
func (g Graph) Segment(e Edge) geom.Segment {
	return geom.Segment{A: g.Nodes[e.From].Position(), B: g.Nodes[e.To].Position()}
}

// Describe names an edge in a message.
func (g Graph) Describe(e Edge) string {
	return fmt.Sprintf("the lane from %q to %q", g.Nodes[e.From].Name, g.Nodes[e.To].Name)
}

// Validate says why no world can have the graph.
func (g Graph) Validate() error {
	if len(g.Nodes) > MaxNodes || len(g.Edges) > MaxEdges {
		return fmt.Errorf("the lanes have %d nodes and %d edges, and the limits are %d and %d", len(g.Nodes), len(g.Edges), MaxNodes, MaxEdges)
	}
	names := make(map[string]bool, len(g.Nodes))
	for i, n := range g.Nodes {
		switch {
		case n.Name == "":
			return fmt.Errorf("node %d of the lanes has no name", i)
		case names[n.Name]:
			return fmt.Errorf("two nodes of the lanes are named %q: rename one", n.Name)
		case !geom.Finite(n.X, n.Y):
			return fmt.Errorf("node %q of the lanes is at (%g, %g): give finite numbers", n.Name, n.X, n.Y)
		}
		names[n.Name] = true
	}
	for i, e := range g.Edges {
		switch {
		case min(e.From, e.To) < 0 || max(e.From, e.To) >= len(g.Nodes):
			return fmt.Errorf("edge %d of the lanes joins nodes %d and %d, but there are %d", i, e.From, e.To, len(g.Nodes))
		case e.From == e.To:
			return fmt.Errorf("%s leads nowhere: give two different nodes", g.Describe(e))
		case !(e.Speed >= 0 && geom.Finite(e.Speed)):
			return fmt.Errorf("%s has a speed limit of %g: give m/s above 0, or none", g.Describe(e), e.Speed)
		case !(e.SpeedShare >= 0 && e.SpeedShare <= 1):
			return fmt.Errorf("%s has a speed limit of %g%%: give above 0 and at most 100, or none", g.Describe(e), geom.Mul(100, e.SpeedShare))
		case e.Lift != "" && g.Nodes[e.From].Level == g.Nodes[e.To].Level:
			return fmt.Errorf("%s is a ride in lift %q, but stays on one level", g.Describe(e), e.Lift)
		}
	}
	return nil
}
