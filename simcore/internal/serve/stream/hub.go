// Package stream runs a world for its WebSocket clients. A [Hub] has what every core needs:
// sockets, queues and observers. [Live] adds controllers, their sessions and lockstep, and
// [Replay] adds a recording to play.
//
// One goroutine, the one in Run, owns the world and everything here that is not marked
// otherwise. Other goroutines reach it through [Hub.Do].
package stream

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	simproto "paddock/proto"
	"paddock/simcore/internal/serve/clock"
	"paddock/simcore/internal/sim/sensor"
	simtraffic "paddock/simcore/internal/sim/traffic"
	"paddock/simcore/internal/sim/world"
)

// housekeepingPeriod is how often deadlines are checked and observers updated. It is wall time,
// so that both go on while simulated time stands still.
const housekeepingPeriod = 20 * time.Millisecond

// Hub connects a world to sockets.
type Hub struct {
	uploaded atomic.Int64 // bytes, over all connections

	clock       *clock.Clock
	pingTimeout time.Duration
	lockstep    bool // as Welcome and the status announce it
	control     controlHandler
	work        chan func()
	stopped     chan struct{} // closed when Run takes no more work
	sockets     sync.WaitGroup
	steps       atomic.Int64 // the world's, for other goroutines
	traffic     traffic

	queuedBytes    atomic.Int64 // of memory, in all queues
	maxQueuedBytes int64
	warnedOfMemory time.Time

	renderers      chan *sensor.Renderer
	feeds          []*feed
	warnedOfFrames time.Time

	world            *world.World
	meter            *simtraffic.Meter
	runID            string
	connections      []*connection
	served           []*connection // those with packets in this tick
	dispatched       time.Time     // when the latest tick ended
	listenersChanged bool          // who listens to which robot has changed
	roster           rosterCache
}

// controlHandler answers the requests that are about controlling robots.
type controlHandler interface {
	// prepare does a request's slow work beforehand, on the connection's reader. A reply or an error settles the request.
	prepare(context.Context, *simproto.ClientMessage, *uploads) (*simproto.ServerMessage, error)
	// handleControl carries out a request, and returns its reply if it has one.
	handleControl(*connection, *simproto.ClientMessage) (*simproto.ServerMessage, error)
	// replied is called once that reply is queued.
	replied(*simproto.ServerMessage)
	// disconnected takes over the sessions of a connection that has ended.
	disconnected(*connection, []*session)
}

// traffic counts what happened on all sockets. Any goroutine may use it.
type traffic struct {
	sentBytes, droppedPackets, refusedCommands atomic.Int64
	frames, droppedFrames                      atomic.Int64
	broadcasts, droppedBroadcasts              atomic.Int64
}

func newHub(w *world.World, simClock *clock.Clock, pingTimeout time.Duration, control controlHandler) *Hub {
	return &Hub{
		world: w, meter: simtraffic.NewMeter(w), clock: simClock, pingTimeout: pingTimeout, control: control, runID: rand.Text(),
		work: make(chan func(), 1024), stopped: make(chan struct{}), maxQueuedBytes: maxQueuedBytes, renderers: newRenderers(),
	}
}

// World returns the world. Outside Do, use only those of its methods that any goroutine may call.
func (h *Hub) World() *world.World { return h.world }

// Meter returns what measures how the robots get on. Use it only within Do.
func (h *Hub) Meter() *simtraffic.Meter { return h.meter }

// Clock returns the clock that times the ticks. Any goroutine may call it.
func (h *Hub) Clock() *clock.Clock { return h.clock }

// Stopped returns a channel that closes when Run takes no more work. Any goroutine may call it.
func (h *Hub) Stopped() <-chan struct{} { return h.stopped }

// tick moves the world on with advance, and queues what the sensors measured.
func (h *Hub) tick(advance func() error) error {
	if h.listenersChanged {
		h.chooseListeners()
	}
	if err := advance(); err != nil {
		return err
	}
	h.meter.Observe()
	ended := time.Now()
	h.steps.Store(h.world.Steps())
	for _, c := range h.connections {
		if h.queuePackets(c, ended) {
			h.served = append(h.served, c)
		}
	}
	h.dispatch(h.served, ended)
	clear(h.served)
	h.served = h.served[:0]
	h.exposeFrames()
	h.limitMemory()
	for _, c := range h.connections {
		if c.observer != nil {
			c.queue.setScanBytes(c.observer.collectScans(h.world))
			h.limitMemory()
		}
	}
	return nil
}

// chooseListeners tells the world which robots have a listener, so that it skips the sensors of the rest.
func (h *Hub) chooseListeners() {
	h.listenersChanged = false
	for _, r := range h.world.Robots() {
		r.Listen, r.Muted = 0, sensor.Others
	}
	for _, c := range h.connections {
		for _, sess := range c.sessions {
			sess.robot.Listen |= sess.listen
			sess.robot.Muted = sess.muted
		}
		if c.observer != nil {
			for r := range c.observer.scanned(h.world) {
				r.Listen |= world.ListenToSensors
			}
		}
	}
}

// housekeep runs task on the world's goroutine in every housekeepingPeriod, until the hub stops.
func (h *Hub) housekeep(task func(now time.Time)) {
	ticker := time.NewTicker(housekeepingPeriod)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
		case <-h.stopped:
			return
		}
		_ = h.Do(context.Background(), func(*world.World) error {
			task(time.Now())
			return nil
		}) // it fails only when the hub has stopped
	}
}

// release removes a connection that has ended. It may be called twice.
func (h *Hub) release(c *connection) {
	i := slices.Index(h.connections, c)
	if i < 0 {
		return
	}
	h.connections = slices.Delete(h.connections, i, i+1)
	h.listenersChanged = true
	sessions := c.sessions
	c.sessions, c.released = nil, true
	c.queue.discard()
	h.control.disconnected(c, sessions)
}

func (h *Hub) stop() {
	close(h.stopped)
	for _, c := range h.connections {
		c.close(closeGoingAway, "the core is stopping")
	}
	for _, f := range h.feeds {
		f.end(ErrStopped)
	}
	h.sockets.Wait()
}

// ErrStopped is the error of Do once Run has ended.
var ErrStopped = errors.New("the core is stopping")

// Do runs f between two ticks, also while time is paused, and returns its error. Any goroutine
// but the world's may call it. If ctx ends before f is under way, f may still run later.
func (h *Hub) Do(ctx context.Context, f func(*world.World) error) error {
	result := make(chan error, 1)
	if !h.post(func() { result <- f(h.world) }) {
		return ErrStopped
	}
	select {
	case err := <-result:
		return err
	case <-h.stopped:
		return ErrStopped
	case <-ctx.Done():
		return ctx.Err()
	}
}

// post hands f to the world's goroutine without waiting for it to run.
func (h *Hub) post(f func()) bool {
	defer h.clock.Wake()
	return h.postForTick(f)
}

// postForTick is post for work that may wait until the next tick or housekeeping, which spares a wake-up.
func (h *Hub) postForTick(f func()) bool {
	select {
	case h.work <- f:
		return true
	default:
		h.clock.Wake()
	}
	select {
	case h.work <- f:
		return true
	case <-h.stopped:
		return false
	}
}
