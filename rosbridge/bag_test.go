package main

import (
	"encoding/binary"
	"fmt"
	"math"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"

	"paddock/internal/rosconv"
	"paddock/internal/testenv"
	"paddock/msgs"
	"paddock/rosbridge/internal/ros"
	"paddock/rosbridge/internal/ros2"
	"paddock/rosbridge/internal/rtps"
)

// exportBag returns the messages of each topic of the bag that simcore exports, as CDR.
func exportBag(t *testing.T, recording string, flags ...string) map[string][]string {
	path := filepath.Join(t.TempDir(), "bag.mcap")
	if output, err := exec.Command(testenv.Binary(t, "simcore"), slices.Concat([]string{"export"}, flags, []string{recording, path})...).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	file, err := os.ReadFile(path)
	check(t, err)
	unpacker, err := zstd.NewReader(nil)
	check(t, err)
	defer unpacker.Close()

	const magicBytes, channel, message, chunk = 8, 4, 5, 6
	le, names, bag := binary.LittleEndian, map[uint16]string{}, map[string][]string{}
	var read func(records []byte)
	read = func(records []byte) {
		for len(records) > magicBytes {
			opcode, body := records[0], records[9:9+le.Uint64(records[1:])]
			records = records[9+len(body):]
			switch opcode {
			case channel:
				names[le.Uint16(body)] = string(body[8 : 8+le.Uint32(body[4:])])
			case message:
				topic := names[le.Uint16(body)]
				bag[topic] = append(bag[topic], string(body[22:]))
			case chunk:
				inner, err := unpacker.DecodeAll(body[40+le.Uint32(body[28:]):], nil)
				check(t, err)
				read(inner)
			}
		}
	}
	read(file[magicBytes:])
	return bag
}

func decodeAll[M any, P interface {
	*M
	msgs.Message
}](t *testing.T, encoded []string) (all []P) {
	t.Helper()
	if len(encoded) == 0 {
		t.Fatalf("the bag has no %T", P(nil))
	}
	for _, data := range encoded {
		m := P(new(M))
		check(t, msgs.Decode([]byte(data), m, msgs.CDR))
		all = append(all, m)
	}
	return all
}

// stack hears a robot in the namespace /a, and drives it in lockstep.
type stack struct {
	t        *testing.T
	commands ros.Publisher
	mu       sync.Mutex
	heard    map[string][]string
}

var streams = map[string]msgs.Message{
	"/a/laser": new(msgs.LaserScan), "/a/odom": new(msgs.Odometry), "/a/ground_truth": new(msgs.Odometry),
	"/a/imu/data": new(msgs.Imu), "/a/joint_states": new(msgs.JointState), "/tf": new(msgs.TFMessage),
}

func startStack(t *testing.T) *stack {
	node, err := ros2.NewNode(ros2.Config{Name: "stack", Range: rtps.Loopback})
	check(t, err)
	t.Cleanup(func() { _ = node.Close() })
	s := &stack{t: t, heard: map[string][]string{}}
	s.commands, err = node.Advertise("/a/cmd_vel", new(msgs.Twist).Type(), ros.QoS{Depth: 1})
	check(t, err)
	for topic, kind := range streams {
		_, err = node.Subscribe(topic, ros.QoS{Depth: 100}, func(m msgs.Message) {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.heard[topic] = append(s.heard[topic], string(msgs.Append(nil, m, msgs.CDR)))
		}, kind.Type())
		check(t, err)
	}
	return s
}

func (s *stack) take() (heard map[string][]string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	heard, s.heard = s.heard, map[string][]string{}
	return heard
}

// driveUntil sends a command again and again until each topic has that many more messages.
func (s *stack) driveUntil(count int, twist msgs.Twist) {
	s.t.Helper()
	least := func() int {
		s.mu.Lock()
		defer s.mu.Unlock()
		least := math.MaxInt
		for topic := range streams {
			least = min(least, len(s.heard[topic]))
		}
		return least
	}
	count += least()
	testenv.Eventually(s.t, "readings", func() bool {
		s.commands.Publish(&twist)
		time.Sleep(10 * time.Millisecond)
		return least() >= count
	})
}

// drive returns what was heard of a curve. Lockstep holds time by then, so nothing is dropped.
func (s *stack) drive() map[string][]string {
	s.t.Helper()
	s.take()
	s.driveUntil(8, msgs.Twist{})
	s.take()
	s.driveUntil(10, msgs.Twist{Linear: msgs.Vector3{X: 0.3}, Angular: msgs.Vector3{Z: 0.4}})
	s.driveUntil(8, msgs.Twist{})
	return s.take()
}

func expectInBag(t *testing.T, when string, bag, heard map[string][]string) {
	t.Helper()
	for topic, want := range heard {
		start := slices.Index(bag[topic], want[0])
		for i, message := range want {
			if start < 0 || start+i >= len(bag[topic]) || bag[topic][start+i] != message {
				t.Errorf("%s: message %d of the stack's %d on %s is not in its place in the bag", when, i+1, len(want), topic)
				break
			}
		}
	}
}

func startPresentingBridge(t *testing.T, flags ...string) *testenv.Process {
	// Periods of 11 ticks end between odometry readings, where the bridge predicts a transform.
	cmd := exec.Command(testenv.Binary(t, "rosbridge"), append(flags, "--name", "r", "--namespace", "a", "--remap", "scan:=laser", "--control-rate", "9", "--idle-after", "1m")...)
	cmd.Env = []string{"ROS_LOCALHOST_ONLY=1", "TMPDIR=" + t.TempDir()}
	return testenv.Start(t, cmd)
}

func TestABagIsByteForByteWhatTheBridgePublished(t *testing.T) {
	t.Parallel()
	if !testenv.InNamespace(t) {
		return
	}
	first, second := filepath.Join(t.TempDir(), "1.mcap"), filepath.Join(t.TempDir(), "2.mcap")
	core := testenv.StartCore(t, "--port", "9001", "--lockstep", "--record", first)
	stack, heard := startStack(t), map[string]map[string][]string{}
	bridge := startPresentingBridge(t)
	heard["at first"] = stack.drive()
	bridge.Stop(os.Interrupt)
	startPresentingBridge(t, "--finite-misses", "--frame-prefix", "a", "--map-at-start")
	heard["after a restart of the bridge"] = stack.drive()
	core.Call(http.MethodPost, "/api/v1/reset", map[string]bool{"time": true}, nil)
	heard["after a reset"] = stack.drive()
	core.Stop(os.Interrupt)
	bag := exportBag(t, first, "--robot", "r")
	for when, messages := range heard {
		expectInBag(t, when, bag, messages)
	}
	odometry := decodeAll[msgs.Odometry](t, bag["/a/odom"])
	for i := 1; i < len(odometry); i++ {
		if before, now := odometry[i-1].Header.Stamp, odometry[i].Header.Stamp; rosconv.Since(now) <= rosconv.Since(before) {
			t.Fatalf("the bag's stamps go from %v to %v", before, now)
		}
	}

	core = testenv.StartCore(t, "--port", "9001", "--lockstep", "--record", second)
	afterRestart := stack.drive()
	core.Stop(os.Interrupt)
	expectInBag(t, "after a restart of the core", exportBag(t, second, "--robot", "r"), afterRestart)
	if output, err := exec.Command(testenv.Binary(t, "simcore"), "replay", "--verify", first).CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, output)
	}
}

func TestABagHasTheStampsOfTheWallClock(t *testing.T) {
	t.Parallel()
	if !testenv.InNamespace(t) {
		return
	}
	recording := filepath.Join(t.TempDir(), "run.mcap")
	core := testenv.StartCore(t, "--port", "9001", "--lockstep", "--record", recording)
	stack := startStack(t)
	startPresentingBridge(t, "--wall-clock")
	heard := stack.drive()
	stack.driveUntil(2, msgs.Twist{}) // a command is read after all that the bridge has said before it
	core.Stop(os.Interrupt)
	expectInBag(t, "on the wall clock", exportBag(t, recording, "--robot", "r"), heard)
}

func TestABagCanCarryTheWorld(t *testing.T) {
	t.Parallel()
	if !testenv.InNamespace(t) {
		return
	}
	recording := filepath.Join(t.TempDir(), "run.mcap")
	core := testenv.StartCore(t, "--port", "9001", "--lockstep", "--record", recording, "--demo", "1", "--people", "1")
	stack := startStack(t)
	startPresentingBridge(t, "--map-at-start")
	stack.driveUntil(1, msgs.Twist{})
	start := core.Robots()[1]
	stack.drive()
	core.Call(http.MethodPut, "/api/v1/robots/r/goal", fmt.Sprintf(`{"x": %v, "y": %v, "theta": %v}`, start.X, start.Y, start.Theta), nil)
	stack.driveUntil(3, msgs.Twist{})
	_, description := core.Try(http.MethodGet, "/api/v1/map.yaml", nil)
	_, image := core.Try(http.MethodGet, "/api/v1/map.pgm", nil)
	core.Stop(os.Interrupt)

	if plain := exportBag(t, recording, "--robot", "r"); len(plain["/map"])+len(plain["/fleet/markers"])+len(plain["/a/goal_pose"]) > 0 {
		t.Error("the world came unasked")
	}
	live, err := rosconv.DecodeMap([]byte(description), []byte(image))
	check(t, err)
	if grid := decodeAll[msgs.OccupancyGrid](t, exportBag(t, recording, "--topic", "map")["/map"])[0]; !slices.Equal(grid.Data, live.Data) || grid.Info.Origin != live.Info.Origin {
		t.Errorf("the map at %+v is not the core's", grid.Info)
	}

	bag := exportBag(t, recording, "--robot", "r", "--world")
	if goal := decodeAll[msgs.PoseStamped](t, bag["/a/goal_pose"])[0].Pose.Position; math.Hypot(goal.X, goal.Y) > 1e-3 {
		t.Errorf("a goal at the start is at %+v in a map that lies there", goal)
	}
	type moment struct {
		frame string
		stamp msgs.Time
	}
	transforms, frames := map[moment]msgs.Transform{}, map[string]bool{"map": true}
	for _, tf := range decodeAll[msgs.TFMessage](t, bag["/tf"]) {
		for _, each := range tf.Transforms {
			transforms[moment{each.ChildFrameID, each.Header.Stamp}], frames[each.ChildFrameID] = each.Transform, true
		}
	}
	compared := 0
	for _, truth := range decodeAll[msgs.Odometry](t, bag["/a/ground_truth"]) {
		odom, found := transforms[moment{"odom", truth.Header.Stamp}]
		if !found {
			continue
		}
		base, want := transforms[moment{"base_footprint", truth.Header.Stamp}].Translation, truth.Pose.Pose.Position
		sin, cos := math.Sincos(2 * math.Atan2(odom.Rotation.Z, odom.Rotation.W))
		x, y := odom.Translation.X+cos*base.X-sin*base.Y, odom.Translation.Y+sin*base.X+cos*base.Y
		if math.Hypot(x-want.X, y-want.Y) > 1e-9 {
			t.Fatalf("tf puts the robot at %v, %v, and it is at %+v", x, y, want)
		}
		compared++
	}
	markers, groups := decodeAll[msgs.MarkerArray](t, bag["/fleet/markers"]), map[string]int{}
	withGoal := slices.IndexFunc(markers, func(m *msgs.MarkerArray) bool { return m.Markers[len(m.Markers)-1].Ns == "goals" })
	for _, marker := range markers[max(withGoal, 0)].Markers {
		groups[marker.Ns]++
		if !frames[marker.Header.FrameID] {
			t.Errorf("tf lacks %s", marker.Header.FrameID)
		}
	}
	if compared < 10 || groups["robots"] != 2 || groups["things"] != 1 || groups["goals"] != 1 {
		t.Errorf("%d poses were compared, and the markers are %v", compared, groups)
	}
}
