package space

import (
	"math"

	"paddock/simcore/internal/sim/geom"
)

// Kind is a primitive, by its name in MuJoCo.
type Kind string

// Each kind fixes the meaning of a solid's Size.
const (
	Box      Kind = "box"      // half lengths along x, y and z
	Sphere   Kind = "sphere"   // radius
	Capsule  Kind = "capsule"  // radius, half the distance along z between the caps' centres
	Cylinder Kind = "cylinder" // radius, half length along z
)

// Solid is a primitive centred on its pose.
type Solid struct {
	Kind Kind
	Size [3]float64
	Pose
}

// Rod is a capsule or cylinder between two distinct points.
func Rod(kind Kind, radius float64, from, to geom.Vec3) Solid {
	along := to.Sub(from)
	return Solid{kind, [3]float64{radius, along.Len() / 2}, Pose{from.Add(along.Scale(0.5)), Along(along)}}
}

// On transforms a solid from a body's frame to the world.
func (s Solid) On(body Pose) Solid {
	s.Pose = body.Compose(s.Pose)
	return s
}

// BoundingRadius is a distance from the centre that no point of the solid exceeds.
func (s Solid) BoundingRadius() float64 { return s.Size[0] + s.Size[1] + s.Size[2] }

// Contains reports whether point is in the solid once that has grown by margin.
func (s Solid) Contains(point geom.Vec3, margin float64) bool {
	for i := range s.Size {
		s.Size[i] += margin
	}
	return s.Crosses(point, point)
}

// Crosses reports whether any of the segment from a to b is in the solid.
func (s Solid) Crosses(a, b geom.Vec3) bool {
	a = s.Local(a)
	d := s.Local(b).Sub(a)
	whole := span{0, 1}
	switch s.Kind {
	case Box:
		return whole.slab(a.X, d.X, s.Size[0]).slab(a.Y, d.Y, s.Size[1]).slab(a.Z, d.Z, s.Size[2]).nonEmpty()
	case Sphere:
		return whole.round(a, d, s.Size[0]).nonEmpty()
	case Capsule:
		end := geom.Vec3{Z: s.Size[1]}
		if whole.round(a.Sub(end), d, s.Size[0]).nonEmpty() || whole.round(a.Add(end), d, s.Size[0]).nonEmpty() {
			return true
		}
	}
	shaft := whole.slab(a.Z, d.Z, s.Size[1])
	a.Z, d.Z = 0, 0
	return shaft.round(a, d, s.Size[0]).nonEmpty()
}

// span is the range of t for which a + t*d passes every test so far.
type span struct{ from, to float64 }

var emptySpan = span{1, 0}

func (s span) nonEmpty() bool { return s.from <= s.to }

func (s span) within(middle, half float64) span {
	return span{max(s.from, middle-half), min(s.to, middle+half)}
}

// slab keeps the part within half of zero.
func (s span) slab(a, d, half float64) span {
	if d != 0 {
		return s.within(-a/d, half/math.Abs(d))
	}
	if math.Abs(a) > half {
		return emptySpan
	}
	return s
}

// round keeps the part within radius of the origin.
func (s span) round(a, d geom.Vec3, radius float64) span {
	length2 := d.Dot(d)
	if length2 == 0 {
		return s.slab(a.Len(), 0, radius)
	}
	middle := -a.Dot(d) / length2
	nearest := a.Add(d.Scale(middle))
	halfChord2 := radius*radius - nearest.Dot(nearest)
	if halfChord2 < 0 {
		return emptySpan
	}
	return s.within(middle, math.Sqrt(halfChord2/length2))
}
