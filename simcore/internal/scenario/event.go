package scenario

import (
	"cmp"
	"fmt"
	"slices"

	"paddock/simcore/internal/world"
	"paddock/simcore/internal/worldfile"
	"paddock/simcore/internal/yamlfile"
)

// Event is a change to the world at a set time.
type Event struct {
	At    float64
	Label string
	apply func(*world.World) error
}

type eventKeys struct {
	At       float64        `yaml:"at,required"`
	For      *float64       `yaml:"for"`
	Robot    string         `yaml:"robot"`
	LidarOff *bool          `yaml:"lidar_off"`
	Delay    *float64       `yaml:"delay"`
	Slip     *float64       `yaml:"slip"`
	Kidnap   yamlfile.Value `yaml:"kidnap"`
	Block    yamlfile.Value `yaml:"block"`
	Open     string         `yaml:"open"`
	Shut     string         `yaml:"shut"`
}

var eventKinds = []string{"lidar_off", "delay", "slip", "kidnap", "block", "open", "shut"}

// change is what an event does, and what ends it if it lasts for a while.
type change struct{ do, undo func(*world.World) error }

func (s *Scenario) readEvents(entries []yamlfile.Value) error {
	for i, entry := range entries {
		var keys eventKeys
		if err := entry.Decode(&keys); err != nil {
			return err
		}
		kinds := slices.DeleteFunc(slices.Clone(eventKinds), func(kind string) bool { return !entry.Key(kind).Exists() })
		if len(kinds) != 1 {
			return entry.Errorf("an event does one thing; give one of %v", eventKinds)
		}
		if entry.Key(kinds[0]).IsNull() {
			return entry.Key(kinds[0]).Errorf("there is no value; say what is to happen, or remove the event")
		}
		if keys.At < 0 || keys.At > s.Duration {
			return entry.Key("at").Errorf("%g is outside the run; give 0 to %g seconds", keys.At, s.Duration)
		}
		c, err := s.readChange(kinds[0], keys, entry, i)
		if err != nil {
			return err
		}
		label := fmt.Sprintf("%s at %g s", kinds[0], keys.At)
		s.Events = append(s.Events, Event{keys.At, label, c.do})
		if keys.For == nil {
			continue
		}
		if *keys.For <= 0 || c.undo == nil {
			return entry.Key("for").Errorf("give a time above zero, and none for a kidnapping")
		}
		s.Events = append(s.Events, Event{keys.At + *keys.For, "the end of " + label, c.undo})
	}
	slices.SortStableFunc(s.Events, func(a, b Event) int { return cmp.Compare(a.At, b.At) })
	return nil
}

func (s *Scenario) readChange(kind string, keys eventKeys, entry yamlfile.Value, number int) (change, error) {
	input := func(input world.Input) func(*world.World) error {
		return func(w *world.World) error { return w.Apply(input) }
	}
	switch kind {
	case "block":
		spec, err := worldfile.ReadObstacle(fmt.Sprintf("block_%d", number+1), keys.Block)
		return change{
			input(world.Input{PutBox: &world.PutBox{Name: spec.Name, Body: spec.Body, Pose: spec.Pose}}),
			input(world.Input{RemoveThing: &world.RemoveThing{Name: spec.Name}}),
		}, err
	case "open", "shut":
		name, open := keys.Open+keys.Shut, kind == "open"
		if !slices.ContainsFunc(s.World.Setup.Things, func(t world.ThingSpec) bool { return t.Name == name && t.Kind == world.Door }) {
			return change{}, entry.Key(kind).Errorf("the world has no door named %.40q", name)
		}
		return change{
			input(world.Input{SetDoor: &world.SetDoor{Name: name, Open: open}}),
			input(world.Input{SetDoor: &world.SetDoor{Name: name, Open: !open}}),
		}, nil
	}

	if keys.Robot == "" && len(s.Robots) == 1 {
		keys.Robot = s.Robots[0].Name
	}
	if !slices.ContainsFunc(s.Robots, func(r *Robot) bool { return r.Name == keys.Robot }) {
		return change{}, entry.Key("robot").Errorf("name one of the scenario's robots with the key robot; %.40q is none", keys.Robot)
	}
	if kind == "kidnap" {
		to, err := s.readPose(keys.Kidnap, false)
		return change{do: toRobot(keys.Robot, func(r *world.Robot) world.Input {
			return world.Input{Move: &world.Move{Robot: r.ID, Pose: to.Pose, Secret: true}}
		})}, err
	}
	if err := keys.faults(world.Faults{}, true).Validate(); err != nil {
		return change{}, entry.Key(kind).Errorf("%w", err)
	}
	set := func(on bool) func(*world.World) error {
		return toRobot(keys.Robot, func(r *world.Robot) world.Input {
			return world.Input{SetFaults: &world.SetFaults{Robot: r.ID, Faults: keys.faults(r.Faults, on)}}
		})
	}
	return change{set(true), set(false)}, nil
}

// faults returns a robot's faults with the event's own one turned on or off.
func (k eventKeys) faults(faults world.Faults, on bool) world.Faults {
	amount := func(value float64) float64 {
		if on {
			return value
		}
		return 0
	}
	switch {
	case k.LidarOff != nil:
		faults.LidarOff = *k.LidarOff == on
	case k.Delay != nil:
		faults.Delay = amount(*k.Delay)
	case k.Slip != nil:
		faults.Slip = amount(*k.Slip)
	}
	return faults
}

func toRobot(name string, input func(*world.Robot) world.Input) func(*world.World) error {
	return func(w *world.World) error {
		r := w.RobotNamed(name)
		if r == nil {
			return fmt.Errorf("robot %q has left the world", name)
		}
		return w.Apply(input(r))
	}
}
