package rtps

import (
	"bytes"
	"slices"
)

// These are the bytes of bookkeeping for a sample and for each piece of it. They are charged so that
// many tiny fragments count against maxHeldBytes too.
const (
	reassemblyCost = 256
	pieceCost      = 64
)

// reassembly is a sample that arrived out of order or is arriving in fragments. It stores only the
// bytes that have arrived, so a peer cannot make us allocate by declaring a large size.
type reassembly struct {
	complete bool
	skipped  bool // the sample will never arrive, or is not wanted
	cost     int  // bytes charged to the participant
	inline   inlineQoS

	size, fragmentSize int64
	received           []byte // a bitmap with a bit for each fragment
	missingCount       int64  // fragments that have not arrived
	pieces             []piece
}

type piece struct {
	offset int64
	bytes  []byte
}

// holdingCost returns the most bytes that add can charge for a DATA or DATA_FRAG.
func holdingCost(m *submessage) int { return len(m.payload) + pieceCost + maxFragments/8 }

// add copies in a DATA, or a DATA_FRAG of a sample within the limits. It returns the bytes to charge
// to the participant.
func (a *reassembly) add(m *submessage) (cost int) {
	if a.complete || a.skipped {
		return 0
	}
	offset := int64(0)
	if m.kind == kindData {
		a.pieces, a.missingCount = nil, 0
	} else {
		if a.received == nil {
			a.size, a.fragmentSize = m.sampleSize, m.fragmentSize
			a.missingCount = a.fragments()
			a.received = make([]byte, (a.missingCount+7)/8)
			cost = len(a.received)
		}
		if m.sampleSize != a.size || m.fragmentSize != a.fragmentSize {
			return 0
		}
		anyNew := a.mark(m.firstFragment, m.fragments)
		if !anyNew {
			return 0
		}
		offset = (m.firstFragment - 1) * a.fragmentSize
	}
	if m.inline != (inlineQoS{}) {
		a.inline = m.inline
	}
	a.pieces = append(a.pieces, piece{offset, bytes.Clone(m.payload)})
	a.complete = a.missingCount == 0
	cost += len(m.payload) + pieceCost
	a.cost += cost
	return cost
}

func (a *reassembly) fragments() int64 { return (a.size + a.fragmentSize - 1) / a.fragmentSize }

func (a *reassembly) has(fragment int64) bool {
	return a.received[(fragment-1)/8]&(1<<((fragment-1)%8)) != 0
}

// mark records that count fragments have arrived, and reports whether any of them is new.
func (a *reassembly) mark(first, count int64) bool {
	before := a.missingCount
	for fragment := first; fragment < first+count; fragment++ {
		if !a.has(fragment) {
			a.received[(fragment-1)/8] |= 1 << ((fragment - 1) % 8)
			a.missingCount--
		}
	}
	return a.missingCount < before
}

// missing returns the first fragments that an incomplete sample lacks.
func (a *reassembly) missing() numberSet {
	set := numberSet{base: 1 + 8*int64(slices.IndexFunc(a.received, func(b byte) bool { return b != 0xff }))}
	for a.has(set.base) {
		set.base++
	}
	for fragment := set.base; fragment <= min(a.fragments(), set.base+setSize-1); fragment++ {
		if !a.has(fragment) {
			set.add(fragment)
		}
	}
	return set
}

// payload joins the pieces of a complete sample.
func (a *reassembly) payload() []byte {
	if len(a.pieces) == 1 {
		return a.pieces[0].bytes
	}
	whole := make([]byte, a.size)
	for _, piece := range a.pieces {
		copy(whole[piece.offset:], piece.bytes)
	}
	return whole
}
