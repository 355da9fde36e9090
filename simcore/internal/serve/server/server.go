// Package server runs a world for its clients: both WebSocket protocols and the HTTP API.
//
// One goroutine, the one in Run, owns the world and everything here that is not marked
// otherwise. Sockets and handlers reach it through Server.work.
package server

import (
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"paddock/simcore/internal/serve/clock"
	"paddock/simcore/internal/serve/timeapi"
	"paddock/simcore/internal/sim/world"
)

// housekeepingPeriod is how often matters of wall time are seen to, also while simulated
// time stands still.
const housekeepingPeriod = 20 * time.Millisecond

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
	// AfterStep, if set, runs on the world's goroutine after each tick. An error ends Run.
	AfterStep func(*world.World) error
	// OnJoin, if set, runs on the world's goroutine when a controller has got a robot.
	OnJoin func(*world.Robot)
	// Timeline, if set, makes this a replay: routes that would change the world are refused.
	Timeline timeapi.Timeline
}

// DefaultOptions returns the settings that the manual gives.
func DefaultOptions() Options {
	return Options{LockstepDeadline: 10 * time.Second, PingTimeout: 15 * time.Second, ParkFor: 30 * time.Second}
}

// Server serves one world. Its exported methods may be called from any goroutine.
type Server struct {
	options Options
	clock   *clock.Clock
	mux     *http.ServeMux
	work    chan func()
	stopped chan struct{} // closed when Run takes no more work
	sockets sync.WaitGroup
	steps   atomic.Int64 // the world's, for other goroutines
	traffic traffic

	queuedBytes    atomic.Int64 // of memory, in all queues
	maxQueuedBytes int64
	warnedOfMemory time.Time

	world       *world.World
	unsubscribe func()       // from its events
	advance     func() error // the world, by one tick
	runID       string
	connections []*connection
	served      []*connection // those with packets in this tick
	dispatched  time.Time     // when the latest tick ended
	links       map[int32]*link
	parked      []*link
	models      map[string]int // how many of each have come
	relisten    bool           // who listens to which robot has changed
	attended    bool           // a controller has joined at some time
	realTime    bool           // the clock is limited to it
	housekept   moment
	rates       rateWindow
	roster      rosterCache
	maps        mapCache
}

// traffic counts what happened on all sockets. Any goroutine may use it.
type traffic struct {
	sentBytes, droppedPackets, refusedCommands atomic.Int64
	broadcasts, droppedBroadcasts              atomic.Int64
}

// New makes a server that takes the world over: from now on, reach it through Do.
func New(w *world.World, pace *clock.Clock, options Options) *Server {
	s := &Server{
		options: options, clock: pace, world: w, runID: rand.Text(),
		mux: http.NewServeMux(), work: make(chan func(), 1024), stopped: make(chan struct{}),
		links: map[int32]*link{}, models: map[string]int{}, maps: mapCache{}, maxQueuedBytes: maxQueuedBytes,
	}
	s.advance = func() error { w.Step(); return nil }
	s.unsubscribe = w.Subscribe(s.onEvent)
	for _, r := range w.Robots() {
		s.onEvent(world.Event{Kind: world.Added, Robot: r})
	}
	s.route()
	return s
}

// ServeHTTP answers every route. It leaves access control to package httpd.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.mux.ServeHTTP(w, r) }

// Run steps the world until ctx ends or AfterStep fails. It closes every connection
// before it returns.
func (s *Server) Run(ctx context.Context) error {
	s.sockets.Go(s.keepHouse)
	defer s.stop()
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
func (s *Server) awaitTick(ctx context.Context) error {
	for {
		s.clock.EndTick()
		if err := s.awaitControllers(ctx); err != nil {
			return err
		}
		s.limitSpeed()
		if err := s.clock.Wait(ctx, world.Tick, s.work); err != nil {
			return err
		}
		// A controller may have come or gone during the wait. A tick that was asked for by
		// number is then kept for later. Any other is given up, or it might run during a pause.
		if !s.mustWait() {
			return nil
		}
		if s.clock.Status().Stepping {
			return s.awaitControllers(ctx)
		}
	}
}

func (s *Server) step() error {
	if s.relisten {
		s.chooseListeners()
	}
	if err := s.advance(); err != nil {
		return err
	}
	ended := time.Now()
	s.steps.Store(s.world.Steps())
	for _, c := range s.connections {
		if s.queuePackets(c, ended) {
			s.served = append(s.served, c)
		}
	}
	s.dispatch(s.served, ended)
	clear(s.served)
	s.served = s.served[:0]
	s.limitMemory()
	for _, c := range s.connections {
		if c.observer != nil {
			c.queue.setGathered(c.observer.collectScans(s.world))
			s.limitMemory()
		}
	}
	if s.options.AfterStep != nil {
		return s.options.AfterStep(s.world)
	}
	return nil
}

// chooseListeners spares the world the sensors that nobody would get.
func (s *Server) chooseListeners() {
	s.relisten = false
	for _, r := range s.world.Robots() {
		r.Listen = 0
	}
	for _, c := range s.connections {
		for _, l := range c.links {
			l.robot.Listen |= l.listen
		}
		if c.observer != nil {
			for r := range c.observer.scanned(s.world) {
				r.Listen |= world.ListenToSensors
			}
		}
	}
}

func (s *Server) keepHouse() {
	ticker := time.NewTicker(housekeepingPeriod)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
		case <-s.stopped:
			return
		}
		_ = s.Do(context.Background(), func(*world.World) error {
			now := time.Now()
			s.discountPause(now)
			s.expireParked(now)
			s.enforceDeadlines(now)
			s.measureRates(now)
			s.updateObservers(now)
			return nil
		}) // it fails only when the server has stopped
	}
}

// moment is a point in both wall time and simulated time.
type moment struct {
	wall time.Time
	step int64
}

// discountPause moves every deadline on by the time since the last call, if that was spent paused.
func (s *Server) discountPause(now time.Time) {
	last, status := s.housekept, s.clock.Status()
	s.housekept = moment{now, s.world.Steps()}
	if !status.Paused || status.Stepping || last.step != s.world.Steps() || last.wall.IsZero() {
		return
	}
	paused := now.Sub(last.wall)
	for _, c := range s.connections {
		c.hold.since = c.hold.since.Add(min(paused, now.Sub(c.hold.since)))
	}
	for _, l := range s.parked {
		if !l.leaves.IsZero() {
			l.leaves = l.leaves.Add(paused)
		}
	}
}

func (s *Server) stop() {
	close(s.stopped)
	s.unsubscribe()
	for _, c := range s.connections {
		c.close(closeGoingAway, "the core is stopping")
	}
	s.sockets.Wait()
}

var errStopped = errors.New("the core is stopping")

// Do runs f between two ticks, also while time is paused, and returns its error. If ctx
// ends before f is under way, f may still run later.
func (s *Server) Do(ctx context.Context, f func(*world.World) error) error {
	result := make(chan error, 1)
	if !s.post(func() { result <- f(s.world) }) {
		return errStopped
	}
	select {
	case err := <-result:
		return err
	case <-s.stopped:
		return errStopped
	case <-ctx.Done():
		return ctx.Err()
	}
}

// post hands f to the world's goroutine without waiting for it to run.
func (s *Server) post(f func()) bool {
	select {
	case s.work <- f:
		return true
	case <-s.stopped:
		return false
	}
}
