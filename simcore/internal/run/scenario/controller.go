package scenario

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"
	"unicode"

	"paddock/internal/rosdomain"
	"paddock/internal/supervise"
)

const (
	// stopGrace is how long a command gets to end after an interrupt, before all that it started
	// gets SIGTERM. ROS launch gives its nodes as long.
	stopGrace = 12 * time.Second
	// A failure quotes this much of the end of a command's output.
	quotedLines, quotedBytes = 5, 1000
	// A shell ends with these for a program that it could not start.
	statusNotExecutable, statusNotFound = 126, 127
)

// controller is a robot's command, once it has started.
type controller struct {
	*supervise.Process
	command Command
	folder  string            // in which it runs
	log     string            // the path of its output
	domain  *rosdomain.Domain // nil if it needs none
}

// startController runs a robot's command, in a ROS domain of its own.
func startController(robot *Robot, folder, log string, variables []string) (*controller, error) {
	output, err := os.Create(log)
	if err != nil {
		return nil, err
	}
	defer output.Close() // the command has its own copy
	c := &controller{command: robot.Command, folder: folder, log: log}
	variables = append([]string{"ROBOT_NAME=" + robot.Name}, variables...)
	if robot.Command.mayUseROS() {
		if c.domain, err = rosdomain.Claim(rosdomain.Preferred(os.Getenv)); err != nil {
			return nil, err
		}
		variables = append(variables, c.domain.Environment(os.Getenv)...)
		variables = append(variables, "BRIDGE_STACK_CLOCK="+cmp.Or(os.Getenv("BRIDGE_STACK_CLOCK"), "sim"))
	}
	if c.Process, err = robot.Command.underRun(folder).start(folder, variables, output); err != nil {
		c.releaseDomain()
		return nil, err
	}
	return c, nil
}

func (c *controller) releaseDomain() {
	if c.domain != nil {
		c.domain.Release()
	}
}

func (c *controller) ended() bool {
	_, ended := c.Exit()
	return ended
}

// failed reports whether the command has ended badly.
func (c *controller) failed() bool {
	exit, _ := c.Exit()
	return exit.Status() != 0
}

// await gives the command that long to end.
func (c *controller) await(limit time.Duration) {
	select {
	case <-c.Ended():
	case <-time.After(limit):
	}
}

// stop ends the command and all that it started.
func (c *controller) stop() {
	c.Interrupt()
	c.await(stopGrace)
	c.Close()
	c.releaseDomain()
}

// describeExit says how the command ended, and is empty while it runs.
func (c *controller) describeExit() string {
	exit, ended := c.Exit()
	if !ended {
		return ""
	}
	text := "its command ended with " + exit.String()
	if exit.Code != statusNotExecutable && exit.Code != statusNotFound {
		return text
	}
	if words := c.command.words(); len(words) > 0 && strings.Contains(words[0], "/") {
		program := words[0]
		if !filepath.IsAbs(program) {
			program = filepath.Join(c.folder, program)
		}
		if err := supervise.MissingInterpreter(program); err != nil {
			return text + ": " + err.Error()
		}
	}
	if exit.Code == statusNotExecutable {
		return text + ", as when a program is not executable"
	}
	return text + ", as when a program is not found"
}

// colours matches the escape sequences with which programs style a terminal's text.
var colours = regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]`)

// describeOutput quotes the command's last lines, as one line that is safe to print.
func (c *controller) describeOutput() string {
	end, err := readEnd(c.log, quotedBytes)
	if err != nil {
		return fmt.Sprintf("its output cannot be read: %v", err)
	}
	printable := strings.Map(func(r rune) rune {
		if r == '\n' || unicode.IsPrint(r) {
			return r
		}
		return ' '
	}, colours.ReplaceAllString(string(end), ""))
	var lines []string
	for line := range strings.Lines(printable) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	if len(lines) == 0 {
		return "it printed nothing"
	}
	return "its last output: " + strings.Join(lines[max(0, len(lines)-quotedLines):], " | ")
}

// readEnd returns at most the last size bytes of a file.
func readEnd(path string, size int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.NewSectionReader(file, max(0, info.Size()-size), size))
}
