// Package alarm has a timer for a program that sleeps nearly always, and sets one many times a second.
// A timer of Go's also wakes the runtime's monitor thread when it falls due, even if it has been stopped.
package alarm

import "time"

// Alarm calls a function once, on another goroutine, when the time that was set has passed.
type Alarm interface {
	// Set replaces any earlier time.
	Set(after time.Duration)
	// Stop does not prevent a call that has fallen due already.
	Stop()
	// Close may wait for a call to end. Nothing may be set afterwards.
	Close()
}

type plain struct{ timer *time.Timer }

// NewPlain returns one that is a timer of Go's, and so follows the clock of package synctest.
func NewPlain(fire func()) Alarm {
	a := plain{time.AfterFunc(time.Hour, fire)}
	a.Stop()
	return a
}

func (a plain) Set(after time.Duration) { a.timer.Reset(after) }
func (a plain) Stop()                   { a.timer.Stop() }
func (a plain) Close()                  { a.timer.Stop() }
