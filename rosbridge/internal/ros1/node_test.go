package ros1

import (
	"bytes"
	"fmt"
	"net"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"paddock/internal/testenv"
	"paddock/msgs"
	"paddock/rosbridge/internal/ros"
	"paddock/rosbridge/internal/ros1/xmlrpc"
)

var stringType = new(msgs.String).Type()

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// nowhere refuses every call, since nothing can listen on port 0.
const nowhere = "http://127.0.0.1:0/"

// startNode starts a node with no master. Use introduce to connect it to publishers.
func startNode(t *testing.T, name string) *Node {
	node, err := NewNode(Config{Name: name, Master: nowhere, Host: loopback})
	check(t, err)
	t.Cleanup(func() { _ = node.Close() })
	return node
}

// introduce tells a subscriber of the topic's publishers, as a master does.
func introduce(t *testing.T, subscriber *Node, topic string, uris ...any) {
	t.Helper()
	_, err := Config{Name: "/master"}.call(t.Context(), subscriber.uri, "publisherUpdate", topic, uris)
	check(t, err)
}

func advertise(t *testing.T, node ros.Node, topic string, typ *msgs.Type, qos ros.QoS) ros.Publisher {
	t.Helper()
	publisher, err := node.Advertise(topic, typ, qos)
	check(t, err)
	return publisher
}

func dial(t *testing.T, node *Node) net.Conn {
	return connect(t, net.JoinHostPort(loopback, strconv.Itoa(node.tcpPort)))
}

func receive[T any](t *testing.T, from <-chan T) (value T) {
	t.Helper()
	select {
	case value = <-from:
	case <-time.After(testenv.Timeout):
		t.Fatal("nothing came")
	}
	return value
}

func TestASlowSubscriberLosesOnlyItsOwnOldestMessages(t *testing.T) {
	const count, size = 400, 50_000
	node := startNode(t, "/node")
	publisher := advertise(t, node, "/text", stringType, ros.QoS{Depth: 3})
	slow, quick := dial(t, node), dial(t, node)
	for _, conn := range []net.Conn{slow, quick} {
		check(t, header{"callerid": "/peer", "topic": "/text", "md5sum": stringType.MD5}.write(conn))
		_, err := readHeader(conn)
		check(t, err)
	}
	testenv.Eventually(t, "both subscribers", func() bool { return publisher.Matches().Current == 2 })
	text := func(number int) string { return strings.Repeat(fmt.Sprintf("%05d", number), size/5) }
	next := func(conn net.Conn) int {
		data, err := readFrame(conn, nil, maxMessage)
		check(t, err)
		number, _ := strconv.Atoi(string(data[lengthSize:][:5]))
		if string(data[lengthSize:]) != text(number) {
			t.Fatalf("message %d is torn", number)
		}
		return number
	}
	for i := range count {
		publisher.Publish(&msgs.String{Data: text(i)})
		if got := next(quick); got != i {
			t.Fatalf("the quick subscriber got %d in place of %d", got, i)
		}
	}
	received := 0
	for last := -1; last != count-1; received++ {
		number := next(slow)
		if number <= last {
			t.Fatalf("%d came after %d", number, last)
		}
		last = number
	}
	if received > count/4 {
		t.Errorf("%d of %d messages were held for the slow subscriber", received, count)
	}
	check(t, slow.Close())
	testenv.Eventually(t, "it to be gone", func() bool { return publisher.Matches() == ros.Matches{Current: 1, Total: 2} })
}

func TestARawSubscriptionLearnsEnoughToPublishAgain(t *testing.T) {
	from, to := startNode(t, "/from"), startNode(t, "/to")
	sent := &msgs.PoseStamped{Header: msgs.Header{FrameID: "map"}}
	publisher := advertise(t, from, "/pose", sent.Type(), ros.QoS{Latched: true})
	publisher.Publish(sent)
	publisher.Publish(sent)
	advertise(t, to, "/pose", stringType, ros.QoS{Latched: true}).Publish(new(msgs.String)) // never heard

	types, payloads := make(chan *msgs.Type, 9), make(chan []byte, 9)
	subscription, err := to.SubscribeRaw("/pose", ros.QoS{}, func(typ *msgs.Type, data []byte) {
		types <- typ
		payloads <- bytes.Clone(data)
	})
	check(t, err)
	introduce(t, to, "/pose", to.uri, from.uri)
	if got, want := receive(t, types), sent.Type(); got.Name != want.Name || got.MD5 != want.MD5 || got.Definition != want.Definition {
		t.Errorf("the type is %+v", got)
	}
	sent.Header.Seq = 1
	if !bytes.Equal(receive(t, payloads), msgs.Append(nil, sent, msgs.ROS1)) {
		t.Error("the latched message is not the second")
	}

	// A publisher that closes and comes back is dialled again, with no word from the master.
	check(t, publisher.Close())
	advertise(t, from, "/pose", sent.Type(), ros.QoS{Latched: true}).PublishRaw([]byte("raw"))
	if got := receive(t, payloads); string(got) != "raw" || subscription.Matches() != (ros.Matches{Current: 1, Total: 2}) {
		t.Errorf("got %q, with matches %v", got, subscription.Matches())
	}
	check(t, subscription.Close())
	testenv.Eventually(t, "the connection to end", func() bool { return subscription.Matches().Current == 0 })
}

func TestARelayHearsAllButOtherRelays(t *testing.T) {
	node, relay, plain := startNode(t, "/node"), startNode(t, "/relay"), startNode(t, "/plain")
	advertise(t, relay, "/chat", stringType, ros.QoS{Latched: true, Relay: true}).PublishRaw([]byte("repeated"))
	advertise(t, plain, "/chat", stringType, ros.QoS{Latched: true}).PublishRaw([]byte("original"))
	heard := make(chan string, 9)
	subscription, err := node.SubscribeRaw("/chat", ros.QoS{Relay: true}, func(_ *msgs.Type, data []byte) { heard <- string(data) })
	check(t, err)
	introduce(t, node, "/chat", relay.uri)
	testenv.Eventually(t, "the relay to connect", func() bool { return subscription.Matches().Current == 1 })
	introduce(t, node, "/chat", relay.uri, plain.uri)
	if got := receive(t, heard); got != "original" {
		t.Errorf("heard %q", got)
	}
}

func TestCrashedPublishersDoNotCrowdOutALiveOne(t *testing.T) {
	from, to := startNode(t, "/from"), startNode(t, "/to")
	advertise(t, from, "/text", stringType, ros.QoS{Latched: true}).Publish(new(msgs.String))
	heard := make(chan bool, 1)
	_, err := to.Subscribe("/text", ros.QoS{}, func(msgs.Message) { heard <- true }, stringType)
	check(t, err)
	var uris []any
	for i := range 2 * maxPublishers {
		uris = append(uris, nowhere+strconv.Itoa(i))
	}
	testenv.Eventually(t, "the live publisher", func() bool {
		introduce(t, to, "/text", uris...)
		if len(uris) == 2*maxPublishers {
			uris = append(uris, from.uri)
		}
		return len(heard) > 0
	})
}

func TestTheAPIAnswersCallsWithTheWrongParameters(t *testing.T) {
	node := startNode(t, "/node")
	advertise(t, node, "/text", stringType, ros.QoS{})
	for method := range node.api() {
		for _, params := range [][]any{nil, {1, 2, 3}, {"/a", "/text", []any{1, []any{}}}} {
			result, err := xmlrpc.Call(t.Context(), node.uri, method, params...)
			if answer, _ := result.([]any); err != nil || len(answer) != 3 || method == "requestTopic" && answer[0] == success {
				t.Errorf("%s%v: %v, %v", method, params, result, err)
			}
		}
	}
}

func TestRosserviceCallsAService(t *testing.T) {
	t.Parallel()
	master, client := testenv.ROS1Program(t, "rosmaster"), testenv.ROS1Program(t, "rosservice")
	testenv.PythonModules(t, "std_srvs")
	if !testenv.InNamespace(t) {
		return
	}
	start := func(program string, args ...string) *testenv.Process {
		cmd := exec.Command(program, args...)
		cmd.Env = append(os.Environ(), "ROS_HOME="+t.TempDir(), "ROS_HOSTNAME=localhost", "ROS_MASTER_URI="+defaultMaster)
		return testenv.Start(t, cmd)
	}
	start(master, "--core")
	config := Config{Name: "/node", Master: defaultMaster, Host: loopback}
	node, err := NewNode(config)
	check(t, err)
	defer node.Close()
	service, err := node.Serve("/greet", msgs.TriggerService, func(msgs.Message) msgs.Message {
		return &msgs.TriggerResponse{Success: true, Message: "hello"}
	})
	check(t, err)
	listed := func() bool {
		_, err := config.call(t.Context(), config.Master, "lookupService", "/greet")
		return err == nil
	}
	testenv.Eventually(t, "the service", listed)
	start(client, "call", "/greet").Await(`success: True\s+message: "hello"`)
	check(t, service.Close())
	testenv.Eventually(t, "the service to go", func() bool { return !listed() })
}
