package command

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

// flagsFirst lets flags follow arguments, as in "replay run.mcap --verify", which package
// cli alone does not. The words are those after the command's name.
func flagsFirst(command *cli.Command, words []string) []string {
	if len(words) > 0 && command.Command(words[0]) != nil {
		return slices.Concat(words[:1], flagsFirst(command.Command(words[0]), words[1:]))
	}
	if command.ArgsUsage == "" || runsAnother(command) {
		return words
	}
	var flags, arguments []string
	for i := 0; i < len(words); i++ {
		switch word := words[i]; {
		case word == "--":
			arguments = append(arguments, words[i+1:]...)
			i = len(words)
		case word == "-" || !strings.HasPrefix(word, "-"):
			arguments = append(arguments, word)
		case word == "--help" || word == "-h": // package cli would take any argument for a help topic
			return []string{word}
		case !takesValue(flagOf(command, word)):
			flags = append(flags, word)
		case i+1 == len(words):
			return append(flags, word) // the value is missing, which the parser will report
		default:
			flags = append(flags, word, words[i+1])
			i++
		}
	}
	return slices.Concat(flags, []string{"--"}, arguments)
}

// runsAnother reports whether a command's arguments are the command line of another program.
func runsAnother(command *cli.Command) bool { return strings.HasPrefix(command.ArgsUsage, "--") }

// flagOf returns the flag that a word such as "--map" names, or nil.
func flagOf(command *cli.Command, word string) cli.Flag {
	return findFlag(command.Flags, strings.TrimLeft(word, "-"))
}

func takesValue(flag cli.Flag) bool {
	described, ok := flag.(cli.DocGenerationFlag)
	return ok && described.TakesValue()
}
