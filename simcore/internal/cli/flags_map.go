package cli

import (
	"errors"
	"fmt"
	"log/slog"
	"strings"

	"github.com/urfave/cli/v2"

	"paddock/internal/command"
	"paddock/internal/resource"
	"paddock/simcore/internal/format/mapload"
	"paddock/simcore/internal/format/sdf"
	"paddock/simcore/internal/format/sdfworld"
	"paddock/simcore/internal/format/worldfile"
	"paddock/simcore/internal/sim/floorplan"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
)

// mapFlags choose a map and say how to read it.
func mapFlags() []cli.Flag {
	return append([]cli.Flag{
		mapFileFlag(),
		&cli.StringFlag{Name: "collision", Value: "mesh", Usage: "`MODE` grid replaces a mesh with the walls of its exported occupancy grid"},
	}, mapReadingFlags()...)
}

func mapFileFlag() cli.Flag {
	return &cli.StringFlag{Name: "map", TakesFile: true, Usage: "load the map in `FILE`: a Gazebo .sdf or .world, a mesh, or a map_server .yaml", DefaultText: "a built-in warehouse"}
}

func mapReadingFlags() []cli.Flag {
	return append(resourceFlags(),
		&cli.StringFlag{Name: "map-up", Usage: "the mesh's upward `AXIS`: x, y or z, with a minus sign if it points down", DefaultText: "y for glTF and OBJ, z for STL, and what COLLADA says"},
		&cli.Float64Flag{Name: "map-scale", Value: 1, Usage: "multiply the map's lengths by `F`; 0.001 for millimetres"},
		&cli.Float64Flag{Name: "map-floor", Usage: "stand robots at height `Z`, in metres after scaling", DefaultText: "the top of the lowest large slab"},
	)
}

// loadMap loads the map that mapFlags describe, and logs what it holds.
func loadMap(c *cli.Context) (*scene.Map, error) {
	file := worldfile.Default()
	file.Map, file.Resources = c.String("map"), resourceOptions(c)
	return loadWorldMap(c, file)
}

// loadWorldMap is loadMap for a world file's map. Flags that were given override its options.
// It also settles the default model, which may be a robot that stands in the map.
func loadWorldMap(c *cli.Context, file *worldfile.File) (*scene.Map, error) {
	mode := strings.ToLower(c.String("collision"))
	if mode != "" && mode != "mesh" && mode != "grid" {
		return nil, fmt.Errorf("--collision %q is unknown; use mesh or grid", mode)
	}
	loaded, err := readMap(c, file.Map, file.MapOptions, file.MapResources())
	if err != nil {
		return nil, err
	}
	if err := file.Adopt(loaded); err != nil {
		return nil, err
	}
	if err := applyModelFlag(c, file); err != nil {
		return nil, err
	}
	m, grid := loaded.Map, file.GridCollision
	if c.IsSet("collision") {
		grid = mode == "grid"
	}
	if grid && m.Grid == nil {
		mesh := m
		m, err = command.Await(c.Context, "making the grid", func() (*scene.Map, error) {
			return scene.FromGrid(mesh.Name, floorplan.New(mesh, file.Setup.Models[0].Body.Height).Grid(0), mesh.Floor)
		})
		if err != nil {
			return nil, fmt.Errorf("--collision grid: %w", err)
		}
	}
	slog.Info("map loaded", "name", m.Name, "triangles", len(m.Triangles),
		"min", formatPoint(m.Min), "max", formatPoint(m.Max), "floor", fmt.Sprintf("%.3f", m.Floor))
	return m, nil
}

// readMap applies mapReadingFlags, and logs only the map's warnings.
func readMap(c *cli.Context, path string, options mapload.Options, resources resource.Options) (*sdfworld.World, error) {
	if path == "" {
		if c.IsSet("map-up") || c.IsSet("map-scale") || c.IsSet("map-floor") {
			return nil, errors.New("--map-up, --map-scale and --map-floor say how to read a file; name one, or leave them out for the built-in map")
		}
		return &sdfworld.World{Map: scene.Builtin()}, nil
	}
	if c.IsSet("map-up") {
		options.Up = c.String("map-up")
		if err := (mapload.Options{Up: options.Up}).Check(); err != nil {
			return nil, fmt.Errorf("--map-up: %w", err)
		}
	}
	if c.IsSet("map-scale") {
		var err error
		if options.Scale, err = positiveFlag(c, "map-scale"); err != nil {
			return nil, err
		}
	}
	if c.IsSet("map-floor") {
		options.Floor = new(c.Float64("map-floor"))
		if err := (mapload.Options{Floor: options.Floor}).Check(); err != nil {
			return nil, fmt.Errorf("--map-floor: %w", err)
		}
	}
	m, err := command.Await(c.Context, "loading the map", func() (*sdfworld.World, error) {
		if resource.IsDescription(path) {
			return sdfworld.Load(path, options, sdf.Disk{Resolver: resource.New(resources)})
		}
		m, err := mapload.Load(path, options)
		return &sdfworld.World{Map: m}, err
	})
	if err != nil {
		return nil, err
	}
	if err := floorplan.CheckWork(m.Map); err != nil {
		return nil, fmt.Errorf("map %s: %w", path, err)
	}
	for _, warning := range m.Warnings {
		slog.Warn(warning, "map", path)
	}
	return m, nil
}

func formatPoint(p geom.Vec3) string { return fmt.Sprintf("%.3f,%.3f,%.3f", p.X, p.Y, p.Z) }
