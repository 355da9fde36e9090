package world

import (
	"cmp"
	"fmt"
	"slices"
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
