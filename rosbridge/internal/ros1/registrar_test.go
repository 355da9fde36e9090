package ros1

import (
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	"paddock/internal/testenv"
	"paddock/msgs"
	"paddock/rosbridge/internal/ros"
	"paddock/rosbridge/internal/ros1/xmlrpc"
)

// scriptedMaster is a fake master that can force the races which a real one has only by chance. It
// registers only publishers.
type scriptedMaster struct {
	mu          sync.Mutex
	publishers  map[string]any
	subscribers []any // rows of the graph
	polls       int
	asked       []string // the topic of each registerPublisher
	holder      string   // the URI that has the node's name
	// onRegister may be nil. It returns whether to accept.
	onRegister func(topic, nodeURI string) bool
	shutdowns  chan string
}

func (m *scriptedMaster) with(f func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	f()
}

// awaitPolls returns once the node has processed a graph that it requested after this call began.
func (m *scriptedMaster) awaitPolls(t *testing.T, node *Node) {
	t.Helper()
	var before, now int
	m.with(func() { before = m.polls })
	testenv.Eventually(t, "two polls", func() bool {
		node.registrar.change(func() {})
		m.with(func() { now = m.polls })
		return now >= before+2
	})
}

func (m *scriptedMaster) startNode(t *testing.T) *Node {
	m.publishers, m.shutdowns = map[string]any{}, make(chan string, 1)
	server := httptest.NewServer(xmlrpc.Methods{
		"lookupNode": func([]any) any {
			m.mu.Lock()
			defer m.mu.Unlock()
			if m.holder == "" {
				return refuse(callerError, "unknown node")
			}
			return succeed(m.holder)
		},
		"getSystemState": func([]any) any {
			var rows, subscribers []any
			m.with(func() {
				m.polls++
				subscribers = m.subscribers
				for topic, node := range m.publishers {
					rows = append(rows, []any{topic, []any{node}})
				}
			})
			return succeed([]any{rows, subscribers})
		},
		"registerPublisher": func(params []any) any {
			topic := at[string](params, 1)
			m.with(func() { m.asked, m.holder = append(m.asked, topic), at[string](params, 3) })
			if m.onRegister != nil && !m.onRegister(topic, at[string](params, 3)) {
				return refuse(callerError, "no")
			}
			m.with(func() { m.publishers[topic] = params[0] })
			return succeed([]any{})
		},
		"unregisterPublisher": func([]any) any { return succeed(1) },
	})
	t.Cleanup(server.Close)
	node, err := NewNode(Config{Name: "/node", Master: server.URL, Host: loopback, OnShutdown: func(reason string) { m.shutdowns <- reason }})
	check(t, err)
	t.Cleanup(func() { _ = node.Close() })
	return node
}

func TestARefusedTopicIsAskedForOnceAndCostsNoOther(t *testing.T) {
	master := &scriptedMaster{onRegister: func(topic, _ string) bool { return topic != "/bad" }}
	node := master.startNode(t)
	advertise(t, node, "/bad", stringType, ros.QoS{})
	advertise(t, node, "/good", stringType, ros.QoS{})
	master.awaitPolls(t, node)
	master.awaitPolls(t, node)
	master.with(func() {
		slices.Sort(master.asked)
		if !slices.Equal(master.asked, []string{"/bad", "/good"}) {
			t.Errorf("it registered %v", master.asked)
		}
	})
}

func TestGoalsHaveNoListenerWhileMoveBaseStarts(t *testing.T) {
	master := new(scriptedMaster)
	node := master.startNode(t)
	goals := advertise(t, WithROS1Conventions(node, ros.Names{Namespace: "/a"}), "/a/goal_pose", new(msgs.PoseStamped).Type(), ros.QoS{})
	master.awaitPolls(t, node)
	expect := func(when string, listeners int) {
		t.Helper()
		if got := goals.Matches().Current; got != listeners {
			t.Errorf("%s, goals have %d listeners, want %d", when, got, listeners)
		}
	}
	subscribe := func(name string) {
		total := goals.Matches().Total
		check(t, header{"callerid": name, "topic": "/a/move_base_simple/goal", "md5sum": wildcard}.write(dial(t, node)))
		testenv.Eventually(t, name, func() bool { return goals.Matches().Total > total })
	}

	subscribe("/own_planner")
	master.awaitPolls(t, node)
	expect("with no move_base", 1)

	master.with(func() { master.publishers["/a/move_base/goal"] = "/a/move_base" })
	subscribe("/a/move_base")
	expect("as move_base subscribes", 0)
	master.awaitPolls(t, node)
	expect("while move_base starts", 0)

	master.with(func() { master.publishers["/a/move_base/status"] = "/a/move_base" })
	master.awaitPolls(t, node)
	expect("once its action server runs", 2)
}
