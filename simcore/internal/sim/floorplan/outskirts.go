package floorplan

import (
	"math"
	"slices"

	"paddock/simcore/internal/sim/geom"
)

// leafFaces is how many faces share the smallest box of an outskirts' tree.
const leafFaces = 8

// outskirts finds the ground beyond the raster, which may be a mesh of millions of faces.
type outskirts struct {
	faces []*geom.Triangle // Neighbours lie together.
	// boxes is a binary tree: box i holds boxes 2i and 2i+1, and the second half are the leaves.
	boxes []box
}

func footprint(t *geom.Triangle) box {
	a, b, c := t[0].Vec3().XY(), t[1].Vec3().XY(), t[2].Vec3().XY()
	return box{least(a, least(b, c)), most(a, most(b, c))}
}

func (p *Plan) findOutskirts() *outskirts {
	raster := box{p.cells.centre(0, 0), p.cells.centre(p.cells.width-1, p.cells.height-1)}
	whole := box{p.source.Min.XY(), p.source.Max.XY()}
	perMetre := math.MaxUint16 / max(whole.max.X-whole.min.X, whole.max.Y-whole.min.Y)
	var order []uint64 // A place along the Z-order curve, and then an index into ground.
	for i, t := range p.ground {
		if b := footprint(t); b.intersect(raster) != b {
			at := b.min.Add(b.max).Scale(0.5).Sub(whole.min).Scale(perMetre)
			order = append(order, (spreadBits(uint16(at.X))<<1|spreadBits(uint16(at.Y)))<<32|uint64(i))
		}
	}
	slices.Sort(order)
	leaves := 1
	for leaves*leafFaces < len(order) {
		leaves *= 2
	}
	o := &outskirts{make([]*geom.Triangle, len(order)), slices.Repeat([]box{emptyBox()}, 2*leaves)}
	for i, entry := range order {
		o.faces[i] = p.ground[uint32(entry)]
		leaf := &o.boxes[leaves+i/leafFaces]
		*leaf = leaf.union(footprint(o.faces[i]))
	}
	for i := leaves - 1; i > 0; i-- {
		o.boxes[i] = o.boxes[2*i].union(o.boxes[2*i+1])
	}
	return o
}

// spreadBits puts a zero before each bit.
func spreadBits(v uint16) (spread uint64) {
	for bit := range 16 {
		spread |= uint64(v>>bit&1) << (2 * bit)
	}
	return spread
}

// any reports whether covers holds for a face that is in box i and may lie under a point.
func (o *outskirts) any(i int, at geom.Vec2, covers func(*geom.Triangle) bool) bool {
	if !o.boxes[i].holds(at) {
		return false
	}
	if leaf := i - len(o.boxes)/2; leaf >= 0 {
		return slices.ContainsFunc(o.faces[leaf*leafFaces:min((leaf+1)*leafFaces, len(o.faces))], covers)
	}
	return o.any(2*i, at, covers) || o.any(2*i+1, at, covers)
}

// hasGround is for a point beyond the raster.
func (p *Plan) hasGround(at geom.Vec2) bool {
	return p.ground == nil || p.outskirts().any(1, at, func(t *geom.Triangle) bool {
		shape := p.groundShape(t)
		return shape.contains(at)
	})
}
