package command

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"paddock/internal/spelling"
)

// These match the error messages of package flag, and that of package cli for an environment variable.
var (
	unknownFlag  = regexp.MustCompile(`^flag provided but not defined: -(.*)`)
	missingValue = regexp.MustCompile(`^flag needs an argument: -(.*)`)
	badValue     = regexp.MustCompile(`^invalid (?:boolean )?value (".*") for (?:flag )?-([\w-]+): `)
	badVariable  = regexp.MustCompile(`^could not parse (".*") as .* from environment variable "(\w+)" for flag ([\w-]+): `)
)

// installUsageErrors makes the commands report every mistake in a command line as a one-line error.
func installUsageErrors(commands []*cli.Command) {
	for _, command := range commands {
		command.OnUsageError = usageError
		if len(command.Subcommands) == 0 {
			command.HideHelpCommand = true // "help" may be a file's name
			continue
		}
		command.Before = flagsFollowCommand
		command.Action = func(c *cli.Context) error {
			if err := NoArguments(c); err != nil {
				return err
			}
			return cli.ShowSubcommandHelp(c)
		}
		installUsageErrors(command.Subcommands)
	}
}

// flagsFollowCommand refuses flags before a subcommand, because the subcommand's own defaults would
// silently override them.
func flagsFollowCommand(c *cli.Context) error {
	if name := c.Args().First(); c.NumFlags() > 0 && c.Command.Command(name) != nil {
		return fmt.Errorf("put the options after %q, not before it", name)
	}
	return nil
}

// NoArguments refuses stray words, which are mostly a misspelt command or a lost flag.
func NoArguments(c *cli.Context) error {
	if !c.Args().Present() {
		return nil
	}
	word, hint := c.Args().First(), ""
	var commands []string
	for _, command := range c.Command.VisibleCommands() {
		commands = append(commands, command.Name)
	}
	if meant := guess(word, commands); meant != "" {
		hint = fmt.Sprintf(": did you mean %q?", meant)
	} else if slices.Contains(flagNames(c.Command.Flags), word) {
		hint = fmt.Sprintf(": did you mean %s?", dashed(word))
	} else if word == "true" || word == "false" {
		hint = fmt.Sprintf(": a switch takes its value after =, as in --flag=%s", word)
	}
	return withHelp(c, "unexpected argument %q%s", word, hint)
}

func usageError(c *cli.Context, err error, _ bool) error {
	flags := c.Command.Flags
	if match := unknownFlag.FindStringSubmatch(err.Error()); match != nil {
		if meant := guess(match[1], flagNames(flags)); meant != "" {
			return withHelp(c, "unknown flag %s: did you mean %s?", dashed(match[1]), dashed(meant))
		}
		if takers := commandsWith(c.Command, match[1]); len(takers) > 0 {
			return withHelp(c, "%s goes after a command that takes it: %s", dashed(match[1]), strings.Join(takers, ", "))
		}
		return withHelp(c, "unknown flag %s", dashed(match[1]))
	}
	if match := missingValue.FindStringSubmatch(err.Error()); match != nil {
		return withHelp(c, "%s needs a value", dashed(match[1]))
	}
	if match := badValue.FindStringSubmatch(err.Error()); match != nil {
		return withHelp(c, "%s is %s: give %s", dashed(match[2]), match[1], wantedBy(findFlag(flags, match[2])))
	}
	if match := badVariable.FindStringSubmatch(err.Error()); match != nil {
		return withHelp(c, "%s is %s: set it to %s, or unset it", match[2], match[1], wantedBy(findFlag(flags, match[3])))
	}
	return withHelp(c, "%w", err)
}

func commandsWith(parent *cli.Command, flag string) (names []string) {
	for _, command := range parent.Subcommands {
		if findFlag(command.Flags, flag) != nil {
			names = append(names, command.Name)
		}
	}
	return names
}

func withHelp(c *cli.Context, format string, args ...any) error {
	return fmt.Errorf("%w (see %s --help)", fmt.Errorf(format, args...), c.Command.HelpName)
}

func wantedBy(flag cli.Flag) string {
	switch flag.(type) {
	case *cli.BoolFlag:
		return "true or false"
	case *cli.IntFlag:
		return "a whole number"
	case *cli.Uint64Flag:
		return "a whole number from 0 up"
	case *cli.Float64Flag:
		return "a number"
	case *cli.DurationFlag:
		return "a time with its unit, such as 500ms or 10s"
	}
	return "another value"
}

// guess returns the name that word is a typo of, or else the only name that starts with word, or else
// "".
func guess(word string, names []string) string {
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return len(name) == 1 })
	if nearest, _ := spelling.Nearest(word, names); nearest != "" && spelling.IsTypo(word, nearest) {
		return nearest
	}
	names = slices.DeleteFunc(names, func(name string) bool { return !strings.HasPrefix(name, word) })
	if len(names) == 1 {
		return names[0]
	}
	return ""
}

func flagNames(flags []cli.Flag) (names []string) {
	for _, flag := range flags {
		names = append(names, flag.Names()...)
	}
	return names
}

func findFlag(flags []cli.Flag, name string) cli.Flag {
	for _, flag := range flags {
		if slices.Contains(flag.Names(), name) {
			return flag
		}
	}
	return nil
}

func dashed(name string) string { return cli.FlagNamePrefixer([]string{name}, "") }
