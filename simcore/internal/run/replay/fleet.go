package replay

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"reflect"
	"slices"
	"time"

	"paddock/simcore/internal/run/record"
	"paddock/simcore/internal/sim/floorplan"
	"paddock/simcore/internal/sim/site"
	"paddock/simcore/internal/sim/world"
)

// Fleet plays a fleet's recording in a world of its own. It belongs to that world's goroutine.
type Fleet struct {
	timeline
	recording *record.Recording
	world     *world.World
	// inexact, if set, is why the run is shown from its poses instead of being recomputed.
	inexact error
	number  int64 // of the latest tick
	shown   int64 // the tick whose poses were shown last
	poses   record.PoseTaker
}

// OpenFleet makes the world as it was when the recording began. Close frees it.
func OpenFleet(r *record.Recording) (*Fleet, error) {
	f, err := newFleet(r)
	if err != nil {
		return nil, err
	}
	if err := f.jump(0); err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

func newFleet(r *record.Recording) (*Fleet, error) {
	if r.First.Kind != record.FleetKind {
		return nil, fmt.Errorf("it is a recording of %.20q, not of a fleet", r.First.Kind)
	}
	if setup := r.First.World; slices.Contains(setup.Models, nil) || slices.ContainsFunc(setup.Zones, func(z world.Zone) bool { return len(z.Polygon) < 3 }) {
		return nil, errors.New("its world is damaged")
	}
	sceneMap, err := r.Map()
	if err != nil {
		return nil, err
	}
	if err := floorplan.CheckWork(sceneMap); err != nil {
		return nil, fmt.Errorf("its map is %w", err)
	}
	w, err := world.New(site.New(sceneMap), *r.First.World, 0)
	if err != nil {
		return nil, fmt.Errorf("its world cannot be built: %w", err)
	}
	f := &Fleet{recording: r, world: w, inexact: otherEngine(r, world.Engine)}
	f.describe(r)
	return f, nil
}

// World returns the world that the recording plays in.
func (f *Fleet) World() *world.World { return f.world }

// Close frees the world.
func (f *Fleet) Close() { f.world.Close() }

// Inexact returns why the run cannot be recomputed, or nil.
func (f *Fleet) Inexact() error { return f.inexact }

// Ended reports whether the last tick has been played.
func (f *Fleet) Ended() bool { return f.number == f.recording.Ticks }

// Step plays one tick. With the last it plays what was done to the world afterwards.
// The error is a *Difference if the tick does not come out as it was recorded.
func (f *Fleet) Step() error {
	for before := f.number; f.number == before || f.Ended(); {
		step, err := f.recording.Next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
		case f.inexact != nil:
			err = f.show(step)
		default:
			err = f.recompute(step)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Advance is Step for a run that goes on from its poses once it differs.
func (f *Fleet) Advance() error {
	target := f.number + 1
	return f.recover(f.Step(), target)
}

// MoveTo puts the world as it was at a time. Its robots and things are new ones afterwards.
func (f *Fleet) MoveTo(at time.Duration) error {
	target := int64(at.Round(world.Tick) / world.Tick)
	return f.recover(f.jump(target), target)
}

func (f *Fleet) recover(err error, target int64) error {
	if _, differs := errors.AsType[*Difference](err); !differs {
		return err
	}
	slog.Warn("playing on from the stored poses", "reason", err)
	f.inexact = err
	return f.jump(target)
}

func (f *Fleet) jump(target int64) error {
	target = min(target, f.recording.Ticks)
	if err := f.recording.Return(f.recording.AnchorAt(time.Duration(target) * world.Tick)); err != nil {
		return err
	}
	step, err := f.recording.Next()
	if err == nil {
		err = f.restore(step)
	}
	for err == nil && f.number < target {
		before := f.number
		err = f.Step()
		if err == nil && f.number == before {
			err = errors.New("the file has changed since it was opened")
		}
	}
	return err
}

// restore takes the state from a step's keyframe.
func (f *Fleet) restore(step *record.Step) error {
	snapshot, err := record.DecodeJSON[world.Snapshot](step.Keyframe)
	if err == nil {
		err = f.world.Restore(snapshot)
	}
	if err != nil {
		return fmt.Errorf("the keyframe at %v: %w", step.At, err)
	}
	f.reach(step.Tick.Number)
	f.shown = f.number
	return nil
}

func (f *Fleet) reach(number int64) {
	f.number = number
	f.position.Store(number * int64(world.Tick))
}

// recompute takes the world through a step by its inputs.
func (f *Fleet) recompute(step *record.Step) error {
	for _, change := range step.Changes {
		if err := change.Apply(f.world); err != nil {
			return f.differs(f.number+1, fmt.Errorf("an input is refused: %w", err))
		}
	}
	if step.Tick == nil {
		return nil
	}
	if step.Tick.Number > f.number {
		f.world.Step()
		f.reach(step.Tick.Number)
	}
	return f.differs(f.number, compareTick(step.Tick, f.world.Time(), f.world.Hash()))
}

func (f *Fleet) differs(number int64, cause error) error {
	if cause == nil {
		return nil
	}
	return &Difference{number, time.Duration(number) * world.Tick, cause}
}

// verify is recompute for a run from its start, and also checks what a later engine would show.
func (f *Fleet) verify(step *record.Step) error {
	if step.Opening != nil {
		if err := f.restore(step); err != nil {
			return f.differs(0, err)
		}
	}
	if err := f.recompute(step); err != nil {
		return err
	}
	var cause error
	if step.Keyframe != nil {
		cause = compareJSON("keyframe", step.Keyframe, f.world.Snapshot())
	}
	if step.Roster != nil {
		cause = cmp.Or(cause, compareJSON("roster", step.Roster, f.world.Roster()))
	}
	if step.Poses != nil && !bytes.Equal(step.Poses, f.poses.Take(f.world)) {
		cause = cmp.Or(cause, errors.New("the stored poses are not those that follow from the inputs"))
	}
	return f.differs(f.number, cause)
}

// compareJSON compares values and not text, since a later release may add fields.
func compareJSON[T any](what string, stored []byte, value T) error {
	text, err := json.Marshal(value)
	if err != nil || bytes.Equal(text, stored) {
		return err
	}
	ours, ourError := record.DecodeJSON[T](text)
	theirs, theirError := record.DecodeJSON[T](stored)
	if ourError != nil || theirError != nil || !reflect.DeepEqual(ours, theirs) {
		return fmt.Errorf("the stored %s is not the one that follows from the inputs", what)
	}
	return nil
}

// show takes the world through a step by what came of it.
func (f *Fleet) show(step *record.Step) error {
	if step.Tick == nil {
		return nil
	}
	advances := step.Tick.Number > f.number
	var err error
	switch {
	case step.Keyframe != nil:
		err = f.restore(step)
	case step.Poses != nil:
		err = f.showPoses(step)
	}
	if err != nil {
		return fmt.Errorf("tick %d cannot be shown: %w", step.Tick.Number, err)
	}
	if advances {
		f.world.StepSensorsOnly(step.Tick.Clock)
	}
	f.reach(step.Tick.Number)
	return nil
}

func (f *Fleet) showPoses(step *record.Step) error {
	if step.Roster != nil {
		roster, err := record.DecodeJSON[world.Roster](step.Roster)
		if err == nil {
			err = f.world.SetRoster(roster)
		}
		if err != nil {
			return err
		}
	}
	bodies, err := record.DecodePoses(step.Poses, f.world.Map().Offset)
	if err != nil {
		return err
	}
	since := time.Duration(step.Tick.Number-f.shown) * world.Tick
	f.shown = step.Tick.Number
	return f.world.SetPoses(bodies, since)
}
