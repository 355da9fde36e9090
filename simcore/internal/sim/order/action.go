package order

import (
	"slices"

	"paddock/simcore/internal/sim/geom"
)

// The types of action.
const (
	Pick             = "pick"
	Drop             = "drop"
	Wait             = "wait"
	FinePositioning  = "finePositioning"
	StartCharging    = "startCharging"
	StopCharging     = "stopCharging"
	StartPause       = "startPause"
	StopPause        = "stopPause"
	CancelOrder      = "cancelOrder"
	InitPosition     = "initPosition"
	StateRequest     = "stateRequest"
	FactsheetRequest = "factsheetRequest"
)

// Scope says where an action may be used.
type Scope string

// The scopes.
const (
	Instant Scope = "INSTANT"
	OnNode  Scope = "NODE"
	OnEdge  Scope = "EDGE"
)

// Scopes has those of each type of action.
var Scopes = map[string][]Scope{
	Pick: {OnNode}, Drop: {OnNode}, FinePositioning: {OnNode}, Wait: {OnNode, OnEdge},
	StartCharging: {Instant, OnNode}, StopCharging: {Instant, OnNode},
	StartPause: {Instant}, StopPause: {Instant}, CancelOrder: {Instant}, InitPosition: {Instant}, StateRequest: {Instant}, FactsheetRequest: {Instant},
}

// Blocking says what may go on beside an action.
type Blocking string

// The blocking types.
const (
	None Blocking = "NONE" // driving and other actions
	Soft Blocking = "SOFT" // other actions
	Hard Blocking = "HARD" // nothing
)

// Action is something to do, other than driving.
type Action struct {
	ID       string   `json:"id"`
	Type     string   `json:"type"`
	Blocking Blocking `json:"blocking"`
	// Duration is in seconds.
	Duration float64 `json:"duration,omitempty"`
	// Load and LoadType, if set, are what a pick or drop must find.
	Load     string `json:"load,omitempty"`
	LoadType string `json:"load_type,omitempty"`
	// Pose and Node are where InitPosition puts the vehicle.
	Pose geom.Pose `json:"pose,omitzero"`
	Node string    `json:"node,omitempty"`
	// Flaw says what is wrong with its parameters, if anything is.
	Flaw string `json:"flaw,omitempty"`
}

// holds reports whether the vehicle stands for it. Only a wait can go on while it drives.
func (a *Action) holds() bool { return a.Blocking != None || a.Type != Wait }

// Status is an action's.
type Status string

// The statuses.
const (
	Waiting  Status = "WAITING"
	Running  Status = "RUNNING"
	Paused   Status = "PAUSED"
	Finished Status = "FINISHED"
	Failed   Status = "FAILED"
)

// ActionState is an action that a vehicle has taken on.
type ActionState struct {
	Action
	Status Status `json:"status"`
	// Sequence and Released are those of its node or edge, unless it is instant.
	Sequence uint32 `json:"sequence,omitempty"`
	Released bool   `json:"released,omitempty"`
	Instant  bool   `json:"instant,omitempty"`
	// Elapsed is for how many seconds it has run.
	Elapsed float64 `json:"elapsed,omitempty"`
	// Result says why it failed, and Error is the type of error to report for that, if any.
	Result string `json:"result,omitempty"`
	Error  string `json:"error,omitempty"`
}

// Ended reports whether it has finished or failed.
func (a *ActionState) Ended() bool { return a.Status == Finished || a.Status == Failed }

func (a *ActionState) scope() Scope {
	switch {
	case a.Instant:
		return Instant
	case a.Sequence%2 == 0:
		return OnNode
	}
	return OnEdge
}

func (a *ActionState) validate() *Rejection {
	var r *Rejection
	switch {
	case a.Blocking != None && a.Blocking != Soft && a.Blocking != Hard:
		return Reject(ValidationError, "action %q has the blockingType %.20q: give NONE, SOFT or HARD", a.ID, a.Blocking)
	case Scopes[a.Type] == nil:
		r = Reject(OrderError, "the vehicle has no action %q: its factsheet lists those that it has", a.Type)
	case !slices.Contains(Scopes[a.Type], a.scope()):
		r = Reject(OrderError, "%s cannot have the scope %s, only %v", a.Type, a.scope(), Scopes[a.Type])
	case a.Flaw != "":
		r = Reject(OrderError, "%s: %s", a.Type, a.Flaw)
	case !(a.Duration >= 0 && a.Duration <= MaxDuration):
		r = Reject(OrderError, "%s: its duration must be from 0 to %d seconds", a.Type, MaxDuration)
	default:
		return nil
	}
	return r.Of("actionId", a.ID)
}

// Effect carries out, in the world, an action whose time is up. An error fails it.
type Effect func(*Action) error

func (v *Vehicle) end(a *ActionState, errorType string, err error) {
	a.Status, v.Changed = Finished, true
	if err != nil {
		a.Status, a.Result, a.Error = Failed, err.Error(), errorType
	}
}

// Do starts an instant action. All act at once, whatever their blocking type.
func (v *Vehicle) Do(action Action, atRest bool, effect Effect) {
	a := ActionState{Action: action, Status: Running, Instant: true}
	v.Changed, v.Working = true, true
	switch flaw := a.validate(); {
	case flaw != nil:
		v.end(&a, InstantActionError, flaw)
	case a.Type == CancelOrder && !v.HasOrder():
		v.end(&a, NoOrderToCancel, Reject(NoOrderToCancel, "the vehicle has no order to cancel"))
	case a.Type == CancelOrder:
		if v.Abandon("the order was cancelled", atRest); atRest {
			v.end(&a, "", nil)
		}
	case a.Type == StartPause:
		v.Paused = true
	case a.Type == StopPause:
		v.Paused = false
		v.end(&a, "", nil)
	case a.Type == InitPosition && v.HasOrder():
		v.end(&a, InstantActionError, Reject(InstantActionError, "the vehicle has an order: cancel that first"))
	default:
		v.end(&a, InstantActionError, effect(&a.Action))
	}
	v.Actions = append(slices.DeleteFunc(v.Actions, func(old ActionState) bool { return old.Instant && old.ID == a.ID }), a)
	v.forgetActions()
}

// forgetActions bounds the list, for a manager that never begins a new order. The oldest go first.
func (v *Vehicle) forgetActions() {
	const kept = 100 // of instant actions, and again of others that have ended
	var counts [2]int
	for i := len(v.Actions) - 1; i >= 0; i-- {
		a, count := &v.Actions[i], &counts[0]
		if a.Instant {
			count = &counts[1]
		} else if !a.Ended() {
			continue
		}
		if *count++; *count > kept && (a.Instant || len(v.Actions) > MaxActions) {
			v.Actions = slices.Delete(v.Actions, i, i+1)
		}
	}
}

// Work lets that many seconds pass for the actions that are due, and reports whether that has completed the order.
// An order counts once, and only if none of its actions failed.
func (v *Vehicle) Work(seconds float64, atRest bool, effect Effect) (completed bool) {
	if !v.Working {
		return false
	}
	if v.Abandoned && atRest && len(v.Nodes) > 0 {
		v.Nodes, v.Edges, v.Changed = nil, nil, true
	}
	v.Working, v.Held = v.Abandoned && len(v.Nodes) > 0, false
	var running, barred bool // by an action earlier in the list
	for i := range v.Actions {
		a := &v.Actions[i]
		switch {
		case a.Ended() || !a.Instant && (!a.Released || int64(a.Sequence) > v.Reached+1):
			continue
		case a.Instant && (atRest || a.Type == StartPause && !v.Paused), a.scope() == OnEdge && int64(a.Sequence) < v.Reached:
			v.end(a, "", nil)
			continue
		case a.Instant:
		case v.Paused:
			if a.Status == Running {
				a.Status, v.Changed = Paused, true
			}
		case a.Status == Waiting && (barred || a.Blocking == Hard && running || a.holds() && !atRest || a.scope() == OnEdge && v.Held):
			barred = true
		default:
			if a.Status == Running {
				a.Elapsed += seconds
			} else {
				a.Status, v.Changed = Running, true
			}
			if a.Elapsed > a.Duration-1e-6 {
				v.end(a, OrderActionError, effect(&a.Action))
				v.Spoilt = v.Spoilt || a.Status == Failed
				continue
			}
			running, barred = true, barred || a.Blocking == Hard
		}
		v.Working, v.Held = true, v.Held || a.holds()
	}
	if completed = v.OrderID != "" && !v.Counted && !v.Empty && !v.Spoilt && !v.HasOrder(); completed {
		v.Counted = true
	}
	return completed
}
