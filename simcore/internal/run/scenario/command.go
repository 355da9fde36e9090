package scenario

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"paddock/internal/launchfile"
	"paddock/internal/supervise"
	"paddock/simcore/internal/format/worldfile"
	"paddock/simcore/internal/format/yamlfile"
)

// Command starts a robot's controller. Empty means that someone else does.
type Command []string

// UnmarshalValue reads a line for the shell, or a list of a program and its arguments.
func (c *Command) UnmarshalValue(value yamlfile.Value) error {
	if !worldfile.IsScalar(value) {
		return value.Decode((*[]string)(c))
	}
	var line string
	err := value.Decode(&line)
	*c = ShellCommand(line)
	return err
}

// words returns the program and its arguments. For a shell's line that is only a guess.
func (c Command) words() []string {
	if len(c) == 3 && c[0] == shell && c[1] == shellFlag {
		return strings.Fields(c[2])
	}
	return c
}

// ShellCommand runs a line in the system's shell.
func ShellCommand(line string) Command { return Command{shell, shellFlag, line} }

// mayUseROS is false only for the built-in controller alone, of which a scenario may have
// more than there are ROS domains.
func (c Command) mayUseROS() bool {
	words := c.words()
	navigates := len(words) >= 2 && words[0] == "simcore" && words[1] == "navigate"
	return !navigates || strings.ContainsAny(strings.Join(c, " "), "&;|`(\n")
}

// underRun puts "rosbridge run" before a launch of one of Paddock's files, since only that
// can give a stack the world's clock. It leaves a command that chooses its bridge itself.
func (c Command) underRun(folder string) Command {
	arguments := launchfile.Arguments(c.words(), folder)
	switch {
	case arguments == nil || arguments["bridge"] != "" || arguments["rosbridge"] != "":
		return c
	case c[0] == shell:
		return ShellCommand("rosbridge run -- " + c[2])
	}
	return append(Command{"rosbridge", "run", "--"}, c...)
}

// start runs the command with further variables. The simcore that runs the test, and a
// rosbridge beside it, come first on its PATH.
func (c Command) start(folder string, variables []string, output *os.File) (*supervise.Process, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	program := c[0]
	if program == filepath.Base(program) {
		if beside, err := exec.LookPath(filepath.Join(filepath.Dir(self), program)); err == nil {
			program = beside
		}
	}
	cmd := exec.Command(program, c[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = folder, output, output
	cmd.Env = append(append(cmd.Environ(), variables...), "PATH="+filepath.Dir(self)+string(os.PathListSeparator)+os.Getenv("PATH"))
	keepShellLine(cmd)
	return supervise.Start(cmd)
}
