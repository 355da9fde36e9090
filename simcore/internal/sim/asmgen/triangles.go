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

func relativeCorner(leaves addresses, c int) (p []vector) {
	for axis := range 3 {
		p = append(p, relative(axis, leaves.get("triangleBlock_corners", 3*c+axis)))
	}
	return p
}

func loadTriangles(i scalar, r record) {
	leaves := leavesAt("leafQueue", i, "triangles", triangleBlockBytes)
	normal := func(axis int) vector { return inRegister(leaves.get("triangleBlock_normal", axis)) }
	for c := range 3 {
		p := relativeCorner(leaves, c)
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
	fetchLeaf()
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

func edgePlanes(_ scalar, r record) {
	fetchLeaf()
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

func cullTriangles(_ scalar, r record) {
	faceOn := above(abs(r.slot(slotOffset)), mul(add(r.slot(slotRounding), r.slot(slotDistance)), number(edgeOn)))
	store(openRings(view{first: load(r.slot(slotFirst)), last: load(r.slot(slotLast)), rings: load(r.slot(slotRings))}, faceOn), r.slot(slotRings))
}

func inOneGroup(r record) vector {
	return aboveInt(integer(width), xor(r.slot(slotFirst), r.slot(slotLast)))
}

// drawMesh takes the wide leaves first. Leaves are fetched about a batch ahead: a longer lead is up to 9% slower on Zen 5.
func drawMesh(identify bool) func() {
	return func() {
		asm.MOVQ(read(field("leafCount")), field("fetchEnd"))
		narrow := pickLeaves(func(l leaves) vector { return and(isOneShallowRing(l.rings), isShorter(l.run, width)) })
		asm.MOVQ(narrow, field("pickedCount"))
		beyond := address(at(read(field("leafQueue"))).Idx(read(field("leafCount")), 4))
		count(narrow, width, func(i scalar) { store(load(at(read(field("pickedLeaf"))).Idx(i, 4)), at(beyond).Idx(i, 4)) })
		asm.MOVQ(zeroScalar(), field("fetched"))
		count(imm(batchSize(meshSlots)), 1, func(scalar) { fetchLeaf() })
		drawWideTriangles(identify)
		drawNarrowTriangles(read(field("pickedCount")), identify)
	}
}

// fetchLeaf asks for the next leaf that will be drawn, if there is one.
func fetchLeaf() {
	next := read(field("fetched"))
	asm.CMPQ(next, field("fetchEnd"))
	unless(asm.JGE, func() {
		prefetch(leafAt(next, 0, "triangles", triangleBlockBytes), triangleBlockBytes)
		asm.INCQ(next)
		asm.MOVQ(next, field("fetched"))
	})
}

func drawWideTriangles(identify bool) {
	stages := []func(scalar, record){loadTriangles, cornerAngles, triangleSpan, triangleRuns, edgePlanes, cullTriangles}
	if identify { // The hits take the place of a corner, which is no longer needed.
		stages = append(stages, func(i scalar, r record) { store(hitsOfLeaf("leafQueue", i), r.slot(slotCorners)) })
	}
	each := func(draw func(record, bool)) func(scalar, int) {
		return func(jobCount scalar, stride int) {
			count(jobCount, 1, func(i scalar) { draw(record{read32(field("jobs").Idx(i, 4)), stride}, identify) })
		}
	}
	pipeline{meshSlots, stages, []jobKind{
		{func(_ scalar, r record) (jobs, mask vector) {
			return r.jobs(), and(inOneGroup(r), nonZero(load(r.slot(slotRings))))
		}, each(drawSlimTriangle)},
		{func(_ scalar, r record) (jobs, mask vector) {
			return r.jobs(), notAnd(inOneGroup(r), nonZero(load(r.slot(slotRings))))
		}, each(drawTriangle)},
	}}.runWidest("leafQueue", field("leafCount"))
}
