package raycast

import (
	"math"

	"paddock/simcore/internal/sim/geom"
)

// gridCells is the extent of the integer grid on which splits are chosen.
// The sum of two coordinates fits in an int32.
const gridCells = 1 << 29

// cells is a box on the grid. Integers compare faster than floats, and only the
// tree's quality depends on them.
type cells struct{ low, high [3]int32 }

var noCells = cells{low: [3]int32{gridCells, gridCells, gridCells}}

func (c *cells) include(o *cells) {
	c.low[0], c.low[1], c.low[2] = min(c.low[0], o.low[0]), min(c.low[1], o.low[1]), min(c.low[2], o.low[2])
	c.high[0], c.high[1], c.high[2] = max(c.high[0], o.high[0]), max(c.high[1], o.high[1]), max(c.high[2], o.high[2])
}

// item is a primitive while its tree is built.
type item struct {
	cells
	size  int32 // the longest side
	index int32
}

// sizeAxis is a fourth axis to split along, which keeps large primitives, such as
// floors and walls, from inflating the boxes of small ones.
const sizeAxis = 3

// key is twice the item's centre on an axis, or its size.
func (it *item) key(axis int) int32 {
	if axis == sizeAxis {
		return it.size
	}
	return it.low[axis] + it.high[axis]
}

func itemsOf(n int, bounds func(int) (box, bool)) []item {
	whole := box{geom.Vertex{inf, inf, inf}, geom.Vertex{-inf, -inf, -inf}}
	for i := range n {
		if b, ok := bounds(i); ok {
			whole.include(&b.low)
			whole.include(&b.high)
		}
	}
	size := whole.high.Vec3().Sub(whole.low.Vec3())
	scale := (gridCells - 1) / max(size.X, size.Y, size.Z, 1)
	items := largeSlice[item](n)[:0]
	for i := range n {
		b, ok := bounds(i)
		if !ok {
			continue
		}
		it := item{index: int32(i)}
		for axis, zero := range whole.low {
			it.low[axis] = int32((float64(b.low[axis]) - float64(zero)) * scale)
			it.high[axis] = int32((float64(b.high[axis]) - float64(zero)) * scale)
			it.size = max(it.size, it.high[axis]-it.low[axis])
		}
		items = append(items, it)
	}
	return items
}

// splitter divides items in two by the surface area heuristic.
type splitter struct {
	flat bool // nothing has an extent in Z
	// The primitives with an index below bulky fill a leaf each, and the others below long half of one.
	bulky, long int32
}

// lanesOf returns how much of a leaf an item takes.
func (s splitter) lanesOf(it *item) int {
	switch {
	case it.index < s.bulky:
		return width
	case it.index < s.long:
		return width / 2
	}
	return 1
}

func (s splitter) fitInLeaf(items []item) bool {
	taken := 0
	for i := 0; i < len(items) && taken <= width; i++ {
		taken += s.lanesOf(&items[i])
	}
	return taken <= width
}

// flatWeight discounts a box's top and bottom, since a lidar's beams are nearly level.
const flatWeight = 0.1

// area is proportional to the chance that a beam hits a box of that size.
func (s splitter) area(x, y, z float64) float64 {
	if s.flat {
		return x + y
	}
	return geom.Mul(geom.Mul(x, y), flatWeight) + geom.Mul(x+y, z)
}

func (s splitter) cost(c *cells, count int) float64 {
	area := s.area(float64(c.high[0]-c.low[0]), float64(c.high[1]-c.low[1]), float64(c.high[2]-c.low[2]))
	return geom.Mul(area, float64(blocksFor(count)))
}

const (
	bins = 12
	// A long list is sampled: about fullSample items, but at least one in maxStride.
	fullSample = 128
	maxStride  = 31
)

// split reorders the items into two parts, neither of them empty. It returns where the
// second starts, and the largest size in each.
func (s splitter) split(items []item, largest int32) (middle int, largestIn [2]int32) {
	stride := min(len(items)/fullSample|1, maxStride)
	low, high := [4]int32{math.MaxInt32, math.MaxInt32, math.MaxInt32, math.MaxInt32}, [4]int32{}
	for i := 0; i < len(items); i += stride {
		for axis := range low {
			key := items[i].key(axis)
			low[axis], high[axis] = min(low[axis], key), max(high[axis], key)
		}
	}

	// A sample may miss the few very large items, so they are sought out.
	large := max(high[0]-low[0], high[1]-low[1], high[2]-low[2]) / 4
	if stride > 1 && largest > large && largest/2 > high[sizeAxis] {
		middle, largestIn = partition(items, sizeAxis, max(large, high[sizeAxis])+1)
		if middle < len(items) {
			return middle, largestIn
		}
	}

	bestAxis, bestKey, bestCost := -1, int32(0), math.Inf(1)
	for axis := range low {
		if high[axis] == low[axis] {
			continue
		}
		if key, cost := s.bestOn(items, stride, axis, low[axis], high[axis]); cost < bestCost {
			bestAxis, bestKey, bestCost = axis, key, cost
		}
	}
	if bestAxis < 0 {
		return max(blocksFor(len(items))/2*width, 1), [2]int32{largest, largest}
	}
	return partition(items, bestAxis, bestKey)
}

// bestOn returns the cheapest key to split at on one axis, where the sample's keys run from low to high.
func (s splitter) bestOn(items []item, stride, axis int, low, high int32) (key int32, cost float64) {
	var boxes [bins]cells
	var counts [bins]int
	for i := range boxes {
		boxes[i] = noCells
	}
	const shift = 40
	perKey := (bins<<shift - 1) / int64(high-low)
	for i := 0; i < len(items); i += stride {
		bin := int64(items[i].key(axis)-low) * perKey >> shift
		boxes[bin].include(&items[i].cells)
		counts[bin] += stride * s.lanesOf(&items[i])
	}
	var above [bins]float64
	side, count := noCells, 0
	for bin := bins - 1; bin > 0; bin-- {
		side.include(&boxes[bin])
		count += counts[bin]
		above[bin] = s.cost(&side, count)
	}
	side, count, cost = noCells, 0, math.Inf(1)
	for bin := 1; bin < bins; bin++ {
		side.include(&boxes[bin-1])
		count += counts[bin-1]
		if c := s.cost(&side, count) + above[bin]; c < cost {
			key, cost = low+int32((int64(bin)<<shift+perKey-1)/perKey), c
		}
	}
	return key, cost
}

// partition moves the items whose key is below limit to the front.
func partition(items []item, axis int, limit int32) (middle int, largestIn [2]int32) {
	var below, above int32
	for end := len(items); middle < end; {
		switch a, b := &items[middle], &items[end-1]; {
		case a.key(axis) < limit:
			below = max(below, a.size)
			middle++
		case b.key(axis) >= limit:
			above = max(above, b.size)
			end--
		default:
			*a, *b = *b, *a
		}
	}
	return middle, [2]int32{below, above}
}
