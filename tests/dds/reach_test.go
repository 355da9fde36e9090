package dds

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"paddock/internal/testenv"
)

const nearHost, farHost = "10.9.0.1", "10.9.0.2"

// addFarHost links the test's namespace to a second one, and returns the words that run a
// command there.
func addFarHost(t *testing.T) (prefix []string) {
	t.Helper()
	testenv.Program(t, "ip", "iproute2")
	unshare, nsenter := testenv.Program(t, "unshare", "util-linux"), testenv.Program(t, "nsenter", "util-linux")
	holder := testenv.Start(t, exec.Command(unshare, "--net", "--mount", "sh", "-c", "mount -t tmpfs tmpfs /dev/shm && echo ready && exec sleep 600"))
	holder.Await("ready")
	pid := fmt.Sprint(holder.Cmd.Process.Pid)
	prefix = []string{nsenter, "--net", "--mount", "--target", pid}
	script := fmt.Sprintf(`ip link add near type veth peer name far netns %s &&
		ip address add %s/24 dev near && ip link set near up &&
		"$@" sh -c 'ip link set lo up && ip address add %s/24 dev far && ip link set far up'`, pid, nearHost, farHost)
	if output, err := exec.Command("sh", append([]string{"-c", script, "link"}, prefix...)...).CombinedOutput(); err != nil {
		testenv.Missing(t, "needs a kernel with veth: %v\n%s", err, output)
	}
	// Fast DDS ignores for good an interface that is not yet running when it starts.
	testenv.Eventually(t, "both ends of the link", func() bool {
		output, _ := exec.Command("sh", append([]string{"-c", `ip link; "$@" ip link`, "show"}, prefix...)...).Output()
		return strings.Count(string(output), "state UP") == 2
	})
	return prefix
}

// useWellKnownPorts makes Cyclone take the ports that unicast probes try, as ROS does from Jazzy on.
func useWellKnownPorts() {
	_ = os.Setenv("CYCLONEDDS_URI", "<Discovery><ParticipantIndex>auto</ParticipantIndex></Discovery>")
}

func TestDiscoverySettings(t *testing.T) {
	forEachVendor(t, func(t *testing.T, v vendor) {
		useWellKnownPorts()
		elsewhere := addFarHost(t)
		near, far := startPeer(t, v), startPeer(t, v, elsewhere...)
		near.read(beat)
		far.read(beat)
		for _, test := range []struct {
			env       string
			near, far bool
		}{
			// This is first because it answers whoever contacts it, as a far peer that knew an earlier node on its port may.
			{"ROS_AUTOMATIC_DISCOVERY_RANGE=LOCALHOST", true, false},
			{"", true, true},
			{"ROS_AUTOMATIC_DISCOVERY_RANGE=LOCALHOST ROS_STATIC_PEERS=" + farHost, true, true},
			{"ROS_LOCALHOST_ONLY=1 ROS_STATIC_PEERS=" + farHost, true, false},
			{"ROS_AUTOMATIC_DISCOVERY_RANGE=OFF", false, false},
			{"ROS_DOMAIN_ID=1", false, false},
		} {
			t.Logf("with %q", test.env)
			reached := map[*peer]bool{near: test.near, far: test.far}
			node := startNode(t, strings.Fields(test.env), "-beat", "20ms")
			for p, wanted := range reached {
				if wanted {
					p.awaitMatches(beat, 1)
					p.awaitSamples(beat, len(p.received(beat))+2)
				}
			}
			if !test.far {
				time.Sleep(500 * time.Millisecond) // time for four announcements, if any were to leak
			}
			for p, wanted := range reached {
				if !wanted && p.matched(beat) > 0 {
					t.Errorf("with %q a peer found the node; the far one: %v", test.env, p == far)
				}
			}
			node.Stop(os.Interrupt)
			near.awaitMatches(beat, 0)
			far.awaitMatches(beat, 0)
		}
	})
}

func TestLargeMessagesCrossEthernet(t *testing.T) {
	forEachVendor(t, func(t *testing.T, v vendor) {
		p := startPeer(t, v, addFarHost(t)...)
		startNode(t, nil)
		echo(t, p, 3_000_000, 1)
	})
}
