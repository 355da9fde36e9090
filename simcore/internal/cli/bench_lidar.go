package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"paddock/internal/command"
	"paddock/internal/outfile"
	"paddock/simcore/internal/run/bench/lidarbench"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/raycast"
)

const (
	// benchPoses is far more than a processor's branch predictor can learn.
	benchPoses = 500
	// benchRays makes a run with no --poses or --repeat last about a second.
	benchRays = 100_000_000
)

func benchLidarCommand() *cli.Command {
	return &cli.Command{
		Name:  "lidar",
		Usage: "time scans of a bare map: no noise, no robots, no nearest limit",
		Description: "Examples:\n  simcore bench lidar --lidar 2d-360\n" +
			"  simcore bench lidar --map depot.glb --lidar vlp16 --poses poses.csv --repeat 10 --json",
		Flags: append([]cli.Flag{
			&cli.StringFlag{Name: "lidar", Usage: "scan with lidar `L`: " + strings.Join(model.LidarPresetNames(), ", ")},
			&cli.StringFlag{Name: "poses", TakesFile: true, Usage: "scan from the x,y,theta rows of `FILE`", DefaultText: fmt.Sprint(benchPoses, " places on the open floor")},
			&cli.IntFlag{Name: "repeat", Value: 1, Usage: "scan each pose afresh `N` times", DefaultText: "1 with --poses, else enough for 100 million rays"},
			&cli.IntFlag{Name: "threads", Value: 1, Usage: "scan on `N` threads"},
			&cli.StringFlag{Name: "kernel", Value: raycast.Kernels()[0].Name(), Usage: "use kernel `K`: avx2 or portable"},
			&cli.StringFlag{Name: "dump", TakesFile: true, Usage: "write the triangles, rays and ranges to `FILE`, for another program to check"},
			&cli.BoolFlag{Name: "json", Usage: "print JSON"},
			seedFlag(),
		}, mapFlags()...),
		Before: command.NoArguments,
		Action: command.Finite(benchLidar),
	}
}

type lidarResult struct {
	Map           string  `json:"map"`
	Triangles     int     `json:"triangles"`
	Lidar         string  `json:"lidar"`
	Kernel        string  `json:"kernel"`
	Threads       int     `json:"threads"`
	ReadySeconds  float64 `json:"ready_seconds"` // to load the map and build its tree
	Scans         int64   `json:"scans"`
	Rays          int64   `json:"rays"`
	Seconds       float64 `json:"seconds"`
	RaysPerSecond float64 `json:"rays_per_second"`
	MeanRange     float64 `json:"mean_range"`
}

func benchLidar(c *cli.Context) error {
	name, err1 := namedChoice(c, "lidar", model.LidarPresetNames(), identity)
	kernel, err2 := namedChoice(c, "kernel", raycast.Kernels(), (*raycast.Kernel).Name)
	repeat, err3 := countFlag(c, "repeat", 10_000_000)
	threads, err4 := countFlag(c, "threads", 1024)
	poses, err5 := readPoses(c)
	if err := errors.Join(err1, err2, err3, err4, err5); err != nil {
		return err
	}

	start := time.Now()
	m, err := loadMap(c)
	if err != nil {
		return err
	}
	lidar, _ := model.LidarPreset(name)
	bench, err := command.Await(c.Context, "building the tree", func() (*lidarbench.Bench, error) { return lidarbench.New(m, lidar, kernel) })
	if err != nil {
		return err
	}
	r := lidarResult{
		Map: m.Name, Triangles: len(m.Seen()), Lidar: name, Kernel: kernel.Name(),
		Threads: threads, ReadySeconds: time.Since(start).Seconds(),
	}

	progress := command.NewProgress("scanning")
	defer progress.Close()
	if poses == nil {
		if poses, err = lidarbench.OpenPoses(m, benchPoses, c.Uint64("seed")); err != nil {
			return err
		}
		if !c.IsSet("repeat") {
			repeat = benchRays/(len(poses)*bench.Rays()) + 1
		}
	}
	if path := c.String("dump"); path != "" {
		if err := writeDump(path, bench, poses); err != nil {
			return fmt.Errorf("--dump: %w", err)
		}
	}
	if r.MeanRange, err = bench.MeanRange(c.Context, poses); err != nil {
		return err
	}
	took, err := bench.Time(c.Context, poses, repeat, threads)
	if progress.Close(); err != nil {
		return err
	}
	r.Scans, r.Seconds = int64(len(poses))*int64(repeat), took.Seconds()
	r.Rays = r.Scans * int64(bench.Rays())
	r.RaysPerSecond = float64(r.Rays) / r.Seconds
	if c.Bool("json") {
		return json.NewEncoder(c.App.Writer).Encode(r)
	}
	return r.print(c.App.Writer)
}

func (r lidarResult) print(w io.Writer) error {
	_, err := fmt.Fprintf(w, "map         %s, %d triangles, ready in %.2f s\nlidar       %s\nkernel      %s\nthreads     %d\n"+
		"rays        %d in %.3f s\nspeed       %.1f million rays/s, %.0f scans/s\nmean range  %.4f m\n",
		r.Map, r.Triangles, r.ReadySeconds, r.Lidar, r.Kernel, r.Threads,
		r.Rays, r.Seconds, r.RaysPerSecond/1e6, float64(r.Scans)/r.Seconds, r.MeanRange)
	return err
}

// readPoses returns nil if --poses is not given.
func readPoses(c *cli.Context) ([]geom.Pose, error) {
	if !c.IsSet("poses") {
		return nil, nil
	}
	file, err := os.Open(c.String("poses"))
	if err != nil {
		return nil, fmt.Errorf("--poses: %w", err)
	}
	defer file.Close()
	poses, err := lidarbench.ReadPoses(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file.Name(), err)
	}
	return poses, nil
}

// writeDump replaces no file, and leaves none behind if it fails.
func writeDump(path string, bench *lidarbench.Bench, poses []geom.Pose) error {
	if info, err := os.Stat(path); err == nil && info.Size() > 0 && info.Mode().IsRegular() {
		return fmt.Errorf("%s exists; remove it or choose another name", path)
	}
	draft, err := outfile.Create(path, outfile.WithPrefix("a dump of rays", "paddock-rays"))
	if err != nil {
		return err
	}
	defer draft.Discard()
	if err := bench.Dump(draft, poses); err != nil {
		return err
	}
	return draft.Commit()
}
