package worldfile

import (
	"cmp"
	"context"
	"fmt"

	"go.yaml.in/yaml/v3"

	"paddock/simcore/internal/format/yamlfile"
	"paddock/simcore/internal/sim/pilot"
	"paddock/simcore/internal/sim/rng"
	"paddock/simcore/internal/sim/world"
)

// Fleet is the robots that a world drives by itself.
type Fleet struct {
	Groups []FleetGroup
	// Pilot names theirs. Empty means the navigator.
	Pilot string
}

// FleetGroup is a number of robots of one model. An empty Model is the default.
type FleetGroup struct {
	Model string
	Count int

	at yamlfile.Value
}

// Size returns the number of robots.
func (f Fleet) Size() (size int) {
	for _, group := range f.Groups {
		size += group.Count
	}
	return size
}

// readFleet reads a count, or a count for each model.
func (f *File) readFleet(value yamlfile.Value) error {
	read := func(model string, entry yamlfile.Value) error {
		group := FleetGroup{Model: model, at: entry}
		if err := entry.Decode(&group.Count); err != nil {
			return err
		}
		if group.Count < 0 || group.Count > world.MaxRobots-f.Fleet.Size() {
			return entry.Errorf("%d is out of range; give 0 to %d robots in all", group.Count, world.MaxRobots)
		}
		f.Fleet.Groups = append(f.Fleet.Groups, group)
		return nil
	}
	switch {
	case !value.Exists() || value.IsNull():
		return nil
	case IsScalar(value):
		return read("", value)
	case value.Node().Kind == yaml.SequenceNode:
		return value.Errorf("this is a list; give a number of robots, or a number for each model, as in {default: 8, car: 2}")
	}
	for _, model := range value.Keys() {
		if err := read(model, value.Key(model)); err != nil {
			return err
		}
	}
	return nil
}

// AddTo puts the robots in a world, as fleet_1 and so on.
func (f Fleet) AddTo(ctx context.Context, w *world.World) error {
	return f.add(ctx, w, func(name, model string) world.AddRobot {
		return world.AddRobot{Name: name, Model: model, Pilot: cmp.Or(f.Pilot, pilot.NavigatorName)}
	})
}

// AddToEpisode is AddTo for a world that has been restarted. The robots patrol, and the seed alone decides where.
func (f Fleet) AddToEpisode(ctx context.Context, w *world.World, seed uint64) error {
	return f.add(ctx, w, func(name, model string) world.AddRobot {
		return world.AddRobot{Name: name, Model: model, Pilot: pilot.NavigatorName, Wanders: true, Seed: new(uint64(rng.NewKey(seed, name)))}
	})
}

func (f Fleet) add(ctx context.Context, w *world.World, request func(name, model string) world.AddRobot) error {
	number := 0
	for _, group := range f.Groups {
		_, err := w.Model(group.Model)
		for i := 0; i < group.Count && err == nil; i++ {
			name := ""
			for name == "" || w.RobotNamed(name) != nil {
				number++
				name = fmt.Sprintf("fleet_%d", number)
			}
			_, err = w.AddRobot(request(name, group.Model))
			err = cmp.Or(ctx.Err(), err)
		}
		switch {
		case err == nil:
		case group.at.Exists():
			return group.at.Errorf("%w", err)
		default:
			return fmt.Errorf("a fleet of %d: %w", group.Count, err)
		}
	}
	return nil
}
