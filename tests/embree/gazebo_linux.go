package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"

	"paddock/internal/testenv"
	"paddock/tests/embree/fleet"
	"paddock/tests/internal/gzsim"
)

// confinedVariable marks the copy of this program that runs in a network namespace.
const confinedVariable = "PADDOCK_COMPARISON_CONFINED"

// compareWithGazebo does its work in a second copy of this program, whose network has only
// loopback, because Gazebo multicasts.
func compareWithGazebo(ctx context.Context, dir, simcore string, options fleet.Options) error {
	if err := gzsim.Installed(); err != nil {
		return fmt.Errorf("the comparison with Gazebo %w; or give --peer embree", err)
	}
	if os.Getenv(confinedVariable) == "" {
		return runConfined(ctx, "--peer", "gazebo", "--simcore", simcore, "--world", options.World, "--renderer", options.Renderer,
			"--robots", fmt.Sprint(options.Robots), "--duration", options.Duration.String(), "--step", options.Step.String())
	}
	if err := testenv.SetUpNamespace(); err != nil {
		return err
	}
	report, err := fleet.Compare(ctx, dir, simcore, options)
	if err == nil {
		fmt.Print(report)
	}
	return err
}

func runConfined(ctx context.Context, args ...string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	var failure bytes.Buffer
	cmd := exec.CommandContext(ctx, self, args...)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), confinedVariable+"=1"), os.Stdout, &failure
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) } // It has files to remove.
	if err := testenv.StartInNamespace(cmd); err != nil {
		return fmt.Errorf("the comparison with Gazebo needs a network namespace; run as root, or allow user namespaces: %w", err)
	}
	if err = cmd.Wait(); err != nil && failure.Len() > 0 {
		return errors.New(strings.TrimPrefix(strings.TrimSpace(failure.String()), "embree: "))
	}
	return err
}
