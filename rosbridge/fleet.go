package main

import (
	"slices"

	"github.com/urfave/cli/v2"

	"paddock/internal/command"
	"paddock/rosbridge/internal/fleet"
	"paddock/rosbridge/internal/ros"
)

func fleetCommand(rosArgs ros.Args) *cli.Command {
	return &cli.Command{
		Name:        "fleet",
		Usage:       "show the whole fleet in one ROS graph, for rviz, and serve simulation_interfaces",
		Description: "Examples:\n  rosbridge fleet\n  rosbridge fleet --host sim --rate 5",
		Flags: slices.Concat(coreFlags(), graphFlags(), []cli.Flag{
			&cli.Float64Flag{Name: "rate", EnvVars: []string{"BRIDGE_FLEET_RATE"}, Value: 20, Usage: "update poses at `HZ` in wall time"},
		}),
		Before: command.NoArguments,
		Action: func(c *cli.Context) error { return runFleet(c, rosArgs) },
	}
}

func runFleet(c *cli.Context, rosArgs ros.Args) error {
	address, err := coreAddress(c)
	if err != nil {
		return err
	}
	if err := checkRate(c, "rate"); err != nil {
		return err
	}
	graph, err := newGraph(c, rosArgs, "paddock_fleet")
	if err != nil {
		return err
	}
	node, err := graph.startNode()
	if err != nil {
		return err
	}
	defer node.Close()
	return fleet.Run(c.Context, address, node, fleet.Config{Names: graph.names, Rate: c.Float64("rate"), WallClock: graph.wallClock, Services: c.Int("ros") == 2})
}
