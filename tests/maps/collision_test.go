package maps_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"paddock/internal/testenv"
	simproto "paddock/proto"
	"paddock/proto/client"
)

// shelfRoom is 6 by 4 m, with y up. From x = 1 to the wall at x = 3 a shelf hangs 0.3 m
// above the floor, where the default robot's body meets it and its lidar does not.
const shelfRoom = `v -3 0 -2
v 3 0 -2
v 3 0 2
v -3 0 2
v -3 2 -2
v 3 2 -2
v 3 2 2
v -3 2 2
v 1 0.3 -2
v 3 0.3 -2
v 3 0.3 2
v 1 0.3 2
f 4 3 2 1
f 1 2 6 5
f 2 3 7 6
f 3 4 8 7
f 4 1 5 8
f 12 11 10 9
`

func TestGridCollisionTurnsAnOverhangIntoAWall(t *testing.T) {
	folder := t.TempDir()
	room, world := filepath.Join(folder, "room.obj"), filepath.Join(folder, "world.yaml")
	for path, text := range map[string]string{room: shelfRoom, world: "version: 1\nmap: {file: room.obj, collision: grid}"} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	// The shelf's edge runs through the middle of a cell of 5 cm, all of which becomes wall.
	const edge, cellEdge, radius = 1, 0.975, 0.22
	for name, c := range map[string]struct {
		args        []string
		seen, stops float64
	}{
		"mesh":                    {[]string{"--map", room}, 3, edge},
		"the flag":                {[]string{"--map", room, "--collision", "grid"}, cellEdge, cellEdge},
		"the world file":          {[]string{"--world", world}, cellEdge, cellEdge},
		"the flag overrules that": {[]string{"--world", world, "--collision", "mesh"}, 3, edge},
	} {
		t.Run(name, func(t *testing.T) {
			core := testenv.StartCore(t, append(c.args, "--noise=false", "--lockstep", "--speed", "max")...)
			conn, err := client.Dial(t.Context(), core.Address, client.Options{})
			if err != nil {
				t.Fatal(err)
			}
			defer conn.Close()
			joined, err := conn.Join(t.Context(), &simproto.Join{Pose: &simproto.Pose{}})
			step := func(speed float32) *simproto.SensorPacket {
				var seen client.Observations
				if err == nil {
					seen, err = conn.Step(t.Context(), &simproto.TwistCommand{Linear: speed})
				}
				if err != nil {
					t.Fatal(err)
				}
				return seen[joined.GetRobotId()]
			}
			if ahead := float64(step(0).GetLidar().GetRanges()[180]); ahead < c.seen-0.001 || ahead > c.seen+0.001 {
				t.Errorf("the lidar sees %v m ahead, want %v", ahead, c.seen)
			}
			for range 20 {
				step(1)
			}
			if robot := core.Robots()[0]; robot.Collisions == 0 || robot.X > c.stops-radius+1e-6 || robot.X < c.stops-radius-0.005 {
				t.Errorf("the robot stops at %v after %d collisions, want %v", robot.X, robot.Collisions, c.stops-radius)
			}
		})
	}
}

func TestAnUnknownCollisionModeIsRefused(test *testing.T) {
	t := newTool(test)
	process := testenv.Start(t, exec.Command(t.binary, "--port", "0", "--collision", "voxels"))
	if process.Wait() != 1 || !strings.Contains(process.Output(), "use mesh or grid") {
		t.Errorf("got %q", process.Output())
	}
}
