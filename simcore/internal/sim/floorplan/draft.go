package floorplan

import "slices"

// draft is the nodes of one sheet.
type draft struct {
	nodes []node
	// frontier has those from which the ground goes on, and the sheet does not.
	frontier []node
	wanted   int // How many of its nodes it was made for.
}

// grow adds the seeds to a draft, and the ground that they lead to, as far as two aprons past that which is wanted.
// Of two nodes in one cell it takes that of the lower rank, from 0 to 2.
//
//go:norace
func (a *atlas) grow(d *draft, seeds []node, wanted func(node) bool, rank func(node) int) {
	type move struct{ from, to node }
	var waiting [3][]move // by rank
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
	take := func(m move) {
		if !add(m.to, a.steps[m.from.cell]+1) {
			d.frontier = append(d.frontier, m.from)
		}
	}
	first := len(d.nodes)
	d.nodes = slices.Grow(d.nodes, len(seeds))
	for _, n := range seeds {
		add(n, 0)
	}
	for k := first; ; k++ {
		for r := 1; r < len(waiting); r++ {
			for ; k == len(d.nodes) && len(waiting[r]) > 0; waiting[r] = waiting[r][1:] {
				take(waiting[r][0])
			}
		}
		if k == len(d.nodes) {
			return
		}
		from := d.nodes[k]
		for _, way := range directions {
			if n, found := a.next(from, way); !found || a.taken[n.cell] == n.sample+1 {
				continue
			} else if r := rank(n); r > 0 {
				waiting[r] = append(waiting[r], move{from, n})
			} else {
				take(move{from, n})
			}
		}
	}
}

// finish gives a draft each wanted node that is further from its frontier than from that of any other.
// It reports whether there were any.
//
//go:norace
func (a *atlas) finish(d *draft, wanted func(node) bool) (owns bool) {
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
	for _, n := range d.nodes {
		if a.taken[n.cell] = 0; !wanted(n) {
			continue
		}
		d.wanted++
		switch margin := a.steps[n.cell]; {
		case !a.isUnsettled(n):
		case margin == 0:
			a.owners[n.sample], owns = uint16(len(a.drafts)+1), true
		case margin > a.margins[n.sample]:
			a.owners[n.sample], a.margins[n.sample], owns = uint16(len(a.drafts)+1)|provisional, margin, true
		}
	}
	return owns
}
