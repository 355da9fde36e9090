package vda5050

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/order"
	"paddock/simcore/internal/sim/pilot"
	"paddock/simcore/internal/sim/world"
)

// The levels of an error.
const warning, fatal = "WARNING", "FATAL"

// The messages that go out.
type (
	headerJSON struct {
		HeaderID     uint32 `json:"headerId"`
		Timestamp    string `json:"timestamp"`
		Version      string `json:"version"`
		Manufacturer string `json:"manufacturer"`
		SerialNumber string `json:"serialNumber"`
	}
	connectionJSON struct {
		headerJSON
		State string `json:"connectionState"`
	}
	motionJSON struct {
		Position struct {
			X           float64 `json:"x"`
			Y           float64 `json:"y"`
			Theta       float64 `json:"theta"`
			MapID       string  `json:"mapId"`
			Initialized bool    `json:"positionInitialized"`
		} `json:"agvPosition"`
		Velocity struct {
			VX    float64 `json:"vx"`
			VY    float64 `json:"vy"`
			Omega float64 `json:"omega"`
		} `json:"velocity"`
	}
	visualizationJSON struct {
		headerJSON
		motionJSON
	}
	stateJSON struct {
		headerJSON
		OrderID          string     `json:"orderId"`
		Update           uint32     `json:"orderUpdateId"`
		LastNodeID       string     `json:"lastNodeId"`
		LastNodeSequence uint32     `json:"lastNodeSequenceId"`
		Nodes            []nodeJSON `json:"nodeStates"`
		Edges            []edgeJSON `json:"edgeStates"`
		motionJSON
		Loads          []loadJSON   `json:"loads"`
		Driving        bool         `json:"driving"`
		Paused         bool         `json:"paused"`
		NewBaseRequest bool         `json:"newBaseRequest"`
		Actions        []actionJSON `json:"actionStates"`
		Battery        struct {
			Charge   float64 `json:"batteryCharge"`
			Voltage  float64 `json:"batteryVoltage,omitempty"`
			Charging bool    `json:"charging"`
		} `json:"batteryState"`
		OperatingMode string      `json:"operatingMode"`
		Errors        []errorJSON `json:"errors"`
		Information   []infoJSON  `json:"information"`
		Safety        struct {
			EStop          string `json:"eStop"`
			FieldViolation bool   `json:"fieldViolation"`
		} `json:"safetyState"`
	}
	nodeJSON struct {
		ID       string `json:"nodeId"`
		Sequence uint32 `json:"sequenceId"`
		Released bool   `json:"released"`
	}
	edgeJSON struct {
		ID       string `json:"edgeId"`
		Sequence uint32 `json:"sequenceId"`
		Released bool   `json:"released"`
	}
	actionJSON struct {
		ID     string       `json:"actionId"`
		Type   string       `json:"actionType"`
		Status order.Status `json:"actionStatus"`
		Result string       `json:"resultDescription,omitempty"`
	}
	loadJSON struct {
		ID         string  `json:"loadId"`
		Type       string  `json:"loadType"`
		Reference  object  `json:"boundingBoxReference"`
		Dimensions object  `json:"loadDimensions"`
		Weight     float64 `json:"weight,omitempty"`
	}
	errorJSON struct {
		Type        string          `json:"errorType"`
		Level       string          `json:"errorLevel"`
		Description string          `json:"errorDescription"`
		References  []referenceJSON `json:"errorReferences,omitempty"`
	}
	infoJSON struct {
		Type        string `json:"infoType"`
		Level       string `json:"infoLevel"`
		Description string `json:"infoDescription"`
	}
	referenceJSON struct {
		Key   string `json:"referenceKey"`
		Value string `json:"referenceValue"`
	}
	object = map[string]any
)

func (h *headerJSON) header() *headerJSON { return h }

// newError takes references as pairs of key and value.
func newError(errorType, level, description string, references ...string) errorJSON {
	e := errorJSON{Type: errorType, Level: level, Description: description}
	for pair := range slices.Chunk(references, 2) {
		e.refer(pair[0], pair[1])
	}
	return e
}

func (e *errorJSON) refer(key, value string) {
	e.References = append(e.References, referenceJSON{key, value[:min(len(value), maxIDLength)]})
}

func (g *Gateway) motion(v *vehicle) (m motionJSON) {
	drive := &v.robot.Model().Drive
	pose, velocity := pilot.ControlPoint(v.robot.Pose, drive), v.robot.Velocity()
	m.Position.X, m.Position.Y, m.Position.Theta, m.Position.Initialized = pose.X, pose.Y, pose.Theta, true
	m.Position.MapID = cmp.Or(v.mapID, mapID(pose.Level))
	m.Velocity.VX, m.Velocity.VY = velocity.Linear-velocity.Angular*drive.Centre.Y, velocity.Lateral+velocity.Angular*drive.Centre.X
	m.Velocity.Omega = velocity.Angular
	return m
}

// state shares nothing that the world will change.
func (g *Gateway) state(v *vehicle) *stateJSON {
	r, memory, signals := v.robot, v.robot.Vehicle(), v.robot.Signals()
	s := &stateJSON{
		OrderID: memory.OrderID, Update: memory.Update, LastNodeID: memory.Last.ID, LastNodeSequence: memory.Last.Sequence,
		Nodes: make([]nodeJSON, len(memory.Nodes)), Edges: make([]edgeJSON, len(memory.Edges)), Actions: make([]actionJSON, len(memory.Actions)),
		motionJSON: g.motion(v), Loads: loads(r), Driving: signals.Driving, Paused: memory.Paused, NewBaseRequest: memory.BaseLow && memory.HasHorizon(),
		OperatingMode: "AUTOMATIC", Errors: v.errors(signals), Information: []infoJSON{},
	}
	for i, node := range memory.Nodes {
		s.Nodes[i] = nodeJSON(node)
	}
	for i, edge := range memory.Edges {
		s.Edges[i] = edgeJSON(edge)
	}
	for i := range memory.Actions {
		a := &memory.Actions[i]
		s.Actions[i] = actionJSON{a.ID, a.Type, a.Status, a.Result}
	}
	s.Battery.Charge, s.Battery.Charging = 100*r.Charge(), memory.Charging
	if battery := r.Sensors().Battery; battery != nil {
		s.Battery.Voltage = battery.Volts(r.Charge())
	}
	if signals.Manual {
		s.OperatingMode = "MANUAL"
	}
	if s.Safety.EStop, s.Safety.FieldViolation = "NONE", memory.Violation; signals.Contact {
		s.Safety.EStop = "AUTOACK"
	}
	if wait := memory.Waits; wait.Kind != "" {
		s.Information = append(s.Information, infoJSON{"waiting", "INFO", strings.TrimSpace(string(wait.Kind) + " " + wait.Name)})
	}
	return s
}

func loads(r *world.Robot) []loadJSON {
	t := r.Load()
	if t == nil {
		return []loadJSON{}
	}
	at, size := r.Carried.Offset.Position().Sub(r.Model().Drive.Centre), t.Size()
	return []loadJSON{{
		ID: t.Name, Type: t.LoadType(), Weight: t.Load.Weight,
		Reference:  object{"x": at.X, "y": at.Y, "z": 0, "theta": geom.WrapAngle(r.Carried.Offset.Theta)},
		Dimensions: object{"length": size.X, "width": size.Y, "height": t.Body.Height},
	}}
}

func (v *vehicle) errors(signals pilot.Signals) []errorJSON {
	all, memory := append([]errorJSON{}, v.rejections...), v.robot.Vehicle()
	for i := range memory.Actions {
		if a := &memory.Actions[i]; a.Error != "" {
			topic := orderTopic
			if a.Instant {
				topic = instantActionsTopic
			}
			all = append(all, newError(a.Error, warning, a.Result, "topic", topic, "actionId", a.ID))
		}
	}
	if memory.Lost != "" && len(memory.Nodes) > 0 {
		all = append(all, newError(order.NoRouteError, fatal, memory.Lost+"; cancel the order", "nodeId", memory.Nodes[0].ID))
	}
	if signals.Collisions > v.collisions {
		all = append(all, newError("collision", warning, fmt.Sprintf("the vehicle has touched %s", v.robot.Obstacle())))
	}
	if signals.Flat {
		all = append(all, newError("batteryEmpty", fatal, "the battery is empty"))
	}
	if signals.Blind {
		all = append(all, newError("lidarFailure", fatal, "the lidar is off, so the vehicle does not drive"))
	}
	return all
}
