package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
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
			&cli.BoolFlag{Name: "open-discovery", EnvVars: []string{"BRIDGE_OPEN_DISCOVERY"}, Usage: "leave ROS's discovery settings alone, instead of keeping discovery on this host"},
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
	session, err := bridge.Join(c.Context, robot.address, robot.request)
	if err != nil {
		return err
	}
	defer session.Close()

	joined := session.Robot()
	if !domainIsSet() {
		if err := robot.graph.pickDomain(c, joined.RobotId); err != nil {
			return err
		}
	}
	exports["ROS_DOMAIN_ID"] = strconv.Itoa(robot.graph.ros2.Domain)
	addSettings(exports, c, robot.graph)
	exports = withIdentity(exports, joined)
	if err := errors.Join(export(exports), exportToken(c)); err != nil {
		return err
	}
	robot.config.OnConnection = func(joined *simproto.Joined) {
		if joined != nil {
			exports = withIdentity(exports, joined) // a restarted core may have given it another
		}
		report.Connected, report.Robot, report.Environment = joined != nil, joined.GetName(), exports
		board.Write(report)
	}
	node, err := robot.graph.startNode()
	if err != nil {
		return err
	}
	defer node.Close()
	robot.config.OnConnection(joined)
	var onCtrlC func()
	release := func() {}
	if stackClock != nil {
		release, onCtrlC = stackClock.Release, func() { stackClock.ReleaseFor(shutdownGrace) }
		cmd.Env = append(os.Environ(), stackClock.Variables()...)
	}
	defer context.AfterFunc(c.Context, release)()
	exit, err := child.RunWithCompanion(c.Context, cmd, onCtrlC, func(ctx context.Context) error {
		defer release()
		return reservation.whileHeld(ctx, func(ctx context.Context) error { return bridge.Run(ctx, session, node, robot.config) })
	})
	if err != nil {
		return err
	}
	return command.Status(exit)
}
