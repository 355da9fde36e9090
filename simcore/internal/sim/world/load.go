package world

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"paddock/simcore/internal/sim/floorplan"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/site"
)

// The kinds of thing that robots carry. They differ only in their defaults.
const (
	Shelf  ThingKind = "shelf"
	Pallet ThingKind = "pallet"
)

// legRadius (m) is that of the four legs, which stand just inside a load's corners.
const legRadius = 0.025

// LoadSpec is what a shelf or pallet has beyond its body, which is a rectangle round its origin.
type LoadSpec struct {
	// Clearance (m) is the height of its legs. A robot that is no taller drives under it.
	Clearance float64 `json:"clearance,omitempty"`
	// Type and Weight (kg) are for a fleet manager, and change no motion.
	Type   string  `json:"type,omitempty"`
	Weight float64 `json:"weight,omitempty"`
}

// DefaultLoad returns a shelf that the default robot fits under, or a loaded Euro pallet on the floor.
func DefaultLoad(kind ThingKind) ThingSpec {
	if kind == Shelf {
		return ThingSpec{Kind: Shelf, Body: model.Box(1, 1, 1.8), Load: LoadSpec{Clearance: 0.45}}
	}
	return ThingSpec{Kind: kind, Body: model.Box(1.2, 0.8, 1)}
}

// IsLoad reports whether it is a shelf or a pallet.
func (s *ThingSpec) IsLoad() bool { return s.Kind == Shelf || s.Kind == Pallet }

// Size returns a load's length and width.
func (s *ThingSpec) Size() geom.Vec2 {
	least, most := geom.Bounds(s.Body.Polygon)
	return most.Sub(least)
}

func (s *ThingSpec) validateLoad() error {
	switch size := s.Size(); {
	case min(size.X, size.Y) < 0.2 || max(size.X, size.Y) > 10 || !slices.Equal(s.Body.Polygon, model.Box(size.X, size.Y, 0).Polygon):
		return errors.New("its size must be a length and a width from 0.2 to 10 m")
	case !(s.Load.Clearance >= 0 && s.Load.Clearance < s.Body.Height):
		return fmt.Errorf("its clearance of %g m must be from 0 to below its height of %g m", s.Load.Clearance, s.Body.Height)
	case !(s.Load.Weight >= 0 && s.Load.Weight <= 1e6):
		return fmt.Errorf("its weight of %g kg must be from 0 to a million", s.Load.Weight)
	case len(s.Route) > 0:
		return errors.New("it can have no route")
	case s.Load.Type != "":
		return CheckName(s.Load.Type)
	}
	return nil
}

// putLoad adds a shelf or pallet, or replaces the one of that name.
func (w *World) putLoad(spec ThingSpec) error {
	old := w.Thing(spec.Name)
	switch {
	case !spec.IsLoad():
		return fmt.Errorf("%.20q is no kind of load: give shelf or pallet", spec.Kind)
	case old != nil && !old.IsLoad():
		return Refuse(ErrNameTaken, "%q is a %s, not a %s: choose another name", old.Name, old.Kind, spec.Kind)
	case old != nil && old.carrier != nil:
		return Refuse(ErrBlocked, "%s carries %s: have it dropped first", &old.carrier.collider, &old.collider)
	}
	specs := []ThingSpec{spec}
	for _, t := range w.things {
		if t != old {
			specs = append(specs, t.ThingSpec)
		}
	}
	if err := w.setup.checkLimits(specs); err != nil {
		return err
	}
	return w.replaceThing(old, spec)
}

// addLegs raises a load's collider off the ground.
func (t *Thing) addLegs() {
	if !t.IsLoad() || t.Load.Clearance == 0 {
		return
	}
	t.collider.underside, t.legs = t.Load.Clearance, make([]collider, len(t.Body.Polygon))
	leg := &model.Body{Radius: legRadius, Height: t.Load.Clearance}
	for i := range t.legs {
		t.legs[i] = newCollider(leg)
		t.legs[i].thing = t
	}
}

func (t *Thing) placeLegs() {
	for i := range t.legs {
		corner := t.Body.Polygon[i]
		at := t.Now.Apply(corner.Sub(geom.Vec2{X: math.Copysign(legRadius, corner.X), Y: math.Copysign(legRadius, corner.Y)}))
		t.legs[i].at, t.legs[i].ground = at, t.collider.ground
	}
}

// insertThing lets bodies meet a thing where it is.
func (w *World) insertThing(t *Thing) {
	w.insert(&t.collider, t.Now, t.topSpeed())
	for i := range t.legs {
		w.insert(&t.legs[i], geom.Pose{X: t.legs[i].at.X, Y: t.legs[i].at.Y}, 0)
	}
}

// withdraw is the reverse of insertThing.
func (t *Thing) withdraw() {
	t.collider.removed = true
	for i := range t.legs {
		t.legs[i].removed = true
	}
}

// Carrier returns the robot that carries a load, or nil.
func (t *Thing) Carrier() *Robot { return t.carrier }

// ladenBody is what the map leaves room for when a robot of that model carries a load of that height.
func ladenBody(m *model.Model, height float64) floorplan.Body {
	body := site.BodyOf(m)
	body.Height = max(body.Height, height)
	return body
}

// prepareLoads finds the ground for the default model under each of the setup's loads, which would otherwise hold up the first pick.
func (w *World) prepareLoads() {
	for _, t := range w.things {
		if t.IsLoad() {
			body := ladenBody(w.setup.Models[0], t.Body.Height)
			w.site.Terrain(body)
			body.KnownFloorOnly = true
			w.site.Terrain(body)
		}
	}
}

// LoadType returns a load's type, which is its kind unless it has one of its own.
func (s *ThingSpec) LoadType() string { return cmp.Or(s.Load.Type, string(s.Kind)) }
