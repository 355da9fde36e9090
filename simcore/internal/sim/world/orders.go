package world

import (
	"fmt"
	"regexp"
	"slices"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/order"
	"paddock/simcore/internal/sim/pilot"
)

// liftCallRange (m) is how near to a lift's cabin a guided vehicle comes before it calls.
const liftCallRange = 2

// serialNumber matches the names that the standard allows a vehicle.
var serialNumber = regexp.MustCompile(`^[A-Za-z0-9_.:-]+$`)

// GiveOrder hands a guided vehicle an order or an update. A refusal is [order.ErrRepeat] or an [*order.Rejection].
type GiveOrder struct {
	Robot int32       `json:"robot"`
	Order order.Order `json:"order"`
}

// Act hands a guided vehicle instant actions. One that fails says so in its state.
type Act struct {
	Robot   int32          `json:"robot"`
	Actions []order.Action `json:"actions"`
}

// Guided reports whether the robot goes only where a fleet manager's orders lead.
func (r *Robot) Guided() bool { return r.PilotName == pilot.GuidedName }

// Vehicle returns a guided robot's memory, which the caller must not change.
func (r *Robot) Vehicle() *pilot.GuidedMemory {
	if r.Pilot.Guided == nil {
		return &pilot.GuidedMemory{}
	}
	return r.Pilot.Guided
}

func (w *World) withVehicle(id int32, do func(*Robot, *pilot.GuidedMemory) error) error {
	return w.withRobot(id, func(r *Robot) error {
		if !r.Guided() {
			return fmt.Errorf("robot %q takes no orders", r.Name)
		}
		g := r.Vehicle()
		err := do(r, g)
		if err == nil {
			r.Pilot.Guided = g
		}
		return err
	})
}

func (g *GiveOrder) apply(r *Robot, v *pilot.GuidedMemory) error {
	if r.Pilot.Yield > 0 {
		return order.Reject(order.OrderError, "the vehicle is being driven by hand")
	}
	m := r.Model()
	return v.Accept(&g.Order, order.Body{Pose: pilot.ControlPoint(r.Pose, &m.Drive), Drive: &m.Drive, Height: m.Body.Height})
}

func (w *World) act(request *Act) error {
	return w.withVehicle(request.Robot, func(r *Robot, g *pilot.GuidedMemory) error {
		for _, action := range request.Actions {
			g.Do(action, r.atRest(), func(a *order.Action) error { return w.carryOut(r, g, a) })
			if done := &g.Actions[len(g.Actions)-1]; done.Error == order.InstantActionError {
				w.noteFailure(r, &action, done.Result)
			}
		}
		return nil
	})
}

func (w *World) noteFailure(r *Robot, a *order.Action, reason string) {
	w.NoteError(r, fmt.Sprintf("its %.40q action %.40q failed: %s", a.Type, a.ID, reason))
}

// NoteError tells OnError, and changes nothing.
func (w *World) NoteError(r *Robot, reason string) {
	if w.OnError != nil {
		w.OnError(r, reason)
	}
}

// carryOut does what an action does in the world.
func (w *World) carryOut(r *Robot, g *pilot.GuidedMemory, a *order.Action) error {
	switch a.Type {
	case order.Pick:
		return w.pick(r, Pick{Name: a.Load, Type: a.LoadType})
	case order.Drop:
		if t := r.Load(); t != nil && (a.Load != "" && a.Load != t.Name || a.LoadType != "" && a.LoadType != t.LoadType()) {
			return fmt.Errorf("the vehicle's load is %q, of type %q", t.Name, t.LoadType())
		}
		return w.drop(r)
	case order.StartCharging:
		if g.Charging = w.DockOf(r) != nil; !g.Charging {
			return Refuse(ErrBlocked, "the vehicle stands on no dock, or faces the wrong way on it")
		}
	case order.StopCharging:
		g.Charging = false
	case order.InitPosition:
		pose, at := a.Pose, a.Pose.Apply(r.Model().Drive.Centre.Scale(-1))
		pose.X, pose.Y = at.X, at.Y
		if err := w.move(r, Move{Pose: pose}); err != nil {
			return err
		}
		g.Last, g.Abandoned = order.Step{ID: a.Node}, true
	}
	return nil
}

// tendVehicles does, before robots move, all for guided vehicles that a pilot cannot: it runs their actions, calls
// lifts and tells OnReport.
func (w *World) tendVehicles() {
	w.longestStop = 0
	for _, r := range w.guided {
		r.stopping = geom.Vec2{}
		if velocity := r.Velocity().Planar(); velocity != (geom.Vec2{}) {
			r.stopping = velocity.Rotate(geom.SinCos(r.Pose.Theta)).Scale(velocity.Len() / r.compiled.model.Drive.Deceleration())
			w.longestStop = max(w.longestStop, r.stopping.Len())
		}
		if (w.tick+int64(r.ID))%pilot.GuidedTicks == 0 {
			w.tend(r)
		}
	}
}

func (w *World) tend(r *Robot) {
	g := r.Vehicle()
	r.Pilot.Guided = g
	if r.Pilot.Yield > 0 {
		if g.Waits, g.Violation, g.BaseLow = (pilot.Wait{}), false, false; g.HasOrder() {
			g.Abandon("the vehicle was driven by hand", true)
		}
	}
	effect := func(a *order.Action) error {
		err := w.carryOut(r, g, a)
		if err != nil {
			w.noteFailure(r, a, err.Error())
		}
		return err
	}
	if g.Work(pilot.GuidedTicks*dt, r.atRest(), effect) {
		r.OrdersDone++
	}
	if g.Charging && w.DockOf(r) == nil {
		g.Charging, g.Changed = false, true
	}
	if g.Lift = ""; len(w.lifts) > 0 && len(g.Track) > 0 && !g.Held && !g.Paused {
		w.useLift(r, g)
	}
	if signals := r.Signals(); signals != g.Signals || g.Changed {
		if signals.Lost && !g.Signals.Lost {
			w.NoteError(r, "it cannot go on: "+g.Lost)
		}
		g.Signals, g.Changed = signals, false
		if w.OnReport != nil {
			w.OnReport(r)
		}
	}
}

// Signals returns a guided vehicle's as they are now.
func (r *Robot) Signals() pilot.Signals {
	g := r.Vehicle()
	return pilot.Signals{
		Driving: !r.atRest(), Manual: r.Pilot.Yield > 0, Contact: r.Contact, Flat: r.Drained >= 1, Blind: r.Faults.LidarOff,
		Laden: r.burden != nil, Violation: g.Violation, BaseLow: g.BaseLow, Lost: g.Lost != "", Collisions: r.Collisions,
	}
}

// useLift calls the lift that a vehicle is in or is about to enter.
func (w *World) useLift(r *Robot, g *pilot.GuidedMemory) {
	next, level := &g.Track[0], r.Pose.Level
	l := w.liftAt(r.Pose.Position(), level)
	if l != nil && next.Level != level && slices.Contains(l.Levels, next.Level) && (next.Length == 0 || !l.holds(next.At)) {
		g.Lift, level = l.Name, next.Level
	} else if l == nil {
		l = w.liftAt(next.At, level)
	}
	if l != nil && (l.Moving || l.Level != level) && r.collider.within(l.Pose.Position(), geom.Mul(l.Length, 0.5)+liftCallRange) {
		_ = (&CallLift{Level: level}).apply(l) // it serves that level
	}
}
