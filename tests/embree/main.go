// Embree runs Paddock's lidar and camera, and Embree 4 side by side on the same rays, checks that
// their ranges agree, and prints their speeds as a Markdown table.
package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"paddock/internal/command"
)

var (
	kinds  = []string{"depot", "offices", "rotated", "cluttered"}
	lidars = []string{"2d-360", "2d-1080", "vlp16"}
)

const fleetSize = 2000

func main() {
	os.Exit(command.Main(&cli.App{
		Name:      "embree",
		Usage:     "compare Paddock's lidar and camera with Embree 4 on one thread",
		UsageText: "go run ./tests/embree [options] [MAP...]",
		Description: "A MAP is a file, or a kind that `simcore map generate` makes. With none, every kind is run.\n" +
			"It needs a C compiler, and Embree 4 under $EMBREE_ROOT.",
		Flags: []cli.Flag{
			&cli.StringSliceFlag{Name: "sensor", Value: cli.NewStringSlice(append(lidars, "depth-640x480")...), Usage: "compare the lidar or camera `S`; may be repeated"},
			&cli.StringFlag{Name: "simcore", TakesFile: true, Usage: "measure the binary `FILE`", DefaultText: "one built from this tree"},
			&cli.IntFlag{Name: "triangles", Value: 1_000_000, Usage: "generate maps of `N` triangles"},
		},
		Action: compareAll,
	}, os.Args))
}

func compareAll(c *cli.Context) error {
	dir, err := os.MkdirTemp("", "paddock-embree")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	r := rig{dir: dir, simcore: c.String("simcore"), seconds: 1}
	if err := r.buildPeer(c.Context); err != nil {
		return err
	}
	if r.simcore == "" {
		r.simcore = filepath.Join(dir, "simcore")
		build := exec.CommandContext(c.Context, "go", "build", "-o", r.simcore, "paddock/simcore")
		build.Env = append(os.Environ(), "CGO_ENABLED=0")
		if _, err := run(build); err != nil {
			return err
		}
	}

	maps := kinds
	if c.Args().Present() {
		maps = c.Args().Slice()
	}
	fmt.Println("Speeds are in million rays a second.")
	fmt.Println("\n| Map | Triangles | Sensor | Paddock | Embree | Ratio | Portable kernel | Within 1 mm | Embree's best mode |")
	fmt.Println("|---|--:|---|--:|--:|--:|--:|--:|---|")
	var fleets []string
	for _, name := range maps {
		mapFile, err := r.mapFile(c.Context, name, c.Int("triangles"))
		if err != nil {
			return err
		}
		for _, lidar := range c.StringSlice("sensor") {
			ours, theirs, err := r.compare(c.Context, mapFile, lidar)
			if err != nil {
				return fmt.Errorf("%s, %s: %w", name, lidar, err)
			}
			// The portable kernel is slow enough to be measured in fewer rounds.
			rounds := "10"
			if !strings.HasPrefix(lidar, "2d") {
				rounds = "1"
			}
			portable, err := r.paddock(c.Context, mapFile, lidar, "--kernel", "portable", "--repeat", rounds)
			if err != nil {
				return err
			}
			fmt.Printf("| %s | %d | %s | %.1f | %.1f | %.1f | %.1f | %.4f%% | %s: %s |\n", filepath.Base(name), ours.Triangles, lidar,
				ours.RaysPerSecond/1e6, theirs.RaysPerSecond/1e6, ours.RaysPerSecond/theirs.RaysPerSecond,
				portable.RaysPerSecond/1e6, 100*theirs.Agreement, theirs.Version, theirs.Mode)
			if name == "depot" && lidar == "2d-360" {
				if fleets, err = r.fleetRows(c.Context, mapFile, theirs); err != nil {
					return err
				}
			}
		}
	}
	if fleets != nil {
		fmt.Printf("\n| Threads | Real-time factor, %d robots in the depot | Rays delivered | Ratio to Embree's bare rays on one thread |\n", fleetSize)
		fmt.Println("|--:|--:|--:|--:|\n" + strings.Join(fleets, "\n"))
	}
	return nil
}

// fleetRows sets a whole simulation, in which every robot has a 2d-360, against Embree's bare rays.
func (r rig) fleetRows(ctx context.Context, mapFile string, embree result) (rows []string, err error) {
	for _, threads := range []string{"1", "2"} {
		fleet, err := measure(ctx, r.simcore, "bench", "fleet", "--json", "--map", mapFile,
			"--robots", fmt.Sprint(fleetSize), "--seconds", "10", "--threads", threads)
		if err != nil {
			return nil, err
		}
		rows = append(rows, fmt.Sprintf("| %s | %.2f | %.1f | %.1f |",
			threads, fleet.RealTimeFactor, fleet.RaysPerSecond/1e6, fleet.RaysPerSecond/embree.RaysPerSecond))
	}
	return rows, nil
}
