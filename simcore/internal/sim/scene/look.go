package scene

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"paddock/simcore/internal/sim/geom"
)

// Colour is red, green and blue, as a screen shows them.
type Colour [3]uint8

var (
	// White leaves a texture as it is.
	White = Colour{255, 255, 255}
	// Plain is the colour of a surface that has no material.
	Plain = Colour{180, 180, 180}
)

// ColourOf converts figures from 0 to 1.
func ColourOf(red, green, blue float64) (c Colour) {
	for i, part := range [...]float64{red, green, blue} {
		if part > 0 {
			c[i] = uint8(geom.Mul(min(part, 1), 255) + 0.5)
		}
	}
	return c
}

// Material is how a surface looks. Nothing changes one that a map has.
type Material struct {
	Name   string
	Colour Colour
	// Texture, if set, is multiplied by the colour.
	Texture *Texture
	// Retroreflective sends a lidar's beam straight back, at nearly any angle.
	Retroreflective bool
}

// UV places a triangle's corners in a texture, whose top left is (0, 0) and whose bottom right is (1, 1). It repeats beyond.
type UV [3][2]float32

// Coat says how a run of triangles looks.
type Coat struct {
	Start, End int
	// Material is nil for a plain surface.
	Material *Material
	// UVs has one for each triangle, or none. Copies of a mesh share them.
	UVs []UV
	// Mirrored says that the triangles' last two corners have changed places since.
	Mirrored bool
	// Model names the part of the map that they belong to, if any.
	Model string
}

// Coats lie in the order of their triangles, and do not overlap. Triangles between them are plain.
type Coats []Coat

// Find returns the coat of a triangle, or nil.
func (c Coats) Find(triangle int) *Coat {
	i, _ := slices.BinarySearchFunc(c, triangle+1, func(coat Coat, end int) int { return cmp.Compare(coat.End, end) })
	if i == len(c) || c[i].Start > triangle {
		return nil
	}
	return &c[i]
}

// Copy appends the coats that source has for its triangles from start up to end, for a copy of those that begins at the index to.
func (c Coats) Copy(source Coats, start, end, to int, mirrored bool) Coats {
	first, _ := slices.BinarySearchFunc(source, start+1, func(coat Coat, end int) int { return cmp.Compare(coat.End, end) })
	for _, coat := range source[first:] {
		from, until := max(coat.Start, start), min(coat.End, end)
		if coat.Start >= end {
			break
		}
		if coat.UVs != nil {
			coat.UVs = coat.UVs[from-coat.Start : until-coat.Start]
		}
		coat.Start, coat.End, coat.Mirrored = from-start+to, until-start+to, coat.Mirrored != mirrored
		if from < until {
			c = append(c, coat)
		}
	}
	return c
}

// Name makes the triangles from start up to end those of a model. No coat may lie beyond them, or across their start.
func (c Coats) Name(start, end int, model string) Coats {
	first, _ := slices.BinarySearchFunc(c, start, func(coat Coat, start int) int { return cmp.Compare(coat.Start, start) })
	own := append(slices.Clone(c[first:]), Coat{Start: end})
	c = c[:first]
	for _, coat := range own {
		if coat.Start > start {
			c = append(c, Coat{Start: start, End: coat.Start, Model: model})
		}
		if coat.Model, start = model, coat.End; coat.End > coat.Start {
			c = append(c, coat)
		}
	}
	return c
}

// SensedCount returns how many triangles Sensed has.
func (m *Map) SensedCount() int { return len(m.Seen()) + len(m.Panels) }

// Sensed returns all that a ray can meet, in the order that the map's coats count in.
func (m *Map) Sensed() []geom.Triangle {
	if m.Panels == nil {
		return m.Seen()
	}
	return slices.Concat(m.Seen(), m.Panels)
}

// SensedTriangle returns one of those.
func (m *Map) SensedTriangle(i int) *geom.Triangle {
	if seen := m.Seen(); i < len(seen) {
		return &seen[i]
	}
	return &m.Panels[i-len(m.Seen())]
}

// HasReflectors reports whether any material is retroreflective.
func (m *Map) HasReflectors() bool {
	return slices.ContainsFunc(m.Coats, func(c Coat) bool { return c.Material != nil && c.Material.Retroreflective })
}

// Panel is an upright rectangle that only sensors meet, such as a tag or a strip of reflecting tape.
type Panel struct {
	Name string
	// Pose is its middle, heading the way that it faces, and Z the height of that above its level's floor.
	Pose             geom.Pose
	Z, Width, Height float64
	Material         *Material
}

// panelGap (m) is how far a panel's face is before its pose, so that one that is put on a wall shows. Its blank back is at half of that.
const panelGap = 0.002

// WithPanels returns a copy of the map that has those too. Nothing else may be added to it afterwards.
func (m *Map) WithPanels(panels ...Panel) (*Map, error) {
	with := *m
	with.Coats, with.Panels = slices.Clip(m.Coats), slices.Clip(m.Panels)
	uvs := []UV{{{0, 1}, {1, 1}, {1, 0}}, {{0, 1}, {1, 0}, {0, 0}}}
	for _, p := range panels {
		floor, err := m.LevelHeight(p.Pose.Level)
		if err != nil {
			return nil, fmt.Errorf("%q: %w", p.Name, err)
		}
		start, side, bottom := with.SensedCount(), geom.Mul(p.Width, 0.5), floor+p.Z-geom.Mul(p.Height, 0.5)
		for _, gap := range [...]float64{panelGap, panelGap / 2} {
			base := geom.Segment{A: p.Pose.Apply(geom.Vec2{X: gap, Y: -side}).Sub(m.Offset), B: p.Pose.Apply(geom.Vec2{X: gap, Y: side}).Sub(m.Offset)}
			with.Panels = appendWall(with.Panels, base, bottom, bottom+p.Height)
		}
		with.Coats = append(with.Coats, Coat{Start: start, End: start + 2, Material: p.Material, UVs: uvs, Model: p.Name}, Coat{Start: start + 2, End: start + 4, Model: p.Name})
	}
	return &with, nil
}

// Finish overrules what a map's own material does to a beam.
type Finish uint8

// Glass stops bodies, and lets all rays through. A Reflector is retroreflective.
const (
	Glass Finish = 1 + iota
	Reflector
)

// WithFinishes returns a copy of a map of one file, in which materials or models of those names have that finish.
func (m *Map) WithFinishes(finishes map[string]Finish) *Map {
	if len(finishes) == 0 {
		return m
	}
	finishOf := func(c Coat) Finish {
		return cmp.Or(finishes[cmp.Or(c.Material, new(Material)).Name], finishes[c.Model])
	}
	with, seen, kept := *m, m.Seen(), 0
	with.Visuals, with.Coats = []geom.Triangle{}, nil
	keep := func(end int) {
		with.Coats = with.Coats.Copy(m.Coats, kept, end, len(with.Visuals), false)
		with.Visuals = append(with.Visuals, seen[kept:end]...)
	}
	for _, coat := range m.Coats {
		if finishOf(coat) == Glass {
			keep(coat.Start)
			kept = coat.End
		}
	}
	if keep(len(seen)); len(with.Visuals) == len(seen) {
		with.Visuals = m.Visuals
	}
	for i, coat := range with.Coats {
		if finishOf(coat) == Reflector {
			material := *cmp.Or(coat.Material, &Material{Colour: White})
			material.Retroreflective, with.Coats[i].Material = true, &material
		}
	}
	return &with
}

// PartNames returns the sorted names of the map's materials and models.
func (m *Map) PartNames() []string {
	names := map[string]bool{}
	for _, coat := range m.Coats {
		names[coat.Model], names[cmp.Or(coat.Material, new(Material)).Name] = true, true
	}
	delete(names, "")
	return slices.Sorted(maps.Keys(names))
}
