package doctor

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"paddock/internal/spelling"
	"paddock/msgs"
	"paddock/rosbridge/internal/ros"
)

// soleSensors are the types of which a stack wants the robot's, whatever it calls the topic.
var soleSensors = []string{new(msgs.LaserScan).Type().Name, new(msgs.Imu).Type().Name}

// globalTopics stay outside the bridge's namespace, unless they are remapped.
var globalTopics = []string{"/tf", "/tf_static", "/clock", "/diagnostics"}

func (e *examination) checkTopics(g *graph) {
	before := e.Faults()
	for _, topic := range slices.Sorted(maps.Keys(g.subscribers)) {
		if len(g.publishers[topic]) == 0 {
			e.checkOrphan(g, topic)
		}
		for _, subscriber := range g.subscribers[topic] {
			for _, publisher := range g.publishers[topic] {
				e.checkPair(g, publisher, subscriber)
			}
		}
	}
	for _, bridge := range g.bridges {
		e.checkCommands(g, bridge)
	}
	if e.Faults() == before {
		e.checkOwnReports(g)
	}
	if e.Faults() == before {
		e.ok(topicsArea, "types and QoS match; %s", e.describeUse(g))
	}
}

// checkPair looks at the bridge's topics, and at every link that a command may pass on its way there.
func (e *examination) checkPair(g *graph, publisher, subscriber use) {
	fromSource, toSource := g.isSource(publisher.by), g.isSource(subscriber.by)
	if publisher.by == subscriber.by || !fromSource && !toSource && (!isCommand(publisher.Endpoint) || !isCommand(subscriber.Endpoint)) {
		return
	}
	topic, from, to := publisher.Topic, nameOf(publisher.by), nameOf(subscriber.by)
	switch commands := isCommand(publisher.Endpoint) && isCommand(subscriber.Endpoint); {
	case commands && toSource: // the bridge takes either
	case publisher.Type == subscriber.Type, publisher.Type == "", subscriber.Type == "":
	case commands:
		e.fault(topicsArea, "use one type on both sides; in Nav2, give every node the same enable_stamped_cmd_vel",
			"%s: %s publishes %s, but %s takes %s", topic, from, path.Base(publisher.Type), to, path.Base(subscriber.Type))
		return
	default:
		taken := subscriber.Type
		if toSource && isCommand(subscriber.Endpoint) {
			taken = "only Twist or TwistStamped"
		}
		e.fault(topicsArea, "change the type, or remap one of the two to a topic of its own", "%s: %s publishes %s, but %s takes %s", topic, from, publisher.Type, to, taken)
		return
	}
	switch offered, wanted := publisher.QoS, subscriber.QoS; {
	case !e.words.LooseQoS && offered.BestEffort && !wanted.BestEffort:
		e.fault(topicsArea, "publish reliably, or subscribe best effort", "%s: %s wants reliable delivery, but %s offers best effort", topic, to, from)
	case !e.words.LooseQoS && wanted.Latched && !offered.Latched:
		e.fault(topicsArea, "set the subscriber's durability to volatile", "%s: %s wants transient local, but %s offers volatile", topic, to, from)
	case fromSource && subscriber.Policy != "":
		e.fault(topicsArea, "leave that policy at its default", "%s: %s sets the %s policy, which the bridge does not meet", topic, to, subscriber.Policy)
	case toSource && publisher.Policy != "":
		e.fault(topicsArea, "leave that policy at its default", "%s: %s sets the %s policy, which the bridge does not meet", topic, from, publisher.Policy)
	case slices.Contains(g.bridges, publisher.by) && offered.Latched && !wanted.Latched:
		e.fault(topicsArea, "set the subscriber's durability to transient local", "%s: %s is volatile, so it misses the one message that %s sent as it started", topic, to, from)
	}
}

// checkOrphan asks whether a topic that nobody publishes is one of the bridge's by another name.
func (e *examination) checkOrphan(g *graph, topic string) {
	subscribers := slices.DeleteFunc(slices.Clone(g.subscribers[topic]), func(u use) bool { return g.isSource(u.by) })
	if len(subscribers) == 0 {
		return
	}
	var meant []string
	namespaces := map[string]string{} // of the bridges, by topic
	for _, bridge := range g.bridges {
		for _, offered := range bridge.Publishes {
			typ := subscribers[0].Type
			unused := len(g.subscribers[offered.Topic]) == 0 && slices.Contains(soleSensors, typ)
			if (typ == offered.Type || typ == "") && (sameLeaf(topic, offered.Topic) || spelling.IsTypo(topic, offered.Topic) || unused) {
				meant, namespaces[offered.Topic] = append(meant, offered.Topic), path.Dir(bridge.Name)
			}
		}
	}
	if nearest, _ := spelling.Nearest(topic, meant); nearest != "" {
		nodes := owners(subscribers)
		for i, node := range nodes {
			if behind := g.nodesBehind(node); len(behind) == 1 {
				nodes[i] = behind[0]
			}
		}
		e.fault(topicsArea, renaming(namespaces[nearest], nearest, topic), "%s subscribes to %s, which nobody publishes; the bridge publishes %s", namesOf(nodes), topic, nearest)
	}
}

// checkCommands finds out why a bridge gets no commands.
func (e *examination) checkCommands(g *graph, bridge *ros.Member) {
	for _, taken := range bridge.Subscribes {
		if isJointState(taken) && len(g.publishers[taken.Topic]) == 0 {
			e.fault(topicsArea, "start the controller manager with a topic-based hardware interface", "nobody publishes %s, so the robot stands still", taken.Topic)
		}
		if !isCommand(taken) || slices.ContainsFunc(bridge.Publishes, func(p ros.Endpoint) bool { return p.Topic == taken.Topic }) {
			continue // the second is a shared topic
		}
		publishers := g.publishers[taken.Topic]
		var strays []string
		for topic, uses := range g.publishers {
			if isCommand(uses[0].Endpoint) && len(g.subscribers[topic]) == 0 && (len(publishers) == 0 || sameLeaf(topic, taken.Topic)) {
				strays = append(strays, topic)
			}
		}
		has := func(typ string) bool {
			return slices.ContainsFunc(publishers, func(u use) bool { return u.Type == typ })
		}
		switch stray, _ := spelling.Nearest(taken.Topic, strays); {
		case stray != "":
			e.fault(topicsArea, renaming(path.Dir(bridge.Name), taken.Topic, stray), "%s publishes commands on %s, which nobody takes; the bridge takes them on %s", namesOf(owners(g.publishers[stray])), stray, taken.Topic)
		case len(publishers) == 0:
			e.fault(topicsArea, "start a controller or teleoperation; Nav2 makes its publishers once its lifecycle manager has configured it", "nobody publishes %s, so the robot stands still", taken.Topic)
		case has(twistType) && has(twistStampedType):
			e.note(topicsArea, "use one type: ros2 topic echo refuses a topic with two", "%s carries both Twist and TwistStamped, and the bridge follows both", taken.Topic)
		}
	}
}

// checkOwnReports adds what only a bridge can see, such as a ROS 1 type with another MD5 sum.
func (e *examination) checkOwnReports(g *graph) {
	for _, robot := range slices.Sorted(maps.Keys(g.heard.bridges)) {
		if status := g.heard.bridges[robot]; status.Level == msgs.DiagnosticStatusWarn && strings.HasPrefix(status.Message, "/") {
			e.fault(topicsArea, "its log names the peer; build that with the standard message definitions", "the bridge of %s cannot match a peer on %s", robot, status.Message)
		}
	}
}

func (e *examination) describeUse(g *graph) string {
	var taken []string
	for _, source := range g.sources() {
		for _, endpoint := range source.Publishes {
			// ROS hides names that start with an underscore, such as that on which bridges agree on the time.
			byStack := slices.ContainsFunc(g.subscribers[endpoint.Topic], func(u use) bool { return !g.isSource(u.by) })
			if byStack && !strings.Contains(endpoint.Topic, "/_") {
				taken = append(taken, endpoint.Topic)
			}
		}
	}
	if len(taken) == 0 {
		return "nobody subscribes to the bridge's topics yet"
	}
	return "the stack takes " + list(taken)
}

// sameLeaf reports whether two topics differ only in their namespaces.
func sameLeaf(a, b string) bool { return path.Base(a) == path.Base(b) }

// renaming tells how to make the topic of a bridge in that namespace the one that the stack uses.
func renaming(namespace, bridges, stacks string) string {
	own := bridges // as it would be in no namespace
	if rest, within := strings.CutPrefix(bridges, namespace+"/"); within {
		own = "/" + rest
	}
	remap := fmt.Sprintf("--remap %s:=%s", bridges, stacks)
	unmapped := "/" + path.Base(bridges)
	switch global := slices.Contains(globalTopics, unmapped); {
	case global && bridges != unmapped: // a rule starts from the name that the bridge would use with none
		return fmt.Sprintf("remap %s:=%s in the stack, or change the bridge's remapping of %s", stacks, bridges, unmapped)
	case !global && stacks == own: // the bridge's namespace is meant
		return fmt.Sprintf("remap %s:=%s in the stack, or start the stack in the namespace %s", stacks, bridges, namespace)
	case global || !strings.HasSuffix(stacks, own):
		return "remap it in the stack, or give the bridge " + remap
	}
	return fmt.Sprintf("give the bridge the stack's namespace with --namespace %s, or %s", strings.TrimSuffix(stacks, own), remap)
}
