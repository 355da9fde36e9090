package rtps

import (
	"time"

	"paddock/rosbridge/internal/alarm"
)

// lockedTimer is a one-shot timer whose function runs with the participant's mutex held.
type lockedTimer struct {
	alarm   alarm.Alarm
	pending bool
	due     time.Time
}

func (a *lockedTimer) init(p *Participant, newAlarm func(func()) alarm.Alarm, fire func(now time.Time)) {
	a.alarm = newAlarm(func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		a.pending = false
		if !p.closed {
			fire(time.Now())
		}
	})
}

// set starts the timer. It does nothing if the timer is already running.
func (a *lockedTimer) set(delay time.Duration) {
	if !a.pending {
		a.pending, a.due = true, time.Now().Add(delay)
		a.alarm.Set(delay)
	}
}

// fireEarly runs the function at once if it is nearly due, which spares a process that is awake anyway another wake-up.
func (a *lockedTimer) fireEarly(within time.Duration, fire func(now time.Time)) {
	if now := time.Now(); a.pending && a.due.Sub(now) < within {
		a.pending = false
		if fire(now); !a.pending {
			a.alarm.Stop()
		}
	}
}

// backoff spaces out the retries of a request that gets no answer. The zero value is due at once.
type backoff struct {
	next  time.Time
	tries int
}

// due reports whether it is time for another try.
func (b *backoff) due(now time.Time) bool { return !now.Before(b.next) }

// record counts a try. The first ones are made in every repair period, to ride out packet loss.
// After those the peer is probably dead, and is tried once a second.
func (b *backoff) record(now time.Time) {
	b.tries++
	if b.exhausted() {
		b.next = now.Add(time.Second)
	}
}

func (b *backoff) exhausted() bool { return b.tries > 20 }
