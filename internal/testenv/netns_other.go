//go:build !linux

package testenv

import (
	"errors"
	"os/exec"
)

// StartInNamespace fails, since only Linux has network namespaces.
func StartInNamespace(*exec.Cmd) error { return errors.ErrUnsupported }

// SetUpNamespace fails likewise.
func SetUpNamespace() error { return errors.ErrUnsupported }
