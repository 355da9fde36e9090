package seedcup

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	"paddock/simcore/internal/contest/seedcup/rules"
)

// maxActions is the most that one player could use in a round, with a speed item from every cell.
const maxActions = rules.MaxSpeed + rules.MaxSize*rules.MaxSize

// table holds one game's seats for network players, and passes their actions to the game's goroutine.
type table struct {
	opened time.Time
	full   chan struct{} // closed when the last seat is taken; seats is fixed from then on
	ready  chan struct{} // signals that no answer is outstanding

	mu        sync.Mutex
	seatCount int
	seats     []*seat
	actions   []byte // since the last round, in order of arrival, encoded as a step's input
}

// seat is a network player. Its table's mutex guards the fields that change.
type seat struct {
	table  *table
	number int
	name   string
	conn   *connection

	gone       bool // it will send nothing more
	dead       bool
	unanswered int  // maps that it has not answered
	answered   bool // since the last round
	actions    int  // likewise
	missed     int  // deadlines
}

func newTable(seatCount int) *table {
	t := &table{opened: time.Now(), full: make(chan struct{}), ready: make(chan struct{}, 1), seatCount: seatCount}
	if seatCount == 0 {
		close(t.full)
	}
	return t
}

// join gives conn a seat, and reports whether one was free.
func (t *table) join(conn *connection) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.seats) == t.seatCount {
		return false
	}
	s := &seat{table: t, number: len(t.seats), name: conn.name, conn: conn}
	conn.seat.Store(s)
	t.seats = append(t.seats, s)
	if len(t.seats) == t.seatCount {
		close(t.full)
	}
	return true
}

// vacate frees a seat, and reports whether it could: once all are taken, the game has begun.
func (t *table) vacate(s *seat) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.seats) == t.seatCount {
		return false
	}
	t.seats = slices.Delete(t.seats, s.number, s.number+1)
	for number, other := range t.seats {
		other.number = number
	}
	return true
}

// close refuses further players, and returns those who have a seat.
func (t *table) close() []*seat {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.seatCount = len(t.seats)
	return t.seats
}

func (t *table) act(s *seat, actions []rules.Action) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.seats) < t.seatCount {
		return
	}
	actions = actions[:min(len(actions), maxActions-s.actions)]
	t.actions = appendActions(t.actions, s.number, actions)
	s.actions += len(actions)
	s.unanswered, s.answered = max(s.unanswered-1, 0), true
	t.signalIfReady()
}

func (t *table) leave(s *seat) {
	t.mu.Lock()
	defer t.mu.Unlock()
	s.gone = true
	t.signalIfReady()
}

func (s *seat) awaited() bool { return s.unanswered > 0 && !s.gone && !s.dead }

func (t *table) signalIfReady() {
	if !slices.ContainsFunc(t.seats, (*seat).awaited) {
		select {
		case t.ready <- struct{}{}:
		default:
		}
	}
}

// expectAnswer notes that a map is about to go to s. With oneInFlight it returns false for a dead
// player who has not answered the last map, since rounds do not wait for dead players.
func (t *table) expectAnswer(s *seat, alive, oneInFlight bool) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	s.dead = !alive
	if oneInFlight && s.dead && s.unanswered > 0 {
		return false
	}
	s.unanswered++
	return true
}

// lags reports whether s has maps left to answer.
func (t *table) lags(s *seat) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return s.unanswered > 0
}

// awaitAnswers returns when every living player has answered all its maps, or at the deadline.
func (t *table) awaitAnswers(ctx context.Context, deadline <-chan struct{}) error {
	for t.waiting() {
		select {
		case <-t.ready:
		case <-deadline:
			t.giveUpWaiting()
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

func (t *table) waiting() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.ContainsFunc(t.seats, (*seat).awaited)
}

// giveUpWaiting keeps a silent player's count of unanswered maps, so that its late answer is not taken for
// the next one and it can catch up. One that did answer has merely skipped earlier maps.
func (t *table) giveUpWaiting() {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, s := range t.seats {
		if !s.awaited() {
			continue
		}
		if s.answered {
			s.unanswered = 0
			continue
		}
		s.missed++
		if s.missed == 1 {
			slog.Warn("a player missed the deadline; playing on without its answer", "name", s.name)
		}
	}
}

// takeActions appends the round's actions to input, and starts the next round's.
func (t *table) takeActions(input []byte) []byte {
	t.mu.Lock()
	defer t.mu.Unlock()
	input = append(input, t.actions...)
	t.actions = t.actions[:0]
	for _, s := range t.seats {
		s.actions, s.answered = 0, false
	}
	return input
}
