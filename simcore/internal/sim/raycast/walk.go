package raycast

import (
	"math"
	"unsafe"

	"paddock/internal/spatial"
	"paddock/simcore/internal/sim/geom"
)

// width is how many boxes, primitives or columns are handled at once.
const width = 8

type lanes [width]float32

// blocksFor returns how many sets of lanes hold n things.
func blocksFor(n int) int { return (n + width - 1) / width }

const (
	// A mesh's survey has one row for each window of 1, 2, 4... columns. Two windows
	// cover a run of up to longestRun columns; a longer one is taken to be open.
	surveyLevels = 7
	longestRun   = 1 << surveyLevels
	// groupLevel is the row whose windows are as wide as a group.
	groupLevel = 3
	// noColumn stands in a slice's survey where no later column is open.
	noColumn = 1 << 20
)

// walk is everything that the kernels read and write. The assembly finds its fields by name.
//
// Angles here are in turns. A run of columns [first, last] starts below paddedColumns,
// and one that crosses the seam behind column 0 goes on counting past it.
type walk struct {
	// The origin is the sum of two parts, which keeps its precision far from the map's zero.
	originHigh, originLow [3]float32
	// rotation leads from the world to the lidar's frame, where column 0 is along +X.
	// For boxes it is taken in two parts, so that a level lidar does not inflate them:
	// tilt, and then twist about Z.
	rotation, tilt, absTilt [3][3]float32
	twist                   float32
	// sectorSides are the inward normals of two planes between which all beams lie. They are zero if there are none.
	sectorSides [2][3]float32

	reach float32 // the maximum range in metres, which is the depth of a beam that has hit nothing

	groups                                    []columnGroup
	columnsPerTurn, lastColumn, paddedColumns float32
	columns                                   int
	// A level 2D scan works in the world's frame, where these are its columns' directions.
	worldCos, worldSin                 []float32
	headingCos, headingSin, levelTwist float32
	// On a slope, those are the directions as seen from above. These are how far a beam goes outwards for a metre of height, and its length for a metre outwards.
	worldCot, worldSec []float32
	// The scan's plane rises by slope along X and Y, and by at most steepness. ToPlane leads from a point's X and Y to those
	// in the lidar's frame, and lengthens nothing by more than stretch.
	slope              [2]float32
	toPlane            [2][2]float32
	steepness, stretch float32

	// The band of rings that is being walked.
	rings                               []ring
	ringGroups                          []ringGroup
	steepRings                          uint32
	ringsPerTurn, lowestRing, ringCount float32
	depth                               []lanes // group after group, and in each, ring after ring
	ranges                              []float32

	// hits lies beside depth, with the triangle that each beam or pixel has met: firstHit, plus eight for each leaf, plus its lane. It is nil for a scan that does not identify.
	hits     [][width]uint32
	firstHit uint32
	// Intensities lie ring after ring, with whole groups in each.
	surfaces    Surfaces
	intensities []byte

	// A picture's depths are inverses, and lie group after group of columns, in each row after row. See Lens for the rest.
	left                    []lanes
	up                      []float32
	axes                    [2]imageAxis
	tileShift, groupStride  int
	tolerance, inverseReach float32
	// For each group: the least inverse depth of each tile, and the tiles that have been drawn in since that was found.
	farthest [][bandRings]float32
	drawn    []uint32

	// The present wave. Whatever is not yet drawn lies beyond waveStart.
	waveStart, waveEnd float32
	// survey holds, for a slice, the first open column from each column on. For a mesh it
	// holds surveyLevels rows, each with the rings that are open in a window from each column on.
	survey    []uint32
	surveyRow int
	// groupSurvey starts at the row of groupLevel, and liveRings has every ring that the last survey found open anywhere.
	groupSurvey []uint32
	liveRings   uint32

	nodes     []node
	segments  []segmentBlock
	cuts      []segmentBlock // see drawCut
	chains    []chain
	triangles []triangleBlock

	// Of a crowd's spans, the cylinders that come within a distance are picked to be drawn.
	crowd     *Crowd
	spans     []Span
	within    float32
	near      Crowd
	nearCount int
	solid     solid

	// The lists have spare entries, because a kernel may store whole vectors and look ahead.
	nodeQueue, leafQueue []child
	leafRun, leafRings   []uint32 // a run is first | last<<16; in place of rings, the assembly keeps a slice's leaf's distance
	// The leaves of one kind, while they are drawn.
	pickedLeaf, wideLeaf             []child
	pickedRun, pickedRings           []uint32
	nodeCount, leafCount, laterCount int
	// While a mesh's leaves are drawn: how many are narrow, how many have been prefetched, and how many there are.
	pickedCount, fetched, fetchEnd int //nolint:unused // The assembly uses them.
	// Boxes deferred to a later wave.
	laterChild           []child
	laterDistance        []float32
	laterRun, laterRings []uint32

	// See Noise. The length of noisy is a multiple of width.
	noisy, draws       []float32
	sigma, least, most float32

	// Where the assembly prepares a batch of primitives; asmgen knows the sizes.
	scratch                        [450]lanes  //nolint:unused // see above
	jobs                           [512]uint32 //nolint:unused // see above
	sides, firstLinks, secondLinks [512]uint32 //nolint:unused // see above
	spill                          lanes       //nolint:unused // see above
}

// waveSchedule sets how a walk's waves grow. Thin waves cull more, but each needs its own survey step.
type waveSchedule struct {
	first  float32 // metres
	growth float32
	// After a wave that reached fewer than few leaves, the next grows by leap instead.
	few  int
	leap float32
}

var (
	sliceWaves = waveSchedule{first: 4, growth: 1.75}
	planeWaves = waveSchedule{first: 2, growth: 1.3, few: 24, leap: 1.6}
	meshWaves  = waveSchedule{first: 1.5, growth: 1.17, few: 24, leap: 1.45}
)

// waveOverlap keeps a beam open whose depth is within rounding of the wave's start.
const waveOverlap = 1 - 1e-5

// run walks a tree from near to far.
func (w *walk) run(t *tree, do steps, p waveSchedule) {
	if len(t.nodes) == 0 {
		return
	}
	w.reserve(len(t.nodes), t.leaves)
	w.nodes = t.nodes
	w.nodeQueue[0], w.nodeCount, w.laterCount = 0, 1, 0
	w.waveStart, w.waveEnd = 0, p.first
	do.survey(w)
	for {
		do.advance(w)
		growth := p.growth
		if w.leafCount < p.few {
			growth = p.leap
		}
		if do.cut != nil {
			w.drawCut(do)
		} else {
			do.draw(w)
		}
		if w.laterCount == 0 {
			return
		}
		w.nodeCount = 0
		w.waveStart, w.waveEnd = w.waveEnd*waveOverlap, w.waveEnd*growth
		do.survey(w)
	}
}

// drawCut draws the leaves in the queue by way of their segments in the scan's plane, which are relative to the origin.
func (w *walk) drawCut(do steps) {
	w.cuts = aligned(w.cuts, w.leafCount+width)
	w.segments = w.cuts
	do.cut(w)
	for i := range w.leafCount {
		w.leafQueue[i] = leafChild(i)
	}
	origin := w.originHigh
	w.originHigh = [3]float32{}
	do.draw(w)
	w.originHigh = origin
}

// reserve makes the lists long enough for a walk that reaches the whole of a tree.
func (w *walk) reserve(nodes, leaves int) {
	const spare = 8 * width
	w.nodeQueue = resized(w.nodeQueue, nodes+spare)
	if n := leaves + spare; len(w.leafQueue) < n {
		w.leafQueue, w.leafRun, w.leafRings = make([]child, n), make([]uint32, n), make([]uint32, n)
		w.pickedLeaf, w.pickedRun, w.pickedRings = make([]child, n), make([]uint32, n), make([]uint32, n)
		w.wideLeaf = make([]child, n)
	}
	if all := nodes + leaves + spare; len(w.laterChild) < all {
		w.laterChild, w.laterDistance = make([]child, all), make([]float32, all)
		w.laterRun, w.laterRings = make([]uint32, all), make([]uint32, all)
	}
}

// resized returns a slice of length n with any contents, reusing s if it can.
func resized[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n)
	}
	return s[:n]
}

// aligned is resized for a slice that starts a line of the cache, so that no vector lies in two.
func aligned[T any](s []T, n int) []T {
	if cap(s) >= n {
		return s[:n]
	}
	const line = 64
	size := int(unsafe.Sizeof(s[0]))
	s = make([]T, n+line/size)
	return s[int(-uintptr(unsafe.Pointer(&s[0]))%line)/size:][:n]
}

func (w *walk) setOrigin(at geom.Vec3) {
	for axis, x := range [3]float64{at.X, at.Y, at.Z} {
		w.originHigh[axis] = float32(x)
		w.originLow[axis] = float32(x - float64(w.originHigh[axis]))
	}
}

func toFloat32(v geom.Vec3) [3]float32 { return [3]float32{float32(v.X), float32(v.Y), float32(v.Z)} }

// setHeading points column 0 along heading. It sets only what a level 2D scan uses.
func (w *walk) setHeading(heading float64) {
	sin, cos := geom.SinCos(heading)
	turns := heading / (-2 * math.Pi)
	w.headingCos, w.headingSin, w.levelTwist = float32(cos), float32(sin), float32(turns-math.Floor(turns))
}

// setAxes takes the lidar's axes in the world's frame.
func (w *walk) setAxes(frame spatial.Transform) {
	x, y, z := frame.X, frame.Y, frame.Z
	w.rotation, w.solid.axes = [3][3]float32{toFloat32(x), toFloat32(y), toFloat32(z)}, [3]geom.Vec3{x, y, z}
	// Twist so that a level axis of the world stays an axis: X, unless the lidar's Z is near it.
	twist := geom.Atan2(y.X, x.X)
	if math.Abs(z.X) > math.Abs(z.Y) {
		twist = geom.Atan2(y.Y, x.Y)
	}
	frame.RotateZ(twist)
	w.twist = float32(twist / (2 * math.Pi))
	w.setTilt(frame)
}

func (w *walk) setTilt(frame spatial.Transform) {
	w.tilt = [3][3]float32{toFloat32(frame.X), toFloat32(frame.Y), toFloat32(frame.Z)}
	for i, row := range w.tilt {
		w.absTilt[i] = [3]float32{abs(row[0]), abs(row[1]), abs(row[2])}
	}
}
