package control

import (
	"math"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"paddock/internal/rosconv"
	"paddock/internal/testenv"
	"paddock/msgs"
	"paddock/rosbridge/internal/core"
)

// start calls a real core. tests/bridge makes the same calls through real ROS 2.
func start(t *testing.T) (*server, *testenv.Core, func(got msgs.Result, code uint8, says string)) {
	t.Parallel()
	sim := testenv.StartCore(t, "--token", "t", "--people", "1")
	sim.Token = "t"
	s := &server{ctx: t.Context(), core: core.Address{HostPort: sim.Address, Token: "t"}, now: func() time.Duration { return time.Second }, spawned: map[string]bool{}}
	return s, sim, func(got msgs.Result, code uint8, says string) {
		t.Helper()
		if got.Result != code || !strings.Contains(got.ErrorMessage, says) {
			t.Errorf("got %+v, want code %d and %q", got, code, says)
		}
	}
}

func pose(x, y, theta float64) msgs.Pose {
	return msgs.Pose{Position: msgs.Point{X: x, Y: y}, Orientation: rosconv.Yaw(theta)}
}

func spawnRequest(name, uri string, x float64) *msgs.SpawnEntityRequest {
	return &msgs.SpawnEntityRequest{Name: name, URI: uri, InitialPose: msgs.PoseStamped{Pose: pose(x, 0, math.Pi/2)}}
}

func TestEntities(t *testing.T) {
	s, sim, expect := start(t)
	sim.Call(http.MethodPost, "/api/v1/time/step", nil, nil)
	expect(s.spawn(spawnRequest("tb", "turtlebot4", 0)).Result, msgs.ResultOK, "")
	expect(s.spawn(spawnRequest("a/box", "paddock://box?size=1,1,2", 3)).Result, msgs.ResultOK, "")
	expect(s.spawn(spawnRequest("tb", "box", 6)).Result, msgs.SpawnEntityResponseNameNotUnique, "taken")
	expect(s.spawn(spawnRequest("x", "robot.urdf", 6)).Result, msgs.SpawnEntityResponseUnsupportedFormat, "model's name")
	expect(s.spawn(spawnRequest("x", "default", 3)).Result, msgs.SpawnEntityResponseInvalidPose, "overlap")
	twin := spawnRequest("tb", "default", 6)
	if twin.AllowRenaming = true; s.spawn(twin).EntityName != "tb_2" {
		t.Errorf("robots: %+v", sim.Robots())
	}

	move := func(name string, to msgs.Pose) msgs.Result {
		return s.setEntityState(&msgs.SetEntityStateRequest{Entity: name, State: msgs.EntityState{Pose: to}, SetPose: true}).Result
	}
	expect(move("tb", pose(27, 0, 0)), msgs.SetEntityStateResponseInvalidPose, "wall")
	expect(move("tb", msgs.Pose{}), msgs.SetEntityStateResponseInvalidPose, "level")
	expect(move("nobody", pose(0, 0, 0)), msgs.ResultNotFound, "nobody")
	expect(move("person_1", pose(0, 0, 0)), msgs.ResultOperationFailed, "moves by itself")
	expect(move("a/box", pose(-3, 0, 0)), msgs.ResultOK, "")
	sim.Call(http.MethodPut, "/api/v1/robots/tb/command", `{"linear": 0.09}`, nil)
	sim.Call(http.MethodPost, "/api/v1/time/step", `{"ticks": 20}`, nil)
	if state := s.getEntityState(&msgs.GetEntityStateRequest{Entity: "tb"}).State; math.Abs(state.Twist.Linear.Y-0.09) > 1e-9 || state.Pose.Position.Y != sim.Robots()[0].Y {
		t.Errorf("state %+v", state)
	}

	moving := sim.Robots()[0]
	expect(s.setEntityState(&msgs.SetEntityStateRequest{Entity: "tb"}).Result, msgs.ResultOperationFailed, "nothing to set")
	expect(s.setEntityState(&msgs.SetEntityStateRequest{Entity: "tb", State: msgs.EntityState{Pose: pose(5, 5, 0)}, SetTwist: true}).Result, msgs.ResultOK, "")
	sim.Call(http.MethodPost, "/api/v1/time/step", `{"ticks": 20}`, nil)
	if state := s.getEntityState(&msgs.GetEntityStateRequest{Entity: "tb"}).State; state.Twist != (msgs.Twist{}) || math.Hypot(state.Pose.Position.X-moving.X, state.Pose.Position.Y-moving.Y) > 0.02 {
		t.Errorf("told only to stop at %v, %v, it is %+v", moving.X, moving.Y, state)
	}

	sphere := func(x, z, radius float64) msgs.Bounds {
		return msgs.Bounds{Kind: msgs.BoundsTypeSphere, Points: []msgs.Vector3{{X: x, Z: z}, {X: radius}}}
	}
	for want, filters := range map[string]msgs.EntityFilters{
		"tb tb_2 person_1 a/box": {},
		"tb_2 person_1":          {Filter: "_[0-9]$"},
		"person_1":               {Categories: []msgs.EntityCategory{{Category: msgs.EntityCategoryHuman}}},
		"tb":                     {Bounds: sphere(0.6, 0, 0.5)},
		"":                       {Bounds: sphere(0, 1, 0.5)},
		"a/box":                  {Bounds: msgs.Bounds{Kind: msgs.BoundsTypeBox, Points: []msgs.Vector3{{X: 9, Y: 1, Z: 3}, {X: -9, Y: -1, Z: 1.8}}}},
	} {
		if got := s.getEntities(&msgs.GetEntitiesRequest{Filters: filters}).Entities; !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("%+v finds %v, want %s", filters, got, want)
		}
	}
	expect(s.delete(&msgs.DeleteEntityRequest{Entity: "a/box"}).Result, msgs.ResultOK, "")
	expect(s.delete(&msgs.DeleteEntityRequest{Entity: "a/box"}).Result, msgs.ResultNotFound, "")
}

func TestTime(t *testing.T) {
	s, sim, expect := start(t)
	enter := func(state uint8) msgs.Result {
		return s.setState(&msgs.SetSimulationStateRequest{State: msgs.SimulationState{State: state}}).Result
	}
	check := func(state uint8, time float64, robots int) {
		t.Helper()
		var now status
		sim.Call(http.MethodGet, "/api/v1/status", nil, &now)
		if got := s.getState(nil).State.State; got != state || now.Time != time || len(sim.Robots()) != robots {
			t.Errorf("state %d at %v s with %d robots; want %d, %v, %d", got, now.Time, len(sim.Robots()), state, time, robots)
		}
	}
	expect(s.step(&msgs.StepSimulationRequest{Steps: 1}).Result, msgs.ResultOperationFailed, "pause it first")
	expect(enter(msgs.SimulationStatePlaying), msgs.SetSimulationStateResponseAlreadyInTargetState, "")
	expect(enter(msgs.SimulationStateQuitting), msgs.ResultFeatureUnsupported, "")
	expect(enter(msgs.SimulationStateStopped), msgs.ResultOK, "")
	check(msgs.SimulationStateStopped, 0, 0)

	expect(s.spawn(spawnRequest("r", "default", 0)).Result, msgs.ResultOK, "")
	expect(s.step(&msgs.StepSimulationRequest{Steps: 30}).Result, msgs.ResultOK, "")
	expect(s.reset(&msgs.ResetSimulationRequest{Scope: msgs.ResetSimulationRequestScopeState}).Result, msgs.ResultOK, "")
	check(msgs.SimulationStatePaused, 0.3, 1)
	expect(s.reset(&msgs.ResetSimulationRequest{}).Result, msgs.ResultOK, "")
	check(msgs.SimulationStatePaused, 0, 0)
}
