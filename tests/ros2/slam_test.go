//go:build linux

package ros2

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"

	"paddock/internal/testenv"
)

const (
	lidarHeight   = 0.2 // m, the default model's
	wallTolerance = 0.1 // m
	leastAccurate = 0.95
	// leastOccupied is the number of cells in 100 m of wall. A map with fewer fails, however accurate
	// it is.
	leastOccupied = 2000
)

// mappingRoute is a loop of 42 m round the warehouse, which ends where it starts.
var mappingRoute = []pose{{0.8, -3, 0}, {1.5, -2, 0}, {0.8, 6.85, 0}, {-3.7, 6.8, 0}, {-3.7, -9.4, 0}, {-1.5, -9.2, 0}, {0.8, -8, 0}, {0.8, -3, 0}}

func TestSLAMMapsTheWarehouse(t *testing.T) {
	underEachRMW(t, []string{"slam_toolbox", "nav2_map_server"}, func(t *testing.T) {
		core := startWarehouse(t)
		launch(t, "1", "slam.launch.py", "robot_name:=surveyor", "robot_pose:="+mappingRoute[0].String()).Await("Registering sensor")
		for _, corner := range mappingRoute[1:] {
			driveTo(t, core, "surveyor", corner)
		}
		built := saveMap(t)
		// The map's origin is where the robot started. The map is not aligned to the walls in any
		// other way.
		built.origin.X += mappingRoute[0].X
		built.origin.Y += mappingRoute[0].Y

		occupied, accurate, picture := built.compare(wallsAt(t, core, lidarHeight))
		var encoded bytes.Buffer
		if err := png.Encode(&encoded, picture); err != nil {
			t.Fatal(err)
		}
		keep(t, "map.png", encoded.Bytes())
		share := float64(accurate) / float64(occupied)
		t.Logf("%d of %d occupied cells (%.1f%%) lie within %v m of a wall", accurate, occupied, 100*share, wallTolerance)
		if occupied < leastOccupied || share < leastAccurate {
			t.Errorf("want at least %d cells, and %v%% of them", leastOccupied, 100*leastAccurate)
		}
	})
}

// driveTo steers straight to a place, as a person with a joystick would.
func driveTo(t *testing.T, core *testenv.Core, name string, to pose) {
	t.Helper()
	arrived := within(tripLimit, func() bool {
		at := groundTruth(core, name)
		if at.Collisions > 0 {
			t.Fatalf("the way to %v is blocked at %v", to, at.pose)
		}
		turn := math.Remainder(math.Atan2(to.Y-at.Y, to.X-at.X)-at.Theta, 2*math.Pi)
		command := map[string]float64{"angular": max(-1, min(1, 3*turn))}
		if math.Abs(turn) < 0.2 {
			command["linear"] = 0.7
		}
		core.Call(http.MethodPut, "/api/v1/robots/"+name+"/command", command, nil)
		return at.distance(to) < 0.2
	})
	if !arrived {
		t.Fatalf("the robot did not get to %v", to)
	}
}

// grid is a map as map_saver writes it: rows from the top, and 0 for an occupied cell.
type grid struct {
	cells         []byte
	width, height int
	resolution    float64
	origin        pose
}

func saveMap(t *testing.T) grid {
	stem := filepath.Join(t.TempDir(), "map")
	saver := filepath.Join(testenv.ROS2Prefix(t, "nav2_map_server"), "lib", "nav2_map_server", "map_saver_cli")
	time.Sleep(6 * time.Second) // slam_toolbox redraws its map every 5 s
	if start(t, "1", saver, "-f", stem, "--fmt", "pgm", "--ros-args", "-p", "save_map_timeout:=30.0").Wait() != 0 {
		t.Fatal("map_saver failed")
	}
	read := func(extension string) []byte {
		data, err := os.ReadFile(stem + extension)
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	var description struct {
		Resolution float64
		Origin     [3]float64
	}
	if err := yaml.Unmarshal(read(".yaml"), &description); err != nil {
		t.Fatal(err)
	}
	g := grid{resolution: description.Resolution, origin: pose{X: description.Origin[0], Y: description.Origin[1]}}
	pgm := read(".pgm")
	if _, err := fmt.Fscanf(bytes.NewReader(pgm), "P5\n%d %d", &g.width, &g.height); err != nil {
		t.Fatal(err)
	}
	g.cells = pgm[len(pgm)-g.width*g.height:]
	return g
}

// compare counts the occupied cells and those near a wall. It draws the map, with the rest in red.
func (g grid) compare(walls []wall) (occupied, accurate int, picture image.Image) {
	const zoom = 2
	drawn := image.NewRGBA(image.Rect(0, 0, zoom*g.width, zoom*g.height))
	for i, cell := range g.cells {
		column, row := i%g.width, i/g.width
		shade := color.RGBA{cell, cell, cell, 255}
		if cell == 0 {
			occupied++
			centre := pose{X: g.origin.X + (float64(column)+0.5)*g.resolution, Y: g.origin.Y + (float64(g.height-row)-0.5)*g.resolution}
			if clearance(centre, walls) <= wallTolerance {
				accurate++
			} else {
				shade.R = 255
			}
		}
		for pixel := range zoom * zoom {
			drawn.SetRGBA(zoom*column+pixel%zoom, zoom*row+pixel/zoom, shade)
		}
	}
	return occupied, accurate, drawn
}
