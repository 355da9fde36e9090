package main

import (
	"bytes"
	"cmp"
	"fmt"
	"log"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The general registers of x86 keep their numbers. These are the lowering's own.
const (
	value, secondValue = "R19", "R25"
	constantTable      = "R20"
)

var addressRegisters = [...]string{"R21", "R22", "R23", "R24"}

// arm lowers functions of x86 instructions, whose registers have been assigned, to arm64.
type arm struct {
	bytes.Buffer
	function *ir.Function
	// sums says what each of the addressRegisters holds, and nextSum which is used next.
	sums    [len(addressRegisters)]mem
	nextSum int
	// flagsHold says that the condition flags are those that x86 would have.
	flagsHold bool
	vectors
}

func lowerToARM(file *ir.File) []byte {
	a := new(arm)
	fmt.Fprint(a, heading, "#include \"textflag.h\"\n#include \"go_asm.h\"\n")
	for _, a.function = range file.Functions() {
		a.placeVectors()
		fmt.Fprintf(a, "\nTEXT ·%s(SB), NOSPLIT, $%d-8\n", a.function.Name, frameBytes)
		a.emit("MOVD $constants<>(SB), %s", constantTable)
		var last *ir.Instruction
		for _, node := range a.function.Nodes {
			switch node := node.(type) {
			case ir.Label:
				a.settle(last)
				fmt.Fprintf(a, "\n%s:\n", node)
				clear(a.sums[:])
			case *ir.Instruction:
				if last = node; node.IsBranch {
					a.settle(node)
				}
				a.lower(node)
			}
		}
		clear(a.sums[:])
	}
	fmt.Fprintln(a)
	for i, c := range a.table {
		for lane, word := range c {
			fmt.Fprintf(a, "DATA constants<>+%d(SB)/4, $%#08x\n", 16*i+4*lane, word)
		}
	}
	fmt.Fprintf(a, "GLOBL constants<>(SB), RODATA|NOPTR, $%d\n", 16*len(a.table))
	return a.Bytes()
}

func (a *arm) emit(format string, args ...any) { fmt.Fprintf(a, "\t"+format+"\n", args...) }

func (a *arm) lower(in *ir.Instruction) {
	if strings.HasPrefix(in.Opcode, "V") {
		a.lowerVector(in)
	} else {
		a.lowerScalar(in.Opcode, in.Operands)
	}
	for _, changed := range in.OutputRegisters() {
		for i, sum := range a.sums {
			if slices.ContainsFunc(operand.Registers(sum), func(r reg.Register) bool { return r.ID() == changed.ID() }) {
				a.sums[i] = mem{}
			}
		}
	}
}

func general(o op) string { return fmt.Sprint("R", o.(reg.Register).ID().Index()) }

// place returns an operand for memory. Arm64 cannot add both an index and an offset, so the index goes into a register that
// later operands may share. With near, so does a field's offset, since a pair of vectors reaches only a kilobyte.
func (a *arm) place(m mem, near bool) string {
	if m.Base == reg.FramePointer {
		return m.Asm()
	}
	sum := mem{Base: m.Base, Index: m.Index, Scale: m.Scale}
	if near && strings.HasPrefix(m.Symbol.Name, stateOf[a.function.Name]+"_") {
		sum.Symbol, m.Symbol = m.Symbol, operand.Symbol{}
	}
	base := general(m.Base)
	if i := slices.Index(a.sums[:], sum); i >= 0 {
		base = addressRegisters[i]
	} else if sum.Index != nil || sum.Symbol.Name != "" {
		i, a.nextSum = a.nextSum, (a.nextSum+1)%len(a.sums)
		a.sums[i], base = sum, addressRegisters[i]
		a.addUp(sum, base)
	}
	if m.Symbol.Name == "" {
		return fmt.Sprintf("%d(%s)", m.Disp, base)
	}
	return fmt.Sprintf("(%s%+d)(%s)", m.Symbol.Name, m.Disp, base)
}

// addUp puts an address in a register.
func (a *arm) addUp(m mem, to string) {
	if m.Base == reg.StaticBase {
		a.emit("MOVD $%s, %s", m.Asm(), to)
		return
	}
	from := general(m.Base)
	if m.Index != nil {
		a.emit("ADD %s<<%d, %s, %s", general(m.Index), bits.TrailingZeros8(m.Scale), from, to)
		from = to
	}
	if m.Index == nil || m.Symbol.Name != "" || m.Disp != 0 {
		a.emit("ADD $(%s%+d), %s, %s", cmp.Or(m.Symbol.Name, "0"), m.Disp, from, to)
	}
}

// source returns a register or an immediate. What is in memory is loaded into temporary, with that instruction.
func (a *arm) source(o op, load, temporary string) string {
	switch o := o.(type) {
	case mem:
		a.emit("%s %s, %s", load, a.place(o, false), temporary)
		return temporary
	case operand.Constant:
		return o.Asm()
	}
	return general(o)
}

func immediate(o op) int {
	n, err := strconv.ParseInt(strings.TrimPrefix(o.Asm(), "$"), 0, 64)
	if err != nil {
		log.Fatal(err)
	}
	return int(n)
}

var (
	moves = map[string]string{"MOVQ": "MOVD", "MOVL": "MOVWU", "MOVW": "MOVH", "MOVB": "MOVB", "MOVWLZX": "MOVHU", "MOVBLZX": "MOVBU"}
	// Those whose names end in S set the flags.
	arithmetic = map[string]string{"ADD": "ADD", "SUB": "SUBS", "AND": "ANDS", "OR": "ORR", "XOR": "EOR", "SHL": "LSL", "SHR": "LSR", "IMUL": "MUL"}
	// After a subtraction, the carry of arm64 is the opposite of that of x86.
	conditions = map[string]string{"EQ": "EQ", "NE": "NE", "LT": "LT", "LE": "LE", "GT": "GT", "GE": "GE", "CS": "LO", "CC": "HS"}
)

func (a *arm) condition(name string) string {
	if !a.flagsHold || conditions[name] == "" {
		log.Fatalf("%s: the condition %s has no flags to go by on arm64", a.function.Name, name)
	}
	return conditions[name]
}

func (a *arm) lowerScalar(opcode string, ops []op) {
	switch {
	case opcode == "RET":
		a.emit("RET")
	case opcode == "LEAQ":
		a.addUp(ops[0].(mem), general(ops[1]))
	case strings.HasPrefix(opcode, "PREFETCHT"):
		a.emit("PRFM %s, PLDL%cKEEP", a.place(ops[0].(mem), false), opcode[len(opcode)-1]+1)
	case opcode[0] == 'J':
		a.emit("B%s %s", a.condition(opcode[1:]), ops[0].Asm())
	case strings.HasPrefix(opcode, "CMOV"):
		w, load := sized(opcode[4])
		a.emit("CSEL%s %s, %s, %s, %[4]s", w, a.condition(opcode[5:]), a.source(ops[0], load, value), general(ops[1]))
	case moves[opcode] != "" && operand.IsMem(ops[1]):
		a.emit("%s %s, %s", moves[opcode], general(ops[0]), a.place(ops[1].(mem), false))
	case moves[opcode] != "" && operand.IsMem(ops[0]):
		a.source(ops[0], moves[opcode], general(ops[1]))
	case moves[opcode] != "":
		a.emit("%s %s, %s", moves[opcode], a.source(ops[0], "", ""), general(ops[1]))
	default:
		a.flagsHold = a.compute(opcode[:len(opcode)-1], opcode[len(opcode)-1], ops)
	}
}

// sized returns the suffix and the load for an x86 suffix.
func sized(suffix byte) (w, load string) {
	if suffix == 'Q' {
		return "", "MOVD"
	}
	return "W", "MOVWU"
}

// compute lowers an instruction that may change the flags of x86, and reports whether it sets those of arm64 likewise.
func (a *arm) compute(name string, size byte, ops []op) (setsFlags bool) {
	w, load := sized(size)
	target := ops[len(ops)-1]
	from, to := a.source(ops[0], load, value), a.source(target, load, secondValue)
	switch name {
	case "CMP":
		if size == 'B' {
			a.emit("MOVBU %s, %s", from, value)
			from = value
		} else if from[0] == '$' {
			log.Fatalf("%s compares an immediate with something", a.function.Name)
		}
		a.emit("CMP%s %s, %s", w, to, from)
		return true
	case "TEST":
		a.emit("TST%s %s, %s", w, from, to)
		return true
	case "BLSR":
		a.emit("SUB%s $1, %s, %s", w, from, secondValue)
		a.emit("ANDS%s %s, %s, %s", w, secondValue, from, to)
		return true
	case "BLSI":
		a.emit("NEG%s %s, %s", w, from, secondValue)
		a.emit("AND%s %s, %s, %s", w, secondValue, from, to)
	case "INC":
		a.emit("ADD $1, %s", to)
	case "DEC":
		a.emit("SUB $1, %s", to)
	case "NOT":
		a.emit("MVN%s %s, %[2]s", w, to)
	case "IMUL3":
		if factor := immediate(ops[0]); factor&(factor-1) == 0 {
			a.emit("LSL $%d, %s, %s", bits.TrailingZeros(uint(factor)), a.source(ops[1], load, to), to)
		} else {
			a.emit("MOVD %s, %s", from, value)
			a.emit("MUL %s, %s, %s", value, a.source(ops[1], load, to), to)
		}
	case "SHLX":
		a.emit("LSL %s, %s, %s", from, general(ops[1]), to)
	case "TZCNT":
		a.emit("RBIT%s %s, %s", w, from, to)
		a.emit("CLZ%s %s, %[2]s", w, to)
	case "LZCNT":
		a.emit("CLZ%s %s, %s", w, from, to)
	case "POPCNT":
		a.countBits(from, to)
	case "BTR":
		a.emit("MOVD $1, %s", value)
		a.emit("LSL %s, %s", from, value)
		a.emit("BIC %s, %s", value, to)
	case "SBB":
		if from == to {
			a.emit("CSETM %s, %s", a.condition("CS"), to)
		} else if immediate(ops[0]) == -1 {
			a.emit("CINC %s, %s, %[2]s", a.condition("CC"), to)
		} else {
			log.Fatalf("%s has an SBB of another form", a.function.Name)
		}
	default:
		if arithmetic[name] == "" {
			log.Fatalf("%s%c has no lowering to arm64", name, size)
		}
		a.emit("%s%s %s, %s", arithmetic[name], w, from, to)
		if m, isMemory := target.(mem); isMemory {
			a.emit("%s %s, %s", load, to, a.place(m, false))
		}
		return strings.HasSuffix(arithmetic[name], "S")
	}
	return false
}
