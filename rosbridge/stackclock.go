package main

import (
	"fmt"
	"log/slog"
	"os"
	"os/exec"

	"github.com/urfave/cli/v2"

	"paddock/rosbridge/internal/stackclock"
)

func stackClockFlag() cli.Flag {
	return &cli.StringFlag{
		Name: "stack-clock", EnvVars: []string{"BRIDGE_STACK_CLOCK"}, Value: "wall",
		Usage: "the `CLOCK` of the command's timers: sim, which runs at the world's pace, or wall",
	}
}

// openStackClock gives the robot a clock for cmd to follow. It returns nil if cmd runs in wall time.
func openStackClock(c *cli.Context, cmd *exec.Cmd, r *robot) (*stackclock.Clock, error) {
	switch choice := c.String("stack-clock"); {
	case choice != "sim" && choice != "wall" && choice != "":
		return nil, fmt.Errorf("--stack-clock or BRIDGE_STACK_CLOCK is %q: give sim or wall", choice)
	case choice != "sim" || isSelf(cmd.Path): // wander has no timer: it answers each scan
		return nil, nil
	}
	clock, err := stackclock.OpenFor(cmd.Path)
	if err != nil {
		slog.Warn("the command's timers stay in wall time, so it is only right at speed 1", "cause", err)
		return nil, nil
	}
	r.request.FollowsPace, r.config.StackClock, r.graph.stackClock = true, clock, clock
	return clock, nil
}

func isSelf(path string) bool {
	self, _ := os.Executable() // without it, both are taken to differ
	a, errA := os.Stat(self)
	b, errB := os.Stat(path)
	return errA == nil && errB == nil && os.SameFile(a, b)
}
