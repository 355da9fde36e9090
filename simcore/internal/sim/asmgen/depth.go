package main

import (
	"math"

	"github.com/mmcloughlin/avo/reg"
)

// laneNumbers returns 0, 1, 2 and so on.
func laneNumbers() vector { return load(at(table("laneNumbers"))) }

func keepNearer(depth mem, t vector) { store(lesserUnsigned(t, depth), depth) }

// distanceToHits returns how many bytes lie between a depth and its hit.
func distanceToHits() scalar {
	r := read(field("hits"))
	asm.SUBQ(field("depth"), r)
	return r
}

// hitsOfLeaf returns the numbers of the triangles of the i-th leaf in a list. The shift also drops the mark of a leaf.
func hitsOfLeaf(list string, i scalar) vector {
	leaves := splatEach(func(block int) mem { return at(read(field(list))).Idx(i, 4).Offset(4 * block) })
	return or(shiftLeft(leaves, imm(3)), and(laneNumbers(), integer(width-1)))
}

// leastLane returns a register whose first lane has the least of a vector's, as unsigned integers.
func leastLane(v vector) reg.VecVirtual {
	least, other := upperFour(v), asm.XMM()
	asm.VPMINUD(v.AsX(), least, least)
	for _, order := range []int{0b11_10, 0b01} {
		asm.VPSHUFD(imm(order), least, other)
		asm.VPMINUD(other, least, least)
	}
	return least
}

// keepNearestHit is keepHit for the least of a vector's lanes.
func keepNearestHit(depth mem, t vector, firstHit mem) {
	least, nearest, hit := leastLane(t), asm.GP64(), asm.GP64()
	asm.TZCNTL(signs(equalInt(t, splat(least))).As32(), hit.As32())
	asm.ADDL(firstHit, hit.As32())
	asm.VMOVD(least, nearest.As32())
	p := address(depth)
	keptHit := at(p).Idx(distanceToHits(), 1)
	// Side by side in a register, the depth counts first and then the hit.
	own, kept := nearest, read32(at(p))
	asm.SHLQ(imm(32), own)
	asm.ORQ(hit, own)
	asm.SHLQ(imm(32), kept)
	asm.ORQ(read32(keptHit), kept)
	asm.CMPQ(own, kept)
	asm.CMOVQCS(own, kept)
	asm.MOVL(kept.As32(), keptHit)
	asm.SHRQ(imm(32), kept)
	asm.MOVL(kept.As32(), at(p))
}

// keepNearest lowers each of two depths, which may be the same one, to the least of a vector's lanes.
func keepNearest(depths [2]mem, t [2]vector) {
	both := lesserUnsigned(unpackLow(t[0], t[1]), unpackHigh(t[0], t[1]))
	least, other := upperFour(both), asm.XMM()
	asm.VPMINUD(both.AsX(), least, least)
	asm.VPSHUFD(imm(0b11_10), least, other)
	asm.VPMINUD(other, least, least)
	pair := asm.GP64()
	asm.VMOVQ(least, pair)
	for n, depth := range depths {
		if n > 0 {
			asm.SHRQ(imm(32), pair)
		}
		kept := read32(depth)
		asm.CMPL(pair.As32(), kept.As32())
		asm.CMOVLCS(pair.As32(), kept.As32())
		asm.MOVL(kept.As32(), depth)
	}
}

func clearDepth() {
	depth, reach := read(field("depth")), param("reach")
	count(times(length("depth"), vectorBytes), vectorBytes, func(i scalar) { store(reach, at(depth).Idx(i, 1)) })

	asm.Comment("The last group may have padding.")
	lastLane := and(toInteger(param("lastColumn")), integer(width-1))
	partial := notAnd(aboveInt(laneNumbers(), lastLane), reach)
	skipped := read(length("depth"))
	asm.SUBQ(length("rings"), skipped)
	asm.ADDQ(times(skipped, vectorBytes), depth)
	count(times(length("rings"), vectorBytes), vectorBytes, func(i scalar) { store(partial, at(depth).Idx(i, 1)) })
}

func finish() {
	reach, infinity := param("reach"), load(number(float32(math.Inf(1))))
	row, stride := read(field("ranges")), times(length("rings"), vectorBytes)
	count(stride, vectorBytes, func(ring scalar) {
		from := address(at(read(field("depth"))).Idx(ring, 1))
		columns := read(field("columns"))
		count(columns, width, func(column scalar) {
			depth := load(at(from))
			store(choose(atLeast(depth, reach), infinity, depth), at(row).Idx(column, 4))
			asm.ADDQ(stride, from)
		})
		asm.LEAQ(at(row).Idx(columns, 4), row)
	})
}
