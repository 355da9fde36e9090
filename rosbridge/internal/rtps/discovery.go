package rtps

import (
	"bytes"
	"net/netip"
	"slices"
	"time"
)

const (
	lease          = 20 * time.Second
	announcePeriod = 2 * time.Second
	firstAnnounce  = 50 * time.Millisecond // the wait doubles from here to announcePeriod
	maxNameSize    = 255                   // bytes in our topic and type names; Fast DDS drops longer ones
)

// discovery is the state of participant discovery (SPDP) and endpoint discovery (SEDP).
type discovery struct {
	announceWait time.Duration
	lastAnnounce time.Time
	lastRelay    relayRound

	publications, subscriptions *Writer

	peers           map[Prefix]*peer
	remoteEndpoints int
}

// peer is another participant.
type peer struct {
	prefix          Prefix
	vendor          Vendor
	origin          netip.Addr // where its announcement came from
	discovery, data netip.AddrPort
	receiveBuffer   uint32    // bytes, or 0 if unknown
	restedAt        time.Time // when ordinary bursts would have sent it as much as the last large one did
	lease           time.Duration
	lastHeard       time.Time
	knowsUs         bool
	announceRetry   backoff
	stackLease      stackLease

	endpoints     map[entityID]*remote
	writerProxies map[entityID][]*writerProxy // by the peer's writer: a proxy for each of our readers that it matches
}

// Changed is signalled after a peer or one of its endpoints has come or gone. Signals are
// merged, so only one goroutine should receive them.
func (p *Participant) Changed() <-chan struct{} { return p.changed }

// Peer describes another participant.
type Peer struct {
	Prefix  Prefix
	Vendor  Vendor
	Address netip.AddrPort
}

// Peers returns the other participants that are alive, in order of prefix.
func (p *Participant) Peers() (list []Peer) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, peer := range p.peers {
		list = append(list, Peer{peer.prefix, peer.vendor, peer.discovery})
	}
	slices.SortFunc(list, func(a, b Peer) int { return bytes.Compare(a.Prefix[:], b.Prefix[:]) })
	return list
}

func (p *Participant) signalChange() {
	select {
	case p.changed <- struct{}{}:
	default:
	}
}

var builtinQoS = QoS{Reliable: true, TransientLocal: true}

func (p *Participant) startDiscovery() {
	builtin := func(id entityID) Endpoint { return Endpoint{GUID: p.prefix.guid(id), QoS: builtinQoS} }
	p.peers = map[Prefix]*peer{}
	p.publications = p.addWriter(builtin(publicationsWriter))
	p.subscriptions = p.addWriter(builtin(subscriptionsWriter))
	p.addReader(builtin(publicationsReader), nil)
	p.addReader(builtin(subscriptionsReader), nil)

	p.announceWait = firstAnnounce
	p.announce(time.Now())
}

// These are the sequence numbers of our SPDP samples. A peer on this host may also receive the
// announcement that is meant for other hosts. It keeps the one with the higher number, so the local
// one ranks higher.
const (
	remoteAnnouncementSequence = iota + 1
	localAnnouncementSequence
	disposalSequence
)

// spdpAnnouncement returns the datagram that announces this participant at the given locators.
func (p *Participant) spdpAnnouncement(own []netip.AddrPort) []byte {
	info := participantInfo{
		guid: p.GUID(), domain: p.config.Domain, lease: lease, userData: p.config.UserData,
		discovery: own, data: own, receiveBuffer: p.transport.receiveBuffer(),
	}
	s := &sample{sequence: remoteAnnouncementSequence, payload: info.encode(), inline: inlineQoS{keyHash: info.guid}}
	if len(own) > 0 && own[0].Addr().IsLoopback() {
		s.sequence = localAnnouncementSequence
	}
	return p.participantDatagram(s)
}

func (p *Participant) participantDatagram(s *sample) []byte {
	s.written = time.Now()
	p.out.begin(p.prefix)
	p.out.data(participantsReader, participantsWriter, s, 1)
	return p.out.bytes
}

// announce renews our lease with everyone, and drops the peers whose lease has run out.
func (p *Participant) announce(now time.Time) {
	// If this process was suspended, it could not hear its peers, so their leases do not expire yet.
	awake := now.Sub(p.lastAnnounce) < 2*announcePeriod
	p.lastAnnounce = now
	for _, peer := range p.peers {
		if p.outlivedStackLease(peer) && awake && now.Sub(peer.lastHeard) > peer.lease {
			p.removePeer(peer)
		}
	}
	p.transport.closeIdle()
	p.sendToAll(p.spdpAnnouncement)
	p.relayAnnouncements(now)
	p.announceTimer.set(p.hasten(p.announceWait))
	p.announceWait = min(2*p.announceWait, announcePeriod)
}

func (p *Participant) leave() {
	s := disposal(pidParticipantGUID, p.GUID())
	s.sequence = disposalSequence
	p.sendToAll(func([]netip.AddrPort) []byte { return p.participantDatagram(s) })
}

func (p *Participant) sendToAll(compose func(own []netip.AddrPort) []byte) {
	p.transport.broadcast(compose)
	for _, peer := range p.peers {
		p.transport.send(compose(p.transport.locators(peer.origin)), peer.discovery)
	}
}

// repeatAnnouncement sends our announcement to a peer again, until a message from the peer shows that
// it has discovered us. It reports whether that is still to come.
func (p *Participant) repeatAnnouncement(peer *peer, now time.Time) (pending bool) {
	if !peer.knowsUs && peer.announceRetry.due(now) {
		peer.announceRetry.record(now)
		p.transport.send(p.spdpAnnouncement(p.transport.locators(peer.origin)), peer.discovery)
	}
	return !peer.knowsUs
}

func (p *Participant) onParticipant(s *submessage, origin netip.Addr, now time.Time) {
	if known := p.peers[s.source]; known != nil {
		known.lastHeard = now
		if s.inline.disposed {
			p.removePeer(known)
		}
		return
	}
	info, err := parseParticipant(s.payload)
	if err != nil || s.inline.disposed || info.guid.Prefix() != s.source ||
		info.tagged || info.domain >= 0 && info.domain != p.config.Domain {
		return
	}
	if len(p.peers) >= maxPeers {
		p.warnOnce("ignoring further DDS participants: use another domain", "limit", maxPeers)
		return
	}
	peer := &peer{
		prefix: s.source, vendor: s.vendor, origin: origin, lease: min(info.lease, maxLease), lastHeard: now,
		discovery:     p.transport.chooseLocator(info.discovery, origin),
		data:          p.transport.chooseLocator(info.data, origin),
		endpoints:     map[entityID]*remote{},
		writerProxies: map[entityID][]*writerProxy{},
	}
	if !peer.discovery.IsValid() {
		return
	}
	if !peer.data.IsValid() {
		peer.data = peer.discovery
	}
	if peer.vendor == CycloneDDS || peer.vendor == ourVendor {
		peer.receiveBuffer = info.receiveBuffer
	}
	p.peers[peer.prefix] = peer
	p.keepAnnouncement(peer, s)
	p.repeatAnnouncement(peer, now)
	p.publications.match(peer.builtin(publicationsReader))
	p.subscriptions.match(peer.builtin(subscriptionsReader))
	p.readers[publicationsReader].match(peer.builtin(publicationsWriter))
	p.readers[subscriptionsReader].match(peer.builtin(subscriptionsWriter))
	p.signalChange()
}

func (peer *peer) builtin(id entityID) *remote {
	endpoint := Endpoint{GUID: peer.prefix.guid(id), QoS: builtinQoS, Vendor: peer.vendor}
	return &remote{Endpoint: endpoint, peer: peer, address: peer.discovery}
}

func (p *Participant) removePeer(peer *peer) {
	for _, endpoint := range peer.endpoints {
		p.removeRemote(endpoint)
	}
	p.publications.unmatch(peer.prefix.guid(publicationsReader))
	p.subscriptions.unmatch(peer.prefix.guid(subscriptionsReader))
	p.readers[publicationsReader].unmatch(peer.prefix.guid(publicationsWriter))
	p.readers[subscriptionsReader].unmatch(peer.prefix.guid(subscriptionsWriter))
	delete(p.peers, peer.prefix)
	p.signalChange()
}
