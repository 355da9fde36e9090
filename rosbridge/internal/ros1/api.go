package ros1

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"time"

	"paddock/rosbridge/internal/ros1/xmlrpc"
)

// These are the status codes that start each response of the master and node APIs.
const (
	callerError = -1
	failure     = 0
	success     = 1
)

func succeed(value any) any { return []any{success, "", value} }

func refuse(code int, format string, args ...any) any {
	return []any{code, fmt.Sprintf(format, args...), 0}
}

// api returns the node API, which the master and other nodes call. The first parameter of each call is
// the caller's name.
func (n *Node) api() xmlrpc.Methods {
	return xmlrpc.Methods{
		"getPid":           func([]any) any { return succeed(os.Getpid()) },
		"getName":          func([]any) any { return succeed(n.config.Name) },
		"getUri":           func([]any) any { return succeed(n.uri) },
		"getMasterUri":     func([]any) any { return succeed(n.config.Master) },
		"paramUpdate":      func([]any) any { return succeed(0) }, // the node subscribes to no parameters
		"getPublications":  n.getPublications,
		"getSubscriptions": n.getSubscriptions,
		"getBusInfo":       n.getBusInfo,
		"getBusStats":      n.getBusStats,
		"requestTopic":     n.requestTopic,
		"publisherUpdate":  n.publisherUpdate,
		"shutdown":         n.shutdown,
		commandTopicMethod: func([]any) any { return succeed(n.config.CommandTopic) },
	}
}

// connection describes one TCPROS connection of a topic.
type connection struct {
	id              int
	peer            string
	opened          time.Time
	bytes, messages uint32 // these wrap around, since XML-RPC integers have 32 bits
}

func (c *connection) count(bytes int) {
	c.bytes += uint32(bytes)
	c.messages++
}

func (n *Node) newConnection(peer string) connection {
	return connection{id: int(n.connections.Add(1)), peer: peer, opened: time.Now()}
}

func (n *Node) endpoints() ([]*publisher, []*subscription) {
	n.mu.Lock()
	defer n.mu.Unlock()
	return slices.Collect(maps.Values(n.publishers)), slices.Collect(maps.Values(n.subscriptions))
}

func (n *Node) getPublications([]any) any {
	publishers, _ := n.endpoints()
	var rows []any
	for _, p := range publishers {
		rows = append(rows, []any{p.topic, p.typ.ROS1Name()})
	}
	return succeed(rows)
}

func (n *Node) getSubscriptions([]any) any {
	_, subscriptions := n.endpoints()
	var rows []any
	for _, s := range subscriptions {
		rows = append(rows, []any{s.topic, s.typeName()})
	}
	return succeed(rows)
}

func (n *Node) getBusInfo([]any) any {
	var rows []any
	add := func(topic, direction string, connections []connection) {
		for _, c := range connections {
			rows = append(rows, []any{c.id, c.peer, direction, "TCPROS", topic, true})
		}
	}
	publishers, subscriptions := n.endpoints()
	for _, p := range publishers {
		add(p.topic, "o", p.connections())
	}
	for _, s := range subscriptions {
		add(s.topic, "i", s.connections())
	}
	return succeed(rows)
}

func (n *Node) getBusStats([]any) any {
	small := func(count uint32) int { return int(count & (1<<31 - 1)) }
	const dropsUnknown = -1
	var sent, received []any
	publishers, subscriptions := n.endpoints()
	for _, p := range publishers {
		var rows []any
		var total uint32
		for _, c := range p.connections() {
			rows = append(rows, []any{c.id, small(c.bytes), small(c.messages), true})
			total += c.bytes
		}
		sent = append(sent, []any{p.topic, small(total), rows})
	}
	for _, s := range subscriptions {
		var rows []any
		for _, c := range s.connections() {
			rows = append(rows, []any{c.id, small(c.bytes), small(c.messages), dropsUnknown, true})
		}
		received = append(received, []any{s.topic, rows})
	}
	return succeed([]any{sent, received, []any{}})
}

func (n *Node) requestTopic(params []any) any {
	topic := at[string](params, 1)
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.publishers[topic] == nil {
		return refuse(callerError, "%s does not publish %.200q", n.config.Name, topic)
	}
	if !slices.ContainsFunc(at[[]any](params, 2), func(protocol any) bool { return at[string](protocol, 0) == "TCPROS" }) {
		return refuse(failure, "%s speaks only TCPROS", n.config.Name)
	}
	return succeed([]any{"TCPROS", n.config.Host, n.tcpPort})
}

func (n *Node) publisherUpdate(params []any) any {
	uris := at[[]any](params, 2)
	if uris == nil {
		return refuse(callerError, "publisherUpdate takes a caller, a topic and a list of URIs")
	}
	n.mu.Lock()
	s := n.subscriptions[at[string](params, 1)]
	n.mu.Unlock()
	if s != nil {
		s.update(texts(uris), true)
	}
	return succeed(0)
}

func (n *Node) shutdown(params []any) any {
	if caller, reason := at[string](params, 0), at[string](params, 1); isNameConflictNotice(caller, reason) {
		n.registrar.change(func() { n.registrar.claim.contested.Store(true) })
	} else {
		n.beginShutdown(fmt.Sprintf("%.200s: %.200s", caller, reason))
	}
	return succeed(0)
}
