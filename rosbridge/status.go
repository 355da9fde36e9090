package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"paddock/internal/command"
	"paddock/rosbridge/internal/status"
)

var errNoCore = errors.New("the bridge is waiting for the core: its log says why")

func statusFlag() cli.Flag {
	return &cli.StringFlag{Name: "status-socket", EnvVars: []string{"BRIDGE_STATUS_SOCKET"}, Value: status.DefaultSocket(), Usage: "the Unix socket at `PATH` on which run answers health and env"}
}

func chooseFlag() cli.Flag {
	return &cli.StringFlag{Name: "name", Usage: "of several bridges on this host, ask that of the robot `NAME`"}
}

// askRuns returns the reports of the "rosbridge run"s that the flags and variables point to.
func askRuns(c *cli.Context, ask func(socket string) (status.Report, error)) ([]status.Report, error) {
	reports, err := status.AskAll(c.String("status-socket"), ask)
	if err != nil {
		return nil, err
	}
	return status.Filter(reports, c.String("name"), os.Getenv)
}

func healthCommand() *cli.Command {
	return statusCommand("health", "exit with status 0 if the bridge of \"rosbridge run\" has its robot", "rosbridge health", status.Ask, func(reports []status.Report) (string, error) {
		var text strings.Builder
		for _, report := range reports {
			if !report.Connected {
				return "", errNoCore
			}
			fmt.Fprintln(&text, report.Robot, "is connected")
		}
		return text.String(), nil
	})
}

func envCommand() *cli.Command {
	return statusCommand("env", "print what \"rosbridge run\" has exported, for a shell to eval", `eval "$(rosbridge env)"`, status.AskOwn, func(reports []status.Report) (string, error) {
		report, err := status.Only(reports)
		if err != nil {
			return "", err
		}
		if len(report.Environment) == 0 {
			return "", errNoCore
		}
		var script strings.Builder
		for _, name := range slices.Sorted(maps.Keys(report.Environment)) {
			fmt.Fprintf(&script, "export %s\n", shellQuote(name+"="+report.Environment[name]))
		}
		return script.String(), nil
	})
}

func statusCommand(name, usage, example string, ask func(socket string) (status.Report, error), describe func([]status.Report) (string, error)) *cli.Command {
	return &cli.Command{
		Name: name, Usage: usage, Flags: []cli.Flag{chooseFlag(), statusFlag()}, Before: command.NoArguments,
		Description: fmt.Sprintf("Examples:\n  %s\n  rosbridge %s --name ada", example, name),
		Action: func(c *cli.Context) error {
			reports, err := askRuns(c, ask)
			if err != nil {
				return err
			}
			text, err := describe(reports)
			if err == nil {
				_, err = fmt.Fprint(c.App.Writer, text)
			}
			return err
		},
	}
}

func shellQuote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
