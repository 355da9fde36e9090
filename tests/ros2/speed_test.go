//go:build linux

package ros2

import (
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

// maxAborts is how many aborted goals end a measurement. Until then, a goal that Nav2 aborts is sent
// again.
const maxAborts = 10

// TestNav2SpeedUp measures how Nav2 fares on the tour when the core runs with the flags
// in PADDOCK_PACE, such as "--speed 3" or "--lockstep". The stack has the world's clock.
func TestNav2SpeedUp(t *testing.T) {
	pace := strings.Fields(os.Getenv("PADDOCK_PACE"))
	if len(pace) == 0 {
		t.Skip("a measurement: set PADDOCK_PACE to flags of simcore, such as --speed 3")
	}
	underEachRMW(t, needsNav2, func(t *testing.T) {
		t.Setenv("BRIDGE_STACK_CLOCK", "sim")
		core := startWarehouse(t, pace...)
		simulated := func() float64 {
			var status struct{ Time float64 }
			core.Call(http.MethodGet, "/api/v1/status", nil, &status)
			return status.Time
		}
		robot := startNavigator(t, core, "1", "nav2.launch.py", tourStart)
		began, simulatedBefore, reached, aborted := time.Now(), simulated(), 0, 0
		var rates []float64
		for reached < len(tour) && aborted < maxAborts && time.Since(began) < 2*tripLimit {
			robot.send(tour[reached])
			within(tripLimit, func() bool {
				rates = append(rates, robot.truth().CommandRate)
				return robot.finished()
			})
			if err := robot.arrival(); err != nil {
				t.Log(err)
				aborted++
			} else {
				reached++
			}
		}
		wall, took := time.Since(began).Seconds(), simulated()-simulatedBefore
		t.Logf("%v: %d of %d goals and %d aborts in %.0f s, which were %.0f simulated seconds (%.1f times); %d collisions, %d TF errors",
			pace, reached, len(tour), aborted, wall, took, took/wall, robot.truth().Collisions, len(robot.tfErrors()))
		slices.Sort(rates)
		median := rates[len(rates)/2]
		t.Logf("a median of %.1f commands a simulated second, and %d missed periods", median, strings.Count(robot.Output(), "Control loop missed"))
		if reached < len(tour) || median < 19 || robot.truth().Collisions > 0 {
			t.Error("Nav2 does not keep up with this pace")
		}
	})
}
