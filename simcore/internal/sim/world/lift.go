package world

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/scene"
)

const (
	// MaxLifts limits a world's lifts.
	MaxLifts = 100
	// doorThickness (m) is that of a lift's doors, and doorGuard (m) how near to them a body keeps them open.
	doorThickness, doorGuard = 0.04, 0.03
)

// LiftSpec describes a lift. Its cabin has walls on three sides, and a door on the fourth at each of its levels.
type LiftSpec struct {
	Name string `json:"name"`
	// Pose is the middle of the cabin, heading for its door, on the level where it starts.
	Pose geom.Pose `json:"pose"`
	// Length and Width (m) are on the inside.
	Length float64 `json:"length"`
	Width  float64 `json:"width"`
	// DoorWidth (m), if set, makes its door narrower than the cabin, with a wall to each side. Only a mesh gets those.
	DoorWidth float64 `json:"door_width,omitempty"`
	Levels    []int   `json:"levels"`
	Speed     float64 `json:"speed"` // m/s
	// DoorTime (s) is how long its doors take to move, and Dwell (s) the least that they stand open.
	DoorTime float64 `json:"door_time"`
	Dwell    float64 `json:"dwell"`
}

// LiftState is all of a lift that a snapshot must keep.
type LiftState struct {
	// Level is where the cabin stands, or stood last.
	Level int `json:"level"`
	// Z is the cabin's height in the map's frame.
	Z      float64 `json:"z"`
	Moving bool    `json:"moving,omitempty"`
	// Calls are the levels that it is yet to open at, in order.
	Calls []int `json:"calls,omitempty"`
	// Waiting is for how many more ticks its doors stay open.
	Waiting int  `json:"waiting,omitempty"`
	Halted  bool `json:"halted,omitempty"`
	// Passenger is the navigator whose turn it is, and Queue counts those that are on their way to it.
	Passenger int32 `json:"passenger,omitempty"`
	Queue     int   `json:"queue,omitempty"`
}

func (s LiftState) clone() LiftState {
	s.Calls = slices.Clone(s.Calls)
	return s
}

// Lift is a lift in a world.
type Lift struct {
	LiftSpec
	LiftState
	heights map[int]float64   // by level
	doors   map[int][2]string // the names of both leaves, by level
}

// CallLift sends a lift to a level, after those that it has been called to already.
type CallLift struct {
	Name  string `json:"name"`
	Level int    `json:"level"`
}

// HaltLift stops a lift where it is, or lets it go on. It keeps its calls.
type HaltLift struct {
	Name   string `json:"name"`
	Halted bool   `json:"halted"`
}

// Validate says why there can be no such lift in any map.
func (s *LiftSpec) Validate() error {
	switch within := func(value, least, most float64) bool { return value >= least && value <= most }; {
	case !within(s.Length, 0.2, 20) || !within(s.Width, 0.2, 20):
		return errors.New("its length and width must be from 0.2 to 20 m")
	case s.DoorWidth != 0 && !within(s.DoorWidth, 0.2, s.Width):
		return errors.New("its door must be from 0.2 m wide to as wide as its cabin")
	case !within(s.Speed, 0.01, 20) || !within(s.DoorTime, 0.1, 600) || !within(s.Dwell, 0, 3600):
		return errors.New("its speed must be from 0.01 to 20 m/s, its door_time from 0.1 to 600 s, and its dwell from 0 to 3600 s")
	case len(s.Levels) < 2 || len(s.Levels) > scene.MaxLevels || len(slices.Compact(slices.Sorted(slices.Values(s.Levels)))) < len(s.Levels):
		return fmt.Errorf("it must serve from 2 to %d different levels", scene.MaxLevels)
	case !slices.Contains(s.Levels, s.Pose.Level):
		return fmt.Errorf("it starts on level %d, which it does not serve", s.Pose.Level)
	}
	return cmp.Or(CheckName(s.Name), checkPose(s.Pose))
}

// Cabins returns what the map needs for the lift.
func (s *LiftSpec) Cabins() (cabins []scene.Cabin) {
	for _, level := range s.Levels {
		cabin := scene.Cabin{Pose: s.Pose, Length: s.Length, Width: s.Width, DoorWidth: s.DoorWidth}
		cabin.Pose.Level = level
		cabins = append(cabins, cabin)
	}
	return cabins
}

// Doors returns the things that the lift needs: on each level, two leaves that slide apart.
func (s *LiftSpec) Doors() (doors []ThingSpec) {
	half, front := geom.Mul(cmp.Or(s.DoorWidth, s.Width), 0.5), s.Pose.Apply(geom.Vec2{X: geom.Mul(s.Length+doorThickness, 0.5)})
	leaf := []geom.Vec2{{Y: -doorThickness / 2}, {X: half, Y: -doorThickness / 2}, {X: half, Y: doorThickness / 2}, {Y: doorThickness / 2}}
	for _, level := range s.Levels {
		for i, turn := range [2]float64{math.Pi / 2, -math.Pi / 2} {
			doors = append(doors, ThingSpec{
				Name: s.doorNames(level)[i], Kind: Door, Body: model.Body{Height: scene.CabinHeight, Polygon: leaf},
				Pose: geom.Pose{X: front.X, Y: front.Y, Theta: geom.WrapAngle(s.Pose.Theta + turn), Level: level},
				Door: DoorSpec{Slide: half, Duration: s.DoorTime, Open: level == s.Pose.Level, Lift: s.Name},
			})
		}
	}
	return doors
}

func (s *LiftSpec) doorNames(level int) [2]string {
	return [2]string{fmt.Sprintf("%s %d left", s.Name, level), fmt.Sprintf("%s %d right", s.Name, level)}
}

// holds reports whether a point is in the cabin, seen from above.
func (s *LiftSpec) holds(at geom.Vec2) bool {
	local := at.Sub(s.Pose.Position()).Rotate(geom.SinCos(-s.Pose.Theta))
	return math.Abs(local.X) <= geom.Mul(s.Length, 0.5) && math.Abs(local.Y) <= geom.Mul(s.Width, 0.5)
}

// meets reports whether two lifts' cabins could run into each other.
func (s *LiftSpec) meets(other *LiftSpec) bool {
	var cabins [2]footprint
	for i, lift := range [2]*LiftSpec{s, other} {
		body := model.Box(lift.Length, lift.Width, scene.CabinHeight)
		cabins[i].set(&body, body.BoundingRadius(), lift.Pose)
	}
	return slices.Min(s.Levels) <= slices.Max(other.Levels) && slices.Min(other.Levels) <= slices.Max(s.Levels) && cabins[0].overlaps(&cabins[1])
}

// Lifts returns all lifts. The caller changes neither the slice nor their state.
func (w *World) Lifts() []*Lift { return w.lifts }

// Lift returns the lift with that name, or nil.
func (w *World) Lift(name string) *Lift {
	if i := slices.IndexFunc(w.lifts, func(l *Lift) bool { return l.Name == name }); i >= 0 {
		return w.lifts[i]
	}
	return nil
}

// liftAt returns the lift whose shaft has a point of a level, or nil.
func (w *World) liftAt(at geom.Vec2, level int) *Lift {
	for _, l := range w.lifts {
		if slices.Contains(l.Levels, level) && l.holds(at) {
			return l
		}
	}
	return nil
}

// checkShafts refuses a pose in a lift's shaft, unless the cabin stands there.
func (w *World) checkShafts(pose geom.Pose) error {
	if l := w.liftAt(pose.Position(), pose.Level); l != nil && (l.Moving || l.Level != pose.Level) {
		return fmt.Errorf("it is in the shaft of lift %q, whose cabin is elsewhere", l.Name)
	}
	return nil
}

func (w *World) addLifts() error {
	if len(w.setup.Lifts) > MaxLifts {
		return Refuse(ErrLimit, "there are %d lifts, and the limit is %d", len(w.setup.Lifts), MaxLifts)
	}
	for _, spec := range w.setup.Lifts {
		if err := cmp.Or(spec.Validate(), w.checkPlace(spec.Pose), w.checkLevels(spec.Levels...)); err != nil {
			return fmt.Errorf("lift %q: %w", spec.Name, err)
		}
		if i := slices.IndexFunc(w.lifts, func(l *Lift) bool { return l.meets(&spec) }); i >= 0 {
			return fmt.Errorf("the shafts of lifts %q and %q overlap: move one", w.lifts[i].Name, spec.Name)
		}
		l := &Lift{LiftSpec: spec, heights: map[int]float64{}, doors: map[int][2]string{}}
		for _, level := range spec.Levels {
			l.heights[level], _ = w.Map().LevelHeight(level)
			l.doors[level] = spec.doorNames(level)
		}
		l.reset()
		w.lifts = append(w.lifts, l)
	}
	return nil
}

func (w *World) checkLiftDoors() error {
	for _, l := range w.lifts {
		for _, door := range l.Doors() {
			if thing := w.Thing(door.Name); thing == nil || thing.Door.Lift != l.Name {
				return fmt.Errorf("lift %q lacks its door %q", l.Name, door.Name)
			}
		}
	}
	return nil
}

// CheckCabins says why a lift's cabin does not fit one of its levels, or a robot of the default model could not stand in its middle.
func (w *World) CheckCabins(l *Lift) error {
	k, err := w.compile("")
	if err != nil {
		return err
	}
	for _, cabin := range l.Cabins() {
		if above, err := w.Map().LevelHeight(cabin.Pose.Level + 1); err == nil && above-l.heights[cabin.Pose.Level] < scene.CabinHeight {
			return fmt.Errorf("on level %d its cabin would stand up through the floor above: put the levels at least %g m apart", cabin.Pose.Level, scene.CabinHeight)
		}
		plan, at := planAt(k.terrain, cabin.Pose), cabin.Pose.Position()
		w.trial.set(&k.model.Body, k.boundingRadius, cabin.Pose)
		if w.meetsMap(&w.trial, plan) || plan.Check(at) != nil || math.Abs(plan.Height(at)-l.heights[cabin.Pose.Level]) > 0.5 {
			return fmt.Errorf("on level %d a robot of model %q has no room in its cabin: move it clear of the map's walls, or make it larger", cabin.Pose.Level, k.model.Name)
		}
	}
	return nil
}

func (l *Lift) reset() { l.LiftState = LiftState{Level: l.Pose.Level, Z: l.heights[l.Pose.Level]} }

func (w *World) restoreLifts(states []LiftState) error {
	if len(states) != len(w.lifts) {
		return fmt.Errorf("there are %d lifts, but the setup has %d", len(states), len(w.lifts))
	}
	for i, state := range states {
		unserved := func(level int) bool { return !slices.Contains(w.lifts[i].Levels, level) }
		if unserved(state.Level) || slices.ContainsFunc(state.Calls, unserved) || !geom.Finite(state.Z) || state.Moving && len(state.Calls) == 0 {
			return fmt.Errorf("lift %q is where it cannot be", w.lifts[i].Name)
		}
	}
	for i, state := range states {
		w.lifts[i].LiftState = state.clone()
	}
	return nil
}

func (w *World) withLift(name string, do func(*Lift) error) error {
	l := w.Lift(name)
	if l == nil {
		return Refuse(ErrNotFound, "there is no lift named %q", name)
	}
	return do(l)
}

func (c *CallLift) apply(l *Lift) error {
	if !slices.Contains(l.Levels, c.Level) {
		return fmt.Errorf("lift %q does not serve level %d: choose from %v", l.Name, c.Level, l.Levels)
	}
	if !slices.Contains(l.Calls, c.Level) {
		l.Calls = append(l.Calls, c.Level)
	}
	return nil
}

func (h *HaltLift) apply(l *Lift) error {
	l.Halted = h.Halted
	return nil
}
