// Package scenario runs a world as a test: it hands out goals, injects faults at set
// times, and checks expectations against ground truth. docs/testing.md has the format.
package scenario

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"paddock/simcore/internal/clock"
	"paddock/simcore/internal/geom"
	"paddock/simcore/internal/world"
	"paddock/simcore/internal/worldfile"
	"paddock/simcore/internal/yamlfile"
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

	zones map[string][]geom.Vec2
	goals int
}

// Robot is a robot under test.
type Robot struct {
	Name    string
	Command Command
	Goals   []Goal
	Expect  Expectations
	// Idle says that it is meant to get no command. With no Command, it then needs no controller.
	Idle bool

	add world.AddRobot
	at  yamlfile.Value
}

// Goal is a pose to stop at, by a time.
type Goal struct {
	Label string
	Pose  geom.Pose
	By    float64
}

// Expectations hold throughout a run.
type Expectations struct {
	NoCollision  bool     `yaml:"no_collision"`
	MinClearance float64  `yaml:"min_clearance"`
	NeverEnter   []string `yaml:"never_enter"`
}

type document struct {
	Version  int              `yaml:"version"`
	Name     string           `yaml:"name"`
	World    yamlfile.Value   `yaml:"world"`
	Duration float64          `yaml:"duration,required"`
	WarmUp   float64          `yaml:"warm_up"`
	Lockstep bool             `yaml:"lockstep"`
	Speed    string           `yaml:"speed"`
	Robots   yamlfile.Value   `yaml:"robots,required"`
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
}

type placeKeys struct {
	Place string   `yaml:"place"`
	X     *float64 `yaml:"x"`
	Y     *float64 `yaml:"y"`
	Theta float64  `yaml:"theta"`
	By    *float64 `yaml:"by"`
}

// Load reads a scenario file and the world that it names. Errors give the file and line.
func Load(path string) (*Scenario, error) {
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
	if s.World, err = worldfile.Embedded(doc.World, s.Folder); err != nil {
		return nil, err
	}
	s.zones = map[string][]geom.Vec2{}
	for _, zone := range s.World.Setup.Zones {
		s.zones[zone.Name] = zone.Polygon
	}
	expect, err := s.readExpectations(doc.Expect, Expectations{NoCollision: true})
	if err != nil {
		return nil, err
	}
	err = worldfile.EachEntry(doc.Robots, func(name string, entry yamlfile.Value) error { return s.readRobot(name, entry, expect) })
	if err != nil {
		return nil, err
	}
	if len(s.Robots) == 0 {
		return nil, doc.Robots.Errorf("a scenario needs a robot; write \"name: {...}\" lines")
	}
	if len(doc.Events) > maxEvents {
		return nil, root.Key("events").Errorf("there are %d, but the limit is %d; split the scenario", len(doc.Events), maxEvents)
	}
	return s, s.readEvents(doc.Events)
}

func (s *Scenario) readRobot(name string, entry yamlfile.Value, expect Expectations) (err error) {
	var keys robotKeys
	if err := entry.Decode(&keys); err != nil {
		return err
	}
	robot := &Robot{Name: name, Command: keys.Command, Idle: keys.Idle, at: entry, add: world.AddRobot{Name: name, Model: keys.Model, Aligned: true}}
	if worldfile.IsScalar(keys.Start) {
		err = keys.Start.Decode(&robot.add.Spawn)
	} else if keys.Start.Exists() {
		var start Goal
		start, err = s.readPose(keys.Start, false)
		robot.add.Pose = &start.Pose
		s.World.Setup.KeepClear = append(s.World.Setup.KeepClear, world.Place{Pose: start.Pose})
	}
	if err != nil {
		return err
	}
	if s.goals += len(keys.Goals); s.goals > maxGoals {
		return entry.Key("goals").Errorf("these are past the limit of %d goals in a scenario; split it", maxGoals)
	}
	for _, value := range keys.Goals {
		goal, err := s.readPose(value, true)
		if err != nil {
			return err
		}
		robot.Goals = append(robot.Goals, goal)
	}
	robot.Expect, err = s.readExpectations(keys.Expect, expect)
	s.Robots = append(s.Robots, robot)
	return err
}

func (s *Scenario) readExpectations(value yamlfile.Value, expect Expectations) (Expectations, error) {
	expect.NeverEnter = slices.Clone(expect.NeverEnter)
	if err := value.Decode(&expect); err != nil {
		return expect, err
	}
	if expect.MinClearance < 0 || expect.MinClearance > 10 {
		return expect, value.Key("min_clearance").Errorf("%g is out of range; give 0 to 10 metres", expect.MinClearance)
	}
	if len(expect.NeverEnter) > maxZones {
		return expect, value.Key("never_enter").Errorf("there are %d zones, but the limit is %d; merge some", len(expect.NeverEnter), maxZones)
	}
	for _, name := range expect.NeverEnter {
		if s.zones[name] == nil {
			return expect, value.Key("never_enter").Errorf("the world has no zone named %.40q", name)
		}
	}
	return expect, nil
}

// readPose reads a place's name, {place: name} or {x, y, theta}; a goal may add "by".
func (s *Scenario) readPose(value yamlfile.Value, isGoal bool) (Goal, error) {
	var keys placeKeys
	var into any = &keys
	if worldfile.IsScalar(value) {
		into = &keys.Place
	}
	if err := value.Decode(into); err != nil {
		return Goal{}, err
	}
	goal := Goal{Label: keys.Place, By: s.Duration}
	if keys.By != nil {
		if goal.By = *keys.By; !isGoal || goal.By <= 0 || goal.By > s.Duration {
			return goal, value.Key("by").Errorf("only a goal has a deadline, above 0 and at most the duration, %g s", s.Duration)
		}
	}
	switch {
	case keys.Place == "" && keys.X != nil && keys.Y != nil:
		goal.Label, goal.Pose = fmt.Sprintf("(%g, %g)", *keys.X, *keys.Y), geom.Pose{X: *keys.X, Y: *keys.Y, Theta: keys.Theta}
	case keys.Place == "" || keys.X != nil || keys.Y != nil || value.Key("theta").Exists():
		return goal, value.Errorf("say where: give x and y, or else a place")
	default:
		var found bool
		if goal.Pose, found = s.World.Setup.Place(keys.Place); !found {
			return goal, value.Errorf("the world has no place or spawn point named %.40q", keys.Place)
		}
	}
	return goal, worldfile.CheckPosition(goal.Pose.Position(), value)
}
