// Package server connects a match of 3D soccer to agents and monitors, with the timing
// of the league's server.
package server

import (
	"cmp"
	"context"
	"io"
	"log/slog"
	"net"
	"sync"
	"time"

	"paddock/simcore/internal/contest"
	"paddock/simcore/internal/contest/soccer3d"
	"paddock/simcore/internal/contest/soccer3d/rules"
	"paddock/simcore/internal/serve/clock"
)

const (
	defaultAnswerTimeout = 5 * time.Second
	// backlog is how many newcomers or commands one cycle takes. The rest wait for the next.
	backlog = 256
	// maxCycleBytes is how many bytes a cycle takes from an agent, or from the
	// monitors together, so that a flood can neither slow the match nor swell its recording much.
	maxCycleBytes = 16 << 10
	// timerSlack is the most lost time that the clock makes up: enough for a late timer, and too
	// little for a burst of perceptions, which agents would have no time to answer.
	timerSlack = 2 * time.Millisecond
	// lastCycles are played after the end, so that agents and monitors learn of it.
	lastCycles = 10
)

// Loop says how cycles and agents' answers interlock.
type Loop int

const (
	// Asynchronous never waits. The answer to perception k first shows in k+2.
	Asynchronous Loop = iota
	// Synchronous takes one message from each agent in every cycle, with the same delay.
	Synchronous
	// Sequential is Synchronous without the delay: the answer to k shows in k+1.
	Sequential
)

// Config says how to serve a match.
type Config struct {
	Agents, Monitors net.Listener // Run closes them
	Loop             Loop
	AnswerTimeout    time.Duration // wall time to wait for an agent's answer; 0 means 5 s
	Log              io.Writer     // gets the monitor stream, a message a line; may be nil
	StopAtEnd        bool          // return once the game is over
	// AwaitTeams keeps to real time until the first kick-off, since agents start in real time.
	AwaitTeams bool
}

type server struct {
	Config
	host     *contest.Host
	game     *soccer3d.Game
	agents   agents
	monitors monitors
	input    soccer3d.Input
	lastCall int
}

// Run plays a fresh game on host until ctx ends. It leaves no goroutine behind.
func Run(ctx context.Context, host *contest.Host, game *soccer3d.Game, config Config) error {
	s := &server{Config: config, host: host, game: game}
	s.agents = agents{arrivals: make(chan *agent, backlog)}
	s.monitors = monitors{arrivals: make(chan *monitorConn, backlog), commands: make(chan []byte, backlog), stream: game.Stream(), log: config.Log}

	var listening sync.WaitGroup
	defer listening.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	listening.Go(func() { accept(ctx, config.Agents, s.agents.serve) })
	listening.Go(func() { accept(ctx, config.Monitors, s.monitors.serve) })

	host.Clock.SetCatchUp(timerSlack)
	game.Begin(host)
	for over := 0; over < lastCycles; {
		if err := s.cycle(ctx); err != nil {
			return err
		}
		if config.StopAtEnd && game.State().Mode == rules.GameOver {
			over++
		}
	}
	return nil
}

func (s *server) cycle(ctx context.Context) error {
	s.idle()
	if err := s.host.Wait(ctx, rules.Cycle); err != nil {
		return err
	}
	s.input = s.input[:0]
	if s.Loop == Asynchronous {
		s.agents.collectActions(&s.input)
	} else {
		s.agents.awaitActions(ctx, &s.input, s.host.Clock, cmp.Or(s.AnswerTimeout, defaultAnswerTimeout))
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if s.Loop != Sequential {
		s.agents.sendPerceptions(s.game) // they think about these while the physics runs
	}
	s.agents.collectJoins(&s.input)
	s.monitors.collect(&s.input)
	select {
	case action := <-s.host.Actions:
		s.input.Press(action)
	default:
	}
	if err := s.host.Step(s.input); err != nil {
		return err
	}
	s.agents.admit(s.game)
	if s.Loop == Sequential {
		s.agents.sendPerceptions(s.game)
	}
	s.monitors.broadcast(s.game)
	s.logCalls()
	return nil
}

// idle keeps a fast server from outrunning agents that are still starting, and one that
// runs flat out from spinning while nobody is connected and play is stopped.
func (s *server) idle() {
	mode, alone := s.game.State().Mode, len(s.agents.playing)+len(s.monitors.watching) == 0
	speed := s.host.Clock.Status().Speed
	gathering := s.AwaitTeams && !s.game.KickedOff() && speed > 1
	if gathering || alone && (mode == rules.BeforeKickOff || mode == rules.GameOver) && speed == clock.Max {
		time.Sleep(rules.Cycle)
	}
}

func (s *server) logCalls() {
	now := s.game.Snapshot()
	for _, call := range now.Calls {
		if call.Serial > s.lastCall {
			slog.Info("referee", "call", call.Text(now.Teams), "play_time", call.PlayTime, "left", now.Scores[0], "right", now.Scores[1])
			s.lastCall = call.Serial
		}
	}
}
