package main

import "math"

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

// push stores the lanes of v, in the given order, at the end of a list.
func push(list string, end scalar, order vector, v op) {
	store(permute(order, v), at(read(field(list))).Idx(end, 4))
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
	count(waiting, width, func(i scalar) {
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

// nodeAt returns the address of the i-th node of the queue.
func nodeAt(i scalar, lookAhead, size int) scalar {
	entry := at(read(field("nodeQueue"))).Idx(i, 4)
	prefetch(element(entry.Offset(4*lookAhead), "nodes", nodeBytes), size)
	return element(entry, "nodes", nodeBytes)
}

func (r router) finish() {
	asm.MOVQ(r.nodes, field("nodeCount"))
	asm.MOVQ(r.leaves, field("leafCount"))
	asm.MOVQ(r.later, field("laterCount"))
}
