package stream

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"runtime"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"

	"paddock/simcore/internal/serve/clock"
	"paddock/simcore/internal/sim/sensor"
	"paddock/simcore/internal/sim/world"
)

const (
	// waitingShots is how many of one camera's may wait to be rendered. Past it the oldest is dropped.
	waitingShots = 2
	// maxFeedBytes bounds the images that all feeds may hold, one each.
	maxFeedBytes = 1 << 30
	// slowReader is how long a frame may take to be written before the world no longer waits for its feed.
	slowReader = 100 * time.Millisecond
)

var (
	errClientLeft = errors.New("the client left")
	errRemoved    = errors.New("the robot was removed")
	errTimeReset  = errors.New("time was reset: connect again")
)

// feed sends one camera's frames over a socket of its own, so that they are in the way of no scan and no command.
// The tick only fills a shot. The feed's goroutine renders it once the frame before has gone out, so a slow reader costs no rendering.
type feed struct {
	robot  int32
	suite  *sensor.Suite
	camera *sensor.Camera

	shots, spares chan *sensor.Shot
	writingSince  atomic.Pointer[time.Time] // nil unless it is writing
	ctx           context.Context
	end           context.CancelCauseFunc
}

// newRenderers returns the scratch spaces that all of a core's images are made with. They leave a processor to the tick.
func newRenderers() chan *sensor.Renderer {
	renderers := make(chan *sensor.Renderer, max(runtime.GOMAXPROCS(0)-1, 1))
	for range cap(renderers) {
		renderers <- new(sensor.Renderer)
	}
	return renderers
}

// Render calls f with a renderer, once one is free. Any goroutine but the world's may call it.
func (h *Hub) Render(ctx context.Context, f func(*sensor.Renderer)) error {
	select {
	case renderer := <-h.renderers:
		defer func() { h.renderers <- renderer }()
		f(renderer)
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// LogWarnings says what has gone wrong in rendering a camera's images.
func LogWarnings(camera *sensor.Camera) {
	for _, warning := range camera.NewWarnings() {
		slog.Warn(warning)
	}
}

// FindRobot returns the robot with an id, or else with that name.
func FindRobot(w *world.World, key string) (*world.Robot, error) {
	if id, err := strconv.ParseInt(key, 10, 32); err == nil && w.Robot(int32(id)) != nil {
		return w.Robot(int32(id)), nil
	}
	if r := w.RobotNamed(key); r != nil {
		return r, nil
	}
	return nil, world.Refuse(world.ErrNotFound, "there is no robot with the id or name %q", key)
}

// FindCamera returns one of a robot's.
func FindCamera(w *world.World, robot, name string) (*world.Robot, *sensor.Camera, error) {
	r, err := FindRobot(w, robot)
	if err != nil {
		return nil, nil, err
	}
	camera, err := r.Sensors().Camera(name)
	if err != nil {
		return nil, nil, world.Refuse(world.ErrNotFound, "%v", err)
	}
	return r, camera, nil
}

// ServeFrames answers the handshake for a camera's frames, and returns when the connection ends.
func (h *Hub) ServeFrames(w http.ResponseWriter, r *http.Request) {
	f := &feed{shots: make(chan *sensor.Shot, waitingShots), spares: make(chan *sensor.Shot, waitingShots+2)}
	f.ctx, f.end = context.WithCancelCause(context.Background())
	defer f.end(errClientLeft)
	if err := h.Do(context.Background(), func(*world.World) error { return h.addFeed(f, r.FormValue("robot"), r.FormValue("camera")) }); err != nil {
		Refuse(w, err)
		return
	}
	socket, err := upgrader.Upgrade(hijacker{ResponseWriter: w}, r, nil)
	if err != nil {
		return
	}
	socket.SetReadLimit(1)
	go func() {
		_, _, _ = socket.NextReader() // It answers pings. Any message ends the feed, as the client's leaving does.
		f.end(errClientLeft)
	}()
	// This alone closes the socket, so that the reason always goes out first.
	context.AfterFunc(f.ctx, func() {
		cause, code := context.Cause(f.ctx), closeNormal
		switch {
		case errors.Is(cause, ErrStopped):
			code = closeGoingAway
		case errors.Is(cause, errTimeReset):
			code = closeRestart
		}
		goodbye := websocket.FormatCloseMessage(code, cause.Error())
		_ = socket.WriteControl(websocket.CloseMessage, goodbye, time.Now().Add(closeGrace)) // it may be gone
		_ = socket.Close()
	})
	f.run(h, socket)
}

func (h *Hub) addFeed(f *feed, robot, camera string) error {
	r, found, err := FindCamera(h.world, robot, camera)
	if err != nil {
		return err
	}
	h.feeds = slices.DeleteFunc(h.feeds, func(other *feed) bool { return other.ctx.Err() != nil }) // In a pause, no tick does.
	bytes := found.Bytes()
	for _, other := range h.feeds {
		bytes += other.camera.Bytes()
	}
	if bytes > maxFeedBytes {
		return world.Refuse(world.ErrLimit, "the images that are being watched are past the limit of %d bytes together: use fewer or smaller ones", maxFeedBytes)
	}
	f.robot, f.suite, f.camera = r.ID, r.Sensors(), found
	h.feeds = append(h.feeds, f)
	return nil
}

// endFeedsOf does not wait for the next tick, by which another robot may have that id.
func (h *Hub) endFeedsOf(r *world.Robot) {
	for _, f := range h.feeds {
		if f.robot == r.ID {
			f.end(errRemoved)
		}
	}
}

func (f *feed) run(h *Hub, socket *websocket.Conn) {
	var frame []byte
	for {
		select {
		case <-f.ctx.Done():
			return
		case shot := <-f.shots:
			if h.Render(f.ctx, func(r *sensor.Renderer) { frame = r.AppendFrame(frame[:0], shot) }) != nil {
				return
			}
			f.spares <- shot
			LogWarnings(f.camera)
		}
		f.writingSince.Store(new(time.Now()))
		if socket.WriteMessage(websocket.BinaryMessage, frame) != nil {
			return
		}
		f.writingSince.Store(nil)
		h.traffic.sentBytes.Add(int64(len(frame)))
		h.traffic.frames.Add(1)
	}
}

// exposeFrames gives a shot to each feed whose camera has fired in this tick.
func (h *Hub) exposeFrames() {
	h.feeds = slices.DeleteFunc(h.feeds, func(f *feed) bool {
		r := h.world.Robot(f.robot)
		switch {
		case r == nil || r.Sensors() != f.suite:
			f.end(errRemoved)
		case r.Fired&sensor.Other(f.camera.Index()) != 0:
			var shot *sensor.Shot
			select {
			case shot = <-f.spares:
			default:
				shot = new(sensor.Shot)
			}
			h.world.Expose(shot, r, f.camera)
			h.offer(f, shot)
		}
		return f.ctx.Err() != nil
	})
}

// offer never waits at a speed that was asked for by its figure. The other speeds and lockstep mean as fast as all can keep up, so
// there it waits for the rendering, though not for a slow reader.
func (h *Hub) offer(f *feed, shot *sensor.Shot) {
	if len(f.shots) == waitingShots {
		status := h.clock.Status()
		waits := h.lockstep || status.Stepping || status.Speed == clock.Auto || status.Speed == clock.Max
		for waits && !f.isSlow() && f.ctx.Err() == nil {
			select {
			case f.shots <- shot:
				return
			case <-time.After(slowReader / 10):
			}
		}
		select {
		case oldest := <-f.shots:
			f.spares <- oldest
			h.noteDroppedFrame(f)
		default:
		}
	}
	f.shots <- shot
}

func (f *feed) isSlow() bool {
	since := f.writingSince.Load()
	return since != nil && time.Since(*since) > slowReader
}

func (h *Hub) noteDroppedFrame(f *feed) {
	// The first frames may wait for the map's tree and its textures, which is no reason to warn.
	const forgiven = 100
	if h.traffic.droppedFrames.Add(1) > forgiven && f.writingSince.Load() == nil && time.Since(h.warnedOfFrames) > time.Minute {
		h.warnedOfFrames = time.Now()
		slog.Warn("cameras lose frames, since rendering cannot keep up: use --speed auto, or fewer or smaller images", "camera", f.camera.Name)
	}
}
