package worldfile

import (
	"cmp"
	"math"

	"paddock/simcore/internal/format/yamlfile"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/world"
)

type obstacleKeys struct {
	Pose poseKeys `yaml:",inline"`
	Body bodyKeys `yaml:",inline"`
}

type actorKeys struct {
	Route []point  `yaml:"route,required"`
	Speed float64  `yaml:"speed"`
	Pause float64  `yaml:"pause"`
	Level int      `yaml:"level"`
	Body  bodyKeys `yaml:",inline"`
}

type doorKeys struct {
	From      point    `yaml:"from,required"`
	To        point    `yaml:"to,required"`
	Height    float64  `yaml:"height"`
	Thickness float64  `yaml:"thickness"`
	Swing     *float64 `yaml:"swing"`
	Slide     float64  `yaml:"slide"`
	Duration  float64  `yaml:"duration"`
	Open      bool     `yaml:"open"`
	Sense     float64  `yaml:"sense"`
	Period    float64  `yaml:"period"`
	Level     int      `yaml:"level"`
}

func (f *File) addThing(spec world.ThingSpec, entry yamlfile.Value) {
	f.Setup.Things, f.things = append(f.Setup.Things, spec), append(f.things, entry)
}

// ReadObstacle reads a box's pose and footprint.
func ReadObstacle(name string, entry yamlfile.Value) (world.ThingSpec, error) {
	var keys obstacleKeys
	if err := entry.Decode(&keys); err != nil {
		return world.ThingSpec{}, err
	}
	body, err := keys.Body.applyTo(world.DefaultBox(), entry)
	pose := geom.Pose(keys.Pose)
	return world.ThingSpec{Name: name, Kind: world.Box, Body: body, Pose: pose}, cmp.Or(err, CheckPosition(pose.Position(), entry))
}

func (f *File) readObstacle(name string, entry yamlfile.Value) error {
	spec, err := ReadObstacle(name, entry)
	f.addThing(spec, entry)
	return err
}

func (f *File) readPerson(name string, entry yamlfile.Value) error {
	return f.readActor(world.DefaultPerson(), name, entry)
}

func (f *File) readVehicle(name string, entry yamlfile.Value) error {
	return f.readActor(world.ThingSpec{Kind: world.Vehicle, Body: model.Box(1.6, 0.9, 1.5), Speed: 1}, name, entry)
}

func (f *File) readActor(spec world.ThingSpec, name string, entry yamlfile.Value) (err error) {
	keys := actorKeys{Speed: spec.Speed}
	if err := entry.Decode(&keys); err != nil {
		return err
	}
	spec.Name, spec.Route, spec.Speed, spec.Pause = name, vectors(keys.Route), keys.Speed, keys.Pause
	spec.Pose.Level = keys.Level
	spec.Body, err = keys.Body.applyTo(spec.Body, entry)
	f.addThing(spec, entry)
	return err
}

func (f *File) readDoor(name string, entry yamlfile.Value) error {
	keys := doorKeys{Height: 2, Thickness: 0.05, Duration: 2}
	if err := entry.Decode(&keys); err != nil {
		return err
	}
	spec, err := pane(name, world.Door, glassKeys{keys.From, keys.To, keys.Height, keys.Thickness, keys.Level}, entry)
	if err != nil {
		return err
	}
	spec.Door = world.DoorSpec{Slide: keys.Slide, Duration: keys.Duration, Open: keys.Open, Sense: keys.Sense, Period: keys.Period}
	if keys.Swing != nil {
		spec.Door.Swing = *keys.Swing
	} else if keys.Slide == 0 {
		spec.Door.Swing = math.Pi / 2
	}
	f.addThing(spec, entry)
	return nil
}

// pane returns an upright sheet, whose origin is its first end.
func pane(name string, kind world.ThingKind, keys glassKeys, entry yamlfile.Value) (world.ThingSpec, error) {
	along := geom.Vec2(keys.To).Sub(geom.Vec2(keys.From))
	width, half := along.Len(), keys.Thickness/2
	if width < 0.05 || half <= 0 {
		return world.ThingSpec{}, entry.Errorf("a %s needs from and to at least 5 cm apart, and a thickness above zero", kind)
	}
	return world.ThingSpec{
		Name: name, Kind: kind,
		Body: model.Body{Height: keys.Height, Polygon: []geom.Vec2{{Y: -half}, {X: width, Y: -half}, {X: width, Y: half}, {Y: half}}},
		Pose: geom.Pose{X: keys.From.X, Y: keys.From.Y, Theta: geom.Atan2(along.Y, along.X), Level: keys.Level},
	}, nil
}
