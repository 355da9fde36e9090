package server

import (
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"go.uber.org/goleak"
	"google.golang.org/protobuf/proto"

	"paddock/internal/testenv"
	simproto "paddock/proto"
	"paddock/proto/client"
	"paddock/simcore/internal/serve/clock"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/scene"
	"paddock/simcore/internal/sim/site"
	"paddock/simcore/internal/sim/world"
)

// logs collects what all servers log.
var logs lockedText

type lockedText struct {
	sync.Mutex
	text strings.Builder
}

func (l *lockedText) Write(data []byte) (int, error) {
	l.Lock()
	defer l.Unlock()
	return l.text.Write(data)
}

func awaitLog(t *testing.T, words ...string) {
	t.Helper()
	testenv.Eventually(t, "a log line with "+strings.Join(words, " and "), func() bool {
		logs.Lock()
		defer logs.Unlock()
	lines:
		for line := range strings.Lines(logs.text.String()) {
			for _, word := range words {
				if !strings.Contains(line, word) {
					continue lines
				}
			}
			return true
		}
		return false
	})
}

func TestMain(m *testing.M) {
	slog.SetDefault(slog.New(slog.NewTextHandler(&logs, nil)))
	goleak.VerifyTestMain(m)
}

// room is 10 by 10 m inside, round the origin.
var room = sync.OnceValue(func() *scene.Map {
	var triangles []geom.Triangle
	for _, box := range [][6]float64{{-6, -6, -0.1, 6, 6, 0}, {-6, -6, 0, -5, 6, 2}, {5, -6, 0, 6, 6, 2}, {-6, -6, 0, 6, -5, 2}, {-6, 5, 0, 6, 6, 2}} {
		triangles = scene.AppendBox(triangles, geom.Vec3{X: box[0], Y: box[1], Z: box[2]}, geom.Vec3{X: box[3], Y: box[4], Z: box[5]})
	}
	m, _ := scene.FromTriangles("room", triangles)
	return m
})

// core is a server on a real socket.
type core struct {
	*Server
	t       *testing.T
	ctx     context.Context
	address string
}

func newWorld(t testing.TB) *world.World {
	t.Helper()
	low := model.Default()
	low.Name, low.Body.Height, low.Lidars[0].Mount.Z = "low", 0.15, 0.1
	low.Lidars[0].Rate = 15
	setup := world.Setup{Models: []*model.Model{model.Default(), low}, Places: []world.Place{{Name: "dock", Pose: geom.Pose{X: -3, Y: -3, Theta: 1}}}}
	w, err := world.New(site.New(room()), setup, 1)
	must(t, err)
	t.Cleanup(w.Close)
	return w
}

func start(t *testing.T, speed float64, change func(*Options)) *core {
	t.Helper()
	return startWith(t, newWorld(t), speed, change)
}

func startWith(t *testing.T, w *world.World, speed float64, change func(*Options)) *core {
	options := DefaultOptions()
	options.LockstepDeadline = testenv.Patience
	if change != nil {
		change(&options)
	}
	s := New(w, clock.New(speed), options)
	web := httptest.NewServer(s)
	ctx, stop := context.WithTimeout(context.Background(), 2*testenv.Patience)
	var running sync.WaitGroup
	running.Go(func() { _ = s.Run(ctx) })
	t.Cleanup(func() {
		stop()
		running.Wait()
		web.Close()
	})
	return &core{Server: s, t: t, ctx: ctx, address: web.Listener.Addr().String()}
}

func inLockstep(o *Options) { o.Lockstep = true }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (c *core) dial(host string) *client.Conn {
	c.t.Helper()
	conn, err := client.Dial(c.ctx, c.address, client.Options{Host: host})
	must(c.t, err)
	c.t.Cleanup(conn.Close)
	return conn
}

func (c *core) join(conn *client.Conn, request *simproto.Join) *simproto.Joined {
	c.t.Helper()
	joined, err := conn.Join(c.ctx, request)
	must(c.t, err)
	return joined
}

func at(x, y float64) *simproto.Pose { return &simproto.Pose{X: x, Y: y} }

// await reads until a message has the part that get picks.
func await[T any](c *core, conn *client.Conn, get func(*simproto.ServerMessage) *T) *T {
	c.t.Helper()
	for {
		message, err := conn.Next(c.ctx)
		must(c.t, err)
		if part := get(message); part != nil {
			return part
		}
	}
}

// bare opens the plain protocol. If it is refused, it returns the status and body instead.
func (c *core) bare(query string) (*websocket.Conn, string) {
	c.t.Helper()
	socket, response, err := websocket.DefaultDialer.Dial("ws://"+c.address+"/?"+query, nil)
	if response == nil {
		c.t.Fatal(err)
	}
	defer response.Body.Close()
	if err != nil {
		body, _ := io.ReadAll(response.Body)
		return nil, response.Status + " " + string(body)
	}
	c.t.Cleanup(func() { socket.Close() })
	must(c.t, socket.SetReadDeadline(time.Now().Add(testenv.Patience)))
	return socket, ""
}

// stream opens the full protocol with no client between, and says Hello.
func (c *core) stream() *websocket.Conn {
	c.t.Helper()
	socket, response, err := websocket.DefaultDialer.Dial("ws://"+c.address+simproto.StreamPath, nil)
	must(c.t, err)
	response.Body.Close()
	c.t.Cleanup(func() { socket.Close() })
	must(c.t, socket.SetReadDeadline(time.Now().Add(testenv.Patience)))
	write(c.t, socket, &simproto.ClientMessage{Body: &simproto.ClientMessage_Hello{Hello: &simproto.Hello{Version: 1}}})
	return socket
}

func readPacket(t *testing.T, socket *websocket.Conn) *simproto.SensorPacket {
	t.Helper()
	_, frame, err := socket.ReadMessage()
	must(t, err)
	packet := &simproto.SensorPacket{}
	must(t, proto.Unmarshal(frame, packet))
	return packet
}

func write(t *testing.T, socket *websocket.Conn, message proto.Message) {
	t.Helper()
	frame, err := proto.Marshal(message)
	must(t, err)
	must(t, socket.WriteMessage(websocket.BinaryMessage, frame))
}

// closeReason reads until the core closes the socket.
func closeReason(socket *websocket.Conn) string {
	for {
		if _, _, err := socket.ReadMessage(); err != nil {
			return err.Error()
		}
	}
}

func (c *core) try(method, path, body string) (int, string) {
	answer := httptest.NewRecorder()
	c.ServeHTTP(answer, httptest.NewRequestWithContext(c.ctx, method, path, strings.NewReader(body)))
	return answer.Code, answer.Body.String()
}

func call[T any](c *core, method, path, body string) (result T) {
	c.t.Helper()
	status, answer := c.try(method, path, body)
	if status >= 300 {
		c.t.Fatalf("%s %s: %d %s", method, path, status, answer)
	}
	if status != http.StatusNoContent {
		must(c.t, json.Unmarshal([]byte(answer), &result))
	}
	return result
}

func (c *core) robots() []robotJSON { return call[[]robotJSON](c, "GET", "/api/v1/robots", "") }

func (c *core) now() statusJSON { return call[statusJSON](c, "GET", "/api/v1/status", "") }

func (c *core) awaitParked(name string) {
	c.t.Helper()
	testenv.Eventually(c.t, name+" to be parked", func() bool {
		return call[robotJSON](c, "GET", "/api/v1/robots/"+name, "").State == "disconnected"
	})
}
