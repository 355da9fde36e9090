package api

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"

	"paddock/simcore/internal/format/occupancy"
	"paddock/simcore/internal/serve/stream"
	"paddock/simcore/internal/sim/floorplan"
	"paddock/simcore/internal/sim/scene"
	"paddock/simcore/internal/sim/world"
)

// mapCache holds occupancy grids, each made at most once and off the world's goroutine.
type mapCache map[mapKey]func() *scene.Grid

// mapKey is a body's height, and a lidar's if the grid shows only its slice.
type mapKey struct{ body, lidar float64 }

// serveMap answers with one of map_server's two files. The query may name a model,
// and with layer=lidar ask for only what its first lidar sees.
func (s *reader) serveMap(w http.ResponseWriter, r *http.Request) {
	var grid func() *scene.Grid
	err := s.Do(r.Context(), func(*world.World) (err error) {
		grid, err = s.grid(r.URL.Query().Get("model"), r.URL.Query().Get("layer"))
		return err
	})
	if err != nil {
		stream.Refuse(w, err)
		return
	}
	// A failed write means that the client has gone.
	if strings.HasSuffix(r.URL.Path, ".yaml") {
		w.Header().Set("Content-Type", "application/yaml")
		_ = occupancy.WriteYAML(grid(), w, "map.pgm")
	} else {
		w.Header().Set("Content-Type", "image/x-portable-graymap")
		_ = occupancy.WritePGM(grid(), w)
	}
}

func (s *reader) grid(modelName, layer string) (func() *scene.Grid, error) {
	m, err := s.world.Model(modelName)
	if err != nil {
		return nil, err
	}
	key := mapKey{body: m.Body.Height}
	switch {
	case layer == "" || layer == "body":
	case layer != "lidar":
		return nil, fmt.Errorf("there is no layer %q: choose body or lidar", layer)
	case len(m.Lidars) == 0:
		return nil, errors.New("the model has no lidar: choose the layer body")
	default:
		key.lidar = m.Lidars[0].Mount.Z
	}
	if s.maps[key] == nil {
		s.maps[key] = sync.OnceValue(func() *scene.Grid { return key.draw(s.world.Site().Plan(key.body)) })
	}
	return s.maps[key], nil
}

func (k mapKey) draw(plan *floorplan.Plan) *scene.Grid {
	if k.lidar == 0 {
		return plan.Grid(0)
	}
	return plan.SliceGrid(0, k.lidar)
}
