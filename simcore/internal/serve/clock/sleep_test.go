package clock

import (
	"context"
	"errors"
	"testing"
	"time"
)

// Sleep waits in the kernel, so these tests take real time. A lost wake-up hangs them.

func TestSleepKeepsThePace(t *testing.T) {
	const tick, ticks = 200 * time.Microsecond, 100
	c, start := New(1), time.Now()
	for range ticks + 1 {
		if err := c.Sleep(t.Context(), tick); err != nil {
			t.Fatal(err)
		}
	}
	if took := time.Since(start); took < ticks*tick {
		t.Errorf("%d ticks of %v took only %v", ticks, tick, took)
	}
}

func TestSleepNoticesEachChangeAndTheEndOfEachContext(t *testing.T) {
	c := New(1)
	c.SetPaused(true)
	for i := range 200 {
		after := time.Duration(i) * time.Microsecond // some come before the sleep, and some during it
		time.AfterFunc(after, func() { c.Step(1) })
		if err := c.Sleep(t.Context(), time.Hour); err != nil {
			t.Fatal(err)
		}
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(after, cancel)
		if err := c.Sleep(ctx, time.Hour); !errors.Is(err, context.Canceled) {
			t.Fatalf("got %v", err)
		}
	}
}
