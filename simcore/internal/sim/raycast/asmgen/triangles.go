package main

import "math"

const triangleBlockBytes = 12 * vectorBytes

// The record of eight triangles starts with the normals of four planes: three edges and the face.
const slotFace = 3 * 3

const (
	slotOffset = slotFace + 3 + iota
	slotRounding
	slotDistance
	slotFirst // at first, the run's middle as an angle
	slotLast  // at first, half of its span
	slotRings
	slotCorners
	meshSlots = slotCorners + 9

	// These share the edges' slots, and are no longer needed when the edges are stored.
	slotAngles = 0
	slotFar    = 3
)

func (r record) corner(c, axis int) mem { return r.slot(slotCorners + 3*c + axis) }

func relativeCorner(block scalar, c int) (p []vector) {
	for axis := range 3 {
		p = append(p, relative(axis, member(block, "triangleBlock_corners").Offset((3*c+axis)*vectorBytes)))
	}
	return p
}

func loadTriangles(i scalar, r record) {
	block := leafAt(i, 0, "triangles", triangleBlockBytes)
	normal := func(axis int) vector { return load(member(block, "triangleBlock_normal").Offset(axis * vectorBytes)) }
	for c := range 3 {
		p := relativeCorner(block, c)
		if c == 0 {
			x, y, z := mul(normal(0), p[0]), mul(normal(1), p[1]), mul(normal(2), p[2])
			store(add(add(x, y), z), r.slot(slotOffset))
			store(add(add(abs(x), abs(y)), abs(z)), r.slot(slotRounding))
		}
		for axis, x := range transform("rotation", p...) {
			store(x, r.corner(c, axis))
		}
	}
	for axis, x := range transform("rotation", normal(0), normal(1), normal(2)) {
		store(x, r.slot(slotFace+axis))
	}
}

func cornerAngles(_ scalar, r record) {
	var out2 [3]vector
	for c := range out2 {
		out2[c] = squares(load(r.corner(c, 0)), load(r.corner(c, 1)))
	}
	store(sqrt(lesser(lesser(out2[0], out2[1]), out2[2])), r.slot(slotDistance))
	store(sqrt(greater(greater(out2[0], out2[1]), out2[2])), r.slot(slotFar))
	angle := func(c int) func() {
		return func() { store(azimuth(r.corner(c, 1), r.corner(c, 0)), r.slot(slotAngles+c)) }
	}
	interleave(angle(0), angle(1), angle(2))
}

func triangleSpan(_ scalar, r record) {
	angle := load(r.slot(slotAngles))
	toB, toC := sub(r.slot(slotAngles+1), angle), sub(r.slot(slotAngles+2), angle)
	toB, toC = sub(toB, round(toB)), sub(toC, round(toC))
	right, left := lesser(lesser(toB, toC), number(0)), greater(greater(toB, toC), number(0))
	half := halfSpan(sub(left, right))
	store(add(angle, mul(add(left, right), number(0.5))), r.slot(slotFirst))
	store(half, r.slot(slotLast))
	half = add(half, number(slack))
	cosine := greater(sub(number(waveOverlap), mul(mul(half, half), number(2*math.Pi*math.Pi))), number(0))
	store(mul(cosine, r.slot(slotDistance)), r.slot(slotDistance))
}

func triangleRuns(_ scalar, r record) {
	interleave(func() {
		a, b, c := load(r.corner(0, 2)), r.corner(1, 2), r.corner(2, 2)
		bottom, top := lesser(lesser(a, b), c), greater(greater(a, b), c)
		store(ringsOf(bottom, top, load(r.slot(slotDistance)), load(r.slot(slotFar))), r.slot(slotRings))
	}, func() {
		first, last := columnRun(load(r.slot(slotFirst)), load(r.slot(slotLast)))
		store(first, r.slot(slotFirst))
		store(last, r.slot(slotLast))
	})
}

func edgePlanes(i scalar, r record) {
	prefetch(leafAt(i, batchSize(meshSlots), "triangles", triangleBlockBytes), triangleBlockBytes)
	facing := flip(number(1), r.slot(slotOffset))
	for edge := range 3 {
		edgePlane(r, edge, facing)
	}
}

func edgePlane(r record, edge int, facing vector) {
	var sum, along [3]vector
	for axis := range sum {
		a, b := load(r.corner(edge, axis)), load(r.corner((edge+1)%3, axis))
		sum[axis], along[axis] = add(b, a), sub(b, a)
	}
	var normal [3]vector
	for axis := range sum {
		u, v := (axis+1)%3, (axis+2)%3
		normal[axis] = sub(mul(sum[u], along[v]), mul(sum[v], along[u]))
	}
	scale := div(facing, add(add(add(abs(normal[0]), abs(normal[1])), abs(normal[2])), number(tiny)))
	for axis, x := range normal {
		store(mul(x, scale), r.slot(3*edge+axis))
	}
}

func listTriangles(_ scalar, r record) (jobs, mask vector) {
	faceOn := above(abs(r.slot(slotOffset)), mul(add(r.slot(slotRounding), r.slot(slotDistance)), number(edgeOn)))
	rings := openRings(view{first: load(r.slot(slotFirst)), last: load(r.slot(slotLast)), rings: load(r.slot(slotRings))}, faceOn)
	store(rings, r.slot(slotRings))
	return r.jobs(), nonZero(rings)
}

// drawGroup draws one triangle into some rings of a group of columns. Place holds the
// lanes' places in the run.
func drawGroup(r record, group, rings scalar, place vector, rises *[4]vector, identify bool) {
	direction := at(read(field("groups"))).Idx(times(group, 2*vectorBytes), 1)
	var level [4]vector
	for plane := range level {
		level[plane] = add(mul(splat(r.slot(3*plane)), direction), mul(splat(r.slot(3*plane+1)), direction.Offset(vectorBytes)))
	}
	beyondRun := or(aboveInt(splat(r.slot(slotFirst)), place), aboveInt(place, splat(r.slot(slotLast))))
	level[0] = choose(beyondRun, number(float32(math.Inf(-1))), level[0])

	several := asm.GP64()
	asm.POPCNTL(rings.As32(), several.As32())
	asm.CMPL(several.As32(), imm(manyRings))
	unless(asm.JLT, func() { asm.ANDL(reachedRings(&level, rises).As32(), rings.As32()) })
	asm.TESTL(rings.As32(), rings.As32())
	unless(asm.JEQ, func() { drawRings(r, group, rings, &level, rises, identify) })
}

// manyRings is the number from which it pays to cull the rings first.
const manyRings = 4

// reachedRings tries each edge on all rings, with the column that is best for that edge.
// A thin, leaning triangle spans many rings, but few of them in one group.
func reachedRings(level, rises *[4]vector) scalar {
	pairs := func(a, b vector) vector { return greater(unpackLow(a, b), unpackHigh(a, b)) }
	ab, cc := pairs(level[0], level[1]), pairs(level[2], level[2])
	halves := greater(binary(asm.VUNPCKLPD)(ab, cc), binary(asm.VUNPCKHPD)(ab, cc))
	upper, best := asm.XMM(), field("spill")
	asm.VEXTRACTF128(imm(1), halves, upper)
	asm.VMAXPS(halves.AsX(), upper, upper)
	asm.VMOVUPS(upper, best)

	reached, groups := zeroScalar(), read(field("ringGroups"))
	group := address(at(groups).Idx(times(length("ringGroups"), 2*vectorBytes), 1))
	repeat(func() {
		asm.SUBQ(imm(2*vectorBytes), group)
		side := func(edge int) vector {
			return add(splat(best.Offset(4*edge)), mul(rises[edge], member(group, "ringGroup_tan")))
		}
		asm.SHLL(imm(width), reached.As32())
		asm.ORL(signs(add(lesser(lesser(side(0), side(1)), side(2)), member(group, "ringGroup_tolerance"))).As32(), reached.As32())
		asm.CMPQ(group, groups)
	}, asm.JNE)
	asm.NOTL(reached.As32())
	return reached
}

func drawRings(r record, group, rings scalar, level, rises *[4]vector, identify bool) {
	depth := times(group, vectorBytes)
	asm.IMULQ(length("rings"), depth)
	asm.ADDQ(field("depth"), depth)
	ringTable := read(field("rings"))
	var hits scalar
	if identify {
		hits = distanceToHits()
		asm.ADDQ(depth, hits)
	}
	repeat(func() {
		ring := asm.GP64()
		asm.TZCNTL(rings.As32(), ring.As32())
		asm.SHLL(imm(4), ring.As32())
		get := func(name string) vector { return splat(member(ringTable, "ring_"+name).Idx(ring, 1)) }
		tan := get("tan")
		side := func(plane int) vector { return add(level[plane], mul(rises[plane], tan)) }
		outwards := div(splat(r.slot(slotOffset)), side(3))
		outside := and(add(lesser(lesser(side(0), side(1)), side(2)), get("tolerance")), signBit())
		outwards = greater(outwards, splat(r.slot(slotDistance)))
		t, kept := or(mul(outwards, get("sec")), outside), at(depth).Idx(ring, 2)
		if identify {
			store(choose(equalInt(lesserUnsigned(t, kept), kept), at(hits).Idx(ring, 2), splat(r.slot(slotCorners))), at(hits).Idx(ring, 2))
		}
		keepNearer(kept, t)
		asm.BLSRL(rings.As32(), rings.As32())
	}, asm.JNE)
}

func drawMesh(identify bool) func() {
	return func() {
		drawNarrowTriangles(pickLeaves(true, func(l leaves) vector { return and(isOneShallowRing(l.rings), isShorter(l.run, width)) }), identify)
		drawWideTriangles(identify)
	}
}

func drawWideTriangles(identify bool) {
	groupRow := times(field("surveyRow"), 4*groupLevel)
	asm.ADDQ(field("survey"), groupRow)
	count(imm(batchSize(meshSlots)), 1, func(i scalar) {
		prefetch(leafAt(i, 0, "triangles", triangleBlockBytes), triangleBlockBytes)
	})
	stages := []func(scalar, record){loadTriangles, cornerAngles, triangleSpan, triangleRuns, edgePlanes}
	if identify { // The hits take the place of a corner, which is no longer needed.
		stages = append(stages, func(i scalar, r record) { store(hitsOfLeaf("leafQueue", i), r.slot(slotCorners)) })
	}
	pipeline{meshSlots, stages, listTriangles, func(jobCount scalar) {
		count(jobCount, 1, func(i scalar) {
			r := record{read32(field("jobs").Idx(i, 4))}
			var rises [4]vector
			for plane := range rises {
				rises[plane] = splat(r.slot(3*plane + 2))
			}
			place := addInt(and(splat(r.slot(slotFirst)), integer(^uint32(width-1))), laneNumbers())
			lap, lastLap := read32(r.slot(slotFirst)), read32(r.slot(slotLast))
			asm.SHRL(imm(3), lap.As32())
			asm.SHRL(imm(3), lastLap.As32())
			repeat(func() {
				group := wrapped(lap, length("groups"))
				rings := read32(at(groupRow).Idx(times(group, vectorBytes), 1))
				asm.ANDL(r.slot(slotRings), rings.As32())
				unless(asm.JEQ, func() { drawGroup(r, group, rings, place, &rises, identify) })
				asm.VPADDD(integer(width), place, place)
				asm.INCQ(lap)
				asm.CMPQ(lap, lastLap)
			}, asm.JLE)
		})
	}}.run(field("leafCount"))
}
