// Package middleware hides from rosbridge's commands whether a graph is on DDS, Zenoh or ROS 1.
package middleware

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"

	"paddock/rosbridge/internal/rmw"
	"paddock/rosbridge/internal/rmwzenoh"
	"paddock/rosbridge/internal/ros"
	"paddock/rosbridge/internal/ros1"
	"paddock/rosbridge/internal/ros2"
	"paddock/rosbridge/internal/rtps"
)

// Middleware is the checked settings of one graph, and the way to join it.
type Middleware interface {
	// Start starts a node. It fails with a ros.TopicConflictError if the command topic drives another robot.
	Start(ctx context.Context, options Options) (ros.Node, error)
	// Observe starts a node that sees the whole graph. It fails with a Problem if there is none to see.
	Observe(ctx context.Context, name string) (*Observer, error)
	// Prepare makes the graph ready for a command. StackClock says that the command is not in wall time.
	Prepare(ctx context.Context, stackClock bool) (Environment, error)
	// Describe returns what messages say of the graph.
	Describe() Description
}

// ROS2 is a Middleware with domains.
type ROS2 interface {
	Middleware
	Domain() int
	// InDomain returns the same settings in another domain.
	InDomain(domain int) ROS2
	// DomainsInUse returns the domains that are worth searching for a missing node.
	DomainsInUse() []int
	// Confined returns settings that keep the graph on this host, where ROS's variables do not see to that.
	Confined() (ROS2, error)
}

// New reads the settings of a major version of ROS, with getenv such as os.Getenv. It returns the arguments that are left.
func New(version int, getenv func(string) string, args ros.Args) (Middleware, ros.Args, error) {
	switch {
	case version == 1:
		config, rest, err := ros1.Configure(getenv, args)
		return onMaster{config}, rest, err
	case version != 2:
		return nil, args, fmt.Errorf("--ros or BRIDGE_ROS is %d: give 1 or 2", version)
	case strings.TrimSpace(getenv("RMW_IMPLEMENTATION")) == zenohRMW:
		config, err := rmwzenoh.ConfigFromEnv(getenv)
		return onZenoh{config: config, getenv: getenv}, args, err
	}
	config, err := ros2.ConfigFromEnv(getenv, nil)
	return onDDS{config}, args, err
}

// Options describe a node.
type Options struct {
	Name string // in full
	// Names are the rules by which the node names its topics.
	Names ros.Names
	// Listener is a node that only reads for a while. It has no parameters, and is not logged.
	Listener bool
	SimTime  bool
	// FollowsClock marks a node that publishes no time, and so does not set /use_sim_time in ROS 1.
	FollowsClock bool
	// CommandTopic, if set, drives the node's robot. OnTopicConflict hears of a rival that is found after the start.
	CommandTopic    string
	OnTopicConflict func(error)
	// OnShutdown is called if ROS tells the node to end.
	OnShutdown func(reason string)
	// StackClock is set if other nodes may run on a clock that is not real time.
	StackClock rtps.StackClock
}

// Observer is a node that publishes nothing.
type Observer struct {
	ros.Node
	ros.Tracer
	Snapshot func() ros.Snapshot
	// Discovers says that snapshots are incomplete at first.
	Discovers bool
	// SimTimeOff is for ROS 1, whose master has one setting for all nodes.
	SimTimeOff bool
}

// Environment is what a command needs in order to join a graph.
type Environment struct {
	// Public variables may be told to any user of this host. The command gets Private ones over them.
	Public, Private map[string]string
	// Stop, if set, ends what was started for the command.
	Stop func()
}

// Problem is a cause for which nodes cannot meet.
type Problem struct{ Cause, Remedy string }

func (p Problem) Error() string { return p.Cause + ": " + p.Remedy }

// Description has the words in which middlewares differ.
type Description struct {
	// Place names the graph, alike for all of this host's nodes in it. Reach also says how far it goes.
	Place, Reach string
	// Meeting says what a node needs in order to be found.
	Meeting string
	// Unanswering, if set, explains a domain that is in use although no node shows in it.
	Unanswering *Problem
	// Problems are the settings that keep other nodes from finding ours.
	Problems []Problem
	// LooseQoS says that no QoS keeps a publisher and a subscriber from matching.
	LooseQoS bool
}

// finishROS2Node gives a new node its parameters.
func finishROS2Node(node ros.Node, options Options, settings ...any) (ros.Node, error) {
	if options.Listener {
		return node, nil
	}
	if err := rmw.ServeParameters(node, options.Name, options.SimTime); err != nil {
		return nil, errors.Join(err, node.Close())
	}
	slog.Info("started the ROS 2 node", append([]any{"name", options.Name}, settings...)...)
	return node, nil
}
