// Rosbridge makes a robot of Paddock's simulator a native ROS node. It links no ROS
// library, so one static file serves every distribution.
package main

import (
	"fmt"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"paddock/internal/command"
	"paddock/rosbridge/internal/ros"
)

func main() {
	// ROS's arguments follow a grammar of their own, so they are taken out first.
	line, rosArgs, err := ros.SplitArgs(os.Args[1:])
	if err != nil {
		fmt.Fprintln(os.Stderr, "rosbridge:", err)
		os.Exit(1)
	}
	os.Exit(command.Main(newApp(rosArgs), slices.Concat(os.Args[:1], line)))
}

func newApp(rosArgs ros.Args) *cli.App {
	return &cli.App{
		Name:      "rosbridge",
		Usage:     "make a simulated robot a ROS node",
		UsageText: "rosbridge [command] [options] [--ros-args -r from:=to ...]",
		Description: `Examples:
  rosbridge                                    a ROS 2 robot in simcore on this machine
  rosbridge --host sim --name a --pose 1,2,0   a named one, in simcore on the host sim
  rosbridge --ros 1 --model turtlebot4         a ROS 1 robot
  rosbridge doctor                             find out why it is silent`,
		Flags:  slices.Concat(coreFlags(), robotFlags(), graphFlags()),
		Action: func(c *cli.Context) error { return runRobot(c, rosArgs) },
		Commands: []*cli.Command{
			runCommand(rosArgs),
			doctorCommand(rosArgs),
			healthCommand(),
			envCommand(),
			wanderCommand(rosArgs),
			fleetCommand(rosArgs),
			mapCommand(rosArgs),
		},
	}
}
