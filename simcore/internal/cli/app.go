// Package cli holds simcore's flags, and wires the other packages together for each command.
//
// A command is in the file of its name, and a subcommand in one such as map_export.go. Flags that
// several commands take are in flags.go and flags_*.go, with the code that acts on them.
package cli

import (
	"github.com/urfave/cli/v2"

	"paddock/internal/command"
)

// Main runs simcore with a command line that starts with the program's name, and returns the exit status.
func Main(args []string) int {
	failJUnitInAdvance(args[1:])
	return command.Main(newApp(), args)
}

func newApp() *cli.App {
	return &cli.App{
		Name:  "simcore",
		Usage: "simulate a fleet of robots in one world",
		Description: `Examples:
  simcore --demo 50                    fifty robots drive through the built-in warehouse
  simcore --map warehouse.glb          your own map, for robots that connect
  simcore --lockstep --speed max       as fast as the controllers answer`,
		UsageText: "simcore [command] [options]",
		Flags:     serveFlags(),
		Action:    serve,
		Commands: []*cli.Command{
			mapCommand(),
			worldCommand(),
			worldsCommand(),
			modelCommand(),
			timeCommand(), reportCommand(),
			healthCommand(),
			testCommand(),
			navigateCommand(),
			benchCommand(),
			replayCommand(),
			exportCommand(),
			simuroCommand(),
			seedcupCommand(),
			soccer3dCommand(),
		},
	}
}
