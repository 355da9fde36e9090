package stream

import (
	"errors"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"paddock/internal/testenv"
	simproto "paddock/proto"
	"paddock/proto/client"
	"paddock/simcore/internal/serve/servetest"
)

func TestBareClientDrivesIntoAWall(t *testing.T) {
	c := start(t, 10, nil)
	socket, _ := c.Bare("name=r2&x=4&y=1&theta=0")
	packet := readPacket(t, socket)
	for ; !packet.Collision || packet.Odom == nil; packet = readPacket(t, socket) {
		if packet.Lidar != nil {
			write(t, socket, &simproto.TwistCommand{Linear: 1})
			if got, want := float64(packet.Lidar.Ranges[180]), 5-packet.Odom.X; math.Abs(got-want) > 1e-4 {
				t.Fatalf("the wall is at %v, want %v", got, want)
			}
		}
	}
	if robot := c.robots()[0]; robot.Name != "r2" || packet.RobotId != 1 || math.Abs(robot.X-4.78) > 1e-3 || packet.Odom.X != robot.X {
		t.Errorf("ground truth %+v, last packet %v", robot, packet)
	}
}

func TestBareRefusals(t *testing.T) {
	c := start(t, 1, nil)
	c.Bare("name=held&x=0&y=0")
	for query, want := range map[string]string{
		"name=held":   "409 Conflict {\"error\":\"the name",
		"x=4.9&y=0":   "is blocked: the body would overlap a wall",
		"x=0.1&y=0":   `overlap robot \"held\"`,
		"x=1":         "needs both x and y",
		"x=1,5&y=0":   "is no number",
		"x=NaN&y=0":   "must be finite",
		"model=tank":  "choose from default, low",
		"rate=100000": "control rate",
	} {
		if _, refusal := c.Bare(query); !strings.Contains(refusal, want) {
			t.Errorf("%s: got %q, want %q", query, refusal, want)
		}
	}
	if robots := c.robots(); len(robots) != 1 {
		t.Errorf("refusals left robots behind: %+v", robots)
	}
}

func TestBadFramesEndOnlyTheirOwnConnection(t *testing.T) {
	c := start(t, 1, nil)
	bystander, _ := c.Bare("")
	for want, send := range map[string]func(*websocket.Conn) error{
		"must be binary":  func(s *websocket.Conn) error { return s.WriteMessage(websocket.TextMessage, []byte("{}")) },
		"no TwistCommand": func(s *websocket.Conn) error { return s.WriteMessage(websocket.BinaryMessage, []byte{0xff}) },
	} {
		socket, _ := c.Bare("")
		must(t, send(socket))
		if reason := servetest.CloseReason(socket); !strings.Contains(reason, want) {
			t.Errorf("closed with %q, want %q", reason, want)
		}
	}
	huge, _ := c.Bare("")
	_ = huge.WriteMessage(websocket.BinaryMessage, make([]byte, 2*maxFrame)) // the core may hang up midway
	testenv.Eventually(t, "the robots with no name to leave", func() bool { return len(c.robots()) == 1 })
	readPacket(t, bystander)
}

// Commands do not wake the world's goroutine, and these are more than its queue holds.
func TestCommandsAreAnsweredWhileNoTickComes(t *testing.T) {
	c := start(t, 1, nil)
	c.clock.SetPaused(true)
	const each = baseAllowance / 2
	conns := make([]*client.Conn, 2*cap(c.work)/each)
	for i := range conns {
		conns[i] = c.Dial("")
	}
	for range each {
		for _, conn := range conns {
			must(t, conn.Drive(&simproto.TwistCommand{RobotId: 1, Linear: 1}))
		}
	}
	for _, conn := range conns {
		for range each {
			if refusal := await(c, conn, (*simproto.ServerMessage).GetError); refusal.Code != simproto.Error_CODE_NOT_YOUR_ROBOT {
				t.Fatalf("got %v", refusal)
			}
		}
	}
}

func TestBadCommandsNeverReachTheWorld(t *testing.T) {
	c := start(t, 5, nil)
	socket, _ := c.Bare("name=bare&x=2&y=2")
	conn := c.Dial("")
	own := c.Join(conn, &simproto.Join{Pose: at(0, 0)})
	nan := float32(math.NaN())
	write(t, socket, &simproto.TwistCommand{Linear: 1, Angular: nan})
	write(t, socket, &simproto.TwistCommand{RobotId: own.RobotId, Linear: 1})
	for want, command := range map[simproto.Error_Code]*simproto.TwistCommand{
		simproto.Error_CODE_BAD_REQUEST:    {Linear: nan},
		simproto.Error_CODE_NOT_YOUR_ROBOT: {RobotId: 1, Linear: 1},
	} {
		must(t, conn.Drive(command))
		if refusal := await(c, conn, (*simproto.ServerMessage).GetError); refusal.Code != want {
			t.Errorf("%v drew %v", command, refusal)
		}
	}
	testenv.Eventually(t, "four refusals", func() bool { return c.traffic.refusedCommands.Load() == 4 })
	call[statusJSON](c, "POST", "/api/v1/time/step", `{"ticks": 10}`)
	if robots := c.robots(); robots[0].X != 2 || robots[1].X != 0 {
		t.Errorf("a robot moved: %+v", robots)
	}
}

func TestResuming(t *testing.T) {
	c := start(t, 1, nil)
	first := c.Dial("box-a")
	named, automatic := c.Join(first, &simproto.Join{Name: "alice"}), c.Join(first, nil)
	veteran := c.Dial("box-b")
	c.Join(veteran, &simproto.Join{Name: "robot_7", PreferredId: 7}) // from before a restart of the core

	var refusal *client.Error
	if _, err := c.Dial("box-c").Join(c.Ctx, &simproto.Join{Name: "alice"}); !errors.As(err, &refusal) || refusal.Code != simproto.Error_CODE_NAME_TAKEN {
		t.Errorf("joining under a live name: %v", err)
	}
	first.Close()
	veteran.Close()
	c.awaitParked("alice")
	c.awaitParked("robot_7")

	if stranger := c.Join(c.Dial("box-c"), nil); stranger.Resumed {
		t.Errorf("another host resumed %s", stranger.Name)
	}
	for _, test := range []struct {
		host    string
		request *simproto.Join
		id      int32
	}{{"box-a", nil, automatic.RobotId}, {"box-b", nil, 7}, {"box-d", &simproto.Join{Name: "alice", Pose: at(1, 1)}, named.RobotId}} {
		if joined := c.Join(c.Dial(test.host), test.request); !joined.Resumed || joined.RobotId != test.id {
			t.Errorf("%s got robot %d, resumed %v; want %d", test.host, joined.RobotId, joined.Resumed, test.id)
		}
	}
	if alice := c.robots()[0]; alice.X != named.Pose.X || !alice.Connected {
		t.Errorf("alice is %+v", alice)
	}
}

func TestASilentConnectionIsDroppedAndItsRobotLeavesLater(t *testing.T) {
	c := start(t, 1, func(o *Options) { o.PingTimeout, o.ParkFor = 300*time.Millisecond, 300*time.Millisecond })
	c.Bare("name=deaf") // never reads, so never answers a ping
	awaitLog(t, "robot=deaf", "no answer to a ping")
	awaitLog(t, "robot=deaf", "parked robot left")
	if robots := c.robots(); len(robots) != 0 {
		t.Errorf("still there: %+v", robots)
	}
}

func TestManyRobotsShareOneBatch(t *testing.T) {
	c := start(t, 1, nil)
	conn := c.Dial("")
	robots, err := conn.JoinMany(c.Ctx, 20, &simproto.Join{Name: "ant", GroundTruth: true})
	must(t, err)
	if len(robots) != 20 || robots[19].Name != "ant_20" || robots[0].Model.Lidars[0].Beams != 360 {
		t.Fatalf("%d robots, the first %v", len(robots), robots[0])
	}
	must(t, conn.Leave(c.Ctx, robots[0].RobotId))
	left := c.now().Time
	batch := await(c, conn, func(m *simproto.ServerMessage) *simproto.Batch {
		if m.GetBatch().GetTime() > left {
			return m.GetBatch()
		}
		return nil
	})
	newest := 0
	for _, packet := range batch.Packets {
		if packet.SimTimestamp == batch.Time {
			newest++
		}
		if (packet.Odom == nil) != (packet.GroundTruth == nil) {
			t.Errorf("odometry and ground truth come apart in %v", packet)
		}
	}
	if newest != 19 {
		t.Errorf("%d packets in a tick, want 19", newest)
	}
	if partial, err := conn.JoinMany(c.Ctx, 500, nil); len(partial) < 100 || err == nil || !strings.Contains(err.Error(), "no room") {
		t.Errorf("overfilling the room gave %d robots and %v", len(partial), err)
	}
}

func TestObserver(t *testing.T) {
	c := start(t, 1, nil)
	call[robotJSON](c, "POST", "/api/v1/robots", `{"name": "seen", "x": 1, "y": 2}`)
	call[any](c, "PUT", "/api/v1/things/crate", `{"x": 3, "y": 2, "size": [1, 1, 1]}`)
	conn := c.Dial("")
	must(t, conn.Observe(c.Ctx, &simproto.Observe{Rate: 50, ScansOf: []int32{1, 99}}))
	roster := await(c, conn, (*simproto.ServerMessage).GetRoster)
	if roster.Robots[0].Name != "seen" || roster.Things[0].Name != "crate" || roster.Models[0].Name != "default" {
		t.Errorf("roster %v", roster)
	}
	fleet := await(c, conn, func(m *simproto.ServerMessage) *simproto.Fleet {
		if len(m.GetFleet().GetScans()) > 0 {
			return m.GetFleet()
		}
		return nil
	})
	scan := fleet.Scans[0]
	if fleet.RobotPoses[1] != 2 || fleet.ThingPoses[0] != 3 || fleet.RobotFlags[0]&byte(simproto.Fleet_FLAG_PARKED) == 0 ||
		scan.GroundTruth.X != 1 || math.Abs(float64(scan.Lidar.Ranges[180])-1.5) > 1e-4 {
		t.Errorf("fleet %v", fleet)
	}
}

func TestALidarThatPassesOverABodyDrawsAWarning(t *testing.T) {
	c := start(t, 1, nil)
	c.Bare("")
	c.Bare("model=low")
	awaitLog(t, "passes over", "model=default", "other=low")
}

func TestASpeedUpThatStarvesAControllerDrawsAWarning(t *testing.T) {
	t.Parallel()
	c := start(t, 20, nil)
	conn := c.Dial("")
	c.Join(conn, &simproto.Join{Name: "walltimer", ControlRate: 5})
	done := make(chan struct{})
	defer func() { conn.Close(); <-done }()
	go func() {
		defer close(done)
		for conn.Drive(&simproto.TwistCommand{}) == nil {
			time.Sleep(100 * time.Millisecond)
		}
	}()
	awaitLog(t, "starves", "robot=walltimer")
	if rate := c.robots()[0].CommandRate; rate <= 0 || rate >= 5 {
		t.Errorf("%v commands a simulated second", rate)
	}
}
