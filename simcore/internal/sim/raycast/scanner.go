package raycast

import (
	"math"

	"paddock/internal/spatial"
	"paddock/simcore/internal/sim/geom"
)

// maxCoordinate, in metres, keeps products of coordinates finite in float32.
// Nothing is seen beyond it, or from beyond it.
const maxCoordinate = 1e9

// inWorld is false for NaN too.
func inWorld(x float64) bool { return math.Abs(x) <= maxCoordinate }

// Origin is a lidar's place in the world. It is turned by Roll about X, then by
// Pitch about Y, then by Yaw about Z, in radians.
type Origin struct {
	At               geom.Vec3
	Roll, Pitch, Yaw float64
	// OnSlope says that the ground tilts it. A 2D scan then meets triangles and cylinders much as a level one does, which is far
	// quicker. One that only its mount tilts keeps to the arithmetic of 3D, since a recording must always give the same readings.
	OnSlope bool
}

// Scanner is one goroutine's scratch space. A scan is a call to Begin, calls that add
// what there is to see, in any order, and a call to Ranges. The zero value is ready,
// and once it has scanned its largest pattern and map it allocates nothing.
type Scanner struct {
	// Kernel may be one of [Kernels]. Begin replaces nil with the fastest.
	Kernel *Kernel

	// Identify prepares a scan for calls to Intensities, at some cost. It then takes a mesh, and no slice.
	Identify bool

	beams      *Beams
	firstAngle float64 // rad: of the sector's first column
	origin     Origin
	frame      spatial.Transform // of the first column, once it is oriented
	oriented   bool
	level      bool // a 2D scan that is parallel to the floor
	blind      bool // the origin or the range makes no sense, so every beam misses

	depth  []lanes // band after band
	ranges []float32
	hits   [][width]uint32

	// The sides of prisms in a level scan wait here to be drawn together.
	sides     [16]segmentBlock
	sideCount int

	// Cylinders puts its bodies here.
	given     Crowd
	givenSpan [1]Span

	walk walk
}

// sees is false if the origin or the range makes no sense.
func (o *Origin) sees(maxRange float64) bool {
	return maxRange > 0 && inWorld(o.At.X) && inWorld(o.At.Y) && inWorld(o.At.Z) && inWorld(o.Roll) && inWorld(o.Pitch) && inWorld(o.Yaw)
}

// Begin starts a scan in which every beam misses. A hit counts up to maxRange metres.
func (s *Scanner) Begin(b *Beams, o Origin, maxRange float64) {
	s.BeginSector(b, 0, b.pattern.Columns, o, maxRange)
}

// BeginSector is Begin for a scan of only count columns, from the first on.
func (s *Scanner) BeginSector(b *Beams, first, count int, o Origin, maxRange float64) {
	if s.Kernel == nil {
		s.Kernel = fastest
	}
	p, w := &b.pattern, &s.walk
	s.origin, s.sideCount, s.oriented = o, 0, false
	s.level = p.Rings == 1 && p.ElevationMin == 0 && o.Roll == 0 && o.Pitch == 0 && !s.Identify
	w.reach = 0
	if s.blind = !o.sees(maxRange); !s.blind {
		w.reach = math.Nextafter32(float32(min(maxRange, maxCoordinate)), inf)
	}
	if s.beams != b || w.columns != count {
		s.setBeams(b, count)
	}
	if s.Identify {
		s.hits = resized(s.hits, len(s.depth))
	}
	s.firstAngle = p.AngleMin + geom.Mul(float64(first), p.AngleStep)
	for ring := 0; ring < p.Rings; ring += bandRings {
		s.setBand(ring)
		s.Kernel.clear(w)
	}
	if s.level && !s.blind {
		w.setHeading(o.Yaw + s.firstAngle)
		s.Kernel.turn(w)
	}
}

func (s *Scanner) setBeams(b *Beams, columns int) {
	p, w, groups := &b.pattern, &s.walk, blocksFor(columns)
	s.beams = b
	s.depth = aligned(s.depth, groups*p.Rings+2) // a kernel may read a whole vector from any column
	s.ranges = resized(s.ranges, columns*p.Rings+width)
	w.groups, w.columns = b.groups[:groups], columns
	w.columnsPerTurn, w.ringsPerTurn = float32(2*math.Pi/p.AngleStep), float32(2*math.Pi/p.ElevationStep)
	w.lastColumn, w.paddedColumns = float32(columns-1), float32(groups*width)
	for _, list := range [...]*[]float32{&w.worldCos, &w.worldSin, &w.worldCot, &w.worldSec} {
		*list = aligned(*list, (groups+1)*width)[:groups*width]
	}
	w.surveyRow = groups*width + longestRun
	w.survey = aligned(w.survey, (surveyLevels+1)*w.surveyRow)
	w.groupSurvey = w.survey[groupLevel*w.surveyRow:]
}

// setBand points the walk at the band that starts with the given ring.
func (s *Scanner) setBand(ring int) {
	b, w := s.beams, &s.walk
	end := min(ring+bandRings, len(b.rings))
	w.rings, w.ringCount = b.rings[ring:end], float32(end-ring)
	w.ringGroups, w.steepRings = b.ringGroups[ring/width:blocksFor(end)], b.steepRings[ring/bandRings]
	w.lowestRing = float32(b.pattern.elevation(ring) / (2 * math.Pi))
	w.depth = s.depth[ring*len(w.groups) : end*len(w.groups)]
	if w.hits = nil; s.Identify {
		w.hits = s.hits[ring*len(w.groups):]
	}
	w.ranges = s.ranges[ring*w.columns:]
}

// orient sets the walk to the lidar's frame.
func (s *Scanner) orient() {
	if !s.oriented {
		s.frame, s.oriented = s.origin.Frame(), true
		s.frame.RotateZ(s.firstAngle)
		s.walk.setAxes(s.frame)
		s.walk.sectorSides = [2][3]float32{}
		if span := geom.Mul(float64(s.walk.columns-1), s.beams.pattern.AngleStep); span < math.Pi {
			sin, cos := geom.SinCos(span)
			s.walk.sectorSides = [2][3]float32{toFloat32(s.frame.Y), toFloat32(s.frame.X.Scale(sin).Sub(s.frame.Y.Scale(cos)))}
		}
	}
	s.walk.setOrigin(s.origin.At)
}

// Slice adds a map's slice to the scan, which must be 2D and level: one ring at
// elevation 0, no roll and no pitch. The origin's height is not looked at.
func (s *Scanner) Slice(m *Slice) {
	if s.blind {
		return
	}
	if !s.level {
		panic("raycast: a slice serves only level 2D scans; use a mesh")
	}
	s.walkSlice(m, s.origin.At)
}

func (s *Scanner) walkSlice(m *Slice, from geom.Vec3) {
	s.walk.setOrigin(from.Sub(geom.Vec3{X: m.zero.X, Y: m.zero.Y}))
	s.walk.segments, s.walk.chains = m.blocks, m.chains
	s.walk.run(&m.tree, steps{survey: s.Kernel.surveySlice, advance: s.Kernel.advanceSlice, draw: s.Kernel.drawSlice}, sliceWaves)
}

// Mesh adds a whole map to a scan of any pattern and mounting.
func (s *Scanner) Mesh(m *Mesh) {
	if s.blind {
		return
	}
	s.orient()
	s.walk.triangles = m.blocks
	if s.inSlopingPlane() {
		s.walk.setHeading(0)
		s.Kernel.turn(&s.walk)
		s.walk.run(&m.tree, steps{s.Kernel.surveySlice, s.Kernel.advancePlane, s.Kernel.cutLeaves, s.Kernel.drawSlice}, planeWaves)
		return
	}
	do := steps{survey: s.Kernel.surveyMesh, advance: s.Kernel.advanceMesh, draw: s.Kernel.drawMesh}
	if s.Identify {
		do.draw = s.Kernel.drawIdentifyingMesh
	}
	for ring := 0; ring < len(s.beams.rings); ring += bandRings {
		s.setBand(ring)
		s.walk.liveRings = math.MaxUint32 >> (bandRings - len(s.walk.rings))
		for group := range s.walk.groups { // A survey skips the groups that the last one found closed.
			s.walk.groupSurvey[group*width] = s.walk.liveRings
		}
		s.walk.run(&m.tree, do, meshWaves)
	}
}

// inSlopingPlane reports whether it is a 2D scan that the ground tilts, and that needs only ranges.
func (s *Scanner) inSlopingPlane() bool {
	return s.origin.OnSlope && s.beams.pattern.Rings == 1 && s.beams.pattern.ElevationMin == 0 && !s.Identify && !s.level
}

// Ranges ends the scan. It returns metres, ring after ring, lowest first, with +Inf for
// a miss. The caller may modify the result, which is valid until the next Begin.
func (s *Scanner) Ranges() []float32 {
	s.drawSides()
	p := &s.beams.pattern
	for ring := 0; ring < p.Rings; ring += bandRings {
		s.setBand(ring)
		s.Kernel.finish(&s.walk)
	}
	n := s.walk.columns * p.Rings
	return s.ranges[:n:n]
}
