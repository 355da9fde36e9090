package rmf

import (
	"math"
	"slices"

	"paddock/simcore/internal/format/yamlfile"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/world"
)

// All lengths are in metres, and those of doors and cabins are Open-RMF's.
const (
	doorHeight, doorThickness, cabinWall = 2.2, 0.03, 0.05
	// doorMargin is how far beyond its width a door senses a body, so that it has swung by when that arrives.
	doorMargin = 1
	doorTime   = 2 // s
)

func (b *Building) readDoors() error {
	names := newNamer()
	for _, l := range b.levels {
		for _, door := range l.Doors {
			names.uses[door.doorName()]++
		}
	}
	for _, l := range b.levels {
		for i, door := range l.Doors {
			leaves, err := l.leaves(door, names.name(door.doorName(), l, i))
			if err != nil {
				return err
			}
			if b.Doors = append(b.Doors, leaves...); len(b.Doors) > world.MaxThings {
				return door.at.Errorf("this is past the limit of %d doors", world.MaxThings)
			}
		}
	}
	return nil
}

// leaves returns a door's one or two things. The right leaf of a pair is at the door's start.
func (l *level) leaves(door edge, name string) ([]world.ThingSpec, error) {
	keys, span := door.keys, l.segment(door)
	width := span.B.Sub(span.A).Len()
	swing := -math.Copysign(geom.Mul(keys.Degrees.value, math.Pi/180), keys.Direction.value)
	switch kind := keys.Type.value; {
	case !slices.Contains([]string{"hinged", "double_hinged", "sliding", "double_sliding"}, kind):
		return nil, door.at.Errorf("the type %.40q is unknown; use hinged, double_hinged, sliding or double_sliding", kind)
	case !(width >= 0.1 && width <= 50 && keys.Ratio.value >= 0.05 && keys.Ratio.value <= 20):
		return nil, door.at.Errorf("it is %.3g m wide, with a right_left_ratio of %g; give 0.1 to 50 m, and 0.05 to 20", width, keys.Ratio.value)
	case kind == "sliding" || kind == "double_sliding":
		swing = 0
	case swing == 0 || math.Abs(keys.Degrees.value) > 180:
		return nil, door.at.Errorf("it swings by %g degrees; give above 0 and at most 180", keys.Degrees.value)
	case kind == "hinged" && keys.Axis.value == "end":
		span.A, span.B = span.B, span.A
	}
	leaf := func(name string, from, towards geom.Vec2, length, swing float64) world.ThingSpec {
		const half = doorThickness / 2
		spec := world.ThingSpec{
			Name: name, Kind: world.Door, Pose: geom.Pose{X: from.X, Y: from.Y, Theta: geom.Atan2(towards.Y-from.Y, towards.X-from.X), Level: l.number},
			Body: model.Body{Height: min(doorHeight, l.wallHeight), Polygon: []geom.Vec2{{Y: -half}, {X: length, Y: -half}, {X: length, Y: half}, {Y: half}}},
			Door: world.DoorSpec{Swing: swing, Duration: doorTime, Sense: width + doorMargin},
		}
		if swing == 0 {
			spec.Door.Slide = -length
		}
		if keys.Plugin.value == "none" { // Nothing works such a door.
			spec.Door.Sense = 0
		}
		return spec
	}
	if keys.Type.value == "hinged" || keys.Type.value == "sliding" {
		return []world.ThingSpec{leaf(name, span.A, span.B, width, swing)}, nil
	}
	left := width / (1 + keys.Ratio.value)
	return []world.ThingSpec{leaf(name+" right", span.A, span.B, width-left, swing), leaf(name+" left", span.B, span.A, left, 0-swing)}, nil
}

func (b *Building) readLifts(section yamlfile.Value, reference *level) error {
	if len(section.Keys()) > world.MaxLifts {
		return section.Errorf("there are %d, but the limit is %d", len(section.Keys()), world.MaxLifts)
	}
	for _, name := range section.Keys() {
		if err := b.readLift(name, section.Key(name), reference); err != nil {
			return err
		}
	}
	return nil
}

func (b *Building) readLift(name string, at yamlfile.Value, drawnOn *level) error {
	var keys liftKeys
	if err := at.Decode(&keys); err != nil {
		return err
	}
	if keys.ReferenceLevel != "" {
		if drawnOn = b.level(keys.ReferenceLevel); drawnOn == nil {
			return at.Key("reference_floor_name").Errorf("there is no level named %.40q", keys.ReferenceLevel)
		}
	}
	served, widths, err := b.levelsBySide(&keys)
	if err != nil {
		return err
	}
	side := 0
	for other := range served {
		if len(served[other]) > len(served[side]) {
			side = other
		}
	}
	levels := served[side]
	if len(levels) < 2 {
		b.warn("lift %.60q is left out, since no side of its cabin has a door on two levels", name)
		return nil
	}
	if len(slices.Concat(served[:]...)) > len(levels) {
		b.warn("lift %.60q has doors on several sides, and keeps only the side that opens on levels %v", name, levels)
	}
	middle := drawnOn.frame.apply(geom.Vec2{X: keys.X, Y: keys.Y})
	spec := world.LiftSpec{
		Name: name, Pose: geom.Pose{X: middle.X, Y: middle.Y, Theta: geom.WrapAngle(keys.Yaw + geom.Mul(float64(side), math.Pi/2)), Level: levels[0]},
		Length: keys.Width - 2*cabinWall, Width: keys.Depth - 2*cabinWall, Levels: levels, Speed: 2, DoorTime: doorTime, Dwell: 5,
	}
	if side%2 == 1 {
		spec.Length, spec.Width = spec.Width, spec.Length
	}
	if widths[side] < spec.Width {
		spec.DoorWidth = widths[side]
	}
	if first := b.level(keys.InitialLevel); first != nil && slices.Contains(levels, first.number) {
		spec.Pose.Level = first.number
	}
	if err := spec.Validate(); err != nil {
		return at.Errorf("%w", err)
	}
	b.Lifts = append(b.Lifts, spec)
	return nil
}

// levelsBySide returns the levels on which each side of a cabin opens, and the width of a door in its middle that
// covers those there. The sides go counter-clockwise from its +X.
func (b *Building) levelsBySide(keys *liftKeys) (served [4][]int, widths [4]float64, err error) {
	for _, name := range keys.LevelDoors.Keys() {
		at, l := keys.LevelDoors.Key(name), b.level(name)
		var doors []string
		if err := at.Decode(&doors); err != nil {
			return served, widths, err
		}
		if l == nil {
			return served, widths, at.Errorf("there is no level of this name")
		}
		for _, door := range doors {
			var place liftDoorKeys
			if !keys.Doors.Key(door).Exists() {
				return served, widths, at.Errorf("the lift has no door named %.40q", door)
			}
			if err := keys.Doors.Key(door).Decode(&place); err != nil {
				return served, widths, err
			}
			side, along, aside := 0, place.X, place.Y
			if math.Abs(math.Abs(place.X)-geom.Mul(keys.Width, 0.5)) > math.Abs(math.Abs(place.Y)-geom.Mul(keys.Depth, 0.5)) {
				side, along, aside = 1, place.Y, place.X
			}
			if along <= 0 {
				side += 2
			}
			widths[side] = max(widths[side], place.Width+geom.Mul(2, math.Abs(aside)))
			served[side] = slices.Compact(slices.Sorted(slices.Values(append(served[side], l.number))))
		}
	}
	return served, widths, nil
}
