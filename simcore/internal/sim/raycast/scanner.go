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
}

// Scanner is one goroutine's scratch space. A scan is a call to Begin, calls that add
// what there is to see, in any order, and a call to Ranges. The zero value is ready,
// and once it has scanned its largest pattern and map it allocates nothing.
type Scanner struct {
	// Kernel may be one of [Kernels]. Begin replaces nil with the fastest.
	Kernel *Kernel

	beams  *Beams
	origin Origin
	level  bool // a 2D scan that is parallel to the floor
	blind  bool // the origin or the range makes no sense, so every beam misses

	depth  []lanes // band after band
	ranges []float32

	// The sides of prisms in a level scan wait here to be drawn together.
	sides        [16]segmentBlock
	sideCount    int
	cylinderTail [width]Cylinder

	walk walk
}

// Begin starts a scan in which every beam misses. A hit counts up to maxRange metres.
func (s *Scanner) Begin(b *Beams, o Origin, maxRange float64) {
	if s.Kernel == nil {
		s.Kernel = fastest
	}
	p, w := &b.pattern, &s.walk
	s.origin, s.sideCount = o, 0
	s.level = p.Rings == 1 && p.ElevationMin == 0 && o.Roll == 0 && o.Pitch == 0
	s.blind = !(maxRange > 0 && inWorld(o.At.X) && inWorld(o.At.Y) && inWorld(o.At.Z) &&
		inWorld(o.Roll) && inWorld(o.Pitch) && inWorld(o.Yaw))
	w.reach = 0
	if !s.blind {
		w.reach = math.Nextafter32(float32(min(maxRange, maxCoordinate)), inf)
	}
	if s.beams != b {
		s.setBeams(b)
	}
	for ring := 0; ring < p.Rings; ring += bandRings {
		s.setBand(ring)
		s.Kernel.clear(w)
	}
	if s.level && !s.blind {
		w.setHeading(o.Yaw + p.AngleMin)
		s.Kernel.turn(w)
	}
}

func (s *Scanner) setBeams(b *Beams) {
	p, w := &b.pattern, &s.walk
	s.beams = b
	s.depth = resized(s.depth, len(b.groups)*p.Rings+1) // a kernel may read a whole vector from any column
	s.ranges = resized(s.ranges, p.Columns*p.Rings+width)
	w.groups, w.columns = b.groups, p.Columns
	w.columnsPerTurn, w.ringsPerTurn = float32(2*math.Pi/p.AngleStep), float32(2*math.Pi/p.ElevationStep)
	w.lastColumn, w.paddedColumns = float32(p.Columns-1), float32(len(b.groups)*width)
	w.worldCos, w.worldSin = resized(w.worldCos, len(b.groups)*width), resized(w.worldSin, len(b.groups)*width)
	w.surveyRow = len(b.groups)*width + longestRun
	w.survey = resized(w.survey, (surveyLevels+1)*w.surveyRow)
}

// setBand points the walk at the band that starts with the given ring.
func (s *Scanner) setBand(ring int) {
	b, w := s.beams, &s.walk
	end := min(ring+bandRings, len(b.rings))
	w.rings, w.ringCount = b.rings[ring:end], float32(end-ring)
	w.ringGroups, w.steepRings = b.ringGroups[ring/width:blocksFor(end)], b.steepRings[ring/bandRings]
	w.lowestRing = float32(b.pattern.elevation(ring) / (2 * math.Pi))
	w.depth = s.depth[ring*len(b.groups) : end*len(b.groups)]
	w.ranges = s.ranges[ring*w.columns:]
}

// orient sets the walk to the lidar's frame, and returns the lidar's axes in the world's frame.
func (s *Scanner) orient() (x, y, z geom.Vec3) {
	frame := spatial.Identity
	frame.RotateZ(s.origin.Yaw)
	frame.RotateY(s.origin.Pitch)
	frame.RotateX(s.origin.Roll)
	frame.RotateZ(s.beams.pattern.AngleMin)
	s.walk.setOrigin(s.origin.At)
	s.walk.setAxes(frame)
	return frame.X, frame.Y, frame.Z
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
	s.walk.setOrigin(s.origin.At.Sub(geom.Vec3{X: m.zero.X, Y: m.zero.Y}))
	s.walk.segments, s.walk.chains = m.blocks, m.chains
	s.walk.run(&m.tree, &s.Kernel.slice, sliceWaves)
}

// Mesh adds a whole map to a scan of any pattern and mounting.
func (s *Scanner) Mesh(m *Mesh) {
	if s.blind {
		return
	}
	s.orient()
	s.walk.triangles = m.blocks
	for ring := 0; ring < len(s.beams.rings); ring += bandRings {
		s.setBand(ring)
		s.walk.run(&m.tree, &s.Kernel.mesh, meshWaves)
	}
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
	n := p.Columns * p.Rings
	return s.ranges[:n:n]
}
