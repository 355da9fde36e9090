package collada

import (
	"cmp"
	"slices"

	"paddock/internal/xmlfile"
	"paddock/simcore/internal/format/mapfile"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
)

const maxCorners = 1_000_000 // Of one polygon, strip or fan.

// geometry reads a <geometry> on first use.
func (d *decoder) geometry(e *xmlfile.Element) (span, error) {
	if known, ok := d.geometries[e]; ok {
		return known, nil
	}
	if e.Child("brep") != nil {
		return span{}, mapfile.Unsupported("line %d is a CAD surface (B-rep); export it as a polygon mesh", e.Line)
	}
	start := len(d.faces.Triangles)
	if mesh := e.Child("mesh"); mesh != nil { // The others are splines and hulls for physics, which are not drawn.
		if err := d.mesh(mesh); err != nil {
			return span{}, err
		}
	}
	d.geometries[e] = span{start, len(d.faces.Triangles)}
	return d.geometries[e], nil
}

func (d *decoder) mesh(mesh *xmlfile.Element) (err error) {
	var positions []geom.Vertex
	for _, e := range mesh.Children {
		if !slices.Contains([]string{"triangles", "polylist", "polygons", "trifans", "tristrips"}, e.Name) {
			continue
		}
		if e.Child("ph") != nil {
			return mapfile.Unsupported("line %d has polygons with holes; export it with triangulated faces", e.Line)
		}
		if !slices.ContainsFunc(e.All("p"), func(p *xmlfile.Element) bool { return p.Text != "" }) {
			continue
		}
		if positions == nil {
			positions, err = d.positions(mesh)
			if err != nil {
				return err
			}
		}
		if err := d.primitive(e, positions); err != nil {
			return err
		}
	}
	return nil
}

// input returns the <input> that has the given meaning.
func input(parent *xmlfile.Element, semantic string) *xmlfile.Element {
	for _, e := range parent.All("input") {
		if e.Attr("semantic") == semantic {
			return e
		}
	}
	return nil
}

// positions reads a mesh's vertices.
func (d *decoder) positions(mesh *xmlfile.Element) ([]geom.Vertex, error) {
	link := input(mesh.Child("vertices"), "POSITION")
	if link == nil {
		return nil, fault(mesh, "a mesh has no vertices with a POSITION")
	}
	// The mesh's own source comes first, as some exporters use the same ids in every mesh.
	own := slices.IndexFunc(mesh.Children, func(e *xmlfile.Element) bool { return e.Name == "source" && "#"+e.Attr("id") == link.Attr("source") })
	source, err := d.follow(link, "source", "source")
	if own >= 0 {
		source = mesh.Children[own]
	} else if err != nil {
		return nil, err
	}
	array, accessor := source.Child("float_array"), source.Child("technique_common", "accessor")
	if array == nil || accessor == nil {
		return nil, fault(source, "a source of positions needs a float_array and an accessor")
	}
	count, countErr := naturalAttr(accessor, "count", "")
	stride, strideErr := naturalAttr(accessor, "stride", "3")
	offset, offsetErr := naturalAttr(accessor, "offset", "0")
	if err := cmp.Or(countErr, strideErr, offsetErr); err != nil {
		return nil, err
	}
	if stride < 3 {
		return nil, fault(accessor, "positions have %d numbers each, and need three", stride)
	}
	// Some exporters count numbers here instead of vertices, so the array's end also ends the list.
	count = min(count, (len(array.Text)+1)/2/stride)
	d.vertices += count
	if d.vertices > scene.MaxVertices {
		return nil, scene.TooLarge("vertices", scene.MaxVertices)
	}
	positions, values := make([]geom.Vertex, 0, count), numbersIn(array)
	err = values.skip(offset)
	for err == nil && len(positions) < count && values.more() {
		var v [3]float64
		err = cmp.Or(values.fill(v[:]), values.skip(stride-3))
		positions = append(positions, geom.Vertex{float32(v[0]), float32(v[1]), float32(v[2])})
	}
	return positions, err
}

// cornerReader reads lists of indices, in which each corner has an index for each of its primitive's inputs.
type cornerReader struct {
	positions     []geom.Vertex
	before, after int // Indices of a corner on either side of its position's.
	indices       numbers
	corners       []geom.Vertex
}

func newCornerReader(primitive *xmlfile.Element, positions []geom.Vertex) (*cornerReader, error) {
	vertex := input(primitive, "VERTEX")
	if vertex == nil {
		return nil, fault(primitive, "<%s> has no VERTEX input", primitive.Name)
	}
	r, last := &cornerReader{positions: positions}, 0
	for _, e := range primitive.All("input") {
		offset, err := naturalAttr(e, "offset", "0")
		if err != nil {
			return nil, err
		}
		if e == vertex {
			r.before = offset
		}
		last = max(last, offset)
	}
	r.after = last - r.before
	return r, nil
}

// restOfList tells read to take every corner that is left.
const restOfList = -1

// read returns the next corners, which are valid until the next call.
func (r *cornerReader) read(count int) ([]geom.Vertex, error) {
	r.corners = r.corners[:0]
	for len(r.corners) < count || count == restOfList && r.indices.more() {
		skipErr := r.indices.skip(r.before)
		index, err := r.indices.natural()
		switch err := cmp.Or(skipErr, err, r.indices.skip(r.after)); {
		case err != nil:
			return nil, err
		case index >= len(r.positions):
			return nil, fault(r.indices.element, "a face refers to vertex %d, and there are %d", index, len(r.positions))
		case len(r.corners) == maxCorners:
			return nil, scene.TooLarge("corners in a face", maxCorners)
		}
		r.corners = append(r.corners, r.positions[index])
	}
	return r.corners, nil
}

// primitive reads the faces of one <triangles>, <polylist>, <polygons>, <trifans> or <tristrips>.
func (d *decoder) primitive(e *xmlfile.Element, positions []geom.Vertex) error {
	r, err := newCornerReader(e, positions)
	if err != nil {
		return err
	}
	sizes := numbers{e, e.Value("vcount")}
	for _, list := range e.All("p") {
		for r.indices = numbersIn(list); r.indices.more(); {
			size := restOfList
			switch e.Name {
			case "triangles":
				size = 3
			case "polylist":
				size, err = sizes.natural()
			}
			if err != nil {
				return err
			}
			corners, err := r.read(size)
			if err != nil {
				return err
			}
			if err := d.addFace(e.Name, corners); err != nil {
				return err
			}
		}
	}
	return nil
}

func (d *decoder) addFace(kind string, corners []geom.Vertex) (err error) {
	if kind != "trifans" && kind != "tristrips" {
		return d.faces.Add(corners)
	}
	for i := 2; i < len(corners) && err == nil; i++ {
		t := geom.Triangle{corners[0], corners[i-1], corners[i]}
		if kind == "tristrips" {
			t[0], t[1] = corners[i-2+i%2], corners[i-1-i%2] // Every second triangle is turned round.
		}
		err = d.faces.Add(t[:])
	}
	return err
}
