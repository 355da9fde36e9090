package api

import (
	"net/http"

	"paddock/simcore/internal/sim/lanes"
)

func (s *reader) listLanes(*http.Request) (any, error) {
	graph := s.world.Setup().Lanes
	return lanes.Graph{Nodes: append([]lanes.Node{}, graph.Nodes...), Edges: append([]lanes.Edge{}, graph.Edges...)}, nil
}
