package cli

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/urfave/cli/v2"

	"paddock/internal/command"
	"paddock/simcore/internal/sim/world"
)

func benchFleetCommand() *cli.Command {
	return &cli.Command{
		Name:  "fleet",
		Usage: "run a fleet flat out: motion, contact, every sensor and encoding, but no sockets",
		Description: `Examples:
  simcore bench fleet --robots 500 --seconds 20 --threads 1
  simcore bench fleet --map depot.glb --robots 2000 --seconds 10 --json`,
		Flags: append(worldFlags(),
			&cli.IntFlag{Name: "robots", Value: 200, Usage: "drive `N` robots"},
			&cli.Float64Flag{Name: "seconds", Value: 10, Usage: "run for `S` simulated seconds"},
			&cli.BoolFlag{Name: "json", Usage: "print JSON"},
		),
		Action: command.Finite(benchFleet),
	}
}

type fleetResult struct {
	Robots         int     `json:"robots"`
	Threads        int     `json:"threads"`
	Seconds        float64 `json:"seconds"`
	SetupSeconds   float64 `json:"setup_seconds"`
	WallSeconds    float64 `json:"wall_seconds"`
	RealTimeFactor float64 `json:"real_time_factor"`
	Scans          int64   `json:"scans"`
	RaysPerSecond  float64 `json:"rays_per_second"`
	Bytes          int64   `json:"bytes"`
	Collisions     int64   `json:"collisions"`
	MeanSpeed      float64 `json:"mean_speed"`
	StateHash      string  `json:"state_hash"`
}

func benchFleet(c *cli.Context) error {
	if err := command.NoArguments(c); err != nil {
		return err
	}
	robots, err := countFlag(c, "robots", world.MaxRobots)
	if err != nil {
		return err
	}
	length, err := secondsFlag(c, "seconds")
	if err != nil {
		return err
	}
	began := time.Now()
	w, err := newWorld(c)
	if err != nil {
		return err
	}
	defer w.Close()
	if err := addWanderers(c, w, robots); err != nil {
		return fmt.Errorf("--robots: %w", err)
	}
	for _, r := range w.Robots() {
		r.Listen = world.ListenToSensors
	}

	progress, start := command.NewProgress("simulating"), time.Now()
	for w.Time() < length && c.Err() == nil {
		w.Step()
		progress.Set(w.Seconds() / length.Seconds())
	}
	wall, totals := time.Since(start).Seconds(), w.Totals()
	progress.Close()
	if c.Err() != nil {
		return c.Err()
	}

	result := fleetResult{
		Robots: robots, Threads: w.Threads(), Seconds: w.Seconds(), SetupSeconds: start.Sub(began).Seconds(), WallSeconds: wall,
		RealTimeFactor: w.Seconds() / wall, Scans: totals.Scans, RaysPerSecond: float64(totals.Rays) / wall, Bytes: totals.Bytes,
		Collisions: totals.Collisions, StateHash: fmt.Sprintf("%016x", w.Hash()),
	}
	for _, r := range w.Robots() {
		result.MeanSpeed += r.Velocity().Planar().Len() / float64(robots)
	}
	if c.Bool("json") {
		return json.NewEncoder(c.App.Writer).Encode(result)
	}
	_, err = fmt.Fprintf(c.App.Writer, `robots            %d, on %d threads, at %.2f m/s on average at the end
real-time factor  %.2f, which is %.0f robots in real time
scans             %d, at %.1f million rays a second
collisions        %d
state hash        %s
`, robots, result.Threads, result.MeanSpeed, result.RealTimeFactor, result.RealTimeFactor*float64(robots),
		result.Scans, result.RaysPerSecond/1e6, result.Collisions, result.StateHash)
	return err
}
