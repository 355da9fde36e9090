package floorplan

import (
	"cmp"
	"math"
	"slices"

	"paddock/simcore/internal/sim/geom"
)

// maxSheets bounds the work on a map of many ramps. Ground that is left over ends in an edge.
const maxSheets = 256

// atlas covers the ground with sheets, each of which has at most one height over any point, and so can
// have a plan. There is one for each level, and more where a ramp passes over ground that has room for the body.
// Sheets overlap: each node belongs to one that also holds all the ground within the body's reach of it.
type atlas struct {
	*surfaces
	apron  int // The body's reach, in steps from cell to cell.
	drafts []*draft
	owners []uint16 // For each sample, one more than an index into drafts.
	ground []*patch // Those that are part of a level.
	// These are for the draft that is being made: its sample in each cell, plus one, and a count of steps there.
	taken []int32
	steps []uint16
}

// draft is the nodes of one sheet.
type draft struct {
	nodes []node
	// frontier has those from which the ground goes on, and the sheet does not.
	frontier []node
}

// newAtlas returns one whose first drafts are those of the levels, which are given from the lowest up.
//
//go:norace
func newAtlas(s *surfaces, levels []float64) *atlas {
	a := &atlas{
		surfaces: s, apron: s.cellsIn(geom.Mul(s.body.Reach, math.Sqrt2)) + 4,
		owners: make([]uint16, len(s.samples)), taken: make([]int32, s.size()), steps: make([]uint16, s.size()),
	}
	for i, z := range levels {
		low, high := math.Inf(-1), math.Inf(1)
		if i > 0 {
			low = (levels[i-1] + z) / 2
		}
		if i+1 < len(levels) {
			high = (z + levels[i+1]) / 2
		}
		a.draftLevel(z, func(n node) bool { return low <= a.z(n.sample) && a.z(n.sample) < high })
	}
	unowned := func(n node) bool { return a.owners[n.sample] == 0 }
	for _, p := range a.ground {
		for _, n := range p.nodes {
			if unowned(n) && len(a.drafts) < maxSheets {
				d := new(draft)
				a.grow(d, []node{n}, unowned)
				a.finish(d, unowned, n)
			}
		}
	}
	return a
}

// draftLevel starts with the patch that has most ground at a level's height. Others
// join it if they are rooms or yards beside it, rather than the tops of things.
//
//go:norace
func (a *atlas) draftLevel(z float64, wanted func(node) bool) {
	const band = 0.1 // m
	atLevel := func(n node) bool { return math.Abs(a.z(n.sample)-z) <= band }
	areas := map[*patch]float64{}
	for _, p := range a.patches {
		areas[p] = geom.Mul(share(p.nodes, atLevel), p.area)
	}
	// Where two overlap, the higher is the ground, and the lower is inside it.
	patches := slices.SortedStableFunc(slices.Values(a.patches), func(p, q *patch) int { return cmp.Compare(q.height, p.height) })
	d := new(draft)
	if len(patches) > 0 {
		main := slices.MaxFunc(patches, func(p, q *patch) int { return cmp.Compare(areas[p], areas[q]) })
		for _, p := range slices.Insert(slices.DeleteFunc(patches, func(p *patch) bool { return p == main }), 0, main) {
			seeds, level := p.nodes[:1], areas[p] >= minPatchArea
			// One that is only a little higher may be a row of pallets.
			if raised := p != main && p.height > z && p.height < z+band; (!level || raised) && !a.adjoins(p, z, areas[main]) {
				continue
			}
			if level {
				seeds = slices.DeleteFunc(slices.Clone(p.nodes), func(n node) bool { return !atLevel(n) })
			}
			if share(p.nodes, func(n node) bool { return a.taken[n.cell] != 0 }) > 0.25 {
				continue
			}
			a.grow(d, seeds, wanted)
			if !slices.Contains(a.ground, p) {
				a.ground = append(a.ground, p)
			}
		}
	}
	a.finish(d, wanted)
}

// adjoins reports whether a patch that is not at a level's height is part of it all the same.
func (a *atlas) adjoins(p *patch, z, levelArea float64) bool {
	const (
		// A floor that is raised by a step has at least this area in m², and is wider than a row of pallets.
		raisedHeight, raisedArea, raisedWidth = 0.35, 6, 2.6
	)
	rise := p.height - z
	switch {
	case math.Abs(rise) >= storeyHeight:
		return false
	case math.Abs(rise) <= a.step:
		return true
	case rise < 0: // It is a yard or a pit only if the level's floor does not pass over it.
		covered := func(n node) bool { return a.highest(int(n.cell), a.z(n.sample)+a.step, z+a.step) >= 0 }
		return !a.isUnderside(p.nodes[0]) && share(p.nodes, covered) < 0.5
	}
	wide := p.area >= raisedArea && geom.Mul(4, p.area) >= geom.Mul(raisedWidth, p.border)
	return wide && a.hasRisers(p) && (rise <= raisedHeight || geom.Mul(2, p.area) >= levelArea && geom.Mul(2, p.walled) >= p.border)
}

// hasRisers tells a raised floor from a shelf: where no wall stands on its border, one leads up to it.
func (a *atlas) hasRisers(p *patch) bool {
	open, closed := 0, 0
	for _, e := range p.ends {
		switch top := float64(max(a.wallTops[e.cell], a.wallTops[int(e.cell)+a.stride(e.way)])) - a.z(e.sample); {
		case top < -a.step:
			open++
		case top <= a.step:
			closed++
		}
	}
	return open <= closed
}

// grow adds the seeds to a draft, and the ground that they lead to, as far as two aprons past that which is wanted.
//
//go:norace
func (a *atlas) grow(d *draft, seeds []node, wanted func(node) bool) {
	add := func(n node, steps uint16) bool {
		if a.taken[n.cell] != 0 {
			return a.taken[n.cell] == n.sample+1
		}
		if wanted(n) {
			steps = 0
		} else if int(steps) > 2*a.apron {
			return false
		}
		a.taken[n.cell], a.steps[n.cell], d.nodes = n.sample+1, steps, append(d.nodes, n)
		return true
	}
	first := len(d.nodes)
	d.nodes = slices.Grow(d.nodes, len(seeds))
	for _, n := range seeds {
		add(n, 0)
	}
	for k := first; k < len(d.nodes); k++ {
		from := d.nodes[k]
		for _, way := range directions {
			if n, found := a.next(from, way); found && !add(n, a.steps[from.cell]+1) {
				d.frontier = append(d.frontier, from)
			}
		}
	}
}

// finish gives a draft the wanted nodes that are an apron away from its frontier. Where the ground passes over itself so
// closely that a seed is not among those, it takes the rest too, and the body stops short there.
//
//go:norace
func (a *atlas) finish(d *draft, wanted func(node) bool, seeds ...node) {
	for _, n := range d.nodes {
		a.steps[n.cell] = 0
	}
	queue := d.frontier
	for _, n := range queue {
		a.steps[n.cell] = 1
	}
	for k := 0; k < len(queue) && int(a.steps[queue[k].cell]) <= a.apron; k++ {
		for _, way := range directions {
			if n, found := a.next(queue[k], way); found && a.taken[n.cell] == n.sample+1 && a.steps[n.cell] == 0 {
				a.steps[n.cell], queue = a.steps[queue[k].cell]+1, append(queue, n)
			}
		}
	}
	cramped := slices.ContainsFunc(seeds, func(n node) bool { return a.steps[n.cell] != 0 })
	a.drafts = append(a.drafts, d)
	for _, n := range d.nodes {
		if a.owners[n.sample] == 0 && (a.steps[n.cell] == 0 || cramped) && wanted(n) {
			a.owners[n.sample] = uint16(len(a.drafts))
		}
		a.taken[n.cell] = 0
	}
}
