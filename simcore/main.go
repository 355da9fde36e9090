// Simcore is Paddock's simulator: a headless world that streams sensors to robots
// over WebSocket, and hosts robot contests.
package main

import (
	"os"

	"github.com/urfave/cli/v2"

	"paddock/internal/command"
)

func main() {
	failJUnitInAdvance(os.Args[1:])
	os.Exit(command.Main(newApp(), os.Args))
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
			timeCommand(),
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
