package rmf

import (
	"go.yaml.in/yaml/v3"

	"paddock/simcore/internal/format/yamlfile"
	"paddock/simcore/internal/sim/geom"
)

type document struct {
	CoordinateSystem string         `yaml:"coordinate_system"`
	ReferenceLevel   string         `yaml:"reference_level_name"`
	Levels           yamlfile.Value `yaml:"levels,required"`
	Lifts            yamlfile.Value `yaml:"lifts"`
}

type levelKeys struct {
	Elevation    float64          `yaml:"elevation"`
	Vertices     []vertex         `yaml:"vertices"`
	Fiducials    []fiducial       `yaml:"fiducials"`
	Measurements []edge           `yaml:"measurements"`
	Walls        []edge           `yaml:"walls"`
	Doors        []edge           `yaml:"doors"`
	Lanes        []edge           `yaml:"lanes"`
	Floors       []outline        `yaml:"floors"`
	Holes        []outline        `yaml:"holes"`
	Models       []yamlfile.Value `yaml:"models"`
}

// parameter is written [type, value]. The type's number adds nothing to the key's meaning.
type parameter[T any] struct{ value T }

func (p *parameter[T]) UnmarshalValue(v yamlfile.Value) error {
	return decodeTuple(v, "[type, value]", 2, nil, &p.value)
}

// decodeTuple reads the items of a list that has at least so many. It skips those whose target is nil.
func decodeTuple(v yamlfile.Value, form string, least int, targets ...any) error {
	if v.Node().Kind != yaml.SequenceNode || len(v.Node().Content) < least {
		return v.Errorf("expected %s", form)
	}
	for i, target := range targets {
		if target == nil || v.Index(i).IsNull() && i >= least {
			continue
		}
		if err := v.Index(i).Decode(target); err != nil {
			return err
		}
	}
	return nil
}

type vertex struct {
	position geom.Vec2
	name     string
	keys     struct {
		Charger parameter[bool]   `yaml:"is_charger"`
		Robot   parameter[string] `yaml:"spawn_robot_name"`
	}
}

func (x *vertex) UnmarshalValue(v yamlfile.Value) error {
	return decodeTuple(v, "[x, y, z, name]", 2, &x.position.X, &x.position.Y, nil, &x.name, &x.keys)
}

type fiducial struct {
	position geom.Vec2
	name     string
}

func (f *fiducial) UnmarshalValue(v yamlfile.Value) error {
	return decodeTuple(v, "[x, y, name]", 2, &f.position.X, &f.position.Y, &f.name)
}

// edge is a measurement, wall, door or lane between two vertices.
type edge struct {
	at         yamlfile.Value
	start, end int
	keys       struct {
		Distance parameter[float64] `yaml:"distance"`

		Name      parameter[yamlfile.Value] `yaml:"name"` // The editor's default is null.
		Type      parameter[string]         `yaml:"type"`
		Axis      parameter[string]         `yaml:"motion_axis"`
		Degrees   parameter[float64]        `yaml:"motion_degrees"`
		Direction parameter[float64]        `yaml:"motion_direction"`
		Ratio     parameter[float64]        `yaml:"right_left_ratio"`
		Plugin    parameter[string]         `yaml:"plugin"`

		TwoWay      parameter[bool]    `yaml:"bidirectional"`
		Graph       parameter[int]     `yaml:"graph_idx"`
		Speed       parameter[float64] `yaml:"speed_limit"`
		Orientation parameter[string]  `yaml:"orientation"`
	}
}

func (e *edge) UnmarshalValue(v yamlfile.Value) error {
	e.at, e.keys.Type.value, e.keys.Degrees.value, e.keys.Direction.value, e.keys.Ratio.value = v, "hinged", 90, 1, 1
	return decodeTuple(v, "[start, end, {parameters}]", 2, &e.start, &e.end, &e.keys)
}

// outline is a floor or a hole.
type outline struct {
	at       yamlfile.Value
	vertices []int
}

func (o *outline) UnmarshalValue(v yamlfile.Value) error {
	var keys struct {
		Vertices []int `yaml:"vertices,required"`
	}
	err := v.Decode(&keys)
	o.at, o.vertices = v, keys.Vertices
	return err
}

// checkIndices refuses an edge or outline that names a vertex which the level lacks.
func (l *levelKeys) checkIndices() (err error) {
	check := func(at yamlfile.Value, indices ...int) {
		for _, i := range indices {
			if err == nil && (i < 0 || i >= len(l.Vertices)) {
				err = at.Errorf("there is no vertex %d: the level has %d, counted from 0", i, len(l.Vertices))
			}
		}
	}
	for _, edges := range [...][]edge{l.Measurements, l.Walls, l.Doors, l.Lanes} {
		for _, e := range edges {
			check(e.at, e.start, e.end)
		}
	}
	for _, outlines := range [...][]outline{l.Floors, l.Holes} {
		for _, o := range outlines {
			check(o.at, o.vertices...)
		}
	}
	return err
}

type liftKeys struct {
	X              float64        `yaml:"x,required"`
	Y              float64        `yaml:"y,required"`
	Yaw            float64        `yaml:"yaw"`
	Width          float64        `yaml:"width,required"`
	Depth          float64        `yaml:"depth,required"`
	ReferenceLevel string         `yaml:"reference_floor_name"`
	InitialLevel   string         `yaml:"initial_floor_name"`
	Doors          yamlfile.Value `yaml:"doors"`
	LevelDoors     yamlfile.Value `yaml:"level_doors"`
}

// liftDoorKeys place a door in its cabin's frame, in metres.
type liftDoorKeys struct {
	X     float64 `yaml:"x"`
	Y     float64 `yaml:"y"`
	Width float64 `yaml:"width"`
}

// doorName is empty for a door that has none.
func (e *edge) doorName() string {
	if name := e.keys.Name.value; name.Exists() && !name.IsNull() {
		return name.Node().Value
	}
	return ""
}
