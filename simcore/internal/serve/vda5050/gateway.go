// Package vda5050 shows a world's guided robots to a fleet manager, as vehicles of VDA 5050 on an MQTT broker.
//
// Each vehicle has a connection of its own, since a last will belongs to a connection. The world's goroutine
// only copies a vehicle's state into a bounded queue. Encoding, decoding and all waiting happen on the vehicle's own goroutines.
package vda5050

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/order"
	"paddock/simcore/internal/sim/world"
)

const (
	// pollInterval is how often the world is asked for the messages that fall due by the wall clock.
	pollInterval = 25 * time.Millisecond
	// maxRejections is how many of the latest a vehicle goes on reporting.
	maxRejections = 10
)

// Core runs functions on the world's goroutine.
type Core interface {
	Do(context.Context, func(*world.World) error) error
}

// Gateway connects one world's vehicles to a broker.
type Gateway struct {
	settings
	trouble troubleLog
	links   sync.WaitGroup

	// The rest belongs to the world's goroutine.
	core       Core
	world      *world.World
	site       *site
	vehicles   map[int32]*vehicle
	factsheets map[*model.Model]factsheetJSON
	// leaving has the links of removed robots, which a new robot of the same name must wait for.
	leaving map[string]*link
}

// vehicle is what the gateway knows of a robot that the world does not. It belongs to the world's goroutine.
type vehicle struct {
	*link
	robot *world.Robot
	// rejections and collisions are reported until the next order is accepted. The second is the robot's count at the last one.
	rejections []errorJSON
	collisions int
	// mapID is what the manager calls a world of one level.
	mapID                        string
	nextState, nextVisualization time.Time
}

// New checks the options. It connects to nothing.
func New(options Options) (*Gateway, error) {
	s, err := options.check()
	return &Gateway{settings: s, vehicles: map[int32]*vehicle{}, leaving: map[string]*link{}, factsheets: map[*model.Model]factsheetJSON{}}, err
}

// Run serves every guided robot, later ones too, until ctx ends or the core stops. It tries the broker for as long as
// that takes. Before it returns the vehicles go offline, for which it waits at most a few seconds.
func (g *Gateway) Run(ctx context.Context, core Core) {
	ctx, cancel := context.WithCancel(ctx)
	// The lock lets no link start once the waiting for them has begun.
	var starting sync.Mutex
	add := func(r *world.Robot) {
		starting.Lock()
		defer starting.Unlock()
		if r.Guided() && ctx.Err() == nil {
			g.add(ctx, r)
		}
	}
	err := core.Do(ctx, func(w *world.World) error {
		g.core, g.world, g.site = core, w, newSite(w)
		w.OnReport = func(r *world.Robot) { g.report(g.vehicles[r.ID]) }
		w.Subscribe(func(event world.Event) {
			if v := g.vehicles[event.Robot.ID]; event.Kind == world.Added {
				add(event.Robot)
			} else if v != nil && event.Kind == world.Removed {
				g.remove(v)
			} else if v != nil {
				v.nextState = time.Time{}
			}
		})
		for _, r := range w.Robots() {
			add(r)
		}
		slog.Info("serving VDA 5050", "broker", g.address, "topics", g.Prefix+"/NAME/", "vehicles", len(g.vehicles))
		if len(g.vehicles) == 0 {
			slog.Warn("there is no vehicle yet: add some with --fleet N")
		}
		return nil
	})
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	for err == nil && ctx.Err() == nil {
		<-ticker.C
		err = core.Do(ctx, func(*world.World) error { g.poll(time.Now()); return nil })
	}
	starting.Lock()
	cancel()
	starting.Unlock()
	g.links.Wait()
}

// Online returns how many vehicles are connected to the broker. Any goroutine may call it.
func (g *Gateway) Online() int {
	g.trouble.mu.Lock()
	defer g.trouble.mu.Unlock()
	return g.trouble.connected
}

func (g *Gateway) add(ctx context.Context, r *world.Robot) {
	ctx, cancel := context.WithCancel(ctx)
	v := &vehicle{robot: r, collisions: r.Collisions, link: newLink(&g.settings, r.Name, &g.trouble, cancel)}
	v.factsheet = g.factsheet(r.Model())
	v.receive = func(topic string, payload []byte) { g.receive(ctx, v, topic, payload) }
	g.vehicles[r.ID] = v
	before := g.leaving[r.Name]
	g.links.Go(func() {
		defer close(v.done)
		if before != nil {
			<-before.done
		}
		v.run(ctx)
	})
}

func (g *Gateway) remove(v *vehicle) {
	delete(g.vehicles, v.robot.ID)
	g.leaving[v.name] = v.link
	v.stop()
}

// poll sends what has fallen due by the wall clock, which goes on while the world is paused.
func (g *Gateway) poll(now time.Time) {
	for _, v := range g.vehicles {
		if !v.online.Load() {
			continue
		}
		if v.fresh.Swap(false) || now.After(v.nextState) {
			v.nextState = g.nextSlot(v, now, g.StateInterval)
			g.report(v)
		}
		if g.VisualizationInterval > 0 && now.After(v.nextVisualization) {
			v.nextVisualization = g.nextSlot(v, now, g.VisualizationInterval)
			v.send(visualizationTopic, &visualizationJSON{motionJSON: g.motion(v)})
		}
	}
	for name, l := range g.leaving {
		select {
		case <-l.done:
			delete(g.leaving, name)
		default:
		}
	}
}

// nextSlot spreads the vehicles' messages over an interval.
func (g *Gateway) nextSlot(v *vehicle, now time.Time, interval time.Duration) time.Time {
	const slots = 64
	phase := interval * time.Duration(v.robot.ID%slots) / slots
	return now.Add(interval - (time.Duration(now.UnixNano())+phase)%interval)
}

// report sends a vehicle's state, if there is such a vehicle and it is connected.
func (g *Gateway) report(v *vehicle) {
	if v != nil && v.online.Load() {
		v.send(stateTopic, g.state(v))
	}
}

// receive runs on the connection's reader, so each vehicle has at most one message on its way into the world.
func (g *Gateway) receive(ctx context.Context, v *vehicle, topic string, payload []byte) {
	to := recipient{g.site, g.manufacturer, v.name}
	var (
		input world.Input
		about received
		err   error
	)
	if topic == orderTopic {
		input.GiveOrder = &world.GiveOrder{}
		input.GiveOrder.Order, about, err = to.decodeOrder(payload)
	} else {
		input.Act = &world.Act{}
		input.Act.Actions, about, err = to.decodeInstantActions(payload)
	}
	_ = g.core.Do(ctx, func(*world.World) error { // it fails only when the core or the vehicle is stopping
		if g.vehicles[v.robot.ID] == v {
			g.apply(v, input, about, err)
			g.report(v)
		}
		return nil
	})
}

func (g *Gateway) apply(v *vehicle, input world.Input, about received, err error) {
	topic := orderTopic
	if input.Act != nil {
		topic, input.Act.Robot = instantActionsTopic, v.robot.ID
	} else {
		input.GiveOrder.Robot = v.robot.ID
	}
	if err == nil {
		err = g.world.Apply(input)
	}
	switch {
	case errors.Is(err, order.ErrRepeat):
		return
	case err != nil:
		v.reject(topic, about, err)
		g.world.NoteError(v.robot, fmt.Sprintf("it rejected a message on %s: %v", topic, err))
		return
	case input.GiveOrder != nil:
		v.rejections, v.collisions = nil, v.robot.Collisions
	case slices.ContainsFunc(input.Act.Actions, func(a order.Action) bool { return a.Type == order.FactsheetRequest }):
		v.send(factsheetTopic, new(v.factsheet))
	}
	if about.mapID != "" {
		v.mapID = about.mapID
	}
}

func (v *vehicle) reject(topic string, about received, err error) {
	rejection, ok := errors.AsType[*order.Rejection](err)
	if !ok {
		rejection = order.Reject(order.OrderError, "%v", err)
	}
	e := newError(rejection.Type, warning, rejection.Reason, "topic", topic)
	if about.headerID != nil {
		e.refer("headerId", about.headerID.String())
	}
	if about.orderID != nil {
		e.refer("orderId", *about.orderID)
	}
	if about.update != nil {
		e.refer("orderUpdateId", about.update.String())
	}
	if rejection.Key != "" {
		e.refer(rejection.Key, rejection.Value)
	}
	v.rejections = append(v.rejections[max(0, len(v.rejections)+1-maxRejections):], e)
}
