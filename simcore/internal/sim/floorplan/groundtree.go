package floorplan

import (
	"math"
	"slices"

	"paddock/simcore/internal/sim/geom"
)

// leafFaces is how many faces a leaf of a groundTree holds.
const leafFaces = 8

// groundTree is a bounding volume hierarchy of the ground faces beyond the raster, which may be millions.
type groundTree struct {
	faces []*geom.Triangle // Sorted along a Z-order curve.
	// boxes is a binary tree: box i holds boxes 2i and 2i+1, and the second half are the leaves.
	boxes []box
}

func triangleBounds(t *geom.Triangle) box {
	left, right := extremes(t[0][0], t[1][0], t[2][0])
	bottom, top := extremes(t[0][1], t[1][1], t[2][1])
	return box{geom.Vec2{X: left, Y: bottom}, geom.Vec2{X: right, Y: top}}
}

// extremes is several times quicker than min and max, which allow for the NaN that no map holds.
func extremes(a, b, c float32) (low, high float64) {
	if a > b {
		a, b = b, a
	}
	if c < a {
		a = c
	} else if c > b {
		b = c
	}
	return float64(a), float64(b)
}

func (p *Plan) buildGroundTree() *groundTree {
	rasterBounds := box{p.cells.centre(0, 0), p.cells.centre(p.cells.width-1, p.cells.height-1)}
	whole := box{p.source.Min.XY(), p.source.Max.XY()}
	perMetre := math.MaxUint16 / max(whole.max.X-whole.min.X, whole.max.Y-whole.min.Y)
	var order []uint64 // A place along the Z-order curve, and then an index into ground.
	for i, t := range p.ground {
		if b := triangleBounds(t); b.intersect(rasterBounds) != b {
			at := b.min.Add(b.max).Scale(0.5).Sub(whole.min).Scale(perMetre)
			order = append(order, (spreadBits(uint16(at.X))<<1|spreadBits(uint16(at.Y)))<<32|uint64(i))
		}
	}
	slices.Sort(order)
	leaves := 1
	for leaves*leafFaces < len(order) {
		leaves *= 2
	}
	o := &groundTree{make([]*geom.Triangle, len(order)), slices.Repeat([]box{emptyBox()}, 2*leaves)}
	for i, entry := range order {
		o.faces[i] = p.ground[uint32(entry)]
		leaf := &o.boxes[leaves+i/leafFaces]
		*leaf = leaf.union(triangleBounds(o.faces[i]))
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

// anyFace reports whether covers holds for a face that is in box i and may lie under a point.
func (o *groundTree) anyFace(i int, at geom.Vec2, covers func(*geom.Triangle) bool) bool {
	if !o.boxes[i].contains(at) {
		return false
	}
	if leaf := i - len(o.boxes)/2; leaf >= 0 {
		return slices.ContainsFunc(o.faces[leaf*leafFaces:min((leaf+1)*leafFaces, len(o.faces))], covers)
	}
	return o.anyFace(2*i, at, covers) || o.anyFace(2*i+1, at, covers)
}

// hasGround reports whether there is ground at a point beyond the raster.
func (p *Plan) hasGround(at geom.Vec2) bool {
	return p.ground == nil || p.groundTree().anyFace(1, at, func(t *geom.Triangle) bool {
		shape := p.groundShape(t)
		return shape.contains(at)
	})
}
