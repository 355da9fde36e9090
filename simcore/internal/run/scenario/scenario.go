// Package scenario runs a world as a test: it hands out goals, injects faults at set
// times, and checks expectations against ground truth. docs/testing.md has the format.
package scenario

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"paddock/internal/resource"
	"paddock/simcore/internal/format/worldfile"
	"paddock/simcore/internal/format/yamlfile"
	"paddock/simcore/internal/serve/clock"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/pilot"
	"paddock/simcore/internal/sim/world"
)

// Version is the newest version of the format. Every earlier one stays readable.
const Version = 1

// Limits on a scenario.
const (
	maxDuration = 30 * 86_400 // s
	maxEvents   = 10_000
	maxGoals    = 10_000 // of all robots together
	// maxZones is how many a robot must keep out of. Each is looked at in every tick.
	maxZones = 100
)

// Scenario is a scenario file. Its times are simulated seconds from the end of the warm-up.
type Scenario struct {
	Name string
	// Folder is where the file lies, and where its commands run.
	Folder   string
	World    *worldfile.File
	Duration float64
	WarmUp   float64
	Lockstep bool
	Speed    string
	Robots   []*Robot
	Events   []Event // in order of time
	Traffic  TrafficExpectations
	// Broker and Manager, if set, run beside the robots.
	Broker, Manager Command

	// site has all that may be named, which includes what an Open-RMF building brings.
	site world.Setup
	// home is the Folder that no flag overrules.
	home string
	top  yamlfile.Value
	// fleet has what is expected of each of the world's own robots.
	fleet Robot
	zones map[string]*world.Zone
	goals int
}

// Robot is a robot under test.
type Robot struct {
	Name    string
	Command Command
	Goals   []Goal
	Expect  Expectations
	// Idle says that it is meant to stand still. With no Command, it then needs no controller.
	Idle bool
	// Fleet says that the built-in navigator drives it.
	Fleet bool

	add world.AddRobot
	at  yamlfile.Value
}

// Goal is a pose to stop at, by a time.
type Goal struct {
	Label     string
	Pose      geom.Pose
	Tolerance world.Tolerance
	By        float64
}

// Expectations hold throughout a run, but for the last two.
type Expectations struct {
	NoCollision bool `yaml:"no_collision"`
	// KnownFloor keeps a robot off a grid's unknown cells.
	KnownFloor   bool     `yaml:"known_floor"`
	MinClearance float64  `yaml:"min_clearance"`
	NeverEnter   []string `yaml:"never_enter"`
	// MinCharge is what a battery never falls below. Unless it is given, the battery must not run flat.
	MinCharge *float64 `yaml:"min_charge"`
	// Charge is what a battery must have at the end, and Docked names the dock that the robot must then stand on.
	// A run goes on after its last goal until they are met.
	Charge float64 `yaml:"charge"`
	Docked string  `yaml:"docked"`
}

type document struct {
	Version  int              `yaml:"version"`
	Name     string           `yaml:"name"`
	World    yamlfile.Value   `yaml:"world"`
	Duration float64          `yaml:"duration,required"`
	WarmUp   float64          `yaml:"warm_up"`
	Lockstep bool             `yaml:"lockstep"`
	Speed    string           `yaml:"speed"`
	Robots   yamlfile.Value   `yaml:"robots"`
	Broker   Command          `yaml:"broker"`
	Manager  Command          `yaml:"manager"`
	Events   []yamlfile.Value `yaml:"events"`
	Expect   yamlfile.Value   `yaml:"expect"`
}

type robotKeys struct {
	Model   string           `yaml:"model"`
	Start   yamlfile.Value   `yaml:"start"`
	Command Command          `yaml:"command"`
	Goals   []yamlfile.Value `yaml:"goals"`
	Expect  yamlfile.Value   `yaml:"expect"`
	Idle    bool             `yaml:"idle"`
	Fleet   bool             `yaml:"fleet"`
}

type placeKeys struct {
	Place string   `yaml:"place"`
	X     *float64 `yaml:"x"`
	Y     *float64 `yaml:"y"`
	Theta *float64 `yaml:"theta"`
	Level *int     `yaml:"level"`
}

type goalKeys struct {
	Where            placeKeys `yaml:",inline"`
	By               *float64  `yaml:"by"`
	Tolerance        *float64  `yaml:"tolerance"`
	HeadingTolerance *float64  `yaml:"heading_tolerance"`
}

// Load reads a scenario file and the world that it names. Errors give the file and line.
func Load(path string, resources resource.Options) (*Scenario, error) {
	root, err := worldfile.ParseVersioned(path, "scenario", Version)
	if err != nil {
		return nil, err
	}
	doc := document{Name: strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), Speed: "1"}
	if err := root.Decode(&doc); err != nil {
		return nil, err
	}
	s := &Scenario{Name: doc.Name, Folder: filepath.Dir(path), Duration: doc.Duration, WarmUp: doc.WarmUp, Lockstep: doc.Lockstep, Speed: doc.Speed}
	if _, err := clock.ParseSpeed(s.Speed); err != nil {
		return nil, root.Key("speed").Errorf("%w", err)
	}
	if err := world.CheckName(s.Name); err != nil && root.Key("name").Exists() {
		return nil, root.Key("name").Errorf("%w", err)
	}
	if s.Duration <= 0 || s.Duration > maxDuration {
		return nil, root.Key("duration").Errorf("%g is out of range; give above 0 and at most %d seconds", s.Duration, maxDuration)
	}
	if s.WarmUp < 0 || s.WarmUp > maxDuration {
		return nil, root.Key("warm_up").Errorf("%g is out of range; give 0 to %d seconds", s.WarmUp, maxDuration)
	}
	if s.World, err = worldfile.Embedded(doc.World, s.Folder, resources); err != nil {
		return nil, err
	}
	if s.site, err = s.World.WholeSetup(); err != nil {
		return nil, err
	}
	s.zones = map[string]*world.Zone{}
	for _, zone := range s.World.Setup.Zones {
		s.zones[zone.Name] = &zone
	}
	s.Broker, s.Manager, s.home, s.top = doc.Broker, doc.Manager, s.Folder, root
	if err := s.readCommon(doc.Expect); err != nil {
		return nil, err
	}
	err = worldfile.EachEntry(doc.Robots, func(name string, entry yamlfile.Value) error { return s.readRobot(name, entry, doc.Expect) })
	if err != nil {
		return nil, err
	}
	if len(s.Robots) == 0 && s.World.Fleet.Size() == 0 {
		return nil, root.Key("robots").Errorf("a scenario needs a robot; write \"name: {...}\" lines, or give its world a fleet")
	}
	if len(doc.Events) > maxEvents {
		return nil, root.Key("events").Errorf("there are %d, but the limit is %d; split the scenario", len(doc.Events), maxEvents)
	}
	return s, s.readEvents(doc.Events)
}

func (s *Scenario) readRobot(name string, entry, common yamlfile.Value) (err error) {
	var keys robotKeys
	if err := entry.Decode(&keys); err != nil {
		return err
	}
	robot := &Robot{Name: name, Command: keys.Command, Idle: keys.Idle, at: entry, add: world.AddRobot{Name: name, Model: keys.Model, Aligned: true}}
	if worldfile.IsScalar(keys.Start) {
		err = keys.Start.Decode(&robot.add.Spawn)
	} else if keys.Start.Exists() {
		var start world.Place
		start, err = s.readPose(keys.Start)
		robot.add.Pose = &start.Pose
		s.World.Setup.KeepClear = append(s.World.Setup.KeepClear, world.Place{Pose: start.Pose})
	}
	if err != nil {
		return err
	}
	if robot.Fleet = keys.Fleet; robot.Fleet {
		if robot.add.Pilot = pilot.NavigatorName; robot.Idle || len(robot.Command) > 0 {
			return entry.Key("fleet").Errorf("a robot of the fleet drives itself; remove its command or idle, or else this")
		}
	}
	if robot.Idle && len(keys.Goals) > 0 {
		return entry.Key("idle").Errorf("an idle robot must stand still, and so can reach no goal; remove one of the two")
	}
	if s.goals += len(keys.Goals); s.goals > maxGoals {
		return entry.Key("goals").Errorf("these are past the limit of %d goals in a scenario; split it", maxGoals)
	}
	for _, value := range keys.Goals {
		goal, err := s.readGoal(value)
		if err != nil {
			return err
		}
		robot.Goals = append(robot.Goals, goal)
	}
	robot.Expect, err = s.readExpectations(common, keys.Expect)
	s.Robots = append(s.Robots, robot)
	return err
}

// readExpectations returns what meets both the scenario's expectations and a robot's own.
func (s *Scenario) readExpectations(common, own yamlfile.Value) (all Expectations, err error) {
	stated := map[string]bool{} // the keys that either speaks of
	var keys [2]commonKeys
	if err := cmp.Or(common.Decode(&keys[0]), own.Decode(&keys[1].Each)); err != nil {
		return all, err
	}
	for i, value := range []yamlfile.Value{common, own} {
		expect := keys[i].Each
		if expect.MinClearance < 0 || expect.MinClearance > 10 {
			return all, value.Key("min_clearance").Errorf("%g is out of range; give 0 to 10 metres", expect.MinClearance)
		}
		for _, name := range expect.NeverEnter {
			if s.zones[name] == nil {
				return all, value.Key("never_enter").Errorf("the world has no zone named %.40q", name)
			}
			if !slices.Contains(all.NeverEnter, name) {
				all.NeverEnter = append(all.NeverEnter, name)
			}
			if len(all.NeverEnter) > maxZones {
				return all, value.Key("never_enter").Errorf("a robot's zones are past the limit of %d; merge some", maxZones)
			}
		}
		if err := s.addBatteryExpectations(&all, expect, value); err != nil {
			return all, err
		}
		for _, key := range []string{"no_collision", "known_floor"} {
			stated[key] = stated[key] || value.Key(key).Exists() && !value.Key(key).IsNull()
		}
		all.NoCollision, all.KnownFloor = all.NoCollision || expect.NoCollision, all.KnownFloor || expect.KnownFloor
		all.MinClearance = max(all.MinClearance, expect.MinClearance)
	}
	all.NoCollision, all.KnownFloor = all.NoCollision || !stated["no_collision"], all.KnownFloor || !stated["known_floor"]
	return all, nil
}

// readPose reads a place's name, {place: name} or {x, y, theta}.
func (s *Scenario) readPose(value yamlfile.Value) (world.Place, error) {
	var keys placeKeys
	if err := decodePlace(value, &keys, &keys.Place); err != nil {
		return world.Place{}, err
	}
	return s.findPlace(keys, value)
}

// readGoal reads what readPose does, and a deadline and tolerances.
func (s *Scenario) readGoal(value yamlfile.Value) (Goal, error) {
	var keys goalKeys
	if err := decodePlace(value, &keys, &keys.Where.Place); err != nil {
		return Goal{}, err
	}
	place, err := s.findPlace(keys.Where, value)
	if err != nil {
		return Goal{}, err
	}
	goal := Goal{Label: place.Name, Pose: place.Pose, By: s.Duration}
	if keys.By != nil {
		goal.By = *keys.By
	}
	if goal.By <= 0 || goal.By > s.Duration {
		return goal, value.Key("by").Errorf("a deadline is above 0 and at most the duration, %g s", s.Duration)
	}
	goal.Tolerance, err = world.NewTolerance(keys.Tolerance, keys.HeadingTolerance, place.HasHeading)
	if err != nil {
		return goal, value.Errorf("%w", err)
	}
	return goal, nil
}

// decodePlace decodes a mapping into keys, and a plain word into name.
func decodePlace(value yamlfile.Value, keys any, name *string) error {
	if worldfile.IsScalar(value) {
		return value.Decode(name)
	}
	return value.Decode(keys)
}

// findPlace names a place that is given by its figures after them.
func (s *Scenario) findPlace(keys placeKeys, value yamlfile.Value) (place world.Place, err error) {
	switch {
	case keys.Place == "" && keys.X != nil && keys.Y != nil:
		place = world.Place{Name: fmt.Sprintf("(%g, %g)", *keys.X, *keys.Y), Pose: geom.Pose{X: *keys.X, Y: *keys.Y}}
	case keys.Place == "" || keys.X != nil || keys.Y != nil:
		return place, value.Errorf("say where: give x and y, or else a place")
	default:
		var found bool
		place, found = s.site.Place(keys.Place)
		if !found {
			return place, value.Errorf("the world has no place or spawn point named %.40q", keys.Place)
		}
	}
	if keys.Level != nil {
		place.Name, place.Pose.Level = fmt.Sprintf("%s on level %d", place.Name, *keys.Level), *keys.Level
	}
	if keys.Theta != nil {
		place.Pose.Theta, place.HasHeading = *keys.Theta, true
	}
	return place, worldfile.CheckPosition(place.Pose.Position(), value)
}
