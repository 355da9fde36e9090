package scenario

import (
	"os/exec"
	"strconv"
	"syscall"
)

// ShellCommand runs a line in the system's shell.
func ShellCommand(line string) Command { return Command{"cmd", "/C", line} }

// ownGroup has no group to make, but hands the shell its line as typed: cmd.exe does not
// read the quoting that package exec would add.
func ownGroup(cmd *exec.Cmd) {
	if len(cmd.Args) == 3 && cmd.Args[0] == "cmd" && cmd.Args[1] == "/C" {
		cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd /S /C "` + cmd.Args[2] + `"`}
	}
}

// Windows has no interrupt for another console program, so the whole tree is ended at once.
// These fail only for a command that has ended already.
func interruptGroup(cmd *exec.Cmd) {
	_ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run()
}

func killGroup(cmd *exec.Cmd) { _ = cmd.Process.Kill() }
