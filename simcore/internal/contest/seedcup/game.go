// Package seedcup hosts SeedCup 2023, a bomberman contest whose players connect over TCP.
// The game itself is in rules, the packets in wire, and the built-in player in bot.
package seedcup

import (
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"paddock/simcore/internal/contest"
	"paddock/simcore/internal/contest/picture"
	"paddock/simcore/internal/contest/seedcup/rules"
)

const setupVersion = 1

// Kind opens SeedCup games. A step is a round, and its input is the round's actions in
// the order that they take effect: two bytes each, the seat and the action's number.
var Kind = contest.Kind{Name: "seedcup", Engine: 1, Open: func(data []byte) (contest.Game, error) {
	var s setup
	if err := json.Unmarshal(data, &s); err != nil {
		return nil, fmt.Errorf("damaged SeedCup setup: %w", err)
	}
	g, err := s.open()
	if err != nil {
		return nil, fmt.Errorf("SeedCup setup: %w", err)
	}
	return g, nil
}}

// setup is all that fixes a game before its first action.
type setup struct {
	Version  int             `json:"version"`
	Seed     uint64          `json:"seed"`
	Settings rules.Settings  `json:"settings"`
	Entrants []rules.Entrant `json:"entrants"` // by seat, which is the order of joining
	FirstIDs rules.IDs       `json:"first_ids"`
}

// game is a [contest.Game] and a [contest.LazyDrawer].
type game struct {
	mu    sync.Mutex // held by Step, and by drawing on other goroutines; all else only reads
	state *rules.State
	names []string // by seat, and distinct, unlike those on the wire
	calls []picture.Call
}

func (s setup) open() (*game, error) {
	if s.Version != setupVersion {
		return nil, fmt.Errorf("it has version %d, and this build reads version %d", s.Version, setupVersion)
	}
	state, err := rules.New(s.Settings, s.Seed, s.Entrants, s.FirstIDs)
	if err != nil {
		return nil, err
	}
	g := &game{state: state, names: displayNames(s.Entrants)}
	state.OnEvent = g.callEvent
	return g, nil
}

func displayNames(entrants []rules.Entrant) []string {
	names := make([]string, len(entrants))
	for seat, entrant := range entrants {
		names[seat] = entrant.Name
		if entrant.Name == "" {
			names[seat] = "unnamed"
		}
	}
	return contest.DistinctNames(names)
}

func appendActions(input []byte, seat int, actions []rules.Action) []byte {
	for _, action := range actions {
		input = append(input, byte(seat), byte(action))
	}
	return input
}

func (g *game) Step(input []byte) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.state.Over() {
		return errors.New("a round follows the end of the SeedCup game")
	}
	for i := 0; i < len(input); i += 2 {
		if i+1 == len(input) || int(input[i]) >= len(g.state.Players) {
			return fmt.Errorf("the actions of SeedCup round %d are damaged at byte %d", g.state.Round+1, i)
		}
	}
	known := len(g.calls)
	for i := 0; i < len(input); i += 2 {
		g.state.Act(g.state.Players[input[i]], rules.Action(input[i+1]))
	}
	g.state.Resolve()
	g.closeCalls(known)
	return nil
}

func (g *game) Draw() (picture.Frame, time.Duration) {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.Picture(), g.Time()
}

func (g *game) Time() time.Duration { return time.Duration(g.state.Round) * g.period() }

func (g *game) Hash() uint64 { return g.state.Hash() }

func (g *game) period() time.Duration {
	return time.Duration(g.state.Settings.PeriodMS) * time.Millisecond
}

func (g *game) seat(p *rules.Player) int { return p.ID - g.state.Players[0].ID }
