package main

import (
	"maps"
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
		other, mask := inRegister(no), signMask(sign)
		asm.VBLENDMPS(yes, other, mask, r)
		readsOnly(yes, other, mask) // Avo would take the result for an input too, and keep its register for the whole function.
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

// storeSigns writes the lanes' sign bits, in a byte for each block.
func storeSigns(v vector, to mem) {
	switch {
	case current != avx512:
		asm.MOVB(signs(v).As8(), to)
	case blocks == 1:
		asm.KMOVB(signMask(v), to)
	default:
		asm.KMOVW(signMask(v), to)
	}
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
	var order vector
	switch {
	case blocks > 1: // Compressing takes several times as long as permuting.
		k := asm.K()
		asm.KMOVW(set.As32(), k)
		order = laneNumbers()
		asm.VCOMPRESSPS(order, k, order)
	case current == neon: // which permutes bytes
		order = load(at(table("packedBytes")).Idx(times(set, vectorBytes), 1))
	default:
		order = unary(variadic(asm.VPMOVZXBD), at(table("packedLanes")).Idx(set, width))
	}
	return func(v op) vector { return binary(asm.VPERMPS)(order, v) }
}

// packed is packing for a single vector, which it uses up.
func packed(v vector, set scalar) vector {
	if blocks == 1 {
		return packing(set)(v)
	}
	k := asm.K()
	asm.KMOVW(set.As32(), k)
	asm.VCOMPRESSPS(v, k, v)
	return v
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
			instruction.Opcode = "VBROADCASTSD" // which suits a constant of either width
		default:
			instruction.Suffixes = append([]string{"BCST"}, instruction.Suffixes...)
		}
	}
}

// foldSplats has an instruction read a lane from memory by itself, if it is the only one that needs a splat of it and nothing is stored in between.
func foldSplats(function *ir.Function) {
	uses := map[reg.ID]int{}
	for _, instruction := range function.Instructions() {
		for _, r := range instruction.InputRegisters() {
			uses[r.ID()]++
		}
	}
	commutes := []string{"VADDPS", "VMULPS", "VANDPS", "VORPS", "VPADDD"}
	ordered := []string{"VSUBPS", "VDIVPS", "VMAXPS", "VMINPS", "VPCMPGTD", "VPMINUD", "VPMULLD"}
	pending, folded := map[op]*ir.Instruction{}, map[*ir.Instruction]bool{}
	for _, node := range function.Nodes {
		in, ok := node.(*ir.Instruction)
		if !ok || in.IsBranch || slices.ContainsFunc(in.Outputs, func(o op) bool { return operand.IsMem(o) }) {
			clear(pending)
			continue
		}
		for _, changed := range in.OutputRegisters() {
			maps.DeleteFunc(pending, func(_ op, splat *ir.Instruction) bool {
				return slices.ContainsFunc(operand.Registers(splat.Operands[0]), func(r reg.Register) bool { return r.ID() == changed.ID() })
			})
		}
		ops := in.Operands
		if in.Opcode == "VBROADCASTSS" && operand.IsMem(ops[0]) && uses[ops[1].(reg.Register).ID()] == 1 {
			pending[ops[1]] = in
		}
		if len(ops) != 3 || operand.IsMem(ops[0]) || !slices.Contains(slices.Concat(commutes, ordered), in.Opcode) {
			continue
		}
		if pending[ops[0]] == nil && pending[ops[1]] != nil && slices.Contains(commutes, in.Opcode) {
			ops[0], ops[1] = ops[1], ops[0]
		}
		if splat := pending[ops[0]]; splat != nil {
			ops[0], folded[splat] = splat.Operands[0], true
			in.Inputs, in.Suffixes = ops[:2], []string{"BCST"}
		}
	}
	function.Nodes = slices.DeleteFunc(function.Nodes, func(node ir.Node) bool {
		in, _ := node.(*ir.Instruction)
		return folded[in]
	})
}
