package gazebo

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"paddock/internal/testenv"
	simproto "paddock/proto"
	"paddock/tests/internal/gzsim"
)

// Gazebo renders its beams from pictures, so it casts ten for each that is kept.
const lidarModel = `<model name="lidar%[1]d"><static>true</static><pose>%[2]g %[3]g %[4]g 0 0 %[5]g</pose><link name="link">
<sensor name="lidar" type="gpu_lidar"><topic>scan%[1]d</topic><update_rate>1</update_rate><lidar>
<scan><horizontal><samples>3600</samples><min_angle>-3.14159265</min_angle><max_angle>3.13984732</max_angle></horizontal></scan>
<range><min>0.05</min><max>12</max></range></lidar></sensor></link></model>`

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
	added := gzsim.SensorsSystem("ogre2")
	for i, s := range want.Scans {
		added += fmt.Sprintf(model, i, s.Pose[0], s.Pose[1], want.Height, s.Pose[2])
	}
	text, err := gzsim.Scenery(world, added)
	must(t, err)
	return write(t, filepath.Join(t.TempDir(), "world.sdf"), string(text))
}

// startGazebo serves a world until the test ends. It returns the server, and a function that decodes a topic's next message.
func startGazebo(t *testing.T, world string) (*gzsim.Server, func(topic string, message any)) {
	if err := gzsim.Installed(); err != nil {
		testenv.Missing(t, "%v", err)
	}
	server, err := gzsim.Start(world, t.TempDir())
	must(t, err)
	t.Cleanup(func() {
		server.Close()
		t.Log(server.Log())
	})
	return server, func(topic string, message any) { must(t, server.Next(t.Context(), topic, message)) }
}

func scanInGazebo(t *testing.T, world string, want scans) {
	_, next := startGazebo(t, withSensors(t, world, lidarModel, want))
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
}
