package command

import (
	"embed"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

// The shells' scripts only pass the line to "PROGRAM __complete WORD... CURRENT", so they
// never go out of date. The answer is a line for each choice, with a tab before its
// description, or the one line ":files".
const (
	completeWord = "__complete"
	anyFile      = ":files\n"
)

//go:embed shells
var scripts embed.FS

var (
	shells = []string{"bash", "zsh", "fish"}
	// choiceList matches an ArgsUsage such as "bash|zsh|fish".
	choiceList = regexp.MustCompile(`^[a-z]+(\|[a-z]+)+$`)
)

func completionCommand(program string) *cli.Command {
	return &cli.Command{
		Name: "completion", Usage: "print a script that completes commands and flags in your shell", ArgsUsage: strings.Join(shells, "|"),
		Description: strings.ReplaceAll(`Examples:
  PROGRAM completion bash > ~/.local/share/bash-completion/completions/PROGRAM
  PROGRAM completion zsh > "${fpath[1]}/_PROGRAM"
  PROGRAM completion fish > ~/.config/fish/completions/PROGRAM.fish`, "PROGRAM", program),
		Action: func(c *cli.Context) error {
			if c.NArg() != 1 || !slices.Contains(shells, c.Args().First()) {
				return withHelp(c, "name one shell: %s", strings.Join(shells, ", "))
			}
			script, err := scripts.ReadFile("shells/" + c.Args().First())
			if err == nil {
				// A checkout on Windows may have CRLF, which no shell reads.
				_, err = strings.NewReplacer("PROGRAM", program, "\r", "").WriteString(c.App.Writer, string(script))
			}
			return err
		},
	}
}

// complete prints the completions for the last of the words, which may be empty.
func complete(w io.Writer, app *cli.App, words []string) error {
	command := &cli.Command{Flags: append(slices.Clone(app.Flags), cli.VersionFlag), Subcommands: app.Commands}
	_, err := io.WriteString(w, choicesFor(command, words[:len(words)-1], words[len(words)-1]))
	return err
}

func choicesFor(command *cli.Command, before []string, current string) string {
	for i := 0; i < len(before); i++ {
		word := before[i]
		if subcommand := command.Command(word); subcommand != nil && i == 0 {
			return choicesFor(subcommand, before[1:], current)
		}
		isFlag := strings.HasPrefix(word, "-")
		if word == "--" || !isFlag && runsAnother(command) {
			return filesIf(takesFiles(command))
		}
		if flag := flagOf(command, word); isFlag && takesValue(flag) {
			i++
			if i == len(before) {
				return filesIf(namesFile(flag))
			}
		}
	}
	if name, _, hasValue := strings.Cut(current, "="); hasValue {
		return filesIf(namesFile(flagOf(command, name)))
	}

	var choices strings.Builder
	offer := func(word, usage string) {
		if strings.HasPrefix(word, current) {
			fmt.Fprintf(&choices, "%s\t%s\n", word, strings.ReplaceAll(usage, "`", ""))
		}
	}
	switch isFlag := strings.HasPrefix(current, "-"); {
	case !isFlag && len(command.Subcommands) > 0 && len(before) == 0:
		for _, subcommand := range command.VisibleCommands() {
			offer(subcommand.Name, subcommand.Usage)
		}
	case !isFlag && takesFiles(command):
		return anyFile
	case !isFlag && choiceList.MatchString(command.ArgsUsage):
		for choice := range strings.SplitSeq(command.ArgsUsage, "|") {
			offer(choice, "")
		}
	default:
		for _, flag := range append(command.VisibleFlags(), cli.HelpFlag) {
			offer(dashed(flag.Names()[0]), flag.(cli.DocGenerationFlag).GetUsage())
		}
	}
	return choices.String()
}

// fileWord matches the placeholders with which usage texts ask for a file.
var fileWord = regexp.MustCompile(`\b(FILE|FOLDER|PATH|MAP|RECORDING|SCENARIO|COMMAND)\b`)

func takesFiles(command *cli.Command) bool { return fileWord.MatchString(command.ArgsUsage) }

func namesFile(flag cli.Flag) bool {
	text, ok := flag.(*cli.StringFlag)
	return ok && (text.TakesFile || fileWord.MatchString(text.Usage))
}

func filesIf(wanted bool) string {
	if wanted {
		return anyFile
	}
	return ""
}
