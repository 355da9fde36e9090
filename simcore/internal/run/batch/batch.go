// Package batch runs many independent worlds on one site for a learner, which steps them all with
// one request. proto/worlds.proto describes the exchanges.
package batch

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	simproto "paddock/proto"
	"paddock/simcore/internal/run/record"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/sensor"
	"paddock/simcore/internal/sim/world"
)

// commandBytes is the size of one robot's command.
const commandBytes = 3 * 4

// batch is one connection's worlds.
type batch struct {
	server *Server
	config
	worlds  []instance
	workers []worker
	// readings lie within the encoded reply. They last from step to step, since a sensor's row holds until it is due again.
	reply, readings []byte
	states          []simproto.RobotState
}

// instance is one of the worlds.
type instance struct {
	*world.World
	first    int // the row of its first robot
	agents   []agent
	resets   []*simproto.ResetWorld // of the present request
	err      error                  // of its latest reset; it stands still until one succeeds
	recorder *record.Fleet
}

// agent is a robot in its episode.
type agent struct {
	*world.Robot
	// goal outlasts the world's own, which ends once the robot rests there.
	goal    *geom.Pose
	due     sensor.Set
	touched bool
}

// worker is one thread's scratch space.
type worker struct {
	*world.Runner
	packet   []byte
	shot     sensor.Shot
	renderer sensor.Renderer
}

// start makes the worlds, each at the start of the episode that has its index as the seed.
func (b *batch) start(ctx context.Context) error {
	b.worlds, b.states = make([]instance, b.count), make([]simproto.RobotState, b.count*b.robots)
	b.reply, b.readings = b.newReply()
	for range min(b.server.threads, b.count) {
		b.workers = append(b.workers, worker{Runner: world.NewRunner(b.server.base)})
	}
	first := &simproto.StepWorlds{}
	for i := range b.worlds {
		b.worlds[i] = instance{World: b.server.base.Fork(), first: i * b.robots, agents: make([]agent, b.robots)}
		first.Resets = append(first.Resets, &simproto.ResetWorld{World: uint32(i), Seed: uint64(i)})
	}
	// One world goes first, so that what none can do is refused at once.
	if err := b.step(ctx, &simproto.StepWorlds{Resets: first.Resets[:1]}); err != nil {
		return err
	}
	return b.step(ctx, first)
}

// step carries out a request, and leaves the outcome in b.readings. A malformed one changes nothing.
func (b *batch) step(ctx context.Context, request *simproto.StepWorlds) error {
	if err := cmp.Or(b.checkCommands(request.Commands), b.checkResets(request.Resets)); err != nil {
		return err
	}
	for _, reset := range request.Resets {
		w := &b.worlds[reset.World]
		w.resets = append(w.resets, reset)
	}
	b.each(ctx, func(k *worker, w *instance) { b.stepWorld(ctx, k, w, request.Commands) })
	for i := range b.worlds {
		if err := b.worlds[i].err; err != nil {
			return fmt.Errorf("the latest reset of world %d failed: %w", i, err)
		}
	}
	return ctx.Err()
}

// each runs job for every world, on all threads. They take a few worlds at a time, so that all end together.
func (b *batch) each(ctx context.Context, job func(*worker, *instance)) {
	var next atomic.Int64
	chunk := min(len(b.worlds)/(16*len(b.workers))+1, 16)
	work := func(k *worker) {
		for to := int(next.Add(int64(chunk))); to-chunk < len(b.worlds) && ctx.Err() == nil; to = int(next.Add(int64(chunk))) {
			for i := to - chunk; i < min(to, len(b.worlds)); i++ {
				job(k, &b.worlds[i])
			}
		}
	}
	var others sync.WaitGroup
	for i := 1; i < len(b.workers); i++ {
		others.Go(func() { work(&b.workers[i]) })
	}
	work(&b.workers[0])
	others.Wait()
}

func (b *batch) stepWorld(ctx context.Context, k *worker, w *instance, commands []byte) {
	resets := w.resets
	w.resets = nil
	restarts := slices.ContainsFunc(resets, func(reset *simproto.ResetWorld) bool { return reset.Robot == nil })
	advances := len(commands) > 0 && !restarts && w.err == nil
	if advances {
		b.advance(ctx, k, w, commands[w.first*commandBytes:])
	}
	for _, reset := range resets {
		if reset.Robot == nil {
			w.err = b.resetWorld(ctx, w, reset)
		} else if w.err == nil {
			w.err = b.resetRobot(w, int(*reset.Robot), reset)
		}
	}
	if w.err != nil || !advances && len(resets) == 0 {
		return
	}
	if len(resets) > 0 {
		b.server.show(ctx, w)
	}
	for i := range w.agents {
		b.read(k, w, i)
	}
}

// advance takes a world through the ticks of one step.
func (b *batch) advance(ctx context.Context, k *worker, w *instance, commands []byte) {
	for i := range w.agents {
		w.agents[i].touched = false
	}
	for tick := range b.ticks {
		if tick%b.commandTicks == 0 {
			for i := range w.agents {
				_ = w.Drive(w.agents[i].Robot, commandOf(commands, i)) // checkCommands has found it finite
			}
		}
		k.Step(w.World)
		for i := range w.agents {
			a := &w.agents[i]
			a.due, a.touched = a.due|a.Fired&^b.sweeping, a.touched || a.Contact
			if b.sweeping != 0 {
				b.sweep(k, w, i)
			}
		}
		b.server.show(ctx, w)
	}
}

func commandOf(commands []byte, robot int) geom.Twist {
	at := func(i int) float64 {
		return float64(math.Float32frombits(binary.LittleEndian.Uint32(commands[robot*commandBytes+4*i:])))
	}
	return geom.Twist{Linear: at(0), Angular: at(1), Lateral: at(2)}
}

func (b *batch) checkCommands(commands []byte) error {
	if len(commands) != 0 && len(commands) != commandBytes*len(b.states) {
		return fmt.Errorf("the commands have %d bytes, but %d robots need %d: give three float32 for each", len(commands), len(b.states), commandBytes*len(b.states))
	}
	for i := range len(commands) / commandBytes {
		if c := commandOf(commands, i); !geom.Finite(c.Linear, c.Angular, c.Lateral) {
			return fmt.Errorf("world %d, robot %d: %w", i/b.robots, i%b.robots, world.ErrBadCommand)
		}
	}
	return nil
}

func (b *batch) checkResets(resets []*simproto.ResetWorld) error {
	if most := b.count + len(b.states); len(resets) > most {
		return world.Refuse(world.ErrLimit, "there are %d resets, but only %d worlds and robots", len(resets), most)
	}
	for _, reset := range resets {
		if _, err := b.world(reset.World); err != nil {
			return err
		}
		if reset.GetRobot() >= uint32(b.robots) {
			return fmt.Errorf("there is no robot %d: each world has %d, counted from 0", reset.GetRobot(), b.robots)
		}
		if reset.Robot == nil && b.robots > 1 && (reset.Start != nil || reset.Goal != nil) {
			return errors.New("a start or a goal is for one robot: say which")
		}
	}
	return nil
}

func (b *batch) world(index uint32) (*instance, error) {
	if index >= uint32(b.count) {
		return nil, fmt.Errorf("there is no world %d: there are %d, counted from 0", index, b.count)
	}
	return &b.worlds[index], nil
}
