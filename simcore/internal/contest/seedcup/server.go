package seedcup

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"slices"
	"sync"
	"time"

	"paddock/simcore/internal/contest"
	"paddock/simcore/internal/contest/seedcup/rules"
	"paddock/simcore/internal/contest/seedcup/wire"
)

// Options say how a Server plays, beyond what config.json holds.
type Options struct {
	Bots int // built-in players; they take the last seats
	// Lockstep holds each round until all living players have answered, or for Deadline.
	Lockstep bool
	Deadline time.Duration
	// SwapSides moves the players, known by name, round the starts from match to match.
	// Otherwise starts go by the order of joining.
	SwapSides bool
}

// Server seats players who connect, and plays game after game. Play and Close belong to one goroutine.
type Server struct {
	config   Config
	options  Options
	listener *net.TCPListener // nil if bots take every seat
	lobby    lobby
	nextIDs  rules.IDs
	roster   []string // names, in the order of their first game
	// resultError is the latest failure to write result_path.
	resultError error

	accepting sync.WaitGroup
	clients   sync.WaitGroup
}

// Listen opens the first game to players at address.
func Listen(address string, config Config, options Options) (*Server, error) {
	s := &Server{config: config, options: options, lobby: lobby{seatCount: config.Players - options.Bots}}
	s.lobby.openTable()
	if options.Bots == config.Players {
		return s, nil
	}
	listener, err := contest.Listen(address)
	if err != nil {
		return nil, fmt.Errorf("cannot listen for players: %w", err)
	}
	s.listener = listener
	s.accepting.Go(s.accept)
	return s, nil
}

// Close refuses new players. Unless ctx ends, it lets those of finished games read to the end.
func (s *Server) Close(ctx context.Context) {
	if s.listener != nil {
		s.listener.Close()
	}
	s.accepting.Wait()
	s.lobby.close()
	defer context.AfterFunc(ctx, s.lobby.closeFinished)()
	s.clients.Wait()
}

// ResultError says that a game's result could not be written, which does not stop play.
func (s *Server) ResultError() error { return s.resultError }

func (s *Server) awaitPlayers(ctx context.Context, host *contest.Host) (*table, error) {
	t := s.lobby.table.Load()
	if s.listener != nil {
		slog.Info("waiting for players", "address", s.listener.Addr(), "players", s.lobby.seatCount)
		host.Announce(fmt.Sprintf("The next game starts once its players have connected to %s. It needs %d.",
			s.listener.Addr(), s.lobby.seatCount))
	}
	select {
	case <-t.full:
		return t, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (s *Server) accept() {
	for {
		socket, err := s.listener.AcceptTCP()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil { // such as running out of file descriptors, which passes
			slog.Warn("cannot accept a player", "cause", err)
			time.Sleep(time.Second)
			continue
		}
		conn := newConnection(socket)
		s.lobby.enter(conn)
		s.clients.Go(func() { s.serve(conn) })
	}
}

// serve follows one connection, which can play one game. As in the original, a client
// without a seat hears nothing, and a player that leaves during a game stays on the board.
func (s *Server) serve(conn *connection) {
	defer conn.socket.Close()
	refused := false
	err := conn.read(func(request wire.Request) {
		switch mine := conn.seat.Load(); {
		case mine != nil && !request.Join:
			mine.table.act(mine, request.Actions)
		case mine != nil || !request.Join: // out of turn
		case !slices.Contains(s.config.BlackList, request.Name):
			s.lobby.join(conn, request.Name)
		case !refused:
			refused = true
			conn.log.Warn("refusing a player whose name is on black_list", "name", request.Name)
		}
	})
	mine := s.lobby.withdraw(conn)
	if mine == nil {
		return
	}
	if mine.table == s.lobby.table.Load() && !errors.Is(err, net.ErrClosed) {
		conn.log.Warn("a player has stopped sending, and stays on the board", "name", mine.name)
	}
	mine.table.leave(mine)
	if !hungUp(err) { // one that closed only its own half still gets its maps
		conn.socket.Close()
	}
	<-conn.sent
}
