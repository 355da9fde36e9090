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
	child, run := inRegister(children), packRun(v.first, v.last)
	far := signs(atLeast(v.distance, param("waveEnd")))
	asm.ANDL(seen.As32(), far.As32())
	asm.XORL(far.As32(), seen.As32())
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
	} else {
		push("leafRings", r.leaves, order, mul(v.distance, number(waveOverlap)))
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

func (r router) finish() {
	asm.MOVQ(r.nodes, field("nodeCount"))
	asm.MOVQ(r.leaves, field("leafCount"))
	asm.MOVQ(r.later, field("laterCount"))
}

// The record of eight boxes.
const (
	boxCentre = 0
	boxHalf   = 3
	boxChild  = iota + 4
	boxDistance
	boxFirst
	boxLast
	boxRings
	boxSlots
)

func (r record) storeView(v view) {
	store(v.distance, r.slot(boxDistance))
	store(v.first, r.slot(boxFirst))
	store(v.last, r.slot(boxLast))
	store(v.rings, r.slot(boxRings))
}

// advance writes a whole step of that name. The queue of nodes grows meanwhile, and is taken in batches of what it has
// so far. ReadBoxes and then the stages leave the view of their children in a record.
// Only a large tree is worth prefetching: a slice's stays in the cache.
func advance(hasRings, large bool, readBoxes func(nodes addresses, r record), stages []func(record), visible func(*view) vector) {
	const batch = 24
	widest(func() {
		r, start, fetched := newRouter(hasRings), zeroScalar(), zeroScalar()
		r.resume(visible)
		queued := func(i scalar) scalar { return element(at(read(field("nodeQueue"))).Idx(i, 4), "nodes", nodeBytes) }
		fetch := func() {
			asm.CMPQ(fetched, r.nodes)
			unless(asm.JGE, func() {
				prefetch(queued(fetched), nodeBytes)
				asm.INCQ(fetched)
			})
		}
		while(start, r.nodes, func() {
			stop := address(at(start).Offset(batch))
			asm.CMPQ(stop, r.nodes)
			asm.CMOVQGT(r.nodes, stop)
			if large {
				while(fetched, stop, fetch)
			}
			eachRecord(start, stop, boxSlots, func(i scalar, boxes record) {
				nodes := addresses{queued(i)}
				if blocks > 1 { // The last may have no partner, and is then taken twice.
					next := address(at(i).Offset(1))
					asm.CMPQ(next, stop)
					asm.CMOVQGE(i, next)
					nodes = append(nodes, queued(next))
				}
				store(inRegister(nodes.get("node_child", 0)), boxes.slot(boxChild))
				readBoxes(nodes, boxes)
			})
			for _, stage := range stages {
				eachRecord(start, stop, boxSlots, func(_ scalar, boxes record) {
					if large {
						fetch()
					}
					stage(boxes)
				})
			}
			eachRecord(start, stop, boxSlots, func(i scalar, boxes record) {
				v := view{distance: load(boxes.slot(boxDistance)), first: load(boxes.slot(boxFirst)), last: load(boxes.slot(boxLast))}
				if hasRings {
					v.rings = load(boxes.slot(boxRings))
				}
				seen := signs(visible(&v))
				dropAbsent(seen, i, stop)
				r.route(boxes.slot(boxChild), v, seen)
			})
			asm.MOVQ(stop, start)
		})
		r.finish()
	})
}

// boxRuns turns the angles that boxAngles has given into columns.
func boxRuns(r record) {
	first, last := columnRun(load(r.slot(boxFirst)), load(r.slot(boxLast)))
	store(first, r.slot(boxFirst))
	store(last, r.slot(boxLast))
}
