package main

import "math"

func (r record) rises() (rises [4]vector) {
	for plane := range rises {
		rises[plane] = splat(r.slot(3*plane + 2))
	}
	return rises
}

// drawSlimTriangle is for one whose run lies in one group, as most do.
func drawSlimTriangle(r record, identify bool) {
	rises, lap := r.rises(), read32(r.slot(slotFirst))
	asm.SHRL(imm(3), lap.As32())
	group := wrapped(lap, length("groups"))
	asm.SHLQ(imm(5), group)
	place := addInt(and(splat(r.slot(slotFirst)), integer(^uint32(width-1))), laneNumbers())
	level := planesAcross(r, []scalar{group}, place)
	drawRings(r, []scalar{group}, read32(r.slot(slotRings)), &level, &rises, identify)
}

// drawTriangle goes along one's run, with a group of columns in each block of a vector.
func drawTriangle(r record, identify bool) { widest(func() { drawRun(r, identify) }) }

func drawRun(r record, identify bool) {
	rises := r.rises()
	place := addInt(and(splat(r.slot(slotFirst)), integer(^uint32(width-1))), laneNumbers())
	lap, lastLap := read32(r.slot(slotFirst)), read32(r.slot(slotLast))
	asm.SHRL(imm(3), lap.As32())
	asm.SHRL(imm(3), lastLap.As32())
	repeat(func() {
		groups := []scalar{wrapped(lap, length("groups"))}
		if blocks > 1 {
			next := address(at(lap).Offset(1))
			asm.CMPQ(next, lastLap)
			asm.CMOVQGT(lastLap, next)
			groups = append(groups, wrapped(next, length("groups")))
		}
		rings, row := zeroScalar(), read(field("groupSurvey"))
		for _, group := range groups {
			asm.SHLQ(imm(5), group) // From here on it counts bytes.
			asm.ORL(at(row).Idx(group, 1), rings.As32())
		}
		asm.ANDL(r.slot(slotRings), rings.As32())
		unless(asm.JEQ, func() { drawGroups(r, groups, rings, place, &rises, identify) })
		asm.VPADDD(integer(uint32(lanesNow())), place, place)
		asm.ADDQ(imm(blocks), lap)
		asm.CMPQ(lap, lastLap)
	}, asm.JLE)
}

// planesAcross returns what the columns of some groups add to each plane's equation. Place holds the lanes' places in the run.
func planesAcross(r record, groups []scalar, place vector) (level [4]vector) {
	table := read(field("groups"))
	direction := func(vectors int) op {
		return joined(func(block int) op { return at(table).Idx(groups[block], 2).Offset(vectors * vectorBytes) })
	}
	cos, sin := inRegister(direction(0)), inRegister(direction(1))
	for plane := range level {
		level[plane] = add(mul(splat(r.slot(3*plane)), cos), mul(splat(r.slot(3*plane+1)), sin))
	}
	beyondRun := or(aboveInt(splat(r.slot(slotFirst)), place), aboveInt(place, splat(r.slot(slotLast))))
	level[0] = choose(beyondRun, number(float32(math.Inf(-1))), level[0])
	return level
}

// drawGroups draws one triangle into some rings of them.
func drawGroups(r record, groups []scalar, rings scalar, place vector, rises *[4]vector, identify bool) {
	level := planesAcross(r, groups, place)
	several := asm.GP64()
	asm.POPCNTL(rings.As32(), several.As32())
	asm.CMPL(several.As32(), imm(manyRings))
	unless(asm.JLT, func() {
		edges := [3]vector{folded(level[0], greater), folded(level[1], greater), folded(level[2], greater)}
		withBlocks(1, func() { asm.ANDL(reachedRings(edges, rises).As32(), rings.As32()) })
	})
	asm.TESTL(rings.As32(), rings.As32())
	unless(asm.JEQ, func() { drawRings(r, groups, rings, &level, rises, identify) })
}

// manyRings is the number from which it pays to cull the rings first.
const manyRings = 12

// reachedRings tries each edge on all rings, with the column that is best for that edge.
// A thin, leaning triangle spans many rings, but few of them in one group.
func reachedRings(level [3]vector, rises *[4]vector) scalar {
	pairs := func(a, b vector) vector { return greater(unpackLow(a, b), unpackHigh(a, b)) }
	ab, cc := pairs(level[0], level[1]), pairs(level[2], level[2])
	halves := greater(binary(asm.VUNPCKLPD)(ab, cc), binary(asm.VUNPCKHPD)(ab, cc))
	upper, best := upperFour(halves), field("spill")
	asm.VMAXPS(halves.AsX(), upper, upper)
	asm.VMOVUPS(upper, best)

	reached, groups := zeroScalar(), read(field("ringGroups"))
	group := address(at(groups).Idx(times(length("ringGroups"), 2*vectorBytes), 1))
	repeat(func() {
		asm.SUBQ(imm(2*vectorBytes), group)
		side := func(edge int) vector {
			return add(splat(best.Offset(4*edge)), mul(lowBlock(rises[edge]), member(group, "ringGroup_tan")))
		}
		asm.SHLL(imm(width), reached.As32())
		asm.ORL(signs(add(lesser(lesser(side(0), side(1)), side(2)), member(group, "ringGroup_tolerance"))).As32(), reached.As32())
		asm.CMPQ(group, groups)
	}, asm.JNE)
	asm.NOTL(reached.As32())
	return reached
}

// drawRings turns each group into the address of its depths.
func drawRings(r record, groups []scalar, rings scalar, level, rises *[4]vector, identify bool) {
	for _, group := range groups {
		asm.IMULQ(length("rings"), group)
		asm.ADDQ(field("depth"), group)
	}
	ringTable, offset := read(field("rings")), splat(r.slot(slotOffset))
	repeat(func() {
		ring := asm.GP64()
		asm.TZCNTL(rings.As32(), ring.As32())
		asm.SHLL(imm(4), ring.As32())
		get := func(name string) vector { return splat(member(ringTable, "ring_"+name).Idx(ring, 1)) }
		tan := get("tan")
		side := func(plane int) vector { return add(level[plane], mul(rises[plane], tan)) }
		outwards := div(offset, side(3))
		outside := and(add(lesser(lesser(side(0), side(1)), side(2)), get("tolerance")), signBit())
		outwards = greater(outwards, splat(r.slot(slotDistance)))
		eachBlock(or(mul(outwards, get("sec")), outside), func(block int, t vector) {
			depth := at(groups[block]).Idx(ring, 2)
			if identify {
				hits := distanceToHits()
				asm.ADDQ(groups[block], hits)
				kept, own, least := at(hits).Idx(ring, 2), splat(r.slot(slotCorners)), lesserUnsigned(t, depth)
				store(choose(equalInt(least, depth), choose(equalInt(t, depth), lesserUnsigned(own, kept), kept), own), kept)
			}
			keepNearer(depth, t)
		})
		asm.BLSRL(rings.As32(), rings.As32())
	}, asm.JNE)
}
