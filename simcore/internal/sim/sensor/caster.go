package sensor

import (
	"slices"
	"sync"
	"sync/atomic"

	"paddock/internal/spatial"
	"paddock/simcore/internal/sim/bulk"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/raycast"
	"paddock/simcore/internal/sim/site"
)

// Rays is a pattern of rays as it is mounted on a body, with the part of a site that it can meet.
type Rays struct {
	mount    model.Mount
	maxRange float64
	beams    *raycast.Beams
	site     *site.Site
	offset   geom.Vec2 // the map's
	// level says that it is one level ring, which on level or evenly sloping ground needs only a slice of the map, and that is far quicker.
	level bool
	// identify finds what each ray has met, and echoesOffGlass is for sound.
	identify, echoesOffGlass bool
	columns                  int
	// slices has those for the ground's heights so far. It is replaced, never changed.
	slices atomic.Pointer[[]groundSlice]
	mesh   func() *raycast.Mesh
}

type groundSlice struct {
	ground float64
	*raycast.Slice
}

// NewRays prepares a pattern for the main floor. What it needs elsewhere is made when a body first gets there.
func NewRays(s *site.Site, mount model.Mount, maxRange float64, pattern raycast.Pattern) (*Rays, error) {
	return newRays(s, mount, maxRange, pattern, false)
}

func newRays(s *site.Site, mount model.Mount, maxRange float64, pattern raycast.Pattern, identify bool) (*Rays, error) {
	beams, err := s.Beams(pattern)
	if err != nil {
		return nil, err
	}
	s = s.SeenFrom(mount.Z)
	rays := &Rays{
		mount: mount, maxRange: maxRange, beams: beams, site: s, offset: s.Map().Offset, mesh: sync.OnceValue(s.Mesh),
		level: pattern.Rings == 1 && pattern.ElevationMin == 0 && mount.Roll == 0 && mount.Pitch == 0 && !identify, identify: identify, columns: pattern.Columns,
	}
	rays.slices.Store(new([]groundSlice))
	if rays.level {
		rays.slice(s.Map().Floor)
	} else {
		rays.mesh()
	}
	return rays, nil
}

func (r *Rays) slice(ground float64) *raycast.Slice {
	known := *r.slices.Load()
	for _, s := range known {
		if s.ground == ground {
			return s.Slice
		}
	}
	// If two threads add one each, the one that is lost is asked of the site again.
	added := groundSlice{ground, r.site.Slice(ground + r.mount.Z)}
	r.slices.Store(new(append(slices.Clip(known), added)))
	return added.Slice
}

func (r *Rays) origin(body *Body) raycast.Origin { return mountedOrigin(&r.mount, r.offset, body) }

// mountedOrigin returns where a sensor on a body is, relative to the map's offset.
func mountedOrigin(mount *model.Mount, offset geom.Vec2, body *Body) raycast.Origin {
	pose := body.Pose
	pose.X, pose.Y = pose.X-offset.X, pose.Y-offset.Y
	if !body.Stance.Tilted() {
		at := pose.Apply(geom.Vec2{X: mount.X, Y: mount.Y})
		return raycast.Origin{At: geom.Vec3{X: at.X, Y: at.Y, Z: body.Ground + mount.Z}, Roll: mount.Roll, Pitch: mount.Pitch, Yaw: pose.Theta + mount.Yaw}
	}
	frame := spatial.Rigid(geom.Vec3{X: pose.X, Y: pose.Y, Z: body.Ground}, body.Stance.Roll, body.Stance.Pitch, pose.Theta)
	frame = frame.Mul(mount.Transform())
	origin := raycast.Origin{At: frame.Origin, OnSlope: true}
	origin.Roll, origin.Pitch, origin.Yaw = frame.Angles(geom.Atan2)
	return origin
}

// Bodies are the robots and things that a sensor sees, which leaves out its own robot.
type Bodies interface {
	// AddTo adds to a scan at least those within maxRange of a point, each relative to the map's offset.
	AddTo(scan *raycast.Scanner, at geom.Vec2, maxRange float64, withGlass bool)
	// Show is AddTo for a camera.
	Show(figures *Figures, at geom.Vec2, maxRange float64)
	// Contacts returns where the map and other bodies are within gap metres of the robot. The result is valid until the next call.
	Contacts(gap float64) []geom.Vec2
	// Docks returns where robots stand to charge.
	Docks() []geom.Pose
}

// Caster casts rays at a site and the bodies on it. It belongs to one goroutine.
type Caster struct {
	Bodies Bodies
	// Scans and Rays count what it has cast.
	Scans, Rays int64
	// IMUs is for readings that are made together. The next call of Append overwrites it.
	IMUs bulk.IMUs

	draws       bulk.Draws
	nearest     [1]float32 // a range sensor's reading
	scanner     raycast.Scanner
	intensities []byte
	past        Body
}

// Cast returns true distances from a body, as [raycast.Scanner.Ranges] does. The caller
// may change them, and they are valid until the next call.
func (c *Caster) Cast(rays *Rays, body *Body) []float32 {
	return c.castSector(rays, body, 0, rays.columns)
}

// castSector is Cast for count columns from the first on.
func (c *Caster) castSector(rays *Rays, body *Body, first, count int) []float32 {
	return c.castFrom(rays, rays.origin(body), body, first, count)
}

func (c *Caster) castFrom(rays *Rays, origin raycast.Origin, body *Body, first, count int) []float32 {
	c.scanner.Identify = rays.identify
	c.scanner.BeginSector(rays.beams, first, count, origin, rays.maxRange)
	// What is drawn first spares work on what it hides. Bodies cost little in a level scan, and much in any other.
	switch at := origin.At.XY().Add(rays.offset); {
	case rays.level && body.OnPlateau:
		c.Bodies.AddTo(&c.scanner, at, rays.maxRange, rays.echoesOffGlass)
		c.scanner.Slice(rays.slice(body.Ground))
	case rays.level && body.Incline != nil:
		c.Bodies.AddTo(&c.scanner, at, rays.maxRange, rays.echoesOffGlass)
		c.scanner.InclinedSlice(rays.site.InclinedSlice(body.Incline, rays.mount.Z))
	default:
		c.scanner.Mesh(rays.mesh())
		c.Bodies.AddTo(&c.scanner, at, rays.maxRange, rays.echoesOffGlass)
	}
	ranges := c.scanner.Ranges()
	c.Rays += int64(len(ranges))
	return ranges
}
