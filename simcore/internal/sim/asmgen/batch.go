package main

import "github.com/mmcloughlin/avo/operand"

// Primitives are drawn in batches. A few short loops prepare eight at a time, as a record
// of vectors in the walk's scratch space, and the last of them lists the visible lanes as
// jobs. Another loop draws the jobs. One long loop would do the same at half the speed,
// because the processor could not overlap its rounds.

const (
	scratchVectors = 448
	jobSlots       = 512
	// ringSlots is the most jobs that a batch has at once, so that a byte can count round them.
	ringSlots = 256
)

// record addresses the vectors of one prepared block, or through a job, of one lane.
type record struct {
	offset scalar
	stride int // bytes between two slots
}

func (r record) slot(i int) mem { return field("scratch").Idx(r.offset, 1).Offset(i * r.stride) }

// firstRecord lies at the start of a line of the cache.
func firstRecord() record {
	offset := zeroScalar()
	asm.SUBQ(address(field("scratch")), offset)
	asm.ANDL(imm(63), offset.As32())
	return record{offset, bytesNow()}
}

// jobs returns the job of each lane: its offset in the scratch space.
func (r record) jobs() vector { return addInt(shiftLeft(laneNumbers(), imm(2)), splatScalar(r.offset)) }

// pipeline describes the loops over a batch.
type pipeline struct {
	slots  int // vectors in a record
	stages []func(block scalar, r record)
	kinds  []jobKind
}

// jobKind is one way to draw.
type jobKind struct {
	// list returns each lane's job, and a mask of the lanes that are to be drawn this way.
	list func(block scalar, r record) (jobs, mask vector)
	// draw is written for vectors of one block. Stride is that of the records.
	draw func(jobCount scalar, stride int)
}

func batchSize(slots int) int { return min(scratchVectors/slots, ringSlots/width-1) &^ 1 }

// eachRecord goes through the blocks from start to below stop, of which there is at least one, a vector at a time.
func eachRecord(start, stop scalar, slots int, stage func(block scalar, r record)) {
	block, r := read(start), firstRecord()
	repeat(func() {
		stage(block, r)
		asm.ADDQ(imm(slots*r.stride), r.offset)
		asm.ADDQ(imm(blocks), block)
		asm.CMPQ(block, stop)
	}, asm.JLT)
}

// dropAbsent clears the bits of a vector's second block, if that is beyond stop.
func dropAbsent(set, block, stop scalar) {
	if blocks > 1 {
		low := asm.GP64()
		asm.MOVBLZX(set.As8(), low.As32())
		asm.CMPQ(address(at(block).Offset(1)), stop)
		asm.CMOVLGE(low.As32(), set.As32())
	}
}

// run takes the blocks from 0 to below end through the pipeline.
func (p pipeline) run(end op) {
	start := zeroScalar()
	while(start, end, func() {
		stop := address(at(start).Offset(batchSize(p.slots)))
		asm.CMPQ(stop, end)
		asm.CMOVQGT(end, stop)
		for _, stage := range p.stages {
			eachRecord(start, stop, p.slots, stage)
		}
		for i, kind := range p.kinds {
			jobCount := zeroScalar()
			eachRecord(start, stop, p.slots, func(block scalar, r record) {
				jobs, mask := kind.list(block, r)
				set := signs(mask)
				dropAbsent(set, block, stop)
				store(packed(jobs, set), field("jobs").Idx(jobCount, 4))
				addCount(set, jobCount)
			})
			if i == len(p.kinds)-1 {
				asm.MOVQ(stop, start)
			}
			stride := bytesNow()
			withBlocks(1, func() { kind.draw(jobCount, stride) })
		}
	})
}

// runWidest is run for the leaves of a list, with the longest vectors.
func (p pipeline) runWidest(list string, end op) {
	widest(func() {
		if blocks > 1 { // Leaf 0 of any kind is safe to read beside a last one that has no partner.
			asm.MOVL(operand.U32(0), at(read(field(list))).Idx(read(end), 4))
		}
		p.run(end)
	})
}

// leavesAt returns the addresses of the leaves of a list, from place i on.
func leavesAt(list string, i scalar, slice string, size int) (leaves addresses) {
	for block := range blocks {
		leaves = append(leaves, element(at(read(field(list))).Idx(i, 4).Offset(4*block), slice, size))
	}
	return leaves
}

// prefetchTriangles asks for the leaves that the next batch has at place i.
func prefetchTriangles(i scalar, slots int) {
	for block := range blocks {
		prefetch(leafAt(i, batchSize(slots)+block, "triangles", triangleBlockBytes), triangleBlockBytes)
	}
}

// leafAt returns the address of the leaf at place i+ahead of the queue.
func leafAt(i scalar, ahead int, slice string, size int) scalar {
	return element(at(read(field("leafQueue"))).Idx(i, 4).Offset(4*ahead), slice, size)
}
