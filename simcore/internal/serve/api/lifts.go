package api

import (
	"errors"
	"net/http"

	"paddock/simcore/internal/sim/world"
)

type liftJSON struct {
	Name   string  `json:"name"`
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Theta  float64 `json:"theta"`
	Length float64 `json:"length"`
	Width  float64 `json:"width"`
	Levels []int   `json:"levels"`
	// Level is where the cabin stands or stood last, and Z its height above the main floor.
	Level    int     `json:"level"`
	Z        float64 `json:"z"`
	Moving   bool    `json:"moving"`
	Openness float64 `json:"openness"`
	Calls    []int   `json:"calls"`
	Halted   bool    `json:"halted"`
}

func (s *reader) describeLift(l *world.Lift) liftJSON {
	return liftJSON{
		Name: l.Name, X: l.Pose.X, Y: l.Pose.Y, Theta: l.Pose.Theta, Length: l.Length, Width: l.Width, Levels: l.Levels,
		Level: l.Level, Z: l.Z - s.world.Map().Floor, Moving: l.Moving, Openness: s.world.Openness(l), Calls: append([]int{}, l.Calls...), Halted: l.Halted,
	}
}

func (s *reader) listLifts(*http.Request) (any, error) {
	lifts := make([]liftJSON, len(s.world.Lifts()))
	for i, l := range s.world.Lifts() {
		lifts[i] = s.describeLift(l)
	}
	return lifts, nil
}

type callRequest struct {
	Level *int `json:"level"`
}

func (s editor) callLift(r *http.Request, request callRequest) (any, error) {
	if request.Level == nil {
		return nil, errors.New("say where the lift is to go: give a level")
	}
	name := r.PathValue("name")
	return s.changeLift(name, world.Input{CallLift: &world.CallLift{Name: name, Level: *request.Level}})
}

type haltRequest struct {
	Halted *bool `json:"halted"`
}

func (s editor) haltLift(r *http.Request, request haltRequest) (any, error) {
	if request.Halted == nil {
		return nil, errors.New("say whether the lift is to stop: give halted as true or false")
	}
	name := r.PathValue("name")
	return s.changeLift(name, world.Input{HaltLift: &world.HaltLift{Name: name, Halted: *request.Halted}})
}

func (s editor) changeLift(name string, input world.Input) (any, error) {
	if err := s.world.Apply(input); err != nil {
		return nil, err
	}
	return s.describeLift(s.world.Lift(name)), nil
}
