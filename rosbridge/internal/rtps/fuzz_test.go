package rtps

import (
	"net/netip"
	"slices"
	"testing"
	"time"
)

// expectNoLeaks removes the peer, and checks that everything that was held for it is released.
func (s *fakePeer) expectNoLeaks(t *testing.T) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.repair(time.Now())
	for _, peer := range s.peers {
		s.removePeer(peer)
	}
	if s.heldBytes != 0 || s.remoteEndpoints != 0 || len(s.writer.routes) != 0 {
		t.Errorf("the peer left behind %d bytes, %d endpoints and %d routes", s.heldBytes, s.remoteEndpoints, len(s.writer.routes))
	}
}

// FuzzReceive takes the submessages of a datagram from a matched peer.
func FuzzReceive(f *testing.F) {
	const ourWriter = 0x0103
	large := &sample{sequence: 1, payload: payload(1, fragmentSize+4), inline: inlineQoS{related: Identity{Sequence: 1}}}
	wanted := &numberSet{base: 1, size: 3, bits: [8]uint32{0xa << 28}}
	goodbye := disposal(pidEndpointGUID, Prefix{1, 2, 3}.guid(fakePeerWriter))
	goodbye.sequence = 2
	other := Endpoint{GUID: Prefix{1, 2, 3}.guid(0x0303), Topic: "topic", Type: "type", QoS: reliable, UserData: "a=b;"}
	for _, seed := range []func(*encoder){
		func(e *encoder) { e.data(anyEntity, fakePeerWriter, large, 2) },
		func(e *encoder) { e.data(anyEntity, publicationsWriter, goodbye, 1) },
		func(e *encoder) {
			e.data(anyEntity, publicationsWriter, &sample{sequence: 2, payload: other.encode()}, 1)
		},
		func(e *encoder) { e.ackNack(fakePeerReader, ourWriter, wanted, 1, 0) },
		func(e *encoder) { e.nackFrag(fakePeerReader, ourWriter, 1, wanted, 1) },
		func(e *encoder) {
			e.fragment(2, 1, 7, []byte("abcd"))
			e.heartbeat(anyEntity, fakePeerWriter, 1, 9, 1, 0)
			e.gap(anyEntity, fakePeerWriter, 3, 5)
			e.fragment(2, 2, 7, []byte("efgh"))
		},
	} {
		var e encoder
		seed(&e)
		f.Add(e.bytes)
	}
	f.Fuzz(func(t *testing.T, submessages []byte) {
		s := newFakePeer(t)
		_ = s.writer.Write(large.payload)
		s.feed(func(e *encoder) { e.raw(submessages) })
		s.expectNoLeaks(t)
	})
}

func FuzzAnnouncement(f *testing.F) {
	f.Add((&Endpoint{Topic: "topic", Type: "type", QoS: latched, UserData: "a=b;"}).encode())
	f.Add((&participantInfo{userData: "a=b;", data: []netip.AddrPort{netip.AddrPortFrom(loopback, 1)}}).encode())
	f.Fuzz(func(t *testing.T, payload []byte) {
		if info, _ := parseParticipant(payload); len(info.data) > maxLocators || info.lease < 0 {
			t.Errorf("parsed %+v", info)
		}
		info, err := parseEndpoint(payload, false)
		if err != nil || info.textSize() > maxEndpointText {
			return
		}
		info.unmetPolicy = ""
		if again, err := parseEndpoint(info.encode(), false); err != nil || again.Endpoint != info.Endpoint {
			t.Errorf("%+v came back as %+v, %v", info, again, err)
		}
	})
}

// FuzzConversation plays a peer whose submessages are well formed, and come in any order.
// Each takes four bytes of the script. Samples must arrive whole, once, and in order.
func FuzzConversation(f *testing.F) {
	f.Add([]byte{1, 1, 1, 3, 1, 1, 0, 3, 0, 0, 0, 0, 2, 0, 4, 0, 3, 2, 3, 0, 0, 3, 0, 0}, true)
	f.Add([]byte{4, 0, 0, 0, 5, 1, 0xf0, 1, 6, 1, 0xf0, 1, 7, 0, 0, 0, 8, 0, 0, 0, 1, 4, 0, 7, 9, 0, 0, 0}, false)
	f.Fuzz(func(t *testing.T, script []byte, isReliable bool) {
		const ourWriter, size = 0x0103, 24
		s := newFakePeer(t)
		received := s.reader(QoS{Reliable: isReliable})
		for i := 0; i+4 <= len(script); i += 4 {
			a, b, c := int64(script[i+1]), int64(script[i+2]), int64(script[i+3])
			whole, set := payload(int(a+1), size), &numberSet{base: a, size: 8, bits: [8]uint32{uint32(b) << 24}}
			s.feed(func(e *encoder) {
				switch script[i] % 10 {
				case 0:
					e.data(anyEntity, fakePeerWriter, &sample{sequence: a + 1, payload: whole}, 1)
				case 1:
					length := 1 + c%size
					start := b * length % size / length * length
					padded := slices.Concat(whole[start:], make([]byte, size))
					e.fragment(a+1, int(1+start/length), size, padded[:length])
				case 2:
					e.heartbeat(anyEntity, fakePeerWriter, a, a+b*c, uint32(i), 0)
				case 3:
					e.gap(anyEntity, fakePeerWriter, a+1, b*c+1)
				case 4:
					_ = s.writer.Write(make([]byte, 4*b*c)) // which is within the limit
				case 5:
					e.ackNack(fakePeerReader, ourWriter, set, uint32(c), 0)
				case 6:
					e.nackFrag(fakePeerReader, ourWriter, c, set, uint32(i))
				case 7:
					reader := Endpoint{GUID: s.prefix.guid(fakePeerReader), Topic: "topic", Type: "type", QoS: QoS{Reliable: b&1 != 0, TransientLocal: b&2 != 0}}
					e.data(anyEntity, subscriptionsWriter, &sample{sequence: 2 + a%4, payload: reader.encode()}, 1)
				default:
					s.mu.Lock()
					defer s.mu.Unlock()
					s.repair(time.Now().Add(time.Duration(a) * time.Second))
					s.sendBursts(time.Now())
				}
			})
		}
		for _, got := range [][]int{numbers(t, received()), numbers(t, s.received())} {
			if !slices.IsSorted(got) || len(slices.Compact(slices.Clone(got))) != len(got) {
				t.Errorf("samples arrived as %v", got)
			}
		}
		s.expectNoLeaks(t)
	})
}
