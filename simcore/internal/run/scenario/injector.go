package scenario

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"paddock/simcore/internal/sim/sensor"
	"paddock/simcore/internal/sim/world"
)

// eventTimeout (s) is how long a box or a kidnapped robot waits for a passer-by to leave its
// place, and how much longer than usual a door may take.
const eventTimeout = 5

// injector makes a scenario's events happen, and reports each that does not happen as written.
type injector struct {
	judge   *judge
	pending []Event    // not yet due, in order of time
	waiting []blocked  // due, but with a passer-by in their place
	active  []*episode // in the order that they began
	// kidnapping is set while an event moves a robot.
	kidnapping bool
}

type blocked struct {
	Event
	cause error
}

// episode is an event that has begun, and that still acts on its robot, door or box.
type episode struct {
	Event
	began, ends float64 // s; it ends at infinity if it is for good
	// moving is set while its door has yet to open or shut.
	moving bool
}

func (e *Event) isDoor() bool  { return e.kind == "open" || e.kind == "shut" }
func (e *Event) isFault() bool { return e.kind == "lidar_off" || e.kind == "delay" || e.kind == "slip" }

func (e *Event) isSensorFault() bool { return e.kind == "fail" || e.kind == "degrade" }

// sameSetting reports whether two events act on the same door, or on the same fault of one robot.
func (e *Event) sameSetting(other *Event) bool {
	return e.target == other.target && (e.kind == other.kind && e.sensor.Sensor == other.sensor.Sensor || e.isDoor() && other.isDoor())
}

// step ends and begins the events that are due.
func (in *injector) step(w *world.World, now float64) {
	for _, e := range in.active {
		in.supervise(w, e, now)
	}
	for i := 0; i < len(in.active); {
		if e := in.active[i]; e.ends > now+halfTick {
			i++
		} else {
			in.active = slices.Delete(in.active, i, i+1)
			in.end(w, e, now)
		}
	}
	waiting := in.waiting
	in.waiting = nil
	for _, event := range waiting {
		in.begin(w, event.Event, now)
	}
	for len(in.pending) > 0 && in.pending[0].At <= now {
		in.begin(w, in.pending[0], now)
		in.pending = in.pending[1:]
	}
}

// halfTick (s) absorbs the rounding in a sum of times.
const halfTick = 0.005

// over reports whether all events have happened, and have had a tick to take effect.
func (in *injector) over(now float64) bool {
	return len(in.pending)+len(in.waiting) == 0 &&
		!slices.ContainsFunc(in.active, func(e *episode) bool { return e.moving || e.began == now || !math.IsInf(e.ends, 1) })
}

func (in *injector) begin(w *world.World, event Event, now float64) {
	e := &episode{Event: event, began: now, ends: math.Inf(1), moving: event.isDoor()}
	if event.For > 0 {
		e.ends = now + event.For
	}
	var err error
	switch event.kind {
	case "kidnap":
		in.kidnapping = true
		err = onRobot(w, event.target, func(r *world.Robot) world.Input {
			return world.Input{Move: &world.Move{Robot: r.ID, Pose: event.to, Secret: true}}
		})
		in.kidnapping = false
	case "charge":
		err = onRobot(w, event.target, func(r *world.Robot) world.Input {
			return world.Input{SetCharge: &world.SetCharge{Robot: r.ID, Charge: event.level}}
		})
	case "call":
		err = w.Apply(world.Input{CallLift: &world.CallLift{Name: event.target, Level: event.storey}})
	case "block":
		err = w.Apply(world.Input{PutBox: event.box})
		if err == nil {
			in.active = append(in.active, e)
		}
	default:
		in.supersede(w, e, now)
		in.active = append(in.active, e)
		err = in.applySetting(w, &event)
	}
	switch late := now - event.At; {
	case errors.Is(err, world.ErrPasserBy) && late < eventTimeout:
		in.waiting = append(in.waiting, blocked{event, err})
	case err != nil:
		in.fail(&event, err.Error())
	case late > 3*halfTick:
		in.judge.note(event.robot(), event.Label, fmt.Sprintf("happened %.2f s late, once a passer-by had left its place", late))
		fallthrough
	default:
		in.judge.label("event", event.describe())
		if slices.ContainsFunc(in.judge.tracks, func(t *track) bool { return t.Name == event.robot() && t.done() }) {
			in.judge.note(event.robot(), event.Label, "happened after the robot had reached its last goal")
		}
	}
}

// supersede retires what a new event takes the place of: a door stops heading for the
// older event's position, and one event that is for good replaces another.
func (in *injector) supersede(w *world.World, next *episode, now float64) {
	for _, e := range in.active {
		if e.moving && e.sameSetting(&next.Event) {
			in.leaveDoor(w, e, now)
		}
	}
	if next.For == 0 {
		in.active = slices.DeleteFunc(in.active, func(e *episode) bool { return e.For == 0 && e.sameSetting(&next.Event) })
	}
}

func (in *injector) end(w *world.World, e *episode, now float64) {
	if e.moving {
		in.leaveDoor(w, e, now)
	}
	var err error
	if e.kind == "block" {
		err = w.Apply(world.Input{RemoveThing: &world.RemoveThing{Name: e.target}})
	} else {
		err = in.applySetting(w, &e.Event)
	}
	if err != nil {
		in.fail(&e.Event, "its end: "+err.Error())
		return
	}
	in.judge.label("event", "the end of "+e.describe())
}

// applySetting gives an event's door, lift or fault the value that all active events on it add up to.
func (in *injector) applySetting(w *world.World, event *Event) error {
	if event.kind == "halt" {
		halted := slices.ContainsFunc(in.active, func(e *episode) bool { return e.sameSetting(event) })
		return w.Apply(world.Input{HaltLift: &world.HaltLift{Name: event.target, Halted: halted}})
	}
	if event.isDoor() {
		return w.Apply(world.Input{HoldDoor: &world.HoldDoor{Name: event.target, Hold: in.hold(event)}})
	}
	return onRobot(w, event.target, func(r *world.Robot) world.Input {
		faults := withFault(r.Faults, event.kind, in.level(event))
		if event.isSensorFault() {
			faults.Sensors = in.sensorFaults(event.target)
		}
		return world.Input{SetFaults: &world.SetFaults{Robot: r.ID, Faults: faults}}
	})
}

// sensorFaults returns those of a robot's active events, once each.
func (in *injector) sensorFaults(robot string) (faults []sensor.Fault) {
	for _, e := range in.active {
		if e.isSensorFault() && e.target == robot && !slices.Contains(faults, e.sensor) {
			faults = append(faults, e.sensor)
		}
	}
	return faults
}

// hold returns that of the latest active event on a door.
func (in *injector) hold(door *Event) world.Hold {
	for _, e := range slices.Backward(in.active) {
		if e.sameSetting(door) {
			return world.Hold(e.kind)
		}
	}
	return world.NoHold
}

// level returns the strongest of a fault's active events. One of level zero lifts those before it.
func (in *injector) level(fault *Event) (level float64) {
	for _, e := range in.active {
		switch {
		case !e.sameSetting(fault):
		case e.level == 0:
			level = 0
		default:
			level = max(level, e.level)
		}
	}
	return level
}

// supervise notices an event that the API has undone, as a reset does, and a door that is stuck.
func (in *injector) supervise(w *world.World, e *episode, now float64) {
	var undone bool
	thing, robot := w.Thing(e.target), w.RobotNamed(e.target)
	switch {
	case e.isFault():
		undone = robot != nil && levelOf(robot.Faults, e.kind) != e.level && levelOf(robot.Faults, e.kind) != in.level(&e.Event)
	case e.isSensorFault():
		undone = robot != nil && !slices.Contains(robot.Faults.Sensors, e.sensor)
	case e.kind == "halt":
		undone = !w.Lift(e.target).Halted
	case e.isDoor():
		undone = thing == nil || thing.Hold == world.NoHold
	default:
		undone = thing == nil || thing.Now != e.box.Pose
	}
	switch {
	case undone:
		in.fail(&e.Event, fmt.Sprintf("it was undone through the API at %.2f s", now))
	case !e.moving:
	case thing.Openness == 1 && e.kind == "open", thing.Openness == 0 && e.kind == "shut":
		e.moving = false
	case now > e.began+thing.Door.Duration+eventTimeout:
		in.leaveDoor(w, e, now)
	}
}

// leaveDoor stops waiting for a door. That fails the event if the door has had the time that it needs.
func (in *injector) leaveDoor(w *world.World, e *episode, now float64) {
	e.moving = false
	door := w.Thing(e.target)
	if door == nil {
		return
	}
	state := fmt.Sprintf("door %q was still %.0f%% open at %.2f s", e.target, 100*door.Openness, now)
	if now > e.began+door.Door.Duration+4*halfTick {
		in.fail(&e.Event, state+", since something stood in its way")
	} else {
		in.judge.note("", e.Label, fmt.Sprintf("%s, since it takes %g s to move", state, door.Door.Duration))
	}
}

// finish reports every event that the run's end has left undone or cut short.
func (in *injector) finish(w *world.World, now float64) {
	for _, e := range in.active {
		switch {
		case e.began == now:
			in.fail(&e.Event, "it never took effect, since the run ended at that moment")
		case e.moving:
			in.leaveDoor(w, e, now)
		case e.For > 0:
			in.judge.note(e.robot(), e.Label, fmt.Sprintf("lasted %.2f of its %g s, since the run ended", now-e.began, e.For))
		}
	}
	for _, event := range in.waiting {
		in.fail(&event.Event, event.cause.Error())
	}
	for _, event := range in.pending {
		in.fail(&event, "it never happened, since the run ended first")
	}
	in.active, in.waiting, in.pending = nil, nil, nil
}

func (in *injector) fail(event *Event, detail string) {
	in.judge.fail(event.robot(), event.Label, detail)
}

// robot returns the name of the event's robot, or "" if it has none.
func (e *Event) robot() string {
	if e.isFault() || e.isSensorFault() || e.kind == "kidnap" || e.kind == "charge" {
		return e.target
	}
	return ""
}

func (e *Event) describe() string {
	return strings.TrimSpace(e.Label + ": " + e.target + " " + e.sensor.Sensor)
}

func onRobot(w *world.World, name string, input func(*world.Robot) world.Input) error {
	r := w.RobotNamed(name)
	if r == nil {
		return fmt.Errorf("robot %q has left the world", name)
	}
	return w.Apply(input(r))
}
