package main

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// vector is one or two blocks of eight lanes in a register. The helpers return a new one for each result,
// and avo assigns the real ones. It never spills, so long-lived values go to memory.
type vector = reg.VecVirtual

func newVector() vector {
	if blocks > 1 {
		return asm.ZMM()
	}
	return asm.YMM()
}

var constants map[uint64]mem

// constantIn returns the bits of an operand that pattern has made.
func constantIn(o op) (bits uint64, found bool) {
	for bits, m := range constants {
		if o == op(m) {
			return bits, true
		}
	}
	return 0, false
}

func isConstant(o op) bool {
	_, found := constantIn(o)
	return found
}

// pattern returns a constant that holds the same bits in each pair of lanes.
func pattern(bits uint64) mem {
	if _, ok := constants[bits]; !ok {
		constants[bits] = asm.StaticGlobal(fmt.Sprintf("x%016x", bits))
		asm.DataAttributes(attr.RODATA | attr.NOPTR)
		for range width / 2 {
			asm.AppendDatum(operand.U64(bits))
		}
	}
	return constants[bits]
}

func integer(bits uint32) mem { return pattern(uint64(bits)<<32 | uint64(bits)) }

func number(x float32) mem { return integer(math.Float32bits(x)) }

func signBit() mem { return integer(1 << 31) }

func unary(instruction func(from, to op), a op) vector {
	r := newVector()
	instruction(a, r)
	return r
}

// variadic adapts an instruction that also has forms with an AVX-512 mask.
func variadic(instruction func(...op)) func(from, to op) {
	return func(from, to op) { instruction(from, to) }
}

func load(from op) vector      { return unary(variadic(asm.VMOVUPS), from) }
func splat(from op) vector     { return unary(variadic(asm.VBROADCASTSS), from) }
func sqrt(a op) vector         { return unary(variadic(asm.VSQRTPS), a) }
func toInteger(a op) vector    { return unary(variadic(asm.VCVTTPS2DQ), a) }
func toFloat(a op) vector      { return unary(variadic(asm.VCVTDQ2PS), a) }
func store(v vector, to mem)   { asm.VMOVUPS(v, to) }
func param(name string) vector { return splat(field(name)) }

// splatScalar copies the low 32 bits of a register to each lane.
func splatScalar(r scalar) vector {
	if current == avx512 {
		return unary(variadic(asm.VPBROADCASTD), r.As32())
	}
	x := asm.XMM()
	asm.VMOVD(r.As32(), x)
	return splat(x)
}

func inRegister(a op) vector {
	if v, ok := a.(vector); ok {
		return v
	}
	return load(a)
}

// binary returns a function of (a, b) for an instruction; b may stay in memory.
func binary(instruction func(...op)) func(a, b op) vector {
	return func(a, b op) vector {
		r := newVector()
		instruction(b, inRegister(a), r)
		return r
	}
}

// onHalves is binary for half a block.
func onHalves(instruction func(...op)) func(a, b op) reg.VecVirtual {
	return func(a, b op) reg.VecVirtual {
		r := asm.XMM()
		instruction(b, a, r)
		return r
	}
}

// The predicates of VCMPPS, each of which is false for NaN.
const isBelow, isAtMost, isAtLeast, isAbove, isDifferent = 0x11, 0x12, 0x1d, 0x1e, 0x0c

var (
	add, sub, mul, div = binary(asm.VADDPS), binary(asm.VSUBPS), binary(asm.VMULPS), binary(asm.VDIVPS)
	lesser, greater    = binary(asm.VMINPS), binary(asm.VMAXPS)
	or, xor            = logical(asm.VORPS, asm.KORW), logical(asm.VXORPS, asm.KXORW)
	notAnd             = logical(asm.VANDNPS, asm.KANDNW) // ^a & b
	below, atMost      = comparison(isBelow), comparison(isAtMost)
	atLeast, above     = comparison(isAtLeast), comparison(isAbove)
	differs            = comparison(isDifferent)

	unpackLow, unpackHigh = binary(asm.VUNPCKLPS), binary(asm.VUNPCKHPS)

	addInt, subInt = binary(asm.VPADDD), binary(asm.VPSUBD)
	mulInt         = binary(asm.VPMULLD)
	aboveInt       = comparing(asm.VPCMPGTD)
	equalInt       = comparing(asm.VPCMPEQD)
	lesserUnsigned = binary(asm.VPMINUD)
	shiftLeftBy    = binary(asm.VPSLLVD)
	shiftRightBy   = binary(asm.VPSRLVD)
	greaterInt     = binary(asm.VPMAXSD)
	shiftLeft      = binary(asm.VPSLLD)
	shiftRight     = binary(asm.VPSRLD)
	shiftSigned    = binary(asm.VPSRAD)
)

func abs(a op) vector      { return and(a, integer(1<<31-1)) }
func flip(a, by op) vector { return xor(a, and(by, signBit())) }

func zero() vector {
	r := newVector()
	asm.VXORPS(r, r, r)
	return r
}

func rounded(mode uint8, a op) vector {
	r := newVector()
	if current == avx512 {
		asm.VRNDSCALEPS(operand.U8(8|mode), a, r)
	} else {
		asm.VROUNDPS(operand.U8(8|mode), a, r)
	}
	return r
}

func round(a op) vector { return rounded(0, a) }
func floor(a op) vector { return rounded(1, a) }
func ceil(a op) vector  { return rounded(2, a) }

// upperFour returns the second half of a block.
func upperFour(v vector) reg.VecVirtual {
	r := asm.XMM()
	if current == avx512 {
		asm.VEXTRACTF32X4(imm(1), v, r)
	} else {
		asm.VEXTRACTF128(imm(1), v, r)
	}
	return r
}

// ofHalves returns a block that has one half of a block after the other.
func ofHalves(halves [2]reg.VecVirtual) vector {
	r := newVector()
	if current == avx512 {
		asm.VINSERTF32X4(imm(1), halves[1], halves[0].AsY(), r)
	} else {
		asm.VINSERTF128(imm(1), halves[1], halves[0].AsY(), r)
	}
	// Avo would take the first's unwritten upper half for an input of the whole function.
	readsOnly(halves[1], halves[0])
	return r
}

// readsOnly corrects the inputs of the last instruction.
func readsOnly(inputs ...op) {
	nodes := *written()
	nodes[len(nodes)-1].(*ir.Instruction).Inputs = inputs
}

// addCount adds the number of set bits to a register.
func addCount(set, to scalar) {
	n := asm.GP64()
	asm.POPCNTL(set.As32(), n.As32())
	asm.ADDQ(n, to)
}
