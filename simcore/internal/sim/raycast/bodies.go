package raycast

import (
	"math"

	"paddock/simcore/internal/sim/geom"
)

// Cylinders adds bodies to any scan. They may come in any order, and be out of range.
// One that contains the origin is ignored.
func (s *Scanner) Cylinders(bodies []Cylinder) {
	if len(bodies) == 0 {
		return
	}
	s.given.Resize(len(bodies))
	for i := range bodies {
		s.given.Set(i, &bodies[i])
	}
	s.givenSpan[0].To = int32(len(bodies))
	s.Crowd(&s.given, s.givenSpan[:])
}

// Crowd is Cylinders for some spans of a crowd, which it reads in place.
func (s *Scanner) Crowd(crowd *Crowd, spans []Span) {
	const rounding = 0.01 // m
	w := &s.walk
	switch {
	case s.blind:
	case s.level:
		w.setOrigin(s.origin.At)
		s.pick(crowd, spans, w.reach, s.Kernel.pickCylinders)
		s.Kernel.discs(w)
	default:
		s.orient()
		if normal := s.frame.Z; s.inSlopingPlane() && math.Abs(normal.Z) >= steepestPlane {
			w.setSlope(&w.solid.axes)
			s.Kernel.lean(w)
			s.pick(crowd, spans, w.reach, s.Kernel.pickCylinders)
			s.Kernel.slopedCylinders(w)
			return
		}
		flat := s.beams.pattern.Rings == 1 && s.beams.pattern.ElevationMin == 0
		s.pick(crowd, spans, w.reach+rounding, s.Kernel.pickInSector)
		for i := range w.nearCount {
			if c := w.near.at(i); !flat || s.nearPlane(c) {
				s.cylinder(c)
			}
		}
	}
}

// steepestPlane is the cosine of the tilt beyond which a 2D scan is no longer taken as a plane that cuts a cylinder in an ellipse.
const steepestPlane = 0.5

// setSlope takes the lidar's axes in the world's frame.
func (w *walk) setSlope(axes *[3]geom.Vec3) {
	normal := axes[2]
	slope := normal.XY().Scale(-1 / normal.Z)
	w.slope, w.steepness, w.stretch = pointOf(slope), float32(slope.Len()), float32(1/math.Abs(normal.Z))
	for i := range w.toPlane {
		w.toPlane[i] = pointOf(axes[i].XY().Add(slope.Scale(axes[i].Z)))
	}
}

// nearPlane reports whether a tilted 2D scan may meet a body. It passes over or under most.
func (s *Scanner) nearPlane(c Cylinder) bool {
	const rounding = 1e-3 // m
	at, normal, radius := s.origin.At, s.frame.Z, float64(c.Radius)+rounding
	centre := geom.Vec2{X: float64(c.X), Y: float64(c.Y)}.Sub(at.XY())
	along, half := normal.XY().Dot(centre), geom.Mul(float64(c.Top-c.Bottom), 0.5)
	apart := math.Abs(along+geom.Mul(normal.Z, float64(c.Bottom)+half-at.Z)) - math.Abs(geom.Mul(normal.Z, half))
	return apart <= geom.Mul(radius, math.Abs(normal.X)+math.Abs(normal.Y))+rounding
}

func (s *Scanner) cylinder(c Cylinder) {
	at, radius, b := s.origin.At, float64(c.Radius), &s.walk.solid
	b.centre, b.bottom, b.top = geom.Vec2{X: float64(c.X), Y: float64(c.Y)}.Sub(at.XY()), float64(c.Bottom)-at.Z, float64(c.Top)-at.Z
	switch b.clearance = b.centre.Dot(b.centre) - geom.Mul(radius, radius); {
	case b.top < 0:
		b.lid = b.top
	case b.bottom > 0:
		b.lid = b.bottom
	case b.clearance <= 0:
		return
	default:
		b.lid = math.NaN()
	}
	corner := geom.Vec2{X: radius, Y: radius}
	s.drawSolid(b.centre.Sub(corner), b.centre.Add(corner), s.Kernel.drawCylinder)
}

// Prism adds an upright, capped body to any scan. Its corners form a simple polygon in
// world coordinates. One that contains the origin is seen from the inside.
func (s *Scanner) Prism(corners []geom.Vec2, bottom, top float64) {
	at := s.origin.At
	if s.blind || len(corners) < 2 || s.level && !(bottom <= at.Z && at.Z <= top) {
		return
	}
	for _, corner := range corners {
		if !inWorld(corner.X) || !inWorld(corner.Y) {
			return
		}
	}
	if s.level {
		a := corners[len(corners)-1]
		for _, b := range corners {
			s.addSide(a.Sub(at.XY()), b.Sub(at.XY()))
			a = b
		}
		return
	}
	b := &s.walk.solid
	b.corners, b.bottom, b.top = append(b.corners[:0], corners[len(corners)-1].Sub(at.XY())), bottom-at.Z, top-at.Z
	for _, corner := range corners {
		b.corners = append(b.corners, corner.Sub(at.XY()))
	}
	s.orient()
	low, high := geom.Bounds(b.corners)
	if middle := pointOf(low.Add(high).Scale(0.5)); !s.walk.outsideSector(middle[0], middle[1], float32(high.Sub(low).Len()/2), float32(b.bottom), float32(b.top)) {
		s.drawSolid(low, high, s.Kernel.drawPrism)
	}
}

// addSide queues a segment, given relative to the origin, for a level scan.
func (s *Scanner) addSide(a, b geom.Vec2) {
	if s.sideCount == len(s.sides)*width {
		s.drawSides()
	}
	s.sides[s.sideCount/width].set(s.sideCount%width, segment{pointOf(a), pointOf(b)})
	s.sideCount++
}

func (s *Scanner) drawSides() {
	if s.sideCount == 0 {
		return
	}
	w, blocks := &s.walk, blocksFor(s.sideCount)
	s.sides[blocks-1].padFrom(s.sideCount - (blocks-1)*width)
	w.setOrigin(geom.Vec3{})
	w.reserve(0, blocks)
	for i := range blocks {
		w.leafQueue[i], w.leafRun[i] = leafChild(i), packRun(0, math.MaxUint16)
	}
	w.segments, w.leafCount, w.waveStart, s.sideCount = s.sides[:], blocks, 0, 0
	s.Kernel.surveySlice(w)
	s.Kernel.drawSlice(w)
}

// drawSolid finds the beams that may meet the walk's solid, which lies within that rectangle, and has a kernel try them.
func (s *Scanner) drawSolid(low, high geom.Vec2, draw func(*walk)) {
	w, b := &s.walk, &s.walk.solid
	bottom, top := max(b.bottom, -float64(w.reach)), min(b.top, float64(w.reach))
	if !(bottom <= top && inWorld(low.X) && inWorld(low.Y) && inWorld(high.X) && inWorld(high.Y)) {
		return
	}
	var centre, half [3]float32
	centre[0], half[0] = centreAndHalf(low.X, high.X)
	centre[1], half[1] = centreAndHalf(low.Y, high.Y)
	centre[2], half[2] = centreAndHalf(bottom, top)
	for band := 0; band < len(s.beams.rings); band += bandRings {
		s.setBand(band)
		if box := w.viewMeshBox(centre, half); box.distance < w.reach && box.rings != 0 && box.first <= box.last {
			b.firstGroup, b.lastGroup, b.rings, b.distance = int(box.first)/width, int(box.last)/width, box.rings, box.distance
			draw(w)
		}
	}
}
