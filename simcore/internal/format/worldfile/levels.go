package worldfile

import (
	"cmp"
	"slices"

	"paddock/simcore/internal/format/mapload"
	"paddock/simcore/internal/format/rmf"
	"paddock/simcore/internal/format/yamlfile"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
	"paddock/simcore/internal/sim/world"
)

// Level is a storey that has a map of its own.
type Level struct {
	Map     string
	Options mapload.Options
	// Height (m) is that of its floor. The one at 0 is level 0.
	Height float64
}

type levelKeys struct {
	Map    mapEntry `yaml:"map,required"`
	Height float64  `yaml:"height,required"`
}

type liftKeys struct {
	Pose     poseKeys `yaml:",inline"`
	Length   float64  `yaml:"length"`
	Width    float64  `yaml:"width"`
	Levels   []int    `yaml:"levels,required"`
	Speed    float64  `yaml:"speed"`
	DoorTime float64  `yaml:"door_time"`
	Dwell    float64  `yaml:"dwell"`
}

func (f *File) readLevels(entries []yamlfile.Value, root yamlfile.Value) error {
	// minStorey (m) is the least that leaves a grid's walls higher than a robot's lidar.
	const minStorey, maxHeight = 1.5, 10_000
	switch at := root.Key("levels"); {
	case len(entries) == 0:
		return nil
	case f.Map != "":
		return at.Errorf("give either one map for all levels, or levels with a map each")
	case len(entries) > scene.MaxLevels:
		return at.Errorf("there are %d, but the limit is %d", len(entries), scene.MaxLevels)
	}
	for i, entry := range entries {
		var keys levelKeys
		if err := entry.Decode(&keys); err != nil {
			return err
		}
		options, err := keys.Map.options(entry.Key("map"))
		switch {
		case err != nil:
			return err
		case keys.Map.File == "" || keys.Map.Collision != "" || keys.Map.XacroArgs.Exists():
			return entry.Key("map").Errorf("a level's map needs a file; collision and xacro_args go under the world's own key map, for all levels")
		case rmf.IsBuilding(keys.Map.File):
			return entry.Key("map").Errorf("an Open-RMF building has its own levels; give it as the world's map")
		case max(keys.Height, -keys.Height) > maxHeight || i > 0 && keys.Height < f.Levels[i-1].Height+minStorey:
			return entry.Key("height").Errorf("list the levels from the lowest up, at least %g m apart and within %d m of 0", minStorey, maxHeight)
		}
		f.Levels = append(f.Levels, Level{resolve(keys.Map.File, f.folder), options, keys.Height})
	}
	if f.MainLevel() < 0 {
		return root.Key("levels").Errorf("none has the height 0; give that to the main floor, which is level 0")
	}
	return nil
}

// MainLevel returns the index of level 0 among the Levels.
func (f *File) MainLevel() int {
	return slices.IndexFunc(f.Levels, func(l Level) bool { return l.Height == 0 })
}

func (f *File) readLift(name string, entry yamlfile.Value) error {
	keys := liftKeys{Length: 2, Width: 1.6, Speed: 1, DoorTime: 2, Dwell: 5}
	if err := entry.Decode(&keys); err != nil {
		return err
	}
	spec := world.LiftSpec{
		Name: name, Pose: geom.Pose(keys.Pose), Length: keys.Length, Width: keys.Width, Levels: keys.Levels,
		Speed: keys.Speed, DoorTime: keys.DoorTime, Dwell: keys.Dwell,
	}
	if !entry.Key("level").Exists() && len(spec.Levels) > 0 {
		spec.Pose.Level = spec.Levels[0]
	}
	if err := cmp.Or(spec.Validate(), checkLiftCount(len(f.lifts))); err != nil {
		return entry.Errorf("%w", err)
	}
	f.Setup.Lifts, f.lifts = append(f.Setup.Lifts, spec), append(f.lifts, entry)
	for _, door := range spec.Doors() {
		f.addThing(door, entry)
	}
	return nil
}

func checkLiftCount(count int) error {
	if count == world.MaxLifts {
		return world.Refuse(world.ErrLimit, "the world has its limit of %d lifts", world.MaxLifts)
	}
	return nil
}
