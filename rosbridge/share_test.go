package main

import (
	"fmt"
	"net"
	"os/exec"
	"strings"
	"testing"
	"time"

	"paddock/internal/testenv"
	"paddock/msgs"
	"paddock/rosbridge/internal/ros"
	"paddock/rosbridge/internal/ros2"
	"paddock/rosbridge/internal/rtps"
)

// talker is a swarm node in the graph of one robot.
type talker struct {
	t     *testing.T
	chat  ros.Publisher
	heard chan string
}

func startBridge(t *testing.T, core *testenv.Core, name string, domain int, args ...string) {
	_, port, _ := net.SplitHostPort(core.Address)
	cmd := exec.Command(testenv.Binary(t, "rosbridge"), append(args, "--port", port, "--name", name)...)
	cmd.Env = []string{"ROS_LOCALHOST_ONLY=1", fmt.Sprint("ROS_DOMAIN_ID=", domain)}
	testenv.Start(t, cmd)
}

func startTalker(t *testing.T, core *testenv.Core, domain int, args ...string) *talker {
	startBridge(t, core, fmt.Sprint("r", domain), domain, args...)
	node, err := ros2.NewNode(ros2.Config{Name: "talker", Domain: domain, Range: rtps.Loopback})
	check(t, err)
	t.Cleanup(func() { _ = node.Close() })

	k, text := &talker{t: t, heard: make(chan string, 16)}, new(msgs.String).Type()
	k.chat, err = node.Advertise("/chat", text, ros.QoS{Depth: 10})
	check(t, err)
	_, err = node.Subscribe("/chat", ros.QoS{Depth: 10}, func(m msgs.Message) { k.heard <- m.(*msgs.String).Data }, text)
	check(t, err)
	testenv.Eventually(t, "the bridge to subscribe", func() bool { return k.chat.Matches().Current > 0 })
	return k
}

func (k *talker) say(texts ...string) {
	for _, text := range texts {
		k.chat.Publish(&msgs.String{Data: text})
	}
}

func (k *talker) expect(texts ...string) {
	k.t.Helper()
	for _, want := range texts {
		select {
		case got := <-k.heard:
			if got != want {
				k.t.Fatalf("heard %.20q, want %.20q", got, want)
			}
		case <-time.After(testenv.Timeout):
			k.t.Fatalf("never heard %.20q", want)
		}
	}
}

func TestSharedTopicsReachRobotsInRangeOnceEach(t *testing.T) {
	if !testenv.InNamespace(t) {
		return
	}
	core := testenv.StartCore(t)
	quiet := startTalker(t, core, 1, "--share", "/chat", "--radio-range", "0.01")
	loud := startTalker(t, core, 2, "--share", "news, chat", "--radio-range", "1000")
	listener := startTalker(t, core, 3, "--share", "chat,/chat")

	large := strings.Repeat("x", 100_000)
	quiet.say("out of range")
	loud.say("first", large, "last")
	quiet.expect("first", large, "last")
	listener.expect("first", large, "last")
	listener.say("answer")
	quiet.expect("answer")
	loud.expect("answer")
}
