package server

import (
	"context"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"

	"paddock/simcore/internal/contest/soccer3d"
	"paddock/simcore/internal/contest/soccer3d/wire"
	"paddock/simcore/internal/serve/clock"
)

const (
	// inboxSize is how many of an agent's messages wait for the match. TCP holds back the rest.
	inboxSize = 64
	// initTimeout is how long a connection may stay open without asking to join.
	initTimeout = 30 * time.Second
)

// agent is a connection to the agent port.
type agent struct {
	*peer
	init  []byte
	inbox chan []byte // closed when the connection ends
	// inWorld is set before the first perception is sent. Earlier messages are dropped.
	inWorld atomic.Bool

	id  soccer3d.Agent
	log *slog.Logger
}

// agents are the agent port's connections. Only serve may run beside the other methods.
type agents struct {
	arrivals chan *agent
	lastID   soccer3d.Agent
	joining  []*agent // have asked in this cycle
	playing  []*agent
	buffer   []byte
}

func (as *agents) serve(p *peer) {
	_ = p.conn.SetReadDeadline(time.Now().Add(initTimeout)) // fails only when the read will too
	first, ok := p.read()
	_ = p.conn.SetReadDeadline(time.Time{})
	a := &agent{peer: p, init: first, inbox: make(chan []byte, inboxSize)}
	defer close(a.inbox)
	for ok = ok && forward(p, as.arrivals, a); ok; {
		var message []byte
		message, ok = p.read()
		if ok && a.inWorld.Load() {
			ok = forward(p, a.inbox, message)
		}
	}
}

// collectJoins adds the waiting newcomers to input.
func (as *agents) collectJoins(input *soccer3d.Input) {
	for range len(as.arrivals) {
		a := <-as.arrivals
		if a.hasEnded() { // it left while waiting, as in a pause; joining it would block its number for the restarted agent
			continue
		}
		as.lastID++
		a.id, a.log = as.lastID, slog.With("from", a.conn.RemoteAddr())
		if request, err := wire.ParseInit(string(a.init)); err == nil {
			a.log = slog.With("team", request.Team, "number", request.Number, "robot", request.Model)
		}
		input.Join(a.id, a.init)
		as.joining = append(as.joining, a)
	}
}

// admit acts on the game's answers to the newcomers. A refusal is a closed connection.
func (as *agents) admit(game *soccer3d.Game) {
	for _, a := range as.joining {
		if err := game.Refusal(a.id); err != nil {
			a.log.Warn("agent refused", "reason", err)
			a.hangUp()
			continue
		}
		a.log.Info("agent joined")
		as.playing = append(as.playing, a)
	}
	as.joining = nil
}

// collectActions adds the messages that have come, up to each agent's share, without waiting.
func (as *agents) collectActions(input *soccer3d.Input) {
	as.playing = slices.DeleteFunc(as.playing, func(a *agent) bool {
		for taken, start := 0, len(*input); taken < inboxSize && len(*input)-start < maxCycleBytes; taken++ {
			select {
			case message, open := <-a.inbox:
				if !a.addMessage(input, message, open) {
					return true
				}
			default:
				return false
			}
		}
		return false
	})
}

// awaitActions adds one message of each agent that has had a perception, and
// disconnects those who stay silent for too long.
func (as *agents) awaitActions(ctx context.Context, input *soccer3d.Input, matchClock *clock.Clock, timeout time.Duration) {
	waiting, stop := matchClock.WithTimeout(ctx, timeout)
	defer stop()
	as.playing = slices.DeleteFunc(as.playing, func(a *agent) bool {
		if !a.inWorld.Load() {
			return false
		}
		var message []byte
		var open bool
		select {
		case message, open = <-a.inbox:
		case <-waiting.Done():
			if len(a.inbox) > 0 { // another agent used up the time
				message, open = <-a.inbox
			} else if ctx.Err() == nil {
				a.log.Warn("agent is silent: answer every perception, if only with (syn)", "for", timeout)
			}
		}
		return !a.addMessage(input, message, open)
	})
}

// addMessage adds what was received from the inbox to input, and reports whether the agent stays.
func (a *agent) addMessage(input *soccer3d.Input, message []byte, open bool) bool {
	if open {
		input.Act(a.id, message)
		return true
	}
	input.Leave(a.id)
	a.hangUp()
	a.log.Info("agent left")
	return false
}

func (as *agents) sendPerceptions(game *soccer3d.Game) {
	for _, a := range as.playing {
		as.buffer = game.AppendPerception(as.buffer[:0], a.id)
		a.inWorld.Store(true)
		a.send(wire.Message(as.buffer))
	}
}
