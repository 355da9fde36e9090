package raycast

import (
	"math"

	"paddock/simcore/internal/sim/geom"
)

// Slice is the cross-section of a map at one height, which is all that a level 2D lidar
// can hit. It is immutable, so scanners may share it.
type Slice struct {
	zero   geom.Vec2 // coordinates count from here, to keep float32 precise on a far-off map
	tree   tree
	blocks []segmentBlock
	chains []chain
}

type (
	point   [2]float32
	segment [2]point
)

func pointOf(v geom.Vec2) point { return point{float32(v.X), float32(v.Y)} }

func (p point) vec2() geom.Vec2 { return geom.Vec2{X: float64(p[0]), Y: float64(p[1])} }

// segmentBlock is a leaf of a slice's tree that holds loose segments.
type segmentBlock struct{ ax, ay, bx, by lanes }

func (b *segmentBlock) set(lane int, s segment) {
	b.ax[lane], b.ay[lane], b.bx[lane], b.by[lane] = s[0][0], s[0][1], s[1][0], s[1][1]
}

// padFrom fills the unused lanes with segments of no length, which nothing hits.
func (b *segmentBlock) padFrom(used int) {
	p := point{b.ax[0], b.ay[0]}
	for lane := used; lane < width; lane++ {
		b.set(lane, segment{p, p})
	}
}

// NewSlice cuts the triangles at height z. Those that lie flat in the cut are left out.
func NewSlice(tris []geom.Triangle, z float64) *Slice {
	var pieces []geom.Segment
	for i := range tris {
		t := &tris[i]
		if piece, ok := cut(&[3]geom.Vec3{t[0].Vec3(), t[1].Vec3(), t[2].Vec3()}, z); ok && triangleInWorld(t) {
			pieces = append(pieces, piece)
		}
	}
	return sliceOf(pieces)
}

func sliceOf(pieces []geom.Segment) *Slice {
	s := &Slice{}
	if len(pieces) == 0 {
		return s
	}
	typical := pieces[len(pieces)/2].A
	s.zero = geom.Vec2{X: math.Round(typical.X), Y: math.Round(typical.Y)}
	segments := make([]segment, 0, len(pieces))
	for _, piece := range pieces {
		if a, b := pointOf(piece.A.Sub(s.zero)), pointOf(piece.B.Sub(s.zero)); a != b {
			segments = append(segments, segment{a, b})
		}
	}
	s.arrange(findChains(mergeCollinear(segments)))
	return s
}

func flatBox(a, b point) box { return boxAround(geom.Vertex{a[0], a[1]}, geom.Vertex{b[0], b[1]}) }

// arrange builds the tree, and stores its leaves in their order in it.
func (s *Slice) arrange(chains []chain, loose []segment) {
	// A leaf is drawn whole, so one that had many walls would reach far and seldom be hidden.
	const wallLength = 2 // m
	long := 0
	for i, piece := range loose {
		if distance(piece[0], piece[1]) > wallLength {
			loose[i], loose[long] = loose[long], piece
			long++
		}
	}
	var leaves [][]item
	s.tree, leaves = buildTree(len(chains)+len(loose), splitter{flat: true, bulky: int32(len(chains)), long: int32(len(chains) + long)}, func(i int) (box, bool) {
		if i < len(chains) {
			return chains[i].box(), true
		}
		return flatBox(loose[i-len(chains)][0], loose[i-len(chains)][1]), true
	})
	s.chains, s.blocks = largeSlice[chain](len(chains))[:0], largeSlice[segmentBlock](len(leaves) - len(chains))[:0]
	s.tree.renameLeaves(func(leaf int) child {
		if first := int(leaves[leaf][0].index); first < len(chains) {
			s.chains = append(s.chains, chains[first])
			return leafChild(len(s.chains)-1) | chainBit
		}
		var block segmentBlock
		for lane, it := range leaves[leaf] {
			block.set(lane, loose[int(it.index)-len(chains)])
		}
		block.padFrom(len(leaves[leaf]))
		s.blocks = append(s.blocks, block)
		return leafChild(len(s.blocks) - 1)
	})
}

// cut returns where a triangle meets the plane at height z, if that is a segment.
func cut(t *[3]geom.Vec3, z float64) (geom.Segment, bool) {
	var ends [3]geom.Vec2
	n := 0
	for i := range 3 {
		a, b := t[i], t[(i+1)%3]
		if a.Z == z {
			ends[n] = a.XY()
			n++
			continue
		}
		// Working from the lower end gives both triangles on an edge the very same point.
		if b.Z < a.Z {
			a, b = b, a
		}
		if a.Z < z && z < b.Z {
			ends[n] = a.XY().Add(b.Sub(a).XY().Scale((z - a.Z) / (b.Z - a.Z)))
			n++
		}
	}
	return geom.Segment{A: ends[0], B: ends[1]}, n == 2
}
