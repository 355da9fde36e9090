package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/urfave/cli/v2"

	"paddock/internal/command"
	"paddock/internal/outfile"
	"paddock/simcore/internal/run/bench/raybench"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/raycast"
	"paddock/simcore/internal/sim/scene"
)

// benchRays makes a run with no --poses or --repeat last about a second.
const benchRays = 100_000_000

// rayFlags are those that the benchmarks of lidar and camera share.
func rayFlags(places int) []cli.Flag {
	return append([]cli.Flag{
		&cli.StringFlag{Name: "poses", TakesFile: true, Usage: "scan from the x,y,theta rows of `FILE`", DefaultText: fmt.Sprint(places, " places on the open floor")},
		&cli.IntFlag{Name: "repeat", Value: 1, Usage: "scan each pose afresh `N` times", DefaultText: "1 with --poses, else enough for 100 million rays"},
		&cli.IntFlag{Name: "threads", Value: 1, Usage: "scan on `N` threads"},
		&cli.StringFlag{Name: "kernel", Value: raycast.Kernels()[0].Name(), Usage: "use kernel `K`: avx2, avx512, neon or portable"},
		&cli.StringFlag{Name: "dump", TakesFile: true, Usage: "write the triangles, rays and ranges to `FILE`, for another program to check"},
		&cli.BoolFlag{Name: "json", Usage: "print JSON"},
		seedFlag(),
	}, mapFlags()...)
}

type rayResult struct {
	Map           string  `json:"map"`
	Triangles     int     `json:"triangles"`
	Kernel        string  `json:"kernel"`
	Threads       int     `json:"threads"`
	ReadySeconds  float64 `json:"ready_seconds"` // to load the map and build its tree
	Rays          int64   `json:"rays"`
	Seconds       float64 `json:"seconds"`
	RaysPerSecond float64 `json:"rays_per_second"`

	casts int64
	mean  float64
}

// measureRays runs the bench that prepare makes, from the poses of --poses or else from that many places.
func measureRays(c *cli.Context, places int, prepare func(*scene.Map, *raycast.Kernel) (*raybench.Bench, error)) (r rayResult, err error) {
	kernel, err1 := namedChoice(c, "kernel", raycast.Kernels(), (*raycast.Kernel).Name)
	repeat, err2 := countFlag(c, "repeat", 10_000_000)
	threads, err3 := countFlag(c, "threads", 1024)
	poses, err4 := readPoses(c)
	if err := errors.Join(err1, err2, err3, err4); err != nil {
		return r, err
	}

	start := time.Now()
	m, err := loadMap(c)
	if err != nil {
		return r, err
	}
	bench, err := command.Await(c.Context, "building the tree", func() (*raybench.Bench, error) { return prepare(m, kernel) })
	if err != nil {
		return r, err
	}
	r = rayResult{Map: m.Name, Triangles: len(m.Seen()), Kernel: kernel.Name(), Threads: threads, ReadySeconds: time.Since(start).Seconds()}

	progress := command.NewProgress("scanning")
	defer progress.Close()
	if poses == nil {
		if poses, err = raybench.OpenPoses(m, places, c.Uint64("seed")); err != nil {
			return r, err
		}
		if !c.IsSet("repeat") {
			repeat = benchRays/(len(poses)*bench.Rays()) + 1
		}
	}
	if path := c.String("dump"); path != "" {
		if err := writeDump(path, bench, poses); err != nil {
			return r, fmt.Errorf("--dump: %w", err)
		}
	}
	if r.mean, err = bench.MeanRange(c.Context, poses); err != nil {
		return r, err
	}
	took, err := bench.Time(c.Context, poses, repeat, threads)
	r.casts, r.Seconds = int64(len(poses))*int64(repeat), took.Seconds()
	r.Rays = r.casts * int64(bench.Rays())
	r.RaysPerSecond = float64(r.Rays) / r.Seconds
	return r, err
}

// print takes the words for the sensor and its name, for what it casts, and for what it measures.
func (r rayResult) print(w io.Writer, sensor, name, casts, measure string) error {
	_, err := fmt.Fprintf(w, "map         %s, %d triangles, ready in %.2f s\n%-12s%s\nkernel      %s\nthreads     %d\n"+
		"rays        %d in %.3f s\nspeed       %.1f million rays/s, %.0f %s/s\nmean %s  %.4f m\n",
		r.Map, r.Triangles, r.ReadySeconds, sensor, name, r.Kernel, r.Threads,
		r.Rays, r.Seconds, r.RaysPerSecond/1e6, float64(r.casts)/r.Seconds, casts, measure, r.mean)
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
	poses, err := raybench.ReadPoses(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file.Name(), err)
	}
	return poses, nil
}

// writeDump replaces no file, and leaves none behind if it fails.
func writeDump(path string, bench *raybench.Bench, poses []geom.Pose) error {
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
