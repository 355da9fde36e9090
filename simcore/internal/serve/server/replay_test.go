package server

import (
	"context"
	"errors"
	"testing"
	"time"

	"paddock/simcore/internal/serve/clock"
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

func (p *keyframePlayer) World() *world.World   { return p.world }
func (p *keyframePlayer) State() timeapi.Replay { return timeapi.Replay{Duration: 1} }
func (p *keyframePlayer) Advance() error        { return nil }
func (p *keyframePlayer) Ended() bool           { return true }

func (p *keyframePlayer) MoveTo(time.Duration) error {
	err := p.world.Restore(p.keyframe)
	for _, input := range p.inputs {
		err = errors.Join(err, p.world.Apply(input))
	}
	return err
}

func TestASeekPassesEventsOfRobotsThatWereNotThereBefore(t *testing.T) {
	earlier := newWorld(t)
	for range 2 {
		must(t, earlier.Apply(world.Input{AddRobot: &world.AddRobot{}}))
	}
	player := &keyframePlayer{world: newWorld(t), keyframe: earlier.Snapshot(), inputs: []world.Input{
		{SetGoal: &world.SetGoal{Robot: 1, Pose: &geom.Pose{X: 1}}},
		{RemoveRobot: &world.RemoveRobot{Robot: 2}},
	}}
	c := &core{Server: NewReplay(player, clock.New(1)), t: t, ctx: t.Context()}
	ctx, stop := context.WithCancel(t.Context())
	defer func() { stop(); <-c.stopped }()
	go func() { _ = c.Run(ctx) }()

	call[timeapi.Replay](c, "PUT", "/api/v1/replay", `{"position": 1}`)
	if robots := c.robots(); len(robots) != 1 || robots[0].Goal == nil {
		t.Errorf("after the seek there are %+v, want one robot with a goal", robots)
	}
}
