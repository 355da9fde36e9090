package world

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/order"
	"paddock/simcore/internal/sim/pilot"
	"paddock/simcore/internal/sim/sensor"
)

func addVehicle(t *testing.T, w *World, modelName string, x, y, theta float64) *Robot {
	t.Helper()
	r, err := w.AddRobot(AddRobot{Model: modelName, Pose: &geom.Pose{X: x, Y: y, Theta: theta}, Pilot: pilot.GuidedName})
	must(t, err)
	return r
}

// route returns an order through the points, all released.
func route(id string, xy ...float64) order.Order {
	o := order.Order{ID: id}
	for i := range uint32(len(xy) / 2) {
		o.Nodes = append(o.Nodes, order.Node{Step: order.Step{ID: fmt.Sprint("n", i), Sequence: 2 * i, Released: true}, At: geom.Vec2{X: xy[2*i], Y: xy[2*i+1]}})
		if i > 0 {
			o.Edges = append(o.Edges, order.Edge{Step: order.Step{ID: fmt.Sprint("e", i), Sequence: 2*i - 1, Released: true}})
		}
	}
	return o
}

// part returns the nodes of an order from one on, of which those up to another are released.
func part(o order.Order, update uint32, from, released int) order.Order {
	o.Update, o.Nodes, o.Edges = update, slices.Clone(o.Nodes), slices.Clone(o.Edges)
	for i := released + 1; i < len(o.Nodes); i++ {
		o.Nodes[i].Released, o.Edges[i-1].Released = false, false
	}
	o.Nodes, o.Edges = o.Nodes[from:], o.Edges[from:]
	return o
}

func give(w *World, r *Robot, o order.Order) error {
	return w.Apply(Input{GiveOrder: &GiveOrder{Robot: r.ID, Order: o}})
}

func act(t *testing.T, w *World, r *Robot, actionType string) {
	t.Helper()
	must(t, w.Apply(Input{Act: &Act{Robot: r.ID, Actions: []order.Action{{ID: actionType, Type: actionType, Blocking: order.Hard}}}}))
}

func statusOf(r *Robot, id string) order.Status {
	if i := slices.IndexFunc(r.Vehicle().Actions, func(a order.ActionState) bool { return a.ID == id }); i >= 0 {
		return r.Vehicle().Actions[i].Status
	}
	return ""
}

// finish runs until a vehicle has ended its order, and calls each after every tick.
func finish(t *testing.T, w *World, r *Robot, each func()) {
	t.Helper()
	for start := w.Seconds(); r.Vehicle().HasOrder(); each() {
		if w.Step(); w.Seconds() > start+90 || r.Vehicle().Lost != "" {
			t.Fatalf("%s is at %v, and waits for %v; %s", r.ModelName, r.Pose, r.Vehicle().Waits, r.Vehicle().Lost)
		}
	}
	run(w, 0.1)
}

func TestEveryDriveKeepsToItsEdgesAndTheirLimits(t *testing.T) {
	offCentre := variant("off", func(m *model.Model) { m.Drive.Centre.X, m.Body = 0.2, model.Box(0.6, 0.4, 0.4) })
	sluggish := variant("sluggish", func(m *model.Model) {
		m.Drive.MaxSpeed, m.Drive.MaxAcceleration, m.Drive.MaxTurnAcceleration = 2, 0.4, 0.6
	})
	w := newWorld(t, room(t), Setup{Models: append(mixedModels(), offCentre, sluggish)})
	o := route("o", -3, -3, 0, -3, 2, -2.5, 2, 1, 0, 3, -3, 3, -1, 3)
	o.Edges[2].MaxSpeed, o.Edges[5].Orientation = 0.5, new(math.Pi)
	for i := 1.0; i < 30; i++ {
		o.Edges[3].Via = append(o.Edges[3].Via, geom.Vec2{X: 2 * math.Cos(i*math.Pi/60), Y: 1 + 2*math.Sin(i*math.Pi/60)})
	}
	var line []geom.Vec2
	for i, e := range o.Edges {
		line = append(append(append(line, o.Nodes[i].At), e.Via...), o.Nodes[i+1].At)
	}
	for name, stray := range map[string]float64{"default": 0.04, "omni": 0.05, "off": 0.04, "sluggish": 0.06, "car": 0.25} {
		m, _ := w.Model(name)
		r := addVehicle(t, w, name, -3-m.Drive.Centre.X, -3, 0)
		must(t, give(w, r, o))
		var worst, fastest float64
		var passed []string
		finish(t, w, r, func() {
			least := math.Inf(1)
			for i := range len(line) - 1 {
				least = min(least, geom.Edge(line, i).Distance(pilot.ControlPoint(r.Pose, &m.Drive).Position()))
			}
			worst, passed = max(worst, least), slices.Compact(append(passed, r.Vehicle().Last.ID))
			if r.Vehicle().Last.ID == "n2" {
				fastest = max(fastest, r.Wheels.Linear)
			}
		})
		near(t, name+"'s distance from its edges", worst, 0, stray)
		near(t, name+"'s speed on the slow edge", fastest, 0.495, 0.006)
		near(t, name+"'s x", pilot.ControlPoint(r.Pose, &m.Drive).X, -1, 0.01)
		near(t, name+"'s heading", math.Abs(r.Pose.Theta), math.Pi, 0.05)
		if got := strings.Join(passed, ""); got != "n0n1n2n3n4n5n6" || r.OrdersDone != 1 || r.Collisions > 0 {
			t.Errorf("%s passed %s, with %d orders done and %d collisions", name, got, r.OrdersDone, r.Collisions)
		}
		must(t, w.Apply(Input{RemoveRobot: &RemoveRobot{Robot: r.ID}}))
	}
}

func TestOrdersAreStitchedOrRejectedAsTheStandardSays(t *testing.T) {
	w := newWorld(t, roomOf(t, 3), Setup{Models: mixedModels()})
	r, whole := addVehicle(t, w, "", -2, 0, 0), route("o", -2, 0, -1, 0, 0, 0, 1, 0, 2, 0)
	whole.Nodes[2].Actions = []order.Action{{ID: "once", Type: order.Wait, Blocking: order.None}}
	rejected := func(o order.Order, want string) {
		t.Helper()
		before := fmt.Sprint(*r.Vehicle())
		if rejection, _ := errors.AsType[*order.Rejection](give(w, r, o)); rejection == nil || rejection.Type != want || before != fmt.Sprint(*r.Vehicle()) {
			t.Errorf("got %+v, want %s and no change", rejection, want)
		}
	}
	rejected(route("far", -1.8, 0), order.NoRouteError)
	for want, spoil := range map[string]func(*order.Order){
		order.ValidationError: func(o *order.Order) { o.Edges[0].Sequence = 3 },
		order.OrderError:      func(o *order.Order) { o.Edges[0].Orientation = new(1.0) },
	} {
		o := route("bad", -2, 0, 0, 0)
		spoil(&o)
		rejected(o, want)
	}
	must(t, give(w, r, part(whole, 1, 0, 1)))
	run(w, 4)
	near(t, "x at the end of the base", r.Pose.X, -1, 0.01)
	if v := r.Vehicle(); len(v.Nodes) != 3 || len(v.Edges) != 3 || !v.BaseLow || r.Status().Waits.Kind != pilot.ForManager {
		t.Errorf("at the end of its base it has %+v", v)
	}
	rejected(route("other", -1, 0), order.OrderUpdateError)
	rejected(part(whole, 0, 1, 2), order.OrderUpdateError)
	rejected(part(whole, 2, 0, 2), order.OrderUpdateError)
	if err := give(w, r, part(whole, 1, 1, 4)); !errors.Is(err, order.ErrRepeat) {
		t.Errorf("a repeat got %v", err)
	}
	must(t, give(w, r, part(whole, 2, 1, 2)))
	run(w, 0.3)
	must(t, give(w, r, part(whole, 3, 2, 4)))
	finish(t, w, r, func() {
		if math.Abs(r.Pose.X) < 0.2 && r.Wheels.Linear < 0.99 {
			t.Fatalf("it slows to %g at the stitch", r.Wheels.Linear)
		}
	})
	if len(r.Vehicle().Actions) != 1 || statusOf(r, "once") != order.Finished || r.OrdersDone != 1 {
		t.Errorf("%d orders are done, with %+v", r.OrdersDone, r.Vehicle().Actions)
	}
}

func TestActionsBlockAsTheirTypesSay(t *testing.T) {
	w := newWorld(t, roomOf(t, 3), Setup{})
	r, o := addVehicle(t, w, "", -2, 0, 0), route("o", -2, 0, -1, 0, 2, 0)
	wait := func(id string, blocking order.Blocking, seconds float64) order.Action {
		return order.Action{ID: id, Type: order.Wait, Blocking: blocking, Duration: seconds}
	}
	o.Nodes[1].Actions = []order.Action{wait("a", order.None, 2), wait("b", order.Soft, 1), wait("c", order.Hard, 1), wait("d", order.Soft, 1), wait("e", order.None, 2)}
	o.Edges[1].Actions = []order.Action{wait("f", order.None, 100)}
	must(t, give(w, r, o))
	var phases []string
	finish(t, w, r, func() {
		phase := ""
		for _, a := range r.Vehicle().Actions {
			if a.Status == order.Running {
				phase += a.ID
			}
		}
		if r.Command.Linear > 0 {
			phase += "+drive"
		}
		if phase != "" {
			phases = slices.Compact(append(phases, phase))
		}
	})
	if got := strings.Join(phases, " "); got != "+drive ab a c de ef+drive f+drive f" {
		t.Errorf("it did %s", got)
	}
}

func TestPauseCancelAndCharge(t *testing.T) {
	m := model.Default()
	battery, _ := sensor.NewSpec("battery")
	described, err := sensor.Describe(battery)
	must(t, err)
	dock := DefaultDock()
	m.Sensors, dock.Name, dock.Pose = []model.Sensor{described}, "d", geom.Pose{X: -2, Theta: 1}
	w := newWorld(t, roomOf(t, 3), Setup{Models: []*model.Model{m}, Docks: []Dock{dock}})
	r, o := addVehicle(t, w, "", -2, 0, 0), route("o", -2, 0, 2, 0)
	o.Nodes[1].Actions = []order.Action{{ID: "later", Type: order.Drop, Blocking: order.Hard}}
	must(t, give(w, r, o))
	run(w, 1)
	act(t, w, r, order.StartPause)
	run(w, 1)
	paused := r.Pose
	if run(w, 1); r.Pose != paused || statusOf(r, order.StartPause) != order.Finished || r.Status().Busy {
		t.Errorf("paused, it has %+v", r.Vehicle())
	}
	act(t, w, r, order.StopPause)
	run(w, 1)
	act(t, w, r, order.CancelOrder)
	if run(w, 0.1); statusOf(r, order.CancelOrder) != order.Running || statusOf(r, "later") != order.Failed {
		t.Errorf("while it brakes it has %+v", r.Vehicle().Actions)
	}
	if run(w, 1); statusOf(r, order.CancelOrder) != order.Finished || r.Vehicle().HasOrder() || r.OrdersDone != 0 || r.Pose.X <= paused.X {
		t.Errorf("cancelled, it has %+v", r.Vehicle())
	}
	act(t, w, r, order.CancelOrder)
	act(t, w, r, order.StartCharging)
	if statusOf(r, order.CancelOrder) != order.Failed || statusOf(r, order.StartCharging) != order.Failed {
		t.Errorf("with no order and no dock it has %+v", r.Vehicle().Actions)
	}

	back := route("back", r.Pose.X, 0, -2, 0)
	back.Nodes[1].Theta = new(1.0)
	must(t, give(w, r, back))
	finish(t, w, r, func() {})
	for _, action := range []string{order.StopCharging, order.StartCharging, order.StopCharging} {
		before := r.Charge()
		act(t, w, r, action)
		if run(w, 0.1); r.Charge() > before != (action == order.StartCharging) {
			t.Errorf("after %s its charge went from %g to %g", action, before, r.Charge())
		}
	}
}

func TestVehiclesStopForWhatIsInTheirWayAndNeverGoRound(t *testing.T) {
	w := newWorld(t, room(t), Setup{Models: mixedModels()})
	drive := func(name string, x, y, toX, toY float64) *Robot {
		r := addVehicle(t, w, name, x, y, math.Atan2(toY-y, toX-x))
		must(t, give(w, r, route("o", x, y, toX, toY)))
		return r
	}
	east, west := drive("", -4, 4, 4, 4), drive("car", 4, 4, -4, 4)
	drive("", -2, 0, 2, 0)
	drive("", 0, -2, 0, 2)
	boxed, walled := drive("omni", -4, -4, 2, -4), drive("", 4, 0, 6, 0)
	must(t, w.Apply(Input{PutBox: &PutBox{Name: "crate", Body: DefaultBox(), Pose: geom.Pose{Y: -4}}}))
	run(w, 8)
	for r, want := range map[*Robot]pilot.Wait{
		east: {Kind: pilot.ForRobot, Name: west.Name}, west: {Kind: pilot.ForRobot, Name: east.Name}, boxed: {Kind: pilot.ForThing, Name: "crate"}, walled: {Kind: pilot.ForWay},
	} {
		if r.Status().Waits != want || !r.Vehicle().Violation {
			t.Errorf("%s at %v waits for %v, want %v", r.Name, r.Pose, r.Status().Waits, want)
		}
	}
	must(t, w.Apply(Input{RemoveThing: &RemoveThing{Name: "crate"}}))
	if finish(t, w, boxed, func() {}); w.Totals().Collisions > 0 {
		t.Errorf("there were %d collisions", w.Totals().Collisions)
	}
}

func TestAVehicleTakesAShelfUpInALiftAndARestoredWorldDoesTheSame(t *testing.T) {
	w, lift := liftWorld(t)
	must(t, w.Apply(Input{PutLoad: new(loadAt(Shelf, "s", -0.5, 2))}))
	r := addVehicle(t, w, "", -2, 2, 0)
	o := route("o", -2, 2, -0.5, 2, lift.Pose.X, 2, lift.Pose.X, 2, 0, 2)
	o.Nodes[3].Level, o.Nodes[4].Level, o.Edges[3].Orientation = 1, 1, new(math.Pi)
	o.Nodes[1].Actions = []order.Action{{ID: "p", Type: order.Pick, Blocking: order.None, Duration: 1}}
	o.Nodes[4].Actions = []order.Action{{ID: "d", Type: order.Drop, Blocking: order.Hard}}
	call(t, w, 1)
	must(t, give(w, r, o))
	var other *World
	finish(t, w, r, func() {
		if other != nil {
			if other.Step(); other.Hash() != w.Hash() {
				t.Fatalf("a restored world differs at %v", w.Time())
			}
		}
		if w.Steps()%197 == 0 {
			other = twin(t, w)
		}
	})
	if shelf := w.Thing("s"); shelf.Now.Level != 1 || math.Abs(shelf.Now.X) > 0.02 || w.Height(shelf) != 3 || r.OrdersDone != 1 || r.Collisions > 0 {
		t.Errorf("the shelf is at %v, after %+v", shelf.Now, r.Vehicle().Actions)
	}

	o = route("through the floor", 0, 2, 0.8, 2)
	o.Nodes[0].Level = 1
	must(t, give(w, r, o))
	var heard []string
	w.OnError = func(_ *Robot, reason string) { heard = append(heard, reason) }
	if run(w, 8); !strings.Contains(r.Vehicle().Lost, "no lift or ramp") || len(heard) != 1 {
		t.Errorf("with no way down it is at %v, waits for %v and has said %q", r.Pose, r.Status(), heard)
	}
}

func TestAnOrderIsATaskOnceAndOnlyIfItAsksForSomething(t *testing.T) {
	w := newWorld(t, roomOf(t, 3), Setup{})
	r := addVehicle(t, w, "", 0, 0, 0)
	longer := route("b", 0, 0, 0.5, 0)
	for _, c := range []struct {
		order order.Order
		done  int
	}{{route("a", 0, 0), 0}, {route("b", 0, 0), 0}, {part(longer, 1, 0, 1), 1}, {part(route("b", 0, 0, 0.5, 0, 1, 0), 2, 1, 2), 1}} {
		must(t, give(w, r, c.order))
		if finish(t, w, r, func() {}); r.OrdersDone != c.done {
			t.Errorf("after update %d of %q, %d orders are done", c.order.Update, c.order.ID, r.OrdersDone)
		}
	}
}
