package vda5050

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strings"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/order"
	"paddock/simcore/internal/sim/world"
)

const (
	maxInstantActions = 100
	// handlingTime (s) is how long a pick or a drop takes, unless it says otherwise.
	handlingTime = 2
	// maxLift (m) is the greatest height that a pick, a drop or an edge may ask of the load handling device.
	maxLift = 0.5
)

// site is what orders may refer to. Any goroutine may read it.
type site struct {
	// maps has the levels by mapId. With only one, any mapId means that.
	maps   map[string]int
	places map[string]geom.Pose
}

func mapID(level int) string { return fmt.Sprintf("level_%d", level) }

func newSite(w *world.World) *site {
	s, setup := &site{maps: map[string]int{}, places: map[string]geom.Pose{}}, w.Setup()
	for i := range w.Map().LevelHeights() {
		s.maps[mapID(w.Map().LowestLevel()+i)] = w.Map().LowestLevel() + i
	}
	for _, places := range [...][]world.Place{setup.Spawns, setup.Places} {
		for _, place := range places {
			s.places[place.Name] = place.Pose
		}
	}
	for _, node := range setup.Lanes.Nodes {
		s.places[node.Name] = node.Pose()
	}
	return s
}

// level notes in about what a world of one level is called.
func (s *site) level(id string, about *received) (int, error) {
	level, found := s.maps[id]
	switch {
	case len(s.maps) > 1 && !found:
		return 0, fmt.Errorf("the vehicle has no map %q: a level's mapId is as in %s", id, mapID(0))
	case len(s.maps) > 1:
	case about.mapID != "" && about.mapID != id:
		return 0, fmt.Errorf("there are the maps %q and %q, but the world has one level", about.mapID, id)
	default:
		about.mapID = id
	}
	return level, nil
}

// recipient reads the messages for one vehicle.
type recipient struct {
	*site
	manufacturer, name string
}

// received is what could be read of a message, however malformed.
type received struct {
	headerID *whole
	orderID  *string
	update   *whole
	mapID    string
}

func (r recipient) checkHeader(h *headerIn) error {
	switch {
	case !strings.HasPrefix(*h.Version, "2."):
		return malformed("the version is %q, and the vehicle speaks 2.0.0 and 2.1.0", *h.Version)
	case *h.Manufacturer != r.manufacturer || *h.SerialNumber != r.name:
		return malformed("the header names %q of %q, but the topic is that of %q of %q", *h.SerialNumber, *h.Manufacturer, r.name, r.manufacturer)
	}
	return nil
}

func (r recipient) decodeOrder(payload []byte) (o order.Order, about received, err error) {
	var in orderIn
	err = unmarshal(payload, &in)
	about = received{headerID: in.HeaderID, orderID: in.OrderID, update: in.Update}
	if err == nil {
		err = r.checkHeader(&in.headerIn)
	}
	switch {
	case err != nil:
		return o, about, err
	case len(in.Nodes) > order.MaxNodes:
		return o, about, order.Reject(order.OrderError, "the order has %d nodes, and the limit is %d: send it in parts", len(in.Nodes), order.MaxNodes)
	case in.ZoneSetID != "":
		return o, about, order.Reject(order.OrderError, "the vehicle knows no zones: leave zoneSetId out").Of("zoneSetId", in.ZoneSetID)
	}
	o = order.Order{ID: *in.OrderID, Update: uint32(*in.Update), Nodes: make([]order.Node, len(in.Nodes)), Edges: make([]order.Edge, len(in.Edges))}
	if len(o.Edges) != len(o.Nodes)-1 {
		return o, about, o.Validate()
	}
	points := 0
	for i := range in.Nodes {
		if rejection := r.node(&in.Nodes[i], &o.Nodes[i], &about); rejection != nil {
			return o, about, rejection.Of("nodeId", *in.Nodes[i].ID)
		}
		if i == 0 {
			continue
		}
		if rejection := r.edge(&in.Edges[i-1], &o.Edges[i-1], &o.Nodes[i-1], &o.Nodes[i], &about); rejection != nil {
			return o, about, rejection.Of("edgeId", *in.Edges[i-1].ID)
		}
		if points += len(o.Edges[i-1].Via); points > order.MaxWaypoints {
			return o, about, order.Reject(order.OrderError, "its curves are longer than %g m: send it in parts", order.MaxWaypoints*curveStep)
		}
	}
	return o, about, nil
}

func (r recipient) node(in *nodeIn, n *order.Node, about *received) (rejection *order.Rejection) {
	n.Step = order.Step{ID: *in.ID, Sequence: uint32(*in.Sequence), Released: *in.Released}
	if p := in.Position; p != nil {
		level, err := r.level(*p.MapID, about)
		if err != nil {
			return order.Reject(order.OrderError, "%v", err)
		}
		n.At, n.Level, n.Theta, n.Within, n.ThetaWithin = geom.Vec2{X: *p.X, Y: *p.Y}, level, p.Theta, p.Within, math.Abs(p.ThetaWithin)
	} else if place, found := r.places[n.ID]; found {
		n.At, n.Level = place.Position(), place.Level
	} else {
		return order.Reject(order.OrderError, "node %q has no nodePosition, and the world has no place or lane node of that name", n.ID)
	}
	n.Actions, rejection = r.actions(in.Actions, about)
	return rejection
}

func (r recipient) edge(in *edgeIn, e *order.Edge, from, to *order.Node, about *received) (rejection *order.Rejection) {
	e.Step = order.Step{ID: *in.ID, Sequence: uint32(*in.Sequence), Released: *in.Released}
	e.MaxSpeed, e.MaxHeight, e.MaxTurnRate = *cmp.Or(in.MaxSpeed, new(0.0)), *cmp.Or(in.MaxHeight, new(0.0)), *cmp.Or(in.MaxRotationSpeed, new(0.0))
	e.Orientation, e.Global = in.Orientation, in.OrientationType == "GLOBAL"
	e.Rigid = in.RotationAllowed != nil && !*in.RotationAllowed || in.MaxRotationSpeed != nil && e.MaxTurnRate == 0
	switch {
	case *in.Start != from.ID || *in.End != to.ID:
		return malformed("edge %q leads from %q to %q, but lies between the nodes %q and %q", e.ID, *in.Start, *in.End, from.ID, to.ID)
	case !e.Global && in.OrientationType != "" && in.OrientationType != "TANGENTIAL":
		return malformed("edge %q has the orientationType %q: give GLOBAL or TANGENTIAL", e.ID, in.OrientationType)
	case in.MaxSpeed != nil && e.MaxSpeed == 0 || in.MaxHeight != nil && e.MaxHeight == 0:
		return order.Reject(order.OrderError, "edge %q has a maxSpeed or maxHeight of 0, which no vehicle can keep: leave it out for no limit", e.ID)
	case in.MinHeight > maxLift:
		return order.Reject(order.OrderError, "edge %q has a minHeight of %g m, and the vehicle lifts to %g", e.ID, in.MinHeight, maxLift)
	case in.Direction != "":
		return order.Reject(order.OrderError, "the vehicle follows no physical line: leave direction out of edge %q", e.ID)
	case in.Trajectory != nil:
		if e.Via, rejection = in.Trajectory.sample(from.At, to.At); rejection != nil {
			return rejection
		}
	}
	e.Actions, rejection = r.actions(in.Actions, about)
	return rejection
}

func (r recipient) decodeInstantActions(payload []byte) (actions []order.Action, about received, err error) {
	var in instantActionsIn
	err = unmarshal(payload, &in)
	if about.headerID = in.HeaderID; err == nil {
		err = r.checkHeader(&in.headerIn)
	}
	if in.Actions == nil {
		in.Actions = in.Version1
	}
	switch {
	case err != nil:
		return nil, about, err
	case in.Actions == nil:
		return nil, about, malformed("actions is missing")
	case len(in.Actions) > maxInstantActions:
		return nil, about, malformed("the message has %d actions, and the limit is %d", len(in.Actions), maxInstantActions)
	}
	actions, rejection := r.actions(in.Actions, &about)
	if rejection != nil {
		return nil, about, rejection
	}
	return actions, about, nil
}

func (r recipient) actions(in []actionIn, about *received) (actions []order.Action, _ *order.Rejection) {
	for i := range in {
		a := order.Action{ID: *in[i].ID, Type: cmp.Or(in[i].Type, in[i].Name), Blocking: order.Blocking(*in[i].Blocking)}
		if a.Type == "" || a.Blocking != order.None && a.Blocking != order.Soft && a.Blocking != order.Hard {
			return nil, malformed("action %q needs an actionType, and a blockingType of NONE, SOFT or HARD", a.ID)
		}
		p := parameters{values: map[string]json.RawMessage{}}
		for _, parameter := range in[i].Parameters {
			p.values[*parameter.Key] = parameter.Value
		}
		switch a.Type {
		case order.Pick, order.Drop:
			a.Load, a.LoadType, a.Duration = parameter(&p, "loadId", new("")), parameter(&p, "loadType", new("")), parameter(&p, "duration", new(float64(handlingTime)))
			if parameter(&p, "height", new(0.0)) > maxLift {
				p.flaw = fmt.Sprintf("the vehicle lifts to a height of %g m", maxLift)
			}
		case order.Wait:
			a.Duration = parameter[float64](&p, "duration", nil)
		case order.InitPosition:
			a.Pose = geom.Pose{X: parameter[float64](&p, "x", nil), Y: parameter[float64](&p, "y", nil), Theta: parameter[float64](&p, "theta", nil)}
			a.Node = parameter(&p, "lastNodeId", new(""))
			var err error
			if a.Pose.Level, err = r.level(parameter[string](&p, "mapId", nil), about); err != nil {
				p.flaw = cmp.Or(p.flaw, err.Error())
			}
		}
		a.Flaw = p.flaw
		actions = append(actions, a)
	}
	return actions, nil
}

// parameters are an action's, with the first flaw that was found in them.
type parameters struct {
	values map[string]json.RawMessage
	flaw   string
}

// parameter returns one, which is required unless it has a fallback.
func parameter[T string | float64](p *parameters, key string, fallback *T) (value T) {
	raw, found := p.values[key]
	switch {
	case !found && fallback != nil:
		return *fallback
	case !found:
		p.flaw = cmp.Or(p.flaw, fmt.Sprintf("it needs the parameter %s", key))
	case len(raw) > maxIDLength || string(raw) == "null" || json.Unmarshal(raw, &value) != nil:
		p.flaw = cmp.Or(p.flaw, fmt.Sprintf("its parameter %s is %.40s, but must be %s", key, raw, describeKind(reflect.TypeFor[T]().Kind())))
	}
	return value
}
