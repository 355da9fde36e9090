package rtps

import (
	"bytes"
	"time"
)

// StackClock is a clock that some peers take for real time. A slow peer announces itself too seldom
// for a lease in real time, and a fast one finds that others do. Nothing tells which peers those are.
type StackClock interface {
	Monotonic() time.Duration
	// Speed is the multiple of real time at which it runs, when it does.
	Speed() float64
}

const (
	// leastAnnouncePeriod bounds the traffic beside a very fast clock.
	leastAnnouncePeriod = 20 * time.Millisecond
	// longestRepairPeriod keeps tools in real time from waiting long beside a very slow one.
	longestRepairPeriod = time.Second
	// mostRelayed bounds the datagrams of one round. Many peers in a domain have many
	// bridges among them, each of which picks others.
	mostRelayed = 256
)

// stackLease is what a peer's lease needs beside a StackClock.
type stackLease struct {
	// The peer was last heard at heard, which was first noticed at the stack's time noticed.
	heard   time.Time
	noticed time.Duration
	// announcement is a datagram in the peer's name.
	announcement []byte
}

// outlivedStackLease reports whether a peer has been silent for its lease on the stack's clock.
// It must be called in every round of announcements.
func (p *Participant) outlivedStackLease(peer *peer) bool {
	if p.config.StackClock == nil {
		return true
	}
	now, l := p.config.StackClock.Monotonic(), &peer.stackLease
	if l.heard != peer.lastHeard {
		l.heard, l.noticed = peer.lastHeard, now
	}
	return now-l.noticed > peer.lease
}

// hasten shortens a wait for the sake of peers on a fast clock.
func (p *Participant) hasten(wait time.Duration) time.Duration {
	if p.config.StackClock == nil {
		return wait
	}
	return max(time.Duration(float64(wait)/max(1, p.config.StackClock.Speed())), leastAnnouncePeriod)
}

// scheduleRepair waits longer beside a slow clock, since peers delay their answers by that clock.
func (p *Participant) scheduleRepair() {
	if p.repairTimer.pending {
		return
	}
	wait := repairPeriod
	if p.config.StackClock != nil {
		wait = min(time.Duration(float64(wait)/min(1, p.config.StackClock.Speed())), longestRepairPeriod)
	}
	p.repairTimer.set(wait)
}

func (p *Participant) keepAnnouncement(peer *peer, s *submessage) {
	if p.config.StackClock == nil || peer.vendor == ourVendor {
		return
	}
	p.out.begin(peer.prefix)
	bigEndian.PutUint16(p.out.bytes[vendorOffset:], uint16(peer.vendor))
	p.out.data(participantsReader, participantsWriter, &sample{sequence: s.sequence, payload: s.payload, inline: s.inline, written: peer.lastHeard}, 1)
	peer.stackLease.announcement = bytes.Clone(p.out.bytes)
}

// relayAnnouncements repeats the announcements of silent peers to the others, while the stack's
// clock is out of step with real time. Otherwise rviz would drop the nodes of a slow or paused
// stack, and a fast stack would drop rviz. Paddock's own nodes get none, or two bridges
// would keep a dead peer alive between them.
func (p *Participant) relayAnnouncements(now time.Time) {
	if p.config.StackClock == nil {
		return
	}
	stack, before := p.config.StackClock.Monotonic(), p.lastRelay
	p.lastRelay = relayRound{now, stack}
	const inStep = 0.1 // of real time
	wall := now.Sub(before.real)
	if (stack - before.stack - wall).Abs() < time.Duration(inStep*float64(wall)) {
		return
	}
	sent := 0
	for _, silent := range p.peers {
		if silent.stackLease.announcement == nil || silent.lastHeard.After(before.real) {
			continue
		}
		for _, other := range p.peers {
			if other == silent || other.vendor == ourVendor {
				continue
			}
			if sent++; sent > mostRelayed {
				return
			}
			p.transport.send(silent.stackLease.announcement, other.discovery)
		}
	}
}

// relayRound is the time of a round by both clocks.
type relayRound struct {
	real  time.Time
	stack time.Duration
}
