package main

import (
	"fmt"
	"slices"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

type (
	op     = operand.Op
	mem    = operand.Mem
	scalar = reg.GPVirtual
)

const (
	width       = 8
	vectorBytes = 4 * width
)

var (
	// walk points at the argument of the kernel function that is being written, and stateName is that struct's name.
	walk      scalar
	stateName string
	// stateOf has that name for each function so far.
	stateOf = map[string]string{}
)

func kernel(name, state string, body func()) {
	stateName, stateOf[name] = state, state
	asm.Function(name)
	asm.Attributes(attr.NOSPLIT)
	asm.SignatureExpr("func(w uintptr)")
	walk = asm.GP64()
	asm.Load(asm.Param("w"), walk)
	body()
	asm.VZEROUPPER()
	asm.RET()
}

// member addresses a field, named as in go_asm.h, of the struct that base points at.
func member(base scalar, name string) mem {
	return mem{Symbol: operand.Symbol{Name: name}, Base: base}
}

// memberAt is member for a struct that lies at m, which is in the walk.
func memberAt(m mem, name string) mem {
	m.Symbol.Name += "+" + name
	return m
}

// field addresses a field of the walk. For a slice, that is its pointer.
func field(name string) mem { return member(walk, stateName+"_"+name) }

// length addresses the length of one of the walk's slices.
func length(name string) mem { return field(name).Offset(8) }

func at(base scalar) mem { return mem{Base: base} }

func imm(n int) op {
	if 0 <= n && n < 128 {
		return operand.U8(n)
	}
	return operand.I32(n)
}

func imm8(n uint8) op { return operand.U8(n) }

func label(name string) op { return operand.LabelRef(name) }

// read copies a 64-bit value to a new register.
func read(from op) scalar {
	r := asm.GP64()
	asm.MOVQ(from, r)
	return r
}

// read32 is read for an unsigned 32-bit value.
func read32(from op) scalar {
	r := asm.GP64()
	asm.MOVL(from, r.As32())
	return r
}

func address(m mem) scalar {
	r := asm.GP64()
	asm.LEAQ(m, r)
	return r
}

func table(name string) scalar {
	return address(operand.NewDataAddr(operand.Symbol{Name: "·" + name}, 0))
}

func zeroScalar() scalar {
	r := asm.GP64()
	asm.XORL(r.As32(), r.As32())
	return r
}

// times returns n*factor in a new register.
func times(n op, factor int) scalar {
	r := asm.GP64()
	asm.IMUL3Q(operand.U32(factor), n, r)
	return r
}

var labelCount int

func newLabel(name string) string {
	labelCount++
	return fmt.Sprint(name, labelCount)
}

// while repeats body as long as a < b, compared with sign.
func while(a, b op, body func()) {
	top, done := newLabel("loop"), newLabel("done")
	asm.CMPQ(a, b)
	asm.JGE(operand.LabelRef(done))
	asm.Label(top)
	body()
	asm.CMPQ(a, b)
	asm.JLT(operand.LabelRef(top))
	asm.Label(done)
}

// count runs body with i going up by step from 0 to below end.
func count(end op, step int, body func(i scalar)) {
	i := zeroScalar()
	while(i, end, func() {
		body(i)
		asm.ADDQ(imm(step), i)
	})
}

// repeat runs body, and again whenever the jump is taken on the flags that it leaves.
func repeat(body func(), jump func(op)) {
	top := newLabel("loop")
	asm.Label(top)
	body()
	jump(operand.LabelRef(top))
}

// unless skips body if the jump is taken on the present flags.
func unless(jump func(op), body func()) {
	done := newLabel("skip")
	jump(operand.LabelRef(done))
	body()
	asm.Label(done)
}

// written returns the present function so far.
func written() *[]ir.Node {
	file, _ := asm.Result() // errors are reported when the file is written
	functions := file.Functions()
	return &functions[len(functions)-1].Nodes
}

// interleave writes the straight code of several functions, an instruction of each in turn.
// The out-of-order window is too short to overlap their dependency chains otherwise.
func interleave(bodies ...func()) {
	nodes := written()
	start, longest := len(*nodes), 0
	parts := make([][]ir.Node, len(bodies))
	for i, body := range bodies {
		body()
		parts[i], *nodes = slices.Clone((*nodes)[start:]), (*nodes)[:start]
		longest = max(longest, len(parts[i]))
	}
	// Parts of different lengths advance in proportion.
	for step := range longest {
		for _, part := range parts {
			*nodes = append(*nodes, part[step*len(part)/longest:(step+1)*len(part)/longest]...)
		}
	}
}

// wrapped returns i, less limit if it has reached it.
func wrapped(i scalar, limit op) scalar {
	r := read(i)
	asm.SUBQ(limit, r)
	asm.CMOVQLT(i, r)
	return r
}

// prefetch asks only for the second cache, since Zen 4 drops a part of a burst that is meant for the first.
func prefetch(p scalar, size int) { prefetchWith(asm.PREFETCHT1, p, size) }

func prefetchWith(instruction func(op), p scalar, size int) {
	for offset := 0; offset < size; offset += 64 {
		instruction(at(p).Offset(offset))
	}
}

// element returns the address of the node or leaf that a child reference points at.
func element(child mem, slice string, size int) scalar {
	index := read32(child)
	asm.ANDL(operand.U32(1<<30-1), index.As32())
	p := times(index, size)
	asm.ADDQ(field(slice), p)
	return p
}
