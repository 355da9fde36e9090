package main

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// vector is eight lanes in a register. The helpers return a new one for each result, and
// avo assigns the sixteen real ones. It never spills, so long-lived values go to memory.
type vector = reg.VecVirtual

var constants = map[uint32]mem{}

// integer returns a constant that holds the same bits in each lane.
func integer(bits uint32) mem {
	if _, ok := constants[bits]; !ok {
		constants[bits] = asm.StaticGlobal(fmt.Sprintf("x%08x", bits))
		asm.DataAttributes(attr.RODATA | attr.NOPTR)
		for range width / 2 {
			asm.AppendDatum(operand.U64(uint64(bits)<<32 | uint64(bits)))
		}
	}
	return constants[bits]
}

func number(x float32) mem { return integer(math.Float32bits(x)) }

func signBit() mem { return integer(1 << 31) }

func unary(instruction func(from, to op), a op) vector {
	r := asm.YMM()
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
		r := asm.YMM()
		instruction(b, inRegister(a), r)
		return r
	}
}

func comparison(predicate uint8) func(a, b op) vector {
	return binary(func(ops ...op) { asm.VCMPPS(operand.U8(predicate), ops[0], ops[1], ops[2]) })
}

var (
	add, sub, mul, div = binary(asm.VADDPS), binary(asm.VSUBPS), binary(asm.VMULPS), binary(asm.VDIVPS)
	lesser, greater    = binary(asm.VMINPS), binary(asm.VMAXPS)
	and, or, xor       = binary(asm.VANDPS), binary(asm.VORPS), binary(asm.VXORPS)
	notAnd             = binary(asm.VANDNPS) // ^a & b
	below, atMost      = comparison(0x11), comparison(0x12)
	atLeast, above     = comparison(0x1d), comparison(0x1e)
	differs            = comparison(0x0c)

	unpackLow, unpackHigh = binary(asm.VUNPCKLPS), binary(asm.VUNPCKHPS)

	addInt, subInt = binary(asm.VPADDD), binary(asm.VPSUBD)
	mulInt         = binary(asm.VPMULLD)
	aboveInt       = binary(asm.VPCMPGTD)
	equalInt       = binary(asm.VPCMPEQD)
	lesserUnsigned = binary(asm.VPMINUD)
	shiftLeftBy    = binary(asm.VPSLLVD)
	shiftRightBy   = binary(asm.VPSRLVD)
	greaterInt     = binary(asm.VPMAXSD)
	shiftLeft      = binary(asm.VPSLLD)
	shiftRight     = binary(asm.VPSRLD)
	shiftSigned    = binary(asm.VPSRAD)
	permute        = binary(asm.VPERMPS) // (indices, values)
)

func abs(a op) vector      { return and(a, integer(1<<31-1)) }
func flip(a, by op) vector { return xor(a, and(by, signBit())) }

func zero() vector {
	r := asm.YMM()
	asm.VXORPS(r, r, r)
	return r
}

func rounded(mode uint8, a op) vector {
	r := asm.YMM()
	asm.VROUNDPS(operand.U8(8|mode), a, r)
	return r
}

func round(a op) vector { return rounded(0, a) }
func floor(a op) vector { return rounded(1, a) }
func ceil(a op) vector  { return rounded(2, a) }

// choose takes yes in the lanes where sign is negative, and no in the others.
func choose(sign vector, yes, no op) vector {
	r := asm.YMM()
	asm.VBLENDVPS(sign, yes, inRegister(no), r)
	return r
}

// signs returns the lanes' sign bits.
func signs(v vector) scalar {
	r := asm.GP64()
	asm.VMOVMSKPS(v, r.As32())
	return r
}

// gather reads base[index] in the lanes where mask is negative, and 0 in the others.
func gather(base scalar, index, mask vector) vector {
	r, used := zero(), load(mask)
	asm.VPGATHERDD(used, at(base).Idx(index, 4), r)
	return r
}

// packing returns the lanes whose bits are set, in order.
func packing(set scalar) vector {
	return unary(variadic(asm.VPMOVZXBD), at(table("packedLanes")).Idx(set, width))
}

// addCount adds the number of set bits to a register.
func addCount(set, to scalar) {
	n := asm.GP64()
	asm.POPCNTL(set.As32(), n.As32())
	asm.ADDQ(n, to)
}
