package main

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"paddock/rosbridge/internal/ros"
	"paddock/rosbridge/internal/ros1"
	"paddock/rosbridge/internal/ros2"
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
	names     ros.Names
	wallClock bool
	ros1      *ros1.Config // nil for ROS 2
	ros2      ros2.Config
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
	switch version := c.Int("ros"); version {
	case 1:
		g.ros1 = new(ros1.Config)
		*g.ros1, rosArgs, err = ros1.Configure(os.Getenv, rosArgs)
	case 2:
		g.ros2, err = ros2.ConfigFromEnv(os.Getenv, nil)
	default:
		err = fmt.Errorf("--ros or BRIDGE_ROS is %d: give 1 or 2", version)
	}
	if err != nil {
		return nil, err
	}
	if g.names, err = ros.NewNames(nodeName, rosArgs.Remaps); err != nil {
		return nil, err
	}
	g.ros2.Name, g.ros2.Namespace = g.names.Node, g.names.Namespace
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

// encoding names the node's format, as bags and broadcasts do.
func (g *graph) encoding() string {
	if g.ros1 != nil {
		return "ros1"
	}
	return "cdr"
}

// startNode refuses a robot whose cmd_vel drives another already, also on another host.
func (g *graph) startNode() (ros.Node, error) {
	if g.ros1 != nil {
		return g.startROS1Node(*g.ros1)
	}
	config := g.ros2
	if g.reservation != nil {
		config.CommandTopic = g.commandTopic()
		config.OnTopicConflict = func(rival error) { g.reservation.lose(g.refusal(rival)) }
	}
	node, err := ros2.NewNode(config)
	if errors.As(err, new(ros2.TopicConflictError)) {
		return nil, g.refusal(err)
	}
	if err != nil {
		return nil, fmt.Errorf("starting the ROS 2 node: %w", err)
	}
	if err := node.ServeParameters(!g.wallClock); err != nil {
		return nil, errors.Join(err, node.Close())
	}
	slog.Info("started the ROS 2 node", "name", g.names.Resolve("~"), "domain", g.ros2.Domain)
	return node, nil
}

// startListener starts a node that only reads, under a name of its own.
func (g *graph) startListener() (ros.Node, error) {
	suffix := fmt.Sprint("_listener_", strings.ToLower(rand.Text()[:8]))
	if g.ros1 != nil {
		config := *g.ros1
		config.Name = g.names.Resolve("~") + suffix
		return ros1.NewNode(config)
	}
	config := g.ros2
	config.Name += suffix
	return ros2.NewNode(config)
}

func (g *graph) startROS1Node(config ros1.Config) (ros.Node, error) {
	config.Name, config.OnShutdown = g.names.Resolve("~"), interruptSelf
	if g.reservation != nil {
		config.CommandTopic = g.commandTopic()
		if rival := ros1.CheckCommandTopic(g.reservation.signalled, config); rival != nil {
			return nil, g.refusal(rival)
		}
	}
	node, err := ros1.NewNode(config)
	if err != nil {
		return nil, fmt.Errorf("starting the ROS 1 node: %w", err)
	}
	if !g.followsClock {
		node.SetParameter("/use_sim_time", !g.wallClock)
	}
	slog.Info("started the ROS 1 node", "name", config.Name, "host", config.Host)
	return ros1.WithROS1Conventions(node, g.names), nil
}

// interruptSelf makes "rosnode kill" the same as Ctrl-C.
func interruptSelf(reason string) {
	slog.Warn("ROS has told this node to shut down", "reason", reason)
	if self, err := os.FindProcess(os.Getpid()); err != nil || self.Signal(os.Interrupt) != nil {
		os.Exit(0) // Windows has no such signal
	}
}
