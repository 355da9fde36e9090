package floorplan

import (
	"maps"
	"math"
	"slices"

	"paddock/simcore/internal/sim/geom"
)

// decalHeight (m) is how far a level face may lie from the floor's height and count as at it, as paint does.
const decalHeight = 0.006

// groundKind says what is at the ground's height in a cell.
type groundKind uint8

const (
	voidCell    groundKind = iota // The ground drops away.
	floorCell                     // It holds a body, though something else may be in the way.
	blockedCell                   // It holds none, but an obstacle keeps bodies off.
)

// sheet is ground with one height over each cell.
type sheet struct {
	raster
	// base is the usual height, and the height everywhere if heights is nil.
	base float64
	// heights has that of the nearest ground for a cell that has none.
	heights []float32
	kinds   []groundKind
	// feet has, for each cell at the top of a ledge, the height at its bottom.
	feet map[int]float32
	// brinks are where the ground ends or drops by more than a step. They lie up to a cell from the true line.
	brinks []geom.Segment
	// owners has, for a cell that another sheet is better for, one more than that sheet's index. It may be nil.
	owners []uint16
	// plateaus are the heights of the largest level parts.
	plateaus []float64
	// inclines are the planes of the largest parts that slope evenly.
	inclines []geom.Incline
	// calm has, for each tile, the ground's height if that is the same in it and in the tiles round it and all of them are its own, and else NaN.
	tiles raster
	calm  []float32
	// area (m²) is that of the ground that belongs to it.
	area float64
	// step is as in surfaces, and climb the most that the ground rises across a cell.
	step, climb float64
}

// newSheet turns a draft into a sheet. If cropped, it has only the cells round the draft's.
//
//go:norace
func (a *atlas) newSheet(index int, base float64, cropped bool) *sheet {
	nodes, cells := a.drafts[index].nodes, cellBlock{0, a.width, 0, a.height}
	if cropped {
		cells = cellBlock{a.width, 0, a.height, 0}
		for _, n := range nodes {
			x, y := int(n.cell)%a.width, int(n.cell)/a.width
			cells = cellBlock{min(cells.left, x-1), max(cells.right, x+2), min(cells.bottom, y-1), max(cells.top, y+2)}
		}
	}
	s := &sheet{raster: a.raster, base: base, step: a.step, climb: geom.Mul(a.tangent, a.side), feet: map[int]float32{}}
	s.origin = a.origin.Add(geom.Vec2{X: float64(cells.left), Y: float64(cells.bottom)}.Scale(a.side))
	s.width, s.height = cells.right-cells.left, cells.top-cells.bottom
	s.kinds, s.heights = make([]groundKind, s.size()), slices.Repeat([]float32{float32(base)}, s.size())

	b := sheetBuilder{a, s, index, cells, slices.Repeat([]int32{-1}, s.size())}
	flat := true
	for _, n := range nodes {
		cell := int(n.cell)
		if cropped {
			cell = (cell/a.width-cells.bottom)*s.width + cell%a.width - cells.left
		}
		b.samples[cell], s.kinds[cell], s.heights[cell] = n.sample, floorCell, b.heightOf(n.sample)
		flat = flat && s.heights[cell] == float32(base)
		b.noteOwner(cell, n.sample)
	}
	s.area = a.area(a.drafts[index].wanted)
	if !flat {
		s.spreadHeights()
	}
	b.classify(flat)
	bridgeGaps(s.kinds, s.width, a.gapCells(), func(from, to int) bool { return math.Abs(float64(s.heights[to]-s.heights[from])) <= s.step })
	marks := markVoids(s.kinds, s.width)
	if s.plateaus = []float64{base}; flat {
		s.heights = nil
	} else {
		b.markLedges(marks)
		s.findPlateaus()
		s.inclines = s.findInclines()
		s.findCalmTiles()
	}
	s.brinks = s.joinMarks(marks)
	return s
}

type sheetBuilder struct {
	atlas   *atlas
	sheet   *sheet
	index   int       // Of its draft.
	cells   cellBlock // Of the atlas, that the sheet has.
	samples []int32   // For each of the sheet's cells, the one that is its ground, or -1.
}

func (b *sheetBuilder) noteOwner(cell int, sample int32) {
	if s, owner := b.sheet, b.atlas.owners[sample]; owner != 0 && int(owner) != b.index+1 {
		if s.owners == nil {
			s.owners = make([]uint16, s.size())
		}
		s.owners[cell] = owner
	}
}

//go:norace
func (b *sheetBuilder) heightOf(i int32) float32 {
	if z := b.atlas.z(i); z != b.sheet.base && math.Abs(z-b.sheet.base) <= decalHeight && b.atlas.slope(i).Len() < 1e-3 {
		return float32(b.sheet.base)
	}
	return b.atlas.samples[i].z
}

// spreadHeights gives each cell with no ground the height of the nearest that has some.
//
//go:norace
func (s *sheet) spreadHeights() {
	known, queue := make([]bool, s.size()), make([]int32, 0, s.size())
	for cell, kind := range s.kinds {
		if kind == floorCell {
			known[cell], queue = true, append(queue, int32(cell))
		}
	}
	for k := 0; k < len(queue); k++ {
		from := int(queue[k])
		x := from % s.width
		for _, d := range directions {
			if to := from + s.stride(d); x+d.x >= 0 && x+d.x < s.width && to >= 0 && to < len(known) && !known[to] {
				known[to], s.heights[to], queue = true, s.heights[from], append(queue, int32(to))
			}
		}
	}
}

// classify says what is in the cells where the body cannot stand, as beside a wall or under a table.
//
//go:norace
func (b *sheetBuilder) classify(flat bool) {
	a, s := b.atlas, b.sheet
	tolerance := s.step
	if !flat {
		tolerance += s.climb
	}
	for y := range s.height {
		for x := range s.width {
			cell, source := y*s.width+x, (y+b.cells.bottom)*a.width+x+b.cells.left
			if s.kinds[cell] == floorCell {
				continue
			}
			z := float64(s.heights[cell])
			if i := a.highest(source, z-tolerance, z+tolerance); i >= 0 {
				s.kinds[cell] = floorCell
				if len(a.drafts[b.index].frontier) > 0 { // Otherwise nothing leads there.
					b.noteOwner(cell, i)
				}
				if !flat && a.slope(i).Len() <= a.tangent && a.headroom(source, i) > a.body.Height {
					b.samples[cell], s.heights[cell] = i, b.heightOf(i)
				}
			} else if a.highest(source, z+tolerance, z+a.body.Height) >= 0 {
				s.kinds[cell] = blockedCell
			}
		}
	}
}

// markLedges marks the upper cell wherever the ground steps by more than the body takes, unless a wall stands there.
//
//go:norace
func (b *sheetBuilder) markLedges(marks []bool) {
	a, s := b.atlas, b.sheet
	for y := 1; y < s.height-1; y++ {
		for high := y*s.width + 1; high < (y+1)*s.width-1; high++ {
			for _, d := range directions {
				low := high + s.stride(d)
				drop := float64(s.heights[high] - s.heights[low])
				if drop <= s.step || s.kinds[high] != floorCell && s.kinds[low] != floorCell {
					continue
				}
				top, bottom := b.samples[high], b.samples[low]
				if top >= 0 && bottom >= 0 && a.joined(top, bottom, d) || (top < 0 || bottom < 0) && drop <= s.step+geom.Mul(2, s.climb) {
					continue
				}
				if foot, known := s.feet[high]; !known || s.heights[low] < foot {
					s.feet[high] = s.heights[low]
				}
				walled := top >= 0 && a.wall(top) > s.step+s.climb || bottom >= 0 && drop < a.body.Height && a.wall(bottom) > drop+s.step+s.climb
				marks[high] = marks[high] || !walled
			}
		}
	}
}

//go:norace
func (s *sheet) findPlateaus() {
	const maxPlateaus, minArea = 8, 2 // m²
	counts := map[float32]int{}
	for cell := 0; cell+s.width < s.size(); cell++ {
		if z := s.heights[cell]; s.kinds[cell] == floorCell && float64(z) != s.base && z == s.heights[cell+1] && z == s.heights[cell+s.width] {
			counts[z]++
		}
	}
	heights := slices.Sorted(maps.Keys(counts))
	slices.SortStableFunc(heights, func(a, b float32) int { return counts[b] - counts[a] })
	for _, z := range heights[:min(len(heights), maxPlateaus)] {
		if s.raster.area(counts[z]) >= minArea {
			s.plateaus = append(s.plateaus, float64(z))
		}
	}
}

//go:norace
func (s *sheet) findCalmTiles() {
	const tileCells = 12
	s.tiles = s.coarser(tileCells)
	s.calm = make([]float32, s.tiles.size())
	for tile := range s.calm {
		x, y := tile%s.tiles.width*tileCells, tile/s.tiles.width*tileCells
		z := s.heights[y*s.width+x]
		for row := max(y-tileCells, 0); row < min(y+2*tileCells, s.height); row++ {
			from, to := row*s.width+max(x-tileCells, 0), row*s.width+min(x+2*tileCells, s.width)
			if slices.ContainsFunc(s.heights[from:to], func(h float32) bool { return h != z }) || s.owners != nil && slices.Max(s.owners[from:to]) != 0 {
				z = float32(math.NaN())
				break
			}
		}
		s.calm[tile] = z
	}
}

// reachesBorder reports whether the ground goes on past the raster, which has room to spare round any that does not.
func (s *sheet) reachesBorder() bool {
	for y := range s.height {
		row := s.kinds[y*s.width:][:s.width]
		if row[0] == floorCell || row[s.width-1] == floorCell || (y == 0 || y == s.height-1) && slices.Contains(row, floorCell) {
			return true
		}
	}
	return false
}

// nearest returns the cell that holds a point, or the one at the raster's border that is nearest.
func (s *sheet) nearest(at geom.Vec2) int {
	p := s.local(at)
	return int(min(max(p.Y, 0), float64(s.height-1)))*s.width + int(min(max(p.X, 0), float64(s.width-1)))
}

// heightAt interpolates between the centres of cells, leaving out any that is more than limit from the height z.
func (s *sheet) heightAt(at geom.Vec2, z, limit float64) float64 {
	p := s.local(at)
	x, y := min(max(p.X-0.5, 0), float64(s.width)-1.001), min(max(p.Y-0.5, 0), float64(s.height)-1.001)
	cell := int(y)*s.width + int(x)
	x, y = x-math.Floor(x), y-math.Floor(y)
	get := func(cell int) float64 {
		if h := float64(s.heights[cell]); math.Abs(h-z) <= limit {
			return h
		}
		return z
	}
	mix := func(a, b, share float64) float64 { return a + geom.Mul(b-a, share) }
	return mix(mix(get(cell), get(cell+1), x), mix(get(cell+s.width), get(cell+s.width+1), x), y)
}
