package stream

import (
	"context"
	"crypto/rand"
	"runtime"
	"slices"
	"sync"
	"time"

	"paddock/simcore/internal/serve/clock"
	"paddock/simcore/internal/sim/world"
)

// Options set how a server treats its clients. Durations are wall time.
type Options struct {
	Lockstep bool
	// LockstepDeadline is how long a controller may hold time before it is dropped.
	LockstepDeadline time.Duration
	// PingTimeout is how long a connection may leave a ping unanswered.
	PingTimeout time.Duration
	// ParkFor is how long a robot waits for its controller to come back.
	ParkFor time.Duration
	// Judged is for a scenario, whose AfterStep ends the run. Time then runs on with no
	// controller, and also without lockstep it is no faster than real time while one is silent.
	Judged bool
	// Guided makes the robots that join the fleet later take orders instead of goals.
	Guided bool
	// AfterStep, if set, runs on the world's goroutine after each tick. An error ends Run.
	AfterStep func(*world.World) error
	// Starting, if set, keeps time to real time while it holds, for a program that is no controller. It runs on the world's goroutine.
	Starting func() bool
	// OnJoin, if set, runs on the world's goroutine when a controller has got a robot.
	OnJoin func(*world.Robot)
}

// DefaultOptions returns the settings that the manual gives.
func DefaultOptions() Options {
	return Options{LockstepDeadline: 10 * time.Second, PingTimeout: 15 * time.Second, ParkFor: 30 * time.Second}
}

// Live runs a world whose robots are driven by controllers.
type Live struct {
	*Hub
	options     Options
	unsubscribe func() // from the world's events

	sessions   map[int32]*session // of every robot, by its id
	parked     []*session
	models     map[string]int // how many robots of each have been added
	everJoined bool           // a controller has joined at some time
	limit      float64        // on the clock's speed
	governor   governor
	lastCheck  moment // of the latest housekeeping
	rates      rateWindow
	// describing lets one description be read at a time, which bounds the memory that they take.
	describing sync.Mutex
}

// NewLive takes the world over: from now on, reach it through Do.
func NewLive(w *world.World, simClock *clock.Clock, options Options) *Live {
	s := &Live{options: options, sessions: map[int32]*session{}, models: map[string]int{}, limit: clock.Max, governor: governor{limit: clock.Max}}
	s.Hub = newHub(w, simClock, options.PingTimeout, s)
	s.lockstep = options.Lockstep
	s.unsubscribe = w.Subscribe(s.onEvent)
	for _, r := range w.Robots() {
		s.onEvent(world.Event{Kind: world.Added, Robot: r})
	}
	return s
}

// Guided returns that option. Any goroutine may call it.
func (s *Live) Guided() bool { return s.options.Guided }

// Run steps the world until ctx ends or AfterStep fails. It closes every connection
// before it returns.
func (s *Live) Run(ctx context.Context) error {
	s.sockets.Go(func() { s.housekeep(s.checkWallTime) })
	defer s.stop()
	defer s.unsubscribe()
	for {
		if err := s.awaitTick(ctx); err != nil {
			return err
		}
		if err := s.step(); err != nil {
			return err
		}
	}
}

// awaitTick serves requests until both the controllers and the clock allow a tick.
func (s *Live) awaitTick(ctx context.Context) error {
	wait := s.clock.Sleep
	if runtime.GOMAXPROCS(0) == 1 { // Renderers leave one processor idle for Sleep, unless there is only one.
		wait = s.clock.Wait
	}
	for {
		s.clock.EndTick()
		if err := s.awaitControllers(ctx); err != nil {
			return err
		}
		s.limitSpeed()
		if err := wait(ctx, world.Tick, s.work); err != nil {
			return err
		}
		// A controller may have come or gone during the wait. A tick that Clock.Step asked
		// for then waits for the controllers. Any other is given up, or it might run during a pause.
		if !s.mustWait() {
			return nil
		}
		if s.clock.Status().Stepping {
			return s.awaitControllers(ctx)
		}
	}
}

func (s *Live) step() error {
	err := s.tick(func() error { s.world.Step(); return nil })
	if err == nil && s.options.AfterStep != nil {
		err = s.options.AfterStep(s.world)
	}
	return err
}

// checkWallTime does all that falls due by the wall clock.
func (s *Live) checkWallTime(now time.Time) {
	s.discountPause(now)
	s.expireParked(now)
	s.govern(now)
	s.enforceDeadlines(now)
	s.measureRates(now)
	s.updateObservers(now)
}

// moment is a point in both wall time and simulated time.
type moment struct {
	wall time.Time
	step int64
}

// discountPause moves every deadline on by the time since the last call, if that was spent paused.
func (s *Live) discountPause(now time.Time) {
	last, status := s.lastCheck, s.clock.Status()
	s.lastCheck = moment{now, s.world.Steps()}
	if !status.Paused || status.Stepping || last.step != s.world.Steps() || last.wall.IsZero() {
		return
	}
	paused := now.Sub(last.wall)
	for _, c := range s.connections {
		c.grant.since = c.grant.since.Add(min(paused, now.Sub(c.grant.since)))
	}
	for _, sess := range s.parked {
		if !sess.expires.IsZero() {
			sess.expires = sess.expires.Add(paused)
		}
	}
}

// StartNewRun changes the run's id and closes every connection. It must follow a reset of
// time, since clients discard packets from the past.
func (s *Live) StartNewRun() {
	s.runID = rand.Text()
	for _, c := range slices.Clone(s.connections) {
		c.close(closeRestart, errTimeReset.Error())
		s.release(c)
	}
	for _, f := range s.feeds {
		f.end(errTimeReset)
	}
}
