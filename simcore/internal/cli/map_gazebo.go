package cli

import (
	"errors"
	"fmt"
	"log/slog"
	"slices"

	"github.com/urfave/cli/v2"

	"paddock/internal/command"
	"paddock/internal/resource"
	"paddock/simcore/internal/format/mapload"
	"paddock/simcore/internal/format/sdf"
	"paddock/simcore/internal/format/sdfpack"
	"paddock/simcore/internal/format/sdfworld"
)

func gazeboSubcommand(name, usage, examples string, flags []cli.Flag, action func(c *cli.Context, path string) error) *cli.Command {
	return &cli.Command{
		Name: name, Usage: usage, ArgsUsage: "WORLD", Description: "Examples:\n" + examples,
		Flags: slices.Concat(flags, []cli.Flag{mapFileFlag()}, resourceFlags()),
		Action: command.Finite(func(c *cli.Context) error {
			path, err := mapArgument(c)
			if err == nil && !resource.IsDescription(path) {
				err = errors.New("name a Gazebo world: a .sdf, .world or .xacro file")
			}
			if err != nil {
				return err
			}
			return action(c, path)
		}),
	}
}

func mapPackCommand() *cli.Command {
	flags := []cli.Flag{&cli.StringFlag{Name: "output", Aliases: []string{"o"}, Value: "packed", TakesFile: true, Usage: "write to `FOLDER`, which must be new or empty"}}
	return gazeboSubcommand("pack", "copy a Gazebo world, with all that it refers to, into a folder that stands alone",
		"  simcore map pack -o packed warehouse.world", flags, func(c *cli.Context, path string) error {
			files := sdfpack.NewRecorder(sdf.Disk{Resolver: resource.New(resourceOptions(c))})
			world, err := command.Await(c.Context, "packing the world", func() (string, error) {
				if _, err := sdfworld.Load(path, mapload.Options{}, files); err != nil {
					return "", err
				}
				return files.Pack(c.String("output"))
			})
			if err == nil {
				_, err = fmt.Fprintln(c.App.Writer, world)
			}
			return err
		})
}

func mapFetchCommand() *cli.Command {
	return gazeboSubcommand("fetch", "download the Fuel models that a Gazebo world needs, and that no cache has",
		"  simcore map fetch depot.sdf", nil, fetchModels)
}

// fetchModels loads the world again after each round, since a model may need others.
func fetchModels(c *cli.Context, path string) error {
	const maxModels = 1000
	fetched := map[resource.FuelModel]bool{}
	for {
		_, loadErr := sdfworld.Load(path, mapload.Options{}, sdf.Disk{Resolver: resource.New(resourceOptions(c))})
		missing, _ := errors.AsType[resource.Missing](loadErr)
		before := len(fetched)
		for _, entry := range missing {
			if entry.Fuel == nil {
				continue
			}
			whole := *entry.Fuel
			whole.File = ""
			if fetched[whole] || len(fetched) == maxModels {
				continue
			}
			fetched[whole] = true
			folder, err := command.Await(c.Context, "downloading", func() (string, error) { return resource.Fetch(c.Context, &whole) })
			if err != nil {
				return fmt.Errorf("fetching %.300q: %w", entry.URI, err)
			}
			slog.Info("model fetched", "name", whole.Name, "folder", folder)
		}
		if len(fetched) == before {
			return loadErr
		}
	}
}
