package middleware

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"paddock/rosbridge/internal/ros"
	"paddock/rosbridge/internal/ros1"
)

// onMaster is ROS 1.
type onMaster struct{ config ros1.Config }

func (m onMaster) Prepare(context.Context, bool) (Environment, error) {
	return Environment{Public: map[string]string{"ROS_MASTER_URI": m.config.Master}}, nil
}

func (m onMaster) Start(ctx context.Context, options Options) (ros.Node, error) {
	config := m.config
	config.Name, config.OnShutdown, config.CommandTopic = options.Name, options.OnShutdown, options.CommandTopic
	if config.CommandTopic != "" {
		if rival := ros1.CheckCommandTopic(ctx, config); rival != nil {
			return nil, ros.TopicConflictError{Rival: rival.Error()}
		}
	}
	node, err := ros1.NewNode(config)
	if err != nil {
		return nil, fmt.Errorf("starting the ROS 1 node: %w", err)
	}
	if options.Listener {
		return node, nil
	}
	if !options.FollowsClock {
		node.SetParameter("/use_sim_time", options.SimTime)
	}
	slog.Info("started the ROS 1 node", "name", config.Name, "host", config.Host)
	return ros1.WithROS1Conventions(node, options.Names), nil
}

func (m onMaster) Observe(ctx context.Context, name string) (*Observer, error) {
	config := m.config
	config.Name = "/" + name
	snapshot, err := ros1.Snapshot(ctx, config)
	var simTime bool
	if err == nil {
		simTime, err = ros1.UsesSimTime(ctx, config)
	}
	if err != nil {
		return nil, Problem{fmt.Sprintf("no ROS 1 master answers at %s: %v", config.Master, errors.Unwrap(err)), "start roscore, or set ROS_MASTER_URI to the master that the stack uses"}
	}
	node, err := ros1.NewNode(config)
	if err != nil {
		return nil, fmt.Errorf("starting the ROS 1 node: %w", err)
	}
	return &Observer{Node: node, Tracer: node, Snapshot: func() ros.Snapshot { return snapshot }, SimTimeOff: !simTime}, nil
}

func (m onMaster) Describe() Description {
	return Description{Place: "at the ROS 1 master " + m.config.MasterAddress(), Reach: "at the master " + m.config.Master, Meeting: "with this ROS_MASTER_URI"}
}
