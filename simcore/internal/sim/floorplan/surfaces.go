package floorplan

import (
	"math"
	"slices"

	"paddock/simcore/internal/sim/geom"
)

// Body is what decides where an upright body can stand and drive. Lengths are in metres.
type Body struct {
	Height  float64
	MaxStep float64
	// MaxSlope is in radians.
	MaxSlope float64
	// MaxGap is the widest crack in the floor that it crosses.
	MaxGap float64
	// Reach bounds how far it extends from its centre.
	Reach float64
	// KnownFloorOnly makes a grid's unknown cells an edge too.
	KnownFloorOnly bool
}

// stepRounding (m) lets a body take a step that was modelled as exactly its limit.
const stepRounding = 0.0005

// node is a place where the body can stand: a cell, and one of its samples.
type node struct{ cell, sample int32 }

// surfaces is the graph of the places where one body can stand, joined by the steps and slopes that it can take.
type surfaces struct {
	*heightfield
	body Body
	// step is the highest that it takes, and tangent that of the steepest slope.
	step, tangent float64
	stands        []bool // For each sample.
	patches       []*patch
	patchOf       []int32 // For each sample, one more than an index into patches.
}

// patch is a connected piece of ground, such as a storey with its ramps, a closed room or a table's top.
type patch struct {
	nodes []node
	ends  []end
	// height is that of most of it.
	height float64
	// border is the length of its outline, and walled that of the part with a wall beside it, in metres.
	border, walled float64
	area           float64
}

// end is a node and a direction in which the ground does not go on from it.
type end struct {
	node
	way direction
}

// minPatchArea (m²) is the least that counts as a piece of ground.
const minPatchArea = 0.5

//go:norace
func findSurfaces(h *heightfield, body Body) *surfaces {
	sin, cos := geom.SinCos(body.MaxSlope + 1e-4) // A slope of exactly the limit survives float32.
	s := &surfaces{heightfield: h, body: body, step: body.MaxStep + stepRounding, tangent: sin / cos, stands: make([]bool, len(h.samples))}
	// The raster's outermost cells have no nodes, so that every node has four neighbours.
	face, gentle := int32(planeFace), true
	for y := 1; y < h.height-1; y++ {
		for cell := y*h.width + 1; cell < (y+1)*h.width-1; cell++ {
			for i := h.starts[cell]; i < h.starts[cell+1]; i++ {
				if h.headroom(cell, i) <= body.Height || h.wall(i) > s.step {
					continue
				}
				if h.samples[i].face != face {
					face, gentle = h.samples[i].face, h.slope(i).Len() <= s.tangent
				}
				s.stands[i] = gentle || s.isRoughness(cell, i)
			}
		}
	}
	s.findPatches()
	return s
}

// isRoughness reports whether a steep sample is a small facet of ground that is gentle over a wheel's length, as in a scan.
//
//go:norace
func (s *surfaces) isRoughness(cell int, i int32) bool {
	const wheel = 0.15 // m, to each side
	cells := max(1, int(geom.Mul(wheel, s.perSide)+0.5))
	x, y, span := cell%s.width, cell/s.width, geom.Mul(float64(2*cells), s.side)
	if min(x, y) < cells || x+cells >= s.width || y+cells >= s.height {
		return false
	}
	limit := max(s.step, geom.Mul(s.tangent, span))
	var rise [2]float64
	for axis, stride := range [2]int{cells, cells * s.width} {
		before, after := s.highest(cell-stride, s.z(i)-limit, s.z(i)+limit), s.highest(cell+stride, s.z(i)-limit, s.z(i)+limit)
		if before < 0 || after < 0 {
			return false
		}
		rise[axis] = s.z(after) - s.z(before)
	}
	return geom.Vec2{X: rise[0], Y: rise[1]}.Len() <= limit
}

// direction is one of the four ways from a cell to the next.
type direction struct{ x, y int }

var directions = [4]direction{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}

func (f *raster) stride(d direction) int { return d.x + d.y*f.width }

// joined reports whether the body can get from a sample to one in the next cell. The step
// between them is what is left of their difference once their faces' slopes are allowed for.
//
//go:norace
func (s *surfaces) joined(a, b int32, d direction) bool {
	rise, climb := s.z(b)-s.z(a), geom.Mul(s.tangent, s.side)
	if math.Abs(rise) <= s.step || math.Abs(rise) > s.step+climb {
		return math.Abs(rise) <= s.step
	}
	way := geom.Vec2{X: float64(d.x), Y: float64(d.y)}.Scale(s.side)
	first, second := s.slope(a).Dot(way), s.slope(b).Dot(way)
	return min(first, second)-s.step <= rise && rise <= max(first, second)+s.step
}

// next returns the node that the body comes to from n, perhaps over a crack.
//
//go:norace
func (s *surfaces) next(n node, d direction) (node, bool) {
	cell, z := int(n.cell)+s.stride(d), s.z(n.sample)
	const fewSamples = 8
	from, to := s.starts[cell], s.starts[cell+1]
	if to-from > fewSamples {
		reach := geom.Mul(2, s.step+geom.Mul(s.tangent, s.side))
		from, to = s.above(cell, z-reach), s.above(cell, z+reach)
	}
	for i := from; i < to; i++ {
		if s.stands[i] && (s.samples[i].z == s.samples[n.sample].z || s.joined(n.sample, i, d)) {
			return node{int32(cell), i}, true
		}
	}
	x, y := cell%s.width, cell/s.width
	for range s.gapCells() {
		x, y = x+d.x, y+d.y
		if s.obstructs(cell, z) || x < 0 || y < 0 || x == s.width || y == s.height {
			break
		}
		cell += s.stride(d)
		if i := s.highest(cell, z-s.step, z+s.step); i >= 0 && s.stands[i] {
			return node{int32(cell), i}, true
		}
	}
	return node{}, false
}

func (s *surfaces) gapCells() int { return s.cellsIn(s.body.MaxGap) }

// cellsIn returns how many whole cells fit in a length.
func (f *raster) cellsIn(length float64) int { return int(geom.Mul(length, f.perSide) + 1e-6) }

// obstructs reports whether something in a cell may be in the way of a body at height z.
//
//go:norace
func (s *surfaces) obstructs(cell int, z float64) bool {
	i := s.highest(cell, z-s.step, z+s.body.Height)
	if i < 0 {
		return float64(s.wallTops[cell]) > z+s.step
	}
	return s.z(i)+s.wall(i) > z+s.step
}

//go:norace
func (s *surfaces) findPatches() {
	const wallHeight = 0.3 // m
	s.patchOf = make([]int32, len(s.samples))
	var stack []node
	var ends []end
	var found []int32 // For each piece, what patchOf will be. Until the scan reaches a sample, that counts these.
	for cell := range s.size() {
		for i := s.starts[cell]; i < s.starts[cell+1]; i++ {
			if !s.stands[i] {
				continue
			}
			first := node{int32(cell), i}
			if s.patchOf[i] == 0 {
				count, walled := 0, 0
				found, ends = append(found, -1), ends[:0]
				s.patchOf[i], stack = int32(len(found)), append(stack, first)
				for ; len(stack) > 0; count++ {
					from := stack[len(stack)-1]
					stack = stack[:len(stack)-1]
					// The last way is taken first, so this goes along rows, as the memory does.
					for _, d := range slices.Backward(directions[:]) {
						if n, goesOn := s.next(from, d); !goesOn {
							if ends = append(ends, end{from, d}); s.wallBeside(ends[len(ends)-1], wallHeight) {
								walled++
							}
						} else if s.patchOf[n.sample] == 0 {
							s.patchOf[n.sample], stack = int32(len(found)), append(stack, n)
						}
					}
				}
				if s.area(count) >= minPatchArea {
					s.patches = append(s.patches, &patch{
						nodes: make([]node, 0, count), ends: slices.Clone(ends), area: s.area(count),
						border: geom.Mul(float64(len(ends)), s.side), walled: geom.Mul(float64(walled), s.side),
					})
					found[len(found)-1] = int32(len(s.patches))
				}
			}
			if s.patchOf[i] = found[s.patchOf[i]-1]; s.patchOf[i] > 0 {
				p := s.patches[s.patchOf[i]-1]
				p.nodes = append(p.nodes, first)
			}
		}
	}
	for _, p := range s.patches {
		p.height = s.usualHeight(p.nodes)
	}
}

// wallBeside reports whether the next cell has a wall that ends at least that far above the ground.
func (s *surfaces) wallBeside(e end, height float64) bool {
	return float64(s.wallTops[int(e.cell)+s.stride(e.way)]) > s.z(e.sample)+height
}

// isUnderside reports whether a node's face looks down, with none that looks up lying on it, as a floor may on the ceiling below.
func (s *surfaces) isUnderside(n node) bool {
	for i := n.sample; i >= s.starts[n.cell] && s.z(n.sample)-s.z(i) <= MarkingHeight; i-- {
		if !s.samples[i].looksDown() {
			return false
		}
	}
	return true
}

// some returns evenly spread nodes, enough to measure a share by.
func some(nodes []node) []node {
	const enough = 4000
	if len(nodes) <= enough {
		return nodes
	}
	picked := make([]node, enough)
	for i := range picked {
		picked[i] = nodes[i*len(nodes)/enough]
	}
	return picked
}

// share returns the part of the nodes for which something holds.
func share(nodes []node, holds func(node) bool) float64 {
	nodes = some(nodes)
	count := 0
	for _, n := range nodes {
		if holds(n) {
			count++
		}
	}
	return float64(count) / float64(max(1, len(nodes)))
}

// usualHeight returns the height of the largest level part of the nodes or, if no part stands out, their median.
// Of parts that are about as large it takes the lowest.
//
//go:norace
func (s *surfaces) usualHeight(nodes []node) float64 {
	const spread = 0.03 // m
	nodes = some(nodes)
	z := make([]float64, len(nodes))
	for i, n := range nodes {
		z[i] = s.z(n.sample)
	}
	slices.Sort(z)
	from, to := 0, 0
	for first, end := 0, 0; first < len(z); first++ {
		for end < len(z) && z[end] <= z[first]+spread {
			end++
		}
		if end-first > to-from && (first < to || 2*(end-first) > 3*(to-from)) {
			from, to = first, end
		}
	}
	if 10*(to-from) < len(z) {
		from, to = 0, len(z)
	}
	return z[(from+to)/2] + 0 // The sum turns -0 into 0.
}
