package stream

import (
	"log/slog"
	"slices"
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
	"paddock/simcore/internal/serve/httpd"
	"paddock/simcore/internal/serve/servetest"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/world"
)

// logs collects what all servers log.
var logs lockedText

type lockedText struct {
	sync.Mutex
	lines []string
}

func (l *lockedText) Write(line []byte) (int, error) {
	l.Lock()
	defer l.Unlock()
	l.lines = append(l.lines, string(line))
	return len(line), nil
}

// awaitLog takes the lines that it finds out of the log, so that they do not satisfy a repeat of the test.
func awaitLog(t *testing.T, words ...string) {
	t.Helper()
	testenv.Eventually(t, "a log line with "+strings.Join(words, " and "), func() bool {
		logs.Lock()
		defer logs.Unlock()
		before := len(logs.lines)
		logs.lines = slices.DeleteFunc(logs.lines, func(line string) bool {
			return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(line, word) })
		})
		return len(logs.lines) < before
	})
}

func TestMain(m *testing.M) {
	slog.SetDefault(slog.New(slog.NewTextHandler(&logs, nil)))
	goleak.VerifyTestMain(m)
}

// Routes is api.Live. That package imports this one, so routes_test.go sets it from outside.
var Routes func(*Live) httpd.Routes

// core is a live world on a real socket.
type core struct {
	*Live
	*servetest.Client
}

// robotJSON and statusJSON are what these tests read of the API's answers.
type robotJSON struct {
	geom.Pose
	Name, State string
	Connected   bool
	CommandRate float64 `json:"command_rate"`
}

type statusJSON struct {
	Time       float64
	Robots     int
	WaitingFor []string `json:"waiting_for"`
}

func start(t *testing.T, speed float64, change func(*Options)) *core {
	t.Helper()
	return startWith(t, servetest.NewWorld(t), speed, change)
}

func startWith(t *testing.T, w *world.World, speed float64, change func(*Options)) *core {
	options := DefaultOptions()
	options.LockstepDeadline = testenv.Timeout
	if change != nil {
		change(&options)
	}
	s := NewLive(w, clock.New(speed), options)
	return &core{s, servetest.Start(t, Routes(s).Handler(), s.Run)}
}

func inLockstep(o *Options) { o.Lockstep = true }

func at(x, y float64) *simproto.Pose { return &simproto.Pose{X: x, Y: y} }

// stream opens the full protocol with no client between, and says Hello.
func (c *core) stream() *websocket.Conn {
	c.T.Helper()
	socket, response, err := websocket.DefaultDialer.Dial("ws://"+c.Address+simproto.StreamPath, nil)
	must(c.T, err)
	response.Body.Close()
	c.T.Cleanup(func() { socket.Close() })
	must(c.T, socket.SetReadDeadline(time.Now().Add(testenv.Timeout)))
	write(c.T, socket, &simproto.ClientMessage{Body: &simproto.ClientMessage_Hello{Hello: &simproto.Hello{Version: 1}}})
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

func (c *core) robots() []robotJSON { return call[[]robotJSON](c, "GET", "/api/v1/robots", "") }

func (c *core) now() statusJSON { return call[statusJSON](c, "GET", "/api/v1/status", "") }

func (c *core) awaitParked(name string) {
	c.T.Helper()
	testenv.Eventually(c.T, name+" to be parked", func() bool {
		return call[robotJSON](c, "GET", "/api/v1/robots/"+name, "").State == "disconnected"
	})
}

var must = servetest.Must

func call[T any](c *core, method, path, body string) T {
	c.T.Helper()
	return servetest.Call[T](c.Client, method, path, body)
}

func await[T any](c *core, conn *client.Conn, get func(*simproto.ServerMessage) *T) *T {
	c.T.Helper()
	return servetest.Await(c.Client, conn, get)
}
