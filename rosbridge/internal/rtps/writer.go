package rtps

import (
	"fmt"
	"net"
	"slices"
	"time"
)

const (
	// steadyInterval is the longest pause between the samples of a writer that is expected to write again.
	steadyInterval = 250 * time.Millisecond
	// maxFinalHeartbeats is how many such a writer sends between samples before it asks for an answer. It leaves half of a backoff's quick tries.
	maxFinalHeartbeats = 10
)

// Writer publishes samples of one topic. It never waits for a reader: one that falls
// further behind than the history's depth misses samples.
type Writer struct {
	participant  *Participant
	self         Endpoint
	announcement int64 // the sequence number of its SEDP announcement

	closed        bool
	unsettled     bool // it is among the participant's unsettledWriters
	history       history
	readerProxies map[GUID]*readerProxy
	routes        []*route
	written       time.Time
	interval      time.Duration // between its last two samples
	totalMatched  int
}

// readerProxy is a writer's state for one matched reader.
type readerProxy struct {
	*remote
	route *route
	start int64 // the first sequence number that is meant for it
	acked int64 // it has acknowledged every sequence number up to this one
	// synced is set once a reliable reader has answered a heartbeat, which shows that it knows the
	// writer and where its samples start. For a best-effort reader it is set once any transient-local
	// history has been sent.
	synced    bool
	lastCount uint32 // of its last ACKNACK
	retry     backoff
}

// NewWriter announces a writer with the given topic, type, QoS and user data.
func (p *Participant) NewWriter(endpoint Endpoint) (*Writer, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if err := p.addEndpoint(&endpoint, unkeyedWriterKind); err != nil {
		return nil, err
	}
	w := p.addWriter(endpoint)
	w.announcement = p.advertise(&w.self)
	for remote := range p.remotes {
		w.matchIfCompatible(remote)
	}
	return w, nil
}

func (p *Participant) addWriter(endpoint Endpoint) *Writer {
	w := &Writer{participant: p, self: endpoint, readerProxies: map[GUID]*readerProxy{}}
	p.writers[endpoint.GUID.entity()] = w
	return w
}

// Endpoint describes the writer.
func (w *Writer) Endpoint() *Endpoint { return &w.self }

// Matched returns the number of readers, and how many there have ever been.
func (w *Writer) Matched() (current, total int) {
	w.participant.mu.Lock()
	defer w.participant.mu.Unlock()
	return len(w.readerProxies), w.totalMatched
}

// Reaches reports whether any matched reader satisfies wanted. The participant is locked meanwhile, so
// wanted must not call it.
func (w *Writer) Reaches(wanted func(reader *Endpoint) bool) bool {
	w.participant.mu.Lock()
	defer w.participant.mu.Unlock()
	for _, proxy := range w.readerProxies {
		if wanted(&proxy.Endpoint) {
			return true
		}
	}
	return false
}

// WriteOptions are for samples that are not simply broadcast.
type WriteOptions struct {
	// Related names the request that the sample answers.
	Related Identity
	// ReaderFilter, if not nil, picks the readers that get the sample, including those that match
	// later. Other reliable readers are sent a GAP. It must not call the participant.
	ReaderFilter func(reader *Endpoint) bool
}

// Write sends a copy of payload to every reader.
func (w *Writer) Write(payload []byte) error { return w.WriteWith(payload, WriteOptions{}) }

// WriteWith is Write with options.
func (w *Writer) WriteWith(payload []byte, options WriteOptions) error {
	return w.write(len(payload), options, func(spare []byte) []byte { return append(spare, payload...) })
}

// Exchange is Write without the copy, which for a point cloud is dear. The writer keeps payload,
// and returns a buffer that the caller may use in its place.
func (w *Writer) Exchange(payload []byte) (buffer []byte, err error) {
	buffer = payload
	err = w.write(len(payload), WriteOptions{}, func(spare []byte) []byte {
		buffer = spare
		return payload
	})
	return buffer, err
}

// write takes a payload of that size from fill, which is given an empty buffer, unless nobody could get the sample.
func (w *Writer) write(size int, options WriteOptions, fill func(spare []byte) []byte) error {
	if size > MaxSampleSize {
		return fmt.Errorf("a message of %d bytes on %s is over the limit of %d", size, w.self.Topic, MaxSampleSize)
	}
	w.participant.mu.Lock()
	defer w.participant.mu.Unlock()
	if w.closed || w.participant.closed {
		return net.ErrClosed
	}
	if len(w.readerProxies) == 0 && !w.self.QoS.TransientLocal {
		return nil
	}
	s := w.history.makeRoom(w.self.QoS.Depth, size)
	s.payload = append(fill(s.payload), zeros[:-size&3]...)
	s.inline.related, s.readerFilter = options.Related, options.ReaderFilter
	w.publish(s)
	return nil
}

// Close withdraws the writer.
func (w *Writer) Close() {
	p := w.participant
	p.mu.Lock()
	defer p.mu.Unlock()
	if !w.closed && !p.closed {
		delete(p.writers, w.self.GUID.entity())
		p.withdraw(&w.self)
	}
	w.closed, w.history, w.readerProxies, w.routes = true, history{}, nil, nil
}

func (w *Writer) publish(s *sample) {
	w.history.add(s)
	w.written, w.interval = s.written, s.written.Sub(w.written)
	for _, route := range w.routes {
		route.offer(s)
	}
	if slices.ContainsFunc(w.routes, (*route).hasReliableReader) { // A repair wakes the process, and nobody else asks for one.
		w.scheduleRepair()
	}
}

func (p *Participant) matches(writer, reader *Endpoint) bool {
	return writer.Topic == reader.Topic && Mismatch(writer, reader) == "" && (p.config.Apart == nil || !p.config.Apart(writer, reader))
}

// matchIfCompatible matches a remote endpoint if it is a reader that suits the writer.
func (w *Writer) matchIfCompatible(other *remote) {
	if !other.IsWriter && w.participant.matches(&w.self, &other.Endpoint) {
		w.match(other)
	}
}

func (w *Writer) match(reader *remote) {
	s := &readerProxy{remote: reader, start: w.history.last + 1}
	if reader.QoS.TransientLocal {
		s.start = 1
	}
	s.acked, s.synced = s.start-1, !reader.QoS.Reliable && !reader.QoS.TransientLocal
	i := slices.IndexFunc(w.routes, func(r *route) bool { return r.address == reader.address })
	if i < 0 {
		i = len(w.routes)
		w.routes = append(w.routes, &route{writer: w, address: reader.address, peer: reader.peer})
	}
	s.route = w.routes[i]
	s.route.readerProxies = append(s.route.readerProxies, s)
	w.readerProxies[reader.GUID] = s
	w.totalMatched++
	if reader.QoS.Reliable {
		w.requestAck(s)
	}
	w.scheduleRepair()
}

func (w *Writer) unmatch(reader GUID) {
	s := w.readerProxies[reader]
	if s == nil {
		return
	}
	delete(w.readerProxies, reader)
	s.route.remove(s)
	w.routes = slices.DeleteFunc(w.routes, func(r *route) bool { return len(r.readerProxies) == 0 })
}

// acknowledged reports whether every reader has the given sample.
func (w *Writer) acknowledged(sequence int64) bool {
	for _, s := range w.readerProxies {
		if s.acked < sequence {
			return false
		}
	}
	return true
}

func (s *readerProxy) wants(sample *sample) bool {
	return sample.sequence >= s.start && (sample.readerFilter == nil || sample.readerFilter(&s.Endpoint))
}

// beginTo starts a datagram for one reader.
func (w *Writer) beginTo(s *readerProxy) *encoder {
	out := &w.participant.out
	out.begin(w.participant.prefix)
	out.destination(s.peer.prefix)
	return out
}

// appendHeartbeat tells one reader which samples there are for it.
func (w *Writer) appendHeartbeat(s *readerProxy, flags byte) {
	first, last := max(w.history.first(), s.start), w.history.last
	if !s.synced && !s.QoS.TransientLocal {
		// A volatile Cyclone reader skips every sample that its first heartbeat covers, so the range
		// is left empty.
		last, flags = first-1, 0
	}
	p := w.participant
	p.out.heartbeat(s.GUID.entity(), w.self.GUID.entity(), first, last, p.nextCount(), flags)
}

// requestAck sends a heartbeat that the reader must answer.
func (w *Writer) requestAck(s *readerProxy) {
	out := w.beginTo(s)
	w.appendHeartbeat(s, 0)
	w.participant.transport.send(out.bytes, s.address)
}

func (w *Writer) scheduleRepair() {
	p := w.participant
	if !w.unsettled {
		w.unsettled = true
		p.unsettledWriters = append(p.unsettledWriters, w)
	}
	p.scheduleRepair()
}

// repair sends heartbeats to the readers that have not acknowledged every sample, and reports whether
// any reader still needs attention.
func (w *Writer) repair(now time.Time) (pending bool) {
	// Each sample carries a heartbeat, so the readers of a busy writer notice losses without further
	// ones.
	streaming := now.Sub(w.written) < repairPeriod/2
	for _, s := range w.readerProxies {
		switch {
		case !s.QoS.Reliable && !s.synced:
			w.pushHistory(s)
			pending = pending || !s.synced
		case s.QoS.Reliable && (!s.synced || s.acked < w.history.last):
			pending = true
			if (!s.synced || !streaming) && s.retry.due(now) {
				s.retry.record(now)
				w.remind(s, now)
			}
		}
	}
	return pending
}

// remind tells a reader of the samples that it has not acknowledged. A writer that will soon write again has no use for
// an answer unless something is missing, and each answer is a wake-up. So it asks for one only now and then, to see
// that the reader lives. Its other heartbeats have no INFO_DST, so that they can join a bundle.
func (w *Writer) remind(s *readerProxy, now time.Time) {
	steady := !w.self.QoS.TransientLocal && max(w.interval, now.Sub(w.written)) < steadyInterval
	if !steady || s.retry.tries > maxFinalHeartbeats || !s.synced || !s.route.sharesHeartbeats() {
		w.requestAck(s)
		return
	}
	p := w.participant
	p.out.begin(p.prefix)
	w.appendHeartbeat(s, flagFinal)
	p.transport.send(p.out.bytes, s.address)
}

// pushHistory sends the history to a best-effort reader, which cannot request it. It waits until the
// reader's participant has acknowledged the writer's announcement.
func (w *Writer) pushHistory(s *readerProxy) {
	sedpReader := w.participant.publications.readerProxies[s.peer.prefix.guid(publicationsReader)]
	if sedpReader.acked < w.announcement {
		return
	}
	s.retry.tries++
	if s.retry.tries == 1 {
		return // wait one more period: Cyclone acknowledges an announcement before it acts on it
	}
	s.synced = true
	for _, sample := range w.history.samples {
		if s.wants(sample) {
			s.route.enqueue(transfer{proxy: s, sequence: sample.sequence, next: 1, last: sample.fragments()})
		}
	}
	s.route.flush()
}

// onRequest handles an ACKNACK or a NACK_FRAG.
func (w *Writer) onRequest(request *submessage) {
	s := w.readerProxies[request.source.guid(request.reader)]
	if s == nil || !s.QoS.Reliable {
		return
	}
	s.retry = backoff{}
	switch {
	case request.kind == kindNackFrag:
		w.resendFragments(s, request.sequence, &request.set)
	case request.set.base == 0 || request.count == 0 && request.set.size == 0:
		// This is a preemptive ACKNACK, from a reader that has had no heartbeat yet. Fast DDS marks it
		// with base 0, and Cyclone with count 0.
		s.synced, s.acked = false, s.start-1
		w.requestAck(s)
	case request.count != s.lastCount || !s.synced: // Fast DDS sends a copy to each of our addresses
		wasSynced := s.synced
		s.synced, s.lastCount = true, request.count
		s.acked = min(request.set.base-1, w.history.last)
		w.resend(s, &request.set)
		if !wasSynced && request.set.size == 0 && s.acked < w.history.last {
			w.requestAck(s) // announces the samples that its first heartbeat left out
		}
	}
	w.scheduleRepair()
}

func (w *Writer) resend(s *readerProxy, missing *numberSet) {
	skipped := int64(0) // a GAP has covered the numbers below this
	for sequence := range missing.all {
		if sequence < skipped || sequence > w.history.last {
			continue
		}
		if sample := w.history.find(sequence); sample == nil || !s.wants(sample) {
			skipped = w.skip(s, sequence)
		} else if !s.route.isQueued(s, sequence) {
			s.route.enqueue(transfer{proxy: s, sequence: sequence, next: 1, last: sample.fragments()})
		}
	}
	s.route.flush()
}

func (w *Writer) resendFragments(s *readerProxy, sequence int64, missing *numberSet) {
	if sequence > w.history.last || s.route.isQueued(s, sequence) {
		return
	}
	sample := w.history.find(sequence)
	if sample == nil || !s.wants(sample) {
		w.skip(s, sequence)
		return
	}
	for fragment := range missing.all {
		if fragment <= sample.fragments() {
			s.route.enqueue(transfer{proxy: s, sequence: sequence, next: fragment, last: fragment})
		}
	}
	s.route.flush()
}

// skip sends a GAP from first up to the next sample that the reader can have, and returns that
// sample's sequence number.
func (w *Writer) skip(s *readerProxy, first int64) (end int64) {
	end = w.history.last + 1
	rest := w.history.from(first)
	if i := slices.IndexFunc(rest, s.wants); i >= 0 {
		end = rest[i].sequence
	}
	out := w.beginTo(s)
	out.gap(s.GUID.entity(), w.self.GUID.entity(), first, end)
	w.participant.transport.send(out.bytes, s.address)
	return end
}
