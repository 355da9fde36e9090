package command

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"paddock/internal/buildinfo"

	"github.com/urfave/cli/v2"
)

// outcome runs a line in a small program, and returns what its action saw, or the error.
func outcome(t *testing.T, line string) (seen string) {
	action := func(c *cli.Context) error {
		seen = fmt.Sprintf("%s speed=%v json=%v %q", c.Command.Name, c.Float64("speed"), c.Bool("json"), c.Args().Slice())
		return nil
	}
	flags := func() []cli.Flag {
		return []cli.Flag{&cli.Float64Flag{Name: "speed", EnvVars: []string{"SAMPLE_SPEED"}}, &cli.BoolFlag{Name: "json"}}
	}
	var help strings.Builder
	app := &cli.App{Name: "sample", Writer: &help, ErrWriter: io.Discard, Flags: flags(), Action: NoArguments, Commands: []*cli.Command{
		{Name: "replay", ArgsUsage: "FILE", Flags: flags(), Action: action},
		{Name: "run", ArgsUsage: "-- COMMAND", Flags: flags(), Action: action},
		{Name: "map", Subcommands: []*cli.Command{{Name: "info", ArgsUsage: "MAP", Flags: flags(), Action: action}}},
	}}
	if err := run(t.Context(), app, strings.Fields("sample "+line)); err != nil {
		return err.Error()
	}
	return seen + help.String()
}

func TestCommandLines(t *testing.T) {
	for line, want := range map[string]string{
		"replay a --speed -2 b --json": `replay speed=-2 json=true ["a" "b"]`,
		"replay --speed=3 -- --json":   `replay speed=3 json=false ["--json"]`,
		"map info help --json":         `info speed=0 json=true ["help"]`,
		"run --speed 1 tool --json":    `run speed=1 json=false ["tool" "--json"]`,
		"replay a --help":              "sample replay [command options] FILE",
		"map":                          "COMMANDS:",
		"--version":                    "sample version " + buildinfo.Version,
		"--speed 2 replay a":           `put the options after "replay"`,
		"map --json info":              "--json goes after a command that takes it: info",
		"replay a --speed":             "--speed needs a value (see sample replay --help)",
		"replay a --sped 2":            "unknown flag --sped: did you mean --speed?",
		"replay --colour":              "unknown flag --colour (see",
		"map info --speed fast":        `--speed is "fast": give a number (see sample map info --help)`,
		"--json=maybe":                 `--json is "maybe": give true or false`,
		"--json false":                 "as in --flag=false",
		"rpelay":                       `did you mean "replay"?`,
		"map in":                       `did you mean "info"?`,
		"speed 2":                      "did you mean --speed?",
		"completion ksh":               "name one shell",
	} {
		if got := outcome(t, line); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", line, got, want)
		}
	}
	t.Setenv("SAMPLE_SPEED", "fast")
	if got := outcome(t, ""); !strings.Contains(got, `SAMPLE_SPEED is "fast": set it to a number`) {
		t.Error(got)
	}
}

func TestAwaitLeavesWorkThatCannotBeStopped(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	_, err := Await(ctx, "working", func() (int, error) {
		cancel()
		<-t.Context().Done()
		return 0, nil
	})
	if !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}
