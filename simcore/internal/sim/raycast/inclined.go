package raycast

import (
	"paddock/internal/spatial"
	"paddock/simcore/internal/sim/geom"
)

// InclinedSlice is the cross-section of a map along a sloping plane, which all 2D lidars at one height on a ramp share. It is immutable.
type InclinedSlice struct {
	toPlane spatial.Transform // leads from the map's frame to one in which the ground is at height 0
	slice   *Slice
}

// NewInclinedSlice cuts the triangles parallel to the ground, that many metres along its normal.
func NewInclinedSlice(tris []geom.Triangle, ground geom.Incline, above float64) *InclinedSlice {
	x, z := geom.Vec3{X: 1, Z: ground.Slope.X}, geom.Vec3{X: -ground.Slope.X, Y: -ground.Slope.Y, Z: 1}
	frame := spatial.Transform{X: x.Scale(1 / x.Len()), Z: z.Scale(1 / z.Len()), Origin: ground.At}
	frame.Y = frame.Z.Cross(frame.X)
	toPlane := frame.RigidInverse()
	var pieces []geom.Segment
	for i := range tris {
		t := &tris[i]
		corners := [3]geom.Vec3{toPlane.Point(t[0].Vec3()), toPlane.Point(t[1].Vec3()), toPlane.Point(t[2].Vec3())}
		if piece, ok := cut(&corners, above); ok && triangleInWorld(t) {
			pieces = append(pieces, piece)
		}
	}
	return &InclinedSlice{toPlane, sliceOf(pieces)}
}

// InclinedSlice adds one to a scan, which must be 2D and lie in its plane.
func (s *Scanner) InclinedSlice(m *InclinedSlice) {
	if s.blind {
		return
	}
	s.orient()
	firstBeam := m.toPlane.Direction(s.frame.X)
	s.walk.setHeading(geom.Atan2(firstBeam.Y, firstBeam.X))
	s.Kernel.turn(&s.walk)
	s.walkSlice(m.slice, m.toPlane.Point(s.origin.At))
}
