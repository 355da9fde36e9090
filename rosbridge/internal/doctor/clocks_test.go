package doctor

import (
	"strings"
	"testing"

	"paddock/rosbridge/internal/ros"
)

// Real peers judge the doctor in tests/dds and tests/ros1. They have one node to a process, and ROS 2 has many.
func TestEachNodeOfAProcessNeedsTheClock(t *testing.T) {
	clock, tf := ros.Endpoint{Topic: "/clock", Type: clockType.Name}, ros.Endpoint{Topic: "/tf", Type: transformsType.Name}
	bridge := &ros.Member{Name: "/renamed", Publishes: []ros.Endpoint{clock}, Subscribes: []ros.Endpoint{{Topic: "/cmd_vel", Type: twistType}}}
	for _, topic := range robotTopics {
		bridge.Publishes = append(bridge.Publishes, ros.Endpoint{Topic: "/" + strings.TrimPrefix(topic.Name, "/"), Type: topic.Type.Name})
	}
	node := func(name, process string, subscribes ...ros.Endpoint) *ros.Member {
		return &ros.Member{Name: name, Process: process, Subscribes: subscribes}
	}
	g := newGraph(ros.Snapshot{
		bridge,
		node("/amcl", "container", clock, tf), node("/transform_listener_impl_1", "container", tf),
		node("/forgot\x1b[2J", "container", tf), node("/lifecycle_manager", "container"),
		node("/transform_listener_impl_2", "alone", tf), node("/_ros2cli_7", "tool", tf),
		node("/follower", "plain"), node("/transform_listener_impl_3", "plain", tf),
		node("/tf2_echo", "echo"), node("/transform_listener_impl_4", "echo", tf),
	})
	g.heard = &traffic{clocks: 1}
	var e examination
	e.checkClocks(g)
	if len(e.Report) != 1 || !strings.HasSuffix(e.Report[0].Text, "simulated time: /follower, /forgot\uFFFD[2J, /transform_listener_impl_2") {
		t.Errorf("%+v", e.Report)
	}
}
