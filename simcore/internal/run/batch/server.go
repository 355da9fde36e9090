package batch

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/gorilla/websocket"
	"google.golang.org/protobuf/proto"

	simproto "paddock/proto"
	"paddock/simcore/internal/format/worldfile"
	"paddock/simcore/internal/run/record"
	"paddock/simcore/internal/serve/api"
	"paddock/simcore/internal/serve/clock"
	"paddock/simcore/internal/serve/httpd"
	"paddock/simcore/internal/serve/stream"
	"paddock/simcore/internal/sim/world"
)

// Limits on all connections together.
const (
	MaxWorlds = 65_536
	// maxBodies counts robots and things.
	maxBodies = 500_000
	// maxReadingBytes is for one step.
	maxReadingBytes = 240 << 20
	// maxRequestBytes holds a command and a reset for each body.
	maxRequestBytes = 32 << 20
)

// Options are what the command line decides.
type Options struct {
	// People is the crowd of a client that names none.
	People int
	// Fleet patrols in each world.
	Fleet worldfile.Fleet
	// RecordFolder is where clients may record. Empty forbids it.
	RecordFolder string
}

// Server gives each connection a batch of worlds, and shows one world in the viewer.
type Server struct {
	base    *world.World // that all are forks of
	threads int
	options Options

	mirror  *stream.Mirror
	watched atomic.Pointer[instance]
	showing sync.Mutex // since the watched world may change while one is being shown

	mu       sync.Mutex
	used     usage
	stopping bool
	sockets  sync.WaitGroup
	lost     error // why a recording that no client asked to end was cut short
}

type usage struct{ worlds, bodies, bytes int }

// NewServer takes over base, which must have neither robots nor a crowd. The clock times the watched world.
func NewServer(base *world.World, simClock *clock.Clock, options Options) *Server {
	return &Server{base: base, threads: base.Threads(), options: options, mirror: stream.NewMirror(base, simClock)}
}

// Routes returns the viewer's, and the WebSocket of the worlds. Call it before Run.
func (s *Server) Routes() httpd.Routes {
	routes := api.Mirror(s.mirror)
	routes["GET "+simproto.WorldsPath] = s.serve
	return routes
}

// Run serves until ctx ends, which must also end the requests' contexts. It closes all recordings before it returns.
func (s *Server) Run(ctx context.Context) error {
	err := s.mirror.Run(ctx)
	if ctx.Err() == nil {
		return err
	}
	s.mu.Lock()
	s.stopping = true
	s.mu.Unlock()
	s.sockets.Wait()
	if s.lost != nil {
		return s.lost
	}
	return err
}

var upgrader = websocket.Upgrader{
	CheckOrigin: func(*http.Request) bool { return true }, // package httpd has checked it
	Error: func(w http.ResponseWriter, _ *http.Request, status int, reason error) {
		httpd.Error(w, status, reason.Error())
	},
}

// hijacker reaches the socket through the wrappers of package httpd, which the upgrader does not unwrap.
type hijacker struct{ http.ResponseWriter }

func (h hijacker) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	return http.NewResponseController(h.ResponseWriter).Hijack()
}

// serve sends no pings, since a learner reads nothing while it thinks. TCP's keep-alive finds a peer that has gone.
func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	stopping := s.stopping
	if !stopping {
		s.sockets.Add(1)
		defer s.sockets.Done()
	}
	s.mu.Unlock()
	if stopping {
		stream.Refuse(w, stream.ErrStopped)
		return
	}
	socket, err := upgrader.Upgrade(hijacker{w}, r, nil)
	if err != nil {
		return
	}
	defer socket.Close()
	defer context.AfterFunc(r.Context(), func() { _ = socket.Close() })()
	socket.SetReadLimit(maxRequestBytes)
	b := &batch{server: s}
	defer b.close()
	for err == nil {
		var frame []byte
		if _, frame, err = socket.ReadMessage(); err != nil {
			return
		}
		if frame, err = b.answer(r.Context(), frame); err == nil {
			err = socket.WriteMessage(websocket.BinaryMessage, frame)
		}
	}
}

// answer returns an encoded WorldsReply, which is valid until the next call.
func (b *batch) answer(ctx context.Context, frame []byte) ([]byte, error) {
	request, reply := &simproto.WorldsRequest{}, &simproto.WorldsReply{}
	err := proto.Unmarshal(frame, request)
	switch {
	case err != nil:
		err = fmt.Errorf("the frame is no WorldsRequest: %w", err)
	case (request.GetOpen() == nil) == (b.worlds == nil):
		err = errors.New("OpenWorlds must come first, and only once")
	case request.GetOpen() != nil:
		if err = b.open(ctx, request.GetOpen()); err == nil {
			reply.Body = &simproto.WorldsReply_Opened{Opened: b.describe()}
		}
	case request.GetStep() != nil:
		if err = b.step(ctx, request.GetStep()); err == nil {
			return b.reply, nil
		}
	case request.GetWatch() != nil:
		err = b.watch(ctx, request.GetWatch())
	case request.GetRecord() != nil:
		err = b.record(request.GetRecord())
	default:
		err = errors.New("the request is of no kind that this release knows: upgrade simcore")
	}
	if err != nil {
		reply.Body = &simproto.WorldsReply_Error{Error: stream.ErrorProto(err)}
	}
	return proto.Marshal(reply)
}

func (b *batch) open(ctx context.Context, request *simproto.OpenWorlds) error {
	config, err := b.server.newConfig(request)
	if err != nil {
		return err
	}
	if err := b.server.reserve(config, 1); err != nil {
		return err
	}
	b.config = config
	if err = b.start(ctx); err != nil {
		b.close()
	}
	return err
}

// reserve counts a batch against the limits, or with a sign of -1 gives its share back.
func (s *Server) reserve(c config, sign int) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	next, count := s.used, sign*c.count
	next.worlds += count
	next.bodies += count * (c.robots + c.people + s.options.Fleet.Size() + len(s.base.Setup().Things))
	next.bytes += sign * c.size
	switch {
	case next.worlds > MaxWorlds:
		return world.Refuse(world.ErrLimit, "simcore has %d worlds already, and the limit is %d: ask for fewer", s.used.worlds, MaxWorlds)
	case next.bodies > maxBodies:
		return world.Refuse(world.ErrLimit, "all worlds would have %d robots and things, and the limit is %d: ask for fewer", next.bodies, maxBodies)
	case next.bytes > maxReadingBytes:
		return world.Refuse(world.ErrLimit, "a step's readings would take %d MiB, and the limit is %d: ask for fewer worlds or sensors", next.bytes>>20, maxReadingBytes>>20)
	}
	s.used = next
	return nil
}

// close ends the worlds, and their recordings.
func (b *batch) close() {
	s := b.server
	b.unwatch()
	for i := range b.worlds {
		if err := b.worlds[i].stopRecording(); err != nil {
			slog.Error("a recording ended early", "error", err)
			s.mu.Lock()
			s.lost = err
			s.mu.Unlock()
		}
	}
	_ = s.reserve(b.config, -1) // less is always within the limits
	*b = batch{server: s}
}

func (b *batch) watch(ctx context.Context, request *simproto.WatchWorld) error {
	if request.World == nil {
		b.unwatch()
		return nil
	}
	w, err := b.world(*request.World)
	if err == nil {
		b.server.watched.Store(w)
		b.server.show(ctx, w)
	}
	return err
}

// unwatch leaves the viewer alone if it shows another connection's world.
func (b *batch) unwatch() {
	for i := range b.worlds {
		b.server.watched.CompareAndSwap(&b.worlds[i], nil)
	}
}

// show passes a world to the viewer, if it is the watched one.
func (s *Server) show(ctx context.Context, w *instance) {
	if s.watched.Load() == w {
		s.showing.Lock()
		defer s.showing.Unlock()
		s.mirror.Show(ctx, w.World)
	}
}

func (b *batch) record(request *simproto.RecordWorld) error {
	w, err := b.world(request.World)
	folder, name := b.server.options.RecordFolder, request.File
	switch {
	case err != nil:
		return err
	case name == "":
		return w.stopRecording()
	case folder == "":
		return errors.New("simcore has nowhere to record: give it a --record-folder")
	case !filepath.IsLocal(name) || filepath.Base(name) != name:
		return fmt.Errorf("%.80q is no plain file name: recordings go in simcore's --record-folder", name)
	case w.recorder != nil:
		return fmt.Errorf("world %d is being recorded already: end that first", request.World)
	}
	path := filepath.Join(folder, name)
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("%s exists: choose another name", path)
	}
	w.recorder, err = record.StartFleet(w.World, path, false)
	return err
}

func (w *instance) stopRecording() error {
	recorder := w.recorder
	if w.recorder = nil; recorder == nil {
		return nil
	}
	return recorder.Close()
}
