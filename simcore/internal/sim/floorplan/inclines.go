package floorplan

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"paddock/simcore/internal/sim/geom"
)

// inclineTolerance (m) is how far the ground may be from a plane and count as in it. It allows for a file that rounds its corners.
const inclineTolerance = 1e-4

// findInclines returns the planes of the largest parts of the ground that slope evenly.
//
//go:norace
func (s *sheet) findInclines() (inclines []geom.Incline) {
	const maxInclines, minArea = 8, 2 // m²
	var fits []planeFit
	var queue []int
	taken := make([]bool, s.size())
	for seed := s.width; seed+s.width < s.size(); seed++ {
		z := s.heights[seed]
		if taken[seed] || [2]float32{z, z} == [2]float32{s.heights[seed+1], s.heights[seed+s.width]} || s.kinds[seed] != floorCell {
			continue
		}
		var fit planeFit
		fit, queue = s.growIncline(seed, taken, queue[:0])
		if s.raster.area(len(queue)) >= minArea && fit.plane.Slope.Len() > inclineTolerance {
			fits = append(fits, fit)
		}
	}
	slices.SortStableFunc(fits, func(a, b planeFit) int { return cmp.Compare(b.count, a.count) })
	for _, fit := range fits[:min(len(fits), maxInclines)] {
		inclines = append(inclines, fit.plane)
	}
	return inclines
}

// growIncline takes the cells round a seed that lie in one plane with it, and appends them to a list.
//
//go:norace
func (s *sheet) growIncline(seed int, taken []bool, cells []int) (planeFit, []int) {
	point := func(cell int) geom.Vec3 {
		at := s.centre(cell%s.width, cell/s.width)
		return geom.Vec3{X: at.X, Y: at.Y, Z: float64(s.heights[cell])}
	}
	rise := func(to int) float64 { return float64(s.heights[to]) - float64(s.heights[seed]) }
	fit := planeFit{zero: point(seed), plane: geom.Incline{At: point(seed), Slope: geom.Vec2{X: rise(seed + 1), Y: rise(seed + s.width)}.Scale(s.perSide)}}
	taken[seed], cells = true, append(cells, seed)
	for k := 0; k < len(cells); k++ {
		// The first slope has the rounding of float32 over one cell, so it is corrected each time that the area doubles.
		if fit.add(point(cells[k])); k >= 16 && bits.OnesCount(uint(k)) == 1 {
			fit.solve()
		}
		for _, d := range directions {
			x, next := cells[k]%s.width+d.x, cells[k]+s.stride(d)
			if x < 0 || x >= s.width || next < 0 || next >= len(taken) || taken[next] || s.kinds[next] != floorCell {
				continue
			}
			if p := point(next); math.Abs(fit.plane.Height(p.XY())-p.Z) <= inclineTolerance {
				taken[next], cells = true, append(cells, next)
			}
		}
	}
	fit.solve()
	return fit, cells
}

// planeFit finds the plane of least squares through points. Its sums are taken from zero, which keeps them small.
type planeFit struct {
	plane          geom.Incline
	count          float64
	zero, sum      geom.Vec3
	timesX, timesY geom.Vec3 // the sums of each point times its X, and times its Y
}

func (f *planeFit) add(p geom.Vec3) {
	p = p.Sub(f.zero)
	f.count, f.sum, f.timesX, f.timesY = f.count+1, f.sum.Add(p), f.timesX.Add(p.Scale(p.X)), f.timesY.Add(p.Scale(p.Y))
}

// solve leaves the plane as it is if the points are nearly in a line.
func (f *planeFit) solve() {
	mean := f.sum.Scale(1 / f.count)
	x, y := f.timesX.Sub(f.sum.Scale(mean.X)), f.timesY.Sub(f.sum.Scale(mean.Y))
	if normal := x.Cross(y); normal.Z > geom.Mul(1e-9, geom.Mul(x.X+y.Y, x.X+y.Y)) {
		f.plane = geom.Incline{At: f.zero.Add(mean), Slope: normal.XY().Scale(-1 / normal.Z)}
	}
}

// inclineUnder returns the incline that holds all of the points, or nil. It puts them exactly in it.
func (s *sheet) inclineUnder(points *[4]geom.Vec3) *geom.Incline {
	for i := range s.inclines {
		incline := &s.inclines[i]
		if !slices.ContainsFunc(points[:], func(p geom.Vec3) bool { return math.Abs(incline.Height(p.XY())-p.Z) > inclineTolerance }) {
			for k := range points {
				points[k].Z = incline.Height(points[k].XY())
			}
			return incline
		}
	}
	return nil
}
