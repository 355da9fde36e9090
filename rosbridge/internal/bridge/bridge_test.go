package bridge

import (
	"context"
	"math"
	"slices"
	"strings"
	"testing"

	"go.uber.org/goleak"
	"google.golang.org/protobuf/proto"

	"paddock/internal/testenv"
	"paddock/msgs"
	simproto "paddock/proto"
	"paddock/rosbridge/internal/fake"
	"paddock/rosbridge/internal/ros"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// rig is a running bridge between a scripted core and a node in memory.
type rig struct {
	*fake.Session
	t      *testing.T
	core   *fake.Core
	node   *fake.Node
	result chan error
}

func joinedAt(time, x float64, resumed bool) *simproto.Joined {
	model := &simproto.RobotModel{Lidars: []*simproto.Lidar{{Name: "scan", Frame: "base_scan", Beams: 2, Rings: 1}}, Sensors: testSensors()}
	pose := &simproto.Pose{X: x}
	return &simproto.Joined{RobotId: 7, Name: "robot_7", Model: model, Time: time, Pose: pose, Odom: pose, Resumed: resumed}
}

// start joins at x = 5, at 100 s.
func start(t *testing.T, config Config) *rig {
	t.Parallel()
	r := &rig{t: t, core: fake.NewCore(t), node: &fake.Node{Board: new(fake.Board)}, result: make(chan error, 1)}
	config.Names, _ = ros.NewNames("bridge", nil)
	ctx, stop := context.WithCancel(context.Background())
	go func() {
		defer close(r.result)
		session, err := Join(ctx, r.core.Address, &simproto.Join{Spawn: "dock"}, nil)
		if err == nil {
			defer session.Close()
			err = Run(ctx, session, r.node, config)
		}
		r.result <- err
	}()
	r.accept("first")
	r.Reply(joinedAt(100, 5, false))
	t.Cleanup(func() {
		stop()
		<-r.result
	})
	r.awaitOpen("/cmd_vel", true)
	return r
}

func (r *rig) accept(run string) *simproto.Join {
	r.Session = r.core.Accept(&simproto.Welcome{RunId: run})
	return r.Next().GetJoin()
}

func (r *rig) awaitOpen(topic string, want bool) {
	r.t.Helper()
	testenv.Eventually(r.t, topic+" to open or close", func() bool {
		open, _ := r.node.Topic(topic).Open()
		return open == want
	})
}

// awaitPolls returns after at least four more polls.
func (r *rig) awaitPolls() {
	reports := r.node.Topic("/diagnostics").AddPeer()
	fake.Published[msgs.Message](r.t, reports, len(fake.Published[msgs.Message](r.t, reports, 0))+2)
}

func packet(time, odomX, trueX float64) *simproto.SensorPacket {
	return &simproto.SensorPacket{
		SimTimestamp: time,
		Odom:         &simproto.OdometryData{Timestamp: time, X: odomX},
		GroundTruth:  &simproto.OdometryData{Timestamp: time, X: trueX},
		Lidar:        &simproto.LidarData{Timestamp: time, Ranges: []float32{1, 2}},
	}
}

func batch(packets ...*simproto.SensorPacket) *simproto.Batch {
	return &simproto.Batch{Packets: packets, Time: packets[len(packets)-1].SimTimestamp}
}

func TestANewRunShowsNoJumpInTimeOrOdometry(t *testing.T) {
	r := start(t, Config{})
	odom := r.node.Topic("/odom").AddPeer()
	r.Send(batch(packet(101, 6, 6.25)))
	fake.Published[*msgs.Odometry](t, odom, 1)
	r.Close()

	want := &simproto.Join{Name: "robot_7", PreferredId: 7, Pose: &simproto.Pose{X: 6.25}, OrNearby: true, GroundTruth: true}
	want.Launch = &simproto.Launch{Place: "dock", BootId: bootID()}
	if got := r.accept("second"); !proto.Equal(got, want) {
		t.Errorf("rejoined with %v", got)
	}
	r.Reply(joinedAt(3, 6.25, false))
	r.Send(batch(packet(3.5, 6.75, 6.75)))
	got := fake.Published[*msgs.Odometry](t, odom, 2)[1]
	if got.Header.Stamp != (msgs.Time{Sec: 101, Nanosec: 5e8}) || got.Pose.Pose.Position.X != 1.5 {
		t.Errorf("at %v the odometry reads %v, want 1.5 at 101.5 s", got.Header.Stamp, got.Pose.Pose.Position.X)
	}
}

func TestAResumedRobotKeepsItsTimeAndOdometry(t *testing.T) {
	r := start(t, Config{})
	odom := r.node.Topic("/odom").AddPeer()
	r.Close()
	// The core has not yet noticed that the old connection is dead.
	r.accept("first")
	r.Reply(&simproto.Error{Code: simproto.Error_CODE_NAME_TAKEN})
	if got := r.accept("first"); got.Name != "robot_7" {
		t.Errorf("rejoined as %q", got.Name)
	}
	r.Reply(joinedAt(110, 5.5, true))
	r.Send(batch(packet(111, 5.5, 5.5)))
	if got := fake.Published[*msgs.Odometry](t, odom, 1)[0]; got.Header.Stamp.Sec != 111 || got.Pose.Pose.Position.X != 0.5 {
		t.Errorf("at %v the odometry reads %v, want 0.5 at 111 s", got.Header.Stamp, got.Pose.Pose.Position.X)
	}
}

func TestAnAutomaticNameThatANewRunGaveAwayIsGivenUp(t *testing.T) {
	r := start(t, Config{})
	r.Close()
	r.accept("second")
	r.Reply(&simproto.Error{Code: simproto.Error_CODE_NAME_TAKEN})
	if got := r.Next().GetJoin(); got.Name != "" || got.Pose.GetX() != 5 {
		t.Errorf("rejoined with %v", got)
	}
}

func TestOtherLidarsEndTheBridge(t *testing.T) {
	r := start(t, Config{})
	r.Close()
	r.accept("second")
	joined := joinedAt(0, 5, false)
	joined.Model.Lidars[0].Beams++
	r.Reply(joined)
	if err := <-r.result; err == nil || !strings.Contains(err.Error(), "other lidars") {
		t.Error(err)
	}
}

func TestRemovalEndsTheBridge(t *testing.T) {
	r := start(t, Config{})
	r.Send(&simproto.Left{Reason: "deleted"})
	if err := <-r.result; err == nil || err.Error() != "the core removed robot_7: deleted" {
		t.Error(err)
	}
}

func TestOldPacketsAreDroppedButNotTheirCollisions(t *testing.T) {
	r := start(t, Config{})
	scans, collisions := r.node.Topic("/scan").AddPeer(), r.node.Topic("/collision").AddPeer()
	bump := packet(102, 5, 5)
	bump.Collision = true
	r.Send(batch(packet(101, 5, 5), bump, packet(108.9, 5, 5), packet(109, 5, 5)))
	if got := fake.Published[*msgs.LaserScan](t, scans, 2)[0]; got.Header.Stamp.Sec != 108 {
		t.Errorf("the first scan is from %v", got.Header.Stamp)
	}
	if !fake.Published[*msgs.Bool](t, collisions, 1)[0].Data {
		t.Error("the collision was lost")
	}
}

func TestWaitingBatchesAreJudgedByTheNewest(t *testing.T) {
	messages := make(chan *simproto.ServerMessage, 9)
	for i := range 9 {
		messages <- &simproto.ServerMessage{Body: &simproto.ServerMessage_Batch{Batch: batch(packet(float64(i), 0, 0))}}
	}
	backlog := newBacklog(messages, nil, 10)
	if got := backlog.gather(<-messages); len(got) != 9 || !backlog.outOfDate(packet(7, 0, 0)) || backlog.outOfDate(packet(7.6, 0, 0)) {
		t.Errorf("gathered %d batches, up to %v s", len(got), backlog.newest)
	}
}

func TestCommands(t *testing.T) {
	r := start(t, Config{})
	odom, commands := r.node.Topic("/odom").AddPeer(), r.node.Topic("/cmd_vel")
	r.Send(batch(packet(101, 5, 5)))
	fake.Published[*msgs.Odometry](t, odom, 1)
	twist := msgs.Twist{Linear: msgs.Vector3{X: 0.5, Y: 0.25}, Angular: msgs.Vector3{Z: -1}}
	for _, m := range []msgs.Message{&twist, &msgs.TwistStamped{Twist: twist}} {
		commands.Deliver(m)
		commands.Deliver(&msgs.Twist{Linear: msgs.Vector3{X: math.NaN()}})
		commands.Deliver(&msgs.Twist{Angular: msgs.Vector3{Z: 1e300}})
		if got := r.Next().GetCommands().GetCommands()[0]; got.Linear != 0.5 || got.Lateral != 0.25 || got.Angular != -1 {
			t.Errorf("%T became %v", m, got)
		}
	}
}

func TestClockKeepsItsRateAndHasOnePublisher(t *testing.T) {
	r := start(t, Config{ClockRate: 20})
	clock := r.node.Topic("/clock").AddPeer()
	r.awaitOpen("/clock", true)
	odom := r.node.Topic("/odom").AddPeer()
	for tick := range 12 {
		next := batch(packet(101+float64(tick)/100, 5, 5))
		next.Awaiting = tick == 11
		r.Send(next)
		fake.Published[*msgs.Odometry](t, odom, tick+1)
	}
	var got []uint32
	for _, m := range fake.Published[*msgs.Clock](t, clock, 0) {
		got = append(got, m.Clock.Nanosec/1e6)
	}
	if want := []uint32{0, 50, 100, 110}; !slices.Equal(got, want) {
		t.Errorf("the clock showed %v ms, want %v", got, want)
	}
	rival, _ := r.node.OpenBoard("")
	rival.Post(`{"node": "a", "run": "first"}`)
	r.node.SetOtherPublishers("z", "a")
	r.awaitOpen("/clock", false)
	r.node.SetOtherPublishers()
	r.awaitOpen("/clock", true)
}

func TestTheTimeOfAClockThatIsNoBridgesIsTakenUp(t *testing.T) {
	r := start(t, Config{ClockRate: 100})
	clock, odom := r.node.Topic("/clock"), r.node.Topic("/odom").AddPeer()
	r.Send(batch(packet(101, 5, 5)))
	fake.Published[*msgs.Odometry](t, odom, 1)
	r.node.SetOtherPublishers("a")
	testenv.Eventually(t, "the bridge to listen to the clock", func() bool {
		open, qos := clock.Open()
		return open && qos.BestEffort
	})
	clock.Deliver(&msgs.Clock{Clock: msgs.Time{Sec: 110}})
	r.awaitOpen("/clock", false)
	r.Send(batch(packet(102, 5, 5)))
	if got := fake.Published[*msgs.Odometry](t, odom, 2)[1].Header.Stamp; got != (msgs.Time{Sec: 111}) {
		t.Errorf("a second later the stamp is %v", got)
	}
}

func TestWallClock(t *testing.T) {
	r := start(t, Config{WallClock: true, ClockRate: 100})
	odom := r.node.Topic("/odom").AddPeer()
	r.Send(batch(packet(101, 5, 5)))
	r.awaitPolls()
	if open, _ := r.node.Topic("/clock").Open(); open || fake.Published[*msgs.Odometry](t, odom, 1)[0].Header.Stamp.Sec < 1e9 {
		t.Error("the bridge is on simulated time")
	}
}

func TestAGoalWaitsForAListener(t *testing.T) {
	r := start(t, Config{MapAtStart: true})
	r.Send(&simproto.Goal{Pose: &simproto.Pose{X: 8}})
	r.awaitPolls()
	goals := r.node.Topic("/goal_pose")
	if len(fake.Published[msgs.Message](t, goals, 0)) > 0 {
		t.Fatal("the goal went to nobody")
	}
	if got := fake.Published[*msgs.PoseStamped](t, goals.AddPeer(), 1)[0]; got.Header.FrameID != "map" || got.Pose.Position.X != 3 {
		t.Errorf("got %+v", got)
	}
}

func TestDiagnosticsTellOfAnOutage(t *testing.T) {
	r := start(t, Config{})
	reports := r.node.Topic("/diagnostics").AddPeer()
	fake.Published[msgs.Message](t, reports, 1)
	r.Close()
	r.awaitPolls()
	all := fake.Published[*msgs.DiagnosticArray](t, reports, 3)
	if all[0].Status[0].Level != msgs.DiagnosticStatusOK || all[2].Status[0].Level != msgs.DiagnosticStatusError || all[1].Header.Stamp == all[2].Header.Stamp {
		t.Errorf("got %+v, then %+v", all[0], all[2])
	}
}
