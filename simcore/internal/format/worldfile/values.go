package worldfile

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"paddock/simcore/internal/format/yamlfile"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/world"
)

// angleKeys hold radians, or degrees if the number ends in "deg" or a degree sign.
var angleKeys = []string{
	"theta", "roll", "pitch", "yaw", "facing", "field_of_view", "elevation_min", "elevation_max", "max_steering_angle", "max_slope", "swing", "heading_tolerance",
	"vertical_field_of_view", "heading", "orientation_noise", "orientation_drift",
}

// convertAngles rewrites degrees as radians, and refuses a bare number that can only be
// degrees. Aliases lead to one node by many ways, so done lists those that it has seen.
func convertAngles(v yamlfile.Value, done map[*yaml.Node]bool) error {
	if IsScalar(v) || done[v.Node()] {
		return nil
	}
	done[v.Node()] = true
	if v.Node().Kind == yaml.SequenceNode {
		for i, item := range v.Node().Content {
			if item.Kind == yaml.ScalarNode {
				continue
			}
			if err := convertAngles(v.Index(i), done); err != nil {
				return err
			}
		}
	}
	for _, key := range v.Keys() {
		var err error
		if child := v.Key(key); !IsScalar(child) {
			err = convertAngles(child, done)
		} else if slices.Contains(angleKeys, key) && !done[child.Node()] {
			done[child.Node()], err = true, convertAngle(child)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func convertAngle(v yamlfile.Value) error {
	node := v.Node()
	written, perUnit := node.Value, 1.0
	for _, unit := range []string{"degrees", "deg", "°"} {
		if number, found := strings.CutSuffix(strings.ToLower(strings.TrimSpace(written)), unit); found {
			node.Value, perUnit = strings.TrimSpace(number), math.Pi/180
			break
		}
	}
	var angle float64
	if err := v.Decode(&angle); err != nil {
		return err
	}
	// 6.3 passes for a full turn.
	if perUnit == 1 && math.Abs(angle) > 6.3 {
		return v.Errorf("%.40s is more than a full turn, since angles are in radians; for degrees write %.40sdeg", written, written)
	}
	if perUnit != 1 {
		node.Value, node.Tag, node.Style = strconv.FormatFloat(angle*perUnit, 'f', -1, 64), "!!float", 0
	}
	return nil
}

// IsScalar reports whether a value is one word or number.
func IsScalar(v yamlfile.Value) bool { return v.Exists() && v.Node().Kind == yaml.ScalarNode }

// EachEntry reads a section's entries, whose keys are their names, in the file's order.
func EachEntry(section yamlfile.Value, read func(name string, entry yamlfile.Value) error) error {
	if section.Exists() && section.Node().Kind == yaml.SequenceNode && len(section.Node().Content) > 0 {
		return section.Errorf("this is a list, but each entry needs a name; write \"name: {...}\" lines with no dashes")
	}
	if IsScalar(section) && !section.IsNull() {
		return section.Errorf("%.40q is no set of entries; write \"name: {...}\" lines", section.Node().Value)
	}
	names := section.Keys()
	if len(names) > world.MaxThings {
		return section.Errorf("there are %d entries, but the limit is %d", len(names), world.MaxThings)
	}
	for _, name := range names {
		entry := section.Key(name)
		if err := world.CheckName(name); err != nil {
			return entry.Errorf("%w", err)
		}
		if !entry.Exists() || IsScalar(entry) {
			return entry.Errorf("the entry needs keys of its own, indented below it or in braces")
		}
		if err := read(name, entry); err != nil {
			return err
		}
	}
	return nil
}

// point is written [x, y] or {x: .., y: ..}.
type point geom.Vec2

type pointKeys struct {
	X float64 `yaml:"x,required"`
	Y float64 `yaml:"y,required"`
}

func (p *point) UnmarshalValue(v yamlfile.Value) error {
	if len(v.Keys()) > 0 {
		var keyed pointKeys
		err := v.Decode(&keyed)
		*p = point(keyed)
		return cmp.Or(err, CheckPosition(geom.Vec2(*p), v))
	}
	var pair []float64
	if err := v.Decode(&pair); err != nil {
		return err
	}
	if len(pair) != 2 {
		return v.Errorf("a point is two numbers, [x, y], but this has %d; decimals take a dot", len(pair))
	}
	*p = point{X: pair[0], Y: pair[1]}
	return CheckPosition(geom.Vec2(*p), v)
}

// CheckPosition refuses, at its place in the file, a point that no robot could be at.
func CheckPosition(p geom.Vec2, at yamlfile.Value) error {
	if max(math.Abs(p.X), math.Abs(p.Y)) > world.MaxCoordinate {
		return at.Errorf("(%g, %g) is past the limit of %d m from the origin; lengths are in metres", p.X, p.Y, world.MaxCoordinate)
	}
	return nil
}

func vectors(points []point) (vectors []geom.Vec2) {
	for _, p := range points {
		vectors = append(vectors, geom.Vec2(p))
	}
	return vectors
}

type poseKeys struct {
	X     float64 `yaml:"x,required"`
	Y     float64 `yaml:"y,required"`
	Theta float64 `yaml:"theta"`
	Level int     `yaml:"level"`
}
