package ros1

import (
	"fmt"
	"strings"
	"testing"

	"paddock/rosbridge/internal/ros"
)

const olderURI, newerURI = "http://127.0.0.1:1/", "http://127.0.0.1:2/"

// displace gives the node's name to holder, and sends the shutdown call that a real master would.
func (m *scriptedMaster) displace(t *testing.T, nodeURI, holder string) {
	m.with(func() { m.holder = holder })
	if _, err := (Config{Name: "/master"}).call(t.Context(), nodeURI, "shutdown", "[/node] Reason: new node registered with same name"); err != nil {
		t.Error(err)
	}
}

// Any further registration would make the master shut down the other node too.
func TestANodeThatLosesItsNameStopsRegistering(t *testing.T) {
	master := new(scriptedMaster)
	master.onRegister = func(_, uri string) bool {
		master.displace(t, uri, newerURI)
		return true
	}
	node := master.startNode(t)
	master.with(func() { // holds the master's answers, so that the topics are registered in one round
		for i := range 10 {
			advertise(t, node, fmt.Sprint("/topic", i), stringType, ros.QoS{})
		}
	})
	if reason := receive(t, master.shutdowns); !strings.Contains(reason, "same name") {
		t.Errorf("it ended because %s", reason)
	}
	check(t, node.Close())
	master.with(func() {
		if len(master.asked) != 1 {
			t.Errorf("it registered %v", master.asked)
		}
	})
}

func TestANodeSurvivesALateRegistrationByItsPredecessor(t *testing.T) {
	for when, holder := range map[string]func(*Node) string{
		"the older node has the name":    func(*Node) string { return olderURI },
		"the older node has left":        func(*Node) string { return "" },
		"this node has the name already": func(node *Node) string { return node.uri },
	} {
		t.Run(when, func(t *testing.T) {
			master := &scriptedMaster{holder: olderURI}
			node := master.startNode(t)
			advertise(t, node, "/scan", stringType, ros.QoS{})
			master.awaitPolls(t, node)

			// The graph lists nodes by name, so it looks as it did before.
			master.displace(t, node.uri, holder(node))
			master.awaitPolls(t, node)
			master.with(func() {
				if master.holder != node.uri || len(master.asked) != 2 {
					t.Errorf("it registered %v, and %q has its name", master.asked, master.holder)
				}
			})

			master.displace(t, node.uri, newerURI)
			receive(t, master.shutdowns)
		})
	}
}

func TestANodeThatMissedTheNoticeYieldsOnceTheGraphLacksIt(t *testing.T) {
	master := new(scriptedMaster)
	node := master.startNode(t)
	advertise(t, node, "/scan", stringType, ros.QoS{})
	master.awaitPolls(t, node)
	master.with(func() { master.holder, master.publishers = newerURI, map[string]any{} })
	node.registrar.change(func() {})
	receive(t, master.shutdowns)
}
