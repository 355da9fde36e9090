package rtps

import (
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"slices"
	"sync"
	"time"

	"paddock/rosbridge/internal/alarm"
)

// repairPeriod is how often unanswered heartbeats and requests are repeated.
const repairPeriod = 50 * time.Millisecond

// Config describes a participant. The zero value joins domain 0 of the local subnets.
type Config struct {
	Domain      int
	Range       Range
	StaticPeers []netip.Addr // IPv4 hosts to probe as well
	UserData    string
	// StackClock, if set, is the clock by which some peers announce themselves and judge leases.
	StackClock StackClock
	Logger     *slog.Logger // nil means slog.Default()
	// Apart, if not nil, picks pairs of endpoints that do not match although their types and QoS do.
	// It must not call the participant.
	Apart func(writer, reader *Endpoint) bool
}

// transport is what the protocol needs of the network. Tests supply their own.
type transport interface {
	send(datagram []byte, to netip.AddrPort)
	broadcast(compose func(own []netip.AddrPort) []byte)
	locators(host netip.Addr) []netip.AddrPort
	chooseLocator(locators []netip.AddrPort, origin netip.Addr) netip.AddrPort
	receiveBuffer() uint32 // bytes, or 0 if unknown
	closeIdle()
	close() error
}

// Participant is one member of a DDS domain.
type Participant struct {
	config    Config
	prefix    Prefix
	changed   chan struct{}
	receivers sync.WaitGroup

	mu        sync.Mutex
	closed    bool
	transport *bundler
	out       encoder // the datagram being built
	writers   map[entityID]*Writer
	readers   map[entityID]*Reader
	lastKey   entityID
	// count numbers all heartbeats and acknowledgements. One counter serves the whole participant, so
	// that it keeps rising for a peer that expired and was discovered again.
	count      uint32
	heldBytes  int
	deliveries []delivery // samples to pass to handlers once the lock is released
	starting   []*route   // have a large sample, whose first burst waits for the end of a bundle
	warned     map[string]bool

	// Repairs run for as long as anything is published, so they visit only what may need one.
	unsettledWriters []*Writer
	unsettledReaders bool

	discovery
	repairTimer, burstTimer, announceTimer lockedTimer
}

// NewParticipant opens the sockets and starts discovery. Close stops it.
func NewParticipant(config Config) (*Participant, error) {
	if config.Domain < 0 || config.Domain > MaxDomain {
		return nil, fmt.Errorf("DDS domain %d is not between 0 and %d", config.Domain, MaxDomain)
	}
	for _, host := range config.StaticPeers {
		if !host.Is4() {
			return nil, fmt.Errorf("static peer %v is not an IPv4 address", host)
		}
	}
	if config.Logger == nil {
		config.Logger = slog.Default()
	}
	network, err := openNetwork(&config)
	if err != nil {
		return nil, err
	}
	p := newParticipant(config, &bundler{transport: network, isLocal: network.isLocal}, alarm.New)
	if config.Range != Off {
		p.listen(network.unicast, func(netip.Addr) bool { return true }, false)
	}
	if network.group != nil {
		// The group's socket also hears interfaces on which other programs have joined.
		p.listen(network.group, func(host netip.Addr) bool { return config.Range == Subnet || network.isLocal(host) }, true)
	}
	return p, nil
}

func newParticipant(config Config, transport *bundler, newAlarm func(func()) alarm.Alarm) *Participant {
	p := &Participant{
		config:    config,
		changed:   make(chan struct{}, 1),
		transport: transport,
		writers:   map[entityID]*Writer{},
		readers:   map[entityID]*Reader{},
		warned:    map[string]bool{},
	}
	// The first two bytes are the vendor id, which is 0, and the rest is random. Fast DDS would try
	// shared memory with a participant whose leading bytes equal its own.
	_, _ = rand.Read(p.prefix[2:])
	p.mu.Lock()
	defer p.mu.Unlock()
	p.repairTimer.init(p, newAlarm, p.repair)
	p.burstTimer.init(p, newAlarm, p.sendBursts)
	p.announceTimer.init(p, newAlarm, p.announce)
	p.startDiscovery()
	return p
}

// GUID returns the participant's own GUID.
func (p *Participant) GUID() GUID { return p.prefix.guid(participantEntity) }

// Close tells the peers that the participant is leaving. It waits for any running handler, so a
// handler must not call it. It does not wait for samples to be acknowledged.
func (p *Participant) Close() error {
	p.mu.Lock()
	if p.closed {
		p.mu.Unlock()
		return nil
	}
	p.leave()
	p.closed = true
	err := p.transport.close()
	p.mu.Unlock()
	for _, a := range []*lockedTimer{&p.repairTimer, &p.burstTimer, &p.announceTimer} {
		a.alarm.Close()
	}
	p.receivers.Wait()
	return err
}

func (p *Participant) listen(conn *net.UDPConn, accept func(netip.Addr) bool, discoveryOnly bool) {
	p.receivers.Go(func() {
		buffer := make([]byte, 64<<10)
		state := receiveState{discoveryOnly: discoveryOnly}
		next := receiver(conn, buffer)
		for {
			size, origin, err := next()
			if errors.Is(err, net.ErrClosed) {
				return
			}
			if origin.IsUnspecified() {
				origin = loopback // a host with no other address gives its multicasts no source
			}
			if err == nil && accept(origin) {
				p.receive(&state, buffer[:size], origin)
			}
		}
	})
}

// receiveState is the memory that one receiving goroutine reuses between datagrams.
type receiveState struct {
	discoveryOnly bool // set for the multicast socket, so that handlers run on one goroutine, in order
	submessage    submessage
	deliveries    []delivery
}

func (p *Participant) receive(in *receiveState, datagram []byte, origin netip.Addr) {
	p.process(in, datagram, origin)
	for _, d := range in.deliveries {
		d.handle(d.sample)
	}
	clear(in.deliveries)
}

func (p *Participant) process(in *receiveState, datagram []byte, origin netip.Addr) {
	now := time.Now()
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.closed {
		// Anyone can send to the port, so datagrams that do not parse are dropped without a log line.
		_ = parseMessage(datagram, &in.submessage, func() {
			if !in.discoveryOnly || in.submessage.writer == participantsWriter {
				p.dispatch(&in.submessage, origin, now)
			}
		})
	}
	in.deliveries, p.deliveries = p.deliveries, in.deliveries[:0]
}

func (p *Participant) dispatch(s *submessage, origin netip.Addr, now time.Time) {
	if s.source == p.prefix || s.target != p.prefix && s.target != (Prefix{}) {
		return
	}
	if s.writer == participantsWriter && s.kind == kindData {
		p.onParticipant(s, origin, now)
		return
	}
	peer := p.peers[s.source]
	if peer == nil {
		return
	}
	peer.lastHeard, peer.knowsUs = now, true
	if s.kind == kindAckNack || s.kind == kindNackFrag {
		if w := p.writers[s.writer]; w != nil {
			w.onRequest(s)
		}
		return
	}
	for _, proxy := range peer.writerProxies[s.writer] {
		if s.reader == anyEntity || s.reader == proxy.reader.self.GUID.entity() {
			proxy.receive(s, now)
		}
	}
}

// repair repeats the announcements, heartbeats and requests that have not been answered. It schedules
// itself again while any remain.
func (p *Participant) repair(now time.Time) {
	pending := false
	for _, peer := range p.peers {
		pending = p.repeatAnnouncement(peer, now) || pending
	}
	p.unsettledWriters = slices.DeleteFunc(p.unsettledWriters, func(w *Writer) bool {
		w.unsettled = w.repair(now)
		return !w.unsettled
	})
	if p.unsettledReaders {
		p.unsettledReaders = p.repairReaders(now)
	}
	p.pruneDisposals()
	if pending || len(p.unsettledWriters) > 0 || p.unsettledReaders {
		p.scheduleRepair()
	}
}

func (p *Participant) repairReaders(now time.Time) (pending bool) {
	for _, r := range p.readers {
		for _, proxy := range r.writerProxies {
			pending = proxy.repair(now) || pending
		}
	}
	return pending
}

// sendBursts sends the next burst of each route's backlog.
func (p *Participant) sendBursts(time.Time) {
	p.transport.addHolds(1)
	defer p.transport.addHolds(-1)
	for _, w := range p.writers {
		for _, route := range w.routes {
			route.flush()
		}
	}
}

// sendFirstBursts starts the large samples that have been written since the last call.
func (p *Participant) sendFirstBursts() {
	if len(p.starting) == 0 || p.closed {
		return
	}
	p.transport.addHolds(1)
	defer p.transport.addHolds(-1)
	for _, route := range p.starting {
		route.sendBurst(route.takeFirstBurst(time.Now()))
	}
	p.starting = slices.Delete(p.starting, 0, len(p.starting))
}

// addEndpoint checks a new local endpoint and gives it its GUID.
func (p *Participant) addEndpoint(endpoint *Endpoint, kind entityID) error {
	switch {
	case p.closed:
		return net.ErrClosed
	case endpoint.Topic == "" || endpoint.Type == "":
		return errors.New("a DDS endpoint needs a topic and a type")
	case max(len(endpoint.Topic), len(endpoint.Type)) > maxNameSize:
		return fmt.Errorf("the DDS topic %q or its type is longer than %d bytes: shorten it", endpoint.Topic, maxNameSize)
	case endpoint.textSize() > maxEndpointText:
		return fmt.Errorf("the user data of DDS topic %q is too long", endpoint.Topic)
	}
	p.lastKey++
	endpoint.GUID, endpoint.IsWriter = p.prefix.guid(p.lastKey<<8|kind), kind == unkeyedWriterKind
	endpoint.QoS.Depth = max(endpoint.QoS.Depth, 1)
	return nil
}

func (p *Participant) nextCount() uint32 {
	p.count++
	return p.count
}

// warnOnce logs a message the first time only, since a peer can cause it at any rate.
func (p *Participant) warnOnce(message string, args ...any) {
	if !p.warned[message] {
		p.warned[message] = true
		p.config.Logger.Warn(message, args...)
	}
}
