package sensor

import (
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/raycast"
	"paddock/simcore/internal/sim/site"
)

// Rays is a pattern of rays as it is mounted on a body, with the part of a site that it can meet.
type Rays struct {
	mount    model.Mount
	height   float64 // of the mount, in the map's frame
	maxRange float64
	beams    *raycast.Beams
	slice    *raycast.Slice // nil if the rays need the whole mesh
	mesh     *raycast.Mesh
}

// NewRays prepares a pattern. One level ring needs only a slice of the map, which is far quicker.
func NewRays(s *site.Site, mount model.Mount, maxRange float64, pattern raycast.Pattern) (*Rays, error) {
	beams, err := s.Beams(pattern)
	if err != nil {
		return nil, err
	}
	rays := &Rays{mount: mount, height: s.Map().Floor + mount.Z, maxRange: maxRange, beams: beams}
	if pattern.Rings == 1 && pattern.ElevationMin == 0 && mount.Roll == 0 && mount.Pitch == 0 {
		rays.slice = s.Slice(mount.Z)
	} else {
		rays.mesh = s.Mesh()
	}
	return rays, nil
}

// Bodies are the robots and things that a sensor sees, which leaves out its own robot.
type Bodies interface {
	// AddTo adds to a scan at least those within maxRange of a point.
	AddTo(scan *raycast.Scanner, at geom.Vec2, maxRange float64)
}

// Caster casts rays at a site and the bodies on it. It belongs to one goroutine.
type Caster struct {
	Bodies Bodies
	// Scans and Rays count what it has cast.
	Scans, Rays int64

	scanner raycast.Scanner
}

// Cast returns true distances from a body at pose, as [raycast.Scanner.Ranges] does. The caller
// may change them, and they are valid until the next call.
func (c *Caster) Cast(rays *Rays, pose geom.Pose) []float32 {
	mount := &rays.mount
	at := pose.Apply(geom.Vec2{X: mount.X, Y: mount.Y})
	c.scanner.Begin(rays.beams, raycast.Origin{
		At:   geom.Vec3{X: at.X, Y: at.Y, Z: rays.height},
		Roll: mount.Roll, Pitch: mount.Pitch, Yaw: pose.Theta + mount.Yaw,
	}, rays.maxRange)
	if rays.slice != nil {
		c.scanner.Slice(rays.slice)
	} else {
		c.scanner.Mesh(rays.mesh)
	}
	c.Bodies.AddTo(&c.scanner, at, rays.maxRange)
	ranges := c.scanner.Ranges()
	c.Scans++
	c.Rays += int64(len(ranges))
	return ranges
}
