// Package site holds a map with all that is derived from it: floor plans, ray-casting trees
// and the open floor. Each is made when it is first needed, which can take seconds, and is
// then shared by every world on the site.
package site

import (
	"sync"

	"paddock/simcore/internal/sim/floorplan"
	"paddock/simcore/internal/sim/geom"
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

// The keys of what is derived. Heights are from the floor, and all figures are in metres.
type (
	planKey         float64 // a body's height
	sliceKey        float64 // a lidar's height
	meshKey         struct{}
	beamsKey        raycast.Pattern
	openSpotsKey    struct{ height, radius float64 }
	reachabilityKey struct{ height, radius float64 }
)

// Plan returns what a body of that height collides with.
func (s *Site) Plan(bodyHeight float64) *floorplan.Plan {
	return Derive(s, planKey(bodyHeight), func() *floorplan.Plan { return floorplan.New(s.source, bodyHeight) })
}

// OpenSpots returns places on the main open floor for an upright cylinder.
func (s *Site) OpenSpots(height, radius float64) []geom.Vec2 {
	return Derive(s, openSpotsKey{height, radius}, func() []geom.Vec2 { return s.Plan(height).OpenSpots(radius) })
}

// Reachability says where an upright cylinder can travel.
func (s *Site) Reachability(height, radius float64) *floorplan.Reachability {
	return Derive(s, reachabilityKey{height, radius}, func() *floorplan.Reachability { return s.Plan(height).Reachability(radius, nil) })
}

// Slice returns what a level 2D lidar sees at that height above the floor.
func (s *Site) Slice(height float64) *raycast.Slice {
	return Derive(s, sliceKey(height), func() *raycast.Slice { return raycast.NewSlice(s.source.Seen(), s.source.Floor+height) })
}

// Mesh returns the tree of all that sensors see, for rays of any direction.
func (s *Site) Mesh() *raycast.Mesh {
	return Derive(s, meshKey{}, func() *raycast.Mesh { return raycast.NewMesh(s.source.Seen()) })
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
