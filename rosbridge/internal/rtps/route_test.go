package rtps

import (
	"net/netip"
	"testing"
	"testing/synctest"
	"time"
)

// sentFragments returns how many fragments of its newest sample a writer has sent to its only reader.
func sentFragments(w *Writer) int64 {
	w.participant.mu.Lock()
	defer w.participant.mu.Unlock()
	if backlog := w.routes[0].backlog; len(backlog) > 0 {
		return backlog[len(backlog)-1].next - 1
	}
	return w.history.find(w.history.last).fragments()
}

func TestTheFirstBurstFollowsTheBufferThatAPeerAnnounces(t *testing.T) {
	for _, test := range []struct {
		why       string
		buffer    uint32
		remote    bool
		fragments int64
	}{
		{"unknown", 0, false, 6},
		{"Linux's default", 208 << 10, false, 6},
		{"Cyclone's default", 2 << 20, false, 31},
		{"huge", 1<<32 - 1, false, 61}, // A burst ends with the datagram that reaches its size.
		{"on another host", 2 << 20, true, 6},
	} {
		simulate(t, 0, func(t *testing.T, l *lan) {
			l.receiveBuffer = test.buffer
			source := l.join()
			source.mu.Lock()
			source.transport.isLocal = func(netip.Addr) bool { return !test.remote }
			source.mu.Unlock()
			w, received := source.writer(reliable), l.join().reader(reliable)
			time.Sleep(time.Second)
			_ = w.Write(payload(0, 100*fragmentSize))
			first := sentFragments(w)
			time.Sleep(burstPeriod)
			synctest.Wait()
			if second := sentFragments(w) - first; first != test.fragments || second != 6 {
				t.Errorf("%s: bursts of %d and %d fragments, want %d and 6", test.why, first, second, test.fragments)
			}
			time.Sleep(time.Second)
			expect(t, "the reader", received, 0)
		})
	}
}

func TestLargeFirstBurstsDoNotFollowEachOther(t *testing.T) {
	simulate(t, 0, func(t *testing.T, l *lan) {
		l.receiveBuffer = 2 << 20
		source := l.join()
		w, other := source.writer(reliable), source.writer(reliable)
		l.join().reader(reliable)
		for i, step := range []struct {
			pause     time.Duration
			writer    *Writer
			fragments int64
		}{{time.Second, w, 20}, {0, other, 6}, {burstPeriod, w, 6}, {10 * burstPeriod, other, 20}} {
			time.Sleep(step.pause)
			_ = step.writer.Write(payload(i, 20*fragmentSize))
			if got := sentFragments(step.writer); got != step.fragments {
				t.Errorf("sample %d began with %d fragments, want %d", i, got, step.fragments)
			}
		}
	})
}

func TestABundlesSmallSamplesDoNotWaitForALargeOne(t *testing.T) {
	simulate(t, 0, func(t *testing.T, l *lan) {
		l.receiveBuffer = 8 << 20
		source := l.join()
		large, small, received := source.writer(reliable), source.writer(reliable), l.join().reader(reliable)
		time.Sleep(time.Second)
		source.Bundle(func() {
			_ = large.Write(payload(1, 20*fragmentSize))
			_ = small.Write(payload(0, 8))
		})
		time.Sleep(burstPeriod / 2)
		expect(t, "the reader", received, 0, 1)
	})
}

func TestASteadyWriterDrawsFewAnswersAndStillRepairsAtOnce(t *testing.T) {
	simulate(t, 0, func(t *testing.T, l *lan) {
		source, sink := l.join(), l.join()
		w, received := source.writer(reliable), sink.reader(reliable)
		time.Sleep(5 * time.Second)
		source.unplug(false)
		const count = 50
		for i := range count {
			_ = w.Write(payload(i, 8))
			time.Sleep(100 * time.Millisecond)
		}
		if answers := source.unplug(false); answers > count/2 { // Announcements are among them.
			t.Errorf("%d samples drew %d datagrams", count, answers)
		}
		for lost := 1; lost <= 2*maxFinalHeartbeats; lost++ {
			sink.unplug(true)
			_ = w.Write(payload(count, 8))
			sink.unplug(false)
			time.Sleep(repairPeriod * 3 / 2)
			if got := len(received()); got != count+lost {
				t.Fatalf("after %d losses the reader has %d samples, want %d", lost, got, count+lost)
			}
		}
	})
}
