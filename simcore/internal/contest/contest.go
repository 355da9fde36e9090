// Package contest is what the contests share: a match as a pure function of its
// setup and inputs, and a host that paces it and shows it to watchers.
package contest

import (
	"context"
	"time"

	"paddock/simcore/internal/contest/picture"
	"paddock/simcore/internal/serve/clock"
)

// Game is one match's rules and physics, with no socket or clock inside. One setup
// and one series of inputs always give the same hashes and pictures.
type Game interface {
	// Step advances by all that agents and operators contributed to one step, in the
	// game's own encoding, which recordings store. It does not keep input.
	Step(input []byte) error
	// Time is the simulated time since the match was opened. It never falls.
	Time() time.Duration
	// Hash sums up the whole state.
	Hash() uint64
	Field() picture.Field
	Picture() picture.Frame
}

// LazyDrawer is a Game whose steps cost less than its picture, so it is drawn only on demand.
type LazyDrawer interface {
	// Draw returns the Picture and the Time. Any goroutine may call it, also after the match.
	Draw() (picture.Frame, time.Duration)
}

// Kind identifies a contest, and opens its matches again for a replay.
type Kind struct {
	Name string
	// Engine rises whenever the same inputs would give other states.
	Engine int
	// Heavy says that recomputing a match takes minutes, so a replay shows stored pictures.
	Heavy bool
	// Open starts a match from its setup, which includes the seed. A Game that holds
	// outside resources also implements io.Closer.
	Open func(setup []byte) (Game, error)
}

// Watcher follows matches, as the viewer and the recorder do. It is called on the
// goroutine that steps the game, reads the game only during the call, and never blocks.
type Watcher interface {
	Begin(kind Kind, setup []byte, game Game)
	Stepped(input []byte, game Game)
}

// Audience is a Watcher that also wants to know why nothing is happening.
type Audience interface {
	// Waiting holds until the next Begin or Stepped. Last is the latest match, or nil.
	Waiting(reason string, last Game)
}

// Finisher is a Watcher that also wants a last look at each match.
type Finisher interface {
	Ended(game Game)
}

// Host runs matches one after another. Its methods belong to one goroutine.
type Host struct {
	Clock    *clock.Clock
	Watchers []Watcher
	// Actions carries the names of the field's actions as viewers press them. May be nil.
	Actions chan string

	game Game
}

// Begin makes game, freshly opened from setup, the current match.
func (h *Host) Begin(kind Kind, setup []byte, game Game) {
	h.End()
	h.game = game
	for _, watcher := range h.Watchers {
		watcher.Begin(kind, setup, game)
	}
}

// End says that the current match, if any, takes no more steps. Begin implies it.
func (h *Host) End() {
	for _, watcher := range h.Watchers {
		if finisher, ok := watcher.(Finisher); ok && h.game != nil {
			finisher.Ended(h.game)
		}
	}
	h.game = nil
}

// Announce tells people what play is waiting for, in a sentence.
func (h *Host) Announce(reason string) {
	for _, watcher := range h.Watchers {
		if audience, ok := watcher.(Audience); ok {
			audience.Waiting(reason, h.game)
		}
	}
}

// Wait blocks until a step of the given simulated length is due, or ctx ends.
func (h *Host) Wait(ctx context.Context, length time.Duration) error {
	return h.Clock.Wait(ctx, length, nil)
}

// Step advances the current match. Every change to a game goes through here.
func (h *Host) Step(input []byte) error {
	if err := h.game.Step(input); err != nil {
		return err
	}
	for _, watcher := range h.Watchers {
		watcher.Stepped(input, h.game)
	}
	return nil
}
