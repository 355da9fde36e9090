package zenoh

import (
	"bytes"
	"io"
	"log/slog"
	"net"
	"slices"
	"strings"
	"testing"

	"paddock/internal/testenv"
)

// Real routers judge this package in rmwzenoh and tests/zenoh. These tests are of routers that misbehave.

var (
	initAck = batchOf(initMessage|flagAck|flagExtended, protocolVersion, 0, 0xaa, 0, extPriorities)
	openAck = batchOf(openMessage|flagAck|flagSeconds, 60, 0)
)

// logLines passes on each line of a log, or drops it.
type logLines chan string

func (l logLines) Write(line []byte) (int, error) {
	select {
	case l <- string(line):
	default:
	}
	return len(line), nil
}

// openAtMock returns a session, its log, and a function that accepts its next connection.
func openAtMock(t *testing.T) (*Session, logLines, func() net.Conn) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	log := make(logLines, 16)
	s := Open(Config{Routers: []string{listener.Addr().String()}, OnChange: func(Declaration, bool) {}, Logger: slog.New(slog.NewTextHandler(log, &slog.HandlerOptions{Level: slog.LevelWarn}))})
	t.Cleanup(s.Close)
	return s, log, func() net.Conn {
		conn, err := listener.Accept()
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = conn.Close() })
		return conn
	}
}

func frame(messages ...byte) []byte { return batchOf(append([]byte{frameMessage, 0}, messages...)...) }

// fragments returns the start of a message that never ends.
func fragments(p priority, size int) (stream []byte) {
	const piece = 60000
	for sequence := range uint64(size/piece + 1) {
		header := append(appendNumber([]byte{fragmentMessage | flagMore | flagExtended}, sequence), extLane, byte(p))
		stream = append(stream, batchOf(append(header, make([]byte, piece)...)...)...)
	}
	return stream
}

func TestABadRouterIsLeftWithTheReasonAndTriedAgain(t *testing.T) {
	opened := func(more ...[]byte) []byte { return slices.Concat(initAck, openAck, slices.Concat(more...)) }
	var tokens []byte
	for id := range uint64(maxHeldBytes / maxKey) {
		tokens = append(tokens, frame(appendKey(appendNumber([]byte{declareMessage, byte(Token) | flagSuffix}, id), strings.Repeat("a", maxKey))...)...)
	}
	for want, stream := range map[string][]byte{
		"answer is not Zenoh's":             batchOf([]byte("HTTP")...),
		"version 8 of the protocol":         batchOf(initMessage|flagAck, 8, 0, 0xaa, 0),
		"ended the session (invalid)":       batchOf(closeMessage, 2),
		"batches have 9 bytes":              batchOf(initMessage|flagAck|flagSizes, protocolVersion, 0, 0xaa, resolution32, 9, 0, 0),
		"over the agreed 512":               slices.Concat(batchOf(initMessage|flagAck|flagSizes, protocolVersion, 0, 0xaa, resolution32, 0, 2, 0), openAck, frame(make([]byte, 600)...)),
		"silent for its lease of 1ms":       slices.Concat(initAck, batchOf(openMessage|flagAck, 1, 0)),
		"no transport message 0x11":         opened(batchOf(0x11)),
		"cut short":                         opened(frame(appendNumber([]byte{pushMessage, 1, putBody}, 1<<40)...)),
		"mandatory extension 0x12":          opened(frame(pushMessage, 1, putBody|flagExtended, 0x12, 0)),
		"key has 5000 bytes":                opened(frame(appendKey([]byte{pushMessage | flagSuffix}, strings.Repeat("a", 5000))...)),
		"a message is over the limit of 32": opened(fragments(data, maxMessage)),
		"messages are over the limit of 64": opened(fragments(1, 22<<20), fragments(2, 22<<20), fragments(3, 22<<20)),
		"declarations are over the limit":   opened(tokens),
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			_, log, accept := openAtMock(t)
			_, _ = accept().Write(stream) // the session may hang up halfway
			if line := <-log; !strings.Contains(line, want) {
				t.Errorf("the log says %s", line)
			}
			accept()
		})
	}
}

// collector is the router's end of a connection. It decodes samples with the session's own code.
func collector(l *link, handle func(Sample)) *receiver {
	s := &Session{config: Config{OnChange: func(Declaration, bool) {}}}
	s.handlers = []*declaration{{Declaration: Declaration{Subscriber, "**"}, onSample: handle}}
	l.sequenceMask = 1<<28 - 1
	return newReceiver(s, l, func() {})
}

func TestAStalledRouterLosesWholeMessagesAndSmallOnesGoFirst(t *testing.T) {
	s, _, accept := openAtMock(t)
	conn := accept()
	_ = conn.(*net.TCPConn).SetReadBuffer(256 << 10)
	_, _ = conn.Write(slices.Concat(initAck, openAck))
	<-s.Tried()
	images, _ := s.NewPublisher("image", 0)
	ticks, _ := s.NewPublisher("tick", 0)
	const imageCount, imageSize, tickCount = 6, 4 << 20, 5000
	for i := range byte(imageCount) {
		_ = images.Put(nil, func([]byte) []byte { return bytes.Repeat([]byte{i}, imageSize) })
		testenv.Eventually(t, "the first image to be under way", func() bool {
			s.mu.Lock()
			defer s.mu.Unlock()
			return s.link.lanes[background].sent > 0
		})
	}
	for i := range uint64(tickCount) {
		_ = ticks.Put(nil, func(b []byte) []byte { return appendNumber(b, i) })
	}
	if err := images.Put(nil, func([]byte) []byte { return make([]byte, MaxPayload+1) }); err == nil {
		t.Error("a payload over the limit was taken")
	}

	l := newLink(conn)
	for range 2 { // the handshake
		_, _ = l.readBatch()
	}
	var gotImages []byte
	var gotTicks []uint64
	r := collector(l, func(sample Sample) {
		if sample.Key == "tick" && gotImages == nil {
			gotTicks = append(gotTicks, (&reader{data: sample.Payload}).number())
			return
		}
		if gotImages = append(gotImages, sample.Payload[0]); bytes.Count(sample.Payload, sample.Payload[:1]) != imageSize {
			t.Errorf("a sample of %s is damaged, or came after an image", sample.Key)
		}
	})
	for !slices.Contains(gotImages, imageCount-1) {
		batch, err := l.readBatch()
		if err == nil {
			err = r.decodeBatch(batch)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if len(gotImages) != 2 || !slices.IsSorted(gotTicks) || !slices.Contains(gotTicks, tickCount-1) || len(gotTicks) == tickCount {
		t.Errorf("got the images %v and %d ticks, want the first and last image and the newest ticks", gotImages, len(gotTicks))
	}
}

func TestAnAbandonedMessageIsSkipped(t *testing.T) {
	var got []string
	r := collector(new(link), func(s Sample) { got = append(got, string(s.Payload)) })
	put := append(appendPut(appendKey([]byte{pushMessage | flagSuffix}, "a"), 0, nil, nil, 2), "ok"...)
	for _, batch := range [][]byte{
		{fragmentMessage | flagMore, 0, pushMessage}, {fragmentMessage | flagExtended, 1, extDrop},
		append([]byte{fragmentMessage | flagMore, 2}, put[:3]...), append([]byte{fragmentMessage, 3}, put[3:]...),
		{fragmentMessage | flagMore, 4, pushMessage}, append([]byte{fragmentMessage, 6}, put...), // a gap, as before Zenoh 1.1
	} {
		if err := r.decodeBatch(batch); err != nil {
			t.Fatal(err)
		}
	}
	if !slices.Equal(got, []string{"ok", "ok"}) || r.heldBytes != 0 {
		t.Errorf("got %q, and %d bytes are held", got, r.heldBytes)
	}
}

// recording is a connection that reads a stream, and ignores what is written.
type recording struct {
	net.Conn
	stream io.Reader
}

func (r recording) Read(p []byte) (int, error)  { return r.stream.Read(p) }
func (r recording) Write(p []byte) (int, error) { return len(p), nil }

// FuzzStream gives a session all that a router might send, from the handshake on.
func FuzzStream(f *testing.F) {
	put := append(appendPut(nil, 1<<63, []byte{1}, []byte("attached"), 2), "ok"...)
	declare := func(kind Kind, key string) []byte {
		return (&declaration{Declaration: Declaration{kind, key}, id: 3}).append(nil)
	}
	for _, messages := range [][]byte{
		slices.Concat(declare(keyAlias, "a"), []byte{pushMessage | flagSenderScope, 3}, put),
		slices.Concat(declare(Token, "a/**"), []byte{declareMessage, byte(Token + 1), 3, declareMessage | flagInterest, 1, finalMessage}),
		slices.Concat(appendKey([]byte{requestMessage | flagSuffix, 1}, "a/@adv/**"), appendBytes([]byte{queryBody | flagParameters}, "_max=1")),
		slices.Concat(appendKey([]byte{requestMessage | flagSuffix, 1}, "s$*"), []byte{queryBody | flagExtended, extQueryPayload, 2, 0, 1}),
		slices.Concat([]byte{responseMessage, 1, 1, replyBody}, put, []byte{responseMessage, 1, 0, errorBody, 0, finalMessage, 1}),
		slices.Concat(appendInterest(nil, 1, Declaration{Token, "a"}), []byte{oamMessage | extBytes, 1, 1, 0}),
	} {
		f.Add(slices.Concat(initAck, openAck, frame(messages...)))
		f.Add(slices.Concat(initAck, openAck, batchOf(fragmentMessage|flagMore, 0, messages[0]), batchOf(append([]byte{fragmentMessage, 1}, messages[1:]...)...)))
	}
	f.Fuzz(func(t *testing.T, stream []byte) {
		l := newLink(recording{stream: bytes.NewReader(stream)})
		if l.open([16]byte{}) != nil {
			return
		}
		s := &Session{config: Config{OnChange: func(Declaration, bool) {}}, link: l, declared: map[uint16]*declaration{}}
		p, _ := s.NewPublisher("a", 2)
		_ = p.Put(nil, func(b []byte) []byte { return append(b, make([]byte, 1000)...) })
		_, _ = s.Subscribe("a/**", func(Sample) {})
		_, _ = s.Serve("service", func(q *Query) { q.Reply(nil, nil) })
		s.Fetch("a", 1, func(Sample) {})
		r := newReceiver(s, l, func() {})
		for batch, err := l.readBatch(); err == nil && r.decodeBatch(batch) == nil; {
			batch, err = l.readBatch()
		}
		for batch := l.fill(background); batch != nil; batch = l.fill(background) {
			if len(batch) > l.batchSize {
				t.Fatalf("a batch has %d bytes, over the agreed %d", len(batch), l.batchSize)
			}
		}
		if l.heldBytes != 0 || p.waiting != 0 {
			t.Fatalf("%d bytes and %d samples are counted in empty lanes", l.heldBytes, p.waiting)
		}
	})
}
