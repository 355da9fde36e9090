package cli

import (
	"fmt"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"paddock/internal/command"
	"paddock/simcore/internal/run/batch"
)

func worldsCommand() *cli.Command {
	// Each episode has its own seed and goals.
	flags := slices.DeleteFunc(worldFlags(), func(flag cli.Flag) bool { return slices.Contains([]string{"seed", "patrol"}, flag.Names()[0]) })
	return &cli.Command{
		Name: "worlds", Usage: "serve many independent worlds on one map, for learning",
		Description: `Examples:
  simcore worlds --map depot.glb --people 5
  simcore worlds --record-folder runs`,
		Flags: slices.Concat(flags, listenFlags(), []cli.Flag{
			&cli.StringFlag{Name: "speed", Value: "1", Usage: "step at `F` times real time, or max, while a world is shown in the viewer"},
			&cli.StringFlag{Name: "record-folder", TakesFile: true, Usage: "let clients record worlds to new files in `FOLDER`"},
		}),
		Action: serveWorlds,
	}
}

func serveWorlds(c *cli.Context) error {
	if err := command.NoArguments(c); err != nil {
		return err
	}
	simClock, err := newClock(c)
	if err != nil {
		return err
	}
	options := batch.Options{RecordFolder: c.String("record-folder")}
	if options.RecordFolder != "" {
		if err := os.MkdirAll(options.RecordFolder, 0o777); err != nil {
			return fmt.Errorf("--record-folder: %w", err)
		}
	}
	port, err := listen(c)
	if err != nil {
		return err
	}
	defer port.Close()
	file, err := readWorldFile(c)
	if err != nil {
		return err
	}
	prepared, err := prepareWorld(c, file)
	if err != nil {
		return err
	}
	options.People, file.Setup.Crowd, file.Setup.Patrol = file.Setup.Crowd, 0, false
	options.Fleet = file.Fleet
	base, err := buildWorld(c, file, prepared)
	if err != nil {
		return err
	}
	defer base.Close()
	server := batch.NewServer(base, simClock, options)
	return serveWhile(c.Context, port, server.Routes().Handler(), server.Run)
}
