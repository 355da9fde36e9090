package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	chainVectors = 5
	chainLinks   = chainVectors*width - 1
	chainBytes   = 2 * chainVectors * vectorBytes
	// narrowChain is the longest run for which searching a chain on each column is
	// cheaper than working out a run for each link.
	narrowChain = 64
)

func pickedChain(i scalar) scalar {
	return element(at(read(field("pickedLeaf"))).Idx(i, 4), "chains", chainBytes)
}

// crossings addresses a job in the scratch space: a beam, and two links of a chain that it crosses.
type crossings struct{ mem }

const crossingsBytes = 8

func crossingsAt(i scalar, ahead int) crossings {
	return crossings{field("scratch").Idx(i, crossingsBytes).Offset(ahead * crossingsBytes)}
}

func (c crossings) chain() mem  { return c.mem }
func (c crossings) column() mem { return c.Offset(4) }
func (c crossings) first() mem  { return c.Offset(6) }
func (c crossings) last() mem   { return c.Offset(7) }

func drawChains(chains scalar) {
	// A batch ends while there is still room for a chain whose every link crosses every beam.
	const enough = scratchVectors*vectorBytes/crossingsBytes - narrowChain*(chainLinks+1)/2 - 1
	count(chains, 1, func(i scalar) { prefetch(pickedChain(i), chainBytes) })
	i := zeroScalar()
	while(i, chains, func() {
		jobs := zeroScalar()
		repeat(func() {
			listCrossings(i, jobs)
			asm.INCQ(i)
			asm.CMPQ(i, chains)
			unless(asm.JGE, func() { asm.CMPQ(jobs, imm(enough)) })
		}, asm.JLT)
		drawCrossings(jobs)
	})
}

// eachPart covers a chain's points with vectors, of which the last may be a shorter one, and gives the first block of each.
func eachPart(body func(k int)) {
	for k := 0; k < chainVectors; k += blocks {
		withBlocks(min(blocks, chainVectors-k), func() { body(k) })
	}
}

// fitted returns as much of a splat as a vector now has.
func fitted(v vector) vector {
	if blocks == 1 {
		return lowBlock(v)
	}
	return v
}

// listCrossings keeps a chain in registers while it goes through the open columns of its run.
func listCrossings(i, jobs scalar) {
	chain := pickedChain(i)
	var x, y [chainVectors]vector
	widest(func() {
		originX, originY := origin()
		eachPart(func(k int) {
			x[k] = sub(member(chain, "chain_x").Offset(k*vectorBytes), fitted(originX))
			y[k] = sub(member(chain, "chain_y").Offset(k*vectorBytes), fitted(originY))
		})
	})
	run, column, last := at(read(field("pickedRun"))).Idx(i, 4), asm.GP64(), asm.GP64()
	asm.MOVWLZX(run, column.As32())
	asm.MOVWLZX(run.Offset(2), last.As32())
	leaf := read32(at(read(field("pickedLeaf"))).Idx(i, 4))
	entry := func(slice string) mem { return at(read(field(slice))).Idx(column, 4) }
	repeat(func() {
		var crossed scalar
		widest(func() { crossed = crossedLinks(&x, &y, splat(entry("worldCos")), splat(entry("worldSin"))) })
		// A beam crosses a convex curve at two links at most, so one round is usually enough.
		repeat(func() {
			job, link := crossingsAt(jobs, 0), asm.GP64()
			asm.MOVL(leaf.As32(), job.chain())
			asm.MOVW(column.As16(), job.column())
			asm.TZCNTQ(crossed, link)
			asm.MOVB(link.As8(), job.first())
			asm.LZCNTQ(crossed, link)
			asm.XORL(imm(63), link.As32())
			asm.MOVB(link.As8(), job.last())
			asm.CMPQ(crossed, imm(1))
			asm.SBBQ(imm(-1), jobs) // counts the job unless no bit is set
			asm.BTRQ(link, crossed)
			asm.BLSRQ(crossed, crossed)
		}, asm.JNE)
		asm.MOVL(entry("survey").Offset(4), column.As32())
		asm.CMPQ(column, last)
	}, asm.JLE)
}

// crossedLinks returns a bit for each link whose ends lie on different sides of a beam.
func crossedLinks(x, y *[chainVectors]vector, cos, sin vector) scalar {
	var right scalar
	eachPart(func(k int) {
		some := signs(sub(mul(fitted(cos), y[k]), mul(fitted(sin), x[k])))
		if k == 0 {
			right = some
			return
		}
		asm.SHLQ(imm(k*width), some)
		asm.ORQ(some, right)
	})
	crossed := read(right)
	asm.SHRQ(imm(1), crossed)
	asm.XORQ(right, crossed)
	asm.BTRQ(imm(chainLinks), crossed)
	return crossed
}

// drawCrossings is segmentRange on half a vector, which holds both ends of one link and then both of the other.
func drawCrossings(jobs scalar) {
	half := func(instruction func(...op)) func(a, b op) reg.VecVirtual {
		return func(a, b op) reg.VecVirtual {
			r := asm.XMM()
			instruction(b, a, r)
			return r
		}
	}
	add, sub, mul, div := half(asm.VADDPS), half(asm.VSUBPS), half(asm.VMULPS), half(asm.VDIVPS)
	shuffled := func(order int, v op) reg.VecVirtual { return half(asm.VPERMILPS)(v, operand.U8(order)) }
	otherEnd := func(v op) reg.VecVirtual { return shuffled(0b10_11_00_01, v) }
	originX, originY := origin()

	// If the count is odd, the last job is done twice.
	asm.MOVQ(read(crossingsAt(jobs, -1).mem), crossingsAt(jobs, 0).mem)
	count(jobs, 2, func(i scalar) {
		var columns [2]scalar
		var ranges [2]reg.VecVirtual
		cross := func(n int) func() {
			return func() {
				job, first, last, column := crossingsAt(i, n), asm.GP64(), asm.GP64(), asm.GP64()
				chain := element(job.chain(), "chains", chainBytes)
				asm.MOVBLZX(job.first(), first.As32())
				asm.MOVBLZX(job.last(), last.As32())
				asm.MOVWLZX(job.column(), column.As32())
				coordinate := func(name string, origin vector) reg.VecVirtual {
					v := asm.XMM()
					asm.VMOVQ(member(chain, name).Idx(first, 4), v)
					asm.VMOVHPS(member(chain, name).Idx(last, 4), v, v)
					return sub(v, origin.AsX())
				}
				direction := func(slice string) reg.VecVirtual {
					v := asm.XMM()
					asm.VBROADCASTSS(at(read(field(slice))).Idx(column, 4), v)
					return v
				}
				x, y := coordinate("chain_x", originX), coordinate("chain_y", originY)
				cos, sin := direction("worldCos"), direction("worldSin")
				side, along := sub(mul(cos, y), mul(sin, x)), add(mul(cos, x), mul(sin, y))
				t := add(along, mul(sub(otherEnd(along), along), div(side, sub(side, otherEnd(side)))))
				columns[n], ranges[n] = column, half(asm.VPMINUD)(t, shuffled(0b10, t))
			}
		}
		interleave(cross(0), cross(1))
		for n, column := range columns {
			depth, kept := at(read(field("depth"))).Idx(column, 4), asm.XMM()
			asm.VMOVD(depth, kept)
			asm.VMOVD(half(asm.VPMINUD)(ranges[n], kept), depth)
		}
	})
}

// drawWideChains draws chains as loose segments, eight links of each at a time.
func drawWideChains(chains scalar) {
	asm.TESTQ(chains, chains)
	unless(asm.JEQ, func() {
		count(imm(chainLinks), width, func(link scalar) {
			// The last eight overlap those before them.
			start, latest := read(link), read(operand.U32(chainLinks-width))
			asm.CMPQ(start, latest)
			asm.CMOVQGT(latest, start)
			drawWide("pickedLeaf", chains, func(i scalar) ends {
				chains := leavesAt("pickedLeaf", i, "chains", chainBytes)
				points := func(name string, next int) op {
					return joined(func(block int) op { return member(chains[block], name).Idx(start, 4).Offset(4 * next) })
				}
				return ends{slotAX: points("chain_x", 0), slotAY: points("chain_y", 0), slotBX: points("chain_x", 1), slotBY: points("chain_y", 1)}
			})
		})
	})
}
