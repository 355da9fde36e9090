package main

import (
	"fmt"
	"log"
	"slices"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A vector of eight lanes takes a pair of NEON's registers, so 13 of x86's 16 fit beside three pairs of temporaries.
// The three that a function uses least live in its frame.
const (
	pairsForVectors = 13
	frameBytes      = (16 - pairsForVectors) * vectorBytes
)

// pair has the registers for a vector's halves. They are the same one if all lanes are known to be equal.
type pair [2]int

func pairAt(i int) pair    { return pair{2 * i, 2*i + 1} }
func temporary(i int) pair { return pairAt(pairsForVectors + i) }

type vectors struct {
	// home has each x86 register's pair, or from pairsForVectors on, its place in the frame.
	home [16]int
	// uniform marks those that a splat has filled, and whose second half has not been written.
	uniform [16]bool
	table   [][4]uint32
}

func (a *arm) placeVectors() {
	var uses [16]int
	order := make([]int, len(uses))
	for i := range order {
		order[i] = i
	}
	for _, in := range a.function.Instructions() {
		for _, r := range in.Registers() {
			if r.Kind() == reg.KindVector {
				uses[r.ID().Index()]++
			}
		}
	}
	slices.SortStableFunc(order, func(i, j int) int { return uses[j] - uses[i] })
	for place, r := range order {
		a.home[r], a.uniform[r] = place, false
	}
}

// settle writes the second half of each uniform vector that is live after an instruction, since another path may lead on from there.
func (a *arm) settle(in *ir.Instruction) {
	var live [16]bool
	for id := range in.LiveOut {
		if id.Kind() == reg.KindVector {
			live[a.function.Allocation.LookupDefault(id).Index()] = true
		}
	}
	for r := range a.uniform {
		if p := pairAt(a.home[r]); a.uniform[r] && live[r] {
			a.copy(p[1], p[0])
		}
		a.uniform[r] = false
	}
}

// encodings are those of instructions on four lanes of 32 bits, unless the name says otherwise, with zero for each register.
// Go's assembler has no names for most of them.
var encodings = map[string]uint32{
	"fadd": 0x4e20d400, "fsub": 0x4ea0d400, "fmul": 0x6e20dc00, "fdiv": 0x6e20fc00, "fmin": 0x4ea0f400, "fmax": 0x4e20f400,
	"fcmge": 0x6e20e400, "fcmgt": 0x6ea0e400, "and": 0x4e201c00, "bic": 0x4e601c00, "orr": 0x4ea01c00, "eor": 0x6e201c00, "bsl": 0x6e601c00,
	"add": 0x4ea08400, "sub": 0x6ea08400, "mul": 0x4ea09c00, "cmgt": 0x4ea03400, "cmeq": 0x6ea08c00, "umin": 0x6ea06c00, "smax": 0x4ea06400, "ushl": 0x6ea04400,
	"zip1": 0x4e803800, "zip2": 0x4e807800, "zip1.2d": 0x4ec03800, "zip2.2d": 0x4ec07800, "uzp2.8h": 0x4e405800, "tbl": 0x4e000000, "tbl2": 0x4e002000,

	"fadd.2d": 0x4e60d400, "fsub.2d": 0x4ee0d400, "fmul.2d": 0x6e60dc00, "fdiv.2d": 0x6e60fc00, "fsqrt.2d": 0x6ee1f800, "frintm.2d": 0x4e619800,
	"fcmge.2d": 0x6e60e400, "fcmgt.2d": 0x6ee0e400,
	"add.2d": 0x4ee08400, "uzp1": 0x4e801800, "umull": 0x2ea0c000,
	"fcvtl": 0x0e617800, "fcvtl2": 0x4e617800, "fcvtn": 0x0e616800, "fcvtn2": 0x4e616800,

	"fsqrt": 0x6ea1f800, "fcvtzs": 0x4ea1b800, "scvtf": 0x4e21d800, "frintn": 0x4e218800, "frintm": 0x4e219800, "frintp": 0x4ea18800, "neg": 0x6ea0b800,
	"cmlt0": 0x4ea0a800, "cmlt0.8h": 0x4e60a800, "addv.8h": 0x4e71b800, "cnt.8b": 0x0e205800, "addv.8b": 0x0e31b800, "dup": 0x4e040400,
	"uxtl.8h": 0x2f08a400, "uxtl": 0x2f10a400, "uxtl2": 0x6f10a400, "sxtl.8h": 0x0f08a400, "sxtl": 0x0f10a400, "sxtl2": 0x4f10a400,

	// These have a count in place of a second source: as it is to the left, and taken from 32 to the right.
	"shl": 0x4f205400, "ushr": 0x6f200400, "sshr": 0x4f200400,
	// For two lanes, a count to the right is taken from 64.
	"shl.2d": 0x4f405400, "ushr.2d": 0x6f400400,
}

// word writes an instruction with its target, and then one or two sources.
func (a *arm) word(name string, to int, from ...int) {
	code := encodings[name] | uint32(to) | uint32(from[0])<<5
	if len(from) > 1 {
		code |= uint32(from[1]) << 16
	}
	a.emit("WORD $%#08x // %s %d %v", code, name, to, from)
}

func (a *arm) copy(to, from int) {
	if to != from {
		a.word("orr", to, from, from)
	}
}

func (a *arm) loadConstant(to int, lanes [4]uint32) {
	if !slices.Contains(a.table, lanes) {
		a.table = append(a.table, lanes)
	}
	a.emit("FMOVQ %d(%s), F%d", 16*slices.Index(a.table, lanes), constantTable, to)
}

func (a *arm) inFrame(home int) string {
	return fmt.Sprintf("%d(RSP)", 16+(home-pairsForVectors)*vectorBytes)
}

// read returns where an operand is, having loaded it into spare if it is in memory.
func (a *arm) read(o op, halves int, spare pair) pair {
	var place string
	if bits, found := constantIn(o); found {
		a.loadConstant(spare[0], [4]uint32{uint32(bits), uint32(bits >> 32), uint32(bits), uint32(bits >> 32)})
		return pair{spare[0], spare[0]}
	} else if m, isMemory := o.(mem); isMemory {
		place = a.place(m, true)
	} else if r := o.(reg.Register).ID().Index(); a.home[r] >= pairsForVectors {
		place = a.inFrame(a.home[r])
	} else if p := pairAt(a.home[r]); a.uniform[r] {
		return pair{p[0], p[0]}
	} else {
		return p
	}
	if halves == 1 {
		a.emit("FMOVQ %s, F%d", place, spare[0])
	} else {
		a.emit("FLDPQ %s, (F%d, F%d)", place, spare[0], spare[1])
	}
	return spare
}

// target returns where a result for that register is best made.
func (a *arm) target(o op) pair {
	if home := a.home[o.(reg.Register).ID().Index()]; home < pairsForVectors {
		return pairAt(home)
	}
	return temporary(2)
}

// write completes a result, which is in those registers.
func (a *arm) write(o op, result pair, halves int) {
	r, isRegister := o.(reg.Register)
	if isRegister && a.home[r.ID().Index()] < pairsForVectors {
		to := a.target(o)
		a.copy(to[0], result[0])
		if a.uniform[r.ID().Index()] = result[0] == result[1]; halves == 2 && result[0] != result[1] {
			a.copy(to[1], result[1])
		}
		return
	}
	var place string
	if isRegister {
		place = a.inFrame(a.home[r.ID().Index()])
	} else {
		place = a.place(o.(mem), true)
	}
	if halves == 1 {
		a.emit("FMOVQ F%d, %s", result[0], place)
	} else {
		a.emit("FSTPQ (F%d, F%d), %s", result[0], result[1], place)
	}
}

// lanewise makes each half of a result from the same halves of its sources. The second comes first, since a uniform
// source may be in the target's first. Each may write its target only after its last use of a source.
func (a *arm) lanewise(target op, halves int, sources []op, each func(to int, from []int)) {
	pairs, to, uniform := make([]pair, len(sources)), a.target(target), true
	for i, source := range sources {
		pairs[i] = a.read(source, halves, temporary(i))
		uniform = uniform && pairs[i][0] == pairs[i][1]
	}
	if uniform {
		to[1] = to[0]
	}
	for half := halves - 1; half >= 0; half-- {
		if uniform && half == 1 {
			continue
		}
		from := make([]int, len(pairs))
		for i := range pairs {
			from[i] = pairs[i][half]
		}
		each(to[half], from)
	}
	a.write(target, to, halves)
}

// Go's order for x86 is b, a, target. NEON's minimum and maximum treat NaN and zeros as Go's own do, and so as the portable kernel.
var (
	twins = map[string]string{
		"VADDPS": "fadd", "VSUBPS": "fsub", "VMULPS": "fmul", "VDIVPS": "fdiv", "VMINPS": "fmin", "VMAXPS": "fmax", "VANDPS": "and", "VORPS": "orr",
		"VXORPS": "eor", "VPADDD": "add", "VPSUBD": "sub", "VPMULLD": "mul", "VPCMPGTD": "cmgt", "VPCMPEQD": "cmeq", "VPMINUD": "umin", "VPMAXSD": "smax",
		"VUNPCKLPS": "zip1", "VUNPCKHPS": "zip2", "VUNPCKLPD": "zip1.2d", "VUNPCKHPD": "zip2.2d", "VSQRTPS": "fsqrt", "VCVTTPS2DQ": "fcvtzs", "VCVTDQ2PS": "scvtf",
		"VADDPD": "fadd.2d", "VSUBPD": "fsub.2d", "VMULPD": "fmul.2d", "VDIVPD": "fdiv.2d", "VSQRTPD": "fsqrt.2d", "VPADDQ": "add.2d", "VPSHUFB": "tbl",
	}
	shifts = map[string]string{"VPSLLD": "shl", "VPSRLD": "ushr", "VPSRAD": "sshr", "VPSLLQ": "shl.2d", "VPSRLQ": "ushr.2d"}
)

func (a *arm) lowerVector(in *ir.Instruction) {
	if in.Opcode == "VZEROUPPER" {
		return
	}
	ops, halves := in.Operands, 1
	if slices.ContainsFunc(ops, operand.IsYMM) {
		halves = 2
	}
	target := ops[len(ops)-1]
	plain := func(name string, sources ...op) {
		a.lanewise(target, halves, sources, func(to int, from []int) { a.word(name, to, from...) })
	}
	// Only instructions of one or two sources use these, which are the third's.
	spare := temporary(2)
	switch name := in.Opcode; {
	case twins[name] != "" && len(ops) == 2:
		plain(twins[name], ops[0])
	case twins[name] != "":
		plain(twins[name], ops[1], ops[0])
	case name == "VANDNPS":
		plain("bic", ops[0], ops[1])
	case name == "VROUNDPS":
		plain([]string{"frintn", "frintm", "frintp"}[immediate(ops[0])&3], ops[1])
	case name == "VROUNDPD" && immediate(ops[0])&3 == 1:
		plain("frintm.2d", ops[1])
	case shifts[name] != "":
		count := immediate(ops[0])
		if name == "VPSRLQ" {
			count = 64 - count
		} else if shifts[name][:3] != "shl" {
			count = 32 - count
		}
		a.lanewise(target, halves, ops[1:2], func(to int, from []int) { a.word(shifts[name], to, from[0], count) })
	case name == "VPSLLVD", name == "VPSRLVD":
		// NEON goes by a count's lowest byte alone.
		a.lanewise(target, halves, []op{ops[1], ops[0]}, func(to int, from []int) {
			a.loadConstant(spare[0], [4]uint32{32, 32, 32, 32})
			if a.word("umin", spare[0], spare[0], from[1]); name == "VPSRLVD" {
				a.word("neg", spare[0], spare[0])
			}
			a.word("ushl", to, from[0], spare[0])
		})
	case name == "VPMULUDQ":
		if a.target(target) == spare {
			log.Fatalf("%s: a wide product is in the frame", a.function.Name)
		}
		a.lanewise(target, halves, ops[:2], func(to int, from []int) {
			a.word("uzp1", spare[0], from[0], from[0])
			a.word("uzp1", spare[1], from[1], from[1])
			a.word("umull", to, spare[0], spare[1])
		})
	case name == "VCMPPS":
		a.compare(immediate(ops[0]), "", ops[2], ops[1], target, halves)
	case name == "VCMPPD":
		a.compare(immediate(ops[0]), ".2d", ops[2], ops[1], target, halves)
	case name == "VBLENDVPS":
		a.blend(ops[0], ops[1], ops[2], target)
	case name == "VPSHUFD", name == "VPERMILPS":
		var order [4]uint32
		for lane := range order {
			order[lane] = uint32(immediate(ops[0])>>(2*lane)&3)*0x04040404 + 0x03020100
		}
		a.loadConstant(temporary(1)[0], order)
		a.lanewise(target, halves, ops[1:2], func(to int, from []int) { a.word("tbl", to, from[0], temporary(1)[0]) })
	default:
		a.rearrange(name, ops, halves)
	}
}

func (a *arm) compare(predicate int, lanes string, left, right, target op, halves int) {
	a.lanewise(target, halves, []op{left, right}, func(to int, from []int) {
		switch spare := temporary(2)[0]; predicate {
		case isBelow:
			a.word("fcmgt"+lanes, to, from[1], from[0])
		case isAtMost:
			a.word("fcmge"+lanes, to, from[1], from[0])
		case isAtLeast:
			a.word("fcmge"+lanes, to, from...)
		case isAbove:
			a.word("fcmgt"+lanes, to, from...)
		case isDifferent:
			if to == spare {
				log.Fatalf("%s: an inequality's result is in the frame", a.function.Name)
			}
			a.word("fcmgt"+lanes, spare, from...)
			a.word("fcmgt"+lanes, to, from[1], from[0])
			a.word("orr", to, to, spare)
		}
	})
}

func (a *arm) blend(sign, yes, no, target op) {
	s, y, n, to := a.read(sign, 2, temporary(0)), a.read(yes, 2, temporary(1)), a.read(no, 2, temporary(2)), a.target(target)
	if to[0] == y[0] || to[0] == n[0] {
		to = temporary(0)
	}
	for _, half := range []int{1, 0} {
		a.word("cmlt0", to[half], s[half])
		a.word("bsl", to[half], y[half], n[half])
	}
	a.write(target, to, 2)
}

// rearrange lowers the instructions that move lanes.
func (a *arm) rearrange(name string, ops []op, halves int) {
	target, spare := ops[len(ops)-1], temporary(1)
	switch name {
	case "VMOVUPS":
		a.write(target, a.read(ops[0], halves, a.landing(target)), halves)
	case "VBROADCASTSS":
		to := a.target(target)[0]
		a.word("dup", to, a.firstLanes(ops[0], "FMOVS", to))
		a.write(target, pair{to, to}, halves)
	case "VBROADCASTSD":
		to := a.target(target)[0]
		from := a.firstLanes(ops[0], "FMOVD", to)
		a.word("zip1.2d", to, from, from)
		a.write(target, pair{to, to}, halves)
	case "VCVTPD2PSY":
		from := a.read(ops[0], 2, temporary(0))
		a.word("fcvtn", spare[0], from[0])
		a.word("fcvtn2", spare[0], from[1])
		a.write(target, spare, 1)
	case "VMOVD", "VMOVQ":
		move := map[string]string{"VMOVD": "FMOVS", "VMOVQ": "FMOVD"}[name]
		if m, isMemory := target.(mem); isMemory {
			a.emit("%s F%d, %s", move, a.read(ops[0], 1, spare)[0], a.place(m, false))
		} else if !operand.IsXMM(target) {
			a.emit("%s F%d, %s", move, a.read(ops[0], 1, spare)[0], general(target))
		} else {
			a.firstLanes(ops[0], move, a.target(target)[0])
			a.write(target, a.target(target), 1)
		}
	case "VMOVHPS":
		high := a.firstLanes(ops[0], "FMOVD", spare[0])
		a.lanewise(target, 1, ops[1:2], func(to int, from []int) { a.word("zip1.2d", to, from[0], high) })
	case "VEXTRACTF128":
		a.write(target, pair{a.read(ops[1], 2, spare)[1], -1}, 1)
	case "VINSERTF128":
		a.write(target, pair{a.read(ops[2], 2, temporary(0))[0], a.read(ops[1], 1, spare)[0]}, 2)
	case "VPMOVZXBD", "VPMOVSXBD":
		widen, to := map[string]string{"VPMOVZXBD": "uxtl", "VPMOVSXBD": "sxtl"}[name], a.target(target)
		a.word(widen+".8h", to[0], a.firstLanes(ops[0], "FMOVD", to[0]))
		a.word(widen+"2", to[1], to[0])
		a.word(widen, to[0], to[0])
		a.write(target, to, 2)
	case "VPMOVZXWD", "VCVTPS2PD":
		widen := map[string]string{"VPMOVZXWD": "uxtl", "VCVTPS2PD": "fcvtl"}[name]
		from, to := a.read(ops[0], 1, spare)[0], a.target(target)
		a.word(widen+"2", to[1], from)
		a.word(widen, to[0], from)
		a.write(target, to, 2)
	case "VPERMPS":
		values, order, to := a.read(ops[0], 2, temporary(0)), a.read(ops[1], 2, spare), a.target(target)
		if values[0] == values[1] {
			a.copy(values[0]+1, values[0])
		}
		if to[0] == values[0] {
			to = temporary(2)
		}
		a.word("tbl2", to[1], values[0], order[1])
		a.word("tbl2", to[0], values[0], order[0])
		a.write(target, to, 2)
	case "VMOVMSKPS":
		from := a.read(ops[0], 2, spare)
		a.word("uzp2.8h", spare[0], from[0], from[1])
		a.word("cmlt0.8h", spare[0], spare[0])
		a.loadConstant(spare[1], [4]uint32{2<<16 | 1, 8<<16 | 4, 32<<16 | 16, 128<<16 | 64})
		a.word("and", spare[0], spare[0], spare[1])
		a.word("addv.8h", spare[0], spare[0])
		a.emit("FMOVS F%d, %s", spare[0], general(target))
	case "VPGATHERDD":
		a.gather(ops[0], ops[1].(mem), target)
	default:
		log.Fatalf("%s has no lowering to NEON", name)
	}
}

// landing returns where a vector that is on its way to an operand is best loaded.
func (a *arm) landing(o op) pair {
	if operand.IsMem(o) {
		return temporary(0)
	}
	return a.target(o)
}

// firstLanes returns a register that starts with an operand, which is moved to spare with that instruction unless it is a vector.
func (a *arm) firstLanes(o op, move string, spare int) int {
	if m, isMemory := o.(mem); isMemory {
		a.emit("%s %s, F%d", move, a.place(m, false), spare)
	} else if operand.IsXMM(o) {
		return a.read(o, 1, temporary(0))[0]
	} else {
		a.emit("%s %s, F%d", move, general(o), spare)
	}
	return spare
}

// gather reads element 0 for the lanes that the mask leaves out, and clears them.
func (a *arm) gather(mask op, m mem, target op) {
	wanted, lanes, to := temporary(0), temporary(1), a.target(target)
	signs, indices := a.read(mask, 2, wanted), a.read(m.Index, 2, lanes)
	for _, half := range []int{1, 0} {
		a.word("cmlt0", wanted[half], signs[half])
		a.word("and", lanes[half], indices[half], wanted[half])
	}
	for lane := range width {
		element := fmt.Sprintf("V%d.S[%d]", lanes[lane/4], lane%4)
		a.emit("VMOV %s, %s", element, value)
		a.emit("MOVWU (%s)(%s<<2), %[2]s", general(m.Base), value)
		a.emit("VMOV %s, %s", value, element)
	}
	for half := range to {
		a.word("and", to[half], lanes[half], wanted[half])
	}
	a.write(target, to, 2)
}

func (a *arm) countBits(from, to string) {
	spare := temporary(0)[0]
	a.emit("FMOVS %s, F%d", from, spare)
	a.word("cnt.8b", spare, spare)
	a.word("addv.8b", spare, spare)
	a.emit("FMOVS F%d, %s", spare, to)
}
