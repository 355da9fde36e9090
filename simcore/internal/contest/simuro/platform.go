package simuro

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"time"

	"paddock/simcore/internal/contest"
	"paddock/simcore/internal/contest/simuro/physics"
	"paddock/simcore/internal/contest/simuro/rules"
	"paddock/simcore/internal/contest/simuro/v5rpc"
)

// strategy steers one team. A call fails when the strategy has timed out or ctx has ended.
type strategy interface {
	TeamInfo(ctx context.Context) (v5rpc.TeamInfo, error)
	Event(ctx context.Context, event v5rpc.Event) error
	Instruction(ctx context.Context, field *v5rpc.Field) (v5rpc.Instruction, error)
	Placement(ctx context.Context, field *v5rpc.Field) (v5rpc.Placement, error)
}

// fault is a failed call to a team's strategy.
type fault struct {
	team int
	error
}

// platform plays one match, calling the strategies in the original's order.
type platform struct {
	host       *contest.Host
	game       *game
	strategies [2]strategy // by team
	input      []byte
}

// play runs the match until it is over or a strategy forfeits.
func (p *platform) play(ctx context.Context) error {
	err := p.announce(ctx, v5rpc.MatchStart)
	if err == nil {
		err = p.announce(ctx, v5rpc.FirstHalfStart)
	}
	for err == nil && !p.game.over() {
		err = p.tick(ctx)
	}
	var failed fault
	if errors.As(err, &failed) && ctx.Err() == nil {
		err = p.forfeit(failed)
	}
	if err != nil {
		return cmp.Or(ctx.Err(), err)
	}
	for _, colour := range rules.Colours {
		if lost := p.game.forfeit; lost != nil && lost.colour == colour {
			continue
		}
		// The result stands, whether or not a strategy acknowledges the end.
		if err := p.strategies[p.game.match.TeamOf(colour)].Event(ctx, v5rpc.Event{Type: v5rpc.MatchStop}); err != nil {
			slog.Warn("a strategy did not take MatchStop", "team", p.game.name(colour), "error", err)
		}
	}
	return nil
}

func (p *platform) tick(ctx context.Context) error {
	if err := p.host.Wait(ctx, time.Second/physics.TicksPerSecond); err != nil {
		return err
	}
	match := p.game.match
	action := match.Verdict.Action
	var t turn
	var err error
	switch action {
	case rules.PlayOn:
		err = p.askInstructions(ctx, &t)
	case rules.Restart:
		err = p.askPlacements(ctx, &t)
	}
	if err == nil {
		err = p.step(&t)
	}
	if err == nil && action == rules.NextPhase {
		slog.Info(match.Phase.String(), "blue", p.game.name(rules.Blue), "yellow", p.game.name(rules.Yellow), "score", match.Score)
		err = p.announce(ctx, phaseStarts[match.Phase])
	}
	return err
}

func (p *platform) step(t *turn) error {
	p.input = t.appendTo(p.input[:0], p.game.match.Verdict.Action)
	return p.host.Step(p.input)
}

func (p *platform) forfeit(failed fault) error {
	colour := p.game.match.ColourOf(failed.team)
	slog.Warn("a strategy forfeits", "team", p.game.name(colour), "colour", colour, "tick", p.game.match.Tick+1, "reason", failed.error)
	return p.step(&turn{forfeit: &forfeit{colour, failed.Error()}})
}

func (p *platform) askInstructions(ctx context.Context, t *turn) error {
	match := p.game.match
	scene := match.Scene()
	return p.callEach(rules.Blue, func(colour rules.Colour, s strategy) (err error) {
		field := fieldFor(colour, &scene, &match.Wheels, match.Tick+1)
		t.instructions[colour], err = s.Instruction(ctx, &field)
		return err
	})
}

func (p *platform) askPlacements(ctx context.Context, t *turn) error {
	match := p.game.match
	err := p.callEach(rules.Blue, func(colour rules.Colour, s strategy) error {
		return s.Event(ctx, judgeResultFor(colour, match.Verdict))
	})
	if err != nil {
		return err
	}
	first, scene := match.Verdict.FirstPlacer(), match.Scene()
	return p.callEach(first, func(colour rules.Colour, s strategy) (err error) {
		if colour != first {
			scene = match.Preview(placementRequest(first, &t.placements[first]))
		}
		field := fieldFor(colour, &scene, &match.Wheels, match.Tick+1)
		t.placements[colour], err = s.Placement(ctx, &field)
		return err
	})
}

func (p *platform) announce(ctx context.Context, event v5rpc.EventType) error {
	return p.callEach(rules.Blue, func(_ rules.Colour, s strategy) error { return s.Event(ctx, v5rpc.Event{Type: event}) })
}

// callEach calls one colour's strategy and then the other's. Its error is a fault.
func (p *platform) callEach(first rules.Colour, call func(rules.Colour, strategy) error) error {
	for _, colour := range [...]rules.Colour{first, first.Other()} {
		team := p.game.match.TeamOf(colour)
		if err := call(colour, p.strategies[team]); err != nil {
			return fault{team, err}
		}
	}
	return nil
}
