package stream

import (
	"context"
	"errors"
	"time"

	simproto "paddock/proto"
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

// Replay plays a recording to observers. It is a [timeapi.Timeline].
type Replay struct {
	*Hub
	player Player
}

// NewReplay takes the player and its world over.
func NewReplay(player Player, simClock *clock.Clock) *Replay {
	r := &Replay{player: player}
	r.Hub = newHub(player.World(), simClock, DefaultOptions().PingTimeout, refuseControl{r})
	return r
}

// Run plays until ctx ends or the player fails, and pauses the clock at the recording's end.
// It closes every connection before it returns.
func (r *Replay) Run(ctx context.Context) error {
	r.sockets.Go(func() { r.housekeep(r.updateObservers) })
	defer r.stop()
	r.listenersChanged = true
	for {
		if err := r.clock.Wait(ctx, world.Tick, r.work); err != nil {
			return err
		}
		if err := r.tick(r.advance); err != nil {
			return err
		}
	}
}

func (r *Replay) advance() error {
	revision := r.world.Revision()
	err := r.player.Advance()
	if r.world.Revision() != revision {
		r.listenersChanged = true
	}
	if r.player.Ended() {
		r.clock.SetPaused(true)
	}
	return err
}

// State implements [timeapi.Timeline].
func (r *Replay) State() timeapi.Replay { return r.player.State() }

// Seek implements [timeapi.Timeline].
func (r *Replay) Seek(ctx context.Context, position float64) error {
	return r.Do(ctx, func(w *world.World) error {
		err := r.player.MoveTo(clock.FromSeconds(position))
		r.meter.Restart()
		r.listenersChanged = true
		for _, c := range r.connections {
			if o := c.observer; o != nil {
				o.step, o.scanAge = w.Steps(), scansMissing
				c.forgetScans()
			}
		}
		return err
	})
}

// Session says that a recording's robots have no controllers.
func (*Replay) Session(*world.Robot) SessionStatus { return SessionStatus{} }

// refuseControl is the controlHandler of a replay, in which no connection has a robot.
type refuseControl struct{ replay *Replay }

var errReplay = errors.New("this core plays a recording, which no robot can join: observe it, or start a live core")

func (refuseControl) prepare(context.Context, *simproto.ClientMessage, *uploads) (*simproto.ServerMessage, error) {
	return nil, nil
}
func (refuseControl) replied(*simproto.ServerMessage)      {}
func (refuseControl) disconnected(*connection, []*session) {}

func (rc refuseControl) handleControl(_ *connection, message *simproto.ClientMessage) (*simproto.ServerMessage, error) {
	switch body := message.Body.(type) {
	case *simproto.ClientMessage_Join, *simproto.ClientMessage_ResetRobots:
		return nil, errReplay
	case *simproto.ClientMessage_Commands:
		count := len(body.Commands.GetCommands())
		if count == 0 {
			return nil, nil
		}
		rc.replay.traffic.refusedCommands.Add(int64(count))
	case nil:
		return nil, errUnknownKind
	}
	return nil, world.Refuse(errNotYours, "%v", errReplay)
}
