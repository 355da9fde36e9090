package middleware

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"paddock/internal/supervise"
)

const (
	routerName = "rmw_zenohd"
	// routerStartLimit is generous, since a whole fleet may start at once on a small machine.
	routerStartLimit  = time.Minute
	routerStartPoll   = 20 * time.Millisecond
	routerCheckPeriod = time.Second
)

// ownRouterPort depends only on the domain, so that robots which share a domain on this host share
// a graph, as on DDS. It is below Linux's ephemeral ports.
func ownRouterPort(domain int) int { return 27447 + domain }

// findRouter looks where "ros2 run" does, and then on the PATH.
func findRouter(getenv func(string) string) (string, error) {
	for _, prefix := range filepath.SplitList(getenv("AMENT_PREFIX_PATH")) {
		if path, err := exec.LookPath(filepath.Join(prefix, "lib", zenohRMW, routerName)); err == nil {
			return path, nil
		}
	}
	path, err := exec.LookPath(routerName)
	if err != nil {
		return "", errors.New(`RMW_IMPLEMENTATION is Zenoh, whose router rmw_zenohd is missing: install rmw_zenoh_cpp and source ROS's setup file, ` +
			`or name a router with ZENOH_CONFIG_OVERRIDE='connect/endpoints=["tcp/HOST:7447"]'`)
	}
	return path, nil
}

// router runs a Zenoh router whenever nothing listens at its address.
type router struct {
	program, address string
	variables        []string
	process          *supervise.Process // nil unless the router is ours
}

// keepRouter returns once a router listens at the address. Until stop is called, it replaces one that
// ends, whether that was ours or another robot's.
func keepRouter(ctx context.Context, program, address string, variables ...string) (stop func(), err error) {
	r := &router{program: program, address: address, variables: variables}
	if err := r.start(ctx); err != nil {
		return nil, err
	}
	if r.process == nil {
		slog.Info("sharing the Zenoh router that this domain has already", "address", address)
	}
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx)) // a stack needs its router to shut down
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		defer r.stop()
		for failing := false; r.awaitVacancy(ctx); {
			err := r.start(ctx)
			if err != nil && !failing && ctx.Err() == nil {
				slog.Warn("the robot has no Zenoh router", "cause", err)
			}
			failing = err != nil
		}
	}()
	return func() {
		cancel()
		<-ended
	}, nil
}

// awaitVacancy waits until it is worth looking for a router again. It returns false if ctx ends.
func (r *router) awaitVacancy(ctx context.Context) bool {
	if r.process != nil {
		select {
		case <-r.process.Ended():
			r.stop()
		case <-ctx.Done():
		}
	}
	select {
	case <-time.After(routerCheckPeriod):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}

func (r *router) stop() {
	if r.process != nil {
		r.process.Close()
		r.process = nil
	}
}

func (r *router) listens() bool {
	conn, err := net.DialTimeout("tcp", r.address, routerCheckPeriod)
	if err == nil {
		_ = conn.Close()
	}
	return err == nil
}

// start does nothing if a router listens already.
func (r *router) start(ctx context.Context) (err error) {
	if r.listens() {
		return nil
	}
	cmd := exec.Command(r.program)
	cmd.Env = slices.Concat([]string{"RUST_LOG=error"}, os.Environ(), r.variables)
	cmd.Stdout, cmd.Stderr = os.Stderr, os.Stderr // the standard output is the command's
	if r.process, err = supervise.Start(cmd); err != nil {
		return fmt.Errorf("starting the Zenoh router: %w", err)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, routerStartLimit, fmt.Errorf("%s does not listen at %s after %v", routerName, r.address, routerStartLimit))
	defer cancel()
	for err == nil {
		exit, ended := r.process.Exit()
		if r.listens() { // perhaps another robot's router, which has won the port
			slog.Info("started a Zenoh router", "address", r.address)
			return nil
		}
		if ended {
			err = fmt.Errorf("the Zenoh router %s ended with %v: see its output above", r.program, exit)
			break
		}
		select {
		case <-ctx.Done():
			err = context.Cause(ctx)
		case <-time.After(routerStartPoll):
		}
	}
	r.stop()
	return err
}
