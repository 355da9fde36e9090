package cli

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"paddock/internal/command"
	"paddock/simcore/internal/format/mapload"
	"paddock/simcore/internal/sim/scene"
)

func mapCommand() *cli.Command {
	return &cli.Command{
		Name:  "map",
		Usage: "describe, export, draw, generate or pack a map",
		Description: `Examples:
  simcore map info warehouse.glb
  simcore map export -o warehouse.yaml warehouse.glb`,
		Subcommands: []*cli.Command{mapInfoCommand(), mapExportCommand(), mapPictureCommand(), mapGenerateCommand(), mapPackCommand(), mapFetchCommand()},
	}
}

// mapSubcommand makes a command that works on the map that its argument names, or on the built-in one.
func mapSubcommand(name, usage, examples string, flags []cli.Flag, action func(*cli.Context, *scene.Map) error) *cli.Command {
	return &cli.Command{
		Name: name, Usage: usage, ArgsUsage: "[MAP]",
		Description: "Without MAP, it takes the built-in warehouse.\n\nExamples:\n" + examples,
		Flags:       append(append(flags, mapFileFlag()), mapReadingFlags()...),
		Action: command.Finite(func(c *cli.Context) error {
			path, err := mapArgument(c)
			if err != nil {
				return err
			}
			m, err := readMap(c, path, mapload.Options{}, resourceOptions(c))
			if err != nil {
				return err
			}
			return action(c, m.Map)
		}),
	}
}

// mapArgument takes the map from the first argument or from --map.
func mapArgument(c *cli.Context) (string, error) {
	switch {
	case c.NArg() > 1 || (c.NArg() == 1 && c.IsSet("map")):
		return "", fmt.Errorf("%q is one map too many; name one map, in quotes if it has spaces", c.Args().Get(c.NArg()-1))
	case c.NArg() == 1:
		return c.Args().First(), nil
	}
	return c.String("map"), nil
}
