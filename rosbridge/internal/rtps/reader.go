package rtps

import (
	"slices"
	"time"
)

// Sample is one received sample.
type Sample struct {
	Payload  []byte // valid until the handler returns
	Writer   *Endpoint
	Sequence int64
	Related  Identity // zero unless the writer sent one
}

type delivery struct {
	handle func(Sample)
	sample Sample
}

// Reader receives the samples of one topic.
type Reader struct {
	participant   *Participant
	self          Endpoint
	handle        func(Sample) // nil for the built-in SEDP readers
	writerProxies map[GUID]*writerProxy
	totalMatched  int
}

// NewReader announces a reader with the given topic, type, QoS and user data. Handle gets
// each writer's samples in order. All handlers of a participant run on the goroutine that
// reads its socket, so they must be quick; they may write, and open and close endpoints.
func (p *Participant) NewReader(endpoint Endpoint, handle func(Sample)) (*Reader, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if err := p.addEndpoint(&endpoint, unkeyedReaderKind); err != nil {
		return nil, err
	}
	r := p.addReader(endpoint, handle)
	p.advertise(&r.self)
	for remote := range p.remotes {
		r.matchIfCompatible(remote)
	}
	return r, nil
}

func (p *Participant) addReader(endpoint Endpoint, handle func(Sample)) *Reader {
	r := &Reader{participant: p, self: endpoint, handle: handle, writerProxies: map[GUID]*writerProxy{}}
	p.readers[endpoint.GUID.entity()] = r
	return r
}

// Endpoint describes the reader.
func (r *Reader) Endpoint() *Endpoint { return &r.self }

// Matched returns the number of writers, and how many there have ever been.
func (r *Reader) Matched() (current, total int) {
	r.participant.mu.Lock()
	defer r.participant.mu.Unlock()
	return len(r.writerProxies), r.totalMatched
}

// Close withdraws the reader. Samples that have already arrived may still be handled.
func (r *Reader) Close() {
	p := r.participant
	p.mu.Lock()
	defer p.mu.Unlock()
	if id := r.self.GUID.entity(); !p.closed && p.readers[id] == r {
		for writer := range r.writerProxies {
			r.unmatch(writer)
		}
		delete(p.readers, id)
		p.withdraw(&r.self)
	}
}

// matchIfCompatible matches a remote endpoint if it is a writer that suits the reader.
func (r *Reader) matchIfCompatible(other *remote) {
	if other.IsWriter && r.participant.matches(&other.Endpoint, &r.self) {
		r.match(other)
	}
}

func (r *Reader) match(writer *remote) {
	s := &writerProxy{remote: writer, reader: r, next: 1}
	r.writerProxies[writer.GUID] = s
	r.totalMatched++
	id := writer.GUID.entity()
	writer.peer.writerProxies[id] = append(writer.peer.writerProxies[id], s)
	pending := s.repair(time.Now())
	if pending {
		r.scheduleRepair()
	}
}

func (r *Reader) scheduleRepair() {
	r.participant.unsettledReaders = true
	r.participant.scheduleRepair()
}

func (r *Reader) unmatch(writer GUID) {
	s := r.writerProxies[writer]
	if s == nil {
		return
	}
	s.dropHeld(0)
	delete(r.writerProxies, writer)
	id, all := writer.entity(), s.peer.writerProxies
	all[id] = slices.DeleteFunc(all[id], func(other *writerProxy) bool { return other == s })
	if len(all[id]) == 0 {
		delete(all, id)
	}
}

func (r *Reader) maxSampleSize() int64 {
	if r.handle == nil {
		return maxDiscoverySample
	}
	return MaxSampleSize
}

func (r *Reader) deliver(writer *remote, sequence int64, payload []byte, inline *inlineQoS) {
	p := r.participant
	switch {
	case r.handle == nil:
		p.onEndpoint(writer, payload, inline)
	case !inline.keyOnly && !inline.disposed:
		p.deliveries = append(p.deliveries, delivery{r.handle, Sample{payload, &writer.Endpoint, sequence, inline.related}})
	}
}
