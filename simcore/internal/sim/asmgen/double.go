package main

import (
	"math"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A vector holds half as many float64 as float32.

const doubles = width / 2

var (
	add64, sub64, mul64, div64 = binary(asm.VADDPD), binary(asm.VSUBPD), binary(asm.VMULPD), binary(asm.VDIVPD)
	below64, atMost64          = comparison64(isBelow), comparison64(isAtMost)
	atLeast64                  = comparison64(isAtLeast)
)

func double(x float64) mem { return pattern(math.Float64bits(x)) }

func sqrt64(a op) vector     { return unary(variadic(asm.VSQRTPD), a) }
func splat64(from op) vector { return unary(variadic(asm.VBROADCASTSD), from) }

// widened converts the floats that fill half of a vector.
func widened(floats op) vector { return unary(variadic(asm.VCVTPS2PD), floats) }

// narrowed is the reverse of widened.
func narrowed(v vector) reg.VecVirtual {
	if blocks > 1 {
		floats := asm.YMM()
		asm.VCVTPD2PS(v, floats)
		return floats
	}
	floats := asm.XMM()
	asm.VCVTPD2PSY(v, floats)
	return floats
}

// Under AVX-512, the result of such a comparison is fit only for choose64, and for logic with others of its kind.
func comparison64(predicate uint8) func(a, b op) vector {
	return comparing(func(ops ...op) { asm.VCMPPD(operand.U8(predicate), ops[0], ops[1], ops[2]) })
}

func choose64(mask vector, yes, no op) vector {
	if current != avx512 {
		return choose(mask, yes, no)
	}
	r := newVector()
	asm.VBLENDMPD(yes, inRegister(no), maskOf[mask], r)
	return r
}
