// Package simuro hosts Simuro5v5, FIRA's five-a-side robot soccer. It joins the
// referee in package rules to strategies, which are outside programs reached through
// package v5rpc or the team in package builtin.
package simuro

import (
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"paddock/simcore/internal/contest"
	"paddock/simcore/internal/contest/picture"
	"paddock/simcore/internal/contest/simuro/physics"
	"paddock/simcore/internal/contest/simuro/rules"
)

// Kind opens recorded matches.
var Kind = contest.Kind{
	Name:   "simuro",
	Engine: 1,
	Open: func(encoded []byte) (contest.Game, error) {
		var s setup
		if err := json.Unmarshal(encoded, &s); err != nil {
			return nil, fmt.Errorf("the match's setup is damaged: %w", err)
		}
		if s.Version != setupVersion {
			return nil, fmt.Errorf("the match's setup has version %d, and this build reads %d: use the release that wrote it", s.Version, setupVersion)
		}
		if err := s.Rules.Validate(); err != nil {
			return nil, fmt.Errorf("the match's setup is damaged: %w", err)
		}
		return newGame(s), nil
	},
}

// setupVersion covers the encodings of setup and input.
const setupVersion = 1

// setup is all that a match starts from.
type setup struct {
	Version int            `json:"version"`
	Seed    uint64         `json:"seed"`  // of the built-in teams; the rules leave nothing to chance
	Names   [2]string      `json:"names"` // by team; team 0 begins as blue
	Rules   rules.Settings `json:"rules"`
}

// game is a match as a [contest.Game]. One step is one tick.
type game struct {
	names   [2]string
	match   *rules.Match
	forfeit *forfeit
	calls   []picture.Call
}

// forfeit ends a match against the team that has this colour.
type forfeit struct {
	colour rules.Colour
	reason string
}

func newGame(s setup) *game { return &game{names: s.Names, match: rules.NewMatch(s.Rules)} }

func (g *game) over() bool { return g.match.Over || g.forfeit != nil }

func (g *game) name(colour rules.Colour) string { return g.names[g.match.TeamOf(colour)] }

func (g *game) Step(input []byte) error {
	if g.over() {
		return errors.New("the match is over")
	}
	verdict := g.match.Verdict
	t, err := decodeTurn(input, verdict.Action)
	if err != nil {
		return fmt.Errorf("tick %d: %w", g.match.Tick+1, err)
	}
	switch {
	case t.forfeit != nil:
		g.forfeit = t.forfeit
		g.call("%s forfeits: %s", g.name(t.forfeit.colour), t.forfeit.reason)
	case verdict.Action == rules.PlayOn:
		g.match.Play(commands(&t.instructions), t.instructions[rules.Blue].Reset || t.instructions[rules.Yellow].Reset)
	case verdict.Action == rules.Restart:
		g.call("%s; %s takes the %s", verdict.Reason, g.name(verdict.Actor), verdict.Kick)
		g.match.Place(&[2]rules.PlacementRequest{placementRequest(rules.Blue, &t.placements[rules.Blue]), placementRequest(rules.Yellow, &t.placements[rules.Yellow])})
	default:
		g.call("end of %s", g.match.Phase)
		g.match.EndPhase()
	}
	return nil
}

func (g *game) Time() time.Duration {
	return time.Duration(g.match.Tick) * time.Second / physics.TicksPerSecond
}

func (g *game) Hash() uint64 {
	if g.forfeit != nil {
		return g.match.Hash() + 1 + uint64(g.forfeit.colour)
	}
	return g.match.Hash()
}

// result lists the teams by the colours that they began with.
func (g *game) result() contest.Result {
	var result contest.Result
	for team, name := range g.names {
		colour := g.match.ColourOf(team)
		entry := contest.Entry{Name: name, Side: rules.Colours[team].String(), Score: g.match.Score[colour]}
		entry.Won = entry.Score > g.match.Score[colour.Other()]
		if g.forfeit != nil {
			entry.Forfeit = g.forfeit.colour == colour
			entry.Won = !entry.Forfeit
		}
		result.Entries = append(result.Entries, entry)
	}
	switch {
	case g.forfeit != nil:
		result.Note = g.forfeit.reason
	case g.match.Phase == rules.Overtime:
		result.Note = "after overtime"
	case g.match.Phase == rules.Shootout:
		result.Note = fmt.Sprintf("after a shoot-out of %d attempts", g.match.Attempts)
	}
	return result
}
