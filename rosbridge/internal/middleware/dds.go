package middleware

import (
	"context"
	"fmt"
	"path"

	"paddock/rosbridge/internal/ros"
	"paddock/rosbridge/internal/ros2"
	"paddock/rosbridge/internal/rtps"
)

// onDDS is ROS 2 on Fast DDS or Cyclone DDS.
type onDDS struct{ config ros2.Config }

func (d onDDS) Domain() int             { return d.config.Domain }
func (d onDDS) DomainsInUse() []int     { return rtps.DomainsInUse() }
func (d onDDS) Confined() (ROS2, error) { return d, nil }

func (d onDDS) InDomain(domain int) ROS2 {
	d.config.Domain = domain
	return d
}

func (d onDDS) Prepare(context.Context, bool) (Environment, error) { return Environment{}, nil }

func (d onDDS) Start(_ context.Context, options Options) (ros.Node, error) {
	config := d.config
	config.Namespace, config.Name = path.Dir(options.Name), path.Base(options.Name)
	config.CommandTopic, config.OnTopicConflict, config.StackClock = options.CommandTopic, options.OnTopicConflict, options.StackClock
	node, err := ros2.NewNode(config)
	if err != nil {
		return nil, fmt.Errorf("starting the ROS 2 node: %w", err)
	}
	return finishROS2Node(node, options, "domain", config.Domain)
}

func (d onDDS) Observe(_ context.Context, name string) (*Observer, error) {
	config := d.config
	if config.Range == rtps.Off {
		return nil, Problem(config.DiscoveryProblems[len(config.DiscoveryProblems)-1]) // nothing is read after that setting
	}
	config.Name = "_" + name // ROS hides such a name
	node, err := ros2.NewGraphListener(config)
	if err != nil {
		return nil, fmt.Errorf("starting the ROS 2 node: %w", err)
	}
	return &Observer{Node: node, Tracer: node, Snapshot: node.Snapshot, Discovers: true}, nil
}

var reaches = map[rtps.Range]string{
	rtps.Subnet:    "on this host and its subnets",
	rtps.Localhost: "on this host (ROS_AUTOMATIC_DISCOVERY_RANGE=LOCALHOST)",
	rtps.Loopback:  "on this host (ROS_LOCALHOST_ONLY=1)",
}

func (d onDDS) Describe() Description {
	description := Description{
		Place:   fmt.Sprint("in ROS domain ", d.config.Domain),
		Reach:   fmt.Sprintf("in domain %d, %s", d.config.Domain, reaches[d.config.Range]),
		Meeting: "with this ROS_DOMAIN_ID. Between hosts or containers, unset ROS_LOCALHOST_ONLY, set ROS_AUTOMATIC_DISCOVERY_RANGE=SUBNET, and give rosbridge run --open-discovery",
		Unanswering: &Problem{
			fmt.Sprintf("a program on this host has a port of domain %d open, but does not answer", d.config.Domain),
			"give it the discovery settings of this shell, and look for a DDS profile that limits its interfaces or transports",
		},
	}
	if d.config.Range == rtps.Subnet {
		description.Meeting = "with this ROS_DOMAIN_ID. Between hosts, both must have the range SUBNET and multicast, or name each other in ROS_STATIC_PEERS. For ROS 1, add --ros 1"
	}
	for _, problem := range d.config.DiscoveryProblems {
		description.Problems = append(description.Problems, Problem(problem))
	}
	return description
}
