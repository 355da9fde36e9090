package simuro

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"paddock/simcore/internal/contest"
	"paddock/simcore/internal/contest/simuro/builtin"
	"paddock/simcore/internal/contest/simuro/rules"
	"paddock/simcore/internal/contest/simuro/v5rpc"
)

// Builtin stands in for an address, and picks the built-in team.
const Builtin = "builtin"

// maxNameLength, in characters, keeps a team's name within a scoreboard.
const maxNameLength = 40

// Config says who plays, and by what rules.
type Config struct {
	// Addresses are HOST:PORT or Builtin, by the colours in which the first match begins.
	Addresses [2]string
	Timeout   time.Duration // for each call to a strategy
	Rules     rules.Settings
}

// Pairing is two entrants, who play match after match.
type Pairing struct {
	config  Config
	clients [2]*v5rpc.Client // by entrant; nil for the built-in team
	names   []string         // by entrant, as given before the first match
}

// NewPairing checks the configuration and opens the sockets. Its errors name flags.
func NewPairing(config Config) (*Pairing, error) {
	if err := config.Rules.Validate(); err != nil {
		return nil, err
	}
	if config.Timeout <= 0 {
		return nil, fmt.Errorf("--timeout: %v leaves no time to answer: give a length such as 3s", config.Timeout)
	}
	p := &Pairing{config: config}
	for entrant, address := range config.Addresses {
		if strings.EqualFold(address, Builtin) {
			continue
		}
		client, err := v5rpc.Dial(address, config.Timeout)
		if err != nil {
			p.Close()
			return nil, fmt.Errorf("--%s: %w: give HOST:PORT or %s", rules.Colours[entrant], err, Builtin)
		}
		p.clients[entrant] = client
	}
	return p, nil
}

// Close releases the sockets.
func (p *Pairing) Close() {
	for _, client := range p.clients {
		if client != nil {
			client.Close()
		}
	}
}

// Play runs one match on host. A strategy that is not there for the first match is an
// error; any other that fails forfeits.
func (p *Pairing) Play(ctx context.Context, host *contest.Host, match contest.Match) (contest.Result, error) {
	run := platform{host: host}
	for team := range run.strategies {
		run.strategies[team] = builtin.New(match.Seed, uint64(team), p.config.Rules.CommandDelay)
		if client := p.clients[match.Entrant(team, 2)]; client != nil {
			client.PausedFor = host.Clock.PausedFor
			run.strategies[team] = client
		}
	}
	host.Announce(fmt.Sprintf("Calling the strategies: %s and %s.", p.config.Addresses[0], p.config.Addresses[1]))
	faults, err := p.fetchNames(ctx, match, run.strategies)
	if err != nil {
		return contest.Result{}, err
	}

	s := setup{Version: setupVersion, Seed: match.Seed, Rules: p.config.Rules}
	for team := range s.Names {
		s.Names[team] = p.names[match.Entrant(team, 2)]
	}
	encoded, err := json.Marshal(s)
	if err != nil {
		return contest.Result{}, err
	}
	run.game = newGame(s)
	host.Begin(Kind, encoded, run.game)
	slog.Info("match begins", "match", match.Number, "blue", s.Names[rules.Blue], "yellow", s.Names[rules.Yellow])
	if len(faults) > 0 {
		err = run.forfeit(faults[0])
	} else {
		err = run.play(ctx)
	}
	return run.game.result(), err
}

// fetchNames asks each strategy for its name, which tests the connection.
func (p *Pairing) fetchNames(ctx context.Context, match contest.Match, strategies [2]strategy) ([]fault, error) {
	var faults []fault
	names := make([]string, len(strategies))
	for team, s := range strategies {
		entrant := match.Entrant(team, 2)
		address := p.config.Addresses[entrant]
		info, err := s.TeamInfo(ctx)
		var timeout *v5rpc.TimeoutError
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case p.names == nil && errors.As(err, &timeout) && timeout.BadReply == nil:
			flag := rules.Colours[entrant]
			return nil, fmt.Errorf("--%s %s: %w: start the strategy first, or give --%s %s", flag, address, err, flag, Builtin)
		case err != nil:
			faults = append(faults, fault{team, err})
		}
		name := []rune(strings.TrimSpace(info.Name))
		names[entrant] = cmp.Or(string(name[:min(len(name), maxNameLength)]), address)
	}
	if len(faults) == len(strategies) {
		return nil, fmt.Errorf("neither strategy can play, so check both: %s: %w; %s: %w",
			p.config.Addresses[match.Entrant(0, 2)], faults[0], p.config.Addresses[match.Entrant(1, 2)], faults[1])
	}
	if p.names == nil {
		p.names = contest.DistinctNames(names)
	}
	return faults, nil
}
