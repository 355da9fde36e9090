// Package world holds robots and things in a map, and steps them.
//
// A step is a pure function of the state and the inputs so far: no socket, clock or
// map iteration is inside. Poses are also the same on every processor, so all
// arithmetic that feeds them follows the rules in package geom.
package world

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/lanes"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/scene"
	"paddock/simcore/internal/sim/site"
)

// Tick is the simulated length of one step.
const Tick = 10 * time.Millisecond

const (
	ticksPerSecond = int(time.Second / Tick)
	dt             = 1 / float64(ticksPerSecond) // s
)

// Engine rises whenever the same setup and inputs would give other states.
const Engine = 1

// Setup is all that a run starts from, but for the map.
type Setup struct {
	Seed  uint64 `json:"seed"`
	Noise bool   `json:"noise"`
	// Models are the kinds of robot on offer. The first is the default; none means model.Default.
	Models []*model.Model `json:"models"`
	// Spawns are tried in order for a robot that asks for no place, then the zones
	// that allow spawning, then the main open floor.
	Spawns []Place     `json:"spawns,omitempty"`
	Zones  []Zone      `json:"zones,omitempty"`
	Places []Place     `json:"places,omitempty"`
	Things []ThingSpec `json:"things,omitempty"`
	// Lifts need their cabins in the map, and their doors among the things.
	Lifts []LiftSpec `json:"lifts,omitempty"`
	Docks []Dock     `json:"docks,omitempty"`
	// Lanes are where navigators travel, if there are any.
	Lanes lanes.Graph `json:"lanes,omitzero"`
	// Datum says where on Earth the world is.
	Datum geom.Datum `json:"datum,omitzero"`
	// Crowd adds that many people, who walk between random places on the open floor.
	Crowd int `json:"crowd,omitempty"`
	// KeepClear are places that none of them starts on, like the spawn points and named places.
	KeepClear []Place `json:"-"`
	// Patrol keeps giving every robot reachable goals.
	Patrol bool `json:"patrol,omitempty"`
	// LooseGoals counts a goal by its distance alone: through a wall, and for a robot that never moved.
	LooseGoals bool `json:"loose_goals"`
	// ExactMounts casts an upside-down lidar with the tilt that a half turn of 3.14 leaves, at three times the cost.
	ExactMounts bool `json:"exact_mounts"`
}

// Place is a named pose.
type Place struct {
	Name string    `json:"name"`
	Pose geom.Pose `json:"pose"`
	// HasHeading says that Pose.Theta was given, and so counts when the place is a goal.
	HasHeading bool `json:"-"`
}

// Zone is a named area of the floor.
type Zone struct {
	Name    string      `json:"name"`
	Polygon []geom.Vec2 `json:"polygon"`
	Spawn   bool        `json:"spawn,omitempty"`
	// Level is the one that it lies on. Without one it reaches through all, and robots spawn in it on the main floor.
	Level *int `json:"level,omitempty"`
}

// Totals count what has happened since the world was made.
type Totals struct {
	Scans, Rays int64
	// Bytes are those of all packets.
	Bytes int64
	// Collisions counts the starts of contact, for each robot involved.
	Collisions int64
}

// World belongs to one goroutine.
type World struct {
	// Journal, if set, hears of every input that was accepted, and of every step.
	Journal Journal
	// OnReport, if set, hears within a step of a guided vehicle that has news for its manager. It must not change the world.
	OnReport func(*Robot)
	// OnError, if set, hears likewise of each message that such a vehicle rejects, each action that it fails without having been cancelled, and each node that it cannot reach.
	OnError func(r *Robot, reason string)

	subscribers    []*func(Event)
	setup          Setup
	site           *site.Site
	steps          int64 // never falls
	tick           int64 // starts again when a reset turns time back
	lastID         int32
	revision       int
	sortedRevision int    // when the broadphase was last sorted
	totals         Totals // but for Collisions
	collisions     atomic.Int64

	robots       []*Robot // by rising id
	byID         map[int32]*Robot
	byName       map[string]*Robot
	rays         int      // in one scan by every lidar of theirs
	guided       []*Robot // by rising id
	longestStop  float64  // m: of their stopping distances
	things       []*Thing
	thingsByName map[string]*Thing
	lifts        []*Lift
	docks        dockIndex
	broadphase   broadphase
	navigation   navigation

	catalogue      atomic.Pointer[catalogue]
	setupCatalogue *catalogue // before any model was added

	pool  pool
	spare *worker // see bystander
	collisionQuery
}

// New makes a world with no robots, on a site that other worlds may share. Motion and sensors run on
// that many threads, or on all if it is 0; results are the same for any number. Close ends the threads.
func New(s *site.Site, setup Setup, threads int) (*World, error) {
	if len(setup.Models) == 0 {
		setup.Models = []*model.Model{model.Default()}
	}
	for _, m := range setup.Models {
		if err := m.Validate(); err != nil {
			return nil, fmt.Errorf("model %q: %w", m.Name, err)
		}
	}
	if err := setup.checkLimits(setup.Things); err != nil {
		return nil, err
	}
	w := &World{
		setup: setup, site: s, setupCatalogue: &catalogue{compile: map[string]func() (*compiledModel, error){}},
		byID: map[int32]*Robot{}, byName: map[string]*Robot{}, thingsByName: map[string]*Thing{},
	}
	w.navigation.lanes, w.navigation.fixtures = sync.OnceValue(w.newNetwork), map[float64]fixtures{}
	w.broadphase.offset, w.bodies = s.Map().Offset, &w.broadphase
	for _, m := range setup.Models {
		w.setupCatalogue = w.with(w.setupCatalogue, m)
	}
	w.catalogue.Store(w.setupCatalogue)
	if _, err := w.compile(""); err != nil {
		return nil, err
	}
	for _, zone := range setup.Zones {
		if err := w.checkLevels(*cmp.Or(zone.Level, new(0))); err != nil {
			return nil, fmt.Errorf("zone %q: %w", zone.Name, err)
		}
	}
	if err := cmp.Or(w.addLifts(), w.addDocks(), w.checkLanes(), setup.Datum.Validate()); err != nil {
		return nil, err
	}
	for i, spec := range setup.Things {
		if err := w.addThing(spec); err != nil {
			return nil, &ThingError{Index: i, Err: err}
		}
	}
	if err := w.checkLiftDoors(); err != nil {
		return nil, err
	}
	if err := w.addCrowd(); err != nil {
		return nil, err
	}
	w.prepareLoads()
	w.pool.start(w, cmp.Or(threads, runtime.GOMAXPROCS(0)))
	return w, nil
}

// Close ends the threads. The world cannot step afterwards.
func (w *World) Close() { w.pool.stop() }

// Step advances the world by one tick, and leaves each listened-to robot's readings in its Packet.
func (w *World) Step() {
	w.steps++
	w.tick++
	w.tendVehicles()
	if len(w.broadphase.recent) > 0 {
		w.rebuildBroadphase()
	}
	for _, lift := range w.lifts {
		w.runLift(lift)
	}
	for _, thing := range w.things {
		w.moveThing(thing)
	}
	w.navigate()
	w.moveRobots()
	w.finishBroadphase()
	w.pool.sense(w.pool.takeUnread())
	if w.Journal != nil {
		w.Journal.Stepped()
	}
}

// Threads returns how many threads a step may use.
func (w *World) Threads() int { return len(w.pool.workers) }

// Setup returns what the world was made from, with its crowd listed among the things.
// The caller must not change it.
func (w *World) Setup() Setup { return w.setup }

// Map returns the part of the world that never moves.
func (w *World) Map() *scene.Map { return w.site.Map() }

// Site returns the map with what is derived from it. Any goroutine may ask.
func (w *World) Site() *site.Site { return w.site }

// Steps counts the calls of Step. Unlike Time, it never turns back.
func (w *World) Steps() int64 { return w.steps }

// Time is the simulated time.
func (w *World) Time() time.Duration { return time.Duration(w.tick) * Tick }

// Seconds is the simulated time as packets carry it.
func (w *World) Seconds() float64 { return float64(w.tick) / float64(ticksPerSecond) }

// Totals returns the running counts.
func (w *World) Totals() Totals {
	totals := w.totals
	totals.Collisions = w.collisions.Load()
	return totals
}

// Revision changes whenever a robot or thing comes, goes or changes its shape.
func (w *World) Revision() int { return w.revision }

// Robots returns all robots by rising id. The caller changes neither the slice nor their state.
func (w *World) Robots() []*Robot { return w.robots }

// Robot returns the robot with that id, or nil.
func (w *World) Robot(id int32) *Robot { return w.byID[id] }

// RobotNamed returns the robot with that name, or nil.
func (w *World) RobotNamed(name string) *Robot { return w.byName[name] }

// Things returns all things. The caller changes neither the slice nor their state.
func (w *World) Things() []*Thing { return w.things }

// Place returns the place, spawn point or node of the lanes with that name.
func (s Setup) Place(name string) (Place, bool) {
	for _, list := range [...][]Place{s.Places, s.Spawns} {
		if i := slices.IndexFunc(list, func(place Place) bool { return place.Name == name }); i >= 0 {
			return list[i], true
		}
	}
	if i := s.Lanes.Index(name); i >= 0 {
		return Place{Name: name, Pose: s.Lanes.Nodes[i].Pose()}, true
	}
	return Place{}, false
}

// ticks converts seconds to the nearest whole number of ticks.
func ticks(seconds float64) int { return int(geom.Mul(seconds, float64(ticksPerSecond)) + 0.5) }
