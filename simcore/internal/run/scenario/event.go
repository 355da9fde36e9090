package scenario

import (
	"cmp"
	"fmt"
	"slices"

	"paddock/simcore/internal/format/worldfile"
	"paddock/simcore/internal/format/yamlfile"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/sensor"
	"paddock/simcore/internal/sim/world"
)

// Event is a change to the world at a set time.
type Event struct {
	At float64
	// For is how long it lasts; zero means for good.
	For   float64
	Label string

	kind   string // one of eventKinds
	at     yamlfile.Value
	target string // the name of its robot, door, lift or box
	// One of these is set for a fault, a kidnapping and a block. A lidar that is off is at level 1.
	level float64
	to    geom.Pose
	// sensor is the fault of a sensor that fails or degrades.
	sensor sensor.Fault
	box    *world.PutBox
	// storey is where a lift is called to.
	storey int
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
	Call     string         `yaml:"call"`
	Level    *int           `yaml:"level"`
	Halt     string         `yaml:"halt"`
	Fail     string         `yaml:"fail"`
	Degrade  string         `yaml:"degrade"`
	Noise    float64        `yaml:"noise"`
	Dropout  float64        `yaml:"dropout"`
	Charge   *float64       `yaml:"charge"`
}

var eventKinds = []string{"lidar_off", "delay", "slip", "kidnap", "block", "open", "shut", "call", "halt", "fail", "degrade", "charge"}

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
		event := Event{At: keys.At, Label: fmt.Sprintf("%s at %g s", kinds[0], keys.At), kind: kinds[0], at: entry}
		if keys.For != nil {
			event.For = *keys.For
			if event.For <= 0 || event.kind == "kidnap" || event.kind == "call" || event.kind == "charge" {
				return entry.Key("for").Errorf("give a time above zero, and none for a kidnapping, a call or a charge")
			}
		}
		if err := s.readChange(&event, keys, entry, i); err != nil {
			return err
		}
		s.Events = append(s.Events, event)
	}
	slices.SortStableFunc(s.Events, func(a, b Event) int { return cmp.Compare(a.At, b.At) })
	return nil
}

// readChange fills in what an event does. Number is its place in the file, from 0.
func (s *Scenario) readChange(event *Event, keys eventKeys, entry yamlfile.Value, number int) error {
	if (keys.Level != nil) != (event.kind == "call") {
		return entry.Key("level").Errorf("a call needs the level that the lift is to go to, and no other event takes one")
	}
	if (keys.Noise != 0 || keys.Dropout != 0) != (event.kind == "degrade") {
		return entry.Key(event.kind).Errorf("degrade needs a noise or a dropout above zero, and no other event takes those")
	}
	switch event.kind {
	case "call", "halt":
		event.target, event.storey = keys.Call+keys.Halt, *cmp.Or(keys.Level, new(0))
		i := slices.IndexFunc(s.site.Lifts, func(l world.LiftSpec) bool { return l.Name == event.target })
		if i < 0 {
			return entry.Key(event.kind).Errorf("the world has no lift named %.40q", event.target)
		}
		if levels := s.site.Lifts[i].Levels; keys.Level != nil && !slices.Contains(levels, event.storey) {
			return entry.Key("level").Errorf("the lift does not serve it; choose from %v", levels)
		}
		return nil
	case "block":
		event.target = fmt.Sprintf("block_%d", number+1)
		if slices.ContainsFunc(s.site.Things, func(t world.ThingSpec) bool { return t.Name == event.target }) {
			return entry.Key("block").Errorf("this box is to be named %s, as a thing of the world is; rename that", event.target)
		}
		spec, err := worldfile.ReadObstacle(event.target, keys.Block)
		event.box = &world.PutBox{Name: spec.Name, Body: spec.Body, Pose: spec.Pose}
		return err
	case "open", "shut":
		event.target = keys.Open + keys.Shut
		if !slices.ContainsFunc(s.site.Things, func(t world.ThingSpec) bool {
			return t.Name == event.target && t.Kind == world.Door && t.Door.Lift == ""
		}) {
			return entry.Key(event.kind).Errorf("the world has no door named %.40q", event.target)
		}
		return nil
	}

	event.target = keys.Robot
	if keys.Robot == "" && len(s.Robots) == 1 {
		event.target = s.Robots[0].Name
	}
	if !slices.ContainsFunc(s.Robots, func(r *Robot) bool { return r.Name == event.target }) {
		return entry.Key("robot").Errorf("name one of the scenario's robots with the key robot; %.40q is none", keys.Robot)
	}
	switch event.kind {
	case "kidnap":
		to, err := s.readPose(keys.Kidnap)
		event.to = to.Pose
		return err
	case "fail", "degrade":
		event.sensor = sensor.Fault{Sensor: keys.Fail + keys.Degrade, Off: event.kind == "fail", Noise: keys.Noise, Dropout: keys.Dropout}
		return nil
	case "charge":
		if event.level = *keys.Charge; event.level < 0 || event.level > 1 {
			return entry.Key("charge").Errorf("%g is out of range; give 0 to 1", event.level)
		}
		return nil
	case "delay":
		event.level = *keys.Delay
	case "slip":
		event.level = *keys.Slip
	case "lidar_off":
		if *keys.LidarOff {
			event.level = 1
		}
	}
	if err := withFault(world.Faults{}, event.kind, event.level).Validate(nil); err != nil {
		return entry.Key(event.kind).Errorf("%w", err)
	}
	return nil
}

// levelOf is the reverse of withFault.
func levelOf(faults world.Faults, kind string) float64 {
	if kind == "lidar_off" && faults.LidarOff {
		return 1
	}
	return map[string]float64{"delay": faults.Delay, "slip": faults.Slip}[kind]
}

// withFault returns faults with that of one kind of event at a level.
func withFault(faults world.Faults, kind string, level float64) world.Faults {
	switch kind {
	case "lidar_off":
		faults.LidarOff = level > 0
	case "delay":
		faults.Delay = level
	case "slip":
		faults.Slip = level
	}
	return faults
}

// checkModel refuses an event that its robot's model has no sensor or battery for.
func (e *Event) checkModel(m *model.Model) error {
	var err error
	if e.isSensorFault() {
		err = e.sensor.Check(m)
	} else if e.kind == "charge" && !m.HasBattery() {
		err = fmt.Errorf("the model %q has no battery; give it a sensor of that kind", m.Name)
	}
	if err != nil {
		return e.at.Key(e.kind).Errorf("%w", err)
	}
	return nil
}
