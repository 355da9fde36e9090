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
	"strings"

	"github.com/urfave/cli/v2"

	"paddock/internal/command"
	simproto "paddock/proto"
	"paddock/rosbridge/internal/bridge"
	"paddock/rosbridge/internal/child"
	"paddock/rosbridge/internal/ros"
	"paddock/rosbridge/internal/status"
)

// lastDomain is the highest domain whose ports lie below those that Linux hands out.
const lastDomain = 101

func runCommand(rosArgs ros.Args) *cli.Command {
	return &cli.Command{
		Name:            "run",
		Usage:           "join the core, and run a command beside the bridge in a ROS graph of their own",
		ArgsUsage:       "-- COMMAND [ARGUMENT...]",
		HideHelpCommand: true,
		Description: `The command gets ROBOT_ID, ROBOT_NAME and ROS_DOMAIN_ID, and all signals. Its status is ours.

Examples:
  rosbridge run -- ros2 launch my_robot bringup.launch.py
  rosbridge run --ros 1 --name a -- roslaunch launch/ros1/move_base.launch`,
		Flags: slices.Concat(coreFlags(), robotFlags(), graphFlags(), []cli.Flag{
			statusFlag(),
			&cli.BoolFlag{Name: "open-discovery", EnvVars: []string{"BRIDGE_OPEN_DISCOVERY"}, Usage: "leave ROS's discovery settings alone, instead of keeping discovery on this host"},
		}),
		Action: func(c *cli.Context) error { return runBeside(c, rosArgs) },
	}
}

func runBeside(c *cli.Context, rosArgs ros.Args) error {
	if !c.Args().Present() {
		return errors.New("give a command after --, as in: rosbridge run -- rosbridge wander")
	}
	cmd := exec.Command(c.Args().First(), c.Args().Tail()...)
	if _, err := exec.LookPath(cmd.Args[0]); err != nil {
		return fmt.Errorf("cannot run %q: %w; for a ROS program, source ROS's setup file first", cmd.Args[0], errors.Unwrap(err))
	}
	exports := map[string]string{}
	if !c.Bool("open-discovery") {
		confineDiscovery(exports, os.Getenv)
	}
	if err := export(exports); err != nil {
		return err
	}
	robot, err := newRobot(c, rosArgs)
	if err != nil {
		return err
	}

	var board status.Board
	board.Write(status.Report{ROS: c.Int("ros")})
	if server, err := status.Serve(c.String("status-socket"), board.Read); err != nil {
		slog.Warn("health and env will not reach this bridge: give it a --status-socket of its own", "cause", err)
	} else {
		defer server.Close()
	}
	stayLight()
	seat, err := bridge.Join(c.Context, robot.address, robot.request)
	if err != nil {
		return err
	}
	defer seat.Close()

	joined := seat.Robot()
	if strings.TrimSpace(os.Getenv("ROS_DOMAIN_ID")) == "" {
		robot.graph.ros2.Domain = domainOf(joined.RobotId)
	}
	exports["ROS_DOMAIN_ID"] = strconv.Itoa(robot.graph.ros2.Domain)
	addLaunchSettings(exports, c)
	exports = withIdentity(exports, joined)
	if err := export(exports); err != nil {
		return err
	}
	robot.config.OnConnection = func(joined *simproto.Joined) {
		if joined != nil {
			exports = withIdentity(exports, joined) // a restarted core may have given it another
		}
		board.Write(status.Report{Connected: joined != nil, Robot: joined.GetName(), ROS: c.Int("ros"), Environment: exports})
	}
	node, err := robot.graph.startNode()
	if err != nil {
		return err
	}
	defer node.Close()
	robot.config.OnConnection(joined)
	return supervise(c.Context, cmd, func(ctx context.Context) error { return bridge.Run(ctx, seat, node, robot.config) })
}

// supervise runs the command and the bridge until either ends, and then ends the other. A
// signal is the command's to act on: a stack may need its clock in order to shut down.
func supervise(signalled context.Context, cmd *exec.Cmd, runBridge func(context.Context) error) error {
	if err := signalled.Err(); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(context.WithoutCancel(signalled))
	bridgeEnded := make(chan error, 1)
	go func() {
		bridgeEnded <- runBridge(ctx)
		cancel()
	}()
	exit, err := child.Run(ctx, cmd)
	cancel()
	if failure := <-bridgeEnded; !errors.Is(failure, context.Canceled) {
		return failure
	}
	if err != nil {
		return err
	}
	return command.Status(exit)
}

func domainOf(robotID int32) int { return int(robotID-1)%lastDomain + 1 }

// confineDiscovery overrules the environment, where ROS's setup files leave settings that
// reach the whole subnet.
func confineDiscovery(exports map[string]string, getenv func(string) string) {
	exports["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
	// Releases before Iron know only the older variable, and later ones warn of it. Their
	// names run in alphabetical order, and an unknown release counts as old.
	if getenv("ROS_DISTRO") < "iron" || getenv("ROS_LOCALHOST_ONLY") == "1" {
		exports["ROS_LOCALHOST_ONLY"] = "1"
		// Without multicast, Cyclone DDS has room for only nine processes unless it is told otherwise.
		if getenv("CYCLONEDDS_URI") == "" {
			exports["CYCLONEDDS_URI"] = "<Discovery><MaxAutoParticipantIndex>32</MaxAutoParticipantIndex></Discovery>"
		}
	}
}

func export(variables map[string]string) error {
	for name, value := range variables {
		if err := os.Setenv(name, value); err != nil {
			return fmt.Errorf("exporting %s: %w", name, err)
		}
	}
	return nil
}
