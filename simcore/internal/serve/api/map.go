package api

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync"

	"paddock/simcore/internal/format/occupancy"
	"paddock/simcore/internal/serve/mapview"
	"paddock/simcore/internal/serve/stream"
	"paddock/simcore/internal/sim/floorplan"
	"paddock/simcore/internal/sim/scene"
	"paddock/simcore/internal/sim/site"
	"paddock/simcore/internal/sim/world"
)

// mapCache holds occupancy grids, each made at most once and off the world's goroutine.
type mapCache map[mapKey]func() *scene.Grid

// mapKey is a body and a level, and a lidar's height if the grid shows only its slice.
type mapKey struct {
	body  floorplan.Body
	level int
	lidar float64
}

// serveMap answers with one of map_server's two files. The query may name a model and a level,
// and with layer=lidar ask for only what its first lidar sees.
func (s *reader) serveMap(w http.ResponseWriter, r *http.Request) {
	var grid func() *scene.Grid
	err := s.Do(r.Context(), func(*world.World) error {
		level, err := s.levelOf(r)
		if err == nil {
			grid, err = s.grid(r.URL.Query().Get("model"), r.URL.Query().Get("layer"), level)
		}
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

// levelOf returns the level that a request's query names, or 0.
func (s *reader) levelOf(r *http.Request) (int, error) {
	text := cmp.Or(r.URL.Query().Get("level"), "0")
	level, err := strconv.Atoi(text)
	if err != nil {
		return 0, fmt.Errorf("the level %.20q is no whole number", text)
	}
	_, err = s.world.Map().LevelHeight(level)
	return level, err
}

// planHandler serves the viewer's picture of a level.
func (s *reader) planHandler() http.HandlerFunc {
	m, terrain := s.world.Map(), s.world.Site().Terrain(site.BodyOf(s.world.Models()[0]))
	assets := map[int]http.HandlerFunc{}
	for i := range m.LevelHeights() {
		assets[m.LowestLevel()+i] = lazyAsset("application/json", func() []byte { return mapview.Plan(m, terrain.Plans[i]) })
	}
	return func(w http.ResponseWriter, r *http.Request) {
		if level, err := s.levelOf(r); err != nil {
			stream.Refuse(w, err)
		} else {
			assets[level](w, r)
		}
	}
}

func (s *reader) grid(modelName, layer string, level int) (func() *scene.Grid, error) {
	m, err := s.world.Model(modelName)
	if err != nil {
		return nil, err
	}
	key := mapKey{body: site.BodyOf(m), level: level}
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
		s.maps[key] = sync.OnceValue(func() *scene.Grid { return key.draw(s.world.Site().Terrain(key.body).Level(level)) })
	}
	return s.maps[key], nil
}

func (k mapKey) draw(plan *floorplan.Plan) *scene.Grid {
	if k.lidar == 0 {
		return plan.Grid(0)
	}
	return plan.SliceGrid(0, k.lidar)
}
