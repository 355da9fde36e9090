package main

import "math"

const cylinderBytes = 20

// cylindersAt returns the addresses of eight cylinders for each block from i on. The last eight overlap those before them.
func cylindersAt(i scalar) (eights addresses) {
	latest := address(at(read(length("cylinders"))).Offset(-width))
	for block := range blocks {
		first := address(at(times(i, width)).Offset(block * width))
		asm.CMPQ(first, latest)
		asm.CMOVQGT(latest, first)
		p := times(first, cylinderBytes)
		asm.ADDQ(field("cylinders"), p)
		eights = append(eights, p)
	}
	return eights
}

// pairedFields is half of a transposition of four neighbouring fields, from the named one on. It gives a function that finishes any of them.
func pairedFields(eights addresses, name string) func(field int) vector {
	var rows [4]vector
	for i := range rows {
		rows[i] = newVector()
		for quarter := range 2 * blocks {
			four := member(eights[quarter/2], "Cylinder_"+name).Offset((i + quarter%2*4) * cylinderBytes)
			switch {
			case current == avx512 && quarter == 0:
				asm.VBROADCASTF32X4(four, rows[i])
			case current == avx512:
				asm.VINSERTF32X4(imm(quarter), four, rows[i], rows[i])
			case quarter == 0:
				asm.VBROADCASTF128(four, rows[i])
			default:
				asm.VINSERTF128(imm(1), four, rows[i], rows[i])
			}
		}
	}
	unpack, pairs := [2]func(a, b op) vector{unpackLow, unpackHigh}, map[int][2]vector{}
	return func(field int) vector {
		if _, made := pairs[field/2]; !made {
			pairs[field/2] = [2]vector{unpack[field/2](rows[0], rows[2]), unpack[field/2](rows[1], rows[3])}
		}
		return unpack[field%2](pairs[field/2][0], pairs[field/2][1])
	}
}

// readCylinders gives their centres relative to the origin.
func readCylinders(i scalar) (x, y, radius, bottom, top vector) {
	eights := cylindersAt(i)
	top = pairedFields(eights, "Y")(3)
	get := pairedFields(eights, "X")
	return relative(0, get(0)), relative(1, get(1)), get(2), get(3), top
}

func inRange(radius, distance2 vector) vector {
	farthest := add(param("reach"), radius)
	return and(above(radius, number(0)), below(distance2, mul(farthest, farthest)))
}

func cylinderBlocks() scalar {
	n := address(at(read(length("cylinders"))).Offset(width - 1))
	asm.SHRQ(imm(3), n)
	return n
}

// discStrips are short, since most discs cover few columns, and a long square root is slow.
const discStrips = strips(1)

func listDiscs(_ scalar, r record) (jobs, mask vector) {
	return discStrips.jobs(r, load(r.slot(slotFrom)))
}

// chord returns where a beam comes nearest to a disc's centre, and the square of how far from there it crosses the rim.
func chord(r record, cos, sin vector) (along, half2 vector) {
	x, y := splat(r.slot(slotAX)), splat(r.slot(slotAY))
	side := sub(mul(cos, y), mul(sin, x))
	return add(mul(cos, x), mul(sin, y)), sub(splat(r.slot(slotBX)), mul(side, side))
}

func discs() {
	widest(func() {
		pipeline{levelSlots, []func(scalar, record){func(i scalar, r record) {
			x, y, radius, bottom, top := readCylinders(i)
			height, radius2, distance2 := splat(field("originHigh").Offset(8)), mul(radius, radius), squares(x, y)
			seen := and(and(atMost(bottom, height), atMost(height, top)), below(radius2, distance2))
			store(and(seen, inRange(radius, distance2)), r.slot(slotSeen))
			store(x, r.slot(slotAX))
			store(y, r.slot(slotAY))
			store(radius2, r.slot(slotBX))
			store(div(mul(radius, number(1/(2*math.Pi))), sqrt(sub(distance2, radius2))), r.slot(slotTo))
		}, func(_ scalar, r record) {
			store(azimuth(r.slot(slotAY), r.slot(slotAX)), r.slot(slotFrom))
		}, func(_ scalar, r record) {
			storeRun(r, load(r.slot(slotFrom)), lesser(r.slot(slotTo), number(0.25)))
		}}, []jobKind{{listDiscs, discStrips.draw(func(r record, _ scalar, cos, sin vector) vector {
			along, half2 := chord(r, cos, sin)
			return sub(along, sqrt(half2))
		})}}}.run(cylinderBlocks())
	})
}
