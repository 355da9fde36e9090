package api

import (
	"errors"
	"net/http"

	"paddock/simcore/internal/serve/stream"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/pilot"
	"paddock/simcore/internal/sim/world"
)

// robotJSON is a robot's ground truth.
type robotJSON struct {
	ID   int32  `json:"id"`
	Name string `json:"name"`
	geom.Pose
	geom.Stance
	Level int `json:"level"`
	// OffKnownFloor says that it is on unknown cells of a grid.
	OffKnownFloor bool       `json:"off_known_floor"`
	Model         string     `json:"model"`
	Velocity      geom.Twist `json:"velocity"`
	Command       geom.Twist `json:"command"`
	Odom          geom.Pose  `json:"odom"`
	// State is "driving", or why it is not: "disconnected", "contact", "flat" or "timed_out".
	State     string `json:"state"`
	Connected bool   `json:"connected"`
	Wanders   bool   `json:"wanders"`
	Fleet     bool   `json:"fleet"`
	// WaitsFor is what holds up its pilot, if anything does.
	WaitsFor pilot.Wait `json:"waits_for,omitzero"`
	// Overruled says that someone else's command has taken the place of its pilot's, for now.
	Overruled  bool `json:"overruled"`
	Collision  bool `json:"collision"`
	Collisions int  `json:"collisions"`
	// Obstacle names what it touched last.
	Obstacle     string       `json:"obstacle,omitempty"`
	Goal         *geom.Pose   `json:"goal"`
	GoalsReached int          `json:"goals_reached"`
	CommandRate  float64      `json:"command_rate"`
	Dropped      int64        `json:"dropped"`
	Faults       world.Faults `json:"faults"`
	// Charge is that of its battery, if it has one, and Dock names the one that it stands on.
	Charge *float64 `json:"charge,omitempty"`
	Dock   string   `json:"dock,omitempty"`
	// Load names the shelf or pallet that it carries.
	Load string `json:"load,omitempty"`
}

func (s *reader) describe(r *world.Robot) robotJSON {
	session := s.Session(r)
	robot := robotJSON{
		ID: r.ID, Name: r.Name, Pose: r.Pose, Stance: r.Stance(), Level: r.Pose.Level, OffKnownFloor: r.OffKnownFloor(),
		Model: r.ModelName, Velocity: r.Velocity(), Command: r.Command, Odom: r.Odom,
		State: "driving", Connected: session.Connected, Wanders: r.Wanders, Collision: r.Contact, Collisions: r.Collisions, Obstacle: r.Obstacle(),
		GoalsReached: r.GoalsReached, CommandRate: session.CommandRate, Dropped: session.Dropped, Faults: r.Faults,
		Overruled: r.BuiltIn() && r.Pilot.Yield > 0, Fleet: r.InFleet(), WaitsFor: r.Status().Waits,
	}
	switch {
	case r.Contact:
		robot.State = "contact"
	case r.Charge() == 0:
		robot.State = "flat"
	case r.Parked && r.TimedOut():
		robot.State = "disconnected"
	case r.TimedOut():
		robot.State = "timed_out"
	}
	if r.Sensors().Battery != nil {
		robot.Charge = new(r.Charge())
	}
	if load := r.Load(); load != nil {
		robot.Load = load.Name
	}
	if dock := s.world.DockOf(r); dock != nil {
		robot.Dock = dock.Name
	}
	if r.Goal != nil {
		robot.Goal = new(r.Goal.Pose)
	}
	return robot
}

func (s *reader) listRobots(*http.Request) (any, error) {
	robots := make([]robotJSON, len(s.world.Robots()))
	for i, r := range s.world.Robots() {
		robots[i] = s.describe(r)
	}
	return robots, nil
}

// findRobot reads the path's robot: an id, or else a name.
func (s *reader) findRobot(request *http.Request) (*world.Robot, error) {
	return stream.FindRobot(s.world, request.PathValue("robot"))
}

// changeRobot is change for the path's robot, and answers with that robot.
func changeRobot[Body any](s *reader, f func(*world.Robot, Body) error) http.HandlerFunc {
	return change(s, func(request *http.Request, body Body) (any, error) {
		r, err := s.findRobot(request)
		if err == nil {
			err = f(r, body)
		}
		if err != nil {
			return nil, err
		}
		return s.describe(r), nil
	})
}

// whereJSON is a pose, given by its figures or by the name of a place.
type whereJSON struct {
	X     *float64 `json:"x"`
	Y     *float64 `json:"y"`
	Theta *float64 `json:"theta"`
	Level *int     `json:"level"`
	Place string   `json:"place"`
}

// resolve takes the heading and the level from pose if the request has none.
func (s editor) resolve(where whereJSON, pose geom.Pose) (geom.Pose, error) {
	switch {
	case where.Place != "" && where.X == nil && where.Y == nil:
		place, found := s.world.Setup().Place(where.Place)
		if !found {
			return pose, world.Refuse(world.ErrNotFound, "the world has no place named %q", where.Place)
		}
		pose = place.Pose
	case where.Place == "" && where.X != nil && where.Y != nil:
		pose.X, pose.Y = *where.X, *where.Y
	default:
		return pose, errors.New("say where: give x and y, or else a place")
	}
	if where.Theta != nil {
		pose.Theta = *where.Theta
	}
	if where.Level != nil {
		pose.Level = *where.Level
	}
	return pose, nil
}

type addRequest struct {
	whereJSON
	Name    string `json:"name"`
	Model   string `json:"model"`
	Nearby  bool   `json:"nearby"`
	Wanders bool   `json:"wanders"`
	Fleet   bool   `json:"fleet"`
}

func (r addRequest) prepare(w *world.World) {
	if w.Prepare(r.Model); r.pilot(w) == pilot.NavigatorName {
		w.PrepareNavigators(r.Model)
	}
}

func (r addRequest) pilot(w *world.World) string {
	switch {
	case r.Fleet:
		return pilot.NavigatorName
	case r.Wanders:
		return w.DemoPilot(r.Model)
	}
	return ""
}

// addRobot makes a robot that drives itself, or that waits for a controller to ask for its name.
func (s editor) addRobot(_ *http.Request, request addRequest) (any, error) {
	add := world.AddRobot{Name: request.Name, Model: request.Model, Spawn: request.Place, Nearby: request.Nearby, Wanders: request.Wanders, Pilot: request.pilot(s.world)}
	if request.Fleet && request.Wanders {
		return nil, errors.New("a robot of the fleet goes only where it is sent: give fleet or wanders, not both")
	}
	if request.Fleet && s.live.Guided() {
		add.Pilot = pilot.GuidedName
	}
	if request.X != nil || request.Y != nil || request.Theta != nil || request.Level != nil {
		pose, err := s.resolve(request.whereJSON, geom.Pose{})
		if err != nil {
			return nil, err
		}
		add.Pose, add.Spawn = &pose, ""
	}
	r, err := s.world.AddRobot(add)
	if err != nil {
		return nil, err
	}
	if !r.BuiltIn() {
		s.live.Park(r)
	}
	return s.describe(r), nil
}

func (s editor) removeRobot(request *http.Request) (any, error) {
	r, err := s.findRobot(request)
	if err != nil {
		return nil, err
	}
	return nil, s.world.Apply(world.Input{RemoveRobot: &world.RemoveRobot{Robot: r.ID, Reason: "it was deleted through the API"}})
}

type moveRequest struct {
	whereJSON
	Nearby bool `json:"nearby"`
	Secret bool `json:"secret"`
}

func (s editor) moveRobot(r *world.Robot, request moveRequest) error {
	pose, err := s.resolve(request.whereJSON, r.Pose)
	if err != nil {
		return err
	}
	return s.world.Apply(world.Input{Move: &world.Move{Robot: r.ID, Pose: pose, Nearby: request.Nearby, Secret: request.Secret}})
}

func (s editor) setFaults(r *world.Robot, faults world.Faults) error {
	return s.world.Apply(world.Input{SetFaults: &world.SetFaults{Robot: r.ID, Faults: faults}})
}

func (s *reader) listModels(*http.Request) (any, error) {
	var models []*model.Model
	for _, offered := range s.world.Models() {
		simulated, err := s.world.Model(offered.Name)
		if err != nil {
			return nil, err
		}
		models = append(models, simulated)
	}
	return models, nil
}
