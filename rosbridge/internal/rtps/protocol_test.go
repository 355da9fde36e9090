package rtps

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

var (
	reliable = QoS{Reliable: true, Depth: 1000}
	latched  = QoS{Reliable: true, TransientLocal: true, Depth: 3}
)

func simulate(t *testing.T, loss float64, test func(*testing.T, *lan)) {
	synctest.Test(t, func(t *testing.T) { test(t, newLAN(t, loss)) })
}

func expect(t *testing.T, who string, received func() [][]byte, want ...int) {
	t.Helper()
	if got := numbers(t, received()); !slices.Equal(got, want) {
		t.Errorf("%s got %v, want %v", who, got, want)
	}
}

func TestDeliveryOnABadNetwork(t *testing.T) {
	simulate(t, 0.3, func(t *testing.T, l *lan) {
		w, shared := l.join().writer(reliable), l.join()
		first, second, bestEffort := shared.reader(reliable), shared.reader(reliable), l.join().reader(QoS{})
		time.Sleep(3 * time.Second)
		var want []int
		for i := range 600 {
			size := 100
			if i%100 == 50 {
				size = 20*fragmentSize + 4
			}
			_ = w.Write(payload(i, size))
			want = append(want, i)
			if i > 300 { // the rest are a burst wider than a reader's window
				time.Sleep(time.Millisecond)
			}
		}
		time.Sleep(5 * time.Second)
		expect(t, "one reader", first, want...)
		expect(t, "the other", second, want...)
		if got := numbers(t, bestEffort()); len(got) < 100 || !slices.IsSorted(got) || len(slices.Compact(got)) != len(got) {
			t.Errorf("the best-effort reader got %v", got)
		}
		shared.mu.Lock()
		defer shared.mu.Unlock()
		if shared.heldBytes != 0 || shared.repairTimer.pending {
			t.Errorf("a settled participant holds %d bytes; its timer runs: %v", shared.heldBytes, shared.repairTimer.pending)
		}
	})
}

func TestTicksOfExchangedBuffersAreRepaired(t *testing.T) {
	simulate(t, 0.2, func(t *testing.T, l *lan) {
		source := l.join()
		w, received := source.writer(QoS{Reliable: true, Depth: 100}), l.join().reader(reliable)
		time.Sleep(3 * time.Second)
		var want []int
		var buffer []byte
		reused := 0
		for i := range 400 {
			source.Bundle(func() { buffer = must(w.Exchange(append(buffer[:0], payload(i, 100)...))) })
			// Whatever the writer gives back is the caller's to spoil.
			if clear(buffer[:cap(buffer)]); cap(buffer) > 0 {
				reused++
			}
			want = append(want, i)
			time.Sleep(10 * time.Millisecond)
		}
		time.Sleep(3 * time.Second)
		if expect(t, "the reader", received, want...); reused != 300 {
			t.Errorf("%d buffers came back from a history of 100", reused)
		}
	})
}

func TestOnlyTransientLocalReadersGetHistory(t *testing.T) {
	simulate(t, 0, func(t *testing.T, l *lan) {
		w := l.join().writer(latched)
		for i := range 5 {
			_ = w.Write(payload(i, 8))
		}
		late, volatile, bestEffort := l.join().reader(latched), l.join().reader(reliable), l.join().reader(QoS{TransientLocal: true})
		time.Sleep(time.Second)
		_ = w.Write(payload(5, 8))
		time.Sleep(time.Second)
		expect(t, "the reliable reader", late, 2, 3, 4, 5)
		expect(t, "the best-effort reader", bestEffort, 2, 3, 4, 5)
		expect(t, "the volatile reader", volatile, 5)
	})
}

func TestReadersSkipWhatIsMeantForOthers(t *testing.T) {
	simulate(t, 0.3, func(t *testing.T, l *lan) {
		w, chosen := l.join().writer(reliable), l.join()
		all, some := chosen.reader(reliable), l.join().reader(reliable)
		time.Sleep(3 * time.Second)
		for i := range 6 {
			_ = w.WriteWith(payload(i, 8), WriteOptions{ReaderFilter: func(r *Endpoint) bool { return i%3 == 2 || r.GUID.Prefix() == chosen.prefix }})
		}
		time.Sleep(3 * time.Second)
		expect(t, "the chosen reader", all, 0, 1, 2, 3, 4, 5)
		expect(t, "the other", some, 2, 5)
	})
}

func TestDeadReaderCostsLittleAndIsDropped(t *testing.T) {
	simulate(t, 0, func(t *testing.T, l *lan) {
		w, dead := l.join().writer(QoS{Reliable: true, Depth: 5}), l.join()
		revived, alive := dead.reader(reliable), l.join().reader(reliable)
		time.Sleep(time.Second)
		dead.unplug(true)
		const count = 300
		for i := range count {
			_ = w.Write(payload(i, 8))
			time.Sleep(100 * time.Millisecond)
		}
		if current, total := w.Matched(); current != 1 || total != 2 || len(alive()) != count {
			t.Errorf("after the lease, %d of %d readers are left, and the live one has %d samples", current, total, len(alive()))
		}
		// Samples until the lease ends, announcements, and a heartbeat a second instead of twenty.
		if sent := dead.unplug(false); sent > 220+50+50 {
			t.Errorf("the dead reader was sent %d datagrams", sent)
		}
		time.Sleep(3 * time.Second)
		_ = w.Write(payload(count, 8))
		time.Sleep(time.Second)
		expect(t, "the reader that came back", revived, count)
	})
}

func TestPeerThatForgotUsFindsUsAgain(t *testing.T) {
	simulate(t, 0, func(t *testing.T, l *lan) {
		a, b := l.join(), l.join()
		w, received := a.writer(reliable), b.reader(reliable)
		for i, forgetful := range []*host{a, b} {
			time.Sleep(time.Second)
			forgetful.mu.Lock()
			for _, peer := range forgetful.peers {
				forgetful.removePeer(peer)
			}
			forgetful.mu.Unlock()
			time.Sleep(3 * time.Second)
			_ = w.Write(payload(i, 8))
		}
		time.Sleep(time.Second)
		if got := numbers(t, received()); !slices.Equal(slices.Compact(got), []int{0, 1}) {
			t.Errorf("the reader got %v", got)
		}
	})
}

func TestClosedEndpointsLeaveNoTrace(t *testing.T) {
	simulate(t, 0.1, func(t *testing.T, l *lan) {
		a, early := l.join(), l.join()
		time.Sleep(time.Second)
		kept := a.writer(reliable)
		for range 400 {
			a.writer(reliable).Close()
		}
		late := l.join()
		time.Sleep(5 * time.Second)
		for _, h := range []*host{early, late} {
			if got := h.Endpoints("topic"); len(got) != 1 || got[0].GUID != kept.self.GUID {
				t.Errorf("a peer knows of %d writers", len(got))
			}
		}
		a.mu.Lock()
		defer a.mu.Unlock()
		if count := len(a.publications.history.samples); count != 1 {
			t.Errorf("%d announcements are kept", count)
		}
	})
}

func TestWriterLimits(t *testing.T) {
	simulate(t, 0, func(t *testing.T, l *lan) {
		w := l.join().writer(QoS{TransientLocal: true, Depth: 100})
		if err := w.Write(make([]byte, MaxSampleSize+1)); err == nil {
			t.Error("a sample over the limit was taken")
		}
		for range 4 {
			_ = w.Write(make([]byte, maxHistoryBytes/3))
		}
		if w.history.bytes > maxHistoryBytes {
			t.Errorf("the history holds %d bytes", w.history.bytes)
		}
	})
}

func BenchmarkWrite(b *testing.B) {
	s := newFakePeer(b)
	data := payload(1, 700)
	b.ReportAllocs()
	for b.Loop() {
		_ = s.writer.Write(data)
	}
}
