package main

import "math"

const cylinderBytes = 20

// fourFields transposes four neighbouring fields of eight cylinders into a vector each.
func fourFields(first mem) [4]vector {
	var rows [4]vector
	for i := range rows {
		low, high := first.Offset(i*cylinderBytes), first.Offset((i+4)*cylinderBytes)
		if rows[i] = newVector(); current == avx512 {
			asm.VBROADCASTF32X4(low, rows[i])
			asm.VINSERTF32X4(imm(1), high, rows[i], rows[i])
		} else {
			asm.VBROADCASTF128(low, rows[i])
			asm.VINSERTF128(imm(1), high, rows[i], rows[i])
		}
	}
	low, high := unpackLow, unpackHigh
	a, b, c, d := low(rows[0], rows[2]), low(rows[1], rows[3]), high(rows[0], rows[2]), high(rows[1], rows[3])
	return [4]vector{low(a, b), high(a, b), low(c, d), high(c, d)}
}

func loadDiscs(i scalar, r record) {
	block := times(i, width*cylinderBytes)
	asm.ADDQ(field("cylinders"), block)
	top := fourFields(member(block, "Cylinder_Y"))[3]
	fields := fourFields(member(block, "Cylinder_X"))
	radius, bottom, height := fields[2], fields[3], splat(field("originHigh").Offset(8))
	seen := and(and(atMost(bottom, height), atMost(height, top)), above(radius, number(0)))

	x, y := relative(0, fields[0]), relative(1, fields[1])
	radius2, distance2, farthest := mul(radius, radius), squares(x, y), add(param("reach"), radius)
	store(and(seen, and(below(radius2, distance2), below(distance2, mul(farthest, farthest)))), r.slot(slotSeen))
	store(x, r.slot(slotAX))
	store(y, r.slot(slotAY))
	store(radius2, r.slot(slotBX))
	store(div(mul(radius, number(1/(2*math.Pi))), sqrt(sub(distance2, radius2))), r.slot(slotTo))
}

func discs() {
	end := read(length("cylinders"))
	asm.SHRQ(imm(3), end)
	pipeline{
		slots: levelSlots,
		stages: []func(scalar, record){
			loadDiscs,
			func(_ scalar, r record) { store(azimuth(r.slot(slotAY), r.slot(slotAX)), r.slot(slotFrom)) },
			func(_ scalar, r record) { storeRun(r, load(r.slot(slotFrom)), lesser(r.slot(slotTo), number(0.25))) },
		},
		list: func(_ scalar, r record) (jobs, mask vector) { return levelJobs(r, load(r.slot(slotFrom))) },
		draw: drawLevel(func(scalar) op { return imm(1 << 16) }, func(r record, cos, sin vector) vector {
			x, y := splat(r.slot(slotAX)), splat(r.slot(slotAY))
			side := sub(mul(cos, y), mul(sin, x))
			return sub(add(mul(cos, x), mul(sin, y)), sqrt(sub(splat(r.slot(slotBX)), mul(side, side))))
		}),
	}.run(end)
}
