package gazebo

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"paddock/internal/testenv"
	"paddock/internal/xmlfile"
	simproto "paddock/proto"
)

// Gazebo renders its beams from pictures, so it casts ten for each that is kept.
const lidarModel = `<model name="lidar%[1]d"><static>true</static><pose>%[2]g %[3]g %[4]g 0 0 %[5]g</pose><link name="link">
<sensor name="lidar" type="gpu_lidar"><topic>scan%[1]d</topic><update_rate>1</update_rate><lidar>
<scan><horizontal><samples>3600</samples><min_angle>-3.14159265</min_angle><max_angle>3.13984732</max_angle></horizontal></scan>
<range><min>0.05</min><max>12</max></range></lidar></sensor></link></model>`

var scenery = regexp.MustCompile(`(?i)/(ground.plane|sun)$`)

func TestAgainstRealGazebo(t *testing.T) {
	for _, world := range filepath.SplitList(os.Getenv("PADDOCK_GAZEBO")) {
		name, _, _ := strings.Cut(filepath.Base(world), ".")
		t.Run(name, func(t *testing.T) {
			if !testenv.InNamespace(t) {
				return
			}
			want := scans{Height: 0.2}
			core := startScanner(t, world, want.Height)
			want.Scans = viewpoints(t, core)
			scanInGazebo(t, world, want)
			if folder := os.Getenv("PADDOCK_KEEP"); folder != "" {
				text, err := json.Marshal(want)
				must(t, err)
				write(t, filepath.Join(folder, name+".scans.json"), string(text)+"\n")
			}
			if share := agreement(t, core, want); !(share >= 0.97) {
				t.Errorf("only %.1f%% of beams are within 3 cm of Gazebo's", 100*share)
			}
		})
	}
}

// viewpoints picks random free places from which much is in sight, so that agreeing on misses proves little.
func viewpoints(t *testing.T, core *testenv.Core) (chosen []scan) {
	conn, random := dial(t, core), rand.New(rand.NewPCG(1, 2))
	for tries := 0; len(chosen) < 8; tries++ {
		if tries > 2000 {
			t.Fatal("there are too few free places near the origin")
		}
		draw := func(limit float64) float64 { return math.Round((2*random.Float64()-1)*limit*100) / 100 }
		pose := &simproto.Pose{X: draw(8), Y: draw(8), Theta: draw(3)}
		robot, err := conn.Join(t.Context(), &simproto.Join{Model: "wide", Pose: pose})
		if err != nil {
			continue
		}
		ranges := nextPacket(t, conn, func(p *simproto.SensorPacket) bool { return p.RobotId == robot.RobotId && p.Lidar != nil }).Lidar.Ranges
		must(t, conn.Leave(t.Context(), robot.RobotId))
		if hits := slices.DeleteFunc(ranges, func(distance float32) bool { return distance > 12 }); len(hits) > 130 {
			chosen = append(chosen, scan{Pose: [3]float64{pose.X, pose.Y, pose.Theta}})
		}
	}
	return chosen
}

// withSensors copies a world, with no physics, so that nothing falls over, and with a model in that format for each viewpoint.
func withSensors(t *testing.T, world, model string, want scans) string {
	root, err := xmlfile.Parse(world, []byte(read(t, world)))
	must(t, err)
	folder, err := filepath.Abs(filepath.Dir(world))
	must(t, err)
	root.Walk(func(e *xmlfile.Element) {
		if strings.HasPrefix(e.Text, "..") {
			e.Text = filepath.Join(folder, e.Text)
		}
	})
	added := `<plugin filename="gz-sim-sensors-system" name="gz::sim::systems::Sensors"><render_engine>ogre2</render_engine></plugin>`
	for i, s := range want.Scans {
		added += fmt.Sprintf(model, i, s.Pose[0], s.Pose[1], want.Height, s.Pose[2])
	}
	extras, err := xmlfile.Parse("", []byte("<world>"+added+"</world>"))
	must(t, err)
	top := root.Child("world")
	// A level lidar sees neither the ground nor the sun, which Gazebo would have to download.
	isScenery := func(e *xmlfile.Element) bool { return scenery.MatchString(e.Value("uri")) }
	top.Children = append(slices.DeleteFunc(top.All("model", "include", "frame", "light"), isScenery), extras.Children...)
	return write(t, filepath.Join(t.TempDir(), "world.sdf"), string(root.Marshal()))
}

// startGazebo serves a world until the test ends. It returns the server, and a function that decodes a topic's next message.
func startGazebo(t *testing.T, world string) (*testenv.Process, func(topic string, message any)) {
	gz := testenv.Program(t, "gz", "conda-forge's gz-sim, and ruby")
	t.Setenv("GZ_IP", "127.0.0.1")
	t.Setenv("HOME", t.TempDir())
	t.Setenv("GZ_SIM_SERVER_CONFIG_PATH", write(t, filepath.Join(t.TempDir(), "server.config"), "<server_config><plugins/></server_config>"))
	server := exec.Command(testenv.Program(t, "xvfb-run", "xvfb"), "-a", gz, "sim", "-s", "-r", world)
	server.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	process := testenv.Start(t, server)
	t.Cleanup(func() { _ = syscall.Kill(-server.Process.Pid, syscall.SIGKILL) }) // it may have ended
	return process, func(topic string, message any) {
		var output []byte
		for tries := 0; len(output) == 0; tries++ {
			if process.Ended() || tries == 12 {
				t.Fatalf("Gazebo has ended, or sends nothing on %s", topic)
			}
			output, _ = exec.Command("timeout", "15", gz, "topic", "-e", "-n", "1", "--json-output", "-t", topic).Output() // It may still be loading.
		}
		must(t, json.NewDecoder(strings.NewReader(string(output))).Decode(message))
	}
}

func scanInGazebo(t *testing.T, world string, want scans) {
	process, next := startGazebo(t, withSensors(t, world, lidarModel, want))
	for i := range want.Scans {
		var message struct{ Ranges []any }
		next(fmt.Sprint("/scan", i), &message)
		for beam := 0; beam < len(message.Ranges); beam += 10 {
			var kept *float64
			if distance, hit := message.Ranges[beam].(float64); hit { // An infinity comes as text.
				kept = new(math.Round(distance*1000) / 1000)
			}
			want.Scans[i].Ranges = append(want.Scans[i].Ranges, kept)
		}
	}
	t.Log(process.Output())
}
