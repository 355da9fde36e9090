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

// MaxThings limits boxes, people, vehicles and doors together.
const MaxThings = 10_000

// ThingKind says how a thing behaves.
type ThingKind string

// The kinds of thing. All are solid, all but glass are seen by lidar, and none moves into another body.
const (
	Box     ThingKind = "box"     // stays where it is put
	Person  ThingKind = "person"  // walks its route, and steps round what is in the way
	Vehicle ThingKind = "vehicle" // drives its route, and waits for what is in the way
	Door    ThingKind = "door"    // swings or slides, and waits for what is in the way
	Glass   ThingKind = "glass"   // a box that light passes through
)

// ThingSpec describes something in the world that is neither map nor robot.
type ThingSpec struct {
	Name string     `json:"name"`
	Kind ThingKind  `json:"kind"`
	Body model.Body `json:"body"`
	// Pose is where a box stands, or a door when it is shut. Of a person or vehicle it has only the level.
	Pose geom.Pose `json:"pose"`

	// Route is the waypoints of a person or vehicle, who starts at the first, and goes
	// from the last to the first again.
	Route []geom.Vec2 `json:"route,omitempty"`
	Speed float64     `json:"speed,omitempty"` // m/s
	Pause float64     `json:"pause,omitempty"` // s at each waypoint
	// RoughRoute lets a person's route cross the map, as a Gazebo actor's may. The person steps round what it can.
	RoughRoute bool `json:"rough_route,omitempty"`

	Door DoorSpec `json:"door,omitzero"`
	Load LoadSpec `json:"load,omitzero"`
}

// DoorSpec says how a door opens.
type DoorSpec struct {
	// Opening turns it by Swing (rad, counter-clockwise) about its origin, and moves it by
	// Slide (m) along its X axis.
	Swing float64 `json:"swing,omitempty"`
	Slide float64 `json:"slide,omitempty"`
	// Duration (s) is how long that takes.
	Duration float64 `json:"duration,omitempty"`
	// Open is its state at the start.
	Open bool `json:"open,omitempty"`
	// Sense (m), if set, also opens it while a robot, person or vehicle is that near its middle.
	Sense float64 `json:"sense,omitempty"`
	// Period (s), if set, opens or shuts it that often.
	Period float64 `json:"period,omitempty"`
	// Lift names the lift that works it, if any. Nothing else can then.
	Lift string `json:"lift,omitempty"`
}

// ThingState is all of a thing that a snapshot must keep.
type ThingState struct {
	ThingSpec
	// Now is where it is.
	Now      geom.Pose `json:"now"`
	Waypoint int       `json:"waypoint,omitempty"`
	Pausing  int       `json:"pausing,omitempty"` // ticks
	// Walking is set while a person has found a free heading.
	Walking  bool    `json:"walking,omitempty"`
	Open     bool    `json:"open,omitempty"`
	Openness float64 `json:"openness,omitempty"` // from 0, shut, to 1
	Hold     Hold    `json:"hold,omitempty"`
	// Sheet is one more than the index of its floor plan, if ramps lead from that to others.
	Sheet int `json:"sheet,omitempty"`
}

// Thing is a thing in a world.
type Thing struct {
	ThingState
	collider collider
	plan     *floorplan.Plan // what it stands on, and must not walk into if it has a route
	terrain  *floorplan.Terrain
	sweep    footprint // the floor that a door moves over
	// These are a load's.
	carrier *Robot
	legs    []collider
}

// DefaultBox returns a box that is tall enough for every preset's lidar to see.
func DefaultBox() model.Body { return model.Box(0.5, 0.5, 0.6) }

// PutBox adds a box, or moves and reshapes the box of that name.
type PutBox struct {
	Name string     `json:"name"`
	Body model.Body `json:"body"`
	Pose geom.Pose  `json:"pose"`
}

// RemoveThing takes a thing of any kind out of the world.
type RemoveThing struct {
	Name string `json:"name"`
}

// Thing returns the thing with that name, or nil.
func (w *World) Thing(name string) *Thing { return w.thingsByName[name] }

func (s *ThingState) validate() error {
	err := cmp.Or(CheckName(s.Name), s.Body.Validate(), checkPose(s.Now), checkPose(s.Pose))
	door := s.Door
	switch {
	case err != nil, s.Kind == Box, s.Kind == Glass:
	case s.IsLoad():
		err = s.validateLoad()
	case s.Kind == Door:
		if !geom.Finite(door.Swing, door.Slide, door.Duration, door.Sense, door.Period) || door.Swing == 0 && door.Slide == 0 ||
			math.Abs(door.Swing) > math.Pi || math.Abs(door.Slide) > 50 || door.Duration < 0.1 || min(door.Sense, door.Period) < 0 {
			err = errors.New("it must swing by up to pi or slide by up to 50 m, in 0.1 s or more, with no negative sense or period")
		} else if door.Sense > 1000 || max(door.Duration, door.Period) > 86_400 {
			err = errors.New("its sense must be at most 1000 m, and its duration and period at most a day")
		}
	case s.Kind != Person && s.Kind != Vehicle:
		err = errors.New("the kind must be box, glass, person, vehicle, door, shelf or pallet")
	case len(s.Route) == 0 || s.Waypoint < 0 || s.Waypoint >= len(s.Route):
		err = errors.New("its route needs at least one waypoint")
	case !(s.Speed > 0 && s.Speed <= 10 && s.Pause >= 0 && s.Pause <= 86_400):
		err = fmt.Errorf("speed %g and pause %g: speed must be above 0 and at most 10 m/s, and pause from 0 to a day", s.Speed, s.Pause)
	default:
		for _, point := range s.Route {
			if err = checkPose(geom.Pose{X: point.X, Y: point.Y}); err != nil {
				break
			}
		}
	}
	if err != nil {
		return fmt.Errorf("%s %q: %w", s.Kind, s.Name, err)
	}
	return nil
}

func (spec ThingSpec) initialState() ThingState {
	state := ThingState{ThingSpec: spec, Now: spec.Pose}
	switch {
	case spec.Kind == Door && spec.Door.Open:
		state.Open, state.Openness, state.Now = true, 1, spec.doorPose(1)
	case len(spec.Route) > 0:
		state.Waypoint = 1 % len(spec.Route)
		way := spec.Route[state.Waypoint].Sub(spec.Route[0])
		state.Now = geom.Pose{X: spec.Route[0].X, Y: spec.Route[0].Y, Theta: geom.Atan2(way.Y, way.X), Level: spec.Pose.Level}
	}
	return state
}

func (w *World) newThing(state ThingState) *Thing {
	thing, body := &Thing{ThingState: state}, site.BodyOf(w.setup.Models[0])
	if len(state.Route) > 0 {
		body = floorplan.DefaultBody(state.Body.Height)
	}
	thing.terrain = w.site.Terrain(body)
	if thing.plan = thing.terrain.Level(state.Now.Level); state.Sheet > 0 && state.Sheet <= len(thing.terrain.Plans) {
		thing.plan = thing.terrain.Plans[state.Sheet-1]
	}
	thing.collider = newCollider(&thing.Body)
	thing.collider.thing = thing
	thing.addLegs()
	thing.place(state.Now)
	if state.Kind == Door {
		thing.sweep = thing.findSweep()
	}
	return thing
}

// RoutePlan returns what a person or vehicle meets on its level, which the map must have.
func (w *World) RoutePlan(spec *ThingSpec) *floorplan.Plan {
	return w.site.Terrain(floorplan.DefaultBody(spec.Body.Height)).Level(spec.Pose.Level)
}

// longestStride (m) is the most that a body moves between two of its poses without having been put elsewhere.
const longestStride = 1

// place moves a thing. It stays upright on any ground, and beneath a ramp that it passes under.
func (t *Thing) place(pose geom.Pose) {
	at := pose.Position()
	if pose.Level != t.Now.Level || t.plan.HasRamps() && at.Sub(t.Now.Position()).Len() > longestStride {
		t.plan = t.terrain.Level(pose.Level)
	}
	if t.Sheet = 0; t.plan.HasRamps() {
		t.plan = t.plan.Successor(at)
		t.Sheet = t.plan.Index + 1
	}
	t.Now, t.collider.ground = pose, t.plan.Height(at)
	if t.carrier != nil {
		t.collider.ground = t.carrier.ground.Z
	}
	t.collider.place(pose)
	t.placeLegs()
}

// Height returns how far above the main floor a thing stands.
func (w *World) Height(t *Thing) float64 {
	if t.carrier != nil {
		return t.carrier.Stance().Z
	}
	return t.collider.ground - w.Map().Floor
}

// checkThing adds to validate what depends on the map.
func (w *World) checkThing(s *ThingState, carried bool) error {
	if err := s.validate(); err != nil {
		return err
	}
	err := cmp.Or(w.checkPlace(s.Now), w.checkLevels(s.Pose.Level))
	for _, at := range append([]geom.Vec2{s.Now.Position()}, s.Route...) {
		if lift := w.liftAt(at, s.Now.Level); lift != nil && s.Kind != Door && !carried {
			err = fmt.Errorf("(%g, %g) is in lift %q, which carries only robots", at.X, at.Y, lift.Name)
		}
	}
	if err != nil {
		return fmt.Errorf("%s %q: %w", s.Kind, s.Name, err)
	}
	return nil
}

func (w *World) addThing(spec ThingSpec) error {
	if w.Thing(spec.Name) != nil {
		return Refuse(ErrNameTaken, "two things are named %q: rename one", spec.Name)
	}
	return w.replaceThing(nil, spec)
}

func (w *World) putBox(request PutBox) error {
	old := w.Thing(request.Name)
	if old != nil && old.Kind != Box {
		return Refuse(ErrNameTaken, "%q is a %s, not a box: choose another name", old.Name, old.Kind)
	}
	return w.replaceThing(old, ThingSpec{Name: request.Name, Kind: Box, Body: request.Body, Pose: request.Pose})
}

// replaceThing brings a thing into the world in place of old, which may be nil.
func (w *World) replaceThing(old *Thing, spec ThingSpec) error {
	if old == nil && len(w.things) >= MaxThings {
		return Refuse(ErrLimit, "the world has its limit of %d boxes, people, vehicles and doors", MaxThings)
	}
	state := spec.initialState()
	if err := w.checkThing(&state, false); err != nil {
		return err
	}
	thing := w.newThing(state)
	if other := w.blocker(thing, &thing.collider.footprint); other != nil {
		if body := w.bodyOverlapping(&thing.collider.footprint, nil); body.robot != nil {
			other = body // a robot matters more than a passer-by beside it
		}
		return Refuse(blockedBy(other), "%s would overlap %s: put it elsewhere", &thing.collider, other)
	}
	for i := range thing.legs {
		if other := w.blocker(thing, &thing.legs[i].footprint); other != nil {
			return Refuse(blockedBy(other), "a leg of %s would overlap %s: put it elsewhere", &thing.collider, other)
		}
	}
	if err := w.checkRoute(thing); err != nil {
		return err
	}
	if old == nil {
		w.things = append(w.things, thing)
	} else {
		old.withdraw()
		w.things[slices.Index(w.things, old)] = thing
	}
	w.thingsByName[thing.Name] = thing
	w.revision++
	w.insertThing(thing)
	return nil
}

// topSpeed is that of the thing's origin.
func (t *Thing) topSpeed() float64 {
	if t.Kind == Door {
		return math.Abs(t.Door.Slide) / t.Door.Duration
	}
	return t.Speed
}

// blocker returns a body that overlaps a thing at footprint o, or nil. Boxes and
// doors are furniture, and may overlap each other.
func (w *World) blocker(thing *Thing, o *footprint) *collider {
	for _, other := range w.near(o.at, o.boundingRadius, &thing.collider) {
		if (thing.collider.mobile() || other.mobile()) && o.overlaps(&other.footprint) {
			return other
		}
	}
	return nil
}

func (s *collider) mobile() bool {
	return s.robot != nil || s.thing.Kind == Person || s.thing.Kind == Vehicle
}

func (w *World) removeThing(name string) error {
	thing := w.Thing(name)
	if thing == nil {
		return Refuse(ErrNotFound, "there is no box, person, vehicle or door named %q", name)
	}
	if thing.Door.Lift != "" {
		return fmt.Errorf("%q is a door of lift %q, which needs it", name, thing.Door.Lift)
	}
	if thing.carrier != nil {
		w.unload(thing.carrier)
	}
	w.forgetThing(thing)
	return nil
}

func (w *World) forgetThing(thing *Thing) {
	thing.withdraw()
	w.things = slices.DeleteFunc(w.things, func(t *Thing) bool { return t == thing })
	delete(w.thingsByName, thing.Name)
	w.revision++
}

func (w *World) restoreThings(states []ThingState) {
	for _, thing := range w.things {
		thing.withdraw()
	}
	w.things = nil
	clear(w.thingsByName)
	for _, state := range states {
		thing := w.newThing(state)
		w.things, w.thingsByName[thing.Name] = append(w.things, thing), thing
		w.insertThing(thing)
	}
	w.revision++
}
