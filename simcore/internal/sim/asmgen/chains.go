package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Each open column of a chain's run is a job, and goes through three loops: one finds the side that each point lies on,
// one the links that are crossed, and one the ranges. None has a branch that depends on the chain.

const (
	chainVectors = 4
	chainBytes   = 2 * chainVectors * vectorBytes
	// longestPart is how many columns of a run are listed at a time.
	longestPart = 64
)

// A chain's record holds its points relative to the origin, along X and then along Y, with the first point again after the last.
const (
	slotChainY = chainVectors + 2 // which starts a line of the cache
	chainSlots = 2 * slotChainY
	chainBatch = scratchVectors / chainSlots
)

// sidesAt addresses a bit for each point of a job's chain: at first whether it is to the beam's right, and then whether its link is crossed.
func sidesAt(i scalar) mem { return field("sides").Idx(i, 4) }

// drawAllChains takes those in the queue. If they are many, the nearer half of the wave comes first, and hides much of the rest.
func drawAllChains() {
	const many = 24
	asm.CMPQ(field("leafCount"), imm(many))
	unless(asm.JLT, func() {
		drawChains(picked, pickLeaves(func(l leaves) vector {
			return below(l.rings, mul(add(param("waveStart"), param("waveEnd")), number(0.5)))
		}))
	})
	drawChains(queue, read(field("leafCount")))
}

func drawChains(list leafList, chains scalar) {
	i := zeroScalar()
	while(i, chains, func() {
		jobs, records := listColumns(list, i, chains)
		asm.TESTQ(jobs, jobs)
		unless(asm.JEQ, func() {
			storeChains(records)
			findSides(jobs)
			// A beam crosses a convex curve at two links at most, so one round is usually enough.
			repeat(func() {
				drawCrossings(takeCrossings(jobs))
				asm.TESTQ(jobs, jobs)
			}, asm.JNE)
		})
	})
}

// listColumns makes a batch of a list's chains from i on, and moves i past them. A job has its column as its upper half.
// The chains' names wait among the sides for their records.
func listColumns(list leafList, i, chains scalar) (jobs, records scalar) {
	jobs, records = zeroScalar(), zeroScalar()
	widest(func() {
		steps, r := shiftLeft(laneNumbers(), imm(16)), firstRecord()
		job := func(column scalar) vector {
			both := times(column, 1<<16)
			asm.ORL(r.offset.As32(), both.As32())
			return splatScalar(both)
		}
		lastColumn, full := address(at(times(length("groups"), width)).Offset(-1)), newLabel("full")
		repeat(func() {
			leaf, run, column, last := at(read(field(list.leaf))).Idx(i, 4), at(read(field(list.run))).Idx(i, 4), asm.GP64(), asm.GP64()
			asm.MOVL(read32(leaf).As32(), sidesAt(records))
			prefetchWith(asm.PREFETCHT0, element(leaf, "chains", chainBytes), chainBytes)
			asm.MOVWLZX(run, column.As32())
			asm.MOVWLZX(run.Offset(2), last.As32())
			stop := address(at(column).Offset(longestPart - 1))
			for _, limit := range []scalar{last, lastColumn} {
				asm.CMPQ(stop, limit)
				asm.CMOVQGT(limit, stop)
			}
			lastJob, nearest := job(stop), nearestOf(list.rings, i)
			asm.MOVQ(jobs, field("spill"))
			repeat(func() {
				each := addInt(job(column), steps)
				open := signs(notAnd(aboveInt(each, lastJob), below(nearest, at(read(field("depth"))).Idx(column, 4))))
				store(packed(each, open), field("jobs").Idx(jobs, 4))
				addCount(open, jobs)
				asm.ADDQ(imm(lanesNow()), column)
				asm.CMPQ(column, stop)
			}, asm.JLE)
			asm.CMPQ(stop, last)
			unless(asm.JEQ, func() { // What is left of a long run, or of one that crosses the seam, comes next.
				asm.INCQ(stop)
				asm.CMPQ(stop, lastColumn)
				unless(asm.JLE, func() {
					asm.SUBQ(stop, last)
					asm.XORL(stop.As32(), stop.As32())
				})
				asm.MOVW(stop.As16(), run)
				asm.MOVW(last.As16(), run.Offset(2))
				asm.DECQ(i)
			})
			asm.INCQ(i)
			// A chain that is hidden needs no record.
			used := asm.GP64()
			asm.CMPQ(field("spill"), jobs)
			asm.SBBQ(used, used)
			asm.SUBQ(used, records)
			asm.ANDL(operand.U32(chainSlots*vectorBytes), used.As32())
			asm.ADDL(used.As32(), r.offset.As32())
			asm.CMPQ(records, imm(chainBatch))
			asm.JGE(label(full))
			asm.CMPQ(jobs, imm(jobSlots-longestPart-2*width))
			asm.JGE(label(full))
			asm.CMPQ(i, chains)
		}, asm.JLT)
		asm.Label(full)
	})
	return jobs, records
}

// eachPart covers a chain's points with vectors, and gives the first block of each.
func eachPart(body func(k int)) {
	for k := 0; k < chainVectors; k += blocks {
		body(k)
	}
}

func storeChains(records scalar) {
	var x, y vector
	widest(func() { x, y = origin() })
	eachRecord(zeroScalar(), records, chainSlots, func(i scalar, r record) {
		chain := element(sidesAt(i), "chains", chainBytes)
		axis := func(name string, origin vector, slot int) {
			eachPart(func(k int) {
				points := sub(member(chain, name).Offset(k*vectorBytes), origin)
				if store(points, r.slot(slot+k)); k == 0 {
					asm.VMOVD(points.AsX(), r.slot(slot+chainVectors))
				}
			})
		}
		widest(func() {
			axis("chain_x", x, 0)
			axis("chain_y", y, slotChainY)
		})
	})
}

func findSides(jobs scalar) {
	worldCos, worldSin := read(field("worldCos")), read(field("worldSin"))
	count(jobs, 1, func(i scalar) {
		r, column := narrowJob(i, 0)
		widest(func() {
			cos, sin := splat(at(worldCos).Idx(column, 4)), splat(at(worldSin).Idx(column, 4))
			eachPart(func(k int) {
				storeSigns(sub(mul(cos, r.slot(slotChainY+k)), mul(sin, r.slot(k))), sidesAt(i).Offset(k))
			})
		})
	})
	widest(func() {
		count(jobs, lanesNow(), func(i scalar) {
			right := load(sidesAt(i))
			store(xor(right, or(shiftRight(right, imm(1)), shiftLeft(right, imm(31)))), sidesAt(i))
		})
	})
}

// takeCrossings lists two crossed links for each job that has any, which round a ring always come in pairs. It keeps the jobs that have more.
func takeCrossings(jobs scalar) (taken scalar) {
	taken, kept := zeroScalar(), zeroScalar()
	widest(func() {
		store(zero(), sidesAt(jobs))
		count(jobs, lanesNow(), func(i scalar) {
			job, crossed := load(field("jobs").Idx(i, 4)), load(sidesAt(i))
			set := signs(nonZero(crossed))
			order := packing(set)
			for _, list := range []string{"firstLinks", "secondLinks"} {
				rest := and(crossed, subInt(crossed, integer(1)))
				// The exponent of the lowest bit, as a float, is the link's number plus 127. Here it counts bytes.
				link := and(shiftRight(toFloat(xor(crossed, rest)), imm(21)), integer(0xff<<2))
				store(order(addInt(job, subInt(link, integer(127<<2)))), field(list).Idx(taken, 4))
				crossed = rest
			}
			addCount(set, taken)
			more := signs(nonZero(crossed))
			asm.TESTL(more.As32(), more.As32())
			unless(asm.JEQ, func() {
				order := packing(more)
				store(order(job), field("jobs").Idx(kept, 4))
				store(order(crossed), sidesAt(kept))
				addCount(more, kept)
			})
		})
	})
	asm.MOVQ(kept, jobs)
	return taken
}

// drawCrossings is segmentRange for two jobs at once. Each has half a vector, with both ends of one link and then both of the other.
func drawCrossings(jobs scalar) {
	shuffled := func(order int, v op) vector { return binary(asm.VPERMILPS)(v, operand.U8(order)) }
	otherEnd := func(v op) vector { return shuffled(0b10_11_00_01, v) }
	for _, list := range []string{"firstLinks", "secondLinks"} { // If the count is odd, the last job is done twice.
		asm.MOVL(read32(field(list).Idx(jobs, 4).Offset(-4)).As32(), field(list).Idx(jobs, 4))
	}
	worldCos, worldSin, depths := read(field("worldCos")), read(field("worldSin")), read(field("depth"))
	count(jobs, 2, func(i scalar) {
		var columns [2]scalar
		var xs, ys, cosines, sines [2]reg.VecVirtual
		for n := range columns {
			first, second := record{asm.GP64(), vectorBytes}, record{asm.GP64(), vectorBytes}
			columns[n] = asm.GP64()
			asm.MOVWLZX(field("firstLinks").Idx(i, 4).Offset(4*n), first.offset.As32())
			asm.MOVWLZX(field("secondLinks").Idx(i, 4).Offset(4*n), second.offset.As32())
			asm.MOVWLZX(field("firstLinks").Idx(i, 4).Offset(4*n+2), columns[n].As32())
			coordinate := func(slot int) reg.VecVirtual {
				v := asm.XMM()
				asm.VMOVQ(first.slot(slot), v)
				asm.VMOVHPS(second.slot(slot), v, v)
				return v
			}
			direction := func(list scalar) reg.VecVirtual {
				v := asm.XMM()
				asm.VBROADCASTSS(at(list).Idx(columns[n], 4), v)
				return v
			}
			xs[n], ys[n], cosines[n], sines[n] = coordinate(0), coordinate(slotChainY), direction(worldCos), direction(worldSin)
		}
		x, y, cos, sin := ofHalves(xs), ofHalves(ys), ofHalves(cosines), ofHalves(sines)
		side, along := sub(mul(cos, y), mul(sin, x)), add(mul(cos, x), mul(sin, y))
		t := add(along, mul(sub(otherEnd(along), along), div(side, sub(side, otherEnd(side)))))
		t = lesserUnsigned(t, shuffled(0b10, t))
		for n, nearest := range [2]op{t.AsX(), upperFour(t)} {
			depth, kept := at(depths).Idx(columns[n], 4), asm.XMM()
			asm.VMOVD(depth, kept)
			asm.VMOVD(onHalves(asm.VPMINUD)(nearest, kept), depth)
		}
	})
}
