package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"paddock/internal/command"
	"paddock/rosbridge/internal/doctor"
	"paddock/rosbridge/internal/ros"
	"paddock/rosbridge/internal/status"
)

func doctorCommand(rosArgs ros.Args) *cli.Command {
	return &cli.Command{
		Name:  "doctor",
		Usage: "explain why a robot is silent: simcore, ROS peers, types and QoS, clocks",
		Description: `Run it where the stack runs, while the bridge and the stack are up. It only watches, and its
status is 1 if it finds a fault. Beside "rosbridge run" it looks at that robot's core and graph.

Examples:
  rosbridge doctor
  rosbridge doctor --ros 1 --host sim
  rosbridge doctor --wait 10s --json`,
		Flags: slices.Concat(coreFlags(), []cli.Flag{
			rosFlag(""), chooseFlag(), statusFlag(),
			&cli.DurationFlag{Name: "wait", Value: 4 * time.Second, Usage: "watch the ROS graph for about this `TIME`"},
			&cli.BoolFlag{Name: "json", Usage: "print JSON"},
		}),
		Before: command.NoArguments,
		Action: command.Finite(func(c *cli.Context) error { return runDoctor(c, rosArgs) }),
	}
}

func runDoctor(c *cli.Context, rosArgs ros.Args) (err error) {
	slog.SetDefault(slog.New(slog.DiscardHandler)) // the report has it all
	config := doctor.Config{Wait: c.Duration("wait")}
	if config.Wait < time.Second || config.Wait > time.Hour {
		return fmt.Errorf("--wait is %v: give a time from 1s to 1h", config.Wait)
	}
	if config.Core, err = coreAddress(c); err != nil {
		return err
	}
	preset := domainIsSet()
	if err = followRun(c, &config); err != nil {
		return err
	}
	graph, err := newGraph(c, rosArgs, "doctor")
	if err != nil {
		return err
	}
	config.Middleware, config.Names = graph.middleware, graph.names
	if preset && graph.ros2() != nil {
		if holder, err := status.Ask(graph.reservationSocket()); err == nil {
			config.Reserved = fmt.Sprintf("%s %s drives %s", graph.commandTopic(), graph.place(), describeHolder(holder))
		}
	}

	progress := command.NewProgress("examining")
	report, err := doctor.Examine(c.Context, config)
	progress.Close()
	switch {
	case err != nil:
	case c.Bool("json"):
		err = json.NewEncoder(c.App.Writer).Encode(report)
	default:
		err = report.Print(c.App.Writer)
	}
	if err == nil && report.Faults() > 0 {
		return command.Status(1)
	}
	return err
}

// followRun takes up the settings of a "rosbridge run" on this host, which another shell lacks.
// A domain, a master, a router or a core that is set stands, unless --name asks for a robot's.
func followRun(c *cli.Context, config *doctor.Config) error {
	reports, err := askRuns(c, status.AskOwn)
	if err != nil {
		if c.IsSet("status-socket") || c.IsSet("name") {
			return err
		}
		if errors.Is(err, status.ErrOtherUser) {
			fmt.Fprintln(c.App.ErrWriter, "rosbridge:", err)
		}
		return nil // the bridge runs by itself, or not at all
	}
	ours := strings.TrimSpace(os.Getenv("ROS_DOMAIN_ID"))
	inOurDomain := func(report status.Report) bool {
		theirs := report.Environment["ROS_DOMAIN_ID"]
		return c.IsSet("name") || ours == "" || theirs == "" || ours == theirs
	}
	if len(reports) > 1 && !slices.ContainsFunc(reports, inOurDomain) {
		return nil
	}
	report, err := status.Only(reports)
	if err != nil {
		return err
	}
	if !c.IsSet("ros") && report.ROS != 0 {
		if err := c.Set("ros", strconv.Itoa(report.ROS)); err != nil {
			return err
		}
	}
	if !inOurDomain(report) {
		return nil
	}
	if !slices.ContainsFunc([]string{"host", "port", "tls"}, c.IsSet) && report.Core != "" {
		config.Core.HostPort, config.Core.TLS = report.Core, report.TLS
	}
	config.RunWaits = len(report.Environment) == 0
	if os.Getenv("ROS_MASTER_URI") != "" && !c.IsSet("name") {
		delete(report.Environment, "ROS_MASTER_URI")
	}
	if !c.IsSet("name") && strings.Contains(os.Getenv("ZENOH_CONFIG_OVERRIDE"), "connect") {
		delete(report.Environment, "ZENOH_CONFIG_OVERRIDE")
	}
	maps.DeleteFunc(report.Environment, func(name, value string) bool {
		prefix, _, _ := strings.Cut(name, "_")
		return !slices.Contains([]string{"ROS", "RMW", "ZENOH"}, prefix) || os.Getenv(name) == value
	})
	for _, name := range slices.Sorted(maps.Keys(report.Environment)) {
		config.Beside = append(config.Beside, name+"="+report.Environment[name])
	}
	return export(report.Environment)
}
