package rtps

import (
	"net/netip"
	"slices"
)

const (
	// A bundle for another host must fit one Ethernet frame, since IP fragmentation would make its
	// loss more likely. Both limits are in bytes.
	maxRemoteBundle = 1400
	// One for this host has room for three fragments, which is half of a burst.
	maxLocalBundle = 3*fragmentSize + 1024
)

// bundler is a transport that can hold datagrams back and join those for one address.
// The participant's lock guards it.
type bundler struct {
	transport
	isLocal func(netip.Addr) bool
	holds   int      // calls of Bundle that are in progress
	bundles []bundle // entries past its length keep their buffers for reuse
}

type bundle struct {
	to    netip.AddrPort
	bytes []byte
}

// Bundle joins the samples that are written during write into as few datagrams as it can, keeping
// their order. Each datagram costs a system call here and a wake-up at the peer, which is far more
// than its bytes cost. Nothing is sent until write returns, so it must be quick.
func (p *Participant) Bundle(write func()) {
	p.mu.Lock()
	p.transport.addHolds(1)
	p.mu.Unlock()
	defer p.endBundle()
	write()
}

// endBundle repairs first, so that any heartbeats join the bundle.
func (p *Participant) endBundle() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.closed {
		p.repairTimer.fireEarly(repairPeriod/4, p.repair)
	}
	p.transport.addHolds(-1)
	p.sendFirstBursts()
}

func (b *bundler) addHolds(change int) {
	if b.holds += change; change < 0 {
		b.flush()
	}
}

func (b *bundler) send(datagram []byte, to netip.AddrPort) {
	if b.holds == 0 {
		b.transport.send(datagram, to)
		return
	}
	limit, open := maxRemoteBundle, b.bundleFor(to)
	if b.isLocal(to.Addr()) {
		limit = maxLocalBundle
	}
	// A datagram with an INFO_DST, which we always put first, is sent alone. Otherwise the destination
	// would apply to every submessage that was joined after it.
	alone := datagram[headerSize] == kindInfoDestination || len(datagram) > limit
	if alone || len(open.bytes)+len(datagram) > limit {
		b.dispatch(open)
	}
	switch {
	case alone:
		b.transport.send(datagram, to)
	case len(open.bytes) == 0:
		open.bytes = append(open.bytes, datagram...)
	default:
		open.bytes = append(open.bytes, datagram[headerSize:]...)
	}
}

func (b *bundler) bundleFor(to netip.AddrPort) *bundle {
	count := len(b.bundles)
	for i := range count {
		if b.bundles[i].to == to {
			return &b.bundles[i]
		}
	}
	b.bundles = slices.Grow(b.bundles, 1)[:count+1]
	b.bundles[count].to = to
	return &b.bundles[count]
}

func (b *bundler) dispatch(open *bundle) {
	if len(open.bytes) > 0 {
		b.transport.send(open.bytes, open.to)
		open.bytes = open.bytes[:0]
	}
}

func (b *bundler) flush() {
	for i := range b.bundles {
		b.dispatch(&b.bundles[i])
	}
	b.bundles = b.bundles[:0]
}

func (b *bundler) close() error {
	b.flush()
	return b.transport.close()
}
