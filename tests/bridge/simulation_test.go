package bridge

import (
	"math"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"paddock/internal/testenv"
)

func TestROS2SimulationInterfaces(t *testing.T) {
	withROS2(t, func(t *testing.T) {
		if exec.Command("ros2", "pkg", "prefix", "simulation_interfaces").Run() != nil {
			t.Skip("needs the ROS 2 package simulation_interfaces")
		}
		core := startCore(t)
		startBridge(t, "fleet")
		// Given GetEntities, it calls /get_entities.
		call := func(service, request string, want ...string) {
			t.Helper()
			name := strings.ToLower(strings.Join(words.FindAllString(service, -1), "_"))
			cli := startCLI(t, "service call /"+name+" simulation_interfaces/srv/"+service, request)
			cli.Wait()
			_, response, _ := strings.Cut(cli.Output(), "response:")
			for _, text := range want {
				if !strings.Contains(response, text) {
					t.Errorf("%s %s lacks %q in %s", service, request, text, response)
				}
			}
		}
		const ok = "result=1,"
		call("GetSimulatorFeatures", "{}", "features=[0, 1, 6,", "Paddock")
		call("SetSimulationState", "{state: {state: 2}}", ok)
		call("GetSimulationState", "{}", "state=2", ok)
		call("StepSimulation", "{steps: 5}", ok)
		resource, setPose := "uri: turtlebot4", ""
		lyrical := os.Getenv("ROS_DISTRO") >= "lyrical"
		if lyrical {
			resource, setPose = "entity_resource: {uri: turtlebot4}", "set_pose: true, "
		}
		call("SpawnEntity", "{name: tb, "+resource+", initial_pose: {pose: {position: {x: 2}}}}", ok, "entity_name='tb'")
		call("GetEntities", "{filters: {filter: '^t'}}", ok, "entities=['tb']")
		call("SetEntityState", "{"+setPose+"entity: tb, state: {pose: {position: {x: 27}}}}", "result=101", "wall")
		call("SetEntityState", "{"+setPose+"entity: tb, state: {pose: {position: {x: -3.5}, orientation: {z: 1, w: 1}}}}", ok)
		if lyrical {
			call("SetEntityState", "{entity: tb, set_twist: true}", ok)
		}
		call("GetEntityState", "{entity: tb}", ok, "x=-3.5")
		if robot := core.Robots()[0]; robot.X != -3.5 || math.Abs(robot.Theta-math.Pi/2) > 1e-9 {
			t.Errorf("the robot is at %+v", robot)
		}
		call("ResetSimulation", "{scope: 2}", ok)
		call("GetEntitiesStates", "{}", ok, "x=2.0")
		call("DeleteEntity", "{entity: tb}", ok)
		testenv.Eventually(t, "the robot to go", func() bool { return len(core.Robots()) == 0 })
	})
}

var words = regexp.MustCompile(`[A-Z][a-z]+`)
