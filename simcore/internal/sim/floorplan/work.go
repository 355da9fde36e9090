package floorplan

import (
	"fmt"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
)

const (
	// maxSteps bounds the work of drawing a map's triangles on the raster. A step is one
	// cell along a triangle, or cellsPerStep within it.
	maxSteps     = 400_000_000
	cellsPerStep = 16
	// tallBody (m) is the height for which the work is counted.
	tallBody = 2
)

// CheckWork refuses a map that [New] would take very long over. The count of triangles does
// not show that: a small file can lay a million of them, each across the whole floor.
func CheckWork(m *scene.Map) error {
	top, extent := m.Floor+tallBody, emptyBox()
	for i := range m.Triangles {
		if low, high := heights(&m.Triangles[i]); high >= m.Floor+MarkingHeight && low <= top {
			extent = extent.union(triangleBounds(&m.Triangles[i]))
		}
	}
	cells := chooseRaster(m, extent)
	rasterBounds := box{cells.origin, cells.centre(cells.width, cells.height)}
	steps := 0.0
	for i := range m.Triangles {
		t := &m.Triangles[i]
		low, high := heights(t)
		b := triangleBounds(t).intersect(rasterBounds)
		size := b.max.Sub(b.min)
		if high < m.Floor-floorDip || size.X < 0 || size.Y < 0 {
			continue
		}
		perMetre := cells.perSide
		if low > top {
			perMetre /= overheadCells
		}
		size = size.Scale(perMetre)
		a := t[0].Vec3().XY()
		double := t[1].Vec3().XY().Sub(a).Scale(perMetre).Cross(t[2].Vec3().XY().Sub(a).Scale(perMetre))
		steps += size.X + size.Y + geom.Mul(min(geom.Mul(max(double, -double), 0.5), geom.Mul(size.X, size.Y)), 1.0/cellsPerStep)
	}
	if steps > maxSteps {
		return fmt.Errorf("%w: drawing its triangles on the floor plan would take %.0f million steps, and the limit is %d million; remove copies that lie on each other, and simplify long, thin parts",
			scene.ErrTooLarge, steps/1e6, maxSteps/1_000_000)
	}
	return nil
}
