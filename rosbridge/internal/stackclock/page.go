package stackclock

import (
	"math"
	"sync/atomic"
	"time"
)

// magic marks a page, and the version of its layout.
const magic = 0x316b636f6c636470

// page is the memory that the library reads. preload/clock.c mirrors its layout.
type page struct {
	magic uint64
	// sequence is odd while the setting changes.
	sequence          atomic.Uint64
	real, base, limit atomic.Int64
	rate, waitRate    atomic.Uint64 // the bits of a float64
	// How far the kernel's other clocks were ahead of its monotonic one at the start.
	realtime, raw, boottime, tai time.Duration
}

// setting turns the kernel's monotonic time into the stack's.
type setting struct {
	// The stack's time was base at the kernel's time real. It runs at rate, up to limit.
	real, base, limit time.Duration
	rate              float64
	// waitRate is the rate that waits expect of a clock that stands, once it goes on.
	waitRate float64
}

// noLimit leaves room to add a clock's offset.
const noLimit = math.MaxInt64 / 2

// at must round as the library does, or time could go back by a nanosecond.
func (s setting) at(kernel time.Duration) time.Duration {
	return min(s.base+time.Duration(float64(kernel-s.real)*s.rate), s.limit)
}

// write holds readers off while change runs, so that none converts a later time with the old setting.
func (p *page) write(change func() setting) {
	p.sequence.Add(1)
	s := change()
	p.real.Store(int64(s.real))
	p.base.Store(int64(s.base))
	p.limit.Store(int64(s.limit))
	p.rate.Store(math.Float64bits(s.rate))
	p.waitRate.Store(math.Float64bits(s.waitRate))
	p.sequence.Add(1)
}
