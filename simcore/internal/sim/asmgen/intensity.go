package main

// These equal package raycast's.
const mostDiffuse, retroreflective, ofBody = 100, 255, 50

func measure() {
	depth, toHits, surfaces := read(field("depth")), distanceToHits(), read(field("surfaces"))
	row, lowBytes := times(length("groups"), width), table("lowBytes")
	rotation := func(row, axis int) vector { return splat(field("rotation").Offset(12*row + 4*axis)) }
	count(row, width, func(column scalar) {
		group, out := at(read(field("groups"))).Idx(column, 8), address(at(read(field("intensities"))).Idx(column, 1))
		var level [3]vector
		for axis := range level {
			level[axis] = add(mul(rotation(0, axis), group), mul(rotation(1, axis), group.Offset(vectorBytes)))
		}
		ring := read(field("rings"))
		count(length("rings"), 1, func(scalar) {
			hits, met := load(at(depth).Idx(toHits, 1)), and(above(at(depth), number(0)), below(at(depth), param("reach")))
			surface, tan := gather(surfaces, hits, notAnd(hits, met)), splat(member(ring, "ring_tan"))
			term := func(axis int) vector {
				normal := toFloat(shiftSigned(shiftLeft(surface, imm(24-8*axis)), imm(24)))
				return mul(normal, add(level[axis], mul(rotation(2, axis), tan)))
			}
			cosine := lesser(mul(abs(add(add(term(0), term(1)), term(2))), splat(member(ring, "ring_toCosine"))), number(1))
			cosine, reflectance := choose(hits, abs(hits), cosine), choose(hits, integer(ofBody), shiftRight(surface, imm(24)))
			diffuse := greaterInt(toInteger(add(mul(toFloat(reflectance), cosine), number(0.5))), integer(1))
			mirrored := addInt(toInteger(mul(sqrt(cosine), number(retroreflective-mostDiffuse-1))), integer(mostDiffuse+1))
			all := and(met, choose(equalInt(reflectance, integer(retroreflective)), mirrored, diffuse))
			bytes := onHalves(asm.VPSHUFB)
			asm.VMOVQ(onHalves(asm.VUNPCKLPS)(bytes(all.AsX(), at(lowBytes)), bytes(upperFour(all), at(lowBytes))), at(out))
			asm.ADDQ(row, out)
			asm.ADDQ(imm(vectorBytes), depth)
			asm.ADDQ(imm(ringBytes), ring)
		})
	})
}
