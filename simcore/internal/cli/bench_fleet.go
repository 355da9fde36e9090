package cli

import (
	"encoding/json"
	"fmt"
	"slices"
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
  simcore bench fleet --map depot.glb --robots 2000 --seconds 10 --json
  simcore bench fleet --map depot.glb --fleet 300 --patrol --seconds 1200`,
		Flags: append(worldFlags(),
			&cli.IntFlag{Name: "robots", Value: 200, Usage: "drive `N` robots that wander, and listen to their sensors", DefaultText: "200, or none beside a fleet"},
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
	// These are for the fleet: its mean count of goals, and the share of it that reached one in the last quarter of the run.
	GoalsEach     *float64 `json:"goals_each,omitempty"`
	StillArriving *float64 `json:"still_arriving,omitempty"`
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
	fleet := slices.Clone(w.Robots())
	if len(fleet) > 0 && !c.IsSet("robots") {
		robots = 0
	}
	if err := addWanderers(c, w, robots); err != nil {
		return fmt.Errorf("--robots: %w", err)
	}
	for _, r := range w.Robots()[len(fleet):] {
		r.Listen = world.ListenToSensors
	}
	robots = len(w.Robots())
	goalsBefore := make([]int, len(fleet))

	progress, start := command.NewProgress("simulating"), time.Now()
	for w.Time() < length && c.Err() == nil {
		if w.Time() == (length / 4 * 3).Truncate(world.Tick) {
			for i, r := range fleet {
				goalsBefore[i] = r.GoalsReached
			}
		}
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
	if len(fleet) > 0 {
		goals, arriving := 0, 0
		for i, r := range fleet {
			goals, arriving = goals+r.GoalsReached, arriving+min(r.GoalsReached-goalsBefore[i], 1)
		}
		result.GoalsEach, result.StillArriving = new(float64(goals)/float64(len(fleet))), new(float64(arriving)/float64(len(fleet)))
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
	if err == nil && len(fleet) > 0 {
		_, err = fmt.Fprintf(c.App.Writer, "goals             %.1f each, and %.1f%% of the fleet reached one in the last quarter\n", *result.GoalsEach, 100**result.StillArriving)
	}
	return err
}
