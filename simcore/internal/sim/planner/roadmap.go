// Package planner finds ways for a robot: over the open floor, along lanes, and through the few
// moves that turn a car round. Results have the same bits on every processor, and any number of
// goroutines may plan at once.
package planner

import (
	"math"
	"math/bits"
	"slices"
	"sync"

	"paddock/simcore/internal/sim/floorplan"
	"paddock/simcore/internal/sim/geom"
)

const (
	// Margin (m) is the least that a path leaves to each side of the body.
	Margin = 0.03
	// Within comfort (m) of an obstacle a path costs more.
	comfort = 0.5
	// Within keepRight (m) of a wall it also costs more to have that wall on the left, which parts an aisle into two streams.
	keepRight = 1.9
	// maxCells bounds the lattice of one sheet, whose spacing grows on a vast map.
	maxCells = 1_000_000
	// perMetre is the cost of a metre of open floor. Costs are whole numbers, so their sums are exact.
	perMetre = 1000
	// landmarks is how many nodes of each part have their distance to all others stored, for the search's estimates.
	landmarks = 8
	none      = -1
)

// Body is what matters of a robot to a roadmap, in metres.
type Body struct {
	// HalfWidth must fit everywhere on a path. Radius is what it needs to turn, and paths prefer to leave that.
	HalfWidth, Radius float64
}

// Roadmap is a lattice over all sheets of a terrain, for one body. It never changes.
type Roadmap struct {
	body     Body
	sheets   []sheet // in the order of the terrain's plans
	nodes    []node
	links    []links // by node
	guides   []guide // by node
	markUnit int32   // the cost that a unit of a guide's marks stands for
	searches sync.Pool
}

// sheet is the lattice of one plan.
type sheet struct {
	plan          *floorplan.Plan
	origin        geom.Vec2
	spacing       float64
	width, height int
	cells         []int32 // a node, or none
}

// node is the place in a cell where the body has most room.
type node struct {
	at geom.Vec2
	// toWall points at the nearest wall, and is short where two are equally near.
	toWall  geom.Vec2
	room, z float32 // m to the nearest wall, and the ground's height
	sheet   int32
	part    int32 // nodes of one part are connected
}

// guide is all that a search needs to estimate a node's distance. It is small, since searches wait mostly for memory.
type guide struct {
	marks [landmarks]uint16 // the distances from the landmarks
	x, y  float32           // in units of cost, from the first node
}

// links lead to the neighbours in the order of steps.
type links struct {
	to   [8]int32
	cost [8]uint16
}

// steps[7-i] is the reverse of steps[i].
var steps = [8][2]int{{-1, -1}, {0, -1}, {1, -1}, {-1, 0}, {1, 0}, {-1, 1}, {0, 1}, {1, 1}}

// Place is a point on a sheet of ground.
type Place struct {
	At   geom.Vec2
	Plan *floorplan.Plan
}

// PlaceOf returns that of a pose on a level that the terrain has.
func PlaceOf(terrain *floorplan.Terrain, pose geom.Pose) Place {
	return Place{pose.Position(), terrain.Level(pose.Level).Successor(pose.Position())}
}

// Towards returns the place that a body comes to if it drives straight to a point.
func (p Place) Towards(at geom.Vec2) Place {
	const stride = 0.2 // m
	plan, way := p.Plan, at.Sub(p.At)
	steps := math.Floor(way.Len()/stride) + 1
	for i := 1.0; i <= steps && plan.HasRamps(); i++ {
		plan = plan.Successor(p.At.Add(way.Scale(i / steps)))
	}
	return Place{at, plan}
}

func mul(a, b float64) float64 { return geom.Mul(a, b) }

// NewRoadmap takes a few tenths of a second for a floor of 100 by 60 m.
func NewRoadmap(terrain *floorplan.Terrain, body Body) *Roadmap {
	m := &Roadmap{body: body}
	var edges []geom.Segment
	spacing := max(min(body.HalfWidth+Margin, 0.25), 0.15)
	for _, plan := range terrain.Plans {
		least, most := plan.Bounds()
		spacing = max(spacing, math.Sqrt(mul(most.X-least.X, most.Y-least.Y)/maxCells))
	}
	// All sheets are parts of one lattice, so that it goes on from one to the next. The nudge (m) keeps its nodes
	// off the borders of the ground's cells, where rounding could make two sheets disagree on whose they are.
	const nudge = 1e-6
	base, _ := terrain.Plans[0].Bounds()
	for _, plan := range terrain.Plans {
		least, most := plan.Bounds()
		cells := least.Sub(base).Scale(1 / spacing)
		s := sheet{plan: plan, spacing: spacing}
		s.origin = base.Add(geom.Vec2{X: math.Floor(cells.X), Y: math.Floor(cells.Y)}.Scale(spacing)).Add(geom.Vec2{X: nudge, Y: nudge})
		size := most.Sub(s.origin)
		s.width, s.height = int(size.X/s.spacing)+1, int(size.Y/s.spacing)+1
		s.cells = make([]int32, s.width*s.height)
		for cell := range s.cells {
			s.cells[cell] = m.addNode(&s, s.centre(cell%s.width, cell/s.width), &edges)
		}
		m.sheets = append(m.sheets, s)
	}
	m.link(&edges)
	m.measure(m.findParts())
	m.searches.New = func() any { return newSearch(m) }
	return m
}

func (s *sheet) centre(column, row int) geom.Vec2 {
	return s.origin.Add(geom.Vec2{X: float64(column) + 0.5, Y: float64(row) + 0.5}.Scale(s.spacing))
}

// locate returns the cell that is nearest to a point.
func (s *sheet) locate(at geom.Vec2) (column, row int) {
	return int(max(0, min((at.X-s.origin.X)/s.spacing, float64(s.width-1)))), int(max(0, min((at.Y-s.origin.Y)/s.spacing, float64(s.height-1))))
}

func (s *sheet) nodeAt(at geom.Vec2) int32 {
	column, row := s.locate(at)
	return s.cells[row*s.width+column]
}

// around visits the nodes whose cells meet a box that has been grown by a distance.
func (s *sheet) around(box geom.Segment, by float64, visit func(node int32)) {
	left, bottom := s.locate(geom.Vec2{X: min(box.A.X, box.B.X) - by, Y: min(box.A.Y, box.B.Y) - by})
	right, top := s.locate(geom.Vec2{X: max(box.A.X, box.B.X) + by, Y: max(box.A.Y, box.B.Y) + by})
	for row := bottom; row <= top; row++ {
		for _, n := range s.cells[row*s.width+left : row*s.width+right+1] {
			if n != none {
				visit(n)
			}
		}
	}
}

// addNode moves a node away from the walls within its cell, so that a coarse lattice passes a narrow door.
func (m *Roadmap) addNode(s *sheet, centre geom.Vec2, edges *[]geom.Segment) int32 {
	const rasterError = 0.07 // m by which a plan's clearance is low, on average
	plan, needed := s.plan, m.body.HalfWidth+Margin
	if plan.Successor(centre) != plan || plan.Check(centre) != nil {
		return none
	}
	at, room := centre, plan.Clearance(centre)+rasterError
	if ample := needed + 0.25; room < ample {
		*edges = plan.Near((*edges)[:0], centre, ample+s.spacing)
		room = nearest(*edges, centre, ample)
		if room+mul(0.6, s.spacing) < needed {
			return none
		}
		for i := 0; i < 25 && room < needed+0.1; i++ {
			// Starting from the middle, it stops at the first place with room to spare.
			offsets := [5]float64{0, -0.2, 0.2, -0.4, 0.4}
			trial := centre.Add(geom.Vec2{X: offsets[i%5], Y: offsets[i/5]}.Scale(s.spacing))
			if found := nearest(*edges, trial, ample); found > room+1e-3 && plan.Check(trial) == nil {
				at, room = trial, found
			}
		}
		if room < needed {
			return none
		}
	}
	n := node{at: at, room: float32(room), z: float32(plan.Height(at)), sheet: int32(plan.Index)}
	if room < keepRight {
		const span = 0.2 // m
		slope := func(along geom.Vec2) float64 {
			return (plan.Clearance(at.Sub(along)) - plan.Clearance(at.Add(along))) / (2 * span)
		}
		n.toWall = geom.Vec2{X: slope(geom.Vec2{X: span}), Y: slope(geom.Vec2{Y: span})}
	}
	m.nodes = append(m.nodes, n)
	return int32(len(m.nodes) - 1)
}

// nearest returns the distance from a point to the edges, or limit if that is less.
func nearest(edges []geom.Segment, to geom.Vec2, limit float64) float64 {
	least := mul(limit, limit)
	for _, edge := range edges {
		offset := edge.Nearest(to).Sub(to)
		least = min(least, offset.Dot(offset))
	}
	return math.Sqrt(least)
}

// Gap returns the distance between two segments.
func Gap(a, b geom.Segment) float64 {
	if a.Touches(b) {
		return 0
	}
	return min(a.Distance(b.A), a.Distance(b.B), b.Distance(a.A), b.Distance(a.B))
}

// Sweeps reports whether a disc can slide along a line on a plan. Edges is scratch space.
func Sweeps(plan *floorplan.Plan, line geom.Segment, radius float64, edges *[]geom.Segment) bool {
	const piece = 0.5 // m
	way := line.B.Sub(line.A)
	pieces := math.Floor(way.Len()/piece) + 1
	reach := radius + way.Len()/mul(2, pieces)
	for i := 0.5; i < pieces; i++ {
		middle := line.A.Add(way.Scale(i / pieces))
		if plan.RoughClearance(middle, reach) >= reach {
			continue
		}
		*edges = plan.Near((*edges)[:0], middle, reach)
		if slices.ContainsFunc(*edges, func(edge geom.Segment) bool { return Gap(line, edge) < radius }) {
			return false
		}
	}
	return true
}

// rate returns what a metre costs at a node in a direction, as a multiple of the open floor's.
func (m *Roadmap) rate(n *node, direction geom.Vec2) float64 {
	room := float64(n.room)
	near := max(0, 1-(room-m.body.HalfWidth)/comfort)
	cramped := min(max(0, m.body.Radius+0.1-room), m.body.Radius-m.body.HalfWidth, 1)
	return 1 + mul(2, mul(near, near)) + mul(5, cramped) + mul(0.6, max(0, direction.Cross(n.toWall)))
}

func (m *Roadmap) link(edges *[]geom.Segment) {
	m.links = make([]links, len(m.nodes))
	for i := range m.links {
		m.links[i].to = [8]int32{none, none, none, none, none, none, none, none}
	}
	for from := range m.nodes {
		a := &m.nodes[from]
		s := &m.sheets[a.sheet]
		column, row := s.locate(a.at)
		for i, step := range steps {
			beside := s.centre(column+step[0], row+step[1])
			to := m.sheets[s.plan.Successor(beside).Index].nodeAt(beside)
			if to == none || int(to) == from || m.links[from].to[i] != none || m.links[to].to[7-i] != none {
				continue
			}
			b := &m.nodes[to]
			way := b.at.Sub(a.at)
			length := way.Len()
			if length == 0 || length > mul(3, s.spacing) || math.Abs(float64(a.z-b.z)) > length+0.3 {
				continue
			}
			if float64(min(a.room, b.room)) < m.body.HalfWidth+length && !Sweeps(s.plan, geom.Segment{A: a.at, B: b.at}, m.body.HalfWidth+Margin/2, edges) {
				continue
			}
			cost := func(direction geom.Vec2) uint16 {
				return uint16(min(mul(m.rate(a, direction)+m.rate(b, direction), mul(length, perMetre/2))+1, math.MaxUint16))
			}
			m.links[from].to[i], m.links[from].cost[i] = to, cost(way.Scale(1/length))
			m.links[to].to[7-i], m.links[to].cost[7-i] = int32(from), cost(way.Scale(-1/length))
		}
	}
}

// findParts numbers them from 1, and returns a node of each.
func (m *Roadmap) findParts() (seeds []int32) {
	var stack []int32
	for seed := range m.nodes {
		if m.nodes[seed].part != 0 {
			continue
		}
		seeds = append(seeds, int32(seed))
		m.nodes[seed].part = int32(len(seeds))
		for stack = append(stack, int32(seed)); len(stack) > 0; {
			from := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			for _, to := range m.links[from].to {
				if to != none && m.nodes[to].part == 0 {
					m.nodes[to].part, stack = int32(len(seeds)), append(stack, to)
				}
			}
		}
	}
	return seeds
}

// measure stores the distances from each part's landmarks, each of which is the node farthest from those before.
func (m *Roadmap) measure(seeds []int32) {
	marks, longest := make([][landmarks]int32, len(m.nodes)), int32(0)
	distances := make([]int32, len(m.nodes))
	var open frontier
	for mark := range landmarks {
		for i := range distances {
			distances[i] = math.MaxInt32
		}
		for _, seed := range seeds {
			distances[seed] = 0
			open.push(0, seed)
		}
		for len(open) > 0 {
			distance, from := open.pop()
			if distance > distances[from] {
				continue
			}
			for i, to := range &m.links[from].to {
				if to == none {
					continue
				}
				if total := distance + int32(m.links[from].cost[i]); total < distances[to] {
					distances[to] = total
					open.push(total, to)
				}
			}
		}
		farthest := make([]int32, len(seeds))
		for i, distance := range distances {
			if marks[i][mark] = distance; distance != math.MaxInt32 {
				longest = max(longest, distance)
			}
			if part, least := m.nodes[i].part-1, slices.Min(marks[i][:mark+1]); least > farthest[part] {
				farthest[part], seeds[part] = least, int32(i)
			}
		}
	}
	m.guides, m.markUnit = make([]guide, len(m.nodes)), longest/math.MaxUint16+1
	for i := range m.guides {
		g, at := &m.guides[i], m.nodes[i].at.Sub(m.nodes[0].at).Scale(perMetre)
		g.x, g.y = float32(at.X), float32(at.Y)
		for mark, distance := range &marks[i] {
			g.marks[mark] = uint16(min(distance, longest) / m.markUnit)
		}
	}
}

// frontier is a heap of nodes with the lowest key on top. Ties go to the lower node.
type frontier []uint64

func (f *frontier) push(key, node int32) {
	entry := uint64(key)<<32 | uint64(node)
	heap := append(*f, entry)
	i := len(heap) - 1
	for ; i > 0 && heap[(i-1)/2] > entry; i = (i - 1) / 2 {
		heap[i] = heap[(i-1)/2]
	}
	heap[i], *f = entry, heap
}

func (f *frontier) pop() (key, node int32) {
	heap := *f
	top, last := heap[0], heap[len(heap)-1]
	i, size := 0, len(heap)-1
	for child := 1; child < size; child = 2*i + 1 {
		// Which is less is as good as random, so a branch would mostly be mispredicted.
		_, second := bits.Sub64(heap[child+1], heap[child], 0)
		if child += int(second); heap[child] >= last {
			break
		}
		heap[i], i = heap[child], child
	}
	heap[i], *f = last, heap[:size]
	return int32(top >> 32), int32(uint32(top))
}
