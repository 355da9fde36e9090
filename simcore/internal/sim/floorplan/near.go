package floorplan

import "paddock/simcore/internal/sim/geom"

// buckets is a spatial index. It lists, for each cell of a coarse raster, the edges that touch it.
type buckets struct {
	raster
	starts []int32 // Cell i has edges[starts[i]:starts[i+1]].
	edges  []int32
}

func newBuckets(f raster, edges []geom.Segment) buckets {
	b := buckets{raster: f, starts: make([]int32, f.size()+1)}
	for _, e := range edges {
		f.trace(e, func(from, to int) {
			for cell := from; cell < to; cell++ {
				b.starts[cell]++
			}
		})
	}
	for cell := range f.size() {
		b.starts[cell+1] += b.starts[cell]
	}
	// Each entry now marks the end of its list, and filling from the back moves it to the start.
	b.edges = make([]int32, b.starts[f.size()])
	for i, e := range edges {
		f.trace(e, func(from, to int) {
			for cell := from; cell < to; cell++ {
				b.starts[cell]--
				b.edges[b.starts[cell]] = int32(i)
			}
		})
	}
	return b
}

// Near appends the obstacle edges and the brinks within radius of a point, once each and in a fixed order.
// It allocates only if dst is too small.
func (p *Plan) Near(dst []geom.Segment, at geom.Vec2, radius float64) []geom.Segment {
	return p.near(dst, at, radius, len(p.edges))
}

// NearSolid is Near without the brinks.
func (p *Plan) NearSolid(dst []geom.Segment, at geom.Vec2, radius float64) []geom.Segment {
	return p.near(dst, at, radius, p.solidEdges)
}

func (p *Plan) near(dst []geom.Segment, at geom.Vec2, radius float64, count int) []geom.Segment {
	b := &p.buckets
	radius += 1e-9 // An edge at exactly the radius survives rounding.
	query := box{at, at}.grown(radius)
	low, high := b.local(query.min), b.local(query.max)
	firstColumn, endColumn := between(low.X, high.X, b.width)
	firstRow, endRow := between(low.Y, high.Y, b.height)
	for y := firstRow; y < endRow; y++ {
		for cell := y*b.width + firstColumn; cell < y*b.width+endColumn; cell++ {
			for _, i := range b.edges[b.starts[cell]:b.starts[cell+1]] {
				// A long edge is in many lists. The one that holds its nearest point reports it.
				nearest := p.edges[i].Nearest(at)
				if gap := nearest.Sub(at); gap.Dot(gap) <= radius*radius && b.cell(nearest) == cell && int(i) < count {
					dst = append(dst, p.edges[i])
				}
			}
		}
	}
	return dst
}

// Bounds returns opposite corners of the area that the plan knows.
func (p *Plan) Bounds() (least, most geom.Vec2) {
	return p.cells.origin, p.cells.origin.Add(geom.Vec2{X: float64(p.cells.width), Y: float64(p.cells.height)}.Scale(p.cells.side))
}
