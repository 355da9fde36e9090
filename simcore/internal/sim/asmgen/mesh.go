package main

import (
	"math"

	"github.com/mmcloughlin/avo/operand"
)

// surveyMesh looks only at the groups that the last survey found open, and at the rings from the lowest to the highest that it did.
func surveyMesh() {
	row, padded := read(field("survey")), times(length("groups"), width)
	lowest, end, depth, stride := asm.GP64(), read(operand.U32(32)), read(field("depth")), times(length("rings"), vectorBytes)
	asm.LZCNTL(field("liveRings"), lowest.As32())
	asm.SUBQ(lowest, end)
	asm.TZCNTL(field("liveRings"), lowest.As32())
	live, everywhere, groups := param("liveRings"), zero(), read(field("groupSurvey"))
	widest(func() {
		start, first := param("waveStart"), shiftLeftBy(integer(1), addInt(splatScalar(lowest), shiftRight(laneNumbers(), imm(3))))
		asm.SHLQ(imm(5), lowest)
		asm.SHLQ(imm(5), end)
		count(padded, width, func(column scalar) {
			skip := newLabel("closed")
			asm.CMPL(at(groups).Idx(column, 4), imm(0))
			asm.JEQ(label(skip))
			open, bit, ring := zero(), load(first), read(lowest)
			while(ring, end, func() {
				asm.VORPS(and(below(start, at(depth).Idx(ring, 1)), bit), open, open)
				asm.VPSLLD(imm(blocks), bit, bit)
				asm.ADDQ(imm(bytesNow()), ring)
			})
			both := folded(open, or)
			withBlocks(1, func() {
				both = and(both, live) // A second block may be beyond the end.
				store(both, at(row).Idx(column, 4))
				asm.VORPS(both, everywhere, everywhere)
			})
			asm.Label(skip)
			asm.ADDQ(stride, depth)
		})
	})
	store(everywhere, field("spill"))
	rings := zeroScalar()
	for lane := range width {
		asm.ORL(field("spill").Offset(4*lane), rings.As32())
	}
	asm.MOVL(rings.As32(), field("liveRings"))
	seam := address(at(row).Idx(padded, 4))
	count(imm(longestRun), width, func(i scalar) { store(load(at(row).Idx(i, 4)), at(seam).Idx(i, 4)) })
	widenSurvey(row)
}

func widenSurvey(row scalar) {
	rowLength := read(field("surveyRow"))
	for level := 1; level < surveyLevels; level++ {
		wider := address(at(row).Idx(rowLength, 4))
		widest(func() {
			count(rowLength, lanesNow(), func(i scalar) {
				window := at(row).Idx(i, 4)
				store(or(window, window.Offset(4<<(level-1))), at(wider).Idx(i, 4))
			})
		})
		row = wider
	}
}

// openRings gives 0 in the lanes that mask leaves out.
func openRings(v view, mask vector) vector {
	end := addInt(v.last, integer(1))
	length := subInt(end, v.first)
	mask = and(mask, aboveInt(length, integer(0)))
	long := aboveInt(length, integer(longestRun-1))
	// The level is the exponent of the length as a float.
	level := subInt(shiftRight(toFloat(length), imm(23)), integer(127))
	row, short := mulInt(level, param("surveyRow")), notAnd(long, mask)
	survey := read(field("survey"))
	left := gather(survey, addInt(row, v.first), short)
	right := gather(survey, addInt(row, subInt(end, shiftLeftBy(integer(1), level))), short)
	return and(or(or(left, right), long), and(v.rings, mask))
}

func ringsOf(bottom, top, near, far vector) vector {
	bottomAt, topAt := choose(bottom, near, far), choose(top, far, near)
	ring := func(angle vector) vector { return mul(sub(angle, param("lowestRing")), param("ringsPerTurn")) }
	var first, end vector
	interleave(
		func() { first = ceil(ring(sub(elevation(bottom, bottomAt), number(slack)))) },
		func() { end = add(floor(ring(add(elevation(top, topAt), number(slack)))), number(1)) })
	from := func(ring vector) vector { return shiftLeftBy(integer(math.MaxUint32), toInteger(ring)) }
	return notAnd(from(lesser(greater(end, number(0)), param("ringCount"))), from(greater(first, number(0))))
}

func visibleInMesh(v *view) vector { return nonZero(openRings(*v, inReach(*v))) }

// advanceBoxes is for a tree of three dimensions. The stages get each box's centre and half sizes, tilted as the sensor is.
func advanceBoxes(stages ...func(record)) {
	advance(true, true, readTiltedBoxes, stages, visibleInMesh)
}

func readTiltedBoxes(nodes addresses, r record) {
	get := func(name string) vector { return inRegister(nodes.get("node_"+name, 0)) }
	for axis, x := range transform("tilt", relative(0, get("x")), relative(1, get("y")), relative(2, get("z"))) {
		store(x, r.slot(boxCentre+axis))
	}
	for axis, x := range transform("absTilt", get("halfX"), get("halfY"), get("halfZ")) {
		store(x, r.slot(boxHalf+axis))
	}
}

func (r record) box(axis int) (centre, half vector) {
	return load(r.slot(boxCentre + axis)), load(r.slot(boxHalf + axis))
}

func advanceMesh() {
	const boxNear, boxFar = boxFirst, boxLast // until the columns are known
	advanceBoxes(func(r record) {
		x, halfX := r.box(0)
		y, halfY := r.box(1)
		near2, gapZ := squares(gap(x, halfX), gap(y, halfY)), gap(r.box(2))
		store(sqrt(add(near2, mul(gapZ, gapZ))), r.slot(boxDistance))
		store(sqrt(near2), r.slot(boxNear))
		store(sqrt(squares(add(abs(x), halfX), add(abs(y), halfY))), r.slot(boxFar))
	}, func(r record) {
		z, halfZ := r.box(2)
		store(ringsOf(sub(z, halfZ), add(z, halfZ), load(r.slot(boxNear)), load(r.slot(boxFar))), r.slot(boxRings))
	}, func(r record) {
		x, halfX := r.box(0)
		y, halfY := r.box(1)
		middle, half := boxAngles(x, y, halfX, halfY, "twist", field("jobs"))
		store(middle, r.slot(boxFirst))
		store(half, r.slot(boxLast))
	}, boxRuns)
}
