package alarm

import (
	"testing"
	"time"

	"go.uber.org/goleak"
)

func TestAnAlarmFiresOnceForEachTimeThatIsLeftToPass(t *testing.T) {
	defer goleak.VerifyNone(t)
	for _, create := range []func(func()) Alarm{New, NewPlain} {
		fired := make(chan time.Time, 10)
		a := create(func() { fired <- time.Now() })
		for _, after := range []time.Duration{0, -time.Second, 5 * time.Millisecond} {
			a.Set(time.Hour)
			start := time.Now()
			a.Set(after)
			if waited := (<-fired).Sub(start); waited < after {
				t.Errorf("%T: set to %v, it fired after %v", a, after, waited)
			}
		}
		a.Set(time.Hour)
		a.Stop()
		time.Sleep(10 * time.Millisecond)
		if a.Close(); len(fired) > 0 {
			t.Errorf("%T fired %d times more", a, len(fired))
		}
	}
}

func TestATickerRunsUntilItIsClosed(t *testing.T) {
	defer goleak.VerifyNone(t)
	ticker := NewTicker(time.Millisecond)
	defer ticker.Close()
	for range 3 {
		<-ticker.C
	}
}
