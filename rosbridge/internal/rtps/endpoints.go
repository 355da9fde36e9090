package rtps

import (
	"bytes"
	"net/netip"
	"slices"
)

// remote is a peer's writer or reader.
type remote struct {
	Endpoint
	peer    *peer
	address netip.AddrPort
}

func (endpoint *Endpoint) textSize() int {
	return len(endpoint.Topic) + len(endpoint.Type) + len(endpoint.UserData)
}

// Endpoints returns the peers' writers and readers of a topic, in order of GUID.
func (p *Participant) Endpoints(topic string) (list []*Endpoint) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for endpoint := range p.remotes {
		if endpoint.Topic == topic {
			list = append(list, &endpoint.Endpoint)
		}
	}
	slices.SortFunc(list, func(a, b *Endpoint) int { return bytes.Compare(a.GUID[:], b.GUID[:]) })
	return list
}

// AllEndpoints returns every writer and reader of the peers, in order of GUID.
func (p *Participant) AllEndpoints() (list []*Endpoint) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for endpoint := range p.remotes {
		list = append(list, &endpoint.Endpoint)
	}
	slices.SortFunc(list, func(a, b *Endpoint) int { return bytes.Compare(a.GUID[:], b.GUID[:]) })
	return list
}

// UnmetPolicy names a policy of a peer's endpoint that our defaults cannot satisfy, or is "".
func (endpoint *Endpoint) UnmetPolicy() string { return endpoint.unmetPolicy }

func (p *Participant) remotes(yield func(*remote) bool) {
	for _, peer := range p.peers {
		for _, endpoint := range peer.endpoints {
			if !yield(endpoint) {
				return
			}
		}
	}
}

// onEndpoint handles a sample from one of a peer's two SEDP writers.
func (p *Participant) onEndpoint(sedpWriter *remote, payload []byte, inline *inlineQoS) {
	peer := sedpWriter.peer
	info, err := parseEndpoint(payload, sedpWriter.GUID.entity() == publicationsWriter)
	if info.GUID == (GUID{}) {
		info.GUID = inline.keyHash
	}
	const builtinKinds = 0xc0
	if info.GUID.Prefix() != peer.prefix || info.GUID.entity()&builtinKinds == builtinKinds {
		return
	}
	known := peer.endpoints[info.GUID.entity()]
	if inline.disposed && known != nil {
		p.removeRemote(known)
	}
	if inline.disposed || err != nil || info.Topic == "" || info.textSize() > maxEndpointText {
		return
	}
	info.Vendor = peer.vendor
	endpoint := &remote{Endpoint: info.Endpoint, peer: peer, address: p.transport.chooseLocator(info.locators, peer.origin)}
	if !endpoint.address.IsValid() {
		endpoint.address = peer.data
	}
	if known != nil {
		if *known == *endpoint {
			return
		}
		p.removeRemote(known)
	}
	p.addRemote(endpoint)
}

func (p *Participant) addRemote(endpoint *remote) {
	if p.remoteEndpoints >= maxRemoteEndpoints {
		p.warnOnce("ignoring further DDS writers and readers: use another domain", "limit", maxRemoteEndpoints)
		return
	}
	endpoint.peer.endpoints[endpoint.GUID.entity()] = endpoint
	p.remoteEndpoints++
	for _, w := range p.writers {
		w.matchIfCompatible(endpoint)
	}
	for _, r := range p.readers {
		r.matchIfCompatible(endpoint)
	}
	p.signalChange()
}

func (p *Participant) removeRemote(endpoint *remote) {
	for _, w := range p.writers {
		w.unmatch(endpoint.GUID)
	}
	for _, r := range p.readers {
		r.unmatch(endpoint.GUID)
	}
	delete(endpoint.peer.endpoints, endpoint.GUID.entity())
	p.remoteEndpoints--
	p.signalChange()
}

func (p *Participant) sedpWriter(local *Endpoint) *Writer {
	if local.IsWriter {
		return p.publications
	}
	return p.subscriptions
}

// advertise announces a local endpoint, and returns the announcement's sequence number.
func (p *Participant) advertise(local *Endpoint) int64 {
	s := &sample{payload: local.encode(), inline: inlineQoS{keyHash: local.GUID}}
	p.sedpWriter(local).publish(s)
	return s.sequence
}

func (p *Participant) withdraw(local *Endpoint) {
	w := p.sedpWriter(local)
	w.history.removeIf(func(s *sample) bool { return s.inline.keyHash == local.GUID })
	w.publish(disposal(pidEndpointGUID, local.GUID))
}

// pruneDisposals drops the disposals of endpoints that every peer has acknowledged.
func (p *Participant) pruneDisposals() {
	for _, w := range [...]*Writer{p.publications, p.subscriptions} {
		w.history.removeIf(func(s *sample) bool { return s.inline.disposed && w.acknowledged(s.sequence) })
	}
}
