// Package ros1 judges the real rosbridge by real ROS 1 programs, each test in a network of its own.
package ros1

import (
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"paddock/internal/testenv"
)

const python = "/usr/bin/python3" // Debian's, which has ROS

// isolate frees the default ports. The test goes on only if it returns true.
func isolate(t *testing.T, programs ...string) bool {
	t.Parallel()
	for _, name := range programs {
		testenv.ROS1Program(t, name)
	}
	return testenv.InNamespace(t)
}

// start runs a line of variables, as NAME=value, and a command, with more arguments after it.
func start(t *testing.T, line string, more ...string) *testenv.Process {
	bridge := testenv.Binary(t, "rosbridge")
	env := append(os.Environ(), "ROS_MASTER_URI=http://localhost:11311", "ROS_HOSTNAME=localhost", "ROS_IP=", "ROS_NAMESPACE=",
		"ROS_HOME="+t.TempDir(), "PYTHONUNBUFFERED=1", "PATH="+filepath.Dir(bridge)+":"+os.Getenv("PATH"))
	words := strings.Fields(line)
	for ; strings.Contains(words[0], "="); words = words[1:] {
		env = append(env, words[0])
	}
	if words[0] == "rosbridge" {
		words[0] = bridge
	}
	cmd := exec.Command(words[0], append(words[1:], more...)...)
	cmd.Env = env
	return testenv.Start(t, cmd)
}

// expect runs a command that ends by itself.
func expect(t *testing.T, line string, want ...string) {
	t.Helper()
	process := start(t, line)
	if status := process.Wait(); status != 0 {
		t.Errorf("%s: status %d", line, status)
	}
	for _, text := range want {
		if !strings.Contains(process.Output(), text) {
			t.Errorf("%s printed no %q", line, text)
		}
	}
}

func startPeer(t *testing.T, args ...string) *testenv.Process {
	testenv.PythonModules(t, "rosbag", "rosmsg", "tf2_ros", "diagnostic_msgs", "nav_msgs", "sensor_msgs", "visualization_msgs")
	return start(t, python+" peer.py", args...)
}

func expectPass(t *testing.T, peer *testenv.Process) {
	t.Helper()
	if peer.Wait() != 0 || strings.Contains(peer.Output(), "WARN") || strings.Contains(peer.Output(), "TF_") {
		t.Fatal("the peer failed, or warned")
	}
}

// startRobot starts a core, a master and a bridge.
func startRobot(t *testing.T) (*testenv.Core, *testenv.Process) {
	core := testenv.StartCore(t, "--port", "9001")
	start(t, "rosmaster --core")
	bridge := start(t, "rosbridge --ros 1")
	bridge.Await("registered with the ROS 1 master")
	return core, bridge
}

func TestCommandLineTools(t *testing.T) {
	if !isolate(t, "rosmaster", "rostopic", "rosnode") {
		return
	}
	core, bridge := startRobot(t)
	expect(t, "rostopic echo -n 1 --noarr /scan", `frame_id: "base_scan"`, "length: 360")
	hz := start(t, "rostopic hz /scan")
	hz.Await(`average rate: (9\.|10\.)`) // by the simulated clock
	hz.Stop(os.Kill)

	before := core.Robots()[0]
	start(t, "rostopic pub -r 10 /cmd_vel geometry_msgs/Twist", "angular: {z: 1}")
	testenv.Eventually(t, "the robot to turn", func() bool { return math.Abs(core.Robots()[0].Theta-before.Theta) > 0.2 })
	expect(t, "rosnode info /paddock_bridge", "/scan [sensor_msgs/LaserScan]", "/cmd_vel [geometry_msgs/Twist]", "Pid: ", "direction: inbound", "transport: TCPROS")
	expect(t, "rosnode ping -c 1 /paddock_bridge", "xmlrpc reply from http://localhost:")
	expect(t, "rosnode kill /paddock_bridge", "killed")
	if status := bridge.Wait(); status != 0 {
		t.Errorf("rosnode kill ended the bridge with status %d", status)
	}
}

func TestANodeGetsTransformsAndParametersAndDrives(t *testing.T) {
	if isolate(t, "rosmaster") {
		startRobot(t)
		expectPass(t, startPeer(t, "robot"))
	}
}

func TestA3DLidarGivesClouds(t *testing.T) {
	if !isolate(t, "rosmaster") {
		return
	}
	testenv.StartCore(t, "--port", "9001")
	start(t, "rosmaster --core")
	start(t, "rosbridge --ros 1 --model default_vlp16").Await("registered with")
	expectPass(t, startPeer(t, "points"))
}

func TestLockstepWaitsForANode(t *testing.T) {
	if !isolate(t, "rosmaster") {
		return
	}
	testenv.StartCore(t, "--port", "9001", "--lockstep")
	start(t, "rosmaster --core")
	start(t, "rosbridge --ros 1 --idle-after 30s").Await("registered with")
	expectPass(t, startPeer(t, "lockstep"))
}

func TestABagHoldsEveryTopicWithTheRightSum(t *testing.T) {
	if !isolate(t, "rosmaster") {
		return
	}
	startRobot(t)
	expectPass(t, startPeer(t, "bag", filepath.Join(t.TempDir(), "all.bag")))
}

func TestTheMasterComesLateRestartsAndSeesTheBridgeLeave(t *testing.T) {
	if !isolate(t, "rosmaster") {
		return
	}
	testenv.StartCore(t, "--port", "9001")
	// The last two arguments are what roslaunch gives a node.
	bridge := start(t, "ROS_MASTER_URI=http://127.0.0.1:11400 ROS_HOSTNAME= ROS_IP=127.0.0.2 ROS_NAMESPACE=left rosbridge --ros 1 scan:=laser __name:=sim __log:=/tmp/sim-1.log")
	bridge.Await("waiting for the ROS 1 master")
	master := start(t, "rosmaster --core -p 11400")
	const graph = python + " master.py http://127.0.0.1:11400 "
	want := []string{"publishes /left/laser /left/sim", "publishes /tf /left/sim", "subscribes /left/cmd_vel /left/sim",
		"node http://127.0.0.2:", "parameter /use_sim_time True", "parameter /left/robot_description <"}
	// The commands, the clock and the description are registered a moment after the node.
	expectGraph := func() {
		t.Helper()
		testenv.Eventually(t, "a graph with "+strings.Join(want, ", "), func() bool {
			query := start(t, graph+"/left/sim")
			return query.Wait() == 0 && !slices.ContainsFunc(want, func(text string) bool { return !strings.Contains(query.Output(), text) })
		})
	}
	bridge.Await("registered with")
	expectGraph()

	master.Stop(os.Kill)
	bridge.Await("(?s)registered with.*waiting for the ROS 1 master")
	start(t, "rosmaster --core -p 11400")
	bridge.Await("(?s)registering again.*registered with")
	expectGraph()

	if status := bridge.Stop(os.Interrupt); status != 0 {
		t.Errorf("the bridge stopped with status %d", status)
	}
	expect(t, graph+"/left/sim", "found 0 registrations")
}

func TestASecondBridgeTakesOverTheClockOfOneThatCrashed(t *testing.T) {
	if !isolate(t, "rosmaster") {
		return
	}
	_, first := startRobot(t)
	awaitClock := func(node string) {
		start(t, python+" master.py http://localhost:11311 --await", "publishes /clock "+node).Await("publishes /clock " + node)
	}
	awaitClock("/paddock_bridge")
	start(t, "rosbridge --ros 1 --namespace second --frame-prefix second").Await("leaving the clock")
	first.Stop(os.Kill)
	awaitClock("/second/paddock_bridge")
}

func TestASecondRobotOnOneCmdVelIsRefusedButARestartIsNot(t *testing.T) {
	if !isolate(t, "rosmaster") {
		return
	}
	_, older := startRobot(t)
	const drives = "subscribes /cmd_vel /paddock_bridge"
	start(t, python+" master.py http://localhost:11311 --await", drives).Await(drives)
	// The master's third address hides that it is the same one, as from another host.
	for line, holder := range map[string]string{
		"rosbridge --ros 1": "the robot of process",
		"ROS_MASTER_URI=http://127.0.0.1:11311/ rosbridge run --ros 1 -- true": "the robot of process",
		"ROS_MASTER_URI=http://0.0.0.0:11311 rosbridge --ros 1":                `the robot of the node "/paddock_bridge"`,
	} {
		newer := start(t, line)
		if newer.Wait() != 1 || !strings.Contains(newer.Output(), "already drives "+holder) || older.Ended() {
			t.Errorf("%s: only the newer bridge should end, and say why", line)
		}
	}
	older.Stop(os.Kill) // the master still lists it
	start(t, "rosbridge --ros 1").Await("registered with")
}

func TestANamesakeEndsTheOlderBridge(t *testing.T) {
	if !isolate(t, "rosmaster") {
		return
	}
	_, older := startRobot(t)
	newer := start(t, "rosbridge --ros 1 cmd_vel:=other_cmd_vel")
	newer.Await("registered with")
	older.Wait()
	const scan = "publishes /scan /paddock_bridge"
	start(t, python+" master.py http://localhost:11311 --await", scan).Await(scan)
	if !strings.Contains(older.Output(), "same name") || newer.Ended() || strings.Contains(newer.Output(), "shut down") {
		t.Error("only the older bridge should end, and say why")
	}
}

func TestTheFleetShowsARobotOfEachROS(t *testing.T) {
	if !isolate(t, "rosmaster") {
		return
	}
	testenv.StartCore(t, "--port", "9001")
	start(t, "rosmaster --core")
	start(t, "ROS_MASTER_URI=http://localhost:11400 rosbridge --ros 1 --name one")
	start(t, "ROS_LOCALHOST_ONLY=1 rosbridge --name two")
	start(t, "rosbridge fleet --ros 1").Await("registered with")
	expectPass(t, startPeer(t, "fleet", filepath.Join(testenv.Root(), "launch", "ros1", "fleet.rviz")))
}

func TestRobotsWithMastersOfTheirOwnShareATopic(t *testing.T) {
	if !isolate(t, "rosmaster", "rostopic") {
		return
	}
	testenv.StartCore(t, "--port", "9001")
	const second = "ROS_MASTER_URI=http://localhost:11400 "
	start(t, "rosmaster --core")
	start(t, "rosmaster --core -p 11400")
	start(t, "rosbridge --ros 1 --share chat").Await("registered with")
	start(t, second+"rosbridge --ros 1 --share chat").Await("registered with")
	start(t, "rostopic pub -r 5 /chat std_msgs/Int16 42")
	expect(t, second+"rostopic echo -n 1 /chat", "data: 42")
}

func TestASharedTopicArrivesOnceWithTwoBridgesOnOneMaster(t *testing.T) {
	if !isolate(t, "rosmaster", "rostopic") {
		return
	}
	testenv.StartCore(t, "--port", "9001")
	const second = "ROS_MASTER_URI=http://localhost:11400 "
	start(t, "rosmaster --core")
	start(t, "rosmaster --core -p 11400")
	for _, master := range []string{"", second} {
		start(t, master+"rosbridge --ros 1 --wall-clock --share /chat --namespace a").Await("registered with")
		start(t, master+"rosbridge --ros 1 --wall-clock --share /chat --namespace b").Await("registered with")
	}
	listeners := []*testenv.Process{start(t, "rostopic echo /chat/seq"), start(t, second+"rostopic echo /chat/seq")}
	start(t, python+" -c", `import itertools, rospy, std_msgs.msg, time
rospy.init_node("counter", disable_signals=True)
chat = rospy.Publisher("/chat", std_msgs.msg.Header, queue_size=100)
for seq in itertools.count():
    chat.publish(seq=seq)
    time.sleep(0.05)`)
	for _, listener := range listeners {
		listener.Await(`(\d+\n---\n){30}`)
		numbers := regexp.MustCompile(`(?m)^\d+$`).FindAllString(listener.Output(), -1)
		if different := slices.Compact(slices.Sorted(slices.Values(numbers))); len(different) != len(numbers) {
			t.Errorf("heard %v", numbers)
		}
	}
}

func TestBadSettingsGiveOneLine(t *testing.T) {
	if !isolate(t) {
		return
	}
	for _, setting := range []string{"ROS_MASTER_URI=localhost:11311", "ROS_HOSTNAME=robot:80", "ROS_NAMESPACE=a-b"} {
		bridge := start(t, setting+" rosbridge --ros 1")
		name, _, _ := strings.Cut(setting, "=")
		if status, output := bridge.Wait(), bridge.Output(); status != 1 || strings.Count(output, "\n") != 1 || !strings.Contains(output, name) {
			t.Errorf("%s: status %d and %q", setting, status, output)
		}
	}
}
