package floorplan

import (
	"cmp"
	"math"
	"slices"

	"paddock/simcore/internal/sim/geom"
)

// Reachability says where a disc can travel. It may overestimate a gap by up to a cell
// on each side, so a place that it calls unreachable certainly is. It never changes.
type Reachability struct {
	cells raster
	runs  []run // of the cells in which the disc's centre may be
}

// beyondRaster is the region round all obstacles.
const beyondRaster = math.MaxInt32

// Reachability finds the connected regions for a disc of that radius, among the plan's
// obstacles and the extra ones. The ground's own edges are not taken into account.
func (p *Plan) Reachability(radius float64, extra []geom.Segment) *Reachability {
	f := &p.cells
	// A disc that fits anywhere in a cell leaves this much clearance round the cell's centre.
	needed := radius - geom.Mul(f.side, math.Sqrt2/2)
	blocked := make([]cellFlags, f.size())
	var near []geom.Segment
	for cell, clearance := range p.clearance {
		if geom.Mul(float64(clearance), clearanceUnit) >= needed {
			continue
		}
		if p.flags[cell]&touched == 0 || needed < f.side { // otherwise the edge in the cell is known to be too near
			near = p.NearSolid(near[:0], f.centre(cell%f.width, cell/f.width), needed)
			if len(near) == 0 {
				continue
			}
		}
		blocked[cell] = touched
	}
	for _, edge := range extra {
		f.around(emptyBox().with(edge.A).with(edge.B).grown(radius), func(cell int, centre geom.Vec2) {
			if edge.Distance(centre) < needed {
				blocked[cell] = touched
			}
		})
	}
	runs, count := findRegions(blocked, f.width)

	// The raster ends where the obstacles do, so all regions at its border meet beyond it.
	atBorder := make([]bool, count)
	for _, r := range runs {
		from, to := int(r.from), int(r.to)
		atBorder[r.region] = atBorder[r.region] || from < f.width || to > f.size()-f.width || from%f.width == 0 || to%f.width == 0
	}
	for i := range runs {
		if atBorder[runs[i].region] {
			runs[i].region = beyondRaster
		}
	}
	return &Reachability{*f, runs}
}

// around visits the cells that share a point with an area.
func (f *raster) around(area box, visit func(cell int, centre geom.Vec2)) {
	low, high := f.local(area.min), f.local(area.max)
	firstColumn, endColumn := between(low.X, high.X, f.width)
	firstRow, endRow := between(low.Y, high.Y, f.height)
	for y := firstRow; y < endRow; y++ {
		for x := firstColumn; x < endColumn; x++ {
			visit(y*f.width+x, f.centre(x, y))
		}
	}
}

// region returns the region of a cell, or -1 if the disc cannot be there.
func (r *Reachability) region(cell int) int32 {
	i, _ := slices.BinarySearchFunc(r.runs, int32(cell), func(run run, cell int32) int { return cmp.Compare(run.to-1, cell) })
	if i == len(r.runs) || r.runs[i].from > int32(cell) {
		return -1
	}
	return r.runs[i].region
}

// regions visits the regions that come within a distance of a point.
func (r *Reachability) regions(at geom.Vec2, within float64, visit func(region int32)) {
	area := box{at, at}.grown(within)
	if r.cells.cell(area.min) < 0 || r.cells.cell(area.max) < 0 {
		visit(beyondRaster)
	}
	r.cells.around(area, func(cell int, centre geom.Vec2) {
		if centre.Sub(at).Len() > within+geom.Mul(r.cells.side, math.Sqrt2/2) {
			return
		}
		if region := r.region(cell); region >= 0 {
			visit(region)
		}
	})
}

// Fits reports whether the disc's centre can be within a distance of a point.
func (r *Reachability) Fits(at geom.Vec2, within float64) (fits bool) {
	r.regions(at, within, func(int32) { fits = true })
	return fits
}

// Connects reports whether the disc can travel from one point to within a distance of another.
func (r *Reachability) Connects(from, to geom.Vec2, within float64) (connects bool) {
	var starts []int32
	r.regions(from, 0, func(region int32) { starts = append(starts, region) })
	r.regions(to, within, func(region int32) { connects = connects || slices.Contains(starts, region) })
	return connects
}
