// Package order holds what a fleet manager tells a guided vehicle, and the vehicle's account of it:
// which orders it takes, how far it has got, and which actions run. The rules are those of VDA 5050,
// version 2, without its wire format. Recordings store the JSON of these types.
package order

import (
	"fmt"
	"math"
	"slices"

	"paddock/simcore/internal/sim/geom"
)

// Limits on what a vehicle holds.
const (
	MaxNodes   = 2000
	MaxActions = 2000
	// MaxWaypoints counts nodes and the points of curved edges.
	MaxWaypoints = 50_000
	// MaxDuration (s) limits an action.
	MaxDuration = 86_400
	// maxCoordinate (m) is beyond any map.
	maxCoordinate = 1e8
)

// Order is a route, or an extension of one. Edge i leads from node i to node i+1.
type Order struct {
	ID     string `json:"id"`
	Update uint32 `json:"update"`
	Nodes  []Node `json:"nodes"`
	Edges  []Edge `json:"edges"`
}

// Step names a node or an edge. Nodes have even sequence numbers. Those that are
// released form the base, and the rest the horizon, which a vehicle does not enter.
type Step struct {
	ID       string `json:"id"`
	Sequence uint32 `json:"sequence"`
	Released bool   `json:"released"`
}

// Node is a place to pass or stop at.
type Node struct {
	Step
	At    geom.Vec2 `json:"at"`
	Level int       `json:"level,omitempty"`
	// Theta is the heading to have there, if any.
	Theta *float64 `json:"theta,omitempty"`
	// Within (m) and ThetaWithin (rad) are how far off it may be. Zero means the vehicle's own tolerance.
	Within      float64  `json:"within,omitempty"`
	ThetaWithin float64  `json:"theta_within,omitempty"`
	Actions     []Action `json:"actions,omitempty"`
}

// Edge is the way between two nodes.
type Edge struct {
	Step
	// Via are the points of a curve between them.
	Via []geom.Vec2 `json:"via,omitempty"`
	// MaxSpeed (m/s), MaxTurnRate (rad/s) and MaxHeight (m) are 0 for no limit.
	MaxSpeed    float64 `json:"max_speed,omitempty"`
	MaxTurnRate float64 `json:"max_turn_rate,omitempty"`
	MaxHeight   float64 `json:"max_height,omitempty"`
	// Orientation is the heading to keep, if any: relative to the way, or with Global to the map.
	Orientation *float64 `json:"orientation,omitempty"`
	Global      bool     `json:"global,omitempty"`
	// Rigid has the vehicle do its turning before it enters.
	Rigid   bool     `json:"rigid,omitempty"`
	Actions []Action `json:"actions,omitempty"`
}

// The types of error, as the standard and its reference implementations name them.
const (
	ValidationError    = "validationError"
	OrderError         = "orderError"
	OrderUpdateError   = "orderUpdateError"
	NoRouteError       = "noRouteError"
	OrderActionError   = "orderActionError"
	InstantActionError = "instantActionError"
	NoOrderToCancel    = "noOrderToCancel"
)

// Rejection says why a vehicle does not take an order.
type Rejection struct {
	Type, Reason string
	// Key, such as nodeId, and Value name the part that is at fault, if one is.
	Key, Value string
}

func (r *Rejection) Error() string { return r.Reason }

// Reject returns a rejection of that type.
func Reject(errorType, format string, args ...any) *Rejection {
	return &Rejection{Type: errorType, Reason: fmt.Sprintf(format, args...)}
}

// Of names the part that is at fault.
func (r *Rejection) Of(key, value string) *Rejection {
	r.Key, r.Value = key, value
	return r
}

// Validate says why no vehicle can take the order.
func (o *Order) Validate() error {
	switch {
	case o.ID == "":
		return Reject(ValidationError, "orderId is empty")
	case len(o.Nodes) == 0 || len(o.Edges) != len(o.Nodes)-1:
		return Reject(ValidationError, "there are %d nodes and %d edges: an order needs a node, and one edge fewer than nodes", len(o.Nodes), len(o.Edges))
	case !o.Nodes[0].Released || o.Nodes[0].Sequence%2 != 0:
		return Reject(ValidationError, "the first node must be released, and have an even sequenceId").Of("nodeId", o.Nodes[0].ID)
	}
	for i := range o.Nodes {
		n := &o.Nodes[i]
		if !inMap(n.At) || !isAngle(n.Theta) || !(n.Within >= 0 && n.ThetaWithin >= 0) {
			return Reject(ValidationError, "node %q is out of range: theta is from -pi to pi, and no deviation is negative", n.ID).Of("nodeId", n.ID)
		}
		if i > 0 {
			if err := o.Edges[i-1].validate(&o.Nodes[i-1], n); err != nil {
				return err.Of("edgeId", o.Edges[i-1].ID)
			}
		}
	}
	seen := map[string]bool{}
	for _, a := range o.actions() {
		if err := a.validate(); err != nil {
			return err
		}
		if seen[a.ID] {
			return Reject(ValidationError, "two actions have the actionId %q", a.ID)
		}
		seen[a.ID] = true
	}
	return nil
}

func (e *Edge) validate(from, to *Node) *Rejection {
	switch before := uint64(from.Sequence); {
	case uint64(e.Sequence) != before+1 || uint64(to.Sequence) != before+2:
		return Reject(ValidationError, "edge %q and node %q have the sequenceIds %d and %d, but must have %d and %d", e.ID, to.ID, e.Sequence, to.Sequence, before+1, before+2)
	case e.Released != to.Released || e.Released && !from.Released:
		return Reject(ValidationError, "edge %q must be released if and only if its end node is, and never after an unreleased node", e.ID)
	case !isAngle(e.Orientation) || !(min(e.MaxSpeed, e.MaxTurnRate, e.MaxHeight) >= 0) || slices.ContainsFunc(e.Via, func(p geom.Vec2) bool { return !inMap(p) }):
		return Reject(ValidationError, "edge %q is out of range: orientation is from -pi to pi, and no limit is negative", e.ID)
	}
	return nil
}

func inMap(p geom.Vec2) bool { return max(math.Abs(p.X), math.Abs(p.Y)) <= maxCoordinate }

// isAngle lets 3.1416 stand for pi.
func isAngle(angle *float64) bool { return angle == nil || math.Abs(*angle) <= 3.1416 }

// actions returns all, waiting and in the order that they are met.
func (o *Order) actions() (all []ActionState) {
	add := func(step Step, actions []Action) {
		for _, a := range actions {
			all = append(all, ActionState{Action: a, Status: Waiting, Sequence: step.Sequence, Released: step.Released})
		}
	}
	for i := range o.Nodes {
		if add(o.Nodes[i].Step, o.Nodes[i].Actions); i < len(o.Edges) {
			add(o.Edges[i].Step, o.Edges[i].Actions)
		}
	}
	return all
}
