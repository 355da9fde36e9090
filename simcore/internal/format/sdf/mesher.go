package sdf

import (
	"fmt"
	"path/filepath"

	"paddock/internal/spatial"
	"paddock/internal/xmlfile"
	"paddock/simcore/internal/format/mapfile"
	"paddock/simcore/internal/format/meshfile"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
)

// Solid is the surface of a geometry. Placement takes its triangles, which others share, to its shape's frame.
type Solid struct {
	Triangles []geom.Triangle
	Placement spatial.Transform
	// IsPlane marks a <plane>, which has no end for a body. Its triangles are the unit square.
	IsPlane bool
	// InWorld marks a heightmap, which Gazebo puts at its own <pos> whatever the pose of its model.
	InWorld bool
	// Coats are a mesh's own.
	Coats scene.Coats
	// mapping lays a texture on a primitive.
	mapping mapping
}

// Mesher turns geometry into triangles. It reads each file once, and serves one goroutine.
type Mesher struct {
	// Textures, if set, reads those of meshes and materials.
	Textures *mapfile.Textures

	files   Files
	limit   int // of the triangles that it holds
	held    int
	steps   int // of work on polylines
	solids  map[*xmlfile.Element]Solid
	meshes  map[string]*mapfile.Mesh // by path
	paths   map[[2]string]found      // by URI and the file that has it
	round   map[roundShape][]geom.Triangle
	coats   map[*xmlfile.Element]scene.Coats // by visual
	scripts map[[3]string]*scene.Material    // by name, file and URIs
	scales  map[*scene.Material][2]float32   // of scripts' textures
}

type found struct {
	path string
	err  error
}

// NewMesher returns one that refuses to hold more than limit triangles.
func NewMesher(files Files, limit int) *Mesher {
	return &Mesher{
		files: files, limit: limit, solids: map[*xmlfile.Element]Solid{},
		meshes: map[string]*mapfile.Mesh{}, paths: map[[2]string]found{}, round: map[roundShape][]geom.Triangle{},
		coats: map[*xmlfile.Element]scene.Coats{}, scripts: map[[3]string]*scene.Material{}, scales: map[*scene.Material][2]float32{},
	}
}

// Solid returns the surface of a <geometry>. A file that is not there gives a *resource.NotFoundError.
func (m *Mesher) Solid(geometry *xmlfile.Element) (Solid, error) {
	if solid, known := m.solids[geometry]; known || geometry == nil || len(geometry.Children) == 0 {
		return solid, nil
	}
	var n xmlfile.Numbers
	solid := Solid{Placement: spatial.Identity}
	switch e := geometry.Children[0]; e.Name {
	case "empty":
	case "mesh":
		solid = m.mesh(&n, e)
	case "heightmap":
		solid = m.heightmap(&n, e)
	case "polyline":
		solid.Triangles = m.extrude(&n, geometry.All("polyline"))
	default:
		solid = m.primitive(&n, e)
	}
	if n.Err != nil {
		return Solid{}, n.Err
	}
	m.solids[geometry] = solid
	return solid, nil
}

// hold counts triangles that are about to be kept, and reports whether they may be.
func (m *Mesher) hold(n *xmlfile.Numbers, count int, at *xmlfile.Element) bool {
	m.held += count
	if m.held > m.limit {
		n.Fail(at.Errorf("%w", scene.TooLarge("triangles", m.limit)))
	}
	return n.Err == nil
}

func (m *Mesher) find(e *xmlfile.Element) (string, error) {
	key := [2]string{e.Value("uri"), e.File}
	if key[0] == "" {
		return "", e.Errorf("a <%s> needs a file", e.Name)
	}
	result, known := m.paths[key]
	if !known {
		result.path, result.err = m.files.Find(key[0], e.File)
		m.paths[key] = result
	}
	return result.path, result.err
}

// mesh keeps the file's own axes, since Gazebo ignores which way a file says is up.
func (m *Mesher) mesh(n *xmlfile.Numbers, e *xmlfile.Element) Solid {
	path, err := m.find(e)
	if err != nil {
		n.Fail(err)
		return Solid{}
	}
	mesh := m.meshes[path]
	if mesh == nil {
		if mesh, err = m.decode(path); err != nil {
			n.Fail(e.Errorf("the mesh %s: %w", path, err))
			return Solid{}
		}
		m.meshes[path] = mesh
		m.hold(n, len(mesh.Triangles), e)
	}
	solid := Solid{Triangles: mesh.Triangles, Coats: mesh.Coats, Placement: spatial.Scaling(vector(n.Floats(e.Child("scale"), 1, 1, 1)))}
	if name := e.Value("submesh", "name"); name != "" && name != "__default__" {
		if solid.Triangles, solid.Coats, err = mesh.Submesh(name); err != nil {
			n.Fail(e.Errorf("the mesh %s: %w", path, err))
		} else if m.hold(n, len(solid.Triangles), e) && xmlfile.IsTrue(e.Value("submesh", "center"), false) {
			least, most := scene.Bounds(solid.Triangles)
			solid.Placement.Origin = solid.Placement.Direction(least.Add(most).Scale(-0.5))
		}
	}
	return solid
}

func (m *Mesher) decode(path string) (*mapfile.Mesh, error) {
	file, err := m.files.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	mesh, err := meshfile.Decode(path, file.SectionReader, m.opener(filepath.Dir(path)), m.Textures)
	if err == nil && len(mesh.Triangles) == 0 {
		return nil, fmt.Errorf("it has no triangles; export its surfaces as meshes")
	}
	return mesh, err
}
