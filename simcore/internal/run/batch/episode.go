package batch

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	simproto "paddock/proto"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/rng"
	"paddock/simcore/internal/sim/sensor"
	"paddock/simcore/internal/sim/world"
)

// startTries is how many starts are drawn before giving up. From the middle of a small map, no goal may be far enough.
const startTries = 100

// What a robot's reset draws from its seed.
const (
	drawNoise = iota
	drawStart
	drawGoal
	drawSlip
	drawDelay
)

func (b *batch) resetWorld(ctx context.Context, w *instance, reset *simproto.ResetWorld) error {
	restart := world.Restart{Seed: reset.Seed, Crowd: b.people}
	if reset.Start != nil {
		restart.KeepClear = []world.Place{{Pose: poseOf(reset.Start)}}
	} else if place, found := w.Setup().Place(b.request.Spawn); found {
		restart.KeepClear = []world.Place{place}
	}
	if err := w.Apply(world.Input{Restart: &restart}); err != nil {
		return err
	}
	clear(w.agents)
	for i := range w.agents {
		if err := b.resetRobot(w, i, reset); err != nil {
			return err
		}
	}
	// The fleet comes last, so that it takes neither the learner's ids nor its starts.
	return b.server.options.Fleet.AddToEpisode(ctx, w.World, reset.Seed)
}

func (b *batch) resetRobot(w *instance, index int, reset *simproto.ResetWorld) (err error) {
	name := "robot_" + strconv.Itoa(index)
	for try := range uint64(startTries) {
		err = b.replaceRobot(w, index, name, reset, rng.NewKey(reset.Seed, name).With(try))
		if !errors.Is(err, world.ErrBlocked) || reset.Start != nil {
			break
		}
	}
	return err
}

// replaceRobot makes a new robot, so that none of the old one's state is left over.
func (b *batch) replaceRobot(w *instance, index int, name string, reset *simproto.ResetWorld, key rng.Key) (err error) {
	a, id := &w.agents[index], int32(index+1)
	if a.Robot != nil {
		if err := w.Apply(world.Input{RemoveRobot: &world.RemoveRobot{Robot: id}}); err != nil {
			return err
		}
	}
	*a = agent{due: ^sensor.Set(0)}

	var start geom.Pose
	if reset.Start != nil {
		start = poseOf(reset.Start)
	} else if start, err = w.DrawStart(b.model.Name, b.request.Spawn, key.With(drawStart)); err != nil {
		return err
	}
	add := world.AddRobot{Name: name, Model: b.model.Name, Pose: &start, PreferredID: id, Aligned: true, Seed: new(uint64(key.With(drawNoise)))}
	if a.Robot, err = w.AddRobot(add); err != nil {
		return err
	}
	if b.request.Slip != nil || b.request.Delay != nil {
		faults := world.Faults{Slip: draw(b.request.Slip, key.With(drawSlip)), Delay: draw(b.request.Delay, key.With(drawDelay))}
		if err := w.Apply(world.Input{SetFaults: &world.SetFaults{Robot: id, Faults: faults}}); err != nil {
			return err
		}
	}
	return b.giveGoal(w, a, reset.Goal, key.With(drawGoal))
}

func (b *batch) giveGoal(w *instance, a *agent, given *simproto.Point, key rng.Key) (err error) {
	var goal geom.Pose
	switch distance := b.request.GoalDistance; {
	case given != nil:
		goal = geom.Pose{X: given.X, Y: given.Y, Level: a.Pose.Level}
		err = w.CheckGoal(a.Robot, goal, b.tolerance, a.Pose)
	case distance != nil:
		goal, err = w.DrawGoal(a.Robot, distance.Low, distance.High, b.tolerance, key)
	default:
		return nil
	}
	if err != nil {
		return fmt.Errorf("%s: %w", a.Name, err)
	}
	a.goal = &goal
	return w.Apply(world.Input{SetGoal: &world.SetGoal{Robot: a.ID, Pose: a.goal, Tolerance: b.tolerance}})
}

func poseOf(p *simproto.Pose) geom.Pose {
	return geom.Pose{X: p.X, Y: p.Y, Theta: p.Theta, Level: int(p.Level)}
}

func draw(interval *simproto.Interval, key rng.Key) float64 {
	return interval.GetLow() + geom.Mul(interval.GetHigh()-interval.GetLow(), key.Uniform())
}
