package api

import (
	"paddock/simcore/internal/sim/world"
)

// loadRequest is what a boxRequest may add for a shelf or pallet.
type loadRequest struct {
	Clearance *float64 `json:"clearance"`
	Type      *string  `json:"type"`
	Weight    *float64 `json:"weight"`
}

func (request loadRequest) applyTo(load world.LoadSpec) world.LoadSpec {
	if request.Clearance != nil {
		load.Clearance = *request.Clearance
	}
	if request.Type != nil {
		load.Type = *request.Type
	}
	if request.Weight != nil {
		load.Weight = *request.Weight
	}
	return load
}

type pickRequest struct {
	Name string `json:"name"`
}

func (s editor) pick(r *world.Robot, request pickRequest) error {
	return s.world.Apply(world.Input{Pick: &world.Pick{Robot: r.ID, Name: request.Name}})
}

func (s editor) drop(r *world.Robot, _ struct{}) error {
	return s.world.Apply(world.Input{Drop: &world.Drop{Robot: r.ID}})
}
