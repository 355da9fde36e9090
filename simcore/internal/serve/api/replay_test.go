package api

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"paddock/internal/testenv"
	simproto "paddock/proto"
	"paddock/simcore/internal/serve/servetest"
	"paddock/simcore/internal/serve/timeapi"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/world"
)

// keyframePlayer seeks as a recording's player does: to a keyframe, and on through the inputs after it.
type keyframePlayer struct {
	world    *world.World
	keyframe world.Snapshot
	inputs   []world.Input
}

func newKeyframePlayer(t *testing.T) *keyframePlayer {
	w := servetest.NewWorld(t)
	return &keyframePlayer{world: w, keyframe: w.Snapshot()}
}

func (p *keyframePlayer) State() timeapi.Replay {
	marks := []timeapi.Mark{{Kind: timeapi.Collision}, {Kind: timeapi.Call}, {Kind: timeapi.Event}, {Kind: timeapi.Goal}}
	return timeapi.Replay{Duration: 10, Marks: marks}
}

func (p *keyframePlayer) World() *world.World { return p.world }
func (p *keyframePlayer) Advance() error      { return nil }
func (p *keyframePlayer) Ended() bool         { return true }

func (p *keyframePlayer) MoveTo(time.Duration) error {
	err := p.world.Restore(p.keyframe)
	for _, input := range p.inputs {
		err = errors.Join(err, p.world.Apply(input))
	}
	return err
}

func TestASeekPassesEventsOfRobotsThatWereNotThereBefore(t *testing.T) {
	earlier := servetest.NewWorld(t)
	for range 2 {
		must(t, earlier.Apply(world.Input{AddRobot: &world.AddRobot{}}))
	}
	player := &keyframePlayer{world: servetest.NewWorld(t), keyframe: earlier.Snapshot(), inputs: []world.Input{
		{SetGoal: &world.SetGoal{Robot: 1, Pose: &geom.Pose{X: 1}}},
		{RemoveRobot: &world.RemoveRobot{Robot: 2}},
	}}
	c := startReplay(t, player)
	call[timeapi.Replay](c, "PUT", "/api/v1/replay", `{"position": 1}`)
	if robots := c.robots(); len(robots) != 1 || robots[0].Goal == nil {
		t.Errorf("after the seek there are %+v, want one robot with a goal", robots)
	}
}

func TestAReplayRefusesChanges(t *testing.T) {
	replay := startReplay(t, newKeyframePlayer(t))
	for request, want := range map[string]int{
		`POST /api/v1/reset `:                     http.StatusConflict,
		`PUT /api/v1/things/crate {"x":1,"y":1}`:  http.StatusConflict,
		`DELETE /api/v1/robots/1 `:                http.StatusConflict,
		`PATCH /api/v1/time {"paused":true}`:      http.StatusOK,
		`PUT /api/v1/replay {"position":10}`:      http.StatusOK,
		`PUT /api/v1/replay {"position":10.1}`:    http.StatusBadRequest,
		`PUT /api/v1/replay {"position":"start"}`: http.StatusBadRequest,
		`PUT /api/v1/replay `:                     http.StatusBadRequest,
	} {
		parts, answer := strings.SplitN(request, " ", 3), httptest.NewRecorder()
		replay.ServeHTTP(answer, httptest.NewRequest(parts[0], parts[1], strings.NewReader(parts[2])))
		if answer.Code != want {
			t.Errorf("%s: %d %s, want %d", request, answer.Code, answer.Body, want)
		}
	}
}

func TestAReplayHasObserversButNoControllers(t *testing.T) {
	player := newKeyframePlayer(t)
	must(t, player.world.Apply(world.Input{AddRobot: &world.AddRobot{}}))
	c := startReplay(t, player)
	if _, refusal := c.Bare(""); !strings.HasPrefix(refusal, "409") {
		t.Errorf("the bare protocol got %q", refusal)
	}
	conn := c.Dial("")
	if _, err := conn.Join(c.Ctx, &simproto.Join{}); err == nil || !strings.Contains(err.Error(), "plays a recording") {
		t.Errorf("a Join got %v", err)
	}
	must(t, conn.Observe(c.Ctx, &simproto.Observe{Rate: 50}))
	if fleet := await(c, conn, (*simproto.ServerMessage).GetFleet); len(fleet.RobotPoses) != 3 || !c.now().Replay {
		t.Errorf("an observer got %v", fleet)
	}
	must(t, conn.Drive(&simproto.TwistCommand{RobotId: 1, Linear: 1}))
	testenv.Eventually(t, "the command to be refused", func() bool { return c.scrape()["paddock_refused_commands_total"] == 1 })
}
