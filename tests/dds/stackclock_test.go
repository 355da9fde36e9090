package dds

import (
	"net/http"
	"os/exec"
	"testing"
	"time"

	"paddock/internal/testenv"
)

// A peer on the stack's clock announces itself by that clock, and so not at all during a pause.
func TestLeasesOutlastAPauseAndAHighSpeed(t *testing.T) {
	testenv.ClockLibrary(t)
	t.Parallel()
	forEachVendor(t, func(t *testing.T, v vendor) {
		core := testenv.StartCore(t, "--port", "9001")
		run := testenv.Start(t, exec.Command(testenv.Binary(t, "rosbridge"), "run", "--stack-clock", "sim", "--open-discovery", "--",
			"sh", "-c", `echo "domain $ROS_DOMAIN_ID, $LD_PRELOAD, $PADDOCK_CLOCK."; exec sleep 99999`))
		given := run.Await(`domain (\d+), (.*), (\d+)\.`)
		domain := "ROS_DOMAIN_ID=" + given[1]
		stack, tool := startPeer(t, v, "env", domain, "LD_PRELOAD="+given[2], "PADDOCK_CLOCK="+given[3]), startPeer(t, v, "env", domain)
		plan := twist.as("rt/plan", "reliable")
		stack.read(odom)
		stack.offer(plan)
		tool.read(plan)
		stack.awaitSamples(odom, 1)
		stack.awaitMatches(plan, 1)
		tool.awaitMatches(plan, 1)

		watch := func(when string, span time.Duration) {
			for end := time.Now().Add(span); time.Now().Before(end); time.Sleep(10 * time.Millisecond) {
				if stack.matched(odom) != 1 || stack.matched(plan) != 1 || tool.matched(plan) != 1 {
					t.Fatalf("%s, the stack has %d bridges and %d tools, and the tool %d stacks", when, stack.matched(odom), stack.matched(plan), tool.matched(plan))
				}
			}
		}
		const longestLease = 20 * time.Second
		core.Call(http.MethodPatch, "/api/v1/time", map[string]any{"paused": true}, nil)
		watch("in a pause", longestLease+3*time.Second)
		before := len(stack.received(odom))
		core.Call(http.MethodPost, "/api/v1/time/step", map[string]int{"ticks": 20}, nil)
		stack.awaitSamples(odom, before+1)

		core.Call(http.MethodPatch, "/api/v1/time", map[string]any{"paused": false, "speed": 3}, nil)
		watch("at three times real time", longestLease/2)
	})
}
