package cli

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"paddock/internal/command"
	"paddock/simcore/internal/format/worldfile"
)

func worldCommand() *cli.Command {
	return &cli.Command{
		Name: "world", Usage: "work with world files",
		Description: `Examples:
  simcore world check examples/world.yaml`,
		Subcommands: []*cli.Command{{
			Name: "check", Usage: "load a world file with its map, and say what it holds", ArgsUsage: "FILE",
			Description: "Examples:\n  simcore world check examples/world.yaml\n  simcore world check --json examples/world.yaml",
			Flags:       append(worldFlags(), &cli.BoolFlag{Name: "json", Usage: "print every figure, with defaults filled in"}),
			Action:      command.Finite(checkWorld),
		}},
	}
}

func checkWorld(c *cli.Context) error {
	path := c.String("world")
	if path == "" && c.NArg() == 1 {
		path = c.Args().First()
	} else if path == "" || c.NArg() > 0 {
		return errors.New("name one world file")
	}
	file, err := worldfile.Load(path, resourceOptions(c))
	if err != nil {
		return err
	}
	if len(file.Flaws) > 0 {
		return file.Flaws[0]
	}
	w, err := openWorld(c, file)
	if err != nil {
		return err
	}
	defer w.Close()
	if err := checkRoutes(c, file, w); err != nil {
		return err
	}
	if err := addFleet(c, file, w); err != nil {
		return err
	}
	setup := w.Setup()
	if c.Bool("json") {
		return json.NewEncoder(c.App.Writer).Encode(setup)
	}
	_, err = fmt.Fprintf(c.App.Writer, "map     %s\nmodels  %d, of which %q is the default\nspawns  %d\nzones   %d\nplaces  %d\nthings  %d\n",
		w.Map().Name, len(setup.Models), setup.Models[0].Name, len(setup.Spawns), len(setup.Zones), len(setup.Places), len(setup.Things))
	if err == nil && !setup.Lanes.IsZero() {
		_, err = fmt.Fprintf(c.App.Writer, "lanes   %d edges between %d nodes\n", len(setup.Lanes.Edges), len(setup.Lanes.Nodes))
	}
	return err
}
