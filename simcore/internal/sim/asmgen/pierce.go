package main

// The record of a narrow leaf of triangles starts with their corners. Its last vector holds
// the ring's entry, its offset among a group's depths, and the number of its first triangle.
const (
	slotRing    = 9
	pierceSlots = slotRing + 1
	ringBytes   = 16
)

func isOneShallowRing(rings vector) vector {
	return equalInt(and(rings, or(subInt(rings, integer(1)), param("steepRings"))), integer(0))
}

func drawNarrowTriangles(leaves scalar, identify bool) {
	block := func(i scalar, ahead int) scalar {
		return element(at(read(field("pickedLeaf"))).Idx(i, 4).Offset(4*ahead), "triangles", triangleBlockBytes)
	}
	rings := func(i scalar) mem { return at(read(field("pickedRings"))).Idx(i, 4) }
	draw := drawColumns(current == avx512, pierce)
	if identify {
		draw = func(jobCount scalar, _ int) {
			count(jobCount, 1, func(i scalar) {
				r, column := narrowJob(i, 0)
				depth, t := pierce(r, column)
				keepNearestHit(depth, t, r.slot(slotRing).Offset(ringBytes+8))
			})
		}
	}
	pipeline{
		slots: pierceSlots,
		stages: []func(scalar, record){func(i scalar, r record) {
			fetchLeaf()
			triangles := addresses{block(i, 0)}
			for c := range 3 {
				for axis, x := range transform("rotation", relativeCorner(triangles, c)...) {
					store(x, r.slot(3*c+axis))
				}
			}
			ring, entry := asm.GP64(), asm.XMM()
			asm.TZCNTL(rings(i), ring.As32())
			asm.VMOVUPS(at(read(field("rings"))).Idx(times(ring, ringBytes), 1), entry)
			asm.VMOVUPS(entry, r.slot(slotRing))
			asm.MOVQ(times(ring, vectorBytes), r.slot(slotRing).Offset(ringBytes))
			if identify {
				asm.VMOVD(hitsOfLeaf("pickedLeaf", i).AsX(), r.slot(slotRing).Offset(ringBytes+8))
			}
		}},
		kinds: []jobKind{{
			list: narrowJobs(func(i, first scalar) vector {
				return nonZero(and(splat(rings(i)), at(read(field("survey"))).Idx(first, 4)))
			}),
			draw: draw,
		}},
	}.run(leaves)
}

func pierce(r record, column scalar) (depth mem, t vector) {
	group := read(column)
	asm.ANDL(imm(width-1), column.As32())
	asm.SUBL(column.As32(), group.As32()) // as its first column
	direction := at(address(at(read(field("groups"))).Idx(group, 8))).Idx(column, 4)
	ring := func(name string) vector {
		return splat(member(address(r.slot(slotRing)), "ring_"+name))
	}
	cos, sin, tan := splat(direction), splat(direction.Offset(vectorBytes)), ring("tan")
	var along, left, up, weights [3]vector
	for c := range along {
		x, y := load(r.slot(3*c)), load(r.slot(3*c+1))
		along[c], left[c] = add(mul(cos, x), mul(sin, y)), sub(mul(cos, y), mul(sin, x))
		up[c] = sub(r.slot(3*c+2), mul(tan, along[c]))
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

	asm.IMULQ(length("rings"), group)
	asm.ADDQ(column, group)
	row := read(field("depth"))
	asm.ADDQ(r.slot(slotRing).Offset(ringBytes), row)
	return at(row).Idx(group, 4), or(mul(outwards, ring("sec")), missed)
}
