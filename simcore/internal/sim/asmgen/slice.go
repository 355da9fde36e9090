package main

const segmentBlockBytes = 4 * vectorBytes

// The record of eight segments. A disc has its centre in A, and its radius squared in slotBX.
const (
	slotAX = iota
	slotAY
	slotBX
	slotBY
	// Each of these two holds an angle, and then a column. The last ends up as a job.
	slotFrom
	slotTo
	slotSeen
	levelSlots

	narrowSlots = slotBY + 1
)

func turn() {
	headingCos, headingSin := param("headingCos"), param("headingSin")
	groups, worldCos, worldSin := read(field("groups")), read(field("worldCos")), read(field("worldSin"))
	count(read(length("worldCos")), width, func(column scalar) {
		cos, sin := load(at(groups).Idx(column, 8)), load(at(groups).Idx(column, 8).Offset(vectorBytes))
		store(sub(mul(cos, headingCos), mul(sin, headingSin)), at(worldCos).Idx(column, 4))
		store(add(mul(cos, headingSin), mul(sin, headingCos)), at(worldSin).Idx(column, 4))
	})
}

func surveySlice() {
	depth, survey, nextLanes := read(field("depth")), read(field("survey")), table("nextLanes")
	start, next := param("waveStart"), load(integer(noColumn))
	column := times(length("groups"), width)
	asm.VMOVD(next.AsX(), at(survey).Idx(column, 4))
	base, step := splatScalar(column), load(integer(width))
	repeat(func() {
		asm.VPSUBD(step, base, base)
		open := signs(below(start, at(depth).Idx(column, 4).Offset(-vectorBytes)))
		lanes := unary(variadic(asm.VPMOVSXBD), at(nextLanes).Idx(open, width))
		columns := or(lanes, base)
		store(lesserUnsigned(columns, next), at(survey).Idx(column, 4).Offset(-vectorBytes))
		asm.VPMINUD(splat(columns.AsX()), next, next)
		asm.SUBQ(imm(width), column)
	}, asm.JNE)
}

func nextOpen(first, mask vector) vector {
	survey := read(field("survey"))
	return lesserUnsigned(gather(survey, first, mask), addInt(splat(at(survey)), toInteger(param("paddedColumns"))))
}

// visibleInSlice also moves the start of each run up to its first open column, unless that is past the seam.
func visibleInSlice(v *view) vector {
	mask := inReach(*v)
	open := nextOpen(v.first, mask)
	v.first = lesserUnsigned(open, toInteger(param("lastColumn")))
	return notAnd(aboveInt(open, v.last), mask)
}

func origin() (x, y vector) { return param("originHigh"), splat(field("originHigh").Offset(4)) }

func advanceSlice() {
	advance(false, false, func(nodes addresses, r record) {
		x, y := origin()
		x, y = sub(nodes.get("node_x", 0), x), sub(nodes.get("node_y", 0), y)
		halfX, halfY := inRegister(nodes.get("node_halfX", 0)), inRegister(nodes.get("node_halfY", 0))
		store(sqrt(squares(gap(x, halfX), gap(y, halfY))), r.slot(boxDistance))
		middle, half := boxAngles(x, y, halfX, halfY, "levelTwist", field("jobs"))
		store(middle, r.slot(boxFirst))
		store(half, r.slot(boxLast))
	}, []func(record){boxRuns}, visibleInSlice)
}

// segmentRange has its sign bit set where the beam misses.
func segmentRange(ax, ay, bx, by op, cos, sin vector) vector {
	sideA, sideB := sub(mul(cos, ay), mul(sin, ax)), sub(mul(cos, by), mul(sin, bx))
	fraction := div(sideA, sub(sideA, sideB))
	alongA, alongB := add(mul(cos, ax), mul(sin, ay)), add(mul(cos, bx), mul(sin, by))
	return or(add(alongA, mul(sub(alongB, alongA), fraction)), notAnd(xor(sideA, sideB), signBit()))
}

// ends addresses eight segments' coordinates, in the order of their slots.
type ends [4]op

func blockEnds(list string, i scalar) (e ends) {
	leaves := leavesAt(list, i, "segments", segmentBlockBytes)
	for slot, name := range []string{slotAX: "ax", slotAY: "ay", slotBX: "bx", slotBY: "by"} {
		e[slot] = leaves.get("segmentBlock_"+name, 0)
	}
	return e
}

// storeEnds puts segments in a record, relative to the origin.
func storeEnds(r record, e ends) (ax, ay, bx, by vector) {
	x, y := origin()
	var v [4]vector
	for slot, zero := range []vector{slotAX: x, slotAY: y, slotBX: x, slotBY: y} {
		v[slot] = sub(e[slot], zero)
		store(v[slot], r.slot(slot))
	}
	return v[slotAX], v[slotAY], v[slotBX], v[slotBY]
}

// drawSlice takes the leaves out of the queue one kind at a time, and draws each in the cheapest way. Walls come first, since they hide most.
func drawSlice() {
	segments := pickLeaves(func(l leaves) vector { return notAnd(shiftLeft(l.leaf, imm(1)), signBit()) })
	count(segments, 1, func(i scalar) {
		prefetchWith(asm.PREFETCHT0, leavesAt("pickedLeaf", i, "segments", segmentBlockBytes)[0], segmentBlockBytes)
	})
	asm.MOVQ(segments, field("pickedCount"))
	drawWide(moveLeaves(picked, wide, func(l leaves) vector { return notAnd(isShorter(l.run, width), signBit()) }))
	drawNarrow(read(field("pickedCount")))
	drawAllChains()
}

// nearestOf returns the least distance of one of a slice's leaves, less its rounding. A beam that ends sooner cannot meet it.
func nearestOf(list string, i scalar) vector { return splat(at(read(field(list))).Idx(i, 4)) }

// drawWide works out a run for each segment, and tries it on eight columns at once.
func drawWide(leaves scalar) {
	pipeline{
		slots: levelSlots,
		stages: []func(scalar, record){func(i scalar, r record) {
			ax, ay, bx, by := storeEnds(r, blockEnds(wide.leaf, i))
			store(or(differs(ax, bx), differs(ay, by)), r.slot(slotSeen))
			interleave(func() { store(azimuth(ay, ax), r.slot(slotFrom)) }, func() { store(azimuth(by, bx), r.slot(slotTo)) })
		}, func(_ scalar, r record) {
			span := sub(r.slot(slotTo), r.slot(slotFrom))
			span = sub(span, round(span))
			atOrigin := func(slot int) vector { return below(add(abs(r.slot(slot)), abs(r.slot(slot+1))), number(nowhere)) }
			half := choose(or(atOrigin(slotAX), atOrigin(slotBX)), number(0.5), halfSpan(abs(span)))
			storeRun(r, add(mul(span, number(0.5)), r.slot(slotFrom)), half)
		}},
		kinds: []jobKind{{
			list: func(_ scalar, r record) (jobs, mask vector) {
				return widestStrips().jobs(r, nextOpen(load(r.slot(slotFrom)), load(r.slot(slotSeen))))
			},
			draw: widestStrips().draw(func(r record, _ scalar, cos, sin vector) vector {
				return segmentRange(splat(r.slot(slotAX)), splat(r.slot(slotAY)), splat(r.slot(slotBX)), splat(r.slot(slotBY)), cos, sin)
			}),
		}},
	}.runWidest(wide.leaf, leaves)
}

// drawNarrow tries all of a leaf's segments on one column at once.
func drawNarrow(leaves scalar) {
	pipeline{
		slots:  narrowSlots,
		stages: []func(scalar, record){func(i scalar, r record) { storeEnds(r, blockEnds("pickedLeaf", i)) }},
		kinds: []jobKind{{
			list: narrowJobs(func(i scalar, fromFirst func(string) op) vector {
				return below(nearestOf("pickedRings", i), fromFirst("depth"))
			}),
			draw: drawColumns(func(r record, column scalar) (mem, vector) {
				entry := func(slice string) mem { return at(read(field(slice))).Idx(column, 4) }
				t := segmentRange(r.slot(slotAX), r.slot(slotAY), r.slot(slotBX), r.slot(slotBY), splat(entry("worldCos")), splat(entry("worldSin")))
				return entry("depth"), t
			}),
		}},
	}.run(leaves)
}

func storeRun(r record, azimuth, half vector) {
	first, last := columnRun(add(azimuth, param("levelTwist")), half)
	store(first, r.slot(slotFrom))
	store(last, r.slot(slotTo))
}
