package navigator

import (
	"container/heap"
	"math"
	"slices"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
)

// Lengths are metres.
const (
	nodeSpacing = 0.1
	// A path keeps minClearance round the body, and costs more within inflationRadius of an obstacle.
	minClearance    = 0.12
	inflationRadius = 0.7
	// mapTolerance is how far from a mapped obstacle a hit still belongs to it.
	mapTolerance = 0.15
)

// closed is the cost of a node that has been expanded. It is negative, so no other path improves on it.
const closed = -1

// planner searches a lattice over the map with A*.
type planner struct {
	origin        geom.Vec2
	width, height int
	radius        float64
	mapped        []float32 // each node's distance to the map's nearest obstacle

	// Scratch for one search.
	clearance, cost []float32
	parent          []int32
	open            frontier
}

var neighbours = [8][2]int{{-1, -1}, {0, -1}, {1, -1}, {-1, 0}, {1, 0}, {-1, 1}, {0, 1}, {1, 1}}

func stepLength(step [2]int) float32 {
	if step[0] != 0 && step[1] != 0 {
		return nodeSpacing * math.Sqrt2
	}
	return nodeSpacing
}

func newPlanner(grid *scene.Grid, radius float64) *planner {
	extent := grid.Corner(grid.Width, grid.Height).Sub(grid.Origin)
	p := &planner{origin: grid.Origin, width: int(extent.X/nodeSpacing) + 1, height: int(extent.Y/nodeSpacing) + 1, radius: radius}
	p.mapped = make([]float32, p.width*p.height)
	for node := range p.mapped {
		// The lattice's border counts as a wall, so every open node has all its neighbours.
		x, y := node%p.width, node/p.width
		if x > 0 && y > 0 && x < p.width-1 && y < p.height-1 && grid.At(p.position(node)) == scene.Free {
			p.mapped[node] = math.MaxFloat32
		}
	}
	for i, cell := range grid.Cells {
		if cell != scene.Free {
			p.mapped[p.node(grid.Corner(i%grid.Width, i/grid.Width).Add(geom.Vec2{X: 0.5, Y: 0.5}.Scale(grid.Resolution)))] = 0
		}
	}
	// A chamfer distance transform: one sweep up with the neighbours below, and one down.
	relax := func(node int, steps [][2]int) {
		for _, step := range steps {
			if p.mapped[node] > 0 {
				p.mapped[node] = min(p.mapped[node], p.mapped[node+step[1]*p.width+step[0]]+stepLength(step))
			}
		}
	}
	for node := range p.mapped {
		relax(node, neighbours[:4])
	}
	for node := range slices.Backward(p.mapped) {
		relax(node, neighbours[4:])
	}
	p.clearance, p.cost, p.parent = make([]float32, len(p.mapped)), make([]float32, len(p.mapped)), make([]int32, len(p.mapped))
	return p
}

// node returns the lattice's nearest node.
func (p *planner) node(at geom.Vec2) int {
	cell := at.Sub(p.origin).Scale(1 / nodeSpacing)
	return max(0, min(int(cell.Y), p.height-1))*p.width + max(0, min(int(cell.X), p.width-1))
}

func (p *planner) position(node int) geom.Vec2 {
	return p.origin.Add(geom.Vec2{X: float64(node%p.width) + 0.5, Y: float64(node/p.width) + 0.5}.Scale(nodeSpacing))
}

func (p *planner) onMap(hit geom.Vec2) bool { return p.mapped[p.node(hit)] < mapTolerance }

// setObstacles sets the obstacles that the map lacks, for hasRoom and plan.
func (p *planner) setObstacles(seen obstacles) {
	copy(p.clearance, p.mapped)
	for _, at := range seen {
		p.addObstacle(at.XY())
	}
}

// hasRoom reports whether a path may end at a place.
func (p *planner) hasRoom(at geom.Vec2) bool {
	return p.clearance[p.node(at)]-float32(p.radius) >= minClearance
}

// plan returns the way to the goal, or nil if there is none.
func (p *planner) plan(from, goal geom.Vec2) []geom.Vec2 {
	for i := range p.cost {
		p.cost[i] = math.MaxFloat32
	}
	start, end := p.node(from), p.node(goal)
	if p.mapped[start] == 0 {
		return nil
	}
	p.cost[start], p.open = 0, append(p.open[:0], candidate{node: start})
	for len(p.open) > 0 {
		best := heap.Pop(&p.open).(candidate)
		if best.node == end {
			path := []geom.Vec2{goal}
			for node := end; node != start; node = int(p.parent[node]) {
				path = append(path, p.position(node))
			}
			slices.Reverse(path)
			return path
		}
		if p.cost[best.node] != closed {
			p.expand(best.node, goal)
			p.cost[best.node] = closed
		}
	}
	return nil
}

func (p *planner) expand(node int, goal geom.Vec2) {
	for _, step := range neighbours {
		next := node + step[1]*p.width + step[0]
		gap := p.clearance[next] - float32(p.radius)
		if gap < minClearance && p.clearance[next] <= p.clearance[node] { // a robot that is too near may still move away
			continue
		}
		proximity := max(0, 1-gap/inflationRadius)
		if cost := p.cost[node] + stepLength(step)*(1+8*proximity*proximity); cost < p.cost[next] {
			p.cost[next], p.parent[next] = cost, int32(node)
			// Weighted A*: an inflated heuristic gives slightly longer paths, and finds them far sooner.
			heap.Push(&p.open, candidate{next, cost + 1.15*float32(p.position(next).Sub(goal).Len())})
		}
	}
}

// addObstacle lowers the clearance round an obstacle.
func (p *planner) addObstacle(at geom.Vec2) {
	halfSize := geom.Vec2{X: 1, Y: 1}.Scale(p.radius + inflationRadius)
	first, last := p.node(at.Sub(halfSize)), p.node(at.Add(halfSize))
	for row := first / p.width; row <= last/p.width; row++ {
		for node := row*p.width + first%p.width; node <= row*p.width+last%p.width; node++ {
			p.clearance[node] = min(p.clearance[node], float32(p.position(node).Sub(at).Len()))
		}
	}
}

type candidate struct {
	node     int
	estimate float32
}

// frontier is a heap with the lowest estimate on top.
type frontier []candidate

func (f frontier) Len() int           { return len(f) }
func (f frontier) Less(i, j int) bool { return f[i].estimate < f[j].estimate }
func (f frontier) Swap(i, j int)      { f[i], f[j] = f[j], f[i] }
func (f *frontier) Push(c any)        { *f = append(*f, c.(candidate)) }

func (f *frontier) Pop() any {
	last := (*f)[len(*f)-1]
	*f = (*f)[:len(*f)-1]
	return last
}
