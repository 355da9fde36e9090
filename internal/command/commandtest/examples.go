// Package commandtest holds a program's help to its real flags.
package commandtest

import (
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"

	"paddock/internal/command"
)

// CheckExamples demands examples of every command, and runs each with the actions taken out.
// It must parse, reach the command that shows it, and have arguments only if that takes any.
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
	// An example ends at its comment, or with a substitution that it is in.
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
	var disarm func([]*cli.Command)
	disarm = func(commands []*cli.Command) {
		for _, c := range commands {
			c.Action, c.SkipFlagParsing = record, false
			disarm(c.Subcommands)
		}
	}
	app := newApp()
	app.Action, app.Writer = record, io.Discard
	disarm(app.Commands)
	if command.Main(app, append([]string{app.Name}, args...)) != 0 {
		return nil
	}
	return reached
}
