// Package collada reads the triangles of a COLLADA file (.dae), versions 1.4 and 1.5.
//
// It reads the scene at rest, with each material's diffuse colour or texture. Animations are ignored.
package collada

import (
	"io"
	"math"
	"strings"

	"paddock/internal/spatial"
	"paddock/internal/xmlfile"
	"paddock/simcore/internal/format/mapfile"
	"paddock/simcore/internal/format/polygon"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
)

const maxFileBytes = 200 << 20

// Decode returns the scene's triangles in metres. They keep the file's own axes, and the mesh's Up is its up_axis.
// Nodes and geometries name the parts.
func Decode(file *io.SectionReader, open mapfile.Opener, textures *mapfile.Textures) (*mapfile.Mesh, error) {
	if file.Size() > maxFileBytes {
		return nil, scene.TooLarge("bytes of COLLADA (a .glb needs far fewer)", maxFileBytes)
	}
	text := make([]byte, file.Size())
	if _, err := file.ReadAt(text, 0); err != nil {
		return nil, err
	}
	root, err := xmlfile.Parse("", text)
	if err != nil {
		return nil, err
	}
	if root.Name != "COLLADA" {
		return nil, mapfile.Damaged("its top element is %.40q, so it is not COLLADA", root.Name)
	}
	up, metres, err := readAsset(root.Child("asset"))
	if err != nil {
		return nil, err
	}
	d := newDecoder(root)
	d.open, d.textures = open, textures
	mesh, err := d.place(spatial.Transform{X: geom.Vec3{X: metres}, Y: geom.Vec3{Y: metres}, Z: geom.Vec3{Z: metres}})
	if err != nil {
		return nil, err
	}
	mesh.Up = up
	return mesh, nil
}

// readAsset returns the upward axis, and the metres in the file's unit of length.
func readAsset(asset *xmlfile.Element) (up string, metres float64, err error) {
	axis := asset.Child("up_axis")
	up, known := map[string]string{"": "y", "X_UP": "x", "Y_UP": "y", "Z_UP": "z"}[strings.ToUpper(asset.Value("up_axis"))]
	if !known {
		return "", 0, fault(axis, "the up_axis %.20q is not X_UP, Y_UP or Z_UP", axis.Text)
	}
	unit := asset.Child("unit")
	if unit.Attr("meter") == "" {
		return up, 1, nil
	}
	words := numbers{element: unit, rest: unit.Attr("meter")}
	metres, err = words.float()
	if err == nil && (!(metres > 0) || math.IsInf(metres, 0)) {
		err = fault(unit, "the unit is %v metres", metres)
	}
	return up, metres, err
}

// decoder holds a document and what has been read of its geometries.
type decoder struct {
	root *xmlfile.Element
	byID map[reference]*xmlfile.Element
	// faces holds every geometry that has been read, once, in its own frame.
	faces      polygon.Triangulator
	geometries map[*xmlfile.Element]span
	vertices   int // Read so far, in all geometries.
	transforms map[*xmlfile.Element]spatial.Transform

	open      mapfile.Opener
	textures  *mapfile.Textures
	runs      map[*xmlfile.Element][]run // by geometry
	materials map[*xmlfile.Element]*scene.Material
	uvs       map[*xmlfile.Element][][2]float32 // by source
}

// span is a run of the decoder's triangles.
type span struct{ start, end int }

// reference names an element. Ids should be unique, but exporters give a node and its geometry the same one.
type reference struct{ kind, id string }

func newDecoder(root *xmlfile.Element) *decoder {
	d := &decoder{
		root: root, byID: map[reference]*xmlfile.Element{},
		geometries: map[*xmlfile.Element]span{}, transforms: map[*xmlfile.Element]spatial.Transform{},
		runs: map[*xmlfile.Element][]run{}, materials: map[*xmlfile.Element]*scene.Material{}, uvs: map[*xmlfile.Element][][2]float32{},
	}
	root.Walk(func(e *xmlfile.Element) {
		if key := (reference{e.Name, e.Attr("id")}); key.id != "" && d.byID[key] == nil {
			d.byID[key] = e
		}
	})
	return d
}

// follow returns the element, of one of the given kinds, to which an attribute refers.
func (d *decoder) follow(from *xmlfile.Element, attribute string, kinds ...string) (*xmlfile.Element, error) {
	url := from.Attr(attribute)
	id := strings.TrimPrefix(url, "#")
	for _, kind := range kinds {
		if e := d.byID[reference{kind, id}]; e != nil {
			return e, nil
		}
	}
	if strings.Index(url, "#") > 0 {
		return nil, mapfile.Unsupported("line %d refers to %.80q in another file; export the scene as one file", from.Line, url)
	}
	return nil, fault(from, "there is no %s %.80q", kinds[0], id)
}
