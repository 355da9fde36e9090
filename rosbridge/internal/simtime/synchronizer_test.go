package simtime

import (
	"errors"
	"testing"
	"time"

	"paddock/msgs"
	"paddock/rosbridge/internal/fake"
	"paddock/rosbridge/internal/ros"
)

// join starts a node in the board's graph, with no wait for discovery.
func join(t testing.TB, board *fake.Board, run string, seconds float64) *Synchronizer {
	names, _ := ros.NewNames("bridge", nil)
	s, err := NewSynchronizer(&fake.Node{Board: board}, names, nil, 100)
	if err != nil {
		t.Fatal(err)
	}
	s.started = s.started.Add(-leastWait)
	s.Join(t.Context(), run, seconds, nil)
	return s
}

func expectTime(t *testing.T, coreSeconds, want float64, nodes ...*Synchronizer) {
	t.Helper()
	for i, s := range nodes {
		s.Advance(coreSeconds)
		if got := s.Timeline.Stamp(coreSeconds).Seconds(); got != want {
			t.Errorf("node %d stamps the core's %v s as %v s, want %v s", i, coreSeconds, got, want)
		}
	}
}

func TestWithNoRestartTimeIsTheCores(t *testing.T) {
	board := new(fake.Board)
	first := join(t, board, "a", 3)
	first.Advance(50)
	expectTime(t, 60, 60, join(t, board, "a", 51), first)
}

func TestANewcomerTakesUpTheGraphsTime(t *testing.T) {
	for name, test := range map[string]struct{ oldEnd, want float64 }{"ahead of the core": {104, 109}, "behind the core": {2, 7}} {
		t.Run(name, func(t *testing.T) {
			board := new(fake.Board)
			old := join(t, board, "a", test.oldEnd)
			old.Leave()
			old.Join(t.Context(), "b", 4, nil)
			expectTime(t, 9, test.want, join(t, board, "b", 8), old)
		})
	}
}

func TestANewcomerMayReachTheNewCoreFirst(t *testing.T) {
	board := new(fake.Board)
	old := join(t, board, "a", 100)
	old.Leave()
	newcomer := join(t, board, "b", 1)
	expectTime(t, 1.5, 100.5, newcomer)
	old.Join(t.Context(), "b", 2, nil)
	expectTime(t, 3, 102, old, newcomer)
}

func TestALaggingNodeGoesOnFromTheNewestStampOfAll(t *testing.T) {
	board := new(fake.Board)
	fast, slow := join(t, board, "a", 100), join(t, board, "a", 90)
	fast.Leave()
	slow.Leave()
	slow.Join(t.Context(), "b", 1, nil)
	expectTime(t, 2, 101, slow)
}

func TestASuccessorStartsPastAllThatAKilledNodeStamped(t *testing.T) {
	board := new(fake.Board)
	killed := join(t, board, "a", 0)
	for tick := range 12_345 {
		killed.Advance(float64(tick) / 100)
	}
	if got, last := join(t, board, "b", 5).Timeline.Now(), killed.Timeline.Now(); got < last {
		t.Errorf("time fell from %v to %v", last, got)
	}
}

func TestTheCoresMemoryServesWhereTheGraphHasNone(t *testing.T) {
	names, _ := ros.NewNames("bridge", nil)
	s, _ := NewSynchronizer(new(fake.Node), names, nil, 100)
	s.Join(t.Context(), "b", 5, new(int64(104*time.Second)))
	expectTime(t, 6, 110, s)
}

func TestALaggingNodeThatTakesTheClockOverDoesNotTurnItBack(t *testing.T) {
	board := new(fake.Board)
	leader, follower := join(t, board, "a", 100), join(t, board, "a", 90)
	leader.Advance(102)
	leader.Leave()
	clock := follower.node.(*fake.Node).Topic("/clock").AddPeer()
	if err := follower.Poll(); err != nil {
		t.Fatal(err)
	}
	for _, seconds := range []float64{101, 103} {
		follower.Advance(seconds)
		follower.Clock.Tick(follower.Timeline.Now())
	}
	if got := fake.Published[*msgs.Clock](t, clock, 1)[0].Clock.Sec; got != 103 {
		t.Errorf("the clock went on from 102 s with %d s", got)
	}
}

func FuzzPost(f *testing.F) {
	f.Add(`{"run":"a","offset":5000000000,"newest":1,"reserved":2}`)
	f.Add(`{"run":"b","offset":9223372036854775807,"reserved":9223372036854775807}`)
	f.Add(`{"run":"a","offset":-90000000000}`)
	f.Fuzz(func(t *testing.T, text string) {
		board := new(fake.Board)
		stranger, _ := (&fake.Node{Board: board}).OpenBoard("")
		stranger.Post(text)
		if now := join(t, board, "a", 7).Timeline.Stamp(7); now < 0 || now > maxStamp+7*time.Second {
			t.Errorf("the time is %v", now)
		}
	})
}

func TestABridgeOfASecondCoreIsRefused(t *testing.T) {
	board := new(fake.Board)
	first, second := join(t, board, "a", 0), join(t, board, "b", 0)
	for seconds := 10.0; seconds <= 100; seconds += 10 {
		first.Advance(seconds * seconds)
		if err := second.Poll(); err != nil {
			t.Fatalf("a burst of posts, as from a lagging bridge, gives %v", err)
		}
	}
	second.foreign.first = second.foreign.first.Add(-foreignSpan)
	if err := second.Poll(); !errors.Is(err, errTwoCores) {
		t.Errorf("posts that go on give %v", err)
	}
}
