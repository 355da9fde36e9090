package gltf

import (
	"cmp"

	"paddock/internal/spatial"
	"paddock/simcore/internal/format/mapfile"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
)

// Primitive modes. Lower ones are points and lines, which nothing can hit.
const (
	modeTriangles = 4
	modeStrip     = 5
	modeFan       = 6
)

// surface is a primitive that has triangles.
type surface struct {
	mode                 natural
	count                int // Of triangles.
	positionsAt, indexAt *natural
	positions, indices   *array // Opened on first use. With no indices, positions come in order.
	materialAt           *natural
	uvsAt                [2]*natural
	coat                 *scene.Coat // Made on first use.
}

// triangles walks the scene twice, so that it knows the total before it reads or allocates any.
func (d *decoder) triangles() (*mapfile.Mesh, error) {
	surfaces := map[natural][]*surface{}
	total := 0
	err := d.walk(func(n *node, _ *spatial.Transform) (err error) {
		mesh := *n.Mesh
		if _, known := surfaces[mesh]; !known {
			surfaces[mesh], err = d.surfaces(&d.Meshes[mesh])
			if err != nil {
				return err
			}
		}
		for _, s := range surfaces[mesh] {
			total += s.count
			if total > scene.MaxTriangles {
				return scene.TooLarge("triangles, counting every copy of a mesh", scene.MaxTriangles)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	out := &mapfile.Mesh{Triangles: make([]geom.Triangle, 0, total), Up: "y"}
	err = d.walk(func(n *node, placement *spatial.Transform) (err error) {
		start := len(out.Triangles)
		for _, s := range surfaces[*n.Mesh] {
			if err := d.openSurface(s); err != nil {
				return err
			}
			out.Triangles, err = s.appendTo(out.Triangles, placement)
			if err != nil {
				return err
			}
			if coat := d.coat(s); coat.Material != nil || coat.UVs != nil {
				coat.Start, coat.End, coat.Mirrored = len(out.Triangles)-s.count, len(out.Triangles), placement.Mirrors()
				out.Coats = append(out.Coats, coat)
			}
		}
		out.AddPart(n.Name, d.Meshes[*n.Mesh].Name, start, len(out.Triangles))
		return nil
	})
	return out, err
}

func (d *decoder) surfaces(m *mesh) ([]*surface, error) {
	var surfaces []*surface
	for _, p := range m.Primitives {
		s := &surface{mode: modeTriangles, positionsAt: p.Attributes.Position, indexAt: p.Indices, materialAt: p.Material}
		s.uvsAt = [2]*natural{p.Attributes.FirstUVs, p.Attributes.SecondUVs}
		if p.Mode != nil {
			s.mode = *p.Mode
		}
		if s.mode > modeFan {
			return nil, mapfile.Damaged("a primitive has the unknown mode %d", s.mode)
		}
		if s.mode < modeTriangles || s.positionsAt == nil {
			continue
		}
		corners, err := item(d.Accessors, *cmp.Or(s.indexAt, s.positionsAt), "accessor")
		if err != nil {
			return nil, err
		}
		s.count = int(corners.Count) - 2
		if s.mode == modeTriangles {
			s.count = int(corners.Count) / 3
		}
		if s.count > 0 {
			surfaces = append(surfaces, s)
		}
	}
	return surfaces, nil
}

func (d *decoder) openSurface(s *surface) (err error) {
	if s.positions != nil {
		return nil
	}
	s.positions, err = d.array(*s.positionsAt, "VEC3")
	if err == nil && s.indexAt != nil {
		s.indices, err = d.array(*s.indexAt, "SCALAR")
	}
	return err
}

// coat returns how a surface looks whose triangles have been read.
func (d *decoder) coat(s *surface) scene.Coat {
	if s.coat == nil {
		m := d.material(*cmp.Or(s.materialAt, new(natural(len(d.look.Materials)))))
		s.coat = &scene.Coat{Material: m.Material, UVs: d.uvs(s, m)}
	}
	return *s.coat
}

// corners returns the places of triangle i's corners among the indices.
func (s *surface) corners(i int) [3]int {
	switch s.mode {
	case modeStrip:
		return [3]int{i, i + 1 + i%2, i + 2 - i%2}
	case modeFan:
		return [3]int{i + 1, i + 2, 0}
	}
	return [3]int{3 * i, 3*i + 1, 3*i + 2}
}

func (s *surface) appendTo(triangles []geom.Triangle, placement *spatial.Transform) (_ []geom.Triangle, err error) {
	mirrored := placement.Mirrors()
	for i := range s.count {
		var t geom.Triangle
		for k, vertex := range s.corners(i) {
			if s.indices != nil {
				vertex, err = s.indices.index(vertex, s.positions.count)
				if err != nil {
					return nil, err
				}
			}
			p := placement.Point(geom.Vec3{X: s.positions.at(vertex, 0), Y: s.positions.at(vertex, 1), Z: s.positions.at(vertex, 2)})
			t[k] = geom.Vertex{float32(p.X), float32(p.Y), float32(p.Z)}
		}
		if mirrored {
			t[1], t[2] = t[2], t[1]
		}
		triangles = append(triangles, t)
	}
	return triangles, nil
}
