package mapfile

import (
	"cmp"
	"fmt"
	"slices"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
)

// Mesh is the content of a mesh file, in the file's own axes.
type Mesh struct {
	// Triangles are in metres if the format states its unit, and otherwise in the file's own.
	Triangles []geom.Triangle
	// Up is the upward axis, "x", "y" or "z", as the file or the custom of its format has it. It is empty if neither says.
	Up    string
	Coats scene.Coats
	parts []part
}

// part is a run of triangles. Formats name one on two levels, such as OBJ's objects and groups.
type part struct {
	names      [2]string
	start, end int
}

// AddPart records that the triangles from start up to end answer to either name.
func (m *Mesh) AddPart(outer, inner string, start, end int) {
	names := [2]string{outer, inner}
	if n := len(m.parts); n > 0 && m.parts[n-1].names == names && m.parts[n-1].end == start {
		m.parts[n-1].end = end
	} else if names != [2]string{} {
		m.parts = append(m.parts, part{names, start, end})
	}
}

// Submesh returns a copy of the triangles of every part that has the name, with their coats.
func (m *Mesh) Submesh(name string) (triangles []geom.Triangle, coats scene.Coats, err error) {
	const listed = 8
	var others []string
	for _, p := range m.parts {
		if name != "" && slices.Contains(p.names[:], name) {
			coats = coats.Copy(m.Coats, p.start, p.end, len(triangles), false)
			triangles = append(triangles, m.Triangles[p.start:p.end]...)
		}
		for _, other := range p.names {
			if other != "" && len(others) < listed && !slices.Contains(others, other) {
				others = append(others, other)
			}
		}
	}
	switch {
	case len(triangles) > 0:
		return triangles, coats, nil
	case len(others) == 0:
		return nil, nil, fmt.Errorf("it has no submesh %.60q, nor any other that has a name", name)
	}
	return nil, nil, fmt.Errorf("it has no submesh %.60q; its first are %.60q", name, others)
}

// NamedCoats returns the coats, with each part as a model. It goes by the outer name if it has one.
func (m *Mesh) NamedCoats() (coats scene.Coats) {
	done := 0
	for _, p := range m.parts {
		coats = coats.Copy(m.Coats, done, p.start, done, false).Copy(m.Coats, p.start, p.end, p.start, false)
		coats, done = coats.Name(p.start, p.end, cmp.Or(p.names[0], p.names[1])), p.end
	}
	return coats.Copy(m.Coats, done, len(m.Triangles), done, false)
}
