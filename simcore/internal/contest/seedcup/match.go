package seedcup

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"paddock/simcore/internal/contest"
	"paddock/simcore/internal/contest/seedcup/bot"
	"paddock/simcore/internal/contest/seedcup/rules"
	"paddock/simcore/internal/contest/seedcup/wire"
)

const (
	botName = "builtin"
	// After GameOver, a player may be silent this long before its connection is closed.
	lingerTimeout        = 3 * time.Second
	laggingLingerTimeout = 10 * time.Second
)

// match is one game being played.
type match struct {
	*game
	host    *contest.Host
	options Options
	table   *table
	bots    []*bot.Bot // in the seats after the table's
	encoder *wire.Encoder

	arrived, ordered []byte // reused for each round's input
}

// Play waits for the players, plays one game on host, and opens the next to players.
func (s *Server) Play(ctx context.Context, host *contest.Host, slot contest.Match) (contest.Result, error) {
	t, err := s.awaitPlayers(ctx, host)
	if err != nil {
		return contest.Result{}, err
	}
	start := setup{Version: setupVersion, Seed: slot.Seed, Settings: s.config.Settings, Entrants: s.entrants(t, slot), FirstIDs: s.nextIDs}
	m, err := beginMatch(host, start, t, s.options)
	if err != nil {
		return contest.Result{}, err
	}
	slog.Info("game started", "match", slot.Number, "seed", slot.Seed, "players", m.names)
	if err := m.run(ctx, s.config.FirstDelay); err != nil {
		return contest.Result{}, err
	}
	slog.Info("game over", "match", slot.Number, "round", m.state.Round, "result", m.calls[len(m.calls)-1].Text)

	// Players may read the file or connect again the moment that they hear of the end.
	if err := writeResult(s.config.ResultPath, m.state); err != nil {
		slog.Error("cannot write result_path", "cause", err)
		s.resultError = fmt.Errorf("result_path did not get the result of match %d: %w", slot.Number, err)
	}
	s.nextIDs = m.state.Next
	s.lobby.openTable()
	m.sendGameOver()
	return m.result(start.Entrants), nil
}

func (s *Server) entrants(t *table, slot contest.Match) []rules.Entrant {
	entrants := make([]rules.Entrant, s.config.Players)
	// The result file has only names to tell the bots apart by.
	bots := contest.DistinctNames(slices.Repeat([]string{botName}, len(entrants)))
	for seat := range entrants {
		entrants[seat].Start = seat
		if seat < len(t.seats) {
			entrants[seat].Name = t.seats[seat].name
		} else {
			entrants[seat].Name = bots[seat-len(t.seats)]
		}
	}
	if !s.options.SwapSides {
		return entrants
	}
	// Agents race each other to reconnect, so their sides follow their names instead.
	names := displayNames(entrants)
	for seat, name := range names {
		if !slices.Contains(s.roster, name) {
			if seat < len(t.seats) && name != entrants[seat].Name {
				slog.Warn("players share a name, so the series may credit one's games to another: give each its own player_name", "name", entrants[seat].Name)
			}
			s.roster = append(s.roster, name)
		}
	}
	present := slices.DeleteFunc(slices.Clone(s.roster), func(name string) bool { return !slices.Contains(names, name) })
	for side := range entrants {
		entrants[slices.Index(names, present[slot.Entrant(side, len(present))])].Start = side
	}
	return entrants
}

func beginMatch(host *contest.Host, start setup, t *table, options Options) (*match, error) {
	g, err := start.open()
	if err != nil {
		return nil, err
	}
	encoded, err := json.Marshal(start)
	if err != nil {
		return nil, err
	}
	m := &match{game: g, host: host, options: options, table: t, encoder: wire.NewEncoder(g.state)}
	for seat := len(t.seats); seat < len(g.state.Players); seat++ {
		m.bots = append(m.bots, bot.New(g.state, seat, start.Seed))
	}
	host.Begin(Kind, encoded, g)
	return m, nil
}

func (m *match) run(ctx context.Context, firstDelay time.Duration) error {
	// Restart the clock's schedule, or the clock would make up for the wait by rushing the first rounds.
	m.host.Clock.SetSpeed(m.host.Clock.Status().Speed)
	if !m.host.Clock.Status().Paused {
		if err := m.host.Wait(ctx, 0); err != nil {
			return err
		}
	}
	for length := max(m.period(), firstDelay-time.Since(m.table.opened)); ; length = m.period() {
		if m.options.Lockstep {
			m.host.Clock.EndTick()
			deadline, stop := m.host.Clock.WithTimeout(context.Background(), m.options.Deadline)
			err := m.table.awaitAnswers(ctx, deadline.Done())
			stop()
			if err != nil {
				return err
			}
		}
		if err := m.host.Clock.Sleep(ctx, length, nil); err != nil {
			return err
		}
		if err := m.host.Step(m.input()); err != nil || m.state.Over() {
			return err
		}
		m.sendMaps()
	}
}

// input gathers the round's actions. Bots count as the first to answer. In lockstep, speed
// must not matter, so the seats take turns at acting first.
func (m *match) input() []byte {
	m.arrived = m.arrived[:0]
	if m.state.Round > 0 { // like everyone else, they have seen no map before that
		for i := range m.bots {
			next := (i + m.state.Round) % len(m.bots)
			m.arrived = appendActions(m.arrived, len(m.table.seats)+next, m.bots[next].Plan())
		}
	}
	m.arrived = m.table.takeActions(m.arrived)
	if !m.options.Lockstep {
		return m.arrived
	}
	m.ordered = m.ordered[:0]
	for turn := range m.state.Players {
		seat := (turn + m.state.Round) % len(m.state.Players)
		for action := range slices.Chunk(m.arrived, 2) {
			if int(action[0]) == seat {
				m.ordered = append(m.ordered, action...)
			}
		}
	}
	return m.ordered
}

func (m *match) sendMaps() {
	seats := m.table.seats
	for turn := range seats {
		seat := seats[(turn+m.state.Round)%len(seats)] // nobody always hears first
		if player := m.state.Players[seat.number]; m.table.expectAnswer(seat, player.Alive(), m.options.Lockstep) {
			seat.conn.send(m.encoder.Map(player))
		}
	}
}

func (m *match) sendGameOver() {
	for _, seat := range m.table.seats {
		idleTimeout := lingerTimeout
		if m.table.lags(seat) {
			idleTimeout = max(laggingLingerTimeout, m.options.Deadline)
		}
		seat.conn.finish(m.encoder.GameOver(), idleTimeout)
	}
}

func (m *match) result(entrants []rules.Entrant) contest.Result {
	result := contest.Result{Entries: make([]contest.Entry, len(entrants)), Note: fmt.Sprintf("%s (round %d)", m.ending(), m.shownRound())}
	for seat, p := range m.state.Players {
		side := entrants[seat].Start
		result.Entries[side] = contest.Entry{
			Name: m.names[seat], Side: fmt.Sprintf("start %d", side), Score: p.Score, Won: slices.Contains(m.state.Winners, p),
		}
	}
	return result
}
