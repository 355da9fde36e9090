package main

// Primitives are drawn in batches. A few short loops prepare eight at a time, as a record
// of vectors in the walk's scratch space, and the last of them lists the visible lanes as
// jobs. Another loop draws the jobs. One long loop would do the same at half the speed,
// because the processor could not overlap its rounds.

const (
	scratchVectors = 448
	jobSlots       = 512
)

// record addresses the vectors of one prepared block, or through a job, of one lane.
type record struct{ offset scalar }

func (r record) slot(i int) mem { return field("scratch").Idx(r.offset, 1).Offset(i * vectorBytes) }

// jobs returns the job of each lane: its offset in the scratch space.
func (r record) jobs() vector { return addInt(shiftLeft(laneNumbers(), imm(2)), splatScalar(r.offset)) }

// pipeline describes the loops over a batch.
type pipeline struct {
	slots  int // vectors in a record
	stages []func(block scalar, r record)
	// list returns each lane's job, and a mask of the lanes that are to be drawn.
	list func(block scalar, r record) (jobs, mask vector)
	draw func(jobCount scalar)
}

func batchSize(slots int) int { return min(scratchVectors/slots, jobSlots/width-1) }

// run takes the blocks from 0 to below end through the pipeline.
func (p pipeline) run(end op) {
	start := zeroScalar()
	while(start, end, func() {
		stop := address(at(start).Offset(batchSize(p.slots)))
		asm.CMPQ(stop, end)
		asm.CMOVQGT(end, stop)
		each := func(stage func(block scalar, r record)) {
			block, r := read(start), record{zeroScalar()}
			repeat(func() {
				stage(block, r)
				asm.ADDQ(imm(p.slots*vectorBytes), r.offset)
				asm.INCQ(block)
				asm.CMPQ(block, stop)
			}, asm.JLT)
		}
		for _, stage := range p.stages {
			each(stage)
		}
		jobCount := zeroScalar()
		each(func(block scalar, r record) {
			jobs, mask := p.list(block, r)
			set := signs(mask)
			store(permute(packing(set), jobs), field("jobs").Idx(jobCount, 4))
			addCount(set, jobCount)
		})
		asm.MOVQ(stop, start)
		p.draw(jobCount)
	})
}

// leafAt returns the address of the leaf at place i+ahead of the queue.
func leafAt(i scalar, ahead int, slice string, size int) scalar {
	return element(at(read(field("leafQueue"))).Idx(i, 4).Offset(4*ahead), slice, size)
}
