package main

import "github.com/mmcloughlin/avo/operand"

// The record of a narrow leaf of triangles starts with their corners. Its last vector holds the ring's entry,
// the address of that ring's depths in the first group, and the number of the leaf's first triangle.
const (
	slotRing    = 9
	pierceSlots = slotRing + 1

	ringBytes     = 16
	ringDepthsAt  = ringBytes
	firstNumberAt = ringDepthsAt + 8
)

func isOneShallowRing(rings vector) vector {
	return equalInt(and(rings, or(subInt(rings, integer(1)), param("steepRings"))), integer(0))
}

func pickedRings(i scalar, block int) mem {
	return at(read(field("pickedRings"))).Idx(i, 4).Offset(4 * block)
}

func drawNarrowTriangles(leaves scalar, identify bool) {
	if current == avx512 { // A last leaf's partner is not drawn, but needs a ring and a column that exist.
		asm.MOVL(operand.U32(1), pickedRings(leaves, 0))
		asm.MOVL(operand.U32(0), at(read(field("pickedRun"))).Idx(leaves, 4))
	}
	pipeline{
		slots:  pierceSlots,
		stages: []func(scalar, record){func(i scalar, r record) { loadNarrowTriangles(i, r, identify) }},
		kinds: []jobKind{{
			list: narrowJobs(func(i scalar, fromFirst func(string) op) vector {
				return nonZero(and(splatEach(func(block int) mem { return pickedRings(i, block) }), fromFirst("survey")))
			}),
			draw: func(jobCount scalar, stride int) { pierceAll(jobCount, stride, identify) },
		}},
	}.runWidest("pickedLeaf", leaves)
}

func loadNarrowTriangles(i scalar, r record, identify bool) {
	for range blocks {
		fetchLeaf()
	}
	triangles := leavesAt("pickedLeaf", i, "triangles", triangleBlockBytes)
	for c := range 3 {
		for axis, x := range transform("rotation", relativeCorner(triangles, c)...) {
			store(x, r.slot(3*c+axis))
		}
	}
	for block := range blocks {
		ring, entry, to := asm.GP64(), asm.XMM(), r.slot(slotRing).Offset(block*vectorBytes)
		asm.TZCNTL(pickedRings(i, block), ring.As32())
		asm.SHLL(imm(4), ring.As32())
		asm.VMOVUPS(at(read(field("rings"))).Idx(ring, 1), entry)
		asm.VMOVUPS(entry, to)
		asm.MOVQ(address(at(read(field("depth"))).Idx(ring, 2)), to.Offset(ringDepthsAt))
		if identify {
			number := read32(at(read(field("pickedLeaf"))).Idx(i, 4).Offset(4 * block))
			asm.SHLL(imm(3), number.As32())
			asm.MOVL(number.As32(), to.Offset(firstNumberAt))
		}
	}
}

// beamJob is a narrow leaf's record, with where to find the direction and the depth of one beam.
type beamJob struct {
	record
	direction, depth mem
}

// pierceAll does the jobs two at a time, in one vector if it has room.
func pierceAll(jobCount scalar, stride int, identify bool) {
	directions, otherRings := read(field("groups")), read(length("rings"))
	asm.DECQ(otherRings)
	readJob := func(i scalar, ahead int) beamJob {
		r, column := narrowJob(i, ahead)
		r.stride = stride
		// A column's place is its number, plus the sines or the other rings' depths of all earlier groups.
		depth := read(column)
		asm.ANDL(imm(-width), depth.As32())
		direction := address(at(column).Idx(depth, 1))
		asm.IMULQ(otherRings, depth)
		asm.ADDQ(column, depth)
		asm.SHLQ(imm(2), depth)
		asm.ADDQ(r.slot(slotRing).Offset(ringDepthsAt), depth)
		return beamJob{r, at(directions).Idx(direction, 4), at(depth)}
	}
	inPairs(jobCount, func(i scalar) {
		var jobs []beamJob
		var ranges []vector
		widest(func() {
			for len(jobs) < 2 {
				for range blocks {
					jobs = append(jobs, readJob(i, len(jobs)))
				}
				eachBlock(pierce(jobs[len(jobs)-blocks:]), func(_ int, t vector) { ranges = append(ranges, t) })
			}
		})
		if !identify {
			keepNearest([2]mem{jobs[0].depth, jobs[1].depth}, [2]vector(ranges))
			return
		}
		for n, job := range jobs {
			keepNearestHit(job.depth, ranges[n], job.slot(slotRing).Offset(firstNumberAt))
		}
	})
}

// pierce takes a job for each block of a vector.
func pierce(jobs []beamJob) vector {
	slot := func(i int) op { return joined(func(block int) op { return jobs[block].slot(i) }) }
	ring := func(name string) vector {
		return splatEach(func(block int) mem { return memberAt(jobs[block].slot(slotRing), "ring_"+name) })
	}
	cos := splatEach(func(block int) mem { return jobs[block].direction })
	sin := splatEach(func(block int) mem { return jobs[block].direction.Offset(vectorBytes) })
	tan := ring("tan")
	var along, left, up, weights [3]vector
	for c := range along {
		x, y := inRegister(slot(3*c)), inRegister(slot(3*c+1))
		along[c], left[c] = add(mul(cos, x), mul(sin, y)), sub(mul(cos, y), mul(sin, x))
		up[c] = sub(slot(3*c+2), mul(tan, along[c]))
	}
	for a := range weights {
		b, c := (a+1)%3, (a+2)%3
		weights[a] = sub(mul(left[b], up[c]), mul(left[c], up[b]))
	}
	outwards := div(
		add(add(mul(weights[0], along[0]), mul(weights[1], along[1])), mul(weights[2], along[2])),
		add(add(weights[0], weights[1]), weights[2]))
	missed := and(
		below(lesser(lesser(weights[0], weights[1]), weights[2]), number(0)),
		above(greater(greater(weights[0], weights[1]), weights[2]), number(0)))
	return or(mul(outwards, ring("sec")), missed)
}
