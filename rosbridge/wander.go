package main

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"paddock/internal/command"
	"paddock/rosbridge/internal/ros"
	"paddock/rosbridge/internal/wander"
)

func wanderCommand(rosArgs ros.Args) *cli.Command {
	return &cli.Command{
		Name:        "wander",
		Usage:       "be a small ROS node that steers by /scan, in place of a stack",
		Description: "Examples:\n  rosbridge wander\n  rosbridge wander --ros 1 --speed 0.3 --namespace a",
		Flags: append(graphFlags(),
			&cli.Float64Flag{Name: "speed", EnvVars: []string{"WANDER_SPEED"}, Value: 0.5, Usage: "drive at up to `V` metres a second"},
			&cli.Float64Flag{Name: "radius", EnvVars: []string{"WANDER_RADIUS"}, Value: 0.25, Usage: "the body reaches `R` metres from the lidar"},
		),
		Before: command.NoArguments,
		Action: func(c *cli.Context) error { return runWander(c, rosArgs) },
	}
}

func runWander(c *cli.Context, rosArgs ros.Args) error {
	const most = 10
	for _, flag := range []string{"speed", "radius"} {
		if value := c.Float64(flag); !(value > 0 && value <= most) {
			return fmt.Errorf("--%s is %v: give a number above 0, up to %d", flag, value, most)
		}
	}
	graph, err := newGraph(c, rosArgs, "wander")
	if err != nil {
		return err
	}
	graph.followsClock = true
	tuneRuntime()
	node, err := graph.startNode()
	if err != nil {
		return err
	}
	defer node.Close()
	return wander.Run(c.Context, node, wander.Config{Names: graph.names, Speed: c.Float64("speed"), Radius: c.Float64("radius")})
}
