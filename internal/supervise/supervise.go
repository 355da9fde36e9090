// Package supervise runs a command so that nothing that it starts outlives its caller, however
// the caller ends.
//
// On Unix the command's parent is a supervisor: a second copy of the calling program, which this
// package takes over before main runs. It holds a pipe from the caller, and ends every process
// below it once that closes. On Linux it adopts orphans, so a new session or process group is no
// way out; other Unix systems give it only the command's group. Windows has a job object instead.
package supervise

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"strings"
	"syscall"
)

// Exit is how a command ended. The zero value is success.
type Exit struct {
	Code int
	// Signal is the one that ended it, or else 0.
	Signal syscall.Signal
}

// Status returns the exit status as a shell gives it, which is 128 plus a signal's number.
func (e Exit) Status() int {
	if e.Signal != 0 {
		return 128 + int(e.Signal)
	}
	return e.Code
}

func (e Exit) String() string {
	if e.Signal != 0 {
		return fmt.Sprintf("signal %d (%v)", int(e.Signal), e.Signal)
	}
	return fmt.Sprintf("exit status %d", e.Code)
}

// Process is a command that has started. Any goroutine may use it.
type Process struct {
	ended chan struct{}
	exit  Exit // set before ended is closed
	system
}

// Ended is closed once the command itself has ended. What it started runs on until Close.
func (p *Process) Ended() <-chan struct{} { return p.ended }

// Exit returns how the command ended, if it has.
func (p *Process) Exit() (exit Exit, ended bool) {
	select {
	case <-p.ended:
		return p.exit, true
	default:
		return Exit{}, false
	}
}

// explainStart says why a program did not start, in place of the system's terse error.
func explainStart(program string, err error) error {
	info, absent := os.Stat(program)
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return fmt.Errorf("%q is not found on the PATH: install it, or for a ROS program source ROS's setup file first", program)
	case errors.Is(absent, fs.ErrNotExist):
		folder, _ := os.Getwd() // the message is still useful without it
		return fmt.Errorf("%q is not found from the folder %s", program, folder)
	case absent == nil && info.IsDir():
		return fmt.Errorf("%q is a folder: name a program", program)
	case errors.Is(err, fs.ErrPermission):
		return fmt.Errorf("%q is not executable: use chmod +x, or put its interpreter before it", program)
	case errors.Is(err, syscall.ENOEXEC):
		return fmt.Errorf("%q is no program for this machine: if it is a script, give it a #! line", program)
	case errors.Is(err, fs.ErrNotExist):
		if missing := MissingInterpreter(program); missing != nil {
			return missing
		}
		return fmt.Errorf("%q needs a loader or an interpreter that is not found: build it for this system", program)
	}
	return fmt.Errorf("%q cannot be run: %w", program, err)
}

// MissingInterpreter returns an error if path is a script whose #! line names a file that does
// not exist. The system, and most shells, then say that the script itself is not found.
func MissingInterpreter(path string) error {
	const longestLine = 256 // the most bytes of a #! line that Linux reads
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	line, _ := bufio.NewReader(io.LimitReader(file, longestLine)).ReadString('\n') // a part will do
	line, isScript := strings.CutPrefix(line, "#!")
	words := strings.FieldsFunc(line, func(r rune) bool { return r == ' ' || r == '\t' || r == '\n' })
	if !isScript || len(words) == 0 {
		return nil
	}
	if _, err := os.Stat(words[0]); err == nil {
		return nil
	}
	remedy := "install it, or change the #! line"
	if strings.HasSuffix(words[0], "\r") {
		remedy = "save the script with Unix line endings"
	}
	return fmt.Errorf("%q has a bad interpreter, since %q is not found: %s", path, words[0], remedy)
}
