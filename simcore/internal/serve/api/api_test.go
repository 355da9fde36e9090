package api

import (
	"math"
	"strings"
	"testing"

	"paddock/internal/testenv"
	simproto "paddock/proto"
	"paddock/simcore/internal/serve/servetest"
	"paddock/simcore/internal/sim/geom"
)

func TestPauseStepSpeedAndReset(t *testing.T) {
	c := start(t)
	paused := call[statusJSON](c, "PATCH", "/api/v1/time", `{"paused": true, "speed": "max"}`)
	call[robotJSON](c, "POST", "/api/v1/robots", `{"name": "r", "x": 0, "y": 0}`)
	call[robotJSON](c, "PUT", "/api/v1/robots/r/command", `{"linear": 1}`)
	stepped := call[statusJSON](c, "POST", "/api/v1/time/step", `{"ticks": 40}`)
	if math.Abs(stepped.Time-paused.Time-0.4) > 1e-9 || !stepped.Paused || stepped.Speed != "max" || math.Abs(c.robots()[0].X-0.2) > 1e-9 {
		t.Errorf("from %+v to %+v, with the robot at %v", paused, stepped, c.robots()[0].Pose)
	}
	if reset := call[statusJSON](c, "POST", "/api/v1/reset", ""); reset.Time != stepped.Time || reset.RunID != stepped.RunID || c.robots()[0].X != 0 {
		t.Errorf("after a reset: %+v", reset)
	}

	socket, _ := c.Bare("name=connected")
	if reset := call[statusJSON](c, "POST", "/api/v1/reset", `{"time": true}`); reset.Time != 0 || reset.RunID == stepped.RunID {
		t.Errorf("after a reset of time: %+v", reset)
	}
	if reason := servetest.CloseReason(socket); !strings.Contains(reason, "time was reset") {
		t.Errorf("closed with %q", reason)
	}
	call[statusJSON](c, "PATCH", "/api/v1/time", `{"paused": false, "speed": 50}`)
	testenv.Eventually(t, "time to run", func() bool { return c.now().Time > 1 })
}

func TestControllersHearWhatHappensToTheirRobots(t *testing.T) {
	c := start(t)
	call[robotJSON](c, "POST", "/api/v1/robots", `{"name": "a/b é", "x": 1, "y": 1}`)
	const robot = "/api/v1/robots/a%2Fb%20%C3%A9"
	call[robotJSON](c, "PUT", robot+"/goal", `{"place": "dock"}`)
	conn := c.Dial("")
	c.Join(conn, &simproto.Join{Name: "a/b é"})
	if goal := await(c, conn, (*simproto.ServerMessage).GetGoal); goal.Pose.X != -3 || goal.Pose.Theta != 1 {
		t.Errorf("goal %v", goal)
	}
	moved := call[robotJSON](c, "PUT", robot+"/pose", `{"x": 2, "y": 3, "secret": true}`)
	if told := await(c, conn, (*simproto.ServerMessage).GetMoved); told.Pose.Y != 3 || !told.Secret || moved.Odom != (geom.Pose{X: 1, Y: 1}) {
		t.Errorf("told %v; the robot is %+v", told, moved)
	}
	call[any](c, "DELETE", "/api/v1/robots/1", "")
	if left := await(c, conn, (*simproto.ServerMessage).GetLeft); left.RobotId != 1 || len(c.robots()) != 0 {
		t.Errorf("left %v", left)
	}
}

func TestBoxesAreAddedMovedAndRemoved(t *testing.T) {
	c := start(t)
	call[thingJSON](c, "PUT", "/api/v1/things/crate", `{"x": 1, "y": 1, "theta": 0.5, "size": [1, 2, 3]}`)
	if box := call[thingJSON](c, "PUT", "/api/v1/things/crate", `{"x": 2, "y": 2}`); box.Pose != (geom.Pose{X: 2, Y: 2, Theta: 0.5}) || box.Body.Height != 3 {
		t.Errorf("moved to %+v", box)
	}
	call[any](c, "DELETE", "/api/v1/things/crate", "")
	if _, list := c.Try("GET", "/api/v1/things", ""); list != "[]\n" {
		t.Errorf("things: %s", list)
	}
}

func TestMapFiles(t *testing.T) {
	c := start(t)
	_, description := c.Try("GET", "/api/v1/map.yaml", "")
	_, image := c.Try("GET", "/api/v1/map.pgm?layer=lidar&model=low", "")
	if !strings.Contains(description, "image: map.pgm") || !strings.Contains(description, "free_thresh: 0.196") || !strings.HasPrefix(image, "P5") {
		t.Errorf("%s\n%.20q", description, image)
	}
}

func TestAPIRefusals(t *testing.T) {
	c := start(t)
	call[robotJSON](c, "POST", "/api/v1/robots", `{"x": 0, "y": 0}`)
	for _, test := range []struct {
		method, path, body string
		status             int
		says               string
	}{
		{"GET", "robots/nobody", "", 404, "no robot with the id or name"},
		{"PUT", "robots/1/pose", `{"x": 5, "y": 0}`, 409, "overlap a wall"},
		{"PUT", "robots/1/pose", `{"x": 1}`, 400, "give x and y"},
		{"PUT", "robots/1/pose", `{"x": "one", "y": 0}`, 400, "has a string at"},
		{"PUT", "robots/1/goal", `{"place": "attic"}`, 404, "no place named"},
		{"PUT", "robots/1/command", `{"speed": 1}`, 400, "unknown field"},
		{"PUT", "robots/1/faults", `{"slip": 2}`, 400, "from 0 to 1"},
		{"PUT", "things/box", `{"x": 0, "y": 0}`, 409, "would overlap robot"},
		{"PUT", "things/box", `{"x": 3, "y": 0, "size": [1, 1]}`, 400, "size must be"},
		{"PUT", "things/gate/door", `{"open": true}`, 404, "no door named"},
		{"PATCH", "time", `{"speed": -1}`, 400, "is not a speed"},
		{"POST", "time/step", `{"ticks": 0}`, 400, "must be from 1"},
		{"POST", "reset", `{} {}`, 400, "more after"},
		{"GET", "map.pgm?layer=roof", "", 400, "choose body or lidar"},
	} {
		if status, answer := c.Try(test.method, "/api/v1/"+test.path, test.body); status != test.status || !strings.Contains(answer, test.says) {
			t.Errorf("%s %s %s: %d %s", test.method, test.path, test.body, status, answer)
		}
	}
}

func TestACommandOverrulesARobotThatDrivesItself(t *testing.T) {
	c := start(t)
	call[statusJSON](c, "PATCH", "/api/v1/time", `{"paused": true}`)
	if robot := call[robotJSON](c, "POST", "/api/v1/robots", `{"name": "r", "wanders": true}`); robot.Overruled {
		t.Error("it is overruled from the start")
	}
	if robot := call[robotJSON](c, "PUT", "/api/v1/robots/r/command", `{"angular": 1}`); !robot.Overruled {
		t.Error("a command does not overrule it")
	}
	call[statusJSON](c, "POST", "/api/v1/time/step", `{"ticks": 200}`)
	if c.robots()[0].Overruled {
		t.Error("it is still overruled after the command has timed out")
	}
}
