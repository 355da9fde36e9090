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
		if err := c.Sleep(t.Context(), tick, nil); err != nil {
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
		if err := c.Sleep(t.Context(), time.Hour, nil); err != nil {
			t.Fatal(err)
		}
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(after, cancel)
		if err := c.Sleep(ctx, time.Hour, nil); !errors.Is(err, context.Canceled) {
			t.Fatalf("got %v", err)
		}
	}
}

func TestSleepRunsWorkWhenWokenAndBeforeATick(t *testing.T) {
	c, work, done := New(1), make(chan func(), 2), 0
	c.SetPaused(true)
	const rounds = 200
	go func() {
		for i := range rounds {
			time.Sleep(time.Duration(i) * time.Microsecond) // some come before the sleep, and some during it
			ran := make(chan struct{})
			work <- func() { done++ }
			work <- func() { close(ran) }
			c.Wake()
			<-ran
		}
		c.Step(1)
	}()
	if err := c.Sleep(t.Context(), time.Hour, work); err != nil || done != rounds {
		t.Fatalf("%d of %d had run at the tick: %v", done, rounds, err)
	}
	work <- func() { done++ }
	c.Step(1)
	if err := c.Sleep(t.Context(), time.Hour, work); err != nil || done != rounds+1 {
		t.Errorf("work that waited had not run at a tick that was due: %v", err)
	}
}
