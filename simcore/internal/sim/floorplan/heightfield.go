package floorplan

import (
	"cmp"
	"math"
	"slices"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
)

const (
	// A face is a wall if it is steeper than 60 degrees, whose tangent squared this is.
	wallSlopeSquared = 3
	// samplesPerCell bounds the mean number of surfaces over a cell. A map with more gets larger cells.
	samplesPerCell = 3
	// wallVisits bounds likewise how many walls pass through a cell.
	wallVisits = 20
	// A level or upright face that is longer than backdropSize (m) is a ground plane or its side. If such
	// faces reach backdropMargin (m) past all others, only those others are sampled, and sampledMargin (m) round them.
	backdropSize, backdropMargin, sampledMargin = 100, 60, 3
	// planeFace stands for the plane of a map that has only walls.
	planeFace = -1
	// riseUnit (m) is that of a sample's wall.
	riseUnit = 1e-4
)

// heightfield lists, for the centre of each cell, every surface that lies over it.
type heightfield struct {
	raster
	source *scene.Map
	// Faces that lie wholly above ceiling are left out.
	ceiling float32
	// backdrop says that faces go on beyond the raster.
	backdrop bool
	starts   []int32  // Cell i has samples[starts[i]:starts[i+1]], from the lowest up.
	samples  []sample // Their indices name them everywhere.
	// walls holds, for each sample, how far above it a wall in its cell reaches that a body there would meet.
	walls    []uint16
	wallTops []float32 // For each cell, the top of its highest wall.
	wallArea float64   // Of all walls, in square metres.
}

type sample struct {
	z float32
	// face is an index into the map's triangles, plus downward if the face looks down; or planeFace.
	face int32
}

// downward sorts a face that looks down after one that it lies on, as a crate's bottom on the floor.
const downward = 1 << 30

func (s sample) looksDown() bool { return s.face >= downward }

//go:norace
func compareSamples(a, b sample) int {
	if a.z != b.z {
		return cmp.Compare(a.z, b.z)
	}
	return int(a.face - b.face)
}

// normal points out of a triangle's front, and is twice as long as its area.
func normal(t *geom.Triangle) geom.Vec3 {
	return t[1].Vec3().Sub(t[0].Vec3()).Cross(t[2].Vec3().Sub(t[0].Vec3()))
}

func isWall(n geom.Vec3) bool {
	return n.XY().Dot(n.XY()) >= geom.Mul(wallSlopeSquared, geom.Mul(n.Z, n.Z))
}

// gradient is the rise for each metre along X and Y of a face that is not upright.
func gradient(n geom.Vec3) geom.Vec2 { return n.XY().Scale(-1 / n.Z) }

// heightOn returns the height of a face's plane over a point.
func heightOn(t *geom.Triangle, slope, at geom.Vec2) float64 {
	return float64(t[0][2]) + slope.Dot(at.Sub(t[0].Vec3().XY()))
}

// newHeightfield samples a map on at most about maxCells cells, for bodies of that height.
func newHeightfield(m *scene.Map, maxCells, bodyHeight, ceiling float64) *heightfield {
	h := &heightfield{source: m, ceiling: float32(ceiling)}
	h.chooseCells(maxCells)
	h.sampleFaces()
	h.traceWalls(bodyHeight)
	return h
}

func (h *heightfield) leavesOut(t *geom.Triangle) bool {
	return t[0][2] > h.ceiling && t[1][2] > h.ceiling && t[2][2] > h.ceiling
}

func (h *heightfield) chooseCells(maxCells float64) {
	m := h.source
	area, extent, surface, wallSpan := box{m.Min.XY(), m.Max.XY()}, emptyBox(), 0.0, 0.0
	var long []*geom.Triangle
	for i := range m.Triangles {
		t := &m.Triangles[i]
		if h.leavesOut(t) {
			continue
		}
		b, n := triangleBounds(t), normal(t)
		wall := isWall(n)
		if wall {
			h.wallArea, wallSpan = h.wallArea+geom.Mul(n.Len(), 0.5), wallSpan+min(b.max.X-b.min.X+b.max.Y-b.min.Y, 10*backdropSize)
		}
		if max(b.max.X-b.min.X, b.max.Y-b.min.Y) > backdropSize && (wall || n.XY() == geom.Vec2{}) {
			long = append(long, t)
		} else {
			extent, surface = extent.union(b), surface+geom.Mul(math.Abs(n.Z), 0.5)
		}
	}
	if extent == emptyBox() {
		centre := area.min.Add(area.max).Scale(0.5)
		extent = box{centre, centre}
	}
	if h.backdrop = area.intersect(extent.grown(backdropMargin)) != area; h.backdrop {
		area = extent.grown(sampledMargin)
	}
	for _, t := range long {
		surface += min(geom.Mul(math.Abs(normal(t).Z), 0.5), triangleBounds(t).intersect(area).area())
	}
	// The last term is for a map that is far longer than wide.
	least := max(math.Sqrt(max(area.area(), surface/samplesPerCell)/maxCells), geom.Mul(8, area.max.Sub(area.min).Len())/maxCells)
	least = max(least, wallSpan/wallVisits/maxCells)
	side := geom.Mul(finestCell, max(1, math.Ceil(least/finestCell)))
	h.raster = newRaster(area.grown(geom.Mul(2, side)), side)
}

// sampleFaces goes over the faces twice, to count and then to store, which takes less memory than sorting.
//
//go:norace
func (h *heightfield) sampleFaces() {
	m := h.source
	h.starts = make([]int32, h.size()+1)
	var faces []int32 // Those that lie over a centre, which few of a fine mesh's do.
	face, plane := int32(0), m.Ground == scene.PlaneGround
	count := func(from, to int) {
		for cell := from; cell < to; cell++ {
			h.starts[cell]++
		}
		if len(faces) == 0 || faces[len(faces)-1] != face {
			faces = append(faces, face)
		}
	}
	for i := range m.Triangles {
		if face = int32(i); !h.leavesOut(&m.Triangles[i]) {
			h.fillFace(&m.Triangles[i], count)
		}
	}
	total := int32(0)
	for cell := range h.size() {
		if total += h.starts[cell]; plane {
			total++
		}
		h.starts[cell] = total
	}
	h.starts[h.size()], h.samples = total, make([]sample, total)
	add := func(cell int, s sample) {
		h.starts[cell]--
		h.samples[h.starts[cell]] = s
	}
	for _, face := range faces {
		t := &m.Triangles[face]
		n := normal(t)
		if n.Z < 0 {
			face += downward
		}
		slope := gradient(n)
		low, high := heights(t)
		h.fillFace(t, func(from, to int) {
			x, y := from%h.width, from/h.width
			for cell := from; cell < to; cell++ {
				z := low
				if low != high {
					z = min(max(heightOn(t, slope, h.centre(x+cell-from, y)), low), high)
				}
				add(cell, sample{float32(z), face})
			}
		})
	}
	for cell := range h.size() {
		if plane {
			add(cell, sample{float32(m.Floor), planeFace})
		}
	}
	for cell := range h.size() {
		if column := h.samples[h.starts[cell]:h.starts[cell+1]]; len(column) > 1 {
			slices.SortFunc(column, compareSamples)
		}
	}
}

//go:norace
func (h *heightfield) fillFace(t *geom.Triangle, visit spanFunc) {
	const epsilon = 1e-3 // In cells; more than fill's own.
	b := triangleBounds(t)
	low, high := h.local(b.min), h.local(b.max)
	if math.Floor(low.X+0.5-epsilon) == math.Floor(high.X+0.5+epsilon) || math.Floor(low.Y+0.5-epsilon) == math.Floor(high.Y+0.5+epsilon) {
		return
	}
	if normal(t).Z != 0 {
		h.fill([]geom.Vec2{t[0].Vec3().XY(), t[1].Vec3().XY(), t[2].Vec3().XY()}, visit)
	}
}

// traceWalls notes the walls, which no centre need lie under.
//
//go:norace
func (h *heightfield) traceWalls(bodyHeight float64) {
	h.walls, h.wallTops = make([]uint16, len(h.samples)), slices.Repeat([]float32{float32(math.Inf(-1))}, h.size())
	mark := func(cells cellBlock, low, high float64) {
		for y := cells.bottom; y < cells.top; y++ {
			for cell := y*h.width + cells.left; cell < y*h.width+cells.right; cell++ {
				h.wallTops[cell] = max(h.wallTops[cell], float32(high))
				const most = 256 // No building has more surfaces along one wall, but a heap of copies may.
				end := h.above(cell, high)
				for i := end - 1; i >= max(h.starts[cell], end-most) && low <= h.z(i)+bodyHeight; i-- {
					h.walls[i] = max(h.walls[i], uint16(min((high-h.z(i))/riseUnit, math.MaxUint16)))
				}
			}
		}
	}
	cutter := &divider{raster: &h.raster}
	for i := range h.source.Triangles {
		t := &h.source.Triangles[i]
		if h.leavesOut(t) {
			continue
		}
		cells := h.blockOf(triangleBounds(t))
		if cells.empty() || !isWall(normal(t)) {
			continue
		}
		if low, high := heights(t); cells.span() <= 2 {
			mark(cells, low, high)
			continue
		}
		cutter.divide(t, cells, func(f *facet, cells cellBlock) (done bool) {
			if done = cells.span() == 1; done {
				low, high := f.heights()
				mark(cells, low, high)
			}
			return done
		})
	}
}

// slope returns the gradient of a sample's face.
func (h *heightfield) slope(i int32) geom.Vec2 {
	if face := h.samples[i].face; face != planeFace {
		return gradient(normal(&h.source.Triangles[face&^downward]))
	}
	return geom.Vec2{}
}

func (h *heightfield) z(i int32) float64 { return float64(h.samples[i].z) }

// wall returns how far a wall rises above a sample.
func (h *heightfield) wall(i int32) float64 { return geom.Mul(float64(h.walls[i]), riseUnit) }

// headroom returns how far it is from a sample of a cell to the next one up.
func (h *heightfield) headroom(cell int, i int32) float64 {
	if i+1 == h.starts[cell+1] {
		return math.Inf(1)
	}
	return h.z(i+1) - h.z(i)
}

// above returns a cell's first sample that is above a height, or else the end of its samples.
func (h *heightfield) above(cell int, z float64) int32 {
	from, to := h.starts[cell], h.starts[cell+1]
	for from < to {
		if middle := from + (to-from)/2; h.z(middle) <= z {
			from = middle + 1
		} else {
			to = middle
		}
	}
	return from
}

// highest returns a cell's highest sample between two heights, or -1.
//
//go:norace
func (h *heightfield) highest(cell int, low, high float64) int32 {
	if i := h.above(cell, high) - 1; i >= h.starts[cell] && h.z(i) >= low {
		return i
	}
	return -1
}
