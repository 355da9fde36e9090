package main

// A narrow leaf covers at most a vector of columns. All its primitives are tried on one
// beam at once, which spares working out a run for each.

// leaves are a vector of entries of the leaf queue.
type leaves struct{ leaf, run, rings vector }

// isShorter finds the runs that have at most so many columns, and do not cross the seam.
func isShorter(run vector, columns uint32) vector {
	first, last := unpackRun(run)
	return and(aboveInt(integer(columns), subInt(last, first)), aboveInt(toInteger(param("paddedColumns")), last))
}

// leafList has the names of its parts in the walk.
type leafList struct{ leaf, run, rings, count string }

var (
	queue  = leafList{"leafQueue", "leafRun", "leafRings", "leafCount"}
	picked = leafList{"pickedLeaf", "pickedRun", "pickedRings", "pickedCount"}
	wide   = leafList{leaf: "wideLeaf"} // which needs no more
)

func pickLeaves(test func(leaves) vector) scalar { return moveLeaves(queue, picked, test) }

// moveLeaves takes the leaves that pass a test from one list to another, and counts them.
func moveLeaves(from, to leafList, test func(leaves) vector) (moved scalar) {
	moved = zeroScalar()
	total, kept := read(field(from.count)), zeroScalar()
	widest(func() {
		count(total, lanesNow(), func(i scalar) {
			entry := func(list string) vector { return load(at(read(field(list))).Idx(i, 4)) }
			l := leaves{entry(from.leaf), entry(from.run), entry(from.rings)}
			remaining := read(total)
			asm.SUBQ(i, remaining)
			others, passed := signs(aboveInt(splatScalar(remaining), laneNumbers())), signs(test(l))
			asm.ANDL(others.As32(), passed.As32())
			asm.XORL(passed.As32(), others.As32())
			move := func(set, end scalar, list leafList) {
				order := packing(set)
				if push(list.leaf, end, order, l.leaf); list.run != "" {
					push(list.run, end, order, l.run)
					push(list.rings, end, order, l.rings)
				}
				addCount(set, end)
			}
			move(passed, moved, to)
			move(others, kept, from)
		})
	})
	asm.MOVQ(kept, field(from.count))
	return moved
}

// narrowJobs lists a job for each open column of a picked leaf, with the column as its upper half.
// Open returns a mask for eight columns of each leaf. It is given a function that reads a list from a leaf's first column on.
func narrowJobs(open func(i scalar, fromFirst func(list string) op) vector) func(scalar, record) (jobs, mask vector) {
	return func(i scalar, r record) (jobs, mask vector) {
		runs := at(read(field("pickedRun"))).Idx(i, 4)
		fromFirst := func(list string) op {
			return joined(func(block int) op {
				first := asm.GP64()
				asm.MOVWLZX(runs.Offset(4*block), first.As32())
				return at(read(field(list))).Idx(first, 4)
			})
		}
		first, last := unpackRun(splatEach(func(block int) mem { return runs.Offset(4 * block) }))
		lanes, records := laneNumbers(), splatScalar(r.offset)
		if blocks > 1 { // The second leaf has the second half of each slot.
			lanes, records = and(lanes, integer(width-1)), addInt(records, shiftLeft(and(lanes, integer(width)), imm(2)))
		}
		columns := addInt(first, lanes)
		return or(shiftLeft(columns, imm(16)), records), notAnd(aboveInt(columns, last), open(i, fromFirst))
	}
}

// narrowJob reads the job at place i+ahead.
func narrowJob(i scalar, ahead int) (r record, column scalar) {
	job, r, column := field("jobs").Idx(i, 4).Offset(4*ahead), record{asm.GP64(), vectorBytes}, asm.GP64()
	asm.MOVWLZX(job, r.offset.As32())
	asm.MOVWLZX(job.Offset(2), column.As32())
	return r, column
}

// inPairs goes through the jobs two at a time. If their count is odd, the last is done twice.
func inPairs(jobCount scalar, pair func(i scalar)) {
	asm.MOVL(read32(field("jobs").Idx(jobCount, 4).Offset(-4)).As32(), field("jobs").Idx(jobCount, 4))
	count(jobCount, 2, pair)
}

// drawColumns does those jobs two at a time, interleaved. Try returns the beam's depth, and the range of each primitive.
func drawColumns(try func(r record, column scalar) (mem, vector)) func(jobCount scalar, _ int) {
	return func(jobCount scalar, _ int) {
		inPairs(jobCount, func(i scalar) {
			var depths [2]mem
			var ranges [2]vector
			do := func(n int) func() {
				return func() { depths[n], ranges[n] = try(narrowJob(i, n)) }
			}
			interleave(do(0), do(1))
			keepNearest(depths, ranges)
		})
	}
}
