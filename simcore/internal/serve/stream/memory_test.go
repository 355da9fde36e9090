package stream

import (
	"strings"
	"testing"

	simproto "paddock/proto"
	"paddock/simcore/internal/serve/clock"
	"paddock/simcore/internal/serve/servetest"
)

// idleServer is stepped by the test itself, and nothing empties its connections' queues.
type idleServer struct {
	*Live
	t *testing.T
}

func newIdleServer(t *testing.T, maxQueuedBytes int64) idleServer {
	s := NewLive(servetest.NewWorld(t), clock.New(1), DefaultOptions())
	s.maxQueuedBytes = maxQueuedBytes
	return idleServer{s, t}
}

func (s idleServer) connect(robots int) *connection {
	c := &connection{queue: newQueue(&s.queuedBytes), closed: make(chan struct{})}
	s.connections = append(s.connections, c)
	for range robots {
		_, err := s.join(c, &simproto.Join{})
		must(s.t, err)
	}
	return c
}

// run takes ticks in which only reader reads, and only every tenth. It returns how many packets that has lost.
func (s idleServer) run(ticks int, reader *connection) uint64 {
	for tick := range ticks {
		must(s.t, s.step())
		if held := s.queuedBytes.Load(); held > s.maxQueuedBytes {
			s.t.Fatalf("the queues hold %d bytes", held)
		}
		for more := tick%10 == 9; more; {
			_, _, more = reader.queue.take(nil, false)
		}
	}
	return reader.queue.dropped
}

func (s idleServer) releaseAll() {
	for len(s.connections) > 0 {
		s.release(s.connections[0])
	}
	if held := s.queuedBytes.Load(); held != 0 {
		s.t.Errorf("%d bytes are still counted with no connection left", held)
	}
}

func TestStalledClientsTogetherLosePacketsBeforeMemoryRunsOut(t *testing.T) {
	s := newIdleServer(t, 200<<10)
	healthy := s.connect(2)
	for range 20 {
		s.connect(1)
	}
	if lost := s.run(queueTicks, healthy); lost > 0 {
		t.Errorf("the client that reads lost %d packets", lost)
	}
	if s.traffic.droppedPackets.Load() == 0 {
		t.Error("nothing was dropped")
	}
	for i, c := range s.connections {
		if c.isClosed() {
			t.Errorf("connection %d was closed, where dropping packets would do", i)
		}
	}
	s.releaseAll()
}

func TestTooManyObserversOfEveryScanAreClosed(t *testing.T) {
	s := newIdleServer(t, 200<<10)
	healthy := s.connect(5)
	for range 100 {
		must(t, s.observe(s.connect(0), &simproto.Observe{Rate: 1, AllScans: true}))
	}
	if lost := s.run(20, healthy); lost > 0 || healthy.isClosed() {
		t.Errorf("the client that reads lost %d packets, and is %q", lost, healthy.reason)
	}
	closed := 0
	for _, c := range s.connections {
		if c.isClosed() && strings.Contains(c.reason, "fewer scans") {
			closed++
		}
	}
	if closed < 70 || closed > 90 { // each holds about 10 kB
		t.Errorf("%d of 100 observers were closed", closed)
	}
	s.releaseAll()
}

func TestOneLargeFleetMessageDoesNotCountAsAClientThatStoppedReading(t *testing.T) {
	c := newIdleServer(t, maxQueuedBytes).connect(0)
	c.sendFrame(make([]byte, maxKeptBytes+1), true)
	if c.isClosed() {
		t.Error(c.reason)
	}
}

func TestASteadyStreamAllocatesNothing(t *testing.T) {
	s := newIdleServer(t, maxQueuedBytes)
	c := s.connectSonar(false)
	var frame []byte
	second := func() {
		for range 100 {
			must(t, s.step())
			frame, _, _ = c.queue.take(frame[:0], false)
		}
	}
	if allocations := testing.AllocsPerRun(3, second); allocations > 0 {
		t.Errorf("%v allocations in a simulated second", allocations)
	}
}
