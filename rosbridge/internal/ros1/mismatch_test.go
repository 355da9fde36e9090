package ros1

import (
	"testing"

	"paddock/internal/testenv"
	"paddock/msgs"
	"paddock/rosbridge/internal/ros"
)

func TestARefusedSubscriberIsReportedUntilItLeaves(t *testing.T) {
	master := &scriptedMaster{subscribers: []any{[]any{"/text", []any{"/odd"}}}}
	node := master.startNode(t)
	advertise(t, node, "/text", stringType, ros.QoS{})
	conn := dial(t, node)
	check(t, header{"callerid": "/odd", "topic": "/text", "md5sum": "0"}.write(conn))
	_, err := readHeader(conn)
	check(t, err)
	master.awaitPolls(t, node)
	if got := node.Mismatches(); len(got) != 1 || got[0].Peer != "/odd" {
		t.Errorf("while the master lists it: %v", got)
	}
	master.with(func() { master.subscribers = nil })
	master.awaitPolls(t, node)
	if got := node.Mismatches(); len(got) > 0 {
		t.Errorf("after it has left: %v", got)
	}
}

func TestAMismatchedPublisherIsReportedUntilItLeaves(t *testing.T) {
	from, to := startNode(t, "/from"), startNode(t, "/to")
	advertise(t, from, "/cmd_vel", stringType, ros.QoS{})
	_, err := to.Subscribe("/cmd_vel", ros.QoS{}, func(msgs.Message) {}, new(msgs.Twist).Type())
	check(t, err)
	introduce(t, to, "/cmd_vel", from.uri)
	testenv.Eventually(t, "a report", func() bool { return len(to.Mismatches()) == 1 })
	introduce(t, to, "/cmd_vel")
	if got := to.Mismatches(); len(got) > 0 {
		t.Errorf("after it has left: %v", got)
	}
}
