package planner

import (
	"math"
	"slices"
	"unsafe"

	"paddock/simcore/internal/sim/cache"
	"paddock/simcore/internal/sim/geom"
)

// Waypoint is a corner of a path.
type Waypoint struct {
	geom.Vec2
	Level int `json:"level,omitempty"`
	// Strict says to keep close to the line that leads to it, as to a lane. Speed is the limit on that line in m/s, or 0.
	Strict bool    `json:"strict,omitempty"`
	Speed  float64 `json:"speed,omitempty"`
	// Left is the length of the path beyond it, in metres.
	Left float64 `json:"left,omitempty"`
}

// Path leaves out its start. Nobody changes one that has been made, so copies share it.
type Path []Waypoint

// Join returns the paths end to end, with one corner where two coincide.
func Join(paths ...Path) Path {
	var joined Path
	for _, point := range slices.Concat(paths...) {
		if last := len(joined) - 1; last >= 0 && joined[last].Sub(point.Vec2).Len() < 0.01 {
			joined[last].Vec2 = point.Vec2
		} else {
			joined = append(joined, point)
		}
	}
	for i := len(joined) - 1; i >= 0; i-- {
		if joined[i].Left = 0; i+1 < len(joined) {
			joined[i].Left = joined[i+1].Left + joined[i+1].Sub(joined[i].Vec2).Len()
		}
	}
	return joined
}

// Obstacle is something that the map lacks: all within Radius of a segment, on ground of height Z.
type Obstacle struct {
	geom.Segment
	Radius, Z float64
}

// Query says where a search starts, and what it must go round.
type Query struct {
	From Place
	// Fixtures should be the same in most queries, which makes many of them cheap. Bodies may differ each time.
	Fixtures, Bodies []Obstacle
	// Crowd only costs more to pass through.
	Crowd []Obstacle
	// Budget is the most nodes to look at, or 0 for all.
	Budget int
}

// search is the scratch space of one query. Nothing that it keeps changes a result.
type search struct {
	*Roadmap
	visits                  []visit
	epoch                   uint16
	open                    frontier
	fixtures, bodies, crowd overlay
	edges                   []geom.Segment
	trail                   []int32
}

type visit struct {
	epoch        uint16
	closed       bool
	cost, parent int32
	estimate     int32
}

// overlay has the distance from each node to some obstacles, if they are near it.
type overlay struct {
	obstacles []Obstacle
	room      []float32
	touched   []int32
}

const far = float32(1e6) // m

func newSearch(m *Roadmap) *search {
	s := &search{Roadmap: m, visits: make([]visit, len(m.nodes))}
	for _, o := range [...]*overlay{&s.fixtures, &s.bodies, &s.crowd} {
		o.room = slices.Repeat([]float32{far}, len(m.nodes))
	}
	return s
}

// at reads no memory of a node's if there are no obstacles, as in most queries.
func (o *overlay) at(n int32) float32 {
	if len(o.touched) == 0 {
		return far
	}
	return o.room[n]
}

func (o *overlay) set(m *Roadmap, obstacles []Obstacle, reach float64) {
	const storey = 1 // m of height that part two floors
	if slices.Equal(o.obstacles, obstacles) {
		return
	}
	for _, n := range o.touched {
		o.room[n] = far
	}
	o.obstacles, o.touched = append(o.obstacles[:0], obstacles...), o.touched[:0]
	for _, obstacle := range obstacles {
		for i := range m.sheets {
			m.sheets[i].around(obstacle.Segment, obstacle.Radius+reach, func(n int32) {
				room := obstacle.Distance(m.nodes[n].at) - obstacle.Radius
				if room < reach && math.Abs(float64(m.nodes[n].z)-obstacle.Z) < storey {
					if o.room[n] == far {
						o.touched = append(o.touched, n)
					}
					o.room[n] = min(o.room[n], float32(room))
				}
			})
		}
	}
}

func (m *Roadmap) begin(q *Query) *search {
	s := m.searches.Get().(*search)
	s.fixtures.set(m, q.Fixtures, m.body.Radius+comfort)
	s.bodies.set(m, q.Bodies, m.body.HalfWidth+comfort)
	s.crowd.set(m, q.Crowd, m.body.HalfWidth+Margin)
	return s
}

// room returns the distance from a node to the query's obstacles.
func (s *search) room(n int32) float64 { return float64(min(s.fixtures.at(n), s.bodies.at(n))) }

// attach returns the nearest node that a place has a straight way to, or none. It prefers those that are free.
func (m *Roadmap) attach(p Place, free func(node int32) bool, edges *[]geom.Segment) int32 {
	s, best, least := &m.sheets[p.Plan.Index], int32(none), math.Inf(1)
	for _, reach := range [...]float64{s.spacing, m.body.Radius + mul(3, s.spacing)} {
		s.around(geom.Segment{A: p.At, B: p.At}, reach, func(n int32) {
			distance := m.nodes[n].at.Sub(p.At).Len()
			if free != nil && !free(n) {
				distance += m.body.HalfWidth + s.spacing
			}
			if distance < least && Sweeps(p.Plan, geom.Segment{A: p.At, B: m.nodes[n].at}, 1e-3, edges) {
				best, least = n, distance
			}
		})
		if least <= reach {
			break
		}
	}
	return best
}

// Part returns a number that two places share if the body can drive from one to the other. It is 0 where the body has no room.
func (m *Roadmap) Part(p Place) int {
	var edges []geom.Segment
	if n := m.attach(p, nil, &edges); n != none {
		return int(m.nodes[n].part)
	}
	return 0
}

func (s *search) free(n int32) bool { return s.room(n) >= s.body.HalfWidth+Margin }

// Route returns a cheap way to a place, or nil if there is none within the budget.
func (m *Roadmap) Route(q *Query, to Place) Path {
	s := m.begin(q)
	defer m.searches.Put(s)
	start, end := m.attach(q.From, s.free, &s.edges), m.attach(to, s.free, &s.edges)
	if start == none || end == none || m.nodes[start].part != m.nodes[end].part || !s.free(end) && start != end {
		return nil
	}
	// An estimate that is a little too high gives slightly longer paths, and finds them far sooner.
	goal := &m.guides[end]
	estimate := func(n int32) int32 {
		g, apart := &m.guides[n], int32(0)
		for i := range landmarks {
			difference := int32(g.marks[i]) - int32(goal.marks[i])
			apart = max(apart, difference, -difference)
		}
		least := max(apart*m.markUnit, int32(geom.Vec2{X: float64(g.x - goal.x), Y: float64(g.y - goal.y)}.Len()))
		return least + least/4
	}
	if s.run(start, q.Budget, estimate, func(n int32) bool { return n == end }) == none {
		return nil
	}
	path := s.straighten(end)
	arrival := Waypoint{Vec2: to.At, Level: to.Plan.LevelAt(to.Plan.Height(to.At))}
	// The nodes at both ends are only kinks, unless the body needs them to get round something.
	if last := len(path) - 1; last > 0 && s.bypasses(end, geom.Segment{A: path[last-1].Vec2, B: to.At}, path[last].Vec2) {
		path = path[:last]
	}
	if path = append(path, arrival); s.bypasses(start, geom.Segment{A: q.From.At, B: path[1].Vec2}, path[0].Vec2) {
		path = path[1:]
	}
	return Join(path)
}

func (s *search) bypasses(n int32, line geom.Segment, corner geom.Vec2) bool {
	sheet := &s.sheets[s.nodes[n].sheet]
	return line.Distance(corner) < sheet.spacing && (sheet.plan.HasRamps() && float64(s.nodes[n].room) > s.body.Radius+sheet.spacing ||
		Sweeps(sheet.plan, line, s.body.HalfWidth+Margin, &s.edges))
}

// Refuge returns the way to the nearest free place that suits, or nil if there is none within the budget.
func (m *Roadmap) Refuge(q *Query, suits func(at geom.Vec2) bool) Path {
	s := m.begin(q)
	defer m.searches.Put(s)
	start := m.attach(q.From, s.free, &s.edges)
	if start == none {
		return nil
	}
	end := s.run(start, q.Budget, func(int32) int32 { return 0 }, func(n int32) bool {
		return s.free(n) && s.crowd.at(n) == far && suits(m.nodes[n].at)
	})
	if end == none {
		return nil
	}
	path := s.straighten(end)
	if len(path) > 1 && s.bypasses(start, geom.Segment{A: q.From.At, B: path[1].Vec2}, path[0].Vec2) {
		path = path[1:]
	}
	return Join(path)
}

// run is A*. It returns the first node that is done, or none.
func (s *search) run(start int32, budget int, estimate func(node int32) int32, done func(node int32) bool) int32 {
	if s.epoch++; s.epoch == 0 {
		clear(s.visits)
		s.epoch = 1
	}
	s.open, s.visits[start] = s.open[:0], visit{epoch: s.epoch, parent: none}
	s.open.push(0, start)
	last := int32(len(s.visits) - 1)
	obstructed := len(s.fixtures.touched)+len(s.bodies.touched)+len(s.crowd.touched) > 0
	for len(s.open) > 0 {
		_, from := s.open.pop()
		here := &s.visits[from]
		if here.closed {
			continue
		}
		if here.closed = true; done(from) {
			return from
		}
		if budget--; budget == 0 {
			break
		}
		links := &s.links[from]
		// The rows below and above are asked for together, so that their waits overlap, and with them a guess at five nodes of each row beyond.
		for _, to := range [...]int32{links.to[1], links.to[6]} {
			if to != none {
				beyond := min(max(2*to-from-2, 0), last)
				cache.Prefetch(&s.visits[to])
				cache.Prefetch(&s.guides[to])
				cache.Prefetch(&s.links[to])
				cache.PrefetchPart(&s.visits[beyond], 0, 5*unsafe.Sizeof(visit{}))
				cache.PrefetchPart(&s.guides[beyond], 0, 5*unsafe.Sizeof(guide{}))
			}
		}
		for i, to := range &links.to {
			if to == none {
				continue
			}
			there, cost := &s.visits[to], int32(links.cost[i])
			if there.epoch == s.epoch && there.closed {
				continue
			}
			if obstructed {
				if cost = s.obstruct(from, to, cost); cost == none {
					continue
				}
			}
			if there.epoch != s.epoch {
				cache.Prefetch(&s.links[to])
				*there = visit{epoch: s.epoch, cost: math.MaxInt32, estimate: estimate(to)}
			}
			if cost += here.cost; cost < there.cost {
				there.cost, there.parent = cost, from
				s.open.push(cost+there.estimate, to)
			}
		}
	}
	return none
}

// obstruct returns a link's cost among the query's obstacles, or none if they bar it.
func (s *search) obstruct(from, to, cost int32) int32 {
	if s.crowd.at(to) != far {
		cost *= 4
	}
	room := s.room(to)
	if room == float64(far) {
		return cost
	}
	// A body that is too near may still move away, but not through a thin door.
	before := s.room(from)
	if room < s.body.HalfWidth+Margin && room <= before || room+before <= s.nodes[to].at.Sub(s.nodes[from].at).Len() && before > 0 {
		return none
	}
	near := max(0, 1-(room-s.body.HalfWidth)/comfort)
	return cost + int32(mul(float64(cost), mul(3, mul(near, near))))
}

// straighten returns the way that run found to a node, with straight lines wherever they cost no more.
func (s *search) straighten(end int32) (path Path) {
	const longest = 32 // nodes
	s.trail = s.trail[:0]
	for n := end; n != none; n = s.visits[n].parent {
		s.trail = append(s.trail, n)
		cache.Prefetch(&s.nodes[n])
	}
	slices.Reverse(s.trail)
	for trail := s.trail; ; {
		n := &s.nodes[trail[0]]
		path = append(path, Waypoint{Vec2: n.at, Level: s.sheets[n.sheet].plan.LevelAt(float64(n.z))})
		if len(trail) == 1 {
			return path
		}
		count := min(longest, len(trail)-1)
		for count > 1 && !s.shortcut(trail[:count+1]) {
			count = count * 2 / 3
		}
		trail = trail[count:]
	}
}

func (s *search) shortcut(trail []int32) bool {
	first, last := trail[0], trail[len(trail)-1]
	sheet, line := &s.sheets[s.nodes[first].sheet], geom.Segment{A: s.nodes[first].at, B: s.nodes[last].at}
	walls, obstacles := s.body.Radius+0.15, s.body.Radius+0.3 // the room to keep, unless the trail has less
	for _, n := range trail {
		if s.nodes[n].sheet != s.nodes[first].sheet {
			return false
		}
		walls, obstacles = min(walls, float64(s.nodes[n].room)), min(obstacles, s.room(n))
	}
	way := line.B.Sub(line.A)
	samples, direction, rates := math.Floor(way.Len()/sheet.spacing)+1, way.Scale(1/way.Len()), 0.0
	for i := 0.5; i < samples; i++ {
		at := line.A.Add(way.Scale(i / samples))
		n := sheet.nodeAt(at)
		if n == none || s.room(n) < obstacles || s.room(n)-s.nodes[n].at.Sub(at).Len() < s.body.HalfWidth && s.room(n) < s.room(first) {
			return false
		}
		if rates += s.rate(&s.nodes[n], direction); s.crowd.at(n) != far {
			rates += 3
		}
	}
	return mul(rates/samples, mul(way.Len(), perMetre)) <= mul(1.03, float64(s.visits[last].cost-s.visits[first].cost)) &&
		Sweeps(sheet.plan, line, max(walls-0.03, s.body.HalfWidth+Margin/2), &s.edges)
}
