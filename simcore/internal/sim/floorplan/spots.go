package floorplan

import (
	"math"
	"slices"

	"paddock/simcore/internal/sim/geom"
)

const (
	spotSpacing = 0.25
	maxSpots    = 1_000_000
)

// OpenSpots returns places on the main open floor for a disc of the given radius. The disc
// fits at each, and can travel between any two. They are points of a lattice 0.25 m apart
// (wider on vast maps), in rows of rising Y. The main floor is the largest such piece
// indoors or, if the map has no building, anywhere.
func (p *Plan) OpenSpots(radius float64) []geom.Vec2 {
	area := p.knownArea()
	if area.area() == 0 {
		return nil
	}
	s := spotSearch{Plan: p, radius: radius, lattice: newRaster(area, spacingFor(area))}
	s.unvisited = make([]bool, s.lattice.size())
	for i := range s.unvisited {
		s.unvisited[i] = s.fits(s.point(i))
	}
	var best, piece []int
	for i := range s.unvisited {
		if !s.unvisited[i] {
			continue
		}
		piece = slices.DeleteFunc(s.flood(piece[:0], i), func(i int) bool { return !p.indoors(s.point(i)) })
		if len(piece) > len(best) {
			best, piece = piece, best
		}
	}
	slices.Sort(best)
	spots := make([]geom.Vec2, len(best))
	for k, i := range best {
		spots[k] = s.point(i)
	}
	return spots
}

func spacingFor(area box) float64 {
	return spotSpacing * math.Ceil(math.Sqrt(area.area()/maxSpots)/spotSpacing)
}

// knownArea bounds the cells on which robots are expected.
func (p *Plan) knownArea() box {
	area := emptyBox()
	expected := func(m cellFlags) bool { return m.open() && m&exterior == 0 }
	for y := range p.cells.height {
		row := p.flags[y*p.cells.width:][:p.cells.width]
		if first := slices.IndexFunc(row, expected); first >= 0 {
			last := len(row) - 1
			for !expected(row[last]) {
				last--
			}
			area = area.with(p.cells.centre(first, y)).with(p.cells.centre(last, y))
		}
	}
	return area
}

type spotSearch struct {
	*Plan
	radius    float64
	lattice   raster
	unvisited []bool // Points at which the disc fits, and that no flood has reached.
	near      []geom.Segment
}

func (s *spotSearch) point(i int) geom.Vec2 {
	return s.lattice.centre(i%s.lattice.width, i/s.lattice.width)
}

func (s *spotSearch) fits(at geom.Vec2) bool {
	if cell := s.cells.cell(at); cell < 0 || (s.flags[cell]&touched == 0 && !s.flags[cell].open()) {
		return false
	}
	if len(s.levels) > 1 && s.LevelAt(s.Height(at)) != s.LevelAt(s.floor) { // A plan goes on past the middle of a ramp.
		return false
	}
	if s.Clearance(at) < s.radius {
		s.near = s.Near(s.near[:0], at, s.radius)
		if len(s.near) > 0 {
			return false
		}
	}
	// The whole disc stands on floor, and no unknown cell lies under its edge.
	for _, offset := range [...]geom.Vec2{{}, {X: s.radius}, {X: -s.radius}, {Y: s.radius}, {Y: -s.radius}} {
		if s.Check(at.Add(offset)) != nil {
			return false
		}
	}
	return true
}

// flood appends the points that the disc can reach from start.
func (s *spotSearch) flood(reached []int, start int) []int {
	s.unvisited[start] = false
	reached = append(reached, start)
	width := s.lattice.width
	for next := 0; next < len(reached); next++ {
		from := reached[next]
		x, y := from%width, from/width
		for _, step := range [...][2]int{{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {1, -1}, {-1, 1}, {-1, -1}} {
			toX, toY := x+step[0], y+step[1]
			if toX < 0 || toY < 0 || toX >= width || toY >= s.lattice.height {
				continue
			}
			if to := toY*width + toX; s.unvisited[to] && s.canSweep(geom.Segment{A: s.lattice.centre(x, y), B: s.lattice.centre(toX, toY)}) {
				s.unvisited[to] = false
				reached = append(reached, to)
			}
		}
	}
	return reached
}

// canSweep reports whether the disc, which fits at both ends of a path, can slide along it.
func (s *spotSearch) canSweep(path geom.Segment) bool {
	half := path.B.Sub(path.A).Scale(0.5)
	middle, sweptRadius := path.A.Add(half), s.radius+half.Len()
	if s.Clearance(middle) >= sweptRadius {
		return true
	}
	s.near = s.Near(s.near[:0], middle, sweptRadius)
	return !slices.ContainsFunc(s.near, func(e geom.Segment) bool {
		return crosses(path, e) || path.Distance(e.A) < s.radius || path.Distance(e.B) < s.radius
	})
}
