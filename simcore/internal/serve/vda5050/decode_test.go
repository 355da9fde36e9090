package vda5050

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"paddock/internal/testenv"
	"paddock/simcore/internal/serve/servetest"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/order"
	"paddock/simcore/internal/sim/pilot"
	simsite "paddock/simcore/internal/sim/site"
	"paddock/simcore/internal/sim/world"
)

const (
	header = `"headerId": 1, "timestamp": "2026-01-01T12:00:00Z", "version": "2.1.0", "manufacturer": "paddock", "serialNumber": "fleet_1"`
	// arc is a quarter of the unit circle round (0, 1).
	arc = `{` + header + `, "orderId": "o", "orderUpdateId": 0, "nodes": [
		{"nodeId": "a", "sequenceId": 0, "released": true, "actions": [], "nodePosition": {"x": 0, "y": 0, "mapId": "m", "allowedDeviationXy": 0.3}},
		{"nodeId": "desk", "sequenceId": 2.0, "released": true, "actions": []}],
		"edges": [{"edgeId": "e", "sequenceId": 1, "released": true, "startNodeId": "a", "endNodeId": "desk", "actions": [], "trajectory":
		{"degree": 2, "knotVector": [0, 0, 0, 1, 1, 1], "controlPoints": [{"x": 0, "y": 0}, {"x": 1, "y": 0, "weight": 0.7071067811865476}, {"x": 1, "y": 1}]}}]}`
	instant = `{` + header + `, "actions": [{"actionId": "i", "actionName": "initPosition", "blockingType": "HARD", "actionParameters":
		[{"key": "x", "value": 1}, {"key": "y", "value": 2}, {"key": "theta", "value": 0}, {"key": "mapId", "value": "m"}, {"key": "lastNodeId", "value": "n"}]}]}`
)

var room = simsite.New(servetest.Room())

// newVehicle returns one with no broker.
func newVehicle(t *testing.T) (*Gateway, *vehicle, recipient) {
	w, err := world.New(room, world.Setup{Places: []world.Place{{Name: "desk", Pose: geom.Pose{X: 1, Y: 1}}}}, 1)
	servetest.Must(t, err)
	t.Cleanup(w.Close)
	r, err := w.AddRobot(world.AddRobot{Name: "fleet_1", Pose: &geom.Pose{}, Pilot: pilot.GuidedName})
	servetest.Must(t, err)
	g, err := New(Options{Broker: "tcp://127.0.0.1"})
	servetest.Must(t, err)
	g.world, g.site = w, newSite(w)
	return g, &vehicle{robot: r, link: newLink(&g.settings, r.Name, nil, nil)}, recipient{g.site, "paddock", r.Name}
}

func example(t testing.TB) string {
	text, err := os.ReadFile(filepath.Join(testenv.Root(), "examples", "vda5050", "order.json"))
	servetest.Must(t, err)
	return string(text)
}

func TestATrajectoryIsSampledOnItsCurve(t *testing.T) {
	_, _, to := newVehicle(t)
	o, _, err := to.decodeOrder([]byte(arc))
	if err != nil || len(o.Edges[0].Via) < 15 || o.Nodes[0].Within != 0.3 {
		t.Fatalf("%+v, %v", o, err)
	}
	for _, p := range o.Edges[0].Via {
		if math.Abs(math.Hypot(p.X, p.Y-1)-1) > 1e-12 {
			t.Errorf("%v is off the circle", p)
		}
	}
}

func TestABadOrderGetsTheStandardsErrorWithItsCause(t *testing.T) {
	g, v, to := newVehicle(t)
	good := example(t)
	for _, c := range [][5]string{
		{good, good, "{", order.ValidationError, "not JSON"},
		{good, good, "[]", order.ValidationError, "the message is array"},
		{good, good, "null", order.ValidationError, "headerId is missing"},
		{good, `"sequenceId": 2, `, "", order.ValidationError, "nodes[1].sequenceId is missing"},
		{good, `"x": 3`, `"x": "3"`, order.ValidationError, "nodes.nodePosition.x is string, but must be a number"},
		{good, `"orderUpdateId": 0`, `"orderUpdateId": -1`, order.ValidationError, "from 0"},
		{good, `"2.0.0"`, `"1.1.0"`, order.ValidationError, "version"},
		{good, `"fleet_1"`, `"fleet_2"`, order.ValidationError, "fleet_2"},
		{good, `"HARD"`, `"hard"`, order.ValidationError, "blockingType"},
		{good, `"endNodeId": "store"`, `"endNodeId": "station"`, order.ValidationError, "lies between"},
		{good, `1, "released": true`, `1, "released": false`, order.ValidationError, "released"},
		{good, `"theta": 0`, `"theta": 90`, order.ValidationError, "theta"},
		{good, `"down"`, `"up"`, order.ValidationError, "two actions"},
		{good, `"move-shelf"`, `"` + strings.Repeat("o", 300) + `"`, order.ValidationError, "longer"},
		{arc, `[0, 0, 0, 1`, `[0, 0, 1`, order.ValidationError, "knotVector"},
		{arc, `{"x": 1, "y": 1}`, `{"x": 1, "y": 2}`, order.OrderError, "begin and end"},
		{good, `"maxSpeed": 0.6`, `"maxSpeed": 0`, order.OrderError, "maxSpeed"},
		{good, `"maxSpeed": 0.6`, `"maxHeight": 0.3`, order.OrderError, "tall"},
		{good, `"maxSpeed": 0.6`, `"direction": "left"`, order.OrderError, "direction"},
		{good, `"level_0"`, `"cellar"`, order.OrderError, "one level"},
		{good, `"pick"`, `"cancelOrder"`, order.OrderError, "scope"},
		{good, `"shelf_1"`, `7`, order.OrderError, "loadId is 7"},
		{good, `"x": 0`, `"x": 1`, order.NoRouteError, "within 0.1 m"},
	} {
		o, about, err := to.decodeOrder([]byte(strings.Replace(c[0], c[1], c[2], 1)))
		g.apply(v, world.Input{GiveOrder: &world.GiveOrder{Order: o}}, about, err)
		state := g.state(v)
		if last := state.Errors[len(state.Errors)-1]; state.OrderID != "" || last.Type != c[3] || !strings.Contains(last.Description, c[4]) || len(state.Errors) > maxRejections {
			t.Errorf("with %.40s: %+v", c[2], last)
		}
	}
}

func TestInitPositionMovesTheVehicleAndNamesItsMap(t *testing.T) {
	g, v, to := newVehicle(t)
	actions, about, err := to.decodeInstantActions([]byte(instant))
	g.apply(v, world.Input{Act: &world.Act{Actions: actions}}, about, err)
	if s := g.state(v); s.Position.Y != 2 || s.Position.MapID != "m" || s.LastNodeID != "n" || s.Actions[0].Status != order.Finished {
		t.Errorf("%+v", s)
	}
}

func TestAFullQueueDropsItsOldestMessage(t *testing.T) {
	_, v, _ := newVehicle(t)
	for i := range uint32(3 * queueLength) {
		v.send(stateTopic, &stateJSON{Update: i})
	}
	if oldest, _ := (<-v.queue).message.(*stateJSON); oldest.Update != 2*queueLength {
		t.Errorf("the oldest is number %d", oldest.Update)
	}
}

func TestBadOptionsAreRefusedWithoutShowingAPassword(t *testing.T) {
	for want, options := range map[string]Options{
		"tcp://HOST:PORT": {Broker: "localhost:1883"}, "scheme": {Broker: "http://localhost"}, "apart": {Broker: "tcp://me:sesame@localhost"},
		"port": {Broker: "tcp://localhost:99999"}, "needs a user": {Broker: "tcp://localhost", Password: "sesame"},
		"topic": {Broker: "tcp://localhost", Prefix: "uagv/#"}, "2.1.0": {Broker: "tcp://localhost", Version: "3.0.0"},
	} {
		if _, err := New(options); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "sesame") {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func FuzzMessages(f *testing.F) {
	f.Add(example(f), instant)
	f.Add(arc, strings.Replace(instant, "initPosition", "cancelOrder", 1))
	f.Fuzz(func(t *testing.T, orderText, instantText string) {
		g, v, to := newVehicle(t)
		o, about, err := to.decodeOrder([]byte(orderText))
		if _, ok := errors.AsType[*order.Rejection](err); err != nil && !ok {
			t.Errorf("%v has no type", err)
		}
		g.apply(v, world.Input{GiveOrder: &world.GiveOrder{Order: o}}, about, err)
		for i := range 100 {
			if g.world.Step(); i == 50 {
				actions, about, err := to.decodeInstantActions([]byte(instantText))
				g.apply(v, world.Input{Act: &world.Act{Actions: actions}}, about, err)
			}
		}
		servetest.Must(t, g.world.Restore(g.world.Snapshot()))
		if len(v.encode(outgoing{topic: stateTopic, message: g.state(v)})) == 0 {
			t.Error("the state cannot be encoded")
		}
	})
}
