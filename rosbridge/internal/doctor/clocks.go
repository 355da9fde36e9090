package doctor

import (
	"maps"
	"path"
	"slices"
	"strings"

	"paddock/internal/rosconv"
	"paddock/msgs"
	"paddock/rosbridge/internal/ros"
)

var (
	clockType      = new(msgs.Clock).Type()
	transformsType = new(msgs.TFMessage).Type()
	// stampedTypes are those whose stamps a node compares with its own time.
	stampedTypes = append(rosconv.SensorTypes(),
		transformsType.Name, new(msgs.LaserScan).Type().Name, new(msgs.PointCloud2).Type().Name,
		new(msgs.Odometry).Type().Name, new(msgs.Imu).Type().Name, new(msgs.JointState).Type().Name,
	)
)

func (e *examination) checkClocks(g *graph) {
	before := e.Faults()
	topics := g.topicsOf(clockType, e.Names.Resolve("/clock"))
	var publishers, followers []*ros.Member
	for _, topic := range topics {
		rivals := owners(g.publishers[topic])
		if len(rivals) > 1 {
			e.fault(clocksArea, "keep one: stop the other simulator or bag, or give the bridge --clock-rate 0", "%s has %d publishers, so time jumps back and forth: %s", topic, len(rivals), namesOf(rivals))
		}
		publishers, followers = append(publishers, rivals...), append(followers, owners(g.subscribers[topic])...)
	}
	if len(publishers) > 0 {
		e.checkSimulatedTime(g, list(topics), publishers, followers)
	} else {
		e.checkWallTime(g, list(topics), followers)
	}
	switch {
	case e.Faults() > before:
	case len(publishers) > 0:
		e.ok(clocksArea, "simulated time, from %s on %s", namesOf(publishers), list(topics))
	default:
		e.ok(clocksArea, "wall time: nobody publishes or follows %s", list(topics))
	}
}

func (e *examination) simTimeRemedy() string {
	if e.ros2 == nil {
		return "set /use_sim_time to true and then restart them, since a node reads it only as it starts; or give the bridge --wall-clock"
	}
	return "start them with use_sim_time:=true, or give the bridge --wall-clock"
}

func (e *examination) checkSimulatedTime(g *graph, topic string, publishers, followers []*ros.Member) {
	if g.simTimeOff {
		e.fault(clocksArea, "run rosparam set /use_sim_time true, and restart the stack", "%s is published, but /use_sim_time is not true", topic)
	}
	if onWallTime := g.onWallTime(followers); len(onWallTime) > 0 {
		e.fault(clocksArea, e.simTimeRemedy(), "these nodes use the robot's stamps but do not follow %s, so they are not on simulated time: %s", topic, namesOf(onWallTime))
	}
	if frames := slices.Collect(maps.Keys(g.heard.wallFrames)); len(frames) > 0 {
		e.fault(clocksArea, "find the nodes that send them; "+e.simTimeRemedy(), "these transforms have wall-clock stamps, while %s gives simulated time: %s", topic, list(frames))
	}
	switch ours := slices.ContainsFunc(publishers, g.isSource); {
	case !ours:
		e.fault(clocksArea, "stop that node, and the bridge takes the clock over", "%s comes from %s, and not from the core that stamps the robot's messages", topic, namesOf(publishers))
	case g.heard.clocks == 0 && e.coreReached && !e.timeStands:
		e.note(clocksArea, "try a longer --wait; on DDS, check that no firewall drops UDP", "nothing came on %s, although the core runs", topic)
	}
}

func (e *examination) checkWallTime(g *graph, topic string, followers []*ros.Member) {
	const remedy = "drop the bridge's --wall-clock and --clock-rate 0, or start the stack with use_sim_time false"
	if followers = slices.DeleteFunc(followers, g.isSource); len(followers) > 0 {
		e.fault(clocksArea, remedy, "nobody publishes %s, so time stands still for these nodes: %s", topic, namesOf(followers))
	}
	switch frames := slices.Collect(maps.Keys(g.heard.simFrames)); {
	case len(frames) > 0 && len(g.heard.wallFrames) > 0:
		e.fault(clocksArea, remedy, "these transforms have simulated stamps, while others have the wall clock's: %s", list(frames))
	case len(frames) > 0:
		e.fault(clocksArea, "drop the bridge's --clock-rate 0, or give it --wall-clock", "transforms have simulated stamps, but nobody publishes %s", topic)
	}
}

// onWallTime returns the nodes that need the clock, and are not among its followers.
func (g *graph) onWallTime(followers []*ros.Member) (nodes []*ros.Member) {
	follows := func(m *ros.Member) bool { return slices.Contains(followers, m) }
	for _, member := range g.stack {
		if suspects := g.nodesBehind(member); g.usesStamps(member) && !follows(member) && !slices.ContainsFunc(suspects, follows) {
			nodes = append(nodes, slices.DeleteFunc(suspects, needsNoClock)...)
		}
	}
	return nodes
}

// usesStamps reports whether a node reads the robot's stamped topics or adds to its transforms.
func (g *graph) usesStamps(m *ros.Member) bool {
	robots := func(e ros.Endpoint) bool {
		return slices.Contains(stampedTypes, e.Type) && !strings.HasSuffix(e.Topic, "_static") &&
			slices.ContainsFunc(g.publishers[e.Topic], func(u use) bool { return g.isSource(u.by) })
	}
	// A static transform's publisher may announce /tf too, but its stamps are judged as they come.
	return slices.ContainsFunc(m.Subscribes, robots) || !isCalled(m, "static_transform_publisher") && slices.ContainsFunc(m.Publishes, robots)
}

// needsNoClock reports whether a node only prints stamps, or is one of ours and takes its time from them.
func needsNoClock(m *ros.Member) bool {
	return m.Paddock || path.Base(m.Name) == "wander" || isCalled(m, "_", "rostopic_", "tf_echo", "tf2_echo", "view_frames")
}
