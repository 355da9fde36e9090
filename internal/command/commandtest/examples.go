// Package commandtest checks the examples in a program's help against its real flags.
package commandtest

import (
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"

	"paddock/internal/command"
)

// CheckExamples requires every command to have examples, and runs each one with the actions stubbed
// out. An example must parse, reach the command that shows it, and have arguments only if that command
// takes any.
func CheckExamples(t *testing.T, newApp func() *cli.App) {
	app := newApp()
	check(t, newApp, app.Name, app.Description, app.Commands)
}

func check(t *testing.T, newApp func() *cli.App, name, description string, subcommands []*cli.Command) {
	_, examples, found := strings.Cut(description, "Examples:\n")
	if !found {
		t.Errorf("%s has no examples", name)
	}
	program := strings.Fields(name)[0]
	// An example ends at its comment, or at the bracket that closes a command substitution around it.
	invocation := regexp.MustCompile(`\b` + program + `\b(.*?)(   |\)|$)`)
	for example := range strings.Lines(examples) {
		match := invocation.FindStringSubmatch(strings.TrimSpace(example))
		if match == nil {
			t.Errorf("%s: %q does not run the program", name, example)
			continue
		}
		args := strings.Fields(match[1])
		reached := dryRun(newApp, args)
		switch {
		case reached == nil || !strings.HasPrefix(reached.Command.HelpName+" ", name+" "):
			t.Errorf("%s: %q is refused, or is for another command", name, example)
		case reached.NArg() > 0 && reached.Command.ArgsUsage == "":
			t.Errorf("%s: %q has arguments, and the command takes none", name, example)
		}
	}
	for _, subcommand := range subcommands {
		check(t, newApp, name+" "+subcommand.Name, subcommand.Description, subcommand.Subcommands)
	}
}

// dryRun returns the context of the action that args lead to, or nil.
func dryRun(newApp func() *cli.App, args []string) (reached *cli.Context) {
	record := func(c *cli.Context) error {
		reached = c
		return nil
	}
	var stubActions func([]*cli.Command)
	stubActions = func(commands []*cli.Command) {
		for _, c := range commands {
			c.Action, c.SkipFlagParsing = record, false
			stubActions(c.Subcommands)
		}
	}
	app := newApp()
	app.Action, app.Writer = record, io.Discard
	stubActions(app.Commands)
	if command.Main(app, append([]string{app.Name}, args...)) != 0 {
		return nil
	}
	return reached
}
