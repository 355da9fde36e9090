package order

import (
	"errors"
	"math"
	"slices"

	"paddock/simcore/internal/sim/geom"
)

// Vehicle is all that a guided vehicle keeps between ticks. The zero value has had no order.
type Vehicle struct {
	OrderID string `json:"order_id,omitempty"`
	Update  uint32 `json:"update,omitempty"`
	// Last is the node that it passed last. Reached is its sequence number, or before an order's first node 2 less than that one's.
	Last    Step  `json:"last,omitzero"`
	Reached int64 `json:"reached,omitempty"`
	// Nodes and Edges are those that it has yet to pass.
	Nodes   []Step        `json:"nodes,omitempty"`
	Edges   []Step        `json:"edges,omitempty"`
	Actions []ActionState `json:"actions,omitempty"`
	// Track is what is left of the base, which goes on from Behind.
	Behind Waypoint   `json:"behind,omitzero"`
	Track  []Waypoint `json:"track,omitempty"`
	// Offset (m) is how far from its first node it began.
	Offset float64 `json:"offset,omitempty"`

	Paused   bool `json:"paused,omitempty"`
	Charging bool `json:"charging,omitempty"`
	// Working is set while Work has something to look at, and Held while an action keeps the vehicle from driving.
	Working bool `json:"working,omitempty"`
	Held    bool `json:"held,omitempty"`
	// Of the order: it was given up; that, or an action failed; it has been counted as done.
	Abandoned bool `json:"abandoned,omitempty"`
	Spoilt    bool `json:"spoilt,omitempty"`
	Counted   bool `json:"counted,omitempty"`
	// Empty is set while the order has had neither an edge nor an action, and so is no task.
	Empty bool `json:"empty,omitempty"`
	// Lost says why it cannot go on to its next node. It stands until the order is cancelled.
	Lost string `json:"lost,omitempty"`
	// Changed is set when the manager should hear of it.
	Changed bool `json:"changed,omitempty"`
}

// Clone returns a copy that shares nothing which will change.
func (v Vehicle) Clone() Vehicle {
	v.Nodes, v.Edges, v.Actions, v.Track = slices.Clone(v.Nodes), slices.Clone(v.Edges), slices.Clone(v.Actions), slices.Clone(v.Track)
	return v
}

// Validate refuses a stored state that a step could not go on from.
func (v *Vehicle) Validate() error {
	nodes := 0
	for _, w := range append(slices.Clip(v.Track), v.Behind) {
		if !inMap(w.At) || !(w.Length >= 0 && w.Speed >= 0 && w.TurnRate >= 0 && w.Passing >= 0 && w.Within >= 0) ||
			!(max(w.Length, w.Speed, w.Passing, math.Abs(w.Direction), math.Abs(w.Heading)) <= 4*maxCoordinate) || !isAngle(w.Theta) {
			return errors.New("a point of its order is out of range")
		}
	}
	for _, w := range v.Track {
		if w.Node {
			nodes++
		}
	}
	if nodes > len(v.Nodes) || len(v.Track) > 0 && !v.Track[len(v.Track)-1].Node {
		return errors.New("its track does not fit its order's nodes")
	}
	return nil
}

// HasOrder reports whether it has nodes to pass, those of the horizon included, or their actions to do.
func (v *Vehicle) HasOrder() bool {
	return len(v.Nodes) > 0 || slices.ContainsFunc(v.Actions, func(a ActionState) bool { return !a.Instant && !a.Ended() })
}

// HasHorizon reports whether any node is not released.
func (v *Vehicle) HasHorizon() bool { return len(v.Nodes) > 0 && !v.Nodes[len(v.Nodes)-1].Released }

// Abandon gives up the order, whose ids stay. Its nodes and edges stay until the vehicle has stopped, since
// a manager that saw them go before cancelOrder has finished would take the order for done.
func (v *Vehicle) Abandon(reason string, stopped bool) {
	if v.Track, v.Lost = nil, ""; stopped {
		v.Nodes, v.Edges = nil, nil
	}
	v.Abandoned, v.Spoilt, v.Working, v.Changed = true, true, true, true
	for i := range v.Actions {
		if a := &v.Actions[i]; !a.Instant && !a.Ended() {
			a.Status, a.Result = Failed, reason
		}
	}
}

// Pass notes that the vehicle has reached the next point of its track.
func (v *Vehicle) Pass() {
	v.Behind, v.Track = v.Track[0], v.Track[1:]
	if !v.Behind.Node {
		return
	}
	v.Last, v.Nodes, v.Reached = v.Nodes[0], v.Nodes[1:], int64(v.Nodes[0].Sequence)
	if len(v.Edges) > len(v.Nodes) {
		v.Edges = v.Edges[1:]
	}
	v.Working, v.Changed = true, true
}

// ErrRepeat is Accept's answer to the order that the vehicle has, which is to be ignored.
var ErrRepeat = errors.New("the vehicle has this order already")

// Accept takes an order or an update, or returns ErrRepeat or a [*Rejection] and changes nothing.
func (v *Vehicle) Accept(o *Order, body Body) error {
	if err := o.Validate(); err != nil {
		return err
	}
	if o.ID == v.OrderID && o.Update == v.Update {
		return ErrRepeat
	}
	next := v.Clone()
	begin := next.begin
	if o.ID == v.OrderID {
		begin = next.stitch
	}
	if r := begin(o, body); r != nil {
		return r
	}
	for i := range o.Edges {
		next.Nodes, next.Edges = append(next.Nodes, o.Nodes[i+1].Step), append(next.Edges, o.Edges[i].Step)
		if o.Edges[i].Released {
			if r := next.extend(&o.Edges[i], &o.Nodes[i+1], body); r != nil {
				return r.Of("edgeId", o.Edges[i].ID)
			}
		}
	}
	if r := next.addActions(o); r != nil {
		return r
	}
	if next.forgetActions(); len(next.Nodes) > MaxNodes || len(next.Actions) > 2*MaxActions || len(next.Track) > MaxWaypoints {
		return Reject(OrderError, "the vehicle holds at most %d nodes, %d actions and %d points of curves: send the order in parts", MaxNodes, MaxActions, MaxWaypoints)
	}
	next.Empty = (o.ID != v.OrderID || v.Empty) && len(o.Edges) == 0 && len(o.actions()) == 0
	next.OrderID, next.Update, next.Abandoned, next.Working, next.Changed = o.ID, o.Update, false, true, true
	*v = next
	return nil
}

// begin starts a new order at its first node.
func (v *Vehicle) begin(o *Order, body Body) *Rejection {
	if v.HasOrder() {
		return Reject(OrderUpdateError, "the vehicle has not ended order %q: extend that, or cancel it and wait for cancelOrder to finish", v.OrderID)
	}
	first := &o.Nodes[0]
	if r := v.standAt(first, body); r != nil {
		return r
	}
	start := v.Behind
	start.Node, start.Halt = true, true
	if start.Theta = first.Theta; start.Theta != nil && !body.turnsOnTheSpot() && !start.Faces(body.Pose.Theta) {
		return Reject(NoRouteError, "the vehicle cannot turn on the spot to the theta of node %q", first.ID).Of("nodeId", first.ID)
	}
	v.Track, v.Nodes, v.Reached, v.Spoilt, v.Counted = []Waypoint{start}, []Step{first.Step}, int64(first.Sequence)-2, false, false
	v.Actions = slices.DeleteFunc(v.Actions, func(a ActionState) bool { return a.Ended() })
	return nil
}

// standAt takes a node for the one that the vehicle is on.
func (v *Vehicle) standAt(n *Node, body Body) *Rejection {
	v.Behind, v.Offset = body.waypoint(n), n.At.Sub(body.Pose.Position()).Len()
	v.Behind.Theta, v.Behind.Heading, v.Behind.Speed, v.Behind.TurnRate = nil, body.Pose.Theta, body.Drive.MaxSpeed, body.Drive.MaxTurnRate
	if v.Offset > v.Behind.Within || n.Level != body.Pose.Level {
		return Reject(NoRouteError, "the first node, %q, is at (%.2f, %.2f) on level %d, and the vehicle at (%.2f, %.2f) on level %d: it must be within %g m",
			n.ID, n.At.X, n.At.Y, n.Level, body.Pose.X, body.Pose.Y, body.Pose.Level, v.Behind.Within).Of("nodeId", n.ID)
	}
	return nil
}

// stitch drops the horizon, for an update to go on from the end of the base.
func (v *Vehicle) stitch(o *Order, body Body) *Rejection {
	if v.Abandoned && len(v.Nodes) > 0 {
		return Reject(OrderUpdateError, "the order is being cancelled")
	}
	unreleased := func(s Step) bool { return !s.Released }
	v.Nodes, v.Edges = slices.DeleteFunc(v.Nodes, unreleased), slices.DeleteFunc(v.Edges, unreleased)
	v.Actions = slices.DeleteFunc(v.Actions, func(a ActionState) bool { return !a.Instant && !a.Released })
	end, first := v.Last, &o.Nodes[0]
	if len(v.Nodes) > 0 {
		end = v.Nodes[len(v.Nodes)-1]
	}
	switch {
	case o.Update < v.Update:
		return Reject(OrderUpdateError, "orderUpdateId %d is below the %d that the vehicle has", o.Update, v.Update)
	case first.ID != end.ID || first.Sequence != end.Sequence:
		return Reject(OrderUpdateError, "the update begins at node %q with sequenceId %d, but the base ends at %q with %d",
			first.ID, first.Sequence, end.ID, end.Sequence).Of("nodeId", first.ID)
	case v.Abandoned || len(v.Track) == 0 && !body.isAt(&v.Behind, v.Offset):
		v.Reached = int64(first.Sequence)
		return v.standAt(first, body)
	}
	return nil
}

// addActions leaves out those that an update repeats on its first node.
func (v *Vehicle) addActions(o *Order) *Rejection {
	known, added := map[string]uint32{}, o.actions()
	for _, a := range v.Actions {
		if !a.Instant {
			known[a.ID] = a.Sequence
		}
	}
	if len(added) > MaxActions {
		return Reject(OrderError, "the order has %d actions, and the limit is %d", len(added), MaxActions)
	}
	stops := map[uint32]bool{} // by the sequence number of the node
	for _, a := range added {
		if sequence, found := known[a.ID]; found && sequence == o.Nodes[0].Sequence && sequence == a.Sequence {
			continue
		} else if found && !v.Abandoned {
			return Reject(OrderError, "the order has another action with the actionId %q", a.ID).Of("actionId", a.ID)
		} else if found {
			v.Actions = slices.DeleteFunc(v.Actions, func(old ActionState) bool { return !old.Instant && old.ID == a.ID })
		}
		v.Actions = append(v.Actions, a)
		stops[a.Sequence&^1] = stops[a.Sequence&^1] || a.Released && a.holds()
	}
	nodes := v.Nodes
	for i := range v.Track {
		if w := &v.Track[i]; w.Node {
			w.Halt, nodes = w.Halt || stops[nodes[0].Sequence], nodes[1:]
		}
	}
	return nil
}

// Lose notes that the vehicle cannot reach its next node.
func (v *Vehicle) Lose(reason string) { v.Lost, v.Changed = reason, true }

// Path returns the poses of the track.
func (v *Vehicle) Path() []geom.Pose {
	path := make([]geom.Pose, len(v.Track))
	for i, w := range v.Track {
		path[i] = geom.Pose{X: w.At.X, Y: w.At.Y, Theta: w.Heading, Level: w.Level}
	}
	return path
}
