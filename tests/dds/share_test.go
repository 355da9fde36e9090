package dds

import (
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"paddock/internal/testenv"
)

// startBridge takes variables, as NAME=value, and then arguments.
func startBridge(t *testing.T, line string) *testenv.Process {
	cmd := exec.Command(testenv.Binary(t, "rosbridge"))
	cmd.Env = cmd.Environ()
	words := strings.Fields(line)
	for ; len(words) > 0 && strings.Contains(words[0], "="); words = words[1:] {
		cmd.Env = append(cmd.Env, words[0])
	}
	cmd.Args = append(cmd.Args, words...)
	return testenv.Start(t, cmd)
}

func TestASharedTopicArrivesOnceWithTwoBridgesInAGraph(t *testing.T) {
	forEachVendor(t, func(t *testing.T, v vendor) {
		core := testenv.StartCore(t, "--port", "9001")
		chat := topic{"rt/chat", description.typ, "reliable", "s"}
		var bridges []*testenv.Process
		var talkers, listeners []*peer
		for _, domain := range []string{"ROS_DOMAIN_ID=0", "ROS_DOMAIN_ID=1"} {
			for _, namespace := range []string{"a", "b"} {
				bridge := startBridge(t, domain+" --share /chat --name "+namespace+domain[len(domain)-1:]+" --namespace "+namespace)
				bridge.Await("started the ROS 2 node")
				bridges = append(bridges, bridge)
			}
			talker, listener := startPeer(t, v, "env", domain), startPeer(t, v, "env", domain)
			talker.offer(chat)
			listener.read(chat)
			talker.awaitMatches(chat, 3)
			talkers, listeners = append(talkers, talker), append(listeners, listener)
		}

		round := 0
		exchange := func() {
			t.Helper()
			for _, talker := range talkers {
				round++
				expectOnce(talker, listeners, chat, "_"+strconv.Itoa(round))
			}
		}
		exchange()
		core.Stop(os.Kill)
		testenv.StartCore(t, "--port", "9001")
		for _, bridge := range bridges {
			bridge.Await("(?s)lost the core.*joined the core")
		}
		exchange()
		bridges[0].Stop(os.Kill) // the one that did the work, which DDS lists for 20 s more
		exchange()
	})
}

// expectOnce waits until the talker reaches all listeners, and then counts ten messages.
func expectOnce(talker *peer, listeners []*peer, chat topic, label string) {
	talker.t.Helper()
	count := func(p *peer, text string) int {
		return len(slices.DeleteFunc(slices.Clone(p.received(chat)), func(s sample) bool { return s.String() != text }))
	}
	deliver := func(text string) {
		talker.eventually("all to hear "+text, func() bool {
			talker.write(chat, text)
			time.Sleep(50 * time.Millisecond)
			return !slices.ContainsFunc(listeners, func(p *peer) bool { return count(p, text) < 5 })
		})
	}
	deliver(label + "_first")
	for range 10 {
		talker.write(chat, label)
		time.Sleep(10 * time.Millisecond)
	}
	deliver(label + "_last") // repeats would come before these
	for i, listener := range listeners {
		if got := count(listener, label); got != 10 {
			talker.t.Errorf("in domain %d, 10 messages %s arrived %d times", i, label, got)
		}
	}
}
