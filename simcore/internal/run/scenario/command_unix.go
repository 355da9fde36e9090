//go:build unix

package scenario

import "os/exec"

const shell, shellFlag = "/bin/sh", "-c"

// keepShellLine has nothing to do, since arguments arrive as they were given.
func keepShellLine(*exec.Cmd) {}
