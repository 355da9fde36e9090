package soak

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"slices"
	"strings"
	"time"

	"github.com/gorilla/websocket"
	"golang.org/x/sys/unix"
	"google.golang.org/protobuf/proto"

	"paddock/internal/testenv"
	simproto "paddock/proto"
	"paddock/proto/client"
)

// fault is one way to behave badly. An episode fails if the core does not meet it as the
// manual says. Its sockets close when its context ends.
type fault struct {
	name    string
	rest    time.Duration // between episodes
	episode func(c *core, ctx context.Context, number int64) error
}

var faults = []fault{
	{"ten robots and an observer stall until packets are dropped, and recover", time.Second, (*core).stall},
	{"a robot floods commands", time.Second, (*core).floodCommands},
	{"a robot sends the most commands that one message may hold", 10 * time.Second, (*core).sendMostCommands},
	{"a robot floods pings", 5 * time.Second, (*core).floodPings},
	{"a robot floods broadcasts at one that never reads", 3 * time.Second, (*core).floodBroadcasts},
	{"robots of five models join and leave in a rush", 3 * time.Second, (*core).floodJoins},
	{"garbage is sent in six ways", 500 * time.Millisecond, (*core).sendGarbage},
	{"a robot vanishes with no FIN", 0, (*core).vanish},
	{"a robot resets its connection and resumes", 300 * time.Millisecond, (*core).reconnect},
	{"a viewer loads the page and watches every scan", 2 * time.Second, (*core).view},
	{"a script adds, moves and removes a robot and a box", time.Second, (*core).script},
	{"a bridge is killed", time.Second, (*core).killBridge},
}

// floodLength is that of one episode.
const floodLength = 2 * time.Second

func (c *core) run(ctx context.Context, f fault, number int64) error {
	ctx, cancel := context.WithTimeout(ctx, 3*testenv.Timeout) // some take hundreds of ticks
	defer cancel()
	return f.episode(c, ctx, number)
}

func send(socket *websocket.Conn, messages ...proto.Message) error {
	for _, message := range messages {
		frame, err := proto.Marshal(message)
		if err = cmp.Or(err, socket.WriteMessage(websocket.BinaryMessage, frame)); err != nil {
			return err
		}
	}
	return nil
}

func join(request *simproto.Join) *simproto.ClientMessage {
	return &simproto.ClientMessage{Body: &simproto.ClientMessage_Join{Join: request}}
}

// stream opens the full protocol, and sends messages without reading the replies.
func (c *core) stream(ctx context.Context, messages ...proto.Message) (*websocket.Conn, error) {
	socket, err := c.socket(ctx, simproto.StreamPath)
	if err != nil {
		return nil, err
	}
	hello := &simproto.ClientMessage{Body: &simproto.ClientMessage_Hello{Hello: &simproto.Hello{Version: simproto.Version}}}
	return socket, cmp.Or(send(socket, hello), send(socket, messages...))
}

func (c *core) dial(ctx context.Context) (*client.Conn, error) {
	conn, err := client.Dial(ctx, c.address, client.Options{})
	if err == nil {
		context.AfterFunc(ctx, conn.Close)
	}
	return conn, err
}

func (c *core) stall(ctx context.Context, number int64) error {
	name := fmt.Sprint("stalled_", number)
	messages := []proto.Message{join(&simproto.Join{Name: name})}
	for range 9 {
		messages = append(messages, join(nil))
	}
	observe := &simproto.ClientMessage_Observe{Observe: &simproto.Observe{Rate: 30, AllScans: true}}
	socket, err := c.stream(ctx, append(messages, &simproto.ClientMessage{Body: observe})...)
	if err == nil {
		err = c.await(ctx, name, "to lose packets", func(r robot) bool {
			_ = socket.WriteControl(websocket.PongMessage, nil, time.Time{}) // the reads below tell if it was dropped
			return r.Dropped > 0
		})
	}
	for message := new(simproto.ServerMessage); err == nil && message.GetBatch().GetDropped() == 0; {
		var frame []byte
		_, frame, err = socket.ReadMessage()
		err = cmp.Or(err, proto.Unmarshal(frame, message))
	}
	return err
}

// flood writes as fast as the socket takes it, and reads nothing. The core may hang up.
func flood(socket *websocket.Conn, write func() error) {
	// Or the flooder would spend its time on filling the kernel's megabytes.
	_ = socket.NetConn().(*net.TCPConn).SetWriteBuffer(64 << 10)
	defer time.AfterFunc(floodLength, func() { socket.Close() }).Stop()
	for write() == nil { //nolint:revive // the write is the work
	}
}

func (c *core) floodCommands(ctx context.Context, _ int64) error {
	socket, err := c.socket(ctx, "/")
	if err == nil {
		flood(socket, func() error { return send(socket, &simproto.TwistCommand{Linear: 1, Angular: 1}) })
	}
	return err
}

func (c *core) sendMostCommands(ctx context.Context, _ int64) error {
	conn, err := c.dial(ctx)
	if err != nil {
		return err
	}
	robot, err := conn.Join(ctx, nil)
	if err != nil {
		return err
	}
	return cmp.Or(conn.Drive(slices.Repeat([]*simproto.TwistCommand{{Linear: 1}}, 50_000)...), conn.Leave(ctx, robot.RobotId))
}

func (c *core) floodPings(ctx context.Context, _ int64) error {
	socket, err := c.socket(ctx, "/")
	if err == nil {
		flood(socket, func() error { return socket.WriteControl(websocket.PingMessage, make([]byte, 125), time.Time{}) })
	}
	return err
}

func (c *core) floodBroadcasts(ctx context.Context, _ int64) error {
	sharing := join(&simproto.Join{SharedTopics: []string{"noise"}})
	_, deafErr := c.stream(ctx, sharing)
	socket, err := c.stream(ctx, sharing)
	if err == nil {
		noise := &simproto.ClientMessage_Broadcast{Broadcast: &simproto.Broadcast{Topic: "noise", Data: make([]byte, 50_000)}}
		flood(socket, func() error { return send(socket, &simproto.ClientMessage{Body: noise}) })
	}
	return cmp.Or(deafErr, err)
}

func (c *core) floodJoins(ctx context.Context, _ int64) error {
	conn, err := c.dial(ctx)
	if err != nil {
		return err
	}
	for _, model := range []string{"default", "turtlebot4", "omni", "car", "default_vlp16"} {
		// All ask for one place, so that the core has to search for the next best.
		robots, err := conn.JoinMany(ctx, 4, &simproto.Join{Model: model, Pose: &simproto.Pose{}, OrNearby: true})
		for _, robot := range robots {
			err = cmp.Or(err, conn.Leave(ctx, robot.RobotId))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *core) sendGarbage(ctx context.Context, number int64) error {
	random := rand.New(rand.NewPCG(uint64(number), 0))
	garbage := make([]byte, 100+random.IntN(2000))
	for i := range garbage {
		garbage[i] = byte(random.Uint32())
	}
	garbage[0] = 0xff // which starts no request, frame or message
	garbage[1] &= 0x7f
	for _, text := range []string{string(garbage), "PUT /api/v1/things/a HTTP/1.1\r\nHost: core\r\nContent-Length: 99999\r\n\r\n{\"x\":"} {
		conn, err := net.Dial("tcp", c.address)
		if err != nil {
			return err
		}
		_, _ = io.WriteString(conn, text) // the core may hang up
		conn.Close()
	}
	for _, write := range []func(*websocket.Conn) error{
		func(s *websocket.Conn) error { return s.WriteMessage(websocket.BinaryMessage, garbage) },
		func(s *websocket.Conn) error { return s.WriteMessage(websocket.TextMessage, []byte("{}")) },
		func(s *websocket.Conn) error { _, err := s.NetConn().Write(garbage); return err },
		func(s *websocket.Conn) error { // the header of a frame of a terabyte
			_, err := io.WriteString(s.NetConn(), "\x82\xff\x00\x00\x01\x00\x00\x00\x00\x00mask")
			return err
		},
	} {
		socket, err := c.stream(ctx, join(nil))
		if err != nil {
			return err
		}
		for err = write(socket); err == nil; {
			_, _, err = socket.ReadMessage()
		}
		if ctx.Err() != nil {
			return errors.New("the core did not hang up")
		}
	}
	return nil
}

// vanish makes its own socket discard all that arrives, so that the core gets no
// acknowledgement, FIN or reset, as when a cable is pulled.
func (c *core) vanish(ctx context.Context, number int64) error {
	name := fmt.Sprint("vanished_", number)
	socket, err := c.socket(ctx, "/?name="+name)
	if err != nil {
		return err
	}
	raw, err := socket.NetConn().(*net.TCPConn).SyscallConn()
	if err != nil {
		return err
	}
	discard := &unix.SockFprog{Len: 1, Filter: &unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K}}
	controlErr := raw.Control(func(fd uintptr) {
		err = unix.SetsockoptSockFprog(int(fd), unix.SOL_SOCKET, unix.SO_ATTACH_FILTER, discard)
	})
	if err = cmp.Or(controlErr, err); err != nil {
		return err
	}
	return c.await(ctx, name, "to be given up", func(r robot) bool { return !r.Connected })
}

func (c *core) reconnect(ctx context.Context, _ int64) error {
	const name = "restless"
	if err := c.await(ctx, name, "to be free", func(r robot) bool { return !r.Connected }); err != nil {
		return err
	}
	socket, err := c.socket(ctx, "/?name="+name)
	if err == nil {
		_, _, err = socket.ReadMessage()
		err = cmp.Or(err, socket.NetConn().(*net.TCPConn).SetLinger(0))
	}
	return err
}

func (c *core) view(ctx context.Context, _ int64) error {
	err := c.calls("GET /", "GET /api/v1/status", "GET /api/v1/map/plan", "GET /api/v1/map/mesh", "GET /api/v1/robots")
	if err != nil {
		return err
	}
	conn, err := c.dial(ctx)
	if err == nil {
		err = conn.Observe(ctx, &simproto.Observe{Rate: 20, AllScans: true})
	}
	for scans := 0; err == nil && scans < 10*fleetSize; {
		var message *simproto.ServerMessage
		message, err = conn.Next(ctx)
		scans += len(message.GetFleet().GetScans())
	}
	return err
}

func (c *core) script(context.Context, int64) error {
	return c.calls(
		`POST /api/v1/robots {"name": "scripted"}`,
		`PUT /api/v1/robots/scripted/command {"linear": 1}`,
		`PUT /api/v1/robots/scripted/pose {"x": 5, "y": 5, "nearby": true}`,
		`PUT /api/v1/robots/scripted/goal {"x": 0, "y": 0}`,
		`PUT /api/v1/things/crate {"x": 100, "y": 0}`, // outside, where no robot is in its way
		"GET /api/v1/map.yaml", "GET /metrics", "DELETE /api/v1/things/crate", "DELETE /api/v1/robots/scripted")
}

// calls takes each request as its method, path and body.
func (c *core) calls(requests ...string) error {
	for _, request := range requests {
		parts := strings.SplitN(request+" ", " ", 3)
		if _, err := c.call(parts[0], parts[1], parts[2]); err != nil {
			return err
		}
	}
	return nil
}

func (c *core) killBridge(ctx context.Context, _ int64) error {
	const name, domain = "doomed", 50
	bridge := c.bridge(ctx, domain, "--name", name)
	if err := bridge.Start(); err != nil {
		return err
	}
	err := c.await(ctx, name, "to join", func(r robot) bool { return r.Connected })
	time.Sleep(time.Second)
	err = cmp.Or(err, bridge.Process.Kill())
	_ = bridge.Wait() // it reports the kill
	return cmp.Or(err, c.await(ctx, name, "to be parked", func(r robot) bool { return !r.Connected }))
}
