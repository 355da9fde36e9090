package gazebo

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"paddock/internal/testenv"
	simproto "paddock/proto"
	"paddock/proto/client"
)

// driver has one robot in a lockstep core on open ground.
type driver struct {
	t    *testing.T
	conn *client.Conn
	last *simproto.OdometryData
}

func startOpenGround(t *testing.T, args ...string) *testenv.Core {
	world := write(t, filepath.Join(t.TempDir(), "open.sdf"), `<sdf><world name="w"><include><uri>model://ground_plane</uri></include></world></sdf>`)
	return testenv.StartCore(t, append(args, "--map", world, "--lockstep", "--speed", "max", "--noise=false", "--resource-path", "testdata/yard")...)
}

func newDriver(t *testing.T, conn *client.Conn, model string) *driver {
	_, err := conn.Join(t.Context(), &simproto.Join{Model: model, Pose: &simproto.Pose{}, GroundTruth: true, ControlRate: 10})
	must(t, err)
	return &driver{t: t, conn: conn}
}

// drive holds a command for some tenths of a second, and returns the truth at the end.
func (d *driver) drive(tenths int, command *simproto.TwistCommand) *simproto.OdometryData {
	for range tenths {
		must(d.t, d.conn.Drive(command))
		for awaiting := false; !awaiting; {
			message, err := d.conn.Next(d.t.Context())
			must(d.t, err)
			awaiting = message.GetBatch().GetAwaiting() && len(message.GetBatch().GetPackets()) > 0
			for _, packet := range message.GetBatch().GetPackets() {
				if packet.GroundTruth != nil {
					d.last = packet.GroundTruth
				}
			}
		}
	}
	return d.last
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.4f, want %.4f", what, got, want)
	}
}

func TestACartKeepsItsLimitsAndTurnsAboutItsAxle(t *testing.T) {
	d := newDriver(t, dial(t, startOpenGround(t, "--model", "testdata/cart.urdf")), "")
	at := d.drive(20, &simproto.TwistCommand{Angular: 1})
	near(t, "its heading", at.Theta, 2, 0.15)
	near(t, "its axle's way", math.Hypot(at.X+0.1*math.Cos(at.Theta)-0.1, at.Y+0.1*math.Sin(at.Theta)), 0, 1e-6)
	near(t, "its origin's sideways speed", float64(at.VLateral), -0.1, 1e-6)
	near(t, "its speed after half a second", float64(d.drive(5, &simproto.TwistCommand{Linear: 9}).VLinear), 0.5, 0.11)
	near(t, "its top speed", float64(d.drive(10, &simproto.TwistCommand{Linear: 9}).VLinear), 0.8, 1e-6)
	near(t, "its speed after braking for 0.3 s", float64(d.drive(3, &simproto.TwistCommand{}).VLinear), 0, 1e-6)
	near(t, "its speed in reverse", float64(d.drive(10, &simproto.TwistCommand{Linear: -9}).VLinear), -0.2, 1e-6)
}

func TestEachSharedRobotLoadsAndDrives(t *testing.T) {
	needXacro(t)
	robots, err := filepath.Glob(testenv.Shared(t, "gazebo/linorobot2_description/urdf/robots") + "/*")
	must(t, err)
	for _, name := range []string{
		"nav2_minimal_tb3_sim/urdf/gz_waffle.sdf.xacro", "nav2_minimal_tb3_sim/urdf/turtlebot3_waffle.urdf",
		"nav2_minimal_tb4_description/urdf/standard/turtlebot4.urdf.xacro", "bcr_bot/urdf/bcr_bot.xacro", "mir_description/urdf/mir.urdf.xacro",
	} {
		robots = append(robots, testenv.Shared(t, "gazebo/"+name))
	}
	for _, robot := range robots {
		t.Run(filepath.Base(robot), func(t *testing.T) {
			at := newDriver(t, dial(t, startOpenGround(t, "--model", robot)), "").drive(50, &simproto.TwistCommand{Linear: 0.2})
			near(t, "the way that it drove", at.X, 0.98, 0.04)
		})
	}
}

func TestASentDescriptionJoinsAndIsRecorded(t *testing.T) {
	recording := filepath.Join(t.TempDir(), "run.mcap")
	core := startOpenGround(t, "--record", recording)
	conn, cart := dial(t, core), &simproto.DescriptionFiles{Robot: read(t, "testdata/cart.urdf")}
	var asked []string
	readFiles := func(uris []string) ([][]byte, error) {
		asked = append(asked, uris...)
		return [][]byte{[]byte(read(t, "testdata/yard/media/pair.DAE"))}, nil
	}
	model, err := conn.Describe(t.Context(), cart, readFiles)
	must(t, err)
	again, err := conn.Describe(t.Context(), cart, readFiles)
	must(t, err)
	// The core could have found this mesh on its own resource path.
	if again.Name != model.Name || !slices.Equal(asked, slices.Repeat([]string{"package://paddock_yard/media/pair.DAE"}, 2)) {
		t.Errorf("the models are %q and %q, for which the core asked for %q", model.Name, again.Name, asked)
	}
	near(t, "the way that it drove", newDriver(t, conn, model.Name).drive(150, &simproto.TwistCommand{Linear: 0.2}).X, 2.97, 0.04)

	other := dial(t, core)
	err = other.Upload(t.Context(), "a", nil)
	for i := 0; err == nil && i < simproto.MaxUploads; i++ {
		err = other.Upload(t.Context(), fmt.Sprint(i), nil)
	}
	if refusal, _ := errors.AsType[*client.Error](err); refusal == nil || refusal.Code != simproto.Error_CODE_LIMIT {
		t.Errorf("one file too many gives %v", err)
	}

	core.Stop(os.Interrupt)
	if output, err := simcore(t, "replay", "--verify", recording); err != nil {
		t.Errorf("the recording gives %s", output)
	}
	bag := filepath.Join(t.TempDir(), "bag.mcap")
	if output, err := simcore(t, "export", "--from", "12", "--robot", "robot_1", recording, bag); err != nil || !strings.Contains(read(t, bag), "/front/scan") || strings.Contains(read(t, bag), "/imu/data") {
		t.Errorf("the bag lacks the description's topics: %s", output)
	}
}

func TestModelInfoSaysWhatWasReadAndAssumed(t *testing.T) {
	output, err := simcore(t, "model", "info", "--resource-path", "testdata/yard", "testdata/cart.urdf")
	for _, want := range []string{"0.8 m/s ahead and 0.2 back", "front/scan at 20 Hz", "on eye/image_raw, eye/camera_info", `so generous limits are assumed`} {
		if err != nil || !strings.Contains(output, want) {
			t.Errorf("it lacks %q:\n%s", want, output)
		}
	}
}
