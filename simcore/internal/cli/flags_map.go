package cli

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync/atomic"

	"github.com/urfave/cli/v2"

	"paddock/internal/command"
	"paddock/internal/resource"
	"paddock/simcore/internal/format/mapload"
	"paddock/simcore/internal/format/rmf"
	"paddock/simcore/internal/format/sdf"
	"paddock/simcore/internal/format/sdfworld"
	"paddock/simcore/internal/format/worldfile"
	"paddock/simcore/internal/sim/floorplan"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/scene"
	"paddock/simcore/internal/sim/site"
)

// mapFlags choose a map and say how to read it.
func mapFlags() []cli.Flag {
	return append([]cli.Flag{
		mapFileFlag(),
		&cli.StringFlag{Name: "collision", Value: "mesh", Usage: "`MODE` grid replaces a mesh with the walls of its exported occupancy grid"},
	}, mapReadingFlags()...)
}

func mapFileFlag() cli.Flag {
	return &cli.StringFlag{Name: "map", TakesFile: true, Usage: "load the map in `FILE`: a Gazebo .sdf or .world, an Open-RMF .building.yaml, a mesh, or a map_server .yaml", DefaultText: "a built-in warehouse"}
}

func mapReadingFlags() []cli.Flag {
	return append(resourceFlags(),
		&cli.StringFlag{Name: "map-up", Usage: "the mesh's upward `AXIS`: x, y or z, with a minus sign if it points down", DefaultText: "y for glTF and OBJ, z for STL, and what COLLADA says"},
		&cli.Float64Flag{Name: "map-scale", Value: 1, Usage: "multiply the map's lengths by `F`; 0.001 for millimetres"},
		&cli.Float64Flag{Name: "map-floor", Usage: "the main floor is at height `Z`, in metres after scaling", DefaultText: "the lowest large one"},
		&cli.StringFlag{Name: "map-ground", Value: "auto", Usage: "`KIND` plane adds an endless plane at the floor's height, and flat has robots stand on that alone"},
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
	loaded, err := readWorldMap(c, file)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(file.AdoptSite(), file.Adopt(loaded)); err != nil {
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
		if len(file.Finishes) > 0 {
			return nil, errors.New("--collision grid leaves the map no materials to make glass or reflectors of; use mesh, or the world file's own glass and reflectors")
		}
		mesh := m
		m, err = command.Await(c.Context, "making the grid", func() (*scene.Map, error) { return asGrids(mesh, file.Setup.Models[0]) })
		if err != nil {
			return nil, fmt.Errorf("--collision grid: %w", err)
		}
	}
	if m, err = file.Furnish(m); err != nil {
		return nil, err
	}
	least, most := m.Box()
	slog.Info("map loaded", "name", m.Name, "triangles", len(m.Triangles),
		"min", formatPoint(least), "max", formatPoint(most), "floor", fmt.Sprintf("%.3f", m.Floor))
	return m, nil
}

// readWorldMap reads a world's one map, or stacks those of its levels.
func readWorldMap(c *cli.Context, file *worldfile.File) (*sdfworld.World, error) {
	if file.Levels == nil || file.Map != "" {
		loaded, err := readMap(c, file.Map, file.MapOptions, file.MapResources())
		if err == nil && len(file.Finishes) > 0 {
			err, loaded.Map = file.CheckFinishes(loaded.PartNames()), loaded.WithFinishes(file.Finishes)
		}
		return loaded, err
	}
	var parts []string
	var main *sdfworld.World
	storeys := make([]*scene.Map, len(file.Levels))
	for i, level := range file.Levels {
		loaded, err := readMap(c, level.Map, level.Options, file.MapResources())
		if err != nil {
			return nil, err
		}
		if level.Height == 0 {
			main = loaded
		} else if len(loaded.People)+len(loaded.Robots) > 0 {
			slog.Warn("a Gazebo world's actors and robots are left out on all levels but the main one", "map", level.Map)
		}
		storeys[i], parts = loaded.WithFinishes(file.Finishes).Raised(level.Height), append(parts, loaded.PartNames()...)
	}
	var err error
	main.Map, err = stack(storeys, file.MainLevel())
	return main, errors.Join(err, file.CheckFinishes(parts))
}

// stack lowers a grid's walls that would reach into the level above, and refuses a mesh that does.
func stack(storeys []*scene.Map, main int) (m *scene.Map, err error) {
	for i, storey := range storeys[:len(storeys)-1] {
		if room := storeys[i+1].Floor - storey.Floor - scene.SlabThickness; storey.Grid != nil && room < storey.WallHeight() {
			if storeys[i], err = scene.FromGrid(storey.Name, storey.Grid, storey.Floor, room); err != nil {
				return nil, err
			}
			storeys[i].Ground = storey.Ground
		}
	}
	if m, err = scene.Stack(storeys, main); err != nil {
		return nil, err
	}
	return m, floorplan.CheckStoreys(storeys)
}

// asGrids replaces each level with the walls of its export for a model.
func asGrids(m *scene.Map, robot *model.Model) (_ *scene.Map, err error) {
	terrain, storeys := floorplan.NewTerrain(m, site.BodyOf(robot)), make([]*scene.Map, len(m.LevelHeights()))
	for i, height := range m.LevelHeights() {
		if storeys[i], err = scene.FromGrid(m.Name, terrain.Plans[i].Grid(0), height, scene.GridWalls); err != nil {
			return nil, err
		}
		if m.Ground == scene.FlatGround {
			storeys[i].Ground = m.Ground
		}
	}
	return stack(storeys, -m.LowestLevel())
}

// logGround says what the default model finds of the ground, once for a site.
func logGround(s *site.Site, robot *model.Model) {
	type logged struct{}
	if !site.Derive(s, logged{}, func() *atomic.Bool { return new(atomic.Bool) }).CompareAndSwap(false, true) {
		return
	}
	m, terrain := s.Map(), s.Terrain(site.BodyOf(robot))
	for _, level := range describeLevels(m, terrain) {
		slog.Info("ground found", "storey", level.Level, "height", fmt.Sprintf("%.3f", level.Height), "area", level.describeArea())
	}
	for _, cut := range describeCuts(terrain) {
		slog.Warn(cut.What+" cuts the floor; "+cut.Remedy+" to the drive of a model that can take it",
			"model", robot.Name, "x", cut.X, "y", cut.Y, "storey", cut.Level, "cut_off", fmt.Sprintf("%.0f m²", cut.Area))
	}
}

// readMap applies mapReadingFlags, and logs only the map's warnings.
func readMap(c *cli.Context, path string, options mapload.Options, resources resource.Options) (*sdfworld.World, error) {
	if c.IsSet("map-ground") {
		var err error
		if options.Ground, err = mapload.ParseGround(c.String("map-ground")); err != nil {
			return nil, fmt.Errorf("--map-ground: %w", err)
		}
	}
	if path == "" {
		if c.IsSet("map-up") || c.IsSet("map-scale") || c.IsSet("map-floor") {
			return nil, errors.New("--map-up, --map-scale and --map-floor say how to read a file; name one, or leave them out for the built-in map")
		}
		builtin := scene.Builtin()
		builtin.Ground = options.Ground
		return &sdfworld.World{Map: builtin}, nil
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
		if rmf.IsBuilding(path) {
			m, err := rmf.LoadMap(path, options)
			return &sdfworld.World{Map: m}, err
		}
		m, err := mapload.Load(path, options)
		return &sdfworld.World{Map: m}, err
	})
	if err != nil {
		return nil, err
	}
	for _, warning := range m.Warnings {
		slog.Warn(warning, "map", path)
	}
	return m, nil
}

func formatPoint(p geom.Vec3) string { return fmt.Sprintf("%.3f,%.3f,%.3f", p.X, p.Y, p.Z) }
