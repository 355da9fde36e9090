//go:build unix

// Scale measures how a fleet's cost grows with its size at one density. It prints a
// Markdown table, and can draw the plot of docs/performance.md.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/urfave/cli/v2"

	"paddock/internal/command"
)

var fleets = []int{200, 500, 1000, 2000, 5000, 10_000, 20_000}

const (
	// floorPerRobot, in square metres, is that of 2,000 robots in 100 by 60 m.
	floorPerRobot = 3
	// robotSeconds is the work of each run, so that all take about as long.
	robotSeconds = 4000
	// Each fleet is run in every round, and its fastest run counts.
	rounds = 3
)

// cost is what one fleet needs.
type cost struct {
	robots    int
	cores     float64 // CPU cores that are needed to keep up with real time
	megabytes float64 // at the peak
}

func main() {
	os.Exit(command.Main(&cli.App{
		Name:      "scale",
		Usage:     "measure bench fleet on one thread in halls that grow with the fleet",
		UsageText: "go run ./tests/scale [--plot FILE.svg]",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "plot", TakesFile: true, Usage: "draw the costs in `FILE`"},
			&cli.BoolFlag{Name: "navigators", Usage: "measure 200 and 2,000 robots that plan and patrol, for a simulated minute"},
			&cli.StringFlag{Name: "simcore", TakesFile: true, Usage: "measure the binary `FILE`", DefaultText: "one built from this tree"},
		},
		Before: command.NoArguments,
		Action: measureAll,
	}, os.Args))
}

func measureAll(c *cli.Context) error {
	dir, err := os.MkdirTemp("", "paddock-scale")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	simcore := c.String("simcore")
	if simcore == "" {
		simcore = filepath.Join(dir, "simcore")
		build := exec.CommandContext(c.Context, "go", "build", "-o", simcore, "paddock/simcore")
		build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
		if err := build.Run(); err != nil {
			return fmt.Errorf("building simcore: %w", err)
		}
	}

	fleets := fleets
	if c.Bool("navigators") {
		fleets = []int{200, 2000}
	}
	costs := make([]cost, len(fleets))
	for round := range rounds {
		for i, robots := range fleets {
			flags := fmt.Sprint("--robots ", robots, " --seconds ", math.Ceil(robotSeconds/float64(robots)))
			runs := 1
			if c.Bool("navigators") {
				// What navigators do changes with time, so a small fleet repeats its minute. A single short run could fall in a lull of a shared machine.
				flags, runs = fmt.Sprint("--patrol --seconds 60 --fleet ", robots), slices.Max(fleets)/robots
			}
			one := cost{robots: robots}
			for range runs {
				run, err := measure(c.Context, simcore, dir, robots, strings.Fields(flags))
				if err != nil {
					return err
				}
				one.cores, one.megabytes = one.cores+run.cores/float64(runs), max(one.megabytes, run.megabytes)
			}
			if round == 0 || one.cores < costs[i].cores {
				costs[i] = one
			}
		}
	}
	fmt.Println("| Robots | Cores for real time | Robots a core | Peak memory (MB) |\n|--:|--:|--:|--:|")
	for _, one := range costs {
		fmt.Printf("| %d | %.4f | %.0f | %.0f |\n", one.robots, one.cores, float64(one.robots)/one.cores, one.megabytes)
	}
	if path := c.String("plot"); path != "" {
		return os.WriteFile(path, plot(costs), 0o666)
	}
	return nil
}

func measure(ctx context.Context, simcore, dir string, robots int, flags []string) (cost, error) {
	mapFile := filepath.Join(dir, "hall.obj")
	if err := os.WriteFile(mapFile, hall(floorPerRobot*float64(robots)), 0o600); err != nil {
		return cost{}, err
	}
	var log bytes.Buffer
	cmd := exec.CommandContext(ctx, simcore, append([]string{"bench", "fleet", "--json", "--map", mapFile, "--map-up", "z", "--threads", "1"}, flags...)...)
	cmd.Stderr = &log
	out, err := cmd.Output()
	if err != nil {
		return cost{}, fmt.Errorf("%d robots: %w: %s", robots, err, bytes.TrimSpace(log.Bytes()))
	}
	var result struct {
		RealTimeFactor float64 `json:"real_time_factor"`
	}
	if err := json.Unmarshal(out, &result); err != nil {
		return cost{}, err
	}
	peak := float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS != "darwin" { // macOS counts in bytes, and the others in kibibytes
		peak *= 1024
	}
	return cost{robots, 1 / result.RealTimeFactor, peak / 1e6}, nil
}

// hall returns an OBJ file of a square hall with a shelf in each 6 by 5 m of it.
func hall(area float64) []byte {
	var obj bytes.Buffer
	box := func(x, y, z, length, breadth, height float64) {
		for corner := range 8 {
			fmt.Fprintln(&obj, "v", x+length*float64(corner&1), y+breadth*float64(corner>>1&1), z+height*float64(corner>>2))
		}
		obj.WriteString("f -8 -6 -5 -7\nf -4 -3 -1 -2\nf -8 -7 -3 -4\nf -6 -2 -1 -5\nf -8 -4 -2 -6\nf -7 -5 -1 -3\n")
	}
	const wall, height = 0.2, 3
	side := math.Sqrt(area)
	box(0, 0, -wall, side, side, wall)
	for _, at := range []float64{-wall, side} {
		box(at, 0, 0, wall, side, height)
		box(0, at, 0, side, wall, height)
	}
	for x := 1.0; x+4 < side; x += 6 {
		for y := 2.0; y+2 < side; y += 5 {
			box(x, y, 0, 4, 1, height)
		}
	}
	return obj.Bytes()
}
