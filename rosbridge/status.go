package main

import (
	"errors"
	"fmt"
	"maps"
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

func healthCommand() *cli.Command {
	return statusCommand("health", "exit with status 0 if the bridge of \"rosbridge run\" has its robot", "rosbridge health", status.Ask, func(report status.Report) (string, error) {
		if !report.Connected {
			return "", errNoCore
		}
		return report.Robot + " is connected\n", nil
	})
}

func envCommand() *cli.Command {
	return statusCommand("env", "print what \"rosbridge run\" has exported, for a shell to eval", `eval "$(rosbridge env)"`, status.AskOwn, func(report status.Report) (string, error) {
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

func statusCommand(name, usage, example string, ask func(socket string) (status.Report, error), describe func(status.Report) (string, error)) *cli.Command {
	return &cli.Command{
		Name: name, Usage: usage, Flags: []cli.Flag{statusFlag()}, Before: command.NoArguments,
		Description: fmt.Sprintf("Examples:\n  %s\n  rosbridge %s --status-socket /run/a.sock", example, name),
		Action: func(c *cli.Context) error {
			report, err := ask(c.String("status-socket"))
			if err != nil {
				return err
			}
			text, err := describe(report)
			if err == nil {
				_, err = fmt.Fprint(c.App.Writer, text)
			}
			return err
		},
	}
}

func shellQuote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
