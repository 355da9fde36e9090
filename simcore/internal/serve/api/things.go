package api

import (
	"errors"
	"net/http"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/world"
)

type thingJSON struct {
	Name string          `json:"name"`
	Kind world.ThingKind `json:"kind"`
	geom.Pose
	Z     float64    `json:"z"`
	Level int        `json:"level"`
	Body  model.Body `json:"body"`
	// Doors only: what it has been told, and how far it has got, from 0 to 1.
	Open     *bool    `json:"open,omitempty"`
	Openness *float64 `json:"openness,omitempty"`
	// Loads only. Carrier names the robot that has it.
	world.LoadSpec
	Carrier string `json:"carrier,omitempty"`
}

func (s *reader) describeThing(t *world.Thing) thingJSON {
	thing := thingJSON{Name: t.Name, Kind: t.Kind, Pose: t.Now, Z: s.world.Height(t), Level: t.Now.Level, Body: t.Body, LoadSpec: t.Load}
	if r := t.Carrier(); r != nil {
		thing.Carrier = r.Name
	}
	if t.Kind == world.Door {
		thing.Open, thing.Openness = new(t.ToldOpen()), new(t.Openness)
	}
	return thing
}

func (s *reader) listThings(*http.Request) (any, error) {
	things := make([]thingJSON, len(s.world.Things()))
	for i, thing := range s.world.Things() {
		things[i] = s.describeThing(thing)
	}
	return things, nil
}

type boxRequest struct {
	whereJSON
	Size []float64       `json:"size"`
	Kind world.ThingKind `json:"kind"`
	loadRequest
}

// putBox adds a box, shelf or pallet, or moves the one of that name, which keeps what the request leaves out.
func (s editor) putBox(r *http.Request, request boxRequest) (any, error) {
	box := world.ThingSpec{Kind: world.Box, Body: world.DefaultBox()}
	if request.Kind != "" && request.Kind != world.Box {
		box = world.DefaultLoad(request.Kind)
	}
	box.Name = r.PathValue("name")
	if old := s.world.Thing(box.Name); old != nil {
		if box.Body, box.Pose, box.Load = old.Body, old.Now, old.Load; request.Kind == "" && old.IsLoad() {
			box.Kind = old.Kind
		}
	}
	if size := request.Size; size != nil {
		if len(size) != 3 || min(size[0], size[1], size[2]) <= 0 {
			return nil, errors.New("size must be a length, a width and a height, all above 0")
		}
		box.Body = model.Box(size[0], size[1], size[2])
	}
	var err error
	if box.Pose, err = s.resolve(request.whereJSON, box.Pose); err != nil {
		return nil, err
	}
	if box.Kind != world.Box {
		box.Load = request.applyTo(box.Load)
		return s.changeThing(box.Name, world.Input{PutLoad: &box})
	}
	if request.loadRequest != (loadRequest{}) {
		return nil, errors.New("a box has no clearance, type or weight: give kind as shelf or pallet")
	}
	return s.changeThing(box.Name, world.Input{PutBox: &world.PutBox{Name: box.Name, Body: box.Body, Pose: box.Pose}})
}

type doorRequest struct {
	Open *bool `json:"open"`
}

func (s editor) setDoor(r *http.Request, request doorRequest) (any, error) {
	if request.Open == nil {
		return nil, errors.New("say whether to open or shut the door: give open as true or false")
	}
	name := r.PathValue("name")
	return s.changeThing(name, world.Input{SetDoor: &world.SetDoor{Name: name, Open: *request.Open}})
}

func (s editor) changeThing(name string, input world.Input) (any, error) {
	if err := s.world.Apply(input); err != nil {
		return nil, err
	}
	return s.describeThing(s.world.Thing(name)), nil
}

func (s editor) removeThing(r *http.Request) (any, error) {
	return nil, s.world.Apply(world.Input{RemoveThing: &world.RemoveThing{Name: r.PathValue("name")}})
}

func (s *reader) listPlaces(*http.Request) (any, error) {
	setup := s.world.Setup()
	return map[string]any{
		"places": append([]world.Place{}, setup.Places...),
		"spawns": append([]world.Place{}, setup.Spawns...),
		"zones":  append([]world.Zone{}, setup.Zones...),
		"docks":  append([]world.Dock{}, setup.Docks...),
	}, nil
}
