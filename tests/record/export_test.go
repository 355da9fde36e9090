package record

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"encoding/json"

	"paddock/internal/testenv"
	simproto "paddock/proto"
)

type vector struct{ X, Y, Z float64 }

// rosMessage has the fields that are looked at, of any type.
type rosMessage struct {
	LogTime int64
	Header  struct {
		Stamp   struct{ Sec, Nanosec int64 }
		FrameID string `json:"frame_id"`
	}
	Ranges             []uint32 // the bits of float32s
	Range, Variance    float32  // an infinite range reads as 0, since JSON has no such number
	MaxRange           float32  `json:"max_range"`
	LinearAcceleration vector   `json:"linear_acceleration"`
	AngularVelocity    vector   `json:"angular_velocity"`
	Pose               struct{ Pose struct{ Position vector } }
	Twist              struct {
		Twist struct{ Linear, Angular vector }
	}
	Linear, Angular      vector
	K                    [9]float64
	Width, Height        int
	Data                 json.RawMessage
	Percentage, Latitude float64
	Transforms           []struct {
		Child string `json:"child_frame_id"`
	}
}

func TestABagHoldsWhatAClientWasSent(t *testing.T) {
	const periods = 12
	path := scratch(t)
	core := testenv.StartCore(t, "--record", path, "--demo", "1", "--people", "3", "--lockstep")
	conn := dial(t, core)
	joined := join(t, conn, &simproto.Join{Name: "scout-1", GroundTruth: true})
	var sent []*simproto.SensorPacket
	for period := range periods {
		must(t, conn.Drive(&simproto.TwistCommand{Linear: 0.5, Angular: float32(period) / 8}))
		for awaiting := false; !awaiting; {
			message, err := conn.Next(t.Context())
			must(t, err)
			sent, awaiting = append(sent, message.GetBatch().GetPackets()...), message.GetBatch().GetAwaiting()
		}
	}
	core.Stop(os.Interrupt)

	export := func(flags ...string) (read judgement) {
		bag := scratch(t)
		if status, _, stderr := simcore(t, slices.Concat([]string{"export"}, flags, []string{path, bag})...); status != 0 {
			t.Fatal(stderr)
		}
		if judge(t, &read, "read", bag); read.Profile != "ros2" || read.Indexed != read.Messages {
			t.Fatalf("the bag has profile %q, and %d of %d messages in its index", read.Profile, read.Indexed, read.Messages)
		}
		return read
	}
	bag := export("--robot", "scout-1")
	compared := map[string]int{}
	next := func(topic string, seconds float64) rosMessage {
		m := bag.Topics[topic][compared[topic]]
		compared[topic]++
		if stamp := int64(math.Round(seconds * 1e9)); m.LogTime != stamp || m.Header.Stamp.Sec*1e9+m.Header.Stamp.Nanosec != stamp {
			t.Fatalf("%s at %v s is logged at %d and stamped %v", topic, seconds, m.LogTime, m.Header.Stamp)
		}
		return m
	}
	for _, packet := range sent {
		if !matches(packet, joined.Odom, next) {
			t.Fatalf("the bag differs from the packet at %v s", packet.SimTimestamp)
		}
	}
	if compared["/scan"] < periods || compared["/odom"] < 5*periods || compared["/imu/data"] < 10*periods || compared["/ground_truth"] == 0 {
		t.Errorf("only %v were compared", compared)
	}
	if commands := bag.Topics["/cmd_vel"]; len(commands) != periods || commands[4].Linear.X != 0.5 || commands[4].Angular.Z != 0.5 {
		t.Errorf("the commands are %+v", commands)
	}

	from := joined.Time + 0.5
	fleet := export("--topic", "/scan", "--topic", "tf_static", "--from", fmt.Sprint(from))
	scans, static := fleet.Topics["/scout_1/scan"], fleet.Topics["/tf_static"]
	if len(fleet.Topics) != 3 || len(static) != 1 || len(static[0].Transforms) != 2*len(bag.Topics["/tf_static"][0].Transforms) ||
		scans[0].Header.FrameID != "scout_1/base_scan" || math.Abs(float64(scans[0].LogTime)/1e9-from) > 0.1 {
		t.Errorf("the fleet's bag has %v, and scans from %+v", fleet.Counts, scans[0].Header)
	}

	unwritten := scratch(t)
	status, _, stderr := simcore(t, "export", "--robot", "scout", path, unwritten)
	if _, err := os.Stat(unwritten); err == nil || status != 1 || !strings.Contains(stderr, `"scout-1"`) {
		t.Errorf("an unknown robot gives status %d and %q", status, stderr)
	}
}

// matches compares a packet with the next messages on its topics. Only odometry's
// position is computed, since ROS has it relative to the start.
func matches(packet *simproto.SensorPacket, start *simproto.Pose, next func(topic string, seconds float64) rosMessage) bool {
	same := true
	if scan := packet.Lidar; scan != nil {
		same = slices.EqualFunc(next("/scan", scan.Timestamp).Ranges, scan.Ranges, func(bits uint32, r float32) bool { return bits == math.Float32bits(r) })
	}
	if imu := packet.Imu; imu != nil {
		m := next("/imu/data", imu.Timestamp)
		same = same && m.LinearAcceleration == vector{float64(imu.LinearX), float64(imu.LinearY), float64(imu.LinearZ)} &&
			m.AngularVelocity == vector{float64(imu.AngularX), float64(imu.AngularY), float64(imu.AngularZ)}
	}
	if odom := packet.Odom; odom != nil {
		m := next("/odom", odom.Timestamp)
		sin, cos := math.Sincos(start.Theta)
		x, y, at := odom.X-start.X, odom.Y-start.Y, m.Pose.Pose.Position
		same = same && math.Hypot(at.X-(cos*x+sin*y), at.Y-(cos*y-sin*x)) < 1e-9 &&
			m.Twist.Twist.Linear.X == float64(odom.VLinear) && m.Twist.Twist.Angular.Z == float64(odom.VAngular)
	}
	if truth := packet.GroundTruth; truth != nil {
		same = same && next("/ground_truth", truth.Timestamp).Pose.Pose.Position == vector{X: truth.X, Y: truth.Y}
	}
	return same
}
