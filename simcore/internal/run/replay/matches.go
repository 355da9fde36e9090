package replay

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"slices"
	"time"

	"paddock/simcore/internal/contest"
	"paddock/simcore/internal/contest/picture"
	"paddock/simcore/internal/run/record"
	"paddock/simcore/internal/serve/clock"
)

// Screen shows matches. Its Game may jump in time.
type Screen interface {
	contest.Watcher
	contest.Audience
}

// Matches plays a recording of a contest. Only Seek, State and Position may be called while Run runs.
type Matches struct {
	timeline
	recording *record.Recording
	kind      contest.Kind
	// inexact, if set, is why matches are shown from their pictures instead of being recomputed.
	inexact error
	work    chan func()
	// interrupt draws the game, and ends the wait for a step that a seek has made pointless.
	interrupt func()

	opening  record.Opening
	opened   bool // since the screen was last told
	game     contest.Game
	number   int64        // of the latest tick
	upcoming *record.Step // nil at the end
}

// OpenMatches stops at the opening of the first match. Close frees it.
func OpenMatches(r *record.Recording, kinds []contest.Kind) (*Matches, error) {
	m := newMatches(r, kinds)
	if m.inexact == nil && m.kind.Heavy {
		m.inexact = errors.New("recomputing this contest would make seeking slow")
	}
	if err := m.MoveTo(0); err != nil {
		m.Close()
		return nil, err
	}
	return m, nil
}

func newMatches(r *record.Recording, kinds []contest.Kind) *Matches {
	m := &Matches{recording: r, work: make(chan func())}
	m.describe(r)
	if i := slices.IndexFunc(kinds, func(kind contest.Kind) bool { return kind.Name == r.First.Kind }); i >= 0 {
		m.kind = kinds[i]
		m.inexact = otherEngine(r, m.kind.Engine)
	} else {
		m.kind.Name = r.First.Kind
		m.inexact = fmt.Errorf("this release has no contest %.20q: only release %q can recompute it", r.First.Kind, r.Release)
	}
	return m
}

// Inexact returns why the matches are not recomputed, or nil.
func (m *Matches) Inexact() error { return m.inexact }

// Close frees the current match.
func (m *Matches) Close() {
	if closer, ok := m.game.(io.Closer); ok {
		closer.Close()
	}
	m.game = nil
}

// Run plays at the clock's speed until ctx ends. It pauses the clock at the end of the recording.
func (m *Matches) Run(ctx context.Context, simClock *clock.Clock, screen Screen) error {
	for {
		wait, interrupt := context.WithCancel(ctx)
		err := m.playOn(wait, simClock, screen, interrupt)
		interrupt()
		if ctx.Err() != nil || !errors.Is(err, context.Canceled) {
			return err
		}
	}
}

func (m *Matches) playOn(ctx context.Context, simClock *clock.Clock, screen Screen, interrupt func()) error {
	m.interrupt = func() {
		m.draw(screen)
		interrupt()
	}
	m.draw(screen)
	for {
		var length time.Duration
		if m.upcoming != nil {
			length = m.upcoming.At - m.Position()
		}
		if err := simClock.Wait(ctx, length, m.work); err != nil {
			return err
		}
		step := m.upcoming
		if step != nil {
			if err := m.recover(m.advance(), step.At); err != nil {
				return err
			}
		}
		switch {
		case m.upcoming == nil:
			m.draw(screen)
			simClock.SetPaused(true)
		case m.opened || step.Turn == nil:
			m.draw(screen)
		default:
			screen.Stepped(step.Turn, m.game)
		}
	}
}

func (m *Matches) draw(screen Screen) {
	if m.opened {
		m.opened = false
		screen.Begin(m.kind, m.opening.Setup, m.game)
	}
	screen.Waiting("", m.game)
}

// Seek implements [timeapi.Timeline], while Run runs.
func (m *Matches) Seek(ctx context.Context, position float64) error {
	result := make(chan error, 1)
	select {
	case m.work <- func() {
		err := m.MoveTo(clock.FromSeconds(position))
		m.interrupt()
		result <- err
	}:
		return <-result
	case <-ctx.Done():
		return ctx.Err()
	}
}

// MoveTo puts the match as it was at a time.
func (m *Matches) MoveTo(at time.Duration) error { return m.recover(m.jump(at), at) }

// recover turns to the stored pictures if recomputing failed.
func (m *Matches) recover(err error, at time.Duration) error {
	if err == nil || m.inexact != nil {
		return err
	}
	slog.Warn("playing on from the stored pictures", "reason", err)
	m.inexact = err
	return m.jump(at)
}

func (m *Matches) jump(at time.Duration) error {
	anchor := m.recording.AnchorAt(at)
	starts := []record.Anchor{anchor}
	switch {
	case anchor.Opening == nil:
	case m.inexact == nil:
		starts = []record.Anchor{*anchor.Opening}
	default:
		starts = []record.Anchor{*anchor.Opening, anchor} // the opening has the field
	}
	for _, start := range starts {
		if err := errors.Join(m.recording.Return(start), m.readAhead()); err != nil {
			return err
		}
		if err := m.advance(); err != nil {
			return err
		}
	}
	for m.upcoming != nil && m.upcoming.At <= at {
		if err := m.advance(); err != nil {
			return err
		}
	}
	m.position.Store(int64(min(at, m.recording.Duration)))
	return nil
}

func (m *Matches) readAhead() (err error) {
	for m.upcoming = nil; err == nil && (m.upcoming == nil || m.upcoming.Tick == nil); {
		m.upcoming, err = m.recording.Next()
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// advance plays the upcoming step.
func (m *Matches) advance() error {
	step, play := m.upcoming, m.show
	if step == nil {
		return errors.New("the file has changed since it was opened")
	}
	if m.inexact == nil {
		play = m.recompute
	}
	if err := play(step); err != nil {
		return err
	}
	m.position.Store(int64(step.At))
	return m.readAhead()
}

func (m *Matches) open(step *record.Step) (err error) {
	m.Close()
	m.number, m.opened = step.Tick.Number, true
	m.opening, err = record.DecodeJSON[record.Opening](step.Opening)
	return err
}

// recompute takes the game through a step by its input.
func (m *Matches) recompute(step *record.Step) (err error) {
	if m.inexact != nil || step.Tick == nil {
		return m.inexact
	}
	if step.Opening != nil {
		if err := m.open(step); err != nil {
			return err
		}
		game, err := m.kind.Open(m.opening.Setup)
		if err != nil {
			return fmt.Errorf("the match cannot be recomputed: %w", err)
		}
		m.game = game
	}
	if step.Tick.Number > m.number {
		m.number, err = step.Tick.Number, m.game.Step(step.Turn)
	}
	if err == nil {
		err = compareTick(step.Tick, m.game.Time(), m.game.Hash())
	}
	if err != nil {
		return &Difference{m.number, step.At, err}
	}
	return nil
}

// show takes the game through a step by its picture.
func (m *Matches) show(step *record.Step) error {
	if step.Opening != nil {
		if err := m.open(step); err != nil {
			return err
		}
		m.game = &storedGame{field: m.opening.Field}
	}
	shown, ok := m.game.(*storedGame)
	if !ok || shown.field == nil {
		return errors.New("the file has changed since it was opened")
	}
	shown.tick = *step.Tick
	if step.Picture != nil {
		shown.stored, shown.frame = step.Picture, nil
	}
	return nil
}

// storedGame is a [contest.Game] that only holds a stored picture.
type storedGame struct {
	field  *picture.Field
	tick   record.Tick
	stored []byte
	frame  *picture.Frame // decoded when first looked at, since most are skipped at speed
}

func (g *storedGame) Step([]byte) error    { return errors.New("stored pictures cannot be played on") }
func (g *storedGame) Time() time.Duration  { return g.tick.Clock }
func (g *storedGame) Hash() uint64         { return g.tick.Hash }
func (g *storedGame) Field() picture.Field { return *g.field }

func (g *storedGame) Picture() picture.Frame {
	if g.frame == nil {
		frame, err := record.DecodePicture(g.stored)
		if err != nil {
			frame.Mode = err.Error()
		}
		g.frame = &frame
	}
	return *g.frame
}
