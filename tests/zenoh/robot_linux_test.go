package zenoh

import (
	"encoding/binary"
	"net/http"
	"os"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/zeebo/xxh3"

	"paddock/internal/testenv"
	"paddock/msgs"
)

var (
	left  = &msgs.Twist{Angular: msgs.Vector3{Z: 1}}
	right = &msgs.TwistStamped{Twist: msgs.Twist{Angular: msgs.Vector3{Z: -1}}}
)

func TestAPeerGetsEveryTopicAndDrives(t *testing.T) {
	if !isolate(t) {
		return
	}
	testenv.StartZenohRouter(t, stockRouter)
	core := startCore(t)
	bridge := startBridge(t, "")
	p := startPeer(t, 0, "")
	p.Await(`alive \S+/MS/%/%/paddock_bridge/%cmd_vel/geometry_msgs::msg::dds_::Twist_/`)
	core.Call(http.MethodPut, "/api/v1/robots/1/goal", map[string]float64{"x": core.Robots()[0].X + 0.5, "y": core.Robots()[0].Y}, nil)

	scan, description, static := new(msgs.LaserScan), new(msgs.String), new(msgs.TFMessage)
	topics := map[string]msgs.Message{
		"/scan": scan, "/imu/data": new(msgs.Imu), "/odom": new(msgs.Odometry), "/ground_truth": new(msgs.Odometry), "/tf": new(msgs.TFMessage),
		"/joint_states": new(msgs.JointState), "/collision": new(msgs.Bool), "/clock": new(msgs.Clock), "/diagnostics": new(msgs.DiagnosticArray),
		"/goal_pose": new(msgs.PoseStamped), "/initialpose": new(msgs.PoseWithCovarianceStamped), "/robot_description": description, "/tf_static": static,
	}
	for topic, m := range topics {
		if m == description || m == static {
			p.subscribe(topic, m, latched)
		} else {
			p.subscribe(topic, m, volatile)
		}
	}
	for topic, m := range topics {
		attachment := p.received(p.key(topic, m.Type()), m)
		token := p.Await(`alive (@ros2_lv/0/[0-9a-f]{32}/\d+/\d+/MP/%/%/paddock_bridge/` + strings.ReplaceAll(topic, "/", "%") + "/" + m.Type().DDSName() + "/" + m.Type().Hash + `/:1?:,\d+:,:,:,,)\n`)[1]
		if hash := xxh3.HashString128(token); binary.LittleEndian.Uint64(attachment[17:]) != hash.Lo || binary.LittleEndian.Uint64(attachment[25:]) != hash.Hi {
			t.Errorf("the GID of %s is %x, which is not the hash of its token", topic, attachment[17:])
		}
	}
	if scan.Header.FrameID != "base_scan" || len(scan.Ranges) < 100 || !strings.Contains(description.Data, "<robot") || len(static.Transforms) == 0 {
		t.Errorf("got the scan %+v, the description %q and the frames %+v", scan, description.Data, static)
	}

	p.announce("MP", "/cmd_vel", left.Type(), volatile)
	p.turn(core, left, 1)
	p.announce("MP", "/cmd_vel", right.Type(), volatile)
	p.Await(`alive \S+/MS/%/%/paddock_bridge/%cmd_vel/geometry_msgs::msg::dds_::TwistStamped_/`)
	p.turn(core, right, -1)

	service, response := msgs.GetParametersService, new(msgs.GetParametersResponse)
	key := "0/paddock_bridge/get_parameters/rcl_interfaces::srv::dds_::GetParameters_/" + service.Hash
	p.Await(`alive \S+/SS/%/%/paddock_bridge/%paddock_bridge%get_parameters/rcl_interfaces::srv::dds_::GetParameters_/` + service.Hash)
	p.send("call", key, &msgs.GetParametersRequest{Names: []string{"use_sim_time"}})
	if attachment := p.received(key, response); attachment[0] != 7 || string(attachment[17:]) != peersGID || len(response.Values) != 1 || !response.Values[0].BoolValue {
		t.Errorf("the reply is %+v, with the attachment %x", response, attachment)
	}

	testenv.ExpectDiagnosis(t, "", `ok peers: /paddock_bridge and 1 other node in domain 0, at the Zenoh router localhost:7447`, `ok topics: .*takes /clock`, `ok clocks`, `ok frames`)
	if bridge.Stop(os.Interrupt) != 0 || strings.Contains(bridge.Output(), "WARN") || strings.Contains(p.Output(), "ERROR") {
		t.Error("the bridge or the peer complained")
	}
	p.Await(`gone \S+/NN/%/%/paddock_bridge\n`)
}

func TestTheBridgeOutlastsALateAStalledAndARestartedRouter(t *testing.T) {
	if !isolate(t) {
		return
	}
	const router, setting = "127.0.0.1:7500", `ZENOH_CONFIG_OVERRIDE=connect/endpoints=["tcp/127.0.0.1:7499","tcp/127.0.0.1:7500"]`
	core := startCore(t)
	bridge := startBridge(t, setting)
	bridge.Await(`waiting for the Zenoh router" router=` + router)
	testenv.ExpectDiagnosis(t, setting, `fault peers: no Zenoh router answers at .*7500: .*refused -> start`)
	first := testenv.StartZenohRouter(t, router)
	p, scan, description := startPeer(t, 0, setting), new(msgs.LaserScan), new(msgs.String)
	p.subscribe("/scan", scan, volatile)
	p.subscribe("/robot_description", description, latched)
	p.received(p.key("/robot_description", description.Type()), description)
	p.awaitMore("/scan", scan)

	// The bridge must still notice that its core restarts.
	_ = first.Cmd.Process.Signal(syscall.SIGSTOP)
	core.Stop(os.Kill)
	core = startCore(t)
	testenv.Eventually(t, "the bridge to rejoin", func() bool { return len(core.Robots()) == 1 })
	_ = first.Cmd.Process.Signal(syscall.SIGCONT)
	p.awaitMore("/scan", scan)

	first.Stop(os.Kill)
	bridge.Await("lost the Zenoh router")
	second := testenv.StartZenohRouter(t, router)
	p.turn(core, left, 1)
	p.awaitMore("/scan", scan)
	if count := p.count("/robot_description", description); count != 1 {
		t.Errorf("the description came %d times", count)
	}
	_ = second.Cmd.Process.Signal(syscall.SIGSTOP)
	defer second.Stop(os.Kill)
	if status := bridge.Stop(os.Interrupt); status != 0 {
		t.Errorf("beside a stalled router, the bridge ended with status %d", status)
	}
}

func TestTheBridgeFetchesTheStacksLatchedDescription(t *testing.T) {
	if !isolate(t) {
		return
	}
	testenv.StartZenohRouter(t, stockRouter)
	startCore(t)
	p, urdf := startPeer(t, 0, ""), &msgs.String{Data: "<robot name='nothing'/>"}
	p.send("latch", p.key("/robot_description", urdf.Type()), urdf)
	p.announce("MP", "/robot_description", urdf.Type(), latched)
	p.Await("alive .*robot_description")
	startBridge(t, "--model robot_description").Await(`a robot needs one link`) // the core has read it
}

func TestRobotsShareATopicAndNeverACmdVel(t *testing.T) {
	if !isolate(t) {
		return
	}
	testenv.StartZenohRouter(t, stockRouter)
	startCore(t)
	startBridge(t, "ROS_DOMAIN_ID=1 --name a --share /chat")
	startBridge(t, "ROS_DOMAIN_ID=2 --name b --share /chat")
	talker, listener, text := startPeer(t, 1, ""), startPeer(t, 2, ""), new(msgs.String)
	listener.subscribe("/chat", text, volatile)
	talker.announce("MP", "/chat", text.Type(), volatile)
	testenv.Eventually(t, "the text to pass", func() bool {
		talker.send("put", talker.key("/chat", text.Type()), &msgs.String{Data: "hello"})
		return listener.count("/chat", text) > 0
	})
	if listener.received(listener.key("/chat", text.Type()), text); text.Data != "hello" {
		t.Errorf("got %q", text.Data)
	}

	// Another name for the router stands for another host, where only the graph shows the rival.
	talker.Await(`alive @ros2_lv/1/\S+%cmd_vel`)
	rival := startBridge(t, `ROS_DOMAIN_ID=1 ZENOH_CONFIG_OVERRIDE=connect/endpoints=["tcp/[::ffff:7f00:1]:7447"] --name c`)
	if rival.Wait() != 1 || !strings.Contains(rival.Output(), `already drives the robot of the node "/paddock_bridge"`) {
		t.Error("a second robot on one cmd_vel was not refused")
	}
	testenv.ExpectDiagnosis(t, "", `fault peers: no bridge and no ROS peer found in domain 0`, `note peers: domain 2 has /paddock_bridge`)
}

func TestDoctorNamesAnotherHash(t *testing.T) {
	if !isolate(t) {
		return
	}
	testenv.StartZenohRouter(t, stockRouter)
	startCore(t)
	bridge, p := startBridge(t, ""), startPeer(t, 0, "")
	other := *new(msgs.LaserScan).Type()
	other.Hash = left.Type().Hash
	p.announce("MS", "/scan", &other, volatile)
	p.announce("MP", "/cmd_vel", left.Type(), "2::,1:,:,:,,")
	p.announce("MS", "/odom", new(msgs.Odometry).Type(), latched) // which is no fault on Zenoh
	p.subscribe("/clock", new(msgs.Clock), volatile)
	bridge.Await("has the hash " + other.Hash)
	testenv.ExpectDiagnosis(t, "--wait 3s", `fault topics: .*cannot match a peer on /scan: .*has the hash`)
}

func TestFleetServesALateViewerAndItsServices(t *testing.T) {
	if !isolate(t) {
		return
	}
	testenv.StartZenohRouter(t, stockRouter)
	startCore(t, "--demo", "2")
	startBridge(t, "fleet")
	p, grid, entities := startPeer(t, 0, ""), new(msgs.OccupancyGrid), new(msgs.GetEntitiesResponse)
	p.Await(`alive \S+/MP/%/%/paddock_fleet/%map/`)
	key := "0/get_entities/simulation_interfaces::srv::dds_::GetEntities_/" + msgs.GetEntitiesService.Hash
	p.Await(`alive \S+/SS/\S+` + regexp.QuoteMeta(key[len("0/get_entities"):]))
	p.send("call", key, new(msgs.GetEntitiesRequest))
	p.received(key, entities)
	p.subscribe("/map", grid, latched)
	testenv.Eventually(t, "the map", func() bool { return p.count("/map", grid) > 0 })
	// The map is many fragments long, and the end of the answer must not overtake them.
	if p.received(p.key("/map", grid.Type()), grid); len(grid.Data) < 1<<17 || len(grid.Data) != int(grid.Info.Width*grid.Info.Height) || len(entities.Entities) != 2 {
		t.Errorf("the map has %d cells for %+v, and the entities are %v", len(grid.Data), grid.Info, entities.Entities)
	}
}
