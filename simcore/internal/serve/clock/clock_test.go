package clock

import (
	"context"
	"math"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

const tick = 10 * time.Millisecond

// run ticks in the background, each tick costing the given wall time.
func run(t *testing.T, c *Clock, cost time.Duration, work chan func()) *atomic.Int64 {
	ctx, cancel := context.WithCancel(t.Context())
	var ticks atomic.Int64
	done := make(chan struct{})
	go func() {
		defer close(done)
		for c.Wait(ctx, tick, work) == nil {
			time.Sleep(cost)
			ticks.Add(1)
		}
	}()
	t.Cleanup(func() { cancel(); <-done })
	return &ticks
}

func TestPace(t *testing.T) {
	for name, test := range map[string]struct {
		speed  float64
		cost   time.Duration
		factor float64
	}{
		"real time":  {1, time.Millisecond, 1},
		"scaled":     {4, time.Millisecond, 4},
		"flat out":   {Max, time.Millisecond, 10},
		"overloaded": {1, 20 * time.Millisecond, 0.5},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				c := New(test.speed)
				ticks := run(t, c, test.cost, nil)
				time.Sleep(10 * time.Second)
				if got, want := float64(ticks.Load()), 1000*test.factor; math.Abs(got-want) > 1 {
					t.Errorf("%v ticks in 10 s, want %v", got, want)
				}
				status := c.Status()
				if math.Abs(status.RealTimeFactor/test.factor-1) > 0.001 || (status.TickCost-test.cost).Abs() > test.cost/50 {
					t.Errorf("status %+v, want factor %v at cost %v", status, test.factor, test.cost)
				}
			})
		})
	}
}

func TestPauseStepResume(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, work := New(1), make(chan func(), 1)
		c.SetPaused(true)
		ticks := run(t, c, time.Millisecond, work)
		served := make(chan struct{})
		work <- func() { close(served) }
		<-served
		<-c.Step(7)
		time.Sleep(time.Minute)
		if ticks.Load() != 7 || c.Status().RealTimeFactor != 0 {
			t.Fatalf("%d ticks and status %+v after 7 steps and a pause", ticks.Load(), c.Status())
		}
		c.SetPaused(false)
		time.Sleep(time.Second)
		if got := ticks.Load() - 7; got != 100 {
			t.Errorf("%d ticks in the second after a pause, want 100", got)
		}
		if factor := c.Status().RealTimeFactor; math.Abs(factor-1) > 0.001 {
			t.Errorf("a factor of %v in the second after a pause, want 1", factor)
		}
	})
}

func TestParseSpeed(t *testing.T) {
	for text, want := range map[string]float64{"2.5": 2.5, "MAX": Max} {
		if got, err := ParseSpeed(text); err != nil || got != want {
			t.Errorf("ParseSpeed(%q) = %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "0", "-1", "NaN", "fast"} {
		if _, err := ParseSpeed(text); err == nil {
			t.Errorf("ParseSpeed(%q) succeeded", text)
		}
	}
}

func TestAPauseDoesNotRunDownATimeout(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := New(1)
		began := time.Now()
		ctx, cancel := c.WithTimeout(t.Context(), 3*time.Second)
		defer cancel()
		time.Sleep(time.Second)
		c.SetPaused(true)
		time.Sleep(time.Minute)
		c.Step(1) // which nobody runs, so that it waits for two seconds
		<-ctx.Done()
		if took := time.Since(began); took != time.Minute+3*time.Second {
			t.Errorf("it ended after %v", took)
		}
	})
}

func TestTheLimitToRealTimeSparesSteps(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := New(Max)
		c.SetLimit(1)
		ticks := run(t, c, time.Millisecond, nil)
		time.Sleep(time.Second + tick/2)
		if got := ticks.Load(); got != 100 {
			t.Errorf("%d ticks ran in a second", got)
		}
		began := time.Now()
		<-c.Step(100)
		if took := time.Since(began); took != 100*time.Millisecond {
			t.Errorf("100 steps of a millisecond took %v", took)
		}
	})
}
