//go:build linux

package ros2

import (
	"fmt"
	"math"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"paddock/internal/testenv"
)

// tripLimit is the wall time allowed for one goal: several times what any takes.
const tripLimit = 2 * time.Minute

var (
	needsNav2  = []string{"nav2_bringup"}
	nav2Active = regexp.MustCompile(`lifecycle_manager_navigation.*Managed nodes are active`)
	goalEnded  = regexp.MustCompile(`bt_navigator\]: Goal (succeeded|failed|canceled)`)
	complaint  = regexp.MustCompile(`\[(WARN|ERROR|FATAL)\].*`)
	tfTrouble  = regexp.MustCompile(`(?i)transform|extrapolat|TF_[A-Z]|message filter|jump back`)
)

type pose struct {
	X     float64 `json:"x"`
	Y     float64 `json:"y"`
	Theta float64 `json:"theta"`
}

func (p pose) String() string { return fmt.Sprintf("%g,%g,%g", p.X, p.Y, p.Theta) }

func (p pose) distance(q pose) float64 { return math.Hypot(p.X-q.X, p.Y-q.Y) }

// truth is what the core knows of a robot.
type truth struct {
	pose
	Z            float64
	Collisions   int
	GoalsReached int     `json:"goals_reached"`
	CommandRate  float64 `json:"command_rate"`
}

func groundTruth(core *testenv.Core, name string) (robot truth) {
	core.Call(http.MethodGet, "/api/v1/robots/"+name, nil, &robot)
	return robot
}

// navigator is one robot with a Nav2 of its own.
type navigator struct {
	*testenv.Process
	t    *testing.T
	core *testenv.Core
	name string

	goal           pose
	ended, reached int // counts from before the goal was given
}

// launchNavigator runs a launch file that includes Nav2, and waits only for the robot to join.
func launchNavigator(t *testing.T, core *testenv.Core, domain, file string, from pose, args ...string) *navigator {
	return launchNamed(t, core, domain, "robot_"+domain, file, from, args...)
}

func launchNamed(t *testing.T, core *testenv.Core, domain, name, file string, from pose, args ...string) *navigator {
	n := &navigator{t: t, core: core, name: name}
	n.Process = launch(t, domain, file, append(args, "robot_name:="+n.name, "robot_pose:="+from.String())...)
	t.Cleanup(func() {
		if t.Failed() { // the end of the output will show only the shutdown
			lines := slices.DeleteFunc(complaint.FindAllString(n.Output(), -1), func(line string) bool { return strings.Contains(line, "loop missed") })
			t.Logf("the last complaints of %s:\n%s", n.name, strings.Join(lines[max(0, len(lines)-20):], "\n"))
		}
	})
	n.Await("joined the core")
	return n
}

// startNavigator also waits until Nav2 is active.
func startNavigator(t *testing.T, core *testenv.Core, domain, file string, from pose, args ...string) *navigator {
	return launchNavigator(t, core, domain, file, from, args...).awaitActive()
}

func (n *navigator) awaitActive() *navigator {
	if !within(testenv.Timeout, func() bool { return nav2Active.MatchString(n.Output()) }) {
		n.t.Fatal("Nav2 did not become active")
	}
	return n
}

func (n *navigator) truth() truth { return groundTruth(n.core, n.name) }

func (n *navigator) outcomes() [][]string { return goalEnded.FindAllStringSubmatch(n.Output(), -1) }

// send gives a goal, once.
func (n *navigator) send(goal pose) {
	n.goal, n.ended, n.reached = goal, len(n.outcomes()), n.truth().GoalsReached
	n.core.Call(http.MethodPut, "/api/v1/robots/"+n.name+"/goal", goal, nil)
}

// finished reports whether Nav2 has ended the goal, well or badly.
func (n *navigator) finished() bool { return len(n.outcomes()) > n.ended }

// arrival waits for the goal to end. Both Nav2 and the core must hold that it was reached.
func (n *navigator) arrival() error {
	if !within(tripLimit, n.finished) {
		return fmt.Errorf("%s was still on its way to %v after %v, at %v", n.name, n.goal, tripLimit, n.truth().pose)
	}
	if outcome := n.outcomes()[n.ended][1]; outcome != "succeeded" {
		return fmt.Errorf("%s's goal %v %s, at %v", n.name, n.goal, outcome, n.truth().pose)
	}
	if !within(10*time.Second, func() bool { return n.truth().GoalsReached > n.reached }) {
		return fmt.Errorf("%s believes that it is at %v, but is at %v", n.name, n.goal, n.truth().pose)
	}
	return nil
}

func (n *navigator) expectArrival() {
	n.t.Helper()
	if err := n.arrival(); err != nil {
		n.t.Fatal(err)
	}
	n.t.Logf("%s stopped %.2f m from %v", n.name, n.truth().distance(n.goal), n.goal)
}

// tfErrors returns Nav2's complaints about transforms since it became active.
func (n *navigator) tfErrors() (lines []string) {
	output := n.Output()
	for line := range strings.Lines(output[nav2Active.FindStringIndex(output)[1]:]) {
		if tfTrouble.MatchString(line) {
			lines = append(lines, line)
		}
	}
	return lines
}

func (n *navigator) expectCleanRun() {
	n.t.Helper()
	if collisions := n.truth().Collisions; collisions > 0 {
		n.t.Errorf("%s had %d collisions", n.name, collisions)
	}
	if lines := n.tfErrors(); len(lines) > 0 {
		n.t.Errorf("%s had %d TF errors, the first: %s", n.name, len(lines), lines[0])
	}
}
