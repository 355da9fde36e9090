// Package sdf reads SDFormat, of Gazebo Classic and of today's Gazebo, into models whose includes
// are resolved and whose poses are plain transforms. What Paddock has no use for is not even checked.
package sdf

import (
	"fmt"
	"os"
	"path/filepath"

	"paddock/internal/resource"
	"paddock/internal/spatial"
	"paddock/internal/xmlfile"
	"paddock/simcore/internal/format/mapfile"
)

// Files is all that a description can reach.
type Files interface {
	// Find resolves a URI that stands in the file from. It returns a *resource.NotFoundError if there is no such file.
	Find(uri, from string) (path string, err error)
	ReadXML(path string) (*xmlfile.Element, error)
	Open(path string) (*mapfile.File, error)
	// List returns the paths of the files in a folder, or else that one path.
	List(path string) []string
}

// Disk is the Files of this machine.
type Disk struct{ *resource.Resolver }

// Open opens a mesh or an image.
func (Disk) Open(path string) (*mapfile.File, error) { return mapfile.Open(path) }

// List implements Files.
func (Disk) List(path string) (paths []string) {
	entries, err := os.ReadDir(path)
	if err != nil {
		return []string{path}
	}
	for _, entry := range entries {
		paths = append(paths, filepath.Join(path, entry.Name()))
	}
	return paths
}

// Document is the content of a file.
type Document struct {
	// Top holds the models of a world, or is the file's one model. Its Pose is in the world.
	Top     *Model
	IsWorld bool
	// Missing lists the includes that were not found, and that Top therefore lacks.
	Missing resource.Missing
}

// Model is a model or a world. Copies of one model share their slices, so nothing may be changed in place.
type Model struct {
	Name string
	// Pose is in its parent's frame, and those of its parts are in its own.
	Pose          spatial.Transform
	CanonicalLink string
	Links         []Link
	Joints        []Joint
	Models        []*Model
	Actors        []Actor
	Plugins       []*xmlfile.Element
	Element       *xmlfile.Element

	// frames holds the pose of each named thing in it.
	frames map[string]spatial.Transform
	nested map[string]*Model
	// parts counts models, links, shapes, joints and the like, with every copy of each.
	parts int
}

// Link is a rigid part.
type Link struct {
	Name                string
	Pose                spatial.Transform
	Collisions, Visuals []Shape
	Sensors             []Sensor
}

// Shape is a collision or a visual. Its Pose is in its link's frame, and may scale it.
type Shape struct {
	Pose     spatial.Transform
	Geometry *xmlfile.Element
	Element  *xmlfile.Element
}

// Sensor is left for its reader to make sense of. Its Pose is in its link's frame.
type Sensor struct {
	Pose    spatial.Transform
	Element *xmlfile.Element
}

// Joint connects two links. Its Axis is a unit vector in its own frame.
type Joint struct {
	Name, Type, Parent, Child string
	Pose                      spatial.Transform
	Axis                      spatial.Vec3
	// Upper is the greatest position, or 0 if none is given.
	Upper float64
}

// Actor is an animated figure.
type Actor struct {
	Name    string
	Pose    spatial.Transform
	Element *xmlfile.Element
}

// The limits on one document, which count every copy of a model.
const (
	maxParts   = 500_000
	maxNesting = 50
	// maxElements is of all files together, since each is kept.
	maxElements = 2_000_000
)

// reader holds what the files of one document share.
type reader struct {
	xmlfile.Numbers
	files    Files
	missing  resource.Missing
	found    map[[2]string]string        // paths, by URI and the file that has it
	roots    map[string]*xmlfile.Element // by path
	models   map[*xmlfile.Element]*Model // by the top element of an included file
	open     []string                    // the files that are being included
	depth    int
	elements int
}

// Parse reads a world or a model, in SDF or URDF.
func Parse(root *xmlfile.Element, files Files) (*Document, error) {
	r := &reader{
		files: files, open: []string{root.File},
		found: map[[2]string]string{}, roots: map[string]*xmlfile.Element{}, models: map[*xmlfile.Element]*Model{},
	}
	doc := &Document{IsWorld: root.Child("world") != nil}
	if doc.IsWorld {
		doc.Top = r.world(root.Child("world"), resource.MinorVersion(root))
	} else {
		doc.Top = r.topModel(root)
	}
	if doc.Top == nil {
		r.Fail(root.Errorf("it holds no world, model or robot"))
	}
	doc.Missing = r.missing
	return doc, r.Err
}

// topModel reads the model of a file. A file with only a light gives nil, and one with an actor gives a model that holds it.
func (r *reader) topModel(root *xmlfile.Element) *Model {
	switch {
	case root.Name == "robot":
		return r.urdf(root)
	case root.Name != "sdf" && root.Name != "gazebo":
		r.Fail(root.Errorf("its top element is <%.40s>, where SDF has <sdf> and URDF has <robot>", root.Name))
	case root.Child("model") != nil:
		m := r.model(root.Child("model"), resource.MinorVersion(root))
		m.Pose = r.place(m, r.pose(m.Element.Child("pose")), m.Element.Attr("placement_frame"), m.Element)
		return m
	case root.Child("actor") != nil:
		e := root.Child("actor")
		return &Model{Name: e.Attr("name"), Pose: r.pose(e.Child("pose")), Actors: []Actor{{e.Attr("name"), spatial.Identity, e}}, Element: e, parts: 1}
	case root.Child("light") == nil:
		r.Fail(root.Errorf("it holds no model"))
	}
	return nil
}

func (r *reader) addParts(m *Model, count int, at *xmlfile.Element) {
	m.parts = min(m.parts+count, maxParts+1)
	if m.parts > maxParts {
		r.Fail(at.Errorf("this is past the limit of %d models, links, shapes and other parts, counting every copy", maxParts))
	}
}

// Flatten returns a copy that has the links, joints and plugins of all nested models as its own, under names such as arm::wrist.
func (m *Model) Flatten() *Model {
	flat := &Model{Name: m.Name, Pose: m.Pose, CanonicalLink: m.CanonicalLink, Element: m.Element}
	flat.absorb(m, "", spatial.Identity)
	return flat
}

func (m *Model) absorb(other *Model, prefix string, at spatial.Transform) {
	for _, link := range other.Links {
		link.Name, link.Pose = prefix+link.Name, at.Mul(link.Pose)
		m.Links = append(m.Links, link)
	}
	for _, joint := range other.Joints {
		joint.Name, joint.Parent, joint.Child, joint.Pose = prefix+joint.Name, prefix+joint.Parent, prefix+joint.Child, at.Mul(joint.Pose)
		m.Joints = append(m.Joints, joint)
	}
	m.Plugins = append(m.Plugins, other.Plugins...)
	for _, nested := range other.Models {
		m.absorb(nested, fmt.Sprint(prefix, nested.Name, "::"), at.Mul(nested.Pose))
	}
}

// RootLink names the link that stands for the model.
func (m *Model) RootLink() string {
	switch {
	case m.CanonicalLink != "":
		return m.CanonicalLink
	case len(m.Links) > 0:
		return m.Links[0].Name
	case len(m.Models) > 0:
		return m.Models[0].Name + "::" + m.Models[0].RootLink()
	}
	return ""
}
