package scene

import (
	"fmt"
	"slices"

	"paddock/simcore/internal/sim/geom"
)

// MaxLevels limits a map's storeys.
const MaxLevels = 64

// Ground says what holds a robot.
type Ground uint8

const (
	// DerivedGround is the map's own surfaces, which end where they end.
	DerivedGround Ground = iota
	// PlaneGround adds an endless plane at the floor's height, as a model of only walls needs.
	PlaneGround
	// FlatGround is that plane alone. All that rises 2 cm above it is an obstacle, and nothing is an edge.
	FlatGround
)

// LevelHeights returns those of all levels, from the lowest up.
func (m *Map) LevelHeights() []float64 {
	if m.Levels == nil {
		return []float64{m.Floor}
	}
	return m.Levels
}

// LowestLevel returns the number of the lowest level. The main floor is level 0, so a basement's is negative.
func (m *Map) LowestLevel() int { return -max(0, slices.Index(m.Levels, m.Floor)) }

// LevelHeight returns the height of a level, or says which there are.
func (m *Map) LevelHeight(level int) (float64, error) {
	heights, lowest := m.LevelHeights(), m.LowestLevel()
	switch {
	case level >= lowest && level-lowest < len(heights):
		return heights[level-lowest], nil
	case len(heights) == 1:
		return 0, fmt.Errorf("there is no level %d: the map has only level 0", level)
	}
	return 0, fmt.Errorf("there is no level %d: the map has levels %d to %d", level, lowest, lowest+len(heights)-1)
}

// Stack makes one map of several, each of which is a level, from the lowest up. The one with index main is level 0.
func Stack(storeys []*Map, main int) (*Map, error) {
	if len(storeys) == 1 {
		return storeys[0], nil
	}
	var triangles, visuals []geom.Triangle
	var levels []float64
	var coats Coats
	seen := 0
	offset, hasVisuals := storeys[main].Offset, slices.ContainsFunc(storeys, func(m *Map) bool { return m.Visuals != nil })
	for i, storey := range storeys {
		switch {
		case storey.Levels != nil:
			return nil, fmt.Errorf("%s has %d levels of its own; give a file for each level, or one for all", storey.Name, len(storey.Levels))
		case i > 0 && !(storey.Floor > levels[i-1]):
			return nil, fmt.Errorf("%s is at %g m, which is not above the level before; list the levels from the lowest up", storey.Name, storey.Floor)
		case storey.Offset.Sub(offset).Len() > MaxCoordinate/2:
			return nil, fmt.Errorf("%s lies %.0f km from the main floor's map; give all levels one frame", storey.Name, storey.Offset.Sub(offset).Len()/1000)
		case i == MaxLevels:
			return nil, fmt.Errorf("%w: more than the limit of %d levels", ErrTooLarge, MaxLevels)
		case len(triangles)+len(storey.Triangles) > MaxTriangles:
			return nil, TooLarge("triangles", MaxTriangles)
		}
		shift := storey.Offset.Sub(offset)
		levels, triangles = append(levels, storey.Floor), appendShifted(triangles, storey.Triangles, geom.Vec3{X: shift.X, Y: shift.Y})
		coats, seen = coats.Copy(storey.Coats, 0, len(storey.Seen()), seen, false), seen+len(storey.Seen())
		if hasVisuals {
			visuals = appendShifted(visuals, storey.Seen(), geom.Vec3{X: shift.X, Y: shift.Y})
		}
	}
	m, err := FromTriangles(storeys[main].Name, triangles)
	if err != nil {
		return nil, err
	}
	m.Offset, m.Floor, m.Levels, m.Storeys, m.Coats = offset, levels[main], levels, storeys, coats
	if hasVisuals {
		err = m.SetVisuals(visuals)
	}
	return m, err
}

// Raised returns a copy of a map of one level whose floor is at that height.
func (m *Map) Raised(floor float64) *Map {
	raised, shift := *m, geom.Vec3{Z: floor - m.Floor}
	raised.Triangles, raised.Floor = appendShifted(nil, m.Triangles, shift), floor
	if m.Visuals != nil {
		raised.Visuals = appendShifted([]geom.Triangle{}, m.Visuals, shift)
	}
	raised.Min, raised.Max = Bounds(raised.Triangles)
	return &raised
}

func appendShifted(to, triangles []geom.Triangle, by geom.Vec3) []geom.Triangle {
	to = slices.Grow(to, len(triangles))
	for _, t := range triangles {
		for i, corner := range t {
			p := corner.Vec3().Add(by)
			t[i] = vertex(p.XY(), p.Z)
		}
		to = append(to, t)
	}
	return to
}

// Local returns the map as if its Offset were zero.
func (m *Map) Local() *Map {
	if m.Offset == (geom.Vec2{}) {
		return m
	}
	local := *m
	if local.Offset = (geom.Vec2{}); m.Grid != nil {
		local.Grid = new(*m.Grid)
		local.Grid.Origin = m.Grid.Origin.Sub(m.Offset)
	}
	return &local
}

// Box returns the bounds of the triangles in the world's frame.
func (m *Map) Box() (least, most geom.Vec3) {
	offset := geom.Vec3{X: m.Offset.X, Y: m.Offset.Y}
	return m.Min.Add(offset), m.Max.Add(offset)
}
