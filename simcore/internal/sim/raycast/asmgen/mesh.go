package main

import "math"

func surveyMesh() {
	row, start := read(field("survey")), param("waveStart")
	depth, stride, padded := read(field("depth")), times(length("rings"), vectorBytes), times(length("groups"), width)
	count(padded, width, func(column scalar) {
		open, ring := zero(), read(stride)
		repeat(func() {
			isOpen := below(start, at(depth).Idx(ring, 1).Offset(-vectorBytes))
			asm.VPSUBD(isOpen, addInt(open, open), open)
			asm.SUBQ(imm(vectorBytes), ring)
		}, asm.JNE)
		store(open, at(row).Idx(column, 4))
		asm.ADDQ(stride, depth)
	})
	seam := address(at(row).Idx(padded, 4))
	count(imm(longestRun), width, func(i scalar) { store(load(at(row).Idx(i, 4)), at(seam).Idx(i, 4)) })
	widenSurvey(row)
}

func widenSurvey(row scalar) {
	rowLength := read(field("surveyRow"))
	for level := 1; level < surveyLevels; level++ {
		wider := address(at(row).Idx(rowLength, 4))
		count(rowLength, width, func(i scalar) {
			window := at(row).Idx(i, 4)
			store(or(window, window.Offset(4<<(level-1))), at(wider).Idx(i, 4))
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

func nonZero(v vector) vector { return xor(equalInt(v, integer(0)), integer(math.MaxUint32)) }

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

func advanceMesh() {
	r := newRouter(true)
	r.resume(visibleInMesh)
	count(r.nodes, 1, func(i scalar) {
		const lookAhead = 3
		node := nodeAt(i, lookAhead, nodeBytes)
		get := func(name string) vector { return load(member(node, "node_"+name)) }
		centre := transform("tilt", relative(0, get("x")), relative(1, get("y")), relative(2, get("z")))
		half := transform("absTilt", get("halfX"), get("halfY"), get("halfZ"))
		near2, gapZ := squares(gap(centre[0], half[0]), gap(centre[1], half[1])), gap(centre[2], half[2])
		v := view{distance: sqrt(add(near2, mul(gapZ, gapZ)))}
		near, far := sqrt(near2), sqrt(squares(add(abs(centre[0]), half[0]), add(abs(centre[1]), half[1])))
		bottom, top := sub(centre[2], half[2]), add(centre[2], half[2])
		interleave(
			func() { v.rings = ringsOf(bottom, top, near, far) },
			func() {
				v.first, v.last = boxColumns(centre[0], centre[1], half[0], half[1], "twist", field("scratch"))
			})
		r.route(member(node, "node_child"), v, signs(visibleInMesh(&v)))
	})
	r.finish()
}
