package stream

import (
	"bytes"
	"log/slog"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"google.golang.org/protobuf/proto"

	simproto "paddock/proto"
	"paddock/simcore/internal/serve/servetest"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/world"
)

// fuzzedCores returns a maker of servers. They take turns with one world, since cutting its
// map costs more than the rest of a run, and they stay out of the collected log.
func fuzzedCores(f testing.TB) func(*testing.T) *core {
	logger, w := slog.Default(), servetest.NewWorld(f)
	slog.SetDefault(slog.New(slog.DiscardHandler))
	f.Cleanup(func() { slog.SetDefault(logger) })
	return func(t *testing.T) *core {
		servetest.Empty(t, w)
		c := startWith(t, w, 1, nil)
		must(t, c.Do(c.Ctx, func(*world.World) error {
			r, err := w.AddRobot(world.AddRobot{Name: "tug", PreferredID: 1, Pose: &geom.Pose{}})
			if err == nil {
				c.park(c.sessions[r.ID], time.Time{})
			}
			return err
		}))
		call[any](c, "PUT", "/api/v1/things/crate", `{"x": 3, "y": 0}`)
		return c
	}
}

// checkHealth demands that time still moves, and that the state is still finite and agrees with the sessions.
func (c *core) checkHealth() {
	c.clock.SetPaused(true)
	call[statusJSON](c, "POST", "/api/v1/time/step", `{"ticks": 12}`)
	c.robots()
	call[any](c, "GET", "/api/v1/things", "")
	must(c.T, c.Do(c.Ctx, func(w *world.World) error {
		for _, r := range w.Robots() {
			if sess := c.sessions[r.ID]; sess == nil || sess.robot != r || r.Parked != slices.Contains(c.parked, sess) || !geom.Finite(r.Pose.X, r.Pose.Y, r.Pose.Theta) {
				c.T.Errorf("robot %+v has the session %+v", r.RobotState, sess)
			}
		}
		if len(c.sessions) != len(w.Robots()) {
			c.T.Errorf("%d links for %d robots", len(c.sessions), len(w.Robots()))
		}
		return nil
	}))
}

var frameSeparator = []byte("\xff|")

// FuzzSocket sends frames of the full protocol, or with a query of the bare one. Raw puts
// them on the wire as they are, with no WebSocket framing.
func FuzzSocket(f *testing.F) {
	var frames [][]byte
	for _, message := range []*simproto.ClientMessage{
		{Body: &simproto.ClientMessage_Join{Join: &simproto.Join{Name: "tug", GroundTruth: true, SharedTopics: []string{"a"}}}},
		{Body: &simproto.ClientMessage_Join{Join: &simproto.Join{Model: "low", Pose: at(1, 1), OrNearby: true, PreferredId: 7, ControlRate: 5, IdleAfter: 1, SharedTopics: []string{"a"}}}},
		{Body: &simproto.ClientMessage_Join{Join: &simproto.Join{Spawn: "dock"}}},
		commandsMessage(2),
		{Body: &simproto.ClientMessage_Observe{Observe: &simproto.Observe{Rate: 50, AllScans: true, ScansOf: []int32{1}}}},
		{Body: &simproto.ClientMessage_Broadcast{Broadcast: &simproto.Broadcast{RobotId: 1, Topic: "a", Data: []byte("x"), Range: 3}}},
		{Body: &simproto.ClientMessage_ResetRobots{}},
		{Body: &simproto.ClientMessage_Leave{Leave: &simproto.Leave{RobotId: 1}}},
	} {
		frame, _ := proto.Marshal(message)
		frames = append(frames, frame)
		f.Add("", false, bytes.Join(frames, frameSeparator))
	}
	twist, _ := proto.Marshal(&simproto.TwistCommand{Linear: 1, Angular: -1})
	f.Add("name=a&x=1&y=2&theta=3&model=low&rate=5", false, twist)
	f.Add("spawn=dock", true, []byte("\x89\x81\x00\x00\x00\x00a\x02\x81\x00\x00\x00\x00\x08\x80\x81\x00\x00\x00\x00\x01"))

	newCore := fuzzedCores(f)
	f.Fuzz(func(t *testing.T, query string, raw bool, script []byte) {
		c := newCore(t)
		var socket *websocket.Conn
		if values, err := url.ParseQuery(query); query == "" {
			socket = c.stream()
		} else if err == nil {
			socket, _ = c.Bare(values.Encode())
		}
		if socket != nil {
			// A failed write means that the core has hung up, as it may.
			for frame := range bytes.SplitSeq(script, frameSeparator) {
				if raw {
					_, _ = socket.NetConn().Write(frame)
				} else {
					_ = socket.WriteMessage(websocket.BinaryMessage, frame)
				}
			}
			c.checkHealth()
			_ = socket.NetConn().(interface{ CloseWrite() error }).CloseWrite()
			if reason := servetest.CloseReason(socket); strings.Contains(reason, "timeout") || strings.Contains(reason, "1011") {
				t.Error(reason)
			}
		}
		c.checkHealth()
	})
}
