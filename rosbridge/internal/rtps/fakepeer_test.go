package rtps

import (
	"net/netip"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"paddock/rosbridge/internal/alarm"
)

const (
	fakePeerWriter entityID = 0x0103
	fakePeerReader entityID = 0x0204
)

// fakePeer feeds hand-made datagrams to a participant, acting as a peer whose writer and reader are
// matched with the participant's. It checks that all answers parse.
type fakePeer struct {
	host
	tb       testing.TB
	prefix   Prefix
	writer   *Writer
	received func() [][]byte
	in       receiveState
	answer   submessage
}

func newFakePeer(tb testing.TB) *fakePeer {
	s := &fakePeer{tb: tb, prefix: Prefix{1, 2, 3}}
	s.address = netip.AddrPortFrom(loopback, 2)
	s.Participant = newParticipant(quiet, &bundler{transport: s, isLocal: netip.Addr.IsLoopback}, alarm.NewPlain)
	tb.Cleanup(func() { _ = s.Close() })
	s.writer, s.received = s.host.writer(latched), s.reader(reliable)
	info := participantInfo{guid: s.prefix.guid(participantEntity), lease: maxLease, discovery: []netip.AddrPort{netip.AddrPortFrom(loopback, 1)}}
	for sedpWriter, payload := range []([]byte){
		info.encode(),
		(&Endpoint{GUID: s.prefix.guid(fakePeerWriter), Topic: "topic", Type: "type", QoS: reliable}).encode(),
		(&Endpoint{GUID: s.prefix.guid(fakePeerReader), Topic: "topic", Type: "type", QoS: latched}).encode(),
	} {
		id := []entityID{participantsWriter, publicationsWriter, subscriptionsWriter}[sedpWriter]
		s.feed(func(e *encoder) { e.data(anyEntity, id, &sample{sequence: 1, payload: payload}, 1) })
	}
	return s
}

func (s *fakePeer) send(datagram []byte, _ netip.AddrPort) {
	if err := parseMessage(datagram, &s.answer, func() {}); err != nil {
		s.tb.Errorf("we sent %x: %v", datagram, err)
	}
}

func (s *fakePeer) broadcast(func([]netip.AddrPort) []byte) {}

func (*fakePeer) receiveBuffer() uint32 { return 0 }

func (s *fakePeer) feed(build func(*encoder)) {
	var e encoder
	e.begin(s.prefix)
	build(&e)
	s.receive(&s.in, e.bytes, loopback)
}

// fragment appends a DATA_FRAG whose fields may be anything.
func (e *encoder) fragment(sequence int64, number, sampleSize int, data []byte) {
	e.fragmentFrom(fakePeerWriter, sequence, number, sampleSize, data)
}

func (e *encoder) fragmentFrom(writer entityID, sequence int64, number, sampleSize int, data []byte) {
	defer e.close(e.submessage(kindDataFrag, 0))
	e.uint16(0)
	e.uint16(28)
	e.entity(anyEntity)
	e.entity(writer)
	e.sequence(sequence)
	e.uint32(uint32(number))
	e.uint16(1)
	e.uint16(uint16(len(data)))
	e.uint32(uint32(sampleSize))
	e.raw(data)
}

func (s *fakePeer) write(sequence int) {
	s.feed(func(e *encoder) {
		e.data(anyEntity, fakePeerWriter, &sample{sequence: int64(sequence), payload: payload(sequence, 8)}, 1)
	})
}

func (s *fakePeer) held() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.heldBytes
}

func TestSamplesOverTheLimitsAreSkipped(t *testing.T) {
	s := newFakePeer(t)
	s.feed(func(e *encoder) { e.fragment(1, 1, MaxSampleSize+1, make([]byte, 60000)) })
	s.feed(func(e *encoder) { e.fragment(2, 1, maxFragments+1, []byte{1}) })
	s.write(3)
	expect(t, "the reader", s.received, 3)
	if s.held() != 0 {
		t.Errorf("%d bytes are held", s.held())
	}
}

func TestDeclaringALargeSampleAllocatesLittle(t *testing.T) {
	s := newFakePeer(t)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for sequence := range int64(1000) {
		s.feed(func(e *encoder) { e.fragment(1+sequence, 1, MaxSampleSize, make([]byte, 512)) })
	}
	runtime.ReadMemStats(&after)
	if grown := after.TotalAlloc - before.TotalAlloc; grown > 8<<20 {
		t.Errorf("half a megabyte of fragments made us allocate %d bytes", grown)
	}
}

func TestUnfinishedSamplesAreBoundedAndExpire(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newFakePeer(t)
		data := make([]byte, 60000)
		flood := func() {
			for i := range 2 * maxHeldBytes / len(data) {
				s.feed(func(e *encoder) { e.fragment(int64(3+i/500), 1+i%500, MaxSampleSize, data) })
			}
			if held := s.held(); held > maxHeldBytes || held < maxHeldBytes*9/10 {
				t.Fatalf("%d bytes are held, with a limit of %d", held, maxHeldBytes)
			}
		}
		flood()
		whole := payload(1, 2*len(data))
		s.feed(func(e *encoder) { e.fragment(1, 2, len(whole), whole[len(data):]) })
		s.feed(func(e *encoder) { e.fragment(1, 1, len(whole), whole[:len(data)]) })
		expect(t, "a full reader", s.received, 1)
		flood()
		time.Sleep(stalePeriod + time.Second)
		if s.held() != 0 {
			t.Errorf("%d stale bytes are held", s.held())
		}
	})
}

// announce adds a writer to the fake peer, in an SEDP sample with the given sequence number.
func (s *fakePeer) announce(sequence int64, writer Endpoint) {
	s.feed(func(e *encoder) {
		e.data(anyEntity, publicationsWriter, &sample{sequence: sequence, payload: writer.encode()}, 1)
	})
}

func TestLargeSamplesThatDoNotFitTogetherArriveInTurn(t *testing.T) {
	const writers, fragments, size = 3, 500, 60000
	s := newFakePeer(t)
	for i := entityID(1); i < writers; i++ {
		s.announce(int64(1+i), Endpoint{GUID: s.prefix.guid(fakePeerWriter + i<<16), Topic: "topic", Type: "type", QoS: reliable})
	}
	data := make([]byte, size)
	for range writers { // each sends all again until it is acknowledged
		for i := range writers * fragments {
			s.feed(func(e *encoder) {
				e.fragmentFrom(fakePeerWriter+entityID(i%writers)<<16, 1, 1+i/writers, fragments*size, data)
			})
			if s.held() > maxHeldBytes {
				t.Fatalf("%d bytes are held", s.held())
			}
		}
	}
	if len(s.received()) != writers || s.held() != 0 {
		t.Errorf("%d samples arrived, and %d bytes are held", len(s.received()), s.held())
	}
}

func TestPaddingInAnAnnouncementIsNotKept(t *testing.T) {
	s := newFakePeer(t)
	live := func() uint64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return stats.HeapAlloc
	}
	before, padded := live(), "padded"+strings.Repeat("\x00", 16000)
	for i := range entityID(500) {
		s.announce(int64(2+i), Endpoint{GUID: s.prefix.guid(fakePeerWriter + (i+1)<<16), Topic: padded, Type: "type"})
	}
	if after, known := live(), len(s.Endpoints("padded")); after > before+2<<20 || known != 500 {
		t.Errorf("%d endpoints take %d bytes", known, after-before)
	}
}

func TestGapAheadOfAMissingSample(t *testing.T) {
	s := newFakePeer(t)
	s.write(5)
	s.feed(func(e *encoder) { e.gap(anyEntity, fakePeerWriter, 2, 5) })
	expect(t, "the waiting reader", s.received)
	s.write(1)
	expect(t, "the reader", s.received, 1, 5)
}
