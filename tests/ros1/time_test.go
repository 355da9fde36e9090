package ros1

import (
	"net/http"
	"os"
	"regexp"
	"strconv"
	"testing"

	"paddock/internal/testenv"
)

var echoedStamp = regexp.MustCompile(`(?m)^\d+,(\d+)\n`)

// stamps returns the seconds that rostopic echo -p has printed of a time.
func stamps(echo *testenv.Process) (all []float64) {
	for _, match := range echoedStamp.FindAllStringSubmatch(echo.Output(), -1) {
		nanoseconds, _ := strconv.ParseFloat(match[1], 64)
		all = append(all, nanoseconds/1e9)
	}
	return all
}

func TestAGraphHasOneTime(t *testing.T) {
	if !isolate(t, "rosmaster", "rostopic") {
		return
	}
	core := testenv.StartCore(t, "--port", "9001")
	core.Call(http.MethodPost, "/api/v1/time/step", map[string]int{"ticks": 10_000}, nil)
	core.Call(http.MethodPatch, "/api/v1/time", map[string]bool{"paused": false}, nil)
	start(t, "rosmaster --core")
	first := start(t, "rosbridge --ros 1 --name a --namespace a")
	first.Await("registered with")
	clock, odom := start(t, "rostopic echo -p /clock/clock"), start(t, "rostopic echo -p /b/odom/header/stamp")
	await := func(echo *testenv.Process) {
		t.Helper()
		count := len(stamps(echo)) + 50
		testenv.Eventually(t, "more stamps", func() bool { return len(stamps(echo)) > count })
	}
	await(clock)

	core.Call(http.MethodPost, "/api/v1/reset", map[string]bool{"time": true}, nil)
	second := start(t, "rosbridge --ros 1 --name b --namespace b")
	await(odom)
	first.Stop(os.Interrupt)
	await(clock)

	// Only the master and the stack live on.
	second.Stop(os.Kill)
	core.Stop(os.Kill)
	testenv.StartCore(t, "--port", "9001")
	start(t, "rosbridge --ros 1 --name b --namespace b").Await("registered with")
	await(odom)
	await(clock)

	for _, echo := range []*testenv.Process{clock, odom} {
		last := 100.0
		for _, stamp := range stamps(echo) {
			if stamp <= last {
				t.Fatalf("%s has %v s after %v s", echo.Cmd, stamp, last)
			}
			last = stamp
		}
	}
}
