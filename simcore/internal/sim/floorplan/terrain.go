package floorplan

import (
	"math"
	"slices"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
)

const (
	// terrainCells keeps the ground's cells at 5 cm on maps of up to 5,000 square metres.
	terrainCells = 2_000_000
	// speckSize (m) is the widest run of unknown cells between free ones that is floor, as SLAM leaves between its beams.
	speckSize = 0.3
)

// Terrain is where one body can stand and drive in a map. It never changes.
type Terrain struct {
	// Plans starts with that of each level, from the lowest up. The others are for ramps that pass over a floor.
	Plans []*Plan
	// Cuts lists the largest first.
	Cuts []Cut

	source *scene.Map
}

// NewTerrain derives the ground for a body.
func NewTerrain(m *scene.Map, body Body) *Terrain {
	t := &Terrain{source: m}
	for i, storey := range m.Storeys {
		t.add(storey, body, m.LowestLevel()+i)
	}
	if m.Storeys == nil {
		t.add(m, body, m.LowestLevel())
	}
	// Ramps come last, so that a level's plan is found by its number.
	slices.SortStableFunc(t.Plans, func(a, b *Plan) int {
		switch {
		case a.minor == b.minor:
			return 0
		case a.minor:
			return 1
		}
		return -1
	})
	for i, p := range t.Plans {
		p.Index = i
	}
	return t
}

// add makes the plans of a map whose lowest level has that number.
func (t *Terrain) add(m *scene.Map, body Body, lowest int) {
	local := m.Local()
	var plans []*Plan
	switch {
	case m.Ground == scene.FlatGround:
		plans = []*Plan{newPlan(local, nil, MarkingHeight, max(body.Height, MarkingHeight))}
	case m.Grid != nil:
		plans = []*Plan{newGridPlan(local, body)}
	default:
		levels := m.LevelHeights()
		a := chartGround(local, body)
		cuts, heights := a.findCuts()
		for i, cut := range cuts {
			cut.At, cut.Level = cut.At.Add(m.Offset), lowest+nearestIndex(levels, heights[i])
			t.Cuts = append(t.Cuts, cut)
		}
		var grounds []*footing
		for i, d := range a.drafts {
			g := &footing{minor: i >= len(levels)}
			if g.minor {
				g.sheet = a.newSheet(i, a.usualHeight(d.nodes), true)
			} else {
				g.sheet = a.newSheet(i, float64(float32(levels[i])), false)
				g.endless = g.sheet.reachesBorder()
			}
			grounds = append(grounds, g)
		}
		for _, g := range grounds {
			plans = append(plans, newPlan(local, g, g.sheet.step, max(body.Height, g.sheet.step)))
		}
	}
	for _, p := range plans {
		p.siblings, p.lowestLevel, p.levels = plans, lowest, m.LevelHeights()
		p.translate(m)
	}
	t.Plans = append(t.Plans, plans...)
}

// chartGround first leaves out what is well above the top level, such as racks and the roof, which is most of a
// large map. It starts again with all of it if the ground may lead up there.
func chartGround(m *scene.Map, body Body) *atlas {
	const rise = 0.4 // m
	levels := m.LevelHeights()
	top := levels[len(levels)-1] + rise
	if m.Max.Z > top+body.Height && !hasMuchFloor(m, top, top-rise+storeyHeight) {
		s := findSurfaces(newHeightfield(m, terrainCells, body.Height, top+body.Height), body)
		if a := newAtlas(s, levels); !a.leadsAbove(top) {
			return a
		}
	}
	return newAtlas(findSurfaces(newHeightfield(m, terrainCells, body.Height, math.Inf(1)), body), levels)
}

// hasMuchFloor reports whether faces that are wider than shelves lie between two heights, as a split level's do.
func hasMuchFloor(m *scene.Map, low, high float64) bool {
	const width = 2.5 // m
	return slices.ContainsFunc(m.Triangles, func(t geom.Triangle) bool {
		if z := float64(t[0][2]); z < low || z > high || t[1][2] != t[0][2] || t[2][2] != t[0][2] {
			return false
		}
		b := triangleBounds(&t)
		return min(b.max.X-b.min.X, b.max.Y-b.min.Y) >= width
	})
}

// leadsAbove reports whether the ground, or a slope that is too steep for the body but starts on it, may rise past a height.
func (a *atlas) leadsAbove(z float64) bool {
	return slices.ContainsFunc(a.ground, func(p *patch) bool {
		return slices.ContainsFunc(p.nodes, func(n node) bool { return a.z(n.sample) > z }) || slices.ContainsFunc(p.ends, func(e end) bool {
			// A few cells on, a slope has left the floor behind.
			x, y := int(e.cell)%a.width+3*e.way.x, int(e.cell)/a.width+3*e.way.y
			if x < 0 || y < 0 || x >= a.width || y >= a.height {
				return false
			}
			cell := y*a.width + x
			i := a.highest(cell, a.z(e.sample), a.z(e.sample)+geom.Mul(4*maxRampTangent, a.side))
			return i >= 0 && a.slope(i).Len() > a.tangent && a.slope(i).Len() <= maxRampTangent && a.headroom(cell, i) > a.body.Height && a.wall(i) <= maxSill
		})
	})
}

func nearestIndex(heights []float64, z float64) (nearest int) {
	for i, height := range heights {
		if math.Abs(height-z) < math.Abs(heights[nearest]-z) {
			nearest = i
		}
	}
	return nearest
}

// footing is the ground that a plan's body stands on.
type footing struct {
	sheet *sheet
	// endless says that the ground goes on beyond the sheet, and minor that it is only a ramp's.
	endless, minor bool
}

// newGridPlan gives a grid its border as an edge, and makes floor of its specks.
func newGridPlan(m *scene.Map, body Body) *Plan {
	g := m.Grid
	s := &sheet{raster: rasterOf(g), base: m.Floor, plateaus: []float64{m.Floor}}
	s.kinds = make([]groundKind, len(g.Cells))
	for cell, value := range g.Cells {
		switch value {
		case scene.Occupied:
			s.kinds[cell] = blockedCell
		case scene.Unknown:
		default:
			s.kinds[cell] = floorCell
		}
	}
	_, free, _ := g.Count()
	s.area = s.raster.area(free)
	bridgeGaps(s.kinds, s.width, s.cellsIn(speckSize), func(int, int) bool { return true })
	if body.KnownFloorOnly {
		s.brinks = s.joinMarks(markVoids(s.kinds, s.width))
	}
	corners := []geom.Vec2{g.Origin, g.Corner(g.Width, 0), g.Corner(g.Width, g.Height), g.Corner(0, g.Height)}
	for i := range corners {
		s.brinks = append(s.brinks, geom.Edge(corners, i))
	}
	return newPlan(m, &footing{sheet: s}, MarkingHeight, max(body.Height, MarkingHeight))
}

// Level returns the plan of the level with that number, or nil.
func (t *Terrain) Level(number int) *Plan {
	if i := number - t.source.LowestLevel(); i >= 0 && i < len(t.source.LevelHeights()) {
		return t.Plans[i]
	}
	return nil
}

// Flat reports whether all of the ground is at the main floor's height.
func (t *Terrain) Flat() bool { return len(t.Plans) == 1 && t.Plans[0].flat() }
