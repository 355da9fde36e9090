package main

import "math"

// These equal the portable kernel's.
const (
	leastDepth  = 1e-9
	leastOffset = 1e-20
	fewRows     = 3
	tiles       = 32
)

// A picture's record of eight triangles is a scan's, with these added.
const (
	slotTop = meshSlots + iota
	slotBottom
	slotHit
	slotInverseNear
	pictureSlots
)

func clearPicture() {
	depth, empty := read(field("depth")), param("inverseReach")
	count(times(length("depth"), vectorBytes), vectorBytes, func(i scalar) { store(empty, at(depth).Idx(i, 1)) })
}

func finishPicture() {
	empty, infinity, one := param("inverseReach"), load(number(float32(math.Inf(1)))), load(number(1))
	out, stride, columns := read(field("ranges")), times(field("groupStride"), vectorBytes), read(field("columns"))
	count(times(length("up"), vectorBytes), vectorBytes, func(row scalar) {
		from := address(at(read(field("depth"))).Idx(row, 1))
		count(columns, width, func(column scalar) {
			inverse := load(at(from))
			store(choose(above(inverse, empty), div(one, inverse), infinity), at(out).Idx(column, 4))
			asm.ADDQ(stride, from)
		})
		asm.LEAQ(at(out).Idx(columns, 4), out)
	})
}

// tileRows returns the first row of the lowest tile in a set, and the last that a whole tile would have.
func tileRows(set scalar) (tile, top, bottom scalar) {
	tile, top, bottom = asm.GP64(), asm.GP64(), asm.GP64()
	asm.TZCNTL(set.As32(), tile.As32())
	shift := read(field("tileShift"))
	asm.SHLXQ(shift, tile, top)
	asm.SHLXQ(shift, address(at(tile).Offset(1)), bottom)
	asm.DECQ(bottom)
	return tile, top, bottom
}

// farthestOf addresses the least inverse depth of a tile.
func farthestOf(group, tile scalar) mem {
	p := times(group, 4*tiles)
	asm.ADDQ(field("farthest"), p)
	return at(p).Idx(tile, 4)
}

// groupDepths returns the address of a group's first row.
func groupDepths(group scalar) scalar {
	p := times(group, vectorBytes)
	asm.IMULQ(field("groupStride"), p)
	asm.ADDQ(field("depth"), p)
	return p
}

func surveyPicture() {
	start, one := param("waveStart"), load(number(1))
	count(length("left"), 1, func(group scalar) {
		drawn := at(read(field("drawn"))).Idx(group, 4)
		set, depth := read32(drawn), groupDepths(group)
		asm.TESTL(set.As32(), set.As32())
		unless(asm.JEQ, func() {
			asm.MOVL(zeroScalar().As32(), drawn)
			repeat(func() {
				tile, top, bottom := tileRows(set)
				last := read(length("up"))
				asm.DECQ(last)
				asm.CMPQ(bottom, last)
				asm.CMOVQGT(last, bottom)
				asm.SHLQ(imm(5), top)
				asm.SHLQ(imm(5), bottom)
				// Rows are taken from both ends, which halves the chain of dependencies.
				least := load(at(depth).Idx(top, 1))
				repeat(func() {
					asm.VMINPS(lesser(at(depth).Idx(top, 1), at(depth).Idx(bottom, 1)), least, least)
					asm.ADDQ(imm(vectorBytes), top)
					asm.SUBQ(imm(vectorBytes), bottom)
					asm.CMPQ(top, bottom)
				}, asm.JLE)
				asm.VMOVD(leastLane(least), farthestOf(group, tile))
				asm.BLSRL(set.As32(), set.As32())
			}, asm.JNE)
		})
		open, farthest := zeroScalar(), address(farthestOf(group, zeroScalar()))
		for part := tiles/width - 1; part >= 0; part-- {
			asm.SHLL(imm(width), open.As32())
			asm.ORL(signs(below(mul(start, at(farthest).Offset(part*vectorBytes)), one)).As32(), open.As32())
		}
		asm.MOVL(open.As32(), at(read(field("survey"))).Idx(group, 4))
	})
	widenSurvey(read(field("survey")))
}

func slopes(low, high, inverseNear, inverseFar vector) (least, most vector) {
	return mul(low, choose(low, inverseNear, inverseFar)), mul(high, choose(high, inverseFar, inverseNear))
}

func pixels(axis int, least, most vector) (first, last vector) {
	get := func(name string) vector {
		return splat(member(walk, "walk_axes+imageAxis_"+name).Offset(16 * axis))
	}
	from := ceil(sub(sub(get("centre"), mul(most, get("focal"))), get("slack")))
	to := floor(add(sub(get("centre"), mul(least, get("focal"))), get("slack")))
	return toInteger(lesser(greater(from, number(0)), add(get("last"), number(1)))), toInteger(lesser(greater(to, number(-1)), get("last")))
}

func inverseOf(depth op) vector { return div(number(1), greater(depth, number(leastDepth))) }

// pictureView leaves no tiles in a lane that shows in no pixel.
func pictureView(near, far, left, right, top, bottom vector) view {
	empty := or(or(aboveInt(left, right), aboveInt(top, bottom)), atMost(far, number(0)))
	all, shift := integer(math.MaxUint32), param("tileShift")
	from, end := shiftLeftBy(all, shiftRightBy(top, shift)), shiftLeftBy(all, addInt(shiftRightBy(bottom, shift), integer(1)))
	return view{greater(near, number(0)), shiftSigned(left, imm(3)), shiftSigned(right, imm(3)), notAnd(or(end, empty), from)}
}

func advancePicture() {
	advanceBoxes(func(r record) {
		ends := func(axis int) (low, high vector) {
			centre, half := r.box(axis)
			return sub(centre, half), add(centre, half)
		}
		near, far := ends(0)
		inverseNear, inverseFar := inverseOf(near), inverseOf(far)
		span := func(axis int) (first, last vector) {
			low, high := ends(axis)
			least, most := slopes(low, high, inverseNear, inverseFar)
			return pixels(axis-1, least, most)
		}
		left, right := span(1)
		top, bottom := span(2)
		r.storeView(pictureView(near, far, left, right, top, bottom))
	})
}

func projectTriangles(_ scalar, r record) {
	lowest := func(x [3]op) vector { return lesser(lesser(x[0], x[1]), x[2]) }
	highest := func(x [3]op) vector { return greater(greater(x[0], x[1]), x[2]) }
	corners := func(axis int) [3]op { return [3]op{r.corner(0, axis), r.corner(1, axis), r.corner(2, axis)} }
	inverses := [3]op{inverseOf(r.corner(0, 0)), inverseOf(r.corner(1, 0)), inverseOf(r.corner(2, 0))}
	inverseNear, inverseFar := highest(inverses), lowest(inverses)
	store(inverseNear, r.slot(slotInverseNear))
	near := lowest(corners(0))
	span := func(axis int) (first, last vector) {
		x := corners(axis)
		boxLeast, boxMost := slopes(lowest(x), highest(x), inverseNear, inverseFar)
		slope, behind := [3]op{mul(inverses[0], x[0]), mul(inverses[1], x[1]), mul(inverses[2], x[2])}, below(near, number(leastDepth))
		return pixels(axis-1, choose(behind, boxLeast, lowest(slope)), choose(behind, boxMost, highest(slope)))
	}
	left, right := span(1)
	top, bottom := span(2)
	store(top, r.slot(slotTop))
	store(bottom, r.slot(slotBottom))
	v := pictureView(near, highest(corners(0)), left, right, top, bottom)
	store(v.distance, r.slot(slotDistance))
	store(v.first, r.slot(slotFirst))
	store(v.last, r.slot(slotLast))
	store(v.rings, r.slot(slotRings))
}

// listProjected prepares the planes only of a block in which something is visible.
func listProjected(identify bool) func(scalar, record) (jobs, mask vector) {
	return func(i scalar, r record) (jobs, mask vector) {
		prefetchTriangles(i, pictureSlots)
		v := view{load(r.slot(slotDistance)), load(r.slot(slotFirst)), load(r.slot(slotLast)), load(r.slot(slotRings))}
		faceOn := above(abs(r.slot(slotOffset)), add(mul(add(r.slot(slotRounding), v.distance), number(edgeOn)), number(leastOffset)))
		rings := openRings(v, and(faceOn, inReach(v)))
		store(rings, r.slot(slotRings))
		some := signs(nonZero(rings))
		asm.TESTL(some.As32(), some.As32())
		unless(asm.JEQ, func() {
			facing := flip(number(1), r.slot(slotOffset))
			for edge := range 3 {
				edgePlane(r, edge, facing)
				store(add(param("tolerance"), r.slot(3*edge)), r.slot(3*edge))
			}
			inverse := div(number(1), r.slot(slotOffset))
			for axis := range 3 {
				store(mul(inverse, r.slot(slotFace+axis)), r.slot(slotFace+axis))
			}
			if identify {
				store(addInt(hitsOfLeaf("leafQueue", i), param("firstHit")), r.slot(slotHit))
			}
		})
		return r.jobs(), nonZero(load(r.slot(slotRings)))
	}
}

func drawPicture(identify bool) func() {
	return func() {
		count(imm(batchSize(pictureSlots)), 1, func(i scalar) {
			prefetch(leafAt(i, 0, "triangles", triangleBlockBytes), triangleBlockBytes)
		})
		pipeline{pictureSlots, []func(scalar, record){loadTriangles, projectTriangles}, []jobKind{{listProjected(identify), func(jobCount scalar, stride int) {
			count(jobCount, 1, func(i scalar) { fillTriangle(record{read32(field("jobs").Idx(i, 4)), stride}, identify) })
		}}}}.runWidest("leafQueue", field("leafCount"))
	}
}

func fillTriangle(r record, identify bool) {
	var rises [4]vector
	for plane := range rises {
		rises[plane] = splat(r.slot(3*plane + 2))
	}
	inverseNear := splat(r.slot(slotInverseNear))
	group := read32(r.slot(slotFirst))
	repeat(func() {
		set := read32(at(read(field("survey"))).Idx(group, 4))
		asm.ANDL(r.slot(slotRings), set.As32())
		unless(asm.JEQ, func() {
			left := load(at(read(field("left"))).Idx(times(group, vectorBytes), 1))
			var level [4]vector
			for plane := range level {
				level[plane] = add(splat(r.slot(3*plane)), mul(splat(r.slot(3*plane+1)), left))
			}
			repeat(func() {
				fillTile(r, group, set, &level, &rises, inverseNear, identify)
				asm.BLSRL(set.As32(), set.As32())
			}, asm.JNE)
		})
		asm.INCQ(group)
		asm.CMPL(group.As32(), r.slot(slotLast))
	}, asm.JLE)
}

func fillTile(r record, group, set scalar, level, rises *[4]vector, inverseNear vector, identify bool) {
	tile, row, bottom := tileRows(set)
	asm.CMPL(row.As32(), r.slot(slotTop))
	asm.CMOVLLT(r.slot(slotTop), row.As32())
	asm.CMPL(bottom.As32(), r.slot(slotBottom))
	asm.CMOVLGT(r.slot(slotBottom), bottom.As32())
	up := read(field("up"))
	skip := newLabel("hidden")
	asm.CMPQ(address(at(row).Offset(fewRows)), bottom)
	unless(asm.JGT, func() {
		first, last := splat(at(up).Idx(row, 4)), splat(at(up).Idx(bottom, 4))
		most := func(plane int) vector {
			return add(level[plane], greater(mul(rises[plane], first), mul(rises[plane], last)))
		}
		hidden := or(or(most(0), most(1)), or(most(2), sub(most(3), splat(farthestOf(group, tile)))))
		asm.CMPB(signs(hidden).As8(), imm8(0xff))
		asm.JEQ(label(skip))
	})
	bit := asm.GP64()
	asm.BLSIL(set.As32(), bit.As32())
	asm.ORL(bit.As32(), at(read(field("drawn"))).Idx(group, 4))
	depth := groupDepths(group)
	asm.ADDQ(times(row, vectorBytes), depth)
	var hit vector
	var toHits scalar
	if identify {
		hit, toHits = splat(r.slot(slotHit)), distanceToHits()
	}
	repeat(func() {
		slope := splat(at(up).Idx(row, 4))
		side := func(plane int) vector { return add(level[plane], mul(rises[plane], slope)) }
		// As an integer, a float with its sign set is below any inverse depth.
		inverse := or(lesser(side(3), inverseNear), and(or(or(side(0), side(1)), side(2)), signBit()))
		if identify {
			kept := at(depth).Idx(toHits, 1)
			store(choose(aboveInt(inverse, at(depth)), hit, kept), kept)
		}
		store(greaterInt(inverse, at(depth)), at(depth))
		asm.ADDQ(imm(vectorBytes), depth)
		asm.INCQ(row)
		asm.CMPQ(row, bottom)
	}, asm.JLE)
	asm.Label(skip)
}
