package sdfworld

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"paddock/simcore/internal/format/mapload"
	"paddock/simcore/internal/format/sdf"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
)

// World is a map, with the people and robots that a Gazebo world has beside it.
type World struct {
	*scene.Map
	People []Person
	Robots []Robot
	// Datum is nil unless the world says where on Earth it is.
	Datum *geom.Datum
}

// Load reads a Gazebo world, or a model as a world that holds only it. Errors name the file, and
// wrap a [resource.Missing] if files are not found.
func Load(path string, o mapload.Options, files sdf.Files) (*World, error) {
	w, err := load(path, o, files)
	if err != nil {
		if strings.HasPrefix(err.Error(), path) {
			return nil, fmt.Errorf("map %w", err)
		}
		return nil, fmt.Errorf("map %s: %w", path, err)
	}
	return w, nil
}

func load(path string, o mapload.Options, files sdf.Files) (*World, error) {
	if err := cmp.Or(o.Check(), mapload.CheckNotURL(path)); err != nil {
		return nil, err
	}
	if o.Up != "" && strings.TrimPrefix(strings.ToLower(o.Up), "+") != "z" || o.Scale != 0 && o.Scale != 1 {
		return nil, errors.New("a Gazebo world is always in metres with z up; leave the scale and the up axis out")
	}
	read, err := readContent(path, files)
	if err != nil {
		return nil, err
	}
	if len(read.Collisions) == 0 {
		return nil, errors.New("it has no collision geometry, not even a ground plane, so nothing would hold a robot")
	}
	m, err := scene.FromTriangles(filepath.Base(path), read.Collisions)
	if err == nil && !slices.Equal(read.Visuals, read.Collisions) {
		err = m.SetVisuals(read.Visuals)
	}
	if err != nil {
		return nil, err
	}
	m.Coats, m.Warnings = read.Coats, read.Warnings
	if err := o.Survey(m); err != nil {
		return nil, err
	}
	return &World{m, read.People, read.Robots, read.Datum}, nil
}
