package main

import (
	"slices"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A comparison gives a vector whose lanes are all ones or all zeros. AVX-512 compares into a mask register, so there such a
// vector is made from the mask, and whatever can work on the mask does. Most of those vectors end up unused, and are dropped.

// maskOf has the mask register that each such vector was made from.
var maskOf map[op]reg.OpmaskVirtual

func fromMask(write func(k reg.OpmaskVirtual)) vector {
	k, r := asm.K(), newVector()
	write(k)
	asm.VPMOVM2D(k, r)
	maskOf[r] = k
	return r
}

// signMask returns a mask register with the lanes' sign bits.
func signMask(v vector) reg.OpmaskVirtual {
	k := maskOf[v]
	if k == nil {
		k = asm.K()
		asm.VPMOVD2M(v, k)
	}
	return k
}

// comparing is binary for an instruction that compares.
func comparing(instruction func(...op)) func(a, b op) vector {
	return func(a, b op) vector {
		if current != avx512 {
			return binary(instruction)(a, b)
		}
		return fromMask(func(k reg.OpmaskVirtual) { instruction(b, inRegister(a), k) })
	}
}

func comparison(predicate uint8) func(a, b op) vector {
	return comparing(func(ops ...op) { asm.VCMPPS(operand.U8(predicate), ops[0], ops[1], ops[2]) })
}

// logical is binary for an instruction that has a twin for masks.
func logical(instruction func(...op), onMasks func(b, a, to op)) func(a, b op) vector {
	return func(a, b op) vector {
		if maskOf[a] == nil || maskOf[b] == nil {
			return binary(instruction)(a, b)
		}
		return fromMask(func(k reg.OpmaskVirtual) { onMasks(maskOf[b], maskOf[a], k) })
	}
}

func and(a, b op) vector {
	if maskOf[b] != nil {
		a, b = b, a
	}
	if maskOf[a] == nil || maskOf[b] != nil {
		return logical(asm.VANDPS, asm.KANDW)(a, b)
	}
	r := newVector()
	asm.VMOVAPS_Z(inRegister(b), maskOf[a], r)
	return r
}

func nonZero(v vector) vector {
	if current == avx512 {
		return comparing(asm.VPTESTMD)(v, v)
	}
	return xor(equalInt(v, integer(0)), integer(1<<32-1))
}

// choose takes yes in the lanes where sign is negative, and no in the others.
func choose(sign vector, yes, no op) vector {
	r := newVector()
	if current == avx512 {
		asm.VBLENDMPS(yes, inRegister(no), signMask(sign), r)
	} else {
		asm.VBLENDVPS(sign, yes, inRegister(no), r)
	}
	return r
}

// signs returns the lanes' sign bits.
func signs(v vector) scalar {
	r := asm.GP64()
	if current == avx512 {
		asm.KMOVW(signMask(v), r.As32())
	} else {
		asm.VMOVMSKPS(v, r.As32())
	}
	return r
}

// gather reads base[index] in the lanes where mask is negative, and 0 in the others.
func gather(base scalar, index, mask vector) vector {
	r := zero()
	if current == avx512 {
		used := asm.K()
		asm.KMOVW(signMask(mask), used)
		asm.VPGATHERDD(at(base).Idx(index, 4), used, r)
	} else {
		asm.VPGATHERDD(load(mask), at(base).Idx(index, 4), r)
	}
	return r
}

// packing returns a function that moves the lanes whose bits are set to the front of a vector.
func packing(set scalar) func(v op) vector {
	if blocks > 1 {
		k := asm.K()
		asm.KMOVW(set.As32(), k)
		return func(v op) vector {
			r := newVector()
			asm.VCOMPRESSPS_Z(inRegister(v), k, r)
			return r
		}
	}
	var order vector
	if current == neon { // which permutes bytes
		order = load(at(table("packedBytes")).Idx(times(set, vectorBytes), 1))
	} else {
		order = unary(variadic(asm.VPMOVZXBD), at(table("packedLanes")).Idx(set, width))
	}
	return func(v op) vector { return binary(asm.VPERMPS)(order, v) }
}

// dropUnusedVectors removes those that were made from masks in vain.
func dropUnusedVectors(function *ir.Function) {
	used := map[reg.ID]bool{}
	for _, instruction := range function.Instructions() {
		for _, r := range instruction.InputRegisters() {
			used[r.ID()] = true
		}
	}
	function.Nodes = slices.DeleteFunc(function.Nodes, func(node ir.Node) bool {
		instruction, ok := node.(*ir.Instruction)
		return ok && instruction.Opcode == "VPMOVM2D" && !used[instruction.OutputRegisters()[0].ID()]
	})
}

// broadcastConstants has each instruction read one lane of its constant, since a whole vector might lie in two lines of the cache.
func broadcastConstants(function *ir.Function) {
	for _, instruction := range function.Instructions() {
		switch {
		case !slices.ContainsFunc(instruction.Operands, isConstant):
		case instruction.Opcode == "VMOVUPS":
			instruction.Opcode = "VBROADCASTSS"
		default:
			instruction.Suffixes = append([]string{"BCST"}, instruction.Suffixes...)
		}
	}
}
