// Package replay plays recordings again, and verifies them.
//
// A run is recomputed from its inputs where this build can do that. Otherwise it is shown
// from the poses or pictures in the file.
package replay

import (
	"errors"
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"paddock/internal/buildinfo"
	"paddock/simcore/internal/contest"
	"paddock/simcore/internal/run/record"
	"paddock/simcore/internal/serve/timeapi"
)

// Difference is the first tick that does not come out as it was recorded.
type Difference struct {
	Tick  int64
	At    time.Duration // on the timeline
	Cause error
}

func (d *Difference) Error() string {
	return fmt.Sprintf("tick %d, at %.6g s, is the first that differs: %v", d.Tick, d.At.Seconds(), d.Cause)
}

func otherEngine(r *record.Recording, ours int) error {
	if r.First.Engine == ours {
		return nil
	}
	return fmt.Errorf("another engine version made it (%d, in release %q; this is %d, in release %q): only that engine can recompute it",
		r.First.Engine, r.Release, ours, buildinfo.Version)
}

func compareTick(want *record.Tick, clock time.Duration, hash uint64) error {
	switch {
	case clock != want.Clock:
		return fmt.Errorf("the clock reads %v, and the file has %v", clock, want.Clock)
	case hash != want.Hash:
		return fmt.Errorf("the state hash is %016x, and the file has %016x", hash, want.Hash)
	}
	return nil
}

// Verify recomputes a whole recording, and returns nil only if every tick comes out as
// it was recorded and the file is as it was written. A file that was cut off may pass.
// Progress is called for each step with its time, and ends the work if it fails.
func Verify(r *record.Recording, kinds []contest.Kind, progress func(time.Duration) error) error {
	var recompute func(*record.Step) error
	if r.First.Kind == record.FleetKind {
		f, err := newFleet(r)
		if err != nil {
			return err
		}
		defer f.Close()
		if f.inexact != nil {
			return f.inexact
		}
		recompute = f.verify
	} else {
		m := newMatches(r, kinds)
		defer m.Close()
		recompute = m.recompute
	}
	err := r.Return(r.Start())
	for err == nil {
		var step *record.Step
		step, err = r.Next()
		if err == nil {
			err = recompute(step)
		}
		if err == nil {
			err = progress(step.At)
		}
	}
	switch {
	case !errors.Is(err, io.EOF):
		return err
	case r.Damage != nil:
		return fmt.Errorf("it cannot be read past tick %d: %w", r.Ticks, r.Damage)
	}
	return r.Altered
}

// timeline is the part of a [timeapi.Timeline] that fleets and matches share.
type timeline struct {
	whole    timeapi.Replay
	position atomic.Int64 // ns
}

func (t *timeline) describe(r *record.Recording) {
	t.whole.Duration = r.Duration.Seconds()
	for _, mark := range r.Marks {
		t.whole.Marks = append(t.whole.Marks, timeapi.Mark{Time: mark.At.Seconds(), Kind: timeapi.MarkKind(mark.Kind), Text: mark.Text})
	}
	if r.Stopped || !r.Finished || r.Damage != nil {
		t.whole.Marks = append(t.whole.Marks, timeapi.Mark{Time: t.whole.Duration, Kind: timeapi.Event, Text: "the recording ends here, before the run did"})
	}
}

// State implements [timeapi.Timeline].
func (t *timeline) State() timeapi.Replay {
	state := t.whole
	state.Position = t.Position().Seconds()
	return state
}

// Position returns how far the recording has been played. Any goroutine may call it.
func (t *timeline) Position() time.Duration { return time.Duration(t.position.Load()) }
