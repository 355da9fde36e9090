package floorplan

import (
	"fmt"
	"math"
	"slices"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
)

// DefaultResolution is the cell size that ROS's own maps mostly have, in metres.
const DefaultResolution = 0.05

// Grid returns an occupancy map of all that the body would collide with. A cell is occupied if an
// obstacle's edge or a ledge touches it or a face covers it, and unknown where no robot could see:
// inside closed objects, beyond the floor, and outside a building with no way in.
// Surfaces that lie wholly in such places are unknown too: see [Plan.clearHidden].
//
// A resolution of zero means [DefaultResolution] or, if the map came from a grid, that grid,
// which the caller must not change. One that [Plan.CheckResolution] refuses is doubled until it fits.
func (p *Plan) Grid(resolution float64) *scene.Grid {
	g := p.draw(p, resolution)
	if p.source.Grid == nil {
		// The view from half way up the body keeps overhangs and low things filled in.
		view := p.drawSlice(resolution, p.height/2)
		occupy(g, p.Ledges()) // A planner would cross so thin a line of unknown cells.
		p.clearHidden(g, view)
		if p.source.Visuals != nil {
			p.markSeen(g, view)
		}
	}
	return g
}

func rasterOf(g *scene.Grid) raster {
	return raster{g.Origin, g.Resolution, 1 / g.Resolution, g.Width, g.Height}
}

// occupy marks the cells that the edges touch.
func occupy(g *scene.Grid, edges []geom.Segment) {
	cells := rasterOf(g)
	for _, e := range edges {
		cells.trace(e, func(from, to int) {
			for cell := from; cell < to; cell++ {
				g.Cells[cell] = scene.Occupied
			}
		})
	}
}

// markSeen adds what only a lidar meets, such as the legs within a table's collision box, which AMCL needs to match its beams.
func (p *Plan) markSeen(g, view *scene.Grid) {
	p.clearHidden(view, view)
	for i, cell := range view.Cells {
		if cell == scene.Occupied {
			g.Cells[i] = cell
		}
	}
}

// SliceGrid is like [Plan.Grid], with the same cells, but marks only what a level lidar
// at the given height above the floor would see.
func (p *Plan) SliceGrid(resolution, height float64) *scene.Grid {
	g := p.drawSlice(resolution, height)
	if p.source.Grid == nil {
		p.clearHidden(g, g)
	}
	return g
}

// clearHidden makes unknown each occupied cell of g that has no free cell at or beside it, in g or in view, which
// has the same cells, and that no beam from one hits. AMCL scores a beam by the nearest occupied cell, so
// the far side of a wall and the inside of a stack of crates would draw its estimate towards them.
func (p *Plan) clearHidden(g, view *scene.Grid) {
	exposed := func(x, y int) bool {
		for row := max(y-1, 0); row <= min(y+1, g.Height-1); row++ {
			from, to := row*g.Width+max(x-1, 0), row*g.Width+min(x+2, g.Width)
			if slices.Contains(g.Cells[from:to], scene.Free) || slices.Contains(view.Cells[from:to], scene.Free) {
				return true
			}
		}
		return false
	}
	var hit []bool
	if p.sheet != nil {
		hit = findHits(g, view)
	}
	for i, cell := range g.Cells {
		if hit != nil && hit[i] {
			g.Cells[i] = scene.Occupied
		} else if cell == scene.Occupied && !exposed(i%g.Width, i/g.Width) {
			g.Cells[i] = scene.Unknown
		}
	}
}

// findHits marks the occupied cells of view that a beam from a free cell of g meets across cells with no floor,
// as where a scan's floor stops short of its walls. Beams go along rows, columns and diagonals.
func findHits(g, view *scene.Grid) []bool {
	hit := make([]bool, len(g.Cells))
	occupied := func(x, y int) bool { return view.Cell(x, y) == scene.Occupied }
	for i, cell := range g.Cells {
		if cell != scene.Free {
			continue
		}
		for _, d := range [...]direction{{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {1, -1}, {-1, 1}, {-1, -1}} {
			for x, y := i%g.Width+d.x, i/g.Width+d.y; x >= 0 && y >= 0 && x < g.Width && y < g.Height && g.Cells[y*g.Width+x] != scene.Free; x, y = x+d.x, y+d.y {
				if occupied(x, y) {
					hit[y*g.Width+x] = true
					break
				}
				if d.x != 0 && d.y != 0 && occupied(x-d.x, y) && occupied(x, y-d.y) {
					break
				}
			}
		}
	}
	return hit
}

func (p *Plan) drawSlice(resolution, height float64) *scene.Grid {
	if p.source.Grid != nil {
		return p.draw(p, resolution)
	}
	seen := *p.source
	if p.source.Visuals != nil { // The ground may be in the collisions alone.
		seen.Triangles = slices.Clip(p.source.Visuals)
		for _, t := range p.ground {
			seen.Triangles = append(seen.Triangles, *t)
		}
	}
	var on *footing
	if p.sheet != nil {
		on = &p.footing
	}
	return p.draw(newPlan(&seen, on, height, height), resolution)
}

// CheckResolution refuses a resolution that would give a grid too large to load again.
func (p *Plan) CheckResolution(resolution float64) error {
	area := p.gridArea()
	if cells := area.grown(resolution).area() / resolution / resolution; !(cells <= scene.MaxCells) {
		return fmt.Errorf("cells of %g m make a grid of %.0f cells, and the limit is %d; use %g m or more",
			resolution, cells, scene.MaxCells, math.Ceil(1010*math.Sqrt(area.area()/scene.MaxCells))/1000)
	}
	return nil
}

func (p *Plan) gridArea() box {
	const border = 0.5 // Metres.
	area := p.knownArea()
	if p.solidEdges > 0 {
		area = area.with(p.extent.min).with(p.extent.max)
	}
	if area.min.X > area.max.X {
		area = box{p.cells.origin, p.cells.origin}
	}
	return area.grown(border)
}

// draw rasterises content over the area of p.
func (p *Plan) draw(content *Plan, resolution float64) *scene.Grid {
	if own := p.source.Grid; own != nil && (resolution == 0 || resolution == own.Resolution) {
		return own
	}
	if !(resolution > 0 && resolution < scene.MaxCoordinate) {
		resolution = DefaultResolution
	}
	for p.CheckResolution(resolution) != nil {
		resolution *= 2
	}
	f := newRaster(p.gridArea(), resolution)
	// Rounding to micrometres keeps the origin readable in the YAML file.
	f.origin = geom.Vec2{X: math.Round(f.origin.X*1e6) / 1e6, Y: math.Round(f.origin.Y*1e6) / 1e6}
	g := &scene.Grid{Width: f.width, Height: f.height, Resolution: resolution, Origin: f.origin, Cells: make([]int8, f.size())}
	occupy(g, content.Edges())
	for y := range f.height {
		for x := range f.width {
			if cell := &g.Cells[y*f.width+x]; *cell != scene.Occupied {
				*cell = content.occupancy(f.centre(x, y))
			}
		}
	}
	return g
}

func (p *Plan) occupancy(at geom.Vec2) int8 {
	if p.source.Grid != nil {
		return p.source.Grid.At(at)
	}
	if p.cells.cell(at) < 0 {
		return scene.Unknown
	}
	switch m := p.flagsAt(at); {
	case m&covered != 0:
		return scene.Occupied
	case m.open() && m&(exterior|brink) == 0:
		return scene.Free
	}
	return scene.Unknown
}
