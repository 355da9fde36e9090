package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strconv"

	"github.com/urfave/cli/v2"

	"paddock/internal/command"
	"paddock/internal/rosdomain"
	simproto "paddock/proto"
	"paddock/rosbridge/internal/bridge"
	"paddock/rosbridge/internal/child"
	"paddock/rosbridge/internal/middleware"
	"paddock/rosbridge/internal/ros"
	"paddock/rosbridge/internal/status"
)

func runCommand(rosArgs ros.Args) *cli.Command {
	return &cli.Command{
		Name:            "run",
		Usage:           "join simcore, and run a command beside the bridge in a ROS graph of their own",
		ArgsUsage:       "-- COMMAND [ARGUMENT...]",
		HideHelpCommand: true,
		Description: `The command gets ROBOT_ID, ROBOT_NAME and ROS_DOMAIN_ID, and all signals. Its status is ours.
Unless ROS_DOMAIN_ID is set, the domain is one that nothing else on this host uses.

Examples:
  rosbridge run -- ros2 launch my_robot bringup.launch.py
  rosbridge run --ros 1 --name a -- roslaunch launch/ros1/move_base.launch`,
		Flags: slices.Concat(coreFlags(), robotFlags(), graphFlags(), []cli.Flag{
			statusFlag(), stackClockFlag(),
			&cli.BoolFlag{Name: "open-discovery", EnvVars: []string{"BRIDGE_OPEN_DISCOVERY"}, Usage: "leave ROS's discovery settings alone and start no Zenoh router, instead of keeping discovery on this host"},
		}),
		Action: func(c *cli.Context) error { return runWithCommand(c, rosArgs) },
	}
}

func runWithCommand(c *cli.Context, rosArgs ros.Args) error {
	if !c.Args().Present() {
		return errors.New("give a command after --, as in: rosbridge run -- rosbridge wander")
	}
	cmd := exec.Command(c.Args().First(), c.Args().Tail()...)
	if _, err := exec.LookPath(cmd.Args[0]); err != nil {
		remedy := "for a ROS program, source ROS's setup file first"
		if errors.Is(err, os.ErrPermission) {
			remedy = "make it executable, or put its interpreter before it"
		}
		return fmt.Errorf("cannot run %q: %w; %s", cmd.Args[0], errors.Unwrap(err), remedy)
	}
	exports := map[string]string{}
	if !c.Bool("open-discovery") {
		exports = rosdomain.Confinement(os.Getenv)
	}
	if err := export(exports); err != nil {
		return err
	}
	rosArgs, err := takeLaunchArguments(c, rosArgs)
	if err != nil {
		return err
	}
	reservation := newReservation(c.Context, true)
	defer reservation.release()
	robot, err := newRobot(c, rosArgs, reservation)
	if err != nil {
		return err
	}

	stackClock, err := openStackClock(c, cmd, &robot)
	if err != nil {
		return err
	}

	var board status.Latest
	report := status.Report{Robot: robot.request.Name, ROS: c.Int("ros"), Core: robot.address.HostPort, TLS: robot.address.TLS}
	board.Write(report)
	if server, err := status.ServeOnFreeSocket(c.String("status-socket"), board.Read); err != nil {
		slog.Warn("health and env will not reach this bridge: give it a --status-socket of its own", "cause", err)
	} else {
		defer server.Close()
	}
	tuneRuntime()
	connection := &connection{c: c, robot: &robot, exports: exports}
	defer connection.close()
	robot.config.OnConnection = func(joined *simproto.Joined) {
		if joined != nil {
			connection.exports = withIdentity(connection.exports, joined) // a restarted core may have given it another
		}
		report.Connected, report.Robot, report.Environment = joined != nil, joined.GetName(), connection.exports
		board.Write(report)
	}
	// A stack that has the description must run before the robot can join, and so cannot be told the robot's id.
	stackFirst := robot.model.topic != ""
	if stackFirst {
		err = connection.export(&simproto.Joined{Name: robot.request.Name})
		robot.config.OnConnection(nil)
	} else {
		err = connection.open(c.Context, connection.export)
	}
	if err != nil {
		return err
	}
	var onCtrlC func()
	release := func() {}
	if stackClock != nil {
		release, onCtrlC = stackClock.Release, func() { stackClock.ReleaseFor(shutdownGrace) }
		cmd.Env = append(os.Environ(), stackClock.Variables()...)
		if stackFirst {
			stackClock.RunUntilJoin()
		}
	}
	defer context.AfterFunc(c.Context, release)()
	exit, err := child.RunWithCompanion(c.Context, cmd, onCtrlC, func(ctx context.Context) error {
		defer release()
		if stackFirst {
			if err := connection.open(ctx, func(*simproto.Joined) error { return nil }); err != nil {
				return err
			}
		}
		return reservation.whileHeld(ctx, func(ctx context.Context) error {
			return bridge.Run(ctx, connection.session, connection.node, robot.config)
		})
	})
	if err != nil {
		return err
	}
	return command.Status(exit)
}

// connection is what "run" holds of the core and of the graph.
type connection struct {
	c           *cli.Context
	robot       *robot
	exports     map[string]string
	session     *bridge.Session
	node        ros.Node
	environment middleware.Environment
}

// open joins the core, and calls joined before it starts the node.
func (n *connection) open(ctx context.Context, joined func(*simproto.Joined) error) (err error) {
	if n.session, err = n.robot.join(ctx); err != nil {
		return err
	}
	if err := joined(n.session.Robot()); err != nil {
		return err
	}
	if n.node, err = n.robot.startNode(n.c, n.session); err != nil {
		return err
	}
	n.robot.config.OnConnection(n.session.Robot())
	return nil
}

// export picks the domain and prepares its graph. It puts them and the robot's identity into the command's environment.
func (n *connection) export(joined *simproto.Joined) (err error) {
	graph, domain := n.robot.graph, 0
	if !domainIsSet() {
		if domain, err = graph.pickDomain(n.c, joined.RobotId); err != nil {
			return err
		}
	} else if graph.ros2() != nil {
		domain = graph.ros2().Domain()
	}
	if n.environment, err = graph.middleware.Prepare(n.c.Context, graph.stackClock != nil); err != nil {
		return err
	}
	n.exports["ROS_DOMAIN_ID"] = strconv.Itoa(domain)
	maps.Copy(n.exports, n.environment.Public)
	addSettings(n.exports, n.c, graph)
	n.exports = withIdentity(n.exports, joined)
	return errors.Join(export(n.exports), export(n.environment.Private), exportToken(n.c))
}

func (n *connection) close() {
	if n.node != nil {
		n.node.Close()
	}
	if n.session != nil {
		n.session.Close()
	}
	if n.environment.Stop != nil {
		n.environment.Stop()
	}
}
