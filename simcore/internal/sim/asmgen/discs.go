package main

import "math"

// discStrips are short, since most discs cover few columns, and a long square root is slow.
const discStrips = strips(1)

// discJobs draws the first strip of each disc in a loop of its own, since most have no other.
func discJobs(hit hit) []jobKind {
	return []jobKind{{func(_ scalar, r record) (jobs, mask vector) {
		jobs, mask = discStrips.jobs(r, load(r.slot(slotFrom)))
		store(addInt(jobs, integer(width<<16)), r.slot(slotFrom))
		store(notAnd(equalInt(jobs, r.slot(slotTo)), mask), r.slot(slotSeen))
		return jobs, mask
	}, discStrips.drawOne(hit)}, {func(_ scalar, r record) (jobs, mask vector) {
		return load(r.slot(slotFrom)), load(r.slot(slotSeen))
	}, discStrips.draw(hit)}}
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
			store(and(seen, above(radius, number(0))), r.slot(slotSeen))
			store(x, r.slot(slotAX))
			store(y, r.slot(slotAY))
			store(radius2, r.slot(slotBX))
			store(div(mul(radius, number(1/(2*math.Pi))), sqrt(sub(distance2, radius2))), r.slot(slotTo))
		}, func(_ scalar, r record) {
			store(azimuth(r.slot(slotAY), r.slot(slotAX)), r.slot(slotFrom))
		}, func(_ scalar, r record) {
			storeRun(r, load(r.slot(slotFrom)), lesser(r.slot(slotTo), number(0.25)))
		}}, discJobs(func(r record, _ scalar, cos, sin vector) vector {
			along, half2 := chord(r, cos, sin)
			return sub(along, sqrt(half2))
		})}.run(cylinderBlocks())
	})
}
