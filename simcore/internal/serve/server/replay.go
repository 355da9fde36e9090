package server

import (
	"context"
	"errors"
	"time"

	"paddock/internal/rosconv"
	"paddock/simcore/internal/serve/clock"
	"paddock/simcore/internal/serve/timeapi"
	"paddock/simcore/internal/sim/world"
)

// Player moves a world through a recording. Only State is called off the world's goroutine.
type Player interface {
	World() *world.World
	State() timeapi.Replay
	// Advance takes the place of the world's Step. Like MoveTo it may replace every robot with no event.
	Advance() error
	MoveTo(time.Duration) error
	Ended() bool
}

var errReplay = errors.New("this core plays a recording, which no robot can join: observe it, or start a live core")

// NewReplay makes a server for observers of a recording. It pauses the clock at the end.
func NewReplay(player Player, pace *clock.Clock) *Server {
	options, timeline := DefaultOptions(), &playerTimeline{Player: player}
	options.Timeline = timeline
	s := New(player.World(), pace, options)
	// A seek passes events of robots that have no link, and no robot has an owner to tell.
	s.unsubscribe()
	s.advance, timeline.server = func() error { return s.play(player) }, s
	return s
}

func (s *Server) play(player Player) error {
	revision := s.world.Revision()
	err := player.Advance()
	if s.world.Revision() != revision {
		s.relink()
	}
	if player.Ended() {
		s.clock.SetPaused(true)
	}
	return err
}

// relink follows a world whose robots may all be new ones.
func (s *Server) relink() {
	clear(s.links)
	for _, r := range s.world.Robots() {
		s.links[r.ID] = &link{robot: r, named: true}
	}
	s.relisten = true
}

// playerTimeline is a player as the API sees it.
type playerTimeline struct {
	Player
	server *Server
}

func (t *playerTimeline) Seek(ctx context.Context, position float64) error {
	s := t.server
	return s.Do(ctx, func(w *world.World) error {
		err := t.MoveTo(rosconv.Seconds(position))
		s.relink()
		for _, c := range s.connections {
			if o := c.observer; o != nil {
				o.step, o.scanAge = w.Steps(), scansMissing
				c.forgetScans()
			}
		}
		return err
	})
}
