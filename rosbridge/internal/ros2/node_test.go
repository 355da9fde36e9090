package ros2

import (
	"bytes"
	"log/slog"
	"slices"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"paddock/internal/testenv"
	"paddock/msgs"
	"paddock/rosbridge/internal/ros"
	"paddock/rosbridge/internal/rtps"
)

var (
	twist        = new(msgs.Twist).Type()
	twistStamped = new(msgs.TwistStamped).Type()
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func startNode(t *testing.T, name string) *Node {
	node := must(NewNode(Config{Name: name, Namespace: "/fleet", Range: rtps.Loopback}))
	t.Cleanup(func() { _ = node.Close() })
	return node
}

func receive[T any](t *testing.T, from <-chan T) T {
	t.Helper()
	select {
	case value := <-from:
		return value
	case <-time.After(testenv.Timeout):
		t.Fatal("nothing arrived")
		panic("unreachable")
	}
}

func TestSubscriptionShowsOnlyTheTypeInUse(t *testing.T) {
	if !testenv.InNamespace(t) {
		return
	}
	robot, stack := startNode(t, "robot"), startNode(t, "stack")
	received := make(chan *msgs.Type, 1)
	subscription := must(robot.Subscribe("/cmd_vel", ros.QoS{}, func(m msgs.Message) { received <- m.Type() }, twist, twistStamped))
	awaitOnly := func(typ *msgs.Type) {
		testenv.Eventually(t, "one reader, of "+typ.Name, func() bool {
			readers := stack.participant.Endpoints("rt/cmd_vel")
			return len(readers) == 1 && readers[0].Type == typ.DDSName() && userValue(readers[0], "typehash") == typ.Hash
		})
	}
	awaitOnly(twist)
	for _, typ := range []*msgs.Type{twistStamped, twist} {
		publisher := must(stack.Advertise("/cmd_vel", typ, ros.QoS{}))
		awaitOnly(typ)
		publisher.Publish(typ.New())
		if got := receive(t, received); got != typ {
			t.Errorf("sent %s, received %s", typ.Name, got.Name)
		}
		if got := robot.OtherPublishers("/cmd_vel"); !slices.Equal(got, []string{stack.ID()}) {
			t.Errorf("publishers are %v, want %s", got, stack.ID())
		}
		_ = publisher.Close()
	}
	testenv.Eventually(t, "two past matches", func() bool { return subscription.Matches() == ros.Matches{Total: 2} })
}

func TestRawSubscriptionLearnsTheType(t *testing.T) {
	if !testenv.InNamespace(t) {
		return
	}
	a, b := startNode(t, "a"), startNode(t, "b")
	sent := &msgs.Twist{Linear: msgs.Vector3{X: 1}}
	must(a.Advertise("/any", twist, ros.QoS{Latched: true})).Publish(sent)
	matches := make(chan bool, 1)
	must(b.SubscribeRaw("/any", ros.QoS{Latched: true}, func(typ *msgs.Type, data []byte) {
		matches <- typ.Name == twist.Name && typ.Hash == twist.Hash && bytes.Equal(data, msgs.Append(nil, sent, msgs.CDR))
	}))
	if !receive(t, matches) {
		t.Error("the type or the bytes differ from those sent")
	}
}

func TestMismatchesAreNamedUntilThePeerGoes(t *testing.T) {
	if !testenv.InNamespace(t) {
		return
	}
	robot, stack := startNode(t, "robot"), startNode(t, "stack")
	must(robot.Advertise("/a", twist, ros.QoS{}))
	must(stack.Subscribe("/a", ros.QoS{Latched: true}, func(msgs.Message) {}, twist))
	must(robot.Subscribe("/b", ros.QoS{}, func(msgs.Message) {}, twist))
	must(stack.Advertise("/b", twistStamped, ros.QoS{}))
	want := []ros.Mismatch{
		{Topic: "/a", Peer: stack.ID(), Reason: "it wants transient local, and we offer volatile"},
		{Topic: "/b", Peer: stack.ID(), Reason: "we need geometry_msgs/msg/Twist, and it offers geometry_msgs/msg/TwistStamped"},
	}
	testenv.Eventually(t, "the mismatches", func() bool { return slices.Equal(robot.Mismatches(), want) })
	_ = stack.Close()
	testenv.Eventually(t, "the peer to go", func() bool { return len(robot.Mismatches()) == 0 })
}

func TestEachReaderGetsOnlyItsOwnSizeOfGID(t *testing.T) {
	if !testenv.InNamespace(t) {
		return
	}
	node := startNode(t, "robot")
	for userData, gidSize := range map[string]int{"": 24, "typehash=x;": 16} {
		peer := must(rtps.NewParticipant(rtps.Config{Range: rtps.Loopback}))
		endpoint := describe(graphTopic, new(msgs.ParticipantEntitiesInfo).Type(), ros.QoS{Latched: true})
		endpoint.UserData = userData
		samples := make(chan []byte, 16)
		must(peer.NewReader(endpoint, func(s rtps.Sample) { samples <- bytes.Clone(s.Payload) }))
		for range 3 { // the history, then live samples
			// The count of nodes follows the encapsulation and the participant's GID.
			if got := receive(t, samples); !bytes.HasPrefix(got[4+gidSize:], []byte("\x01\x00\x00\x00\x07\x00\x00\x00/fleet")) {
				t.Errorf("a reader of %d-byte GIDs got %q", gidSize, got)
			}
			must(node.Advertise("/more", twist, ros.QoS{}))
		}
		_ = peer.Close()
	}
}

func TestReplyWaitsForALateReader(t *testing.T) {
	if !testenv.InNamespace(t) {
		return
	}
	called := make(chan bool, 1)
	must(startNode(t, "robot").Serve("/reset", msgs.TriggerService, func(msgs.Message) msgs.Message {
		called <- true
		return &msgs.TriggerResponse{Message: "done"}
	}))
	client := must(rtps.NewParticipant(rtps.Config{Range: rtps.Loopback}))
	defer client.Close()
	requests := must(client.NewWriter(describe("rq/resetRequest", msgs.TriggerService.Request, ros.QoS{})))
	testenv.Eventually(t, "the server", func() bool { current, _ := requests.Matched(); return current == 1 })
	_ = requests.Write(msgs.Append(nil, &msgs.TriggerRequest{}, msgs.CDR))
	receive(t, called)
	replies := make(chan rtps.Identity, 1)
	must(client.NewReader(describe("rr/resetReply", msgs.TriggerService.Response, ros.QoS{}), func(s rtps.Sample) { replies <- s.Related }))
	if got, want := receive(t, replies), (rtps.Identity{GUID: requests.Endpoint().GUID, Sequence: 1}); got != want {
		t.Errorf("the reply answers %v, want %v", got, want)
	}
}

func TestConfigFromEnv(t *testing.T) {
	for _, test := range []struct {
		env, complaint string
		domain, peers  int
		reach          rtps.Range
	}{
		{env: ""},
		{env: "ROS_DOMAIN_ID=232", domain: 232},
		{env: "ROS_DOMAIN_ID=010", domain: 8},
		{env: "ROS_DOMAIN_ID=233", complaint: `ROS_DOMAIN_ID is "233"`},
		{env: "ROS_DOMAIN_ID=-1", complaint: `ROS_DOMAIN_ID is "-1"`},
		{env: "ROS_DOMAIN_ID=robot", complaint: `ROS_DOMAIN_ID is "robot"`},
		{env: "ROS_LOCALHOST_ONLY=0"},
		{env: "ROS_LOCALHOST_ONLY=1 ROS_STATIC_PEERS=127.0.0.2 ROS_AUTOMATIC_DISCOVERY_RANGE=SUBNET", reach: rtps.Loopback},
		{env: "ROS_AUTOMATIC_DISCOVERY_RANGE=LOCALHOST ROS_STATIC_PEERS=127.0.0.2;;127.0.0.3;", reach: rtps.Localhost, peers: 2},
		{env: "ROS_AUTOMATIC_DISCOVERY_RANGE=OFF ROS_STATIC_PEERS=127.0.0.2", reach: rtps.Off, complaint: "is OFF"},
		{env: "ROS_AUTOMATIC_DISCOVERY_RANGE=subnet", reach: rtps.Localhost, complaint: "is subnet, so this node is taking LOCALHOST"},
		{env: "ROS_LOCALHOST_ONLY=1 ROS_DISTRO=lyrical ROS_AUTOMATIC_DISCOVERY_RANGE=SUBNET", reach: rtps.Loopback, complaint: "but not the stack"},
		{env: "ROS_LOCALHOST_ONLY=1 ROS_DISTRO=lyrical ROS_AUTOMATIC_DISCOVERY_RANGE=LOCALHOST", reach: rtps.Loopback},
		{env: "ROS_STATIC_PEERS=::1", complaint: "skipping ::1"},
	} {
		env := map[string]string{}
		for entry := range strings.FieldsSeq(test.env) {
			name, value, _ := strings.Cut(entry, "=")
			env[name] = value
		}
		var said strings.Builder
		config, err := ConfigFromEnv(func(name string) string { return env[name] }, slog.New(slog.NewTextHandler(&said, nil)))
		if err != nil {
			said.WriteString(err.Error())
		}
		if config.Domain != test.domain || config.Range != test.reach || len(config.StaticPeers) != test.peers ||
			!strings.Contains(said.String(), test.complaint) || (said.Len() == 0) != (test.complaint == "") {
			t.Errorf("%s: got %+v and %q", test.env, config, &said)
		}
	}
}
