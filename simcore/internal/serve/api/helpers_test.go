package api

import (
	"log/slog"
	"testing"

	"go.uber.org/goleak"

	simproto "paddock/proto"
	"paddock/proto/client"
	"paddock/simcore/internal/serve/clock"
	"paddock/simcore/internal/serve/httpd"
	"paddock/simcore/internal/serve/servetest"
	"paddock/simcore/internal/serve/stream"
	"paddock/simcore/internal/sim/world"
)

func TestMain(m *testing.M) {
	slog.SetDefault(slog.New(slog.DiscardHandler))
	goleak.VerifyTestMain(m)
}

// testCore is a live world or a replay on a real socket.
type testCore struct {
	core
	*servetest.Client
	routes httpd.Routes
}

func start(t *testing.T) *testCore { return startWith(t, servetest.NewWorld(t)) }

func startWith(t *testing.T, w *world.World) *testCore {
	live := stream.NewLive(w, clock.New(1), stream.DefaultOptions())
	routes := Live(live)
	return &testCore{live, servetest.Start(t, routes.Handler(), live.Run), routes}
}

func startReplay(t *testing.T, player stream.Player) *testCore {
	replay := stream.NewReplay(player, clock.New(1))
	routes := Replay(replay)
	return &testCore{replay, servetest.Start(t, routes.Handler(), replay.Run), routes}
}

func (c *testCore) robots() []robotJSON { return call[[]robotJSON](c, "GET", "/api/v1/robots", "") }

func (c *testCore) now() statusJSON { return call[statusJSON](c, "GET", "/api/v1/status", "") }

var must = servetest.Must

func call[T any](c *testCore, method, path, body string) T {
	c.T.Helper()
	return servetest.Call[T](c.Client, method, path, body)
}

func await[T any](c *testCore, conn *client.Conn, get func(*simproto.ServerMessage) *T) *T {
	c.T.Helper()
	return servetest.Await(c.Client, conn, get)
}
