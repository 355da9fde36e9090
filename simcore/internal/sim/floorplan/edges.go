package floorplan

import (
	"cmp"
	"math"
	"slices"

	"paddock/simcore/internal/sim/geom"
)

// mergeTolerance is how far, in metres, an edge may be moved to make one segment of several.
const mergeTolerance = 1e-5

// obstacleEdges returns the edges of what lies between two heights. It also returns the
// triangles that have an area there when seen from above, which leaves out vertical walls.
func obstacleEdges(triangles []geom.Triangle, bottom, top float64) (edges []geom.Segment, solids []*geom.Triangle) {
	var set edgeSet
	var shape polygon
	for i := range triangles {
		t := &triangles[i]
		if low, high := heights(t); high < bottom || low > top {
			continue
		}
		shape.clip(t, bottom, top)
		area, span := shape.doubleArea(), shape.span()
		if math.Abs(area) <= mergeTolerance*span.B.Sub(span.A).Len() {
			set.add(span, 0)
			continue
		}
		solids = append(solids, t)
		for k, a := range shape.corners() {
			side := geom.Segment{A: a, B: shape.points[(k+1)%shape.count]}
			if area < 0 {
				side.A, side.B = side.B, side.A
			}
			set.add(side, solidLeft)
		}
	}
	// An edge with solid on both sides is interior, and nothing can touch it.
	edges = set.edges[:0]
	for i, e := range set.edges {
		if set.sides[i] != solidLeft|solidRight {
			edges = append(edges, e)
		}
	}
	return joinCollinear(edges), solids
}

const (
	solidLeft = 1 << iota
	solidRight
)

// edgeSet holds distinct segments in their order of arrival. It has its own hash table,
// since Go's map takes several times as long over keys of four floats.
type edgeSet struct {
	edges []geom.Segment
	sides []uint8
	table []int32 // One more than an index into edges; 0 is an empty slot.
}

func (s *edgeSet) add(e geom.Segment, sides uint8) {
	if e.B.X < e.A.X || (e.B.X == e.A.X && e.B.Y < e.A.Y) {
		e.A, e.B, sides = e.B, e.A, sides<<1
	}
	if 2*len(s.edges) >= len(s.table) {
		s.table = make([]int32, max(1024, 2*len(s.table)))
		s.edges = slices.Grow(s.edges, len(s.table)/2-len(s.edges))
		for i, known := range s.edges {
			*s.slot(known) = int32(i + 1)
		}
	}
	slot := s.slot(e)
	if *slot == 0 {
		s.edges, s.sides = append(s.edges, e), append(s.sides, 0)
		*slot = int32(len(s.edges))
	}
	s.sides[*slot-1] |= sides
}

func (s *edgeSet) slot(e geom.Segment) *int32 {
	var hash uint64
	for _, v := range [4]float64{e.A.X, e.A.Y, e.B.X, e.B.Y} {
		hash = (hash ^ hash>>32 ^ math.Float64bits(v)) * 0x9e3779b97f4a7c15
	}
	hash = (hash ^ hash>>32) * 0x9e3779b97f4a7c15
	for i := hash >> 32; ; i++ {
		slot := &s.table[i&uint64(len(s.table)-1)]
		if *slot == 0 || s.edges[*slot-1] == e {
			return slot
		}
	}
}

// joinCollinear merges segments that overlap or touch on one line.
func joinCollinear(edges []geom.Segment) []geom.Segment {
	type placed struct {
		line  int64   // Direction and distance from the origin, rounded. If rounding parts two edges, they just stay unmerged.
		start float32 // Along the line.
		index int32
	}
	order := make([]placed, len(edges))
	for i, e := range edges {
		along := geom.Vec2{X: 1}
		if length := e.B.Sub(e.A).Len(); length > 0 {
			along = e.B.Sub(e.A).Scale(1 / length)
		}
		slope := int64(math.Round(1000 * (along.Y / (along.X + math.Abs(along.Y)))))
		order[i] = placed{slope<<32 + int64(math.Round(1000*along.Cross(e.A))), float32(along.Dot(e.A)), int32(i)}
	}
	slices.SortFunc(order, func(a, b placed) int {
		if a.line != b.line {
			return cmp.Compare(a.line, b.line)
		}
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.index, b.index))
	})
	var joined []geom.Segment
	for i, o := range order {
		if i == 0 || o.line != order[i-1].line || !extendCollinear(&joined[len(joined)-1], edges[o.index]) {
			joined = append(joined, edges[o.index])
		}
	}
	return joined
}

// extendCollinear stretches s over next, which starts no earlier on their line, if they are one straight piece.
func extendCollinear(s *geom.Segment, next geom.Segment) bool {
	if s.Distance(next.A) > mergeTolerance {
		return false
	}
	if s.Distance(next.B) <= mergeTolerance {
		return true
	}
	longer := geom.Segment{A: s.A, B: next.B}
	if longer.Distance(s.B) > mergeTolerance {
		return false
	}
	*s = longer
	return true
}
