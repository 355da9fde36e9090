package main

import (
	"math"

	"github.com/mmcloughlin/avo/operand"
)

const nodeBytes = 7 * vectorBytes

// view holds eight boxes' least distances, and the columns and rings that they cover. A slice has no rings.
type view struct{ distance, first, last, rings vector }

// router sorts children into the queues of this wave and the list for later ones.
type router struct {
	nodes, leaves, later scalar // the lengths so far
	hasRings             bool
}

func newRouter(hasRings bool) router {
	return router{read(field("nodeCount")), zeroScalar(), zeroScalar(), hasRings}
}

// push stores some lanes of v at the end of a list.
func push(list string, end scalar, pack func(op) vector, v op) {
	store(pack(v), at(read(field(list))).Idx(end, 4))
}

func packRun(first, last vector) vector { return or(first, shiftLeft(last, imm(16))) }

func unpackRun(run vector) (first, last vector) {
	return and(run, integer(0xffff)), shiftRight(run, imm(16))
}

func inReach(v view) vector { return below(v.distance, param("reach")) }

// route handles the lanes whose bits are set in seen.
func (r router) route(children op, v view, seen scalar) {
	far := signs(atLeast(v.distance, param("waveEnd")))
	asm.ANDL(seen.As32(), far.As32())
	asm.XORL(far.As32(), seen.As32())
	child, run := inRegister(children), packRun(v.first, v.last)
	leaf := signs(child)
	asm.ANDL(seen.As32(), leaf.As32())
	asm.XORL(leaf.As32(), seen.As32())

	push("nodeQueue", r.nodes, packing(seen), child)
	addCount(seen, r.nodes)

	order := packing(leaf)
	push("leafQueue", r.leaves, order, child)
	push("leafRun", r.leaves, order, run)
	if r.hasRings {
		push("leafRings", r.leaves, order, v.rings)
	}
	addCount(leaf, r.leaves)

	order = packing(far)
	push("laterChild", r.later, order, child)
	push("laterDistance", r.later, order, v.distance)
	push("laterRun", r.later, order, run)
	if r.hasRings {
		push("laterRings", r.later, order, v.rings)
	}
	addCount(far, r.later)
}

// resume routes the deferred boxes, compacting the list in place. Visible returns the
// mask of lanes that cover an open beam, and may narrow the view.
func (r router) resume(visible func(*view) vector) {
	waiting := read(field("laterCount"))
	store(load(number(float32(math.Inf(1)))), at(read(field("laterDistance"))).Idx(waiting, 4))
	count(waiting, lanesNow(), func(i scalar) {
		entry := func(list string) vector { return load(at(read(field(list))).Idx(i, 4)) }
		v := view{distance: entry("laterDistance")}
		v.first, v.last = unpackRun(entry("laterRun"))
		if r.hasRings {
			v.rings = entry("laterRings")
		}
		seen := signs(visible(&v))
		r.route(entry("laterChild"), v, seen)
	})
}

// open goes through the queue of nodes, which grows meanwhile, with that many vectors of them at a time. Look returns
// the code that finds a vector's view. If too few nodes are left, the last is looked at again, and routed once.
func (r router) open(vectors, lookAhead, bytesUsed int, look func(nodes addresses, v *view, spill mem) func(), visible func(*view) vector) {
	count(r.nodes, 1, func(i scalar) {
		nodes, views, looks := make([]addresses, vectors), make([]view, vectors), make([]func(), vectors)
		var present scalar // a bit for each lane
		for n := range vectors * blocks {
			if n == 1 {
				present = read(operand.U32(1<<width - 1))
			}
			if n > 0 {
				next, more := address(at(i).Offset(1)), asm.GP64()
				asm.CMPQ(next, r.nodes)
				asm.CMOVQCS(next, i)
				asm.SBBQ(more, more)
				asm.SHLL(imm(n*width), more.As32())
				asm.ANDL(operand.U32(uint32(1<<width-1)<<(n*width)), more.As32())
				asm.ORL(more.As32(), present.As32())
			}
			entry := at(read(field("nodeQueue"))).Idx(i, 4)
			prefetch(element(entry.Offset(4*lookAhead), "nodes", nodeBytes), bytesUsed)
			nodes[n/blocks] = append(nodes[n/blocks], element(entry, "nodes", nodeBytes))
		}
		children, seen := make([]op, vectors), make([]scalar, vectors)
		for n := range vectors {
			children[n], looks[n] = nodes[n].get("node_child", 0), look(nodes[n], &views[n], field("scratch").Offset(4*n*vectorBytes))
		}
		interleave(looks...)
		for n := range vectors {
			if seen[n] = signs(visible(&views[n])); present != nil {
				asm.ANDL(present.As32(), seen[n].As32())
				asm.SHRL(imm(lanesNow()), present.As32())
			}
		}
		for n := range vectors {
			r.route(children[n], views[n], seen[n])
		}
	})
}

// advance writes a whole step of that name.
func advance(hasRings bool, vectors, lookAhead, bytesUsed int, look func(addresses, *view, mem) func(), visible func(*view) vector) {
	widest(func() {
		r := newRouter(hasRings)
		r.resume(visible)
		r.open(vectors, lookAhead*blocks, bytesUsed, look, visible)
		r.finish()
	})
}

func (r router) finish() {
	asm.MOVQ(r.nodes, field("nodeCount"))
	asm.MOVQ(r.leaves, field("leafCount"))
	asm.MOVQ(r.later, field("laterCount"))
}
