package cli

import (
	"fmt"
	"log/slog"

	"github.com/urfave/cli/v2"

	"paddock/internal/command"
	"paddock/simcore/internal/format/mapload"
	"paddock/simcore/internal/format/worldfile"
	"paddock/simcore/internal/sim/site"
	"paddock/simcore/internal/sim/world"
)

// maxThreads is far more than any machine has use for.
const maxThreads = 1024

// worldFlags say what world to simulate.
func worldFlags() []cli.Flag {
	return append(append(mapFlags(), descriptionFlags()...),
		&cli.StringFlag{Name: "world", TakesFile: true, Usage: "read the map, robot models, places and things from the YAML `FILE`; flags overrule it"},
		&cli.StringFlag{Name: "model", TakesFile: true, Usage: "give robots that ask for none the model `NAME`, such as turtlebot4, or that in a URDF, SDF or xacro file", DefaultText: "default"},
		&cli.StringFlag{Name: "lanes", TakesFile: true, Usage: "read lanes from the GeoJSON `FILE` of Nav2's route server"},
		&cli.IntFlag{Name: "people", Usage: "add `N` people who walk between random places"},
		&cli.IntFlag{Name: "fleet", Usage: "add `N` robots that plan and drive to their goals"},
		seedFlag(),
		&cli.BoolFlag{Name: "noise", Value: true, Usage: "add noise, bias and drift to sensors; --noise=false makes them exact"},
		&cli.BoolFlag{Name: "patrol", Usage: "keep giving every connected robot, and the fleet, reachable goals"},
		&cli.IntFlag{Name: "threads", Usage: "run sensors on `N` threads", DefaultText: "one for each CPU core"},
	)
}

// newWorld makes the world that worldFlags describe.
func newWorld(c *cli.Context) (w *world.World, err error) {
	file, err := readWorldFile(c)
	if err != nil {
		return nil, err
	}
	if w, err = openWorld(c, file); err != nil {
		return nil, err
	}
	if flaw := checkRoutes(c, file, w); flaw != nil && c.Err() == nil {
		slog.Warn("a vehicle will pass through the map", "fault", flaw)
	}
	if err := addFleet(c, file, w); err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

// readWorldFile returns the file that --world names, or the default one.
func readWorldFile(c *cli.Context) (*worldfile.File, error) {
	if path := c.String("world"); path != "" {
		return worldfile.Load(path, resourceOptions(c))
	}
	file := worldfile.Default()
	file.Resources = resourceOptions(c)
	return file, nil
}

func checkRoutes(c *cli.Context, file *worldfile.File, w *world.World) error {
	_, err := command.Await(c.Context, "checking routes", func() (any, error) { return nil, file.CheckRoutes(w) })
	return err
}

// openWorld is newWorld for a file that has been read.
func openWorld(c *cli.Context, file *worldfile.File) (*world.World, error) {
	prepared, err := prepareWorld(c, file)
	if err != nil {
		return nil, err
	}
	return buildWorld(c, file, prepared)
}

func buildWorld(c *cli.Context, file *worldfile.File, prepared *site.Site) (*world.World, error) {
	w, err := command.Await(c.Context, "building the world", func() (*world.World, error) { return file.NewWorld(prepared, c.Int("threads")) })
	if err != nil {
		return nil, err
	}
	logGround(prepared, file.Setup.Models[0])
	for _, actor := range file.LeftOut {
		slog.Warn(actor)
	}
	file.LeftOut = nil
	logBlockedLanes(w)
	return w, nil
}

// prepareWorld applies worldFlags to a world file, and loads its map. Worlds that are built on
// the result share all that is derived from the map.
func prepareWorld(c *cli.Context, file *worldfile.File) (*site.Site, error) {
	if err := applyWorldFlags(c, file); err != nil {
		return nil, err
	}
	if threads := c.Int("threads"); threads < 0 || threads > maxThreads {
		return nil, fmt.Errorf("--threads: %d is out of range: give 1 to %d, or 0 for one on each CPU core", threads, maxThreads)
	}
	for _, flaw := range file.Flaws {
		slog.Warn("a robot model cannot be used as it is written", "fault", flaw)
	}
	m, err := loadWorldMap(c, file)
	if err != nil {
		return nil, err
	}
	logNotes(file.Setup.Models[0])
	return site.New(m), nil
}

// applyWorldFlags applies the flags that were given to a world file's settings.
func applyWorldFlags(c *cli.Context, file *worldfile.File) error {
	if c.String("map") != "" {
		// How to read the file's own map says nothing about this one.
		file.Map, file.MapOptions, file.MapXacroArgs = c.String("map"), mapload.Options{}, nil
	}
	if path := c.String("lanes"); path != "" {
		if err := file.LoadLanes(path); err != nil {
			return fmt.Errorf("--lanes: %w", err)
		}
	}
	if c.IsSet("seed") {
		file.Setup.Seed = c.Uint64("seed")
	}
	if c.IsSet("noise") {
		file.Setup.Noise = c.Bool("noise")
	}
	if c.IsSet("patrol") {
		file.Setup.Patrol = c.Bool("patrol")
	}
	if c.IsSet("people") {
		file.Setup.Crowd = c.Int("people")
		if file.Setup.Crowd < 0 || file.Setup.Crowd > world.MaxThings {
			return fmt.Errorf("--people: %d is out of range: give 0 to %d", file.Setup.Crowd, world.MaxThings)
		}
	}
	return applyFleetFlag(c, file)
}

// addWanderers adds robots that drive themselves.
func addWanderers(c *cli.Context, w *world.World, count int) error {
	if count < 0 || count > world.MaxRobots {
		return fmt.Errorf("%d is out of range: give 0 to %d robots", count, world.MaxRobots)
	}
	progress := command.NewProgress("placing robots")
	defer progress.Close()
	for i := range count {
		progress.Set(float64(i) / float64(count))
		if c.Err() != nil {
			return c.Err()
		}
		if _, err := w.AddRobot(world.AddRobot{Name: fmt.Sprintf("demo_%d", i+1), Wanders: true, Pilot: w.DemoPilot("")}); err != nil {
			return err
		}
	}
	return nil
}
