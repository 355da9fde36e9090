// Package site holds a map with all that is derived from it: floor plans, ray-casting trees
// and the open floor. Each is made when it is first needed, which can take seconds, and is
// then shared by every world on the site.
package site

import (
	"math"
	"slices"
	"sync"

	"paddock/simcore/internal/sim/floorplan"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/raycast"
	"paddock/simcore/internal/sim/scene"
)

// Site is a prepared map. It looks immutable, and any goroutine may use it. The caller
// changes nothing that it returns.
type Site struct {
	source  *scene.Map
	derived sync.Map // see Derive
}

// New returns the site of a map, which must not change afterwards. It does no work yet.
func New(m *scene.Map) *Site { return &Site{source: m} }

// Map returns the triangles that the site was made from.
func (s *Site) Map() *scene.Map { return s.source }

// The keys of what is derived. All figures are in metres.
type (
	terrainKey floorplan.Body
	sliceKey   float64 // a height in the map's frame
	meshKey    struct{}
	tallKey    float64 // a height above the ground
	beamsKey   raycast.Pattern
	inclineKey struct {
		ground geom.Incline
		above  float64
	}
	discKey struct {
		plan   *floorplan.Plan
		radius float64
	}
	openSpotsKey    discKey
	reachabilityKey discKey
)

// BodyOf returns what matters of a model to the ground. Figures that matter little are rounded, so that models share it.
func BodyOf(m *model.Model) floorplan.Body {
	body := floorplan.DefaultBody(m.Body.Height)
	body.MaxStep, body.MaxSlope, body.Reach = min(m.Drive.Step(), m.Body.Height), m.Drive.Slope(), math.Ceil(m.Body.BoundingRadius())
	body.MaxGap = min(body.MaxGap, math.Floor(geom.Mul(20, m.Body.InnerRadius()))/10)
	return body
}

// Terrain returns where a body can stand, and what it collides with.
func (s *Site) Terrain(body floorplan.Body) *floorplan.Terrain {
	switch m := s.source; {
	case m.Ground == scene.FlatGround:
		body = floorplan.Body{Height: body.Height}
	case m.Grid != nil:
		body = floorplan.Body{Height: body.Height, KnownFloorOnly: body.KnownFloorOnly}
	case !slices.ContainsFunc(m.Storeys, func(m *scene.Map) bool { return m.Grid != nil }):
		body.KnownFloorOnly = false
	}
	return Derive(s, terrainKey(body), func() *floorplan.Terrain { return floorplan.NewTerrain(s.source, body) })
}

// OpenSpots returns places on a plan's main open floor for a disc.
func (s *Site) OpenSpots(plan *floorplan.Plan, radius float64) []geom.Vec2 {
	return Derive(s, openSpotsKey{plan, radius}, func() []geom.Vec2 { return plan.OpenSpots(radius) })
}

// Reachability says where a disc can travel on a plan.
func (s *Site) Reachability(plan *floorplan.Plan, radius float64) *floorplan.Reachability {
	return Derive(s, reachabilityKey{plan, radius}, func() *floorplan.Reachability { return plan.Reachability(radius, nil) })
}

// SeenFrom returns the site whose Slice and Mesh serve a sensor at that height above the ground.
// That is s, unless the sensor would look over a grid's walls.
func (s *Site) SeenFrom(height float64) *Site {
	const margin = 0.1 // m
	height = math.Ceil(geom.Mul(2, height+margin)) / 2
	return Derive(s, tallKey(height), func() *Site {
		taller := *s.source
		if taller.Visuals = s.source.SeenFrom(height); taller.Visuals == nil {
			return s
		}
		return New(&taller)
	})
}

// Slice returns what a level 2D lidar sees at that height in the map's frame.
func (s *Site) Slice(z float64) *raycast.Slice {
	return Derive(s, sliceKey(z), func() *raycast.Slice { return raycast.NewSlice(s.source.Sensed(), z) })
}

// InclinedSlice returns what a 2D lidar sees that is parallel to the ground, and that far above it.
func (s *Site) InclinedSlice(ground *geom.Incline, above float64) *raycast.InclinedSlice {
	return Derive(s, inclineKey{*ground, above}, func() *raycast.InclinedSlice {
		local := geom.Incline{At: ground.At.Sub(geom.Vec3{X: s.source.Offset.X, Y: s.source.Offset.Y}), Slope: ground.Slope}
		return raycast.NewInclinedSlice(s.source.Sensed(), local, above)
	})
}

// Mesh returns the tree of all that sensors see, for rays of any direction.
func (s *Site) Mesh() *raycast.Mesh {
	return Derive(s, meshKey{}, func() *raycast.Mesh { return raycast.NewMesh(s.source.Sensed()) })
}

// Beams returns a pattern's directions, which take up to a megabyte and so are shared too.
func (s *Site) Beams(pattern raycast.Pattern) (*raycast.Beams, error) {
	type result struct {
		beams *raycast.Beams
		err   error
	}
	made := Derive(s, beamsKey(pattern), func() (made result) {
		made.beams, made.err = raycast.NewBeams(pattern)
		return made
	})
	return made.beams, made.err
}
