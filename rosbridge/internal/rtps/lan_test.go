package rtps

import (
	"bytes"
	"log/slog"
	"math/rand/v2"
	"net/netip"
	"sync"
	"testing"
	"time"

	"paddock/rosbridge/internal/alarm"
)

// lan is a simulated network for a synctest bubble. It delays, reorders, duplicates and drops
// datagrams.
type lan struct {
	t             *testing.T
	loss          float64
	receiveBuffer uint32 // what each host announces

	mu     sync.Mutex
	random *rand.Rand
	hosts  []*host
	lag    time.Duration
}

// host is a participant and its transport.
type host struct {
	*Participant
	lan     *lan
	address netip.AddrPort
	arrived chan func(*receiveState)

	// Guarded by lan.mu.
	unplugged bool
	sentTo    int // datagrams
}

func newLAN(t *testing.T, loss float64) *lan {
	return &lan{t: t, loss: loss, random: rand.New(rand.NewPCG(1, 2))}
}

var quiet = Config{Logger: slog.New(slog.DiscardHandler)}

func (l *lan) join() *host {
	h := &host{lan: l, arrived: make(chan func(*receiveState))}
	h.address = netip.AddrPortFrom(loopback, uint16(1+len(l.hosts)))
	h.Participant = newParticipant(quiet, &bundler{transport: h, isLocal: netip.Addr.IsLoopback}, alarm.NewPlain)
	go func() {
		var in receiveState
		for {
			select {
			case receive := <-h.arrived:
				receive(&in)
			case <-l.t.Context().Done():
				return
			}
		}
	}()
	l.t.Cleanup(func() { _ = h.Close() })
	l.mu.Lock()
	defer l.mu.Unlock()
	l.hosts = append(l.hosts, h)
	return h
}

// unplug cuts the host off or reconnects it, and returns how many datagrams were meant
// for it since the last call.
func (h *host) unplug(unplugged bool) (sentTo int) {
	h.lan.mu.Lock()
	defer h.lan.mu.Unlock()
	h.unplugged, sentTo, h.sentTo = unplugged, h.sentTo, 0
	return sentTo
}

func (h *host) send(datagram []byte, to netip.AddrPort) {
	l := h.lan
	l.mu.Lock()
	defer l.mu.Unlock()
	datagram = bytes.Clone(datagram)
	for _, target := range l.hosts {
		if to.IsValid() && to != target.address {
			continue
		}
		target.sentTo++
		if h.unplugged || target.unplugged || l.random.Float64() < l.loss {
			continue
		}
		for again := true; again; again = l.random.Float64() < l.loss {
			l.lag++ // keeps a network without loss in order
			time.AfterFunc(l.lag+time.Duration(1e5+l.random.Float64()*l.loss*1e7), func() {
				select {
				case target.arrived <- func(in *receiveState) { target.receive(in, datagram, loopback) }:
				case <-l.t.Context().Done():
				}
			})
		}
	}
}

func (h *host) broadcast(compose func([]netip.AddrPort) []byte) {
	h.send(compose(h.locators(loopback)), netip.AddrPort{})
}

func (h *host) locators(netip.Addr) []netip.AddrPort { return []netip.AddrPort{h.address} }
func (h *host) receiveBuffer() uint32                { return h.lan.receiveBuffer }
func (*host) closeIdle()                             {}
func (*host) close() error                           { return nil }

func (*host) chooseLocator(locators []netip.AddrPort, origin netip.Addr) netip.AddrPort {
	return new(network).chooseLocator(locators, origin)
}

func (h *host) writer(qos QoS) *Writer {
	return must(h.NewWriter(Endpoint{Topic: "topic", Type: "type", QoS: qos}))
}

// reader returns a function that gives all that the reader has received.
func (h *host) reader(qos QoS) func() [][]byte {
	var mu sync.Mutex
	var received [][]byte
	must(h.NewReader(Endpoint{Topic: "topic", Type: "type", QoS: qos}, func(s Sample) {
		mu.Lock()
		defer mu.Unlock()
		received = append(received, bytes.Clone(s.Payload))
	}))
	return func() [][]byte {
		mu.Lock()
		defer mu.Unlock()
		return received
	}
}

// payload returns recognisable bytes that start with their number. Size is a multiple of 4.
func payload(number, size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{byte(number)}).Read(data)
	bigEndian.PutUint32(data, uint32(number))
	return data
}

// numbers returns the numbers of payloads, and fails the test if one is damaged.
func numbers(t *testing.T, payloads [][]byte) (list []int) {
	t.Helper()
	for _, data := range payloads {
		number := int(bigEndian.Uint32(data))
		list = append(list, number)
		if !bytes.Equal(data, payload(number, len(data))) {
			t.Fatalf("sample %d is damaged", number)
		}
	}
	return list
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
