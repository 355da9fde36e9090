package main

// strips is the way that a level scan is drawn: that many blocks of columns at a time.
// A job has the first column of its strip as its upper half.
type strips int

// widestStrips suit a primitive that covers many columns.
func widestStrips() (s strips) {
	widest(func() { s = strips(blocks) })
	return s
}

func (s strips) columns() int { return int(s) * width }

// inTurn returns the number of columns in all strips.
func (s strips) inTurn() scalar {
	n := address(at(times(length("groups"), width)).Offset(s.columns() - 1))
	asm.ANDL(imm(-s.columns()), n.As32())
	return n
}

// job returns that of the strip which has a column.
func (s strips) job(lanes, column vector) vector {
	if s > 1 { // If the last strip is half empty, the next lap starts that much later.
		padded := toInteger(param("paddedColumns"))
		column = addInt(column, notAnd(aboveInt(padded, column), and(padded, integer(width))))
	}
	return or(and(shiftLeft(column, imm(16)), integer(uint32(-s.columns()<<16))), lanes)
}

// jobs returns the first job of each lane, and notes its last.
func (s strips) jobs(r record, first vector) (jobs, mask vector) {
	lanes, last := r.jobs(), load(r.slot(slotTo))
	store(s.job(lanes, last), r.slot(slotTo))
	return s.job(lanes, first), notAnd(aboveInt(first, last), r.slot(slotSeen))
}

// hit returns the ranges of a strip, which starts at that column.
type hit func(r record, column scalar, cos, sin vector) vector

// each draws the jobs up to one that may move meanwhile. It gives each to visit first, which returns the column that it stands for.
func (s strips) each(end scalar, stride int, hit hit, place func(i scalar) mem, visit func(job mem, r record, column scalar) scalar) {
	cos, sin, depth := read(field("worldCos")), read(field("worldSin")), read(field("depth"))
	withBlocks(int(s), func() {
		count(end, 1, func(i scalar) {
			job, r, column := place(i), record{asm.GP64(), stride}, asm.GP64()
			asm.MOVWLZX(job, r.offset.As32())
			asm.MOVWLZX(job.Offset(2), column.As32())
			column = visit(job, r, column)
			keepNearer(at(depth).Idx(column, 4), hit(r, column, load(at(cos).Idx(column, 4)), load(at(sin).Idx(column, 4))))
		})
	})
}

// drawOne does only the strip that each job names.
func (s strips) drawOne(hit hit) func(jobCount scalar, stride int) {
	return func(jobCount scalar, stride int) {
		s.each(jobCount, stride, hit, func(i scalar) mem { return field("jobs").Idx(i, 4) }, func(_ mem, _ record, column scalar) scalar { return column })
	}
}

// draw works through the jobs as a ring. A primitive that covers more strips goes to
// the back for its next one, which avoids a mispredicted branch on their number.
func (s strips) draw(hit hit) func(jobCount scalar, stride int) {
	return func(tail scalar, stride int) {
		inTurn := s.inTurn()
		slot := func(i scalar) mem {
			place := asm.GP64()
			asm.MOVBLZX(i.As8(), place.As32())
			return field("jobs").Idx(place, 4)
		}
		s.each(tail, stride, hit, slot, func(job mem, r record, column scalar) scalar {
			next := read32(job)
			asm.ADDL(imm(s.columns()<<16), next.As32())
			asm.MOVL(next.As32(), slot(tail))
			asm.CMPL(r.slot(slotTo), next.As32())
			asm.SBBQ(imm(-1), tail)
			return wrapped(column, inTurn)
		})
	}
}
