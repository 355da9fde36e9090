package floorplan

import (
	"cmp"
	"math"
	"slices"

	"paddock/simcore/internal/sim/geom"
)

// maxSheets bounds the work on a map of many ramps. Ground that is left over ends in an edge.
const maxSheets = 256

// provisional marks an owner whose frontier is less than an apron away.
const provisional = 1 << 15

// atlas covers the ground with sheets, each of which has at most one height over any point, and so can
// have a plan. There is one for each level, and more where a ramp passes over ground that has room for the body.
// Sheets overlap: each node belongs to one that also holds all the ground within the body's reach of it.
type atlas struct {
	*surfaces
	apron  int // The body's reach, in steps from cell to cell.
	drafts []*draft
	owners []uint16 // For each sample, one more than an index into drafts. It may be marked provisional.
	// margins has, for a sample with a provisional owner, the steps to that one's frontier.
	margins map[int32]uint16
	ground  []*patch // Those that are part of a level.
	// These are for the draft that is being made: its sample in each cell, plus one, and a count of steps there.
	taken []int32
	steps []uint16
}

// newAtlas returns one whose first drafts are those of the levels, which are given from the lowest up.
//
//go:norace
func newAtlas(s *surfaces, levels []float64) *atlas {
	a := &atlas{
		surfaces: s, apron: s.cellsIn(geom.Mul(s.body.Reach, math.Sqrt2)) + 4,
		owners: make([]uint16, len(s.samples)), margins: map[int32]uint16{},
		taken: make([]int32, s.size()), steps: make([]uint16, s.size()),
	}
	for i, z := range levels {
		low, high := math.Inf(-1), math.Inf(1)
		if i > 0 {
			low = (levels[i-1] + z) / 2
		}
		if i+1 < len(levels) {
			high = (z + levels[i+1]) / 2
		}
		a.draftLevel(z, low, high)
	}
	for _, p := range a.ground {
		for _, n := range p.nodes {
			if a.owners[n.sample] == 0 && len(a.drafts) < maxSheets {
				a.draftFrom(n)
			}
		}
	}
	for _, p := range a.ground {
		for _, n := range p.nodes {
			if a.owners[n.sample]&provisional != 0 {
				a.settle(n)
			}
		}
	}
	return a
}

func (a *atlas) isUnsettled(n node) bool {
	return a.owners[n.sample] == 0 || a.owners[n.sample]&provisional != 0
}

// draftFrom makes a draft round a node, for the ground that lacks a sheet or is near the end of its own.
func (a *atlas) draftFrom(seed node) *draft {
	d := new(draft)
	a.grow(d, []node{seed}, a.isUnsettled, func(n node) int {
		switch {
		case a.owners[n.sample] == 0:
			return 0
		case a.isUnsettled(n):
			return 1
		}
		return 2
	})
	if a.finish(d, a.isUnsettled) {
		a.drafts = append(a.drafts, d)
	}
	return d
}

// settle tries one more draft for a node. Where the ground passes over itself so closely that this leaves it less than
// an apron too, as at a ramp's foot for a low body, it and those round it make do with the most that they have.
func (a *atlas) settle(seed node) {
	nodes := []node{seed}
	if len(a.drafts) < maxSheets {
		nodes = a.draftFrom(seed).nodes
	}
	if !a.isUnsettled(seed) {
		return
	}
	for _, n := range nodes {
		if a.isUnsettled(n) && 2*a.margins[n.sample] >= a.margins[seed.sample] {
			a.owners[n.sample] &^= provisional
		}
	}
}

// draftLevel starts with the patch that has most ground at a level's height. Others
// join it if they are rooms or yards beside it, rather than the tops of things. Where a ramp or a
// stage passes low over the floor, it takes the upper one, as a view from above does. The level has the ground from low to high.
//
//go:norace
func (a *atlas) draftLevel(z, low, high float64) {
	const band = 0.1 // m
	wanted := func(n node) bool { return low <= a.z(n.sample) && a.z(n.sample) < high }
	atLevel := func(n node) bool { return math.Abs(a.z(n.sample)-z) <= band }
	areas := map[*patch]float64{}
	for _, p := range a.patches {
		areas[p] = geom.Mul(share(p.nodes, atLevel), p.area)
	}
	// Where two overlap, the higher is the ground, and the lower is inside it.
	patches := slices.SortedStableFunc(slices.Values(a.patches), func(p, q *patch) int { return cmp.Compare(q.height, p.height) })
	rank := func(n node) int {
		switch {
		case a.isRoofed(n, high):
			return 2
		case wanted(n):
			return 0
		}
		return 1
	}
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
				seeds = slices.DeleteFunc(slices.Clone(p.nodes), func(n node) bool { return !atLevel(n) || a.isRoofed(n, high) })
			}
			if share(p.nodes, func(n node) bool { return a.taken[n.cell] != 0 }) > 0.25 {
				continue
			}
			before := len(d.nodes)
			a.grow(d, seeds, wanted, rank)
			// A platform is part of its level even if the way up is not.
			for i := 0; i < len(p.nodes) && len(d.nodes)-before < len(p.nodes); i++ {
				if n := p.nodes[i]; a.taken[n.cell] == 0 && rank(n) == 0 {
					a.grow(d, p.nodes[i:i+1], wanted, rank)
				}
			}
			if !slices.Contains(a.ground, p) {
				a.ground = append(a.ground, p)
			}
		}
	}
	a.finish(d, wanted)
	a.drafts = append(a.drafts, d)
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

// isRoofed reports whether a node's own patch passes over it, at most a little above where its level ends.
// The top level has no end, and there it must be lower than a person is tall.
//
//go:norace
func (a *atlas) isRoofed(n node, end float64) bool {
	const overlap = 0.4 // m, so that a stack's map takes it past the change of level
	if end += overlap; math.IsInf(end, 1) {
		end = a.z(n.sample) + headroom
	}
	for i := n.sample + 1; i < a.starts[n.cell+1] && a.z(i) < end; i++ {
		if a.patchOf[i] == a.patchOf[n.sample] {
			return true
		}
	}
	return false
}
