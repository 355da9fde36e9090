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

// table is where one game's outside players meet its goroutine: they take seats and leave actions.
type table struct {
	opened time.Time
	full   chan struct{} // closed when the last seat is taken; seats is fixed from then on
	ready  chan struct{} // signals that no answer is outstanding

	mu      sync.Mutex
	places  int
	seats   []*seat
	actions []byte // since the last round, in order of arrival, encoded as a step's input
}

// seat is an outside player. Its table's mutex guards the fields that change.
type seat struct {
	table  *table
	number int
	name   string
	conn   *connection

	gone     bool // it will send nothing more
	dead     bool
	owed     int  // maps that it has not answered
	answered bool // since the last round
	actions  int  // likewise
	missed   int  // deadlines
}

func newTable(places int) *table {
	t := &table{opened: time.Now(), full: make(chan struct{}), ready: make(chan struct{}, 1), places: places}
	if places == 0 {
		close(t.full)
	}
	return t
}

// join gives conn a seat, and reports whether one was free.
func (t *table) join(conn *connection) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.seats) == t.places {
		return false
	}
	s := &seat{table: t, number: len(t.seats), name: conn.name, conn: conn}
	conn.seat.Store(s)
	if t.seats = append(t.seats, s); len(t.seats) == t.places {
		close(t.full)
	}
	return true
}

// vacate frees a seat, and reports whether it could: once all are taken, the game has begun.
func (t *table) vacate(s *seat) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.seats) == t.places {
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
	t.places = len(t.seats)
	return t.seats
}

func (t *table) act(s *seat, actions []rules.Action) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.seats) < t.places {
		return
	}
	actions = actions[:min(len(actions), maxActions-s.actions)]
	t.actions = appendActions(t.actions, s.number, actions)
	s.actions += len(actions)
	s.owed, s.answered = max(s.owed-1, 0), true
	t.signalIfReady()
}

func (t *table) leave(s *seat) {
	t.mu.Lock()
	defer t.mu.Unlock()
	s.gone = true
	t.signalIfReady()
}

func (s *seat) awaited() bool { return s.owed > 0 && !s.gone && !s.dead }

func (t *table) signalIfReady() {
	if !slices.ContainsFunc(t.seats, (*seat).awaited) {
		select {
		case t.ready <- struct{}{}:
		default:
		}
	}
}

// expectAnswer notes that a map is about to go to s. It declines, if asked to keep one
// packet in flight, for a dead player who is still busy: nothing waits for the dead.
func (t *table) expectAnswer(s *seat, alive, oneInFlight bool) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	s.dead = !alive
	if oneInFlight && s.dead && s.owed > 0 {
		return false
	}
	s.owed++
	return true
}

// lags reports whether s has maps left to answer.
func (t *table) lags(s *seat) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return s.owed > 0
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

// giveUpWaiting leaves a silent player in debt, so that its late answer is not taken for
// the next one and it can catch up. One that did answer has merely skipped earlier maps.
func (t *table) giveUpWaiting() {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, s := range t.seats {
		if !s.awaited() {
			continue
		}
		if s.answered {
			s.owed = 0
		} else if s.missed++; s.missed == 1 {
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
