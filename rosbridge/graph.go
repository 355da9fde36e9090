package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"paddock/rosbridge/internal/middleware"
	"paddock/rosbridge/internal/ros"
	"paddock/rosbridge/internal/rtps"
)

func graphFlags() []cli.Flag {
	const category = "ROS (its own variables, such as ROS_DOMAIN_ID or ROS_MASTER_URI, apply too):"
	return []cli.Flag{
		rosFlag(category),
		&cli.StringFlag{Category: category, Name: "namespace", EnvVars: []string{"BRIDGE_NAMESPACE"}, Usage: "the node's namespace `NS`, like -r __ns:=NS"},
		&cli.StringFlag{Category: category, Name: "remap", EnvVars: []string{"BRIDGE_REMAP"}, Usage: "further `RULES` from:=to, with spaces between"},
		&cli.BoolFlag{Category: category, Name: "wall-clock", EnvVars: []string{"BRIDGE_WALL_CLOCK"}, Usage: "stamp with this machine's time and publish no /clock, for use_sim_time:=false"},
	}
}

func rosFlag(category string) cli.Flag {
	return &cli.IntFlag{Category: category, Name: "ros", EnvVars: []string{"BRIDGE_ROS"}, Value: 2, Usage: "the major `VERSION` of ROS, 1 or 2"}
}

// graph is the checked settings of a node that has not started yet.
type graph struct {
	names      ros.Names
	wallClock  bool
	middleware middleware.Middleware
	// stackClock is set if the stack is not in wall time.
	stackClock rtps.StackClock
	// followsClock marks a node that publishes no time, and so does not set /use_sim_time in ROS 1.
	followsClock bool
	// reservation is nil unless the node bridges a robot.
	reservation *reservation
	// modelCommandTopic is set once the robot's model is known to take its commands elsewhere than on cmd_vel.
	modelCommandTopic string
}

func newGraph(c *cli.Context, rosArgs ros.Args, nodeName string) (g *graph, err error) {
	g = &graph{wallClock: c.Bool("wall-clock")}
	// The first rule for a name counts, so ROS's own arguments win.
	rosArgs.Remaps = slices.Concat(rosArgs.Remaps, strings.Fields(c.String("remap")))
	if namespace := strings.Trim(c.String("namespace"), "/"); namespace != "" {
		rosArgs.Remaps = append(rosArgs.Remaps, "__ns:=/"+namespace)
	}
	if g.middleware, rosArgs, err = middleware.New(c.Int("ros"), os.Getenv, rosArgs); err != nil {
		return nil, err
	}
	if g.names, err = ros.NewNames(nodeName, rosArgs.Remaps); err != nil {
		return nil, err
	}
	if err := g.takeParameters(rosArgs); err != nil {
		return nil, err
	}
	return g, nil
}

func (g *graph) takeParameters(rosArgs ros.Args) error {
	text := cmp.Or(rosArgs.Parameters["use_sim_time"], strconv.FormatBool(!g.wallClock))
	simTime, err := strconv.ParseBool(text)
	if err != nil {
		return fmt.Errorf("use_sim_time is %q: give true or false", text)
	}
	g.wallClock = !simTime
	for name := range rosArgs.Parameters {
		if name != "use_sim_time" {
			slog.Warn("ignoring a parameter: the settings are flags, see --help", "name", name)
		}
	}
	for _, option := range rosArgs.Ignored {
		slog.Warn("ignoring a ROS argument", "option", option)
	}
	return nil
}

// ros2 returns nil for ROS 1.
func (g *graph) ros2() middleware.ROS2 {
	m, _ := g.middleware.(middleware.ROS2)
	return m
}

// encoding names the node's format, as bags and broadcasts do.
func (g *graph) encoding() string {
	if g.ros2() == nil {
		return "ros1"
	}
	return "cdr"
}

// startNode refuses a robot whose cmd_vel drives another already, also on another host.
func (g *graph) startNode() (ros.Node, error) {
	ctx, options := context.Background(), middleware.Options{
		Name: g.names.Resolve("~"), Names: g.names, SimTime: !g.wallClock, FollowsClock: g.followsClock,
		OnShutdown: interruptSelf, StackClock: g.stackClock,
	}
	if g.reservation != nil {
		ctx, options.CommandTopic = g.reservation.signalled, g.commandTopic()
		options.OnTopicConflict = func(rival error) { g.reservation.lose(g.refusal(rival)) }
	}
	node, err := g.middleware.Start(ctx, options)
	if rival, is := errors.AsType[ros.TopicConflictError](err); is {
		return nil, g.refusal(rival)
	}
	return node, err
}

// startListener starts a node that only reads, under a name of its own.
func (g *graph) startListener() (ros.Node, error) {
	name := g.names.Resolve("~") + "_listener_" + strings.ToLower(rand.Text()[:8])
	return g.middleware.Start(context.Background(), middleware.Options{Name: name, Listener: true, StackClock: g.stackClock})
}

// interruptSelf makes "rosnode kill" the same as Ctrl-C.
func interruptSelf(reason string) {
	slog.Warn("ROS has told this node to shut down", "reason", reason)
	if self, err := os.FindProcess(os.Getpid()); err != nil || self.Signal(os.Interrupt) != nil {
		os.Exit(0) // Windows has no such signal
	}
}
