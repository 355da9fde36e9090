package rtps

import (
	"net/netip"
	"slices"
	"time"
)

const (
	// A burst fits the 208 KiB that Linux gives a receiver's socket by default.
	burstBytes  = 96 << 10
	burstPeriod = time.Millisecond
	// A large sample's first burst may fill this share of a buffer whose size is known, which leaves room
	// for other writers. Each burst that this spares is a wake-up. The participant is locked during a
	// burst, so its size is at most maxFirstBurst bytes.
	firstBurstShare = 4
	maxFirstBurst   = 1 << 20
	// datagramCost is about what the receiver's kernel charges for a datagram beyond its bytes.
	datagramCost = 1024
	// maxBacklog bounds a route's queue. What is dropped from it can be asked for again.
	maxBacklog = 1024
)

// route is the send queue from one writer to the readers at one address, which share each new sample's
// datagrams. Large samples and retransmissions go out in bursts, so that they do not overflow the
// receiver's socket.
type route struct {
	writer        *Writer
	address       netip.AddrPort
	readerProxies []*readerProxy
	backlog       []transfer
	peer          *peer
}

// transfer is a run of one sample's fragments that waits to be sent.
type transfer struct {
	proxy      *readerProxy // nil means every reader of the route
	sequence   int64
	next, last int64
}

// offer queues a new sample for the readers that should get it, and starts sending if the queue was
// empty. A sample of several bursts starts after the rest of its bundle, which would otherwise wait for it.
func (r *route) offer(s *sample) {
	idle := len(r.backlog) == 0
	whole := transfer{sequence: s.sequence, next: 1, last: s.fragments()}
	if s.readerFilter == nil {
		r.enqueue(whole)
	} else {
		for _, proxy := range r.readerProxies {
			whole.proxy = proxy
			if whole.proxy.wants(s) {
				r.enqueue(whole)
			} else if whole.proxy.QoS.Reliable {
				r.writer.skip(whole.proxy, s.sequence)
			}
		}
	}
	switch p := r.writer.participant; {
	case idle && len(s.payload) <= burstBytes:
		r.flush()
	case idle:
		p.starting = append(p.starting, r)
		if p.transport.holds == 0 {
			p.sendFirstBursts()
		}
	}
}

// takeFirstBurst returns how many bytes of a large sample may be sent at once. All routes to a peer share its buffer.
func (r *route) takeFirstBurst(now time.Time) int {
	// On the way to another host are buffers that nobody announces.
	if now.Before(r.peer.restedAt) || !r.writer.participant.transport.isLocal(r.address.Addr()) {
		return burstBytes
	}
	size := max(burstBytes, int(min(r.peer.receiveBuffer/firstBurstShare, maxFirstBurst)))
	r.peer.restedAt = now.Add(time.Duration(size/burstBytes) * burstPeriod)
	return size
}

func (r *route) enqueue(t transfer) {
	if len(r.backlog) == maxBacklog {
		r.backlog = slices.Delete(r.backlog, 0, 1)
	}
	r.backlog = append(r.backlog, t)
}

func (r *route) isQueued(s *readerProxy, sequence int64) bool {
	return slices.ContainsFunc(r.backlog, func(t transfer) bool {
		return t.sequence == sequence && (t.proxy == nil || t.proxy == s)
	})
}

func (r *route) remove(s *readerProxy) {
	r.readerProxies = slices.DeleteFunc(r.readerProxies, func(other *readerProxy) bool { return other == s })
	r.backlog = slices.DeleteFunc(r.backlog, func(t transfer) bool { return t.proxy == s })
}

// flush sends one burst from the backlog, and arranges for the next.
func (r *route) flush() { r.sendBurst(burstBytes) }

// sendBurst is flush for a burst of about that many bytes.
func (r *route) sendBurst(budget int) {
	done := 0
	for done < len(r.backlog) && budget > 0 {
		t := &r.backlog[done]
		s := r.writer.history.find(t.sequence)
		if s == nil || t.next == t.last {
			done++
		}
		if s != nil {
			budget -= r.send(t.proxy, s, t.next, done == len(r.backlog)) + datagramCost
			t.next++
		}
	}
	r.backlog = slices.Delete(r.backlog, 0, done)
	if len(r.backlog) > 0 {
		r.writer.participant.burstTimer.set(burstPeriod)
	}
}

// send sends one datagram and returns its size in bytes. The last one of the backlog carries a final
// heartbeat, which readers answer only if they have missed something.
func (r *route) send(to *readerProxy, s *sample, fragment int64, withHeartbeat bool) int {
	w, p := r.writer, r.writer.participant
	id := w.self.GUID.entity()
	if to != nil {
		w.beginTo(to).data(to.GUID.entity(), id, s, fragment)
		if withHeartbeat && to.QoS.Reliable {
			w.appendHeartbeat(to, flagFinal)
		}
	} else {
		p.out.begin(p.prefix)
		p.out.data(anyEntity, id, s, fragment)
		if withHeartbeat && r.sharesHeartbeats() {
			p.out.heartbeat(anyEntity, id, w.history.first(), w.history.last, p.nextCount(), flagFinal)
		}
	}
	p.transport.send(p.out.bytes, r.address)
	return len(p.out.bytes)
}

// sharesHeartbeats reports whether one heartbeat may be addressed to all of the route's readers. At
// least one must be reliable, and every reliable one must have answered its own first heartbeat,
// unless its retries have run out.
func (r *route) sharesHeartbeats() (useful bool) {
	for _, s := range r.readerProxies {
		if s.QoS.Reliable && !s.synced && !s.retry.exhausted() {
			return false
		}
		useful = useful || s.QoS.Reliable
	}
	return useful
}

func (r *route) hasReliableReader() bool {
	return slices.ContainsFunc(r.readerProxies, func(s *readerProxy) bool { return s.QoS.Reliable })
}
