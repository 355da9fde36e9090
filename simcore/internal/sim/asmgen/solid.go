package main

import (
	"math"

	"github.com/mmcloughlin/avo/reg"
)

// A solid meets a group's eight beams in float64, which takes two vectors of one block or one of two.

// What does not fit in registers waits in a record.
const (
	slotOutwards  = 0 // three for each part of the group
	slotDirection = slotOutwards + 6
	slotNormal    = slotDirection + 3
	slotEnds      = slotNormal + 3
	slotLevel     = slotEnds + 2
)

// meeting returns how many directions lie before the solid, and leaves the normal there in the record.
type meeting func(r record) (t vector)

// ofSolid returns one of the float64 in a field of the walk's solid.
func ofSolid(name string, i int) vector {
	return splat64(member(walk, "walk_solid+solid_"+name).Offset(8 * i))
}

func drawSolid(meet meeting) func() {
	return func() {
		var r record
		var parts int
		widest(func() { r, parts = firstRecord(), 2/blocks })
		solid := address(field("solid"))
		lap := read(member(solid, "solid_firstGroup"))
		repeat(func() {
			group := wrapped(lap, length("groups"))
			asm.SHLQ(imm(5), group) // From here on it counts bytes.
			for part := range parts {
				columns := at(read(field("groups"))).Idx(group, 2).Offset(part * vectorBytes / 2)
				widest(func() {
					cos, sin := widened(columns), widened(columns.Offset(vectorBytes))
					for axis := range 3 {
						store(add64(mul64(ofSolid("axes", axis), cos), mul64(ofSolid("axes", 3+axis), sin)), r.slot(slotOutwards+3*part+axis))
					}
				})
			}
			asm.IMULQ(length("rings"), group)
			asm.ADDQ(field("depth"), group)
			rings := read32(member(solid, "solid_rings"))
			repeat(func() {
				ring := asm.GP64()
				asm.TZCNTL(rings.As32(), ring.As32())
				asm.SHLL(imm(4), ring.As32())
				depth := address(at(group).Idx(ring, 2))
				open := signs(below(splat(member(solid, "solid_distance")), at(depth)))
				asm.TESTL(open.As32(), open.As32())
				asm.LEAQ(at(read(field("rings"))).Idx(ring, 1), ring)
				unless(asm.JEQ, func() { meetBeams(meet, r, parts, ring, depth) })
				asm.BLSRL(rings.As32(), rings.As32())
			}, asm.JNE)
			asm.INCQ(lap)
			asm.CMPQ(lap, member(solid, "solid_lastGroup"))
		}, asm.JLE)
	}
}

// meetBeams draws the solid on one ring of a group.
func meetBeams(meet meeting, r record, parts int, ring, depth scalar) {
	var ranges, cosines [2]reg.VecVirtual
	ofRing := func(name string) vector {
		var floats vector
		withBlocks(1, func() { floats = splat(member(ring, "ring_"+name)) })
		if blocks == 1 {
			return widened(floats.AsX())
		}
		return widened(floats)
	}
	for part := range parts {
		widest(func() {
			tan := ofRing("tan")
			for axis := range 3 {
				store(add64(mul64(ofSolid("axes", 6+axis), tan), r.slot(slotOutwards+3*part+axis)), r.slot(slotDirection+axis))
			}
			ranges[part] = narrowed(mul64(meet(r), ofRing("sec")))
			cosines[part] = narrowed(zero())
			asm.CMPQ(length("hits"), imm(0))
			unless(asm.JEQ, func() {
				dot := func(a, b int) vector {
					return add64(dot2(r.slot(a), r.slot(a+1), r.slot(b), r.slot(b+1)), mul64(r.slot(a+2), r.slot(b+2)))
				}
				lengths := sqrt64(mul64(dot(slotDirection, slotDirection), dot(slotNormal, slotNormal)))
				asm.VMOVUPS(narrowed(div64(dot(slotDirection, slotNormal), lengths)), cosines[part])
			})
		})
	}
	whole := func(halves [2]reg.VecVirtual) vector {
		if parts == 1 {
			return halves[0]
		}
		return ofHalves(halves)
	}
	least := lesserUnsigned(whole(ranges), at(depth))
	asm.CMPQ(length("hits"), imm(0))
	unless(asm.JEQ, func() {
		hits := at(depth).Idx(distanceToHits(), 1)
		store(choose(equalInt(least, at(depth)), hits, or(whole(cosines), signBit())), hits)
	})
	store(least, at(depth))
}

func dot2(ax, ay, bx, by op) vector { return add64(mul64(ax, bx), mul64(ay, by)) }

// betweenEnds finds the beams that have gone t directions forwards, and are then at the solid's height.
func betweenEnds(r record, t vector) vector {
	z := mul64(t, r.slot(slotDirection+2))
	return and(atLeast64(t, double(0)), and(atMost64(ofSolid("bottom", 0), z), atMost64(z, ofSolid("top", 0))))
}

// A beam that passes by gets the root of a negative number, which fails each comparison.
func meetCylinder(r record) vector {
	dx, dy, x, y := load(r.slot(slotDirection)), load(r.slot(slotDirection+1)), ofSolid("centre", 0), ofSolid("centre", 1)
	level, along := dot2(dx, dy, dx, dy), dot2(dx, dy, x, y)
	root := sqrt64(sub64(mul64(along, along), mul64(level, ofSolid("clearance", 0))))
	enter, leave := div64(sub64(along, root), level), div64(add64(along, root), level)
	side, lid := betweenEnds(r, enter), div64(ofSolid("lid", 0), r.slot(slotDirection+2))
	store(choose64(side, sub64(mul64(enter, dx), x), double(0)), r.slot(slotNormal))
	store(choose64(side, sub64(mul64(enter, dy), y), double(0)), r.slot(slotNormal+1))
	store(choose64(side, double(0), double(1)), r.slot(slotNormal+2))
	return choose64(side, enter, choose64(and(atMost64(enter, lid), atMost64(lid, leave)), lid, double(math.MaxFloat64)))
}

func meetPrism(r record) vector {
	const cornerBytes = 16
	dx, dy := r.slot(slotDirection), r.slot(slotDirection+1)
	store(dot2(dx, dy, dx, dy), r.slot(slotLevel))
	nearest := load(double(math.MaxFloat64))
	keep := func(met, t vector, normal ...op) {
		met = and(met, below64(t, nearest))
		for axis, x := range normal {
			store(choose64(met, x, r.slot(slotNormal+axis)), r.slot(slotNormal+axis))
		}
		asm.VMOVUPS(choose64(met, t, nearest), nearest)
	}
	var outside [2]vector // changes its sign with each crossing before that end
	for i, name := range []string{"bottom", "top"} {
		store(div64(ofSolid(name, 0), r.slot(slotDirection+2)), r.slot(slotEnds+i))
		outside[i] = load(double(1))
	}
	corners := member(address(field("solid")), "solid_corners")
	corner := read(corners)
	last := address(at(corner).Idx(times(corners.Offset(8), cornerBytes), 1).Offset(-cornerBytes))
	repeat(func() {
		get := func(i int) vector { return splat64(at(corner).Offset(8 * i)) }
		side := func(i int) vector { return sub64(mul64(get(i+1), dx), mul64(get(i), dy)) }
		sideA, sideB := side(0), side(2)
		crosses, share := xor(below64(sideA, double(0)), below64(sideB, double(0))), div64(sideA, sub64(sideA, sideB))
		along := func(axis int) vector { return add64(mul64(sub64(get(2+axis), get(axis)), share), get(axis)) }
		t := div64(dot2(along(0), along(1), dx, dy), r.slot(slotLevel))
		for i, v := range outside {
			asm.VMOVUPS(choose64(and(crosses, below64(t, r.slot(slotEnds+i))), mul64(v, double(-1)), v), v)
		}
		keep(and(crosses, betweenEnds(r, t)), t, sub64(get(3), get(1)), sub64(get(0), get(2)), double(0))
		asm.ADDQ(imm(cornerBytes), corner)
		asm.CMPQ(corner, last)
	}, asm.JCS)
	for i, v := range outside {
		t := load(r.slot(slotEnds + i))
		keep(and(below64(v, double(0)), atLeast64(t, double(0))), t, double(0), double(0), double(1))
	}
	return nearest
}
