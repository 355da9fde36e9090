package cli

import (
	"errors"
	"fmt"
	"net/http"
	"strconv"

	"github.com/urfave/cli/v2"

	"paddock/internal/command"
)

// apiCall is a request to a running core, below /api/v1/. The zero value asks for nothing.
type apiCall struct {
	method, path string
	body         map[string]any
}

func timeCommand() *cli.Command {
	fixed := func(call apiCall) func(*cli.Context) (apiCall, error) {
		return func(c *cli.Context) (apiCall, error) { return call, command.NoArguments(c) }
	}
	toZero := &cli.BoolFlag{Name: "to-zero", Usage: "also turn time back to zero, which makes clients connect again"}
	return &cli.Command{
		Name: "time", Usage: "pause, step, speed up or reset a running simcore",
		Description: "Examples:\n  simcore time pause\n  simcore time step 100\n  simcore time speed --core sim:9001 max",
		Subcommands: []*cli.Command{
			timeSubcommand("status", "", "print the time and the pace", "--json", fixed(apiCall{})),
			timeSubcommand("pause", "", "stop time", "--core sim:9001", fixed(apiCall{http.MethodPatch, "time", map[string]any{"paused": true}})),
			timeSubcommand("resume", "", "let time run again", "--core sim:9001", fixed(apiCall{http.MethodPatch, "time", map[string]any{"paused": false}})),
			timeSubcommand("step", "[TICKS]", "pause, and run one tick of 10 ms, or that many", "100", stepCall),
			timeSubcommand("speed", "F|max|auto", "run at that multiple of real time", "4", speedCall),
			timeSubcommand("reset", "", "put robots and things back, while time runs on", "--to-zero", func(c *cli.Context) (apiCall, error) {
				return fixed(apiCall{http.MethodPost, "reset", map[string]any{"time": c.Bool("to-zero")}})(c)
			}, toZero),
		},
	}
}

func stepCall(c *cli.Context) (apiCall, error) {
	ticks, err := 1, error(nil)
	if c.Args().Present() {
		ticks, err = strconv.Atoi(c.Args().First())
	}
	if err != nil || c.NArg() > 1 {
		return apiCall{}, errors.New("give one whole number of ticks")
	}
	return apiCall{http.MethodPost, "time/step", map[string]any{"ticks": ticks}}, nil
}

func speedCall(c *cli.Context) (apiCall, error) {
	if c.NArg() != 1 {
		return apiCall{}, errors.New("give one speed, such as 4, max or auto")
	}
	return apiCall{http.MethodPatch, "time", map[string]any{"speed": c.Args().First()}}, nil
}

func timeSubcommand(name, arguments, usage, example string, prepare func(*cli.Context) (apiCall, error), flags ...cli.Flag) *cli.Command {
	return &cli.Command{
		Name: name, ArgsUsage: arguments, Usage: usage, Description: "Examples:\n  simcore time " + name + " " + example,
		Flags: append(append(flags, coreFlags()...), &cli.BoolFlag{Name: "json", Usage: "print simcore's whole status as JSON"}),
		Action: command.Finite(func(c *cli.Context) error {
			call, err := prepare(c)
			if err != nil {
				return err
			}
			api, status, err := connectToCore(c)
			if err == nil && call.method != "" {
				progress := command.NewProgress("waiting for the core")
				status, err = api.CallForStatus(c.Context, call.method, call.path, call.body)
				progress.Close()
				err = explainCoreError(err)
			}
			if err != nil {
				return err
			}
			if c.Bool("json") {
				_, err = fmt.Fprintf(c.App.Writer, "%s\n", status.JSON)
			} else {
				_, err = fmt.Fprintln(c.App.Writer, status)
			}
			return err
		}),
	}
}
