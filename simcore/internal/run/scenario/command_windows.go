package scenario

import (
	"os/exec"
	"syscall"
)

const shell, shellFlag = "cmd", "/C"

// keepShellLine hands the shell its line as typed: cmd.exe does not read the quoting that
// package exec would add.
func keepShellLine(cmd *exec.Cmd) {
	if len(cmd.Args) == 3 && cmd.Args[0] == shell && cmd.Args[1] == shellFlag {
		cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd /S /C "` + cmd.Args[2] + `"`}
	}
}
