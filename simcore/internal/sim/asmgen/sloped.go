package main

import "math"

// The record of eight cylinders on a slope is that of discs, with these added.
const (
	slotUnderside = levelSlots + iota
	slotLid
	slopedSlots
)

func lean() {
	groups := read(field("groups"))
	count(read(length("worldCos")), width, func(column scalar) {
		cos, sin := load(at(groups).Idx(column, 8)), load(at(groups).Idx(column, 8).Offset(vectorBytes))
		axis := func(i int) vector {
			return add(mul(cos, splat(field("rotation").Offset(4*i))), mul(sin, splat(field("rotation").Offset(12+4*i))))
		}
		x, y, z := axis(0), axis(1), axis(2)
		outwards := sqrt(squares(x, y))
		sec := div(number(1), outwards)
		put := func(list string, v vector) { store(v, at(read(field(list))).Idx(column, 4)) }
		put("worldCos", mul(x, sec))
		put("worldSin", mul(y, sec))
		put("worldSec", sec)
		put("worldCot", div(outwards, flip(add(abs(z), number(leastRise)), z)))
	})
}

func slopedCylinders() {
	row := func(name string, offset int, x, y op) vector {
		return add(mul(x, splat(field(name).Offset(offset))), mul(y, splat(field(name).Offset(offset+4))))
	}
	widest(func() {
		pipeline{slopedSlots, []func(scalar, record){func(i scalar, r record) {
			x, y, radius, bottom, top := readCylinders(i)
			bottom, top = relative(2, bottom), relative(2, top)
			height, rise := row("slope", 0, x, y), add(mul(radius, param("steepness")), number(slopeRounding))
			met := and(atMost(sub(bottom, rise), height), atMost(height, add(top, rise)))
			store(and(met, above(radius, number(0))), r.slot(slotSeen))
			store(x, r.slot(slotAX))
			store(y, r.slot(slotAY))
			store(mul(radius, radius), r.slot(slotBX))
			store(add(mul(radius, param("stretch")), number(slopeRounding)), r.slot(slotTo))
			store(bottom, r.slot(slotUnderside))
			store(top, r.slot(slotLid))
		}, func(_ scalar, r record) {
			x, y := load(r.slot(slotAX)), load(r.slot(slotAY))
			x, y = row("toPlane", 0, x, y), row("toPlane", 8, x, y)
			extent := load(r.slot(slotTo))
			clear2 := sub(squares(x, y), mul(extent, extent))
			half := lesser(div(mul(extent, number(1/(2*math.Pi))), sqrt(abs(clear2))), number(0.25))
			store(choose(clear2, number(0.5), half), r.slot(slotTo))
			store(azimuth(y, x), r.slot(slotFrom))
		}, func(_ scalar, r record) {
			first, last := columnRun(load(r.slot(slotFrom)), load(r.slot(slotTo)))
			store(first, r.slot(slotFrom))
			store(last, r.slot(slotTo))
		}}, discJobs(func(r record, column scalar, cos, sin vector) vector {
			entry := func(list string) mem { return at(read(field(list))).Idx(column, 4) }
			along, half2 := chord(r, cos, sin)
			half, cot := sqrt(abs(half2)), load(entry("worldCot"))
			a, b := mul(cot, splat(r.slot(slotUnderside))), mul(cot, splat(r.slot(slotLid)))
			enter, leave := greater(sub(along, half), lesser(a, b)), lesser(add(along, half), greater(a, b))
			return or(mul(enter, entry("worldSec")), and(or(or(half2, sub(leave, enter)), atMost(enter, number(0))), signBit()))
		})}.run(cylinderBlocks())
	})
}
