//go:build !linux

package testenv

import (
	"errors"
	"os/exec"
)

func startInNamespace(*exec.Cmd) error { return errors.ErrUnsupported }

func setUpNamespace() error { return errors.ErrUnsupported }
