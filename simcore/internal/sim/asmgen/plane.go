package main

func advancePlane() {
	advance(false, true, readTiltedBoxes, []func(record){func(r record) {
		x, halfX := r.box(0)
		y, halfY := r.box(1)
		distance := sqrt(squares(gap(x, halfX), gap(y, halfY)))
		store(choose(above(gap(r.box(2)), mul(distance, number(planeRounding))), param("reach"), distance), r.slot(boxDistance))
		middle, half := boxAngles(x, y, halfX, halfY, "twist", field("jobs"))
		store(middle, r.slot(boxFirst))
		store(half, r.slot(boxLast))
	}, boxRuns}, visibleInSlice)
}

func cutLeaves() {
	const ahead, cornerBytes = 12, 9 * vectorBytes
	leaves, out := read(field("leafCount")), read(field("segments"))
	count(imm(ahead), 1, func(i scalar) { prefetch(leafAt(i, 0, "triangles", triangleBlockBytes), cornerBytes) })
	asm.MOVL(read32(at(read(field("leafQueue")))).As32(), at(read(field("leafQueue"))).Idx(leaves, 4)) // A last one may have no partner.
	widest(func() {
		count(leaves, blocks, func(i scalar) {
			for block := range blocks {
				prefetch(leafAt(i, ahead+block, "triangles", triangleBlockBytes), cornerBytes)
			}
			triangles := leavesAt("leafQueue", i, "triangles", triangleBlockBytes)
			var corners [3][3]op
			for c := range corners {
				for axis, x := range transform("rotation", relativeCorner(triangles, c)...) {
					corners[c][axis] = kept(x, field("scratch").Offset((3*c+axis)*vectorBytes))
				}
			}
			first, last := xor(corners[0][2], corners[1][2]), xor(corners[0][2], corners[2][2])
			crosses := shiftSigned(or(first, last), imm(31))
			end := func(fromFirst vector, other, to [3]op, names [2]string) {
				from := func(axis int) vector { return choose(fromFirst, corners[0][axis], other[axis]) }
				fromShare, toShare := add(abs(to[2]), number(tiny)), add(abs(from(2)), number(tiny))
				scale := div(number(1), add(fromShare, toShare))
				for axis, name := range names {
					eachBlock(and(mul(add(mul(from(axis), fromShare), mul(toShare, to[axis])), scale), crosses), func(block int, part vector) {
						store(part, member(out, "segmentBlock_"+name).Offset(block*segmentBlockBytes))
					})
				}
			}
			end(first, corners[2], corners[1], [2]string{"ax", "ay"})
			end(last, corners[1], corners[2], [2]string{"bx", "by"})
			asm.ADDQ(imm(blocks*segmentBlockBytes), out)
		})
	})
}
