package stream

import (
	"context"
	"errors"
	"time"

	simproto "paddock/proto"
	"paddock/simcore/internal/serve/clock"
	"paddock/simcore/internal/sim/world"
)

// Mirror shows observers a world that runs on another goroutine. It has a world of its own, in which
// it puts the bodies where that one has them, so observers cannot affect the original.
type Mirror struct {
	*Hub
	frames chan mirrorFrame
	// The rest is that of the latest Show.
	original *world.World
	revision int
}

// mirrorFrame is the original after one tick.
type mirrorFrame struct {
	roster  *world.Roster // nil if it has not changed
	bodies  []world.BodyState
	charges []world.SetCharge
	time    time.Duration
}

// NewMirror takes over w, which must have the site and the models of the worlds to show.
func NewMirror(w *world.World, simClock *clock.Clock) *Mirror {
	m := &Mirror{frames: make(chan mirrorFrame)}
	m.Hub = newHub(w, simClock, DefaultOptions().PingTimeout, observersOnly{})
	return m
}

// Show passes on the present state of a world, and waits until the clock allows another tick, or ctx
// ends. Only one goroutine may call it at a time.
func (m *Mirror) Show(ctx context.Context, original *world.World) {
	frame := mirrorFrame{time: original.Time()}
	if original != m.original || original.Revision() != m.revision {
		frame.roster = new(original.Roster())
	}
	for _, r := range original.Robots() {
		body := world.BodyState{Pose: r.Pose, Contact: r.Contact, TimedOut: r.TimedOut()}
		if r.Goal != nil {
			body.Goal = new(r.Goal.Pose)
		}
		frame.bodies = append(frame.bodies, body)
		if r.Sensors().Battery != nil {
			frame.charges = append(frame.charges, world.SetCharge{Robot: r.ID, Charge: r.Charge()})
		}
	}
	for _, thing := range original.Things() {
		frame.bodies = append(frame.bodies, world.BodyState{Pose: thing.Now})
	}
	select {
	case m.frames <- frame:
		m.original, m.revision = original, original.Revision()
	case <-ctx.Done():
	case <-m.stopped:
	}
}

// Run serves observers until ctx ends. It closes every connection before it returns.
func (m *Mirror) Run(ctx context.Context) error {
	m.sockets.Go(func() { m.housekeep(m.updateObservers) })
	defer m.stop()
	for {
		select {
		case do := <-m.work:
			do()
		case <-ctx.Done():
			return ctx.Err()
		case frame := <-m.frames:
			if err := m.tick(func() error { return m.apply(frame) }); err != nil {
				return err
			}
			if frame.roster != nil {
				m.renewScans()
			}
			if err := m.clock.Wait(ctx, world.Tick, m.work); err != nil {
				return err
			}
			m.clock.EndTick() // or the wait for the next frame would count as work
		}
	}
}

func (m *Mirror) apply(frame mirrorFrame) error {
	if frame.roster != nil {
		m.listenersChanged = true
		if err := m.world.SetRoster(*frame.roster); err != nil {
			return err
		}
	}
	if err := m.world.SetPoses(frame.bodies, world.Tick); err != nil {
		return err
	}
	for _, charge := range frame.charges {
		if err := m.world.Apply(world.Input{SetCharge: &charge}); err != nil {
			return err
		}
	}
	m.world.StepSensorsOnly(frame.time)
	return nil
}

// renewScans gives observers scans of a new episode, even if its learner takes no step for long.
func (m *Mirror) renewScans() {
	for _, c := range m.connections {
		if o := c.observer; o != nil {
			o.step, o.scanAge = m.world.Steps(), scansMissing
			c.forgetScans()
		}
	}
}

// Session says that a mirror's robots have no controllers here.
func (*Mirror) Session(*world.Robot) SessionStatus { return SessionStatus{} }

// ErrMirror refuses whatever would change a mirror's world.
var ErrMirror = errors.New("this is simcore worlds, whose worlds only their own client can change: start a plain simcore for robots that join")

// observersOnly is the controlHandler of a mirror.
type observersOnly struct{ refuseControl }

func (observersOnly) handleControl(*connection, *simproto.ClientMessage) (*simproto.ServerMessage, error) {
	return nil, ErrMirror
}

// ErrorProto returns a refusal as the protocol carries it.
func ErrorProto(err error) *simproto.Error {
	return &simproto.Error{Code: errorCode(err), Message: explain(err)}
}
