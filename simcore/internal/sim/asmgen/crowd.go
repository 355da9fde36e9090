package main

// The arrays of a crowd, in their order in memory.
const (
	arrayX = iota
	arrayY
	arrayRadius
	arrayBottom
	arrayTop
	crowdArrays
)

// crowd addresses a vector of each of its arrays.
type crowd struct{ start, stride scalar }

func crowdAt(p scalar) crowd {
	c := crowd{read(member(p, "Crowd_X")), read(member(p, "Crowd_Y"))}
	asm.SUBQ(c.start, c.stride)
	return c
}

func nearCrowd() crowd { return crowdAt(address(field("near"))) }

// from returns the crowd that starts at one of its places.
func (c crowd) from(place scalar) crowd { return crowd{address(at(c.start).Idx(place, 4)), c.stride} }

func (c crowd) array(i int) mem {
	switch i {
	case arrayX:
		return at(c.start)
	case arrayBottom:
		return at(address(c.array(1))).Idx(c.stride, 2)
	}
	return at(c.start).Idx(c.stride, uint8(i))
}

func pickCylinders() { pick(false) }
func pickInSector()  { pick(true) }

// betweenSides takes the centres relative to the origin.
func betweenSides(c crowd, x, y, radius, mask vector) vector {
	for i := range 2 {
		side := func(j int) vector { return splat(field("sectorSides").Offset(12*i + 4*j)) }
		rise := greater(mul(side(2), relative(2, c.array(arrayBottom))), mul(side(2), relative(2, c.array(arrayTop))))
		inwards := add(add(add(mul(side(0), x), mul(side(1), y)), radius), rise)
		mask = notAnd(below(inwards, number(-sectorRounding)), mask)
	}
	return mask
}

// pick goes through all spans in one loop, since the end of each would be mispredicted.
// It leaves cylinders of no radius after the last.
func pick(inSector bool) {
	const spanBytes = 8
	all, near, picked := crowdAt(read(field("crowd"))), nearCrowd(), zeroScalar()
	span := read(field("spans"))
	last := address(at(span).Idx(read(length("spans")), spanBytes).Offset(-spanBytes))
	asm.MOVQ(last, field("spill"))
	i := read32(member(span, "Span_From"))
	widest(func() {
		lanes := laneNumbers()
		originX, originY := origin()
		lowX, lowY := param("originLow"), splat(field("originLow").Offset(4))
		repeat(func() {
			left, from := read32(member(span, "Span_To")), all.from(i)
			asm.SUBQ(i, left)
			x, y, radius := load(from.array(arrayX)), load(from.array(arrayY)), load(from.array(arrayRadius))
			farthest := add(param("within"), radius)
			dx, dy := sub(sub(x, originX), lowX), sub(sub(y, originY), lowY)
			inRange := and(above(radius, number(0)), below(squares(dx, dy), mul(farthest, farthest)))
			if inSector {
				inRange = betweenSides(from, dx, dy, radius, inRange)
			}
			set := signs(and(inRange, aboveInt(splatScalar(left), lanes)))
			order, to := packing(set), near.from(picked)
			for array, v := range [...]op{x, y, radius} {
				store(order(v), to.array(array))
			}
			for array := arrayBottom; array < crowdArrays; array++ {
				store(order(from.array(array)), to.array(array))
			}
			addCount(set, picked)

			next := address(at(span).Offset(spanBytes))
			readable := read(next)
			asm.CMPQ(next, field("spill"))
			asm.CMOVQGT(span, readable)
			start := read32(member(readable, "Span_From"))
			asm.ADDQ(imm(lanesNow()), i)
			asm.CMPQ(left, imm(lanesNow()))
			asm.CMOVQLE(start, i)
			asm.CMOVQLE(next, span)
			asm.CMPQ(span, field("spill"))
		}, asm.JLE)
		store(zero(), near.from(picked).array(arrayRadius))
	})
	asm.MOVQ(picked, field("nearCount"))
}

// readCylinders gives those that were picked from block i on, with their centres relative to the origin.
func readCylinders(i scalar) (x, y, radius, bottom, top vector) {
	c := nearCrowd().from(times(i, width))
	return relative(0, c.array(arrayX)), relative(1, c.array(arrayY)), load(c.array(arrayRadius)), load(c.array(arrayBottom)), load(c.array(arrayTop))
}

func cylinderBlocks() scalar {
	n := address(at(read(field("nearCount"))).Offset(width - 1))
	asm.SHRQ(imm(3), n)
	return n
}
