// Package doctor explains why a robot is silent. It asks the core for its status and
// watches the ROS graph, but takes no robot, publishes nothing and sets no parameter.
package doctor

import (
	"context"
	"crypto/rand"
	"strings"
	"time"

	"paddock/rosbridge/internal/core"
	"paddock/rosbridge/internal/middleware"
	"paddock/rosbridge/internal/ros"
)

// nodePrefix starts the name of a doctor's node, by which doctors ignore each other.
const nodePrefix = "paddock_doctor_"

// Config says where to look.
type Config struct {
	Core       core.Address
	Middleware middleware.Middleware
	// Names resolves /clock, /tf and /diagnostics if no bridge shows what they are called.
	Names ros.Names
	// Beside names the settings that were taken from a "rosbridge run" on this host, as NAME=value.
	Beside []string
	// RunWaits says that this "rosbridge run" has not got its robot yet.
	RunWaits bool
	// Reserved says which robot has the cmd_vel of the domain that ROS_DOMAIN_ID sets, if any has.
	Reserved string
	// Wait is how long to listen to the graph.
	Wait time.Duration
}

// examination is one run of the doctor.
type examination struct {
	Config
	Report
	nodeName     string
	words        middleware.Description
	ros2         middleware.ROS2 // nil for ROS 1
	domainsInUse []int
	// coreReached and timeStands explain later silences, which are then not reported again.
	coreReached, timeStands bool
}

// Examine looks at the core and the graph. It fails only if it cannot look, or ctx ends.
func Examine(ctx context.Context, config Config) (Report, error) {
	e := &examination{Config: config, nodeName: nodePrefix + strings.ToLower(rand.Text()[:8]), words: config.Middleware.Describe()}
	e.ros2, _ = config.Middleware.(middleware.ROS2)
	e.checkCore(ctx)
	g, err := e.observe(ctx)
	if err != nil {
		return nil, err
	}
	if g != nil && e.checkPeers(ctx, g) {
		e.checkTopics(g)
		e.checkClocks(g)
		e.checkFrames(g)
	}
	return e.Report, ctx.Err()
}

// sleep waits for d, unless ctx ends first.
func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return ctx.Err()
}
