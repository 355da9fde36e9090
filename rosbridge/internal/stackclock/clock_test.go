package stackclock

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	simproto "paddock/proto"
)

const tick = 10 * time.Millisecond

// rig is a clock beside a world, on a kernel whose time the test sets.
type rig struct {
	*Clock
	kernel, world, start time.Duration
}

func newRig(speed float64) *rig {
	r := &rig{kernel: time.Hour, world: 5 * time.Second}
	r.Clock = newClock(new(page), func() time.Duration { return r.kernel })
	r.Join(r.world.Seconds(), &simproto.Pace{Speed: speed})
	r.start = r.Monotonic() - r.world
	return r
}

// run lets the world tick at that speed.
func (r *rig) run(ticks int, speed float64) {
	for range ticks {
		r.kernel += time.Duration(float64(tick) / speed)
		r.world += tick
		r.Tick(r.world.Seconds(), false)
	}
}

func (r *rig) ahead() time.Duration { return r.Monotonic() - r.start - r.world }

func TestTheClockKeepsWithTheWorld(t *testing.T) {
	for _, c := range []struct{ told, actual float64 }{{1, 1}, {0.03, 0.03}, {4, 4}, {1, 0.2}, {0.5, 0.55}, {0.03, 1}} {
		r := newRig(c.told)
		r.run(1000, c.actual)
		if bound := time.Duration(float64(leapBeyond) * max(1, c.told)); r.ahead().Abs() > bound {
			t.Errorf("told %v and running at %v, it is %v ahead", c.told, c.actual, r.ahead())
		}
	}
}

func TestAStackThatStartsFirstHasRealTimeUntilItJoins(t *testing.T) {
	r := &rig{kernel: time.Hour}
	r.Clock = newClock(new(page), func() time.Duration { return r.kernel })
	r.RunUntilJoin()
	r.kernel += time.Minute
	r.Join(0, &simproto.Pace{Speed: 1, Paused: true})
	r.kernel += time.Minute
	if got := r.Monotonic() - time.Hour; got != time.Minute {
		t.Errorf("it ran for %v, want the minute before it joined a paused world", got)
	}
}

func TestJitterLeavesTheRateAlone(t *testing.T) {
	r, random := newRig(1), rand.New(rand.NewPCG(1, 1))
	for range 1000 {
		late := time.Duration(random.IntN(int(8 * time.Millisecond)))
		r.kernel += late
		r.run(1, 1)
		r.kernel -= late
		if r.setting.rate != 1 {
			t.Fatalf("the rate is %v", r.setting.rate)
		}
	}
}

func TestTheClockStandsWhenTheWorldDoes(t *testing.T) {
	for name, c := range map[string]struct {
		stop func(*rig)
		most time.Duration
	}{
		"a pause":       {func(r *rig) { r.SetPace(&simproto.Pace{Speed: 1, Paused: true}) }, 0},
		"a lost core":   {func(r *rig) { r.Leave() }, 0},
		"a silent core": {func(*rig) {}, lead},
	} {
		r := newRig(1)
		r.run(10, 1)
		c.stop(r)
		r.kernel += 5 * time.Minute
		if r.ahead() != c.most {
			t.Errorf("after %s it is %v ahead, want %v", name, r.ahead(), c.most)
		}
		r.Release()
		r.kernel += time.Second
		if r.ahead() != c.most+time.Second {
			t.Errorf("released after %s it is %v ahead", name, r.ahead())
		}
	}
}

func TestAStackThatOutlivesAnInterruptFollowsTheWorldAgain(t *testing.T) {
	r := newRig(0.1)
	r.SetPace(&simproto.Pace{Speed: 0.1, Paused: true})
	r.ReleaseFor(time.Second)
	r.kernel += time.Minute
	if r.ahead() != time.Second {
		t.Errorf("it is %v ahead", r.ahead())
	}
	r.SetPace(&simproto.Pace{Speed: 0.1})
	r.run(1, 0.1)
	before := r.Monotonic()
	r.run(50, 0.1)
	if passed := r.Monotonic() - before; passed != 50*tick {
		t.Errorf("in half a simulated second, %v passed", passed)
	}
}

func TestStepsMoveAPausedClock(t *testing.T) {
	r := newRig(1)
	r.SetPace(&simproto.Pace{Speed: 1, Paused: true})
	r.run(3, math.Inf(1))
	if r.ahead() != 0 {
		t.Errorf("it is %v ahead", r.ahead())
	}
}

func TestANewWorldCarriesOnFromTheOld(t *testing.T) {
	r := newRig(1)
	r.run(10, 1)
	r.Leave()
	before := r.Monotonic()
	r.kernel, r.world = r.kernel+time.Minute, 0
	r.Join(0, &simproto.Pace{Speed: 1})
	r.run(10, 1)
	if passed := r.Monotonic() - before; passed != 10*tick {
		t.Errorf("%v have passed", passed)
	}
}

func TestAnAwaitedStackRunsOnAndIsNotHeldBackForIt(t *testing.T) {
	r := newRig(8)
	r.Tick(r.world.Seconds(), true)
	r.kernel += time.Second
	if r.ahead() != time.Second {
		t.Errorf("a second into the wait it is %v ahead", r.ahead())
	}
	r.run(1, 8)
	before := r.Monotonic()
	r.run(100, 8)
	if passed := r.Monotonic() - before; passed != time.Second {
		t.Errorf("in the next simulated second, %v passed", passed)
	}
}

func TestStrain(t *testing.T) {
	const ms = time.Millisecond
	spinners := make([]usage, 64)
	for i := range spinners {
		spinners[i] = usage{31 * ms, 969 * ms}
	}
	for name, c := range map[string]struct {
		threads   []usage
		simulated time.Duration // in a second
		want      float64
	}{
		"alone in real time":       {[]usage{{400 * ms, 0}, {10 * ms, 0}}, 1000 * ms, 0},
		"kept waiting":             {[]usage{{400 * ms, 300 * ms}, {10 * ms, 0}}, 1000 * ms, 0.5},
		"waiting in a slow world":  {[]usage{{40 * ms, 300 * ms}}, 100 * ms, 0},
		"alone at twice real time": {[]usage{{800 * ms, 0}}, 2000 * ms, 2.0 / 3},
		"spinning on its own core": {[]usage{{1000 * ms, 0}}, 1000 * ms, 0},
		"many spinners, starved":   {spinners, 1000 * ms, 1},
		"many spinners, sated":     {spinners, 200 * ms, 0},
	} {
		if got := strain(c.threads, time.Second, c.simulated); math.Abs(got-c.want) > 1e-9 {
			t.Errorf("%s: %v, want %v", name, got, c.want)
		}
	}
}
