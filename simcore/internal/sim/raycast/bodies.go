package raycast

import (
	"math"
	"math/bits"

	"paddock/simcore/internal/sim/geom"
)

// Cylinder is an upright, capped body, such as a robot or a person, in world coordinates.
type Cylinder struct{ X, Y, Radius, Bottom, Top float32 }

// Cylinders adds bodies to any scan. They may come in any order, and be out of range.
// One that contains the origin is ignored.
func (s *Scanner) Cylinders(bodies []Cylinder) {
	if s.blind || len(bodies) == 0 {
		return
	}
	if s.level {
		s.walk.setOrigin(s.origin.At)
		s.drawCylinders(bodies, s.Kernel.discs)
		return
	}
	x, y, z := s.orient()
	axes, flat := &[3]geom.Vec3{x, y, z}, s.beams.pattern.Rings == 1 && s.beams.pattern.ElevationMin == 0
	if s.inSlopingPlane() && math.Abs(z.Z) >= steepestPlane {
		s.walk.setSlope(axes)
		s.Kernel.lean(&s.walk)
		s.drawCylinders(bodies, s.Kernel.slopedCylinders)
		return
	}
	for _, c := range bodies {
		if !flat || s.nearPlane(c, z) {
			s.cylinder(c, axes, flat)
		}
	}
}

// steepestPlane is the cosine of the tilt beyond which a 2D scan is no longer taken as a plane that cuts a cylinder in an ellipse.
const steepestPlane = 0.5

func (s *Scanner) drawCylinders(bodies []Cylinder, draw func(*walk)) {
	if s.walk.cylinders = bodies; len(bodies) < width {
		clear(s.fewCylinders[copy(s.fewCylinders[:], bodies):])
		s.walk.cylinders = s.fewCylinders[:]
	}
	draw(&s.walk)
}

// setSlope takes the lidar's axes in the world's frame.
func (w *walk) setSlope(axes *[3]geom.Vec3) {
	normal := axes[2]
	slope := normal.XY().Scale(-1 / normal.Z)
	w.slope, w.steepness, w.stretch = pointOf(slope), float32(slope.Len()), float32(1/math.Abs(normal.Z))
	for i := range w.toPlane {
		w.toPlane[i] = pointOf(axes[i].XY().Add(slope.Scale(axes[i].Z)))
	}
}

// nearPlane reports whether a tilted 2D scan, whose plane has that normal, may meet a body. It passes over or under most.
func (s *Scanner) nearPlane(c Cylinder, normal geom.Vec3) bool {
	const rounding = 1e-3 // m
	at, radius := s.origin.At, float64(c.Radius)+rounding
	centre, reach := geom.Vec2{X: float64(c.X), Y: float64(c.Y)}.Sub(at.XY()), float64(s.walk.reach)+radius
	along, half := normal.XY().Dot(centre), geom.Mul(float64(c.Top-c.Bottom), 0.5)
	apart := math.Abs(along+geom.Mul(normal.Z, float64(c.Bottom)+half-at.Z)) - math.Abs(geom.Mul(normal.Z, half))
	return centre.Dot(centre) <= geom.Mul(reach, reach) && apart <= geom.Mul(radius, math.Abs(normal.X)+math.Abs(normal.Y))+rounding
}

func (s *Scanner) cylinder(c Cylinder, axes *[3]geom.Vec3, flat bool) {
	at, radius := s.origin.At, float64(c.Radius)
	centre := geom.Vec2{X: float64(c.X), Y: float64(c.Y)}.Sub(at.XY())
	bottom, top := float64(c.Bottom)-at.Z, float64(c.Top)-at.Z
	clearance := centre.Dot(centre) - geom.Mul(radius, radius)
	if radius <= 0 || clearance <= 0 && bottom <= 0 && top >= 0 {
		return
	}
	hit := func(d geom.Vec3) (float64, geom.Vec3) {
		level, along := d.XY().Dot(d.XY()), d.XY().Dot(centre)
		discriminant := geom.Mul(along, along) - geom.Mul(level, clearance)
		if discriminant < 0 {
			return miss, upright
		}
		root := math.Sqrt(discriminant)
		enter, leave := (along-root)/level, (along+root)/level
		switch z := geom.Mul(enter, d.Z); {
		case enter >= 0 && bottom <= z && z <= top:
			return enter, geom.Vec3{X: geom.Mul(enter, d.X) - centre.X, Y: geom.Mul(enter, d.Y) - centre.Y}
		case top < 0 && enter <= top/d.Z && top/d.Z <= leave:
			return top / d.Z, upright
		case bottom > 0 && enter <= bottom/d.Z && bottom/d.Z <= leave:
			return bottom / d.Z, upright
		}
		return miss, upright
	}
	if corner := (geom.Vec2{X: radius, Y: radius}); !flat || !s.castInPlane(centre, radius, axes, hit) {
		s.castAt(centre.Sub(corner), centre.Add(corner), bottom, top, axes, hit)
	}
}

// castInPlane is castAt for a tilted 2D scan and an upright cylinder, which cuts its plane in an ellipse.
// That takes far fewer beams than a box. It reports false, and does nothing, if the plane is steep or the ellipse very near.
func (s *Scanner) castInPlane(centre geom.Vec2, radius float64, axes *[3]geom.Vec3, hit hitTest) bool {
	const rounding = 1e-3 // m and rad
	w, normal := &s.walk, axes[2]
	if math.Abs(normal.Z) < steepestPlane {
		return false
	}
	middle := geom.Vec3{X: centre.X, Y: centre.Y, Z: -normal.XY().Dot(centre) / normal.Z}
	at, extent := geom.Vec2{X: middle.Dot(axes[0]), Y: middle.Dot(axes[1])}, radius/math.Abs(normal.Z)+rounding
	distance := at.Len()
	if !(distance > geom.Mul(1.2, extent)) {
		return false
	}
	s.setBand(0)
	bearing, step, nearest := geom.Atan2(at.Y, at.X), s.beams.pattern.AngleStep, float32(distance-extent)
	half := extent/math.Sqrt(geom.Mul(distance+extent, distance-extent)) + rounding // a tangent is more than its angle
	for _, angle := range [2]float64{bearing, bearing + 2*math.Pi} {
		first, last := max(math.Ceil((angle-half)/step), 0), min(math.Floor((angle+half)/step), float64(w.columns-1))
		for ; first <= last; first++ {
			group, lane := int(first)/width, int(first)%width
			if w.depth[group][lane] > nearest {
				direction := axes[0].Scale(float64(w.groups[group].cos[lane])).Add(axes[1].Scale(float64(w.groups[group].sin[lane])))
				t, normal := hit(direction)
				s.keepBody(group, lane, float32(min(t, 2*maxCoordinate)), direction, normal)
			}
		}
	}
	return true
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
	low, high := corners[0], corners[0]
	for _, c := range corners {
		low = geom.Vec2{X: min(low.X, c.X), Y: min(low.Y, c.Y)}
		high = geom.Vec2{X: max(high.X, c.X), Y: max(high.Y, c.Y)}
	}
	x, y, z := s.orient()
	bottom, top = bottom-at.Z, top-at.Z
	s.castAt(low.Sub(at.XY()), high.Sub(at.XY()), bottom, top, &[3]geom.Vec3{x, y, z}, func(d geom.Vec3) (float64, geom.Vec3) {
		return prismRange(corners, at.XY(), bottom, top, d)
	})
}

// prismRange follows the beam's line across the polygon. Each crossing is a hit if it
// is at the prism's height, and a cap is hit if an odd number of crossings lie before it.
func prismRange(corners []geom.Vec2, from geom.Vec2, bottom, top float64, d geom.Vec3) (float64, geom.Vec3) {
	nearest, normal, level := miss, upright, d.XY().Dot(d.XY())
	caps, inside := [2]float64{bottom / d.Z, top / d.Z}, [2]bool{}
	a := corners[len(corners)-1].Sub(from)
	for _, corner := range corners {
		b := corner.Sub(from)
		if sideA, sideB := d.XY().Cross(a), d.XY().Cross(b); (sideA < 0) != (sideB < 0) {
			t := d.XY().Dot(a.Add(b.Sub(a).Scale(sideA/(sideA-sideB)))) / level
			if z := geom.Mul(t, d.Z); t >= 0 && bottom <= z && z <= top && t < nearest {
				nearest, normal = t, geom.Vec3{X: b.Y - a.Y, Y: a.X - b.X}
			}
			inside = [2]bool{inside[0] != (t < caps[0]), inside[1] != (t < caps[1])}
		}
		a = b
	}
	for i, t := range caps {
		if inside[i] && t >= 0 && t < nearest {
			nearest, normal = t, upright
		}
	}
	return nearest, normal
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

const miss = math.MaxFloat64

var upright = geom.Vec3{Z: 1}

// hitTest gets a beam's direction in the world. It returns how many of those lie before a body, which is
// miss or negative if the beam meets none, and the normal there, of any length.
type hitTest func(direction geom.Vec3) (t float64, normal geom.Vec3)

// outsideSector reports whether a box, given relative to the origin, lies wholly beyond a side of the sector. Most do in a sweep's.
func (s *Scanner) outsideSector(low, high geom.Vec3) bool {
	const rounding = 0.01                        // m
	centre, size := low.Add(high), high.Sub(low) // both doubled
	for _, side := range &s.sectorSides {
		if side.Dot(centre)+size.Dot(geom.Vec3{X: math.Abs(side.X), Y: math.Abs(side.Y), Z: math.Abs(side.Z)}) < -rounding {
			return true
		}
	}
	return false
}

// castAt tries each beam that may meet a box, given relative to the origin.
func (s *Scanner) castAt(low, high geom.Vec2, bottom, top float64, axes *[3]geom.Vec3, hit hitTest) {
	w := &s.walk
	bottom, top = max(bottom, -float64(w.reach)), min(top, float64(w.reach))
	if !(bottom <= top && inWorld(low.X) && inWorld(low.Y) && inWorld(high.X) && inWorld(high.Y)) {
		return
	}
	if s.outsideSector(geom.Vec3{X: low.X, Y: low.Y, Z: bottom}, geom.Vec3{X: high.X, Y: high.Y, Z: top}) {
		return
	}
	var centre, half [3]float32
	centre[0], half[0] = centreAndHalf(low.X, high.X)
	centre[1], half[1] = centreAndHalf(low.Y, high.Y)
	centre[2], half[2] = centreAndHalf(bottom, top)
	for band := 0; band < len(s.beams.rings); band += bandRings {
		s.setBand(band)
		box := w.viewMeshBox(centre, half)
		if box.distance >= w.reach || box.rings == 0 {
			continue
		}
		for i := box.first; i <= box.last; i++ {
			column := w.unwrap(i)
			if column >= w.columns {
				continue
			}
			group, lane := column/width, column%width
			outwards := axes[0].Scale(float64(w.groups[group].cos[lane])).Add(axes[1].Scale(float64(w.groups[group].sin[lane])))
			for rings := box.rings; rings != 0; rings &= rings - 1 {
				r := bits.TrailingZeros32(rings)
				if at := group*len(w.rings) + r; w.depth[at][lane] > box.distance {
					direction := outwards.Add(axes[2].Scale(float64(w.rings[r].tan)))
					t, normal := hit(direction)
					s.keepBody(at, lane, float32(min(t, 2*maxCoordinate)*float64(w.rings[r].sec)), direction, normal)
				}
			}
		}
	}
}
