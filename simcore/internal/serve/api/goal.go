package api

import (
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/world"
)

type goalRequest struct {
	whereJSON
	Tolerance        *float64 `json:"tolerance"`
	HeadingTolerance *float64 `json:"heading_tolerance"`
}

func (goalRequest) prepare(w *world.World) { w.PrepareGoals("") }

func (s editor) setGoal(r *world.Robot, request goalRequest) error {
	pose, err := s.resolve(request.whereJSON, r.Pose)
	if err != nil {
		return err
	}
	place, _ := s.world.Setup().Place(request.Place) // which resolve has found, if there is a name
	hasHeading := request.Theta != nil || place.HasHeading
	tolerance, err := world.NewTolerance(request.Tolerance, request.HeadingTolerance, hasHeading)
	if err != nil {
		return err
	}
	if r.Wanders && r.Model().Drive.Kind == model.Ackermann && request.HeadingTolerance == nil {
		tolerance.Heading = 0 // its pilot cannot turn it on the spot, and would wait there for ever
	}
	if err := s.world.CheckGoal(r, pose, tolerance, r.Pose); err != nil {
		return err
	}
	return s.world.Apply(world.Input{SetGoal: &world.SetGoal{Robot: r.ID, Pose: &pose, Tolerance: tolerance}})
}

func (s editor) clearGoal(r *world.Robot, _ struct{}) error {
	return s.world.Apply(world.Input{SetGoal: &world.SetGoal{Robot: r.ID}})
}
