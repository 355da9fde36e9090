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
		if err := d.mesh(e, mesh); err != nil {
			return span{}, err
		}
	}
	d.geometries[e] = span{start, len(d.faces.Triangles)}
	return d.geometries[e], nil
}

func (d *decoder) mesh(geometry, mesh *xmlfile.Element) (err error) {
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
		r, err := d.primitive(mesh, e, positions)
		if err != nil {
			return err
		}
		d.runs[geometry] = append(d.runs[geometry], r)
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

// source follows an <input>. The mesh's own sources come first, as some exporters use the same ids in every mesh.
func (d *decoder) source(mesh, link *xmlfile.Element) (*xmlfile.Element, error) {
	if own := slices.IndexFunc(mesh.Children, func(e *xmlfile.Element) bool { return e.Name == "source" && "#"+e.Attr("id") == link.Attr("source") }); own >= 0 {
		return mesh.Children[own], nil
	}
	return d.follow(link, "source", "source")
}

// positions reads a mesh's vertices.
func (d *decoder) positions(mesh *xmlfile.Element) ([]geom.Vertex, error) {
	link := input(mesh.Child("vertices"), "POSITION")
	if link == nil {
		return nil, fault(mesh, "a mesh has no vertices with a POSITION")
	}
	source, err := d.source(mesh, link)
	if err != nil {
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
	positions []geom.Vertex
	places    [][2]float32 // In a texture. It is nil if the primitive has none.
	// Of a corner's count indices, those at these offsets are for its position and its place.
	count, positionAt, placeAt int
	indices                    numbers
	corners                    []geom.Vertex
	cornerPlaces               [][2]float32
}

func (d *decoder) newCornerReader(mesh, primitive *xmlfile.Element, positions []geom.Vertex) (*cornerReader, error) {
	vertex, place := input(primitive, "VERTEX"), input(primitive, "TEXCOORD")
	if vertex == nil {
		return nil, fault(primitive, "<%s> has no VERTEX input", primitive.Name)
	}
	r := &cornerReader{positions: positions}
	if link := cmp.Or(place, input(mesh.Child("vertices"), "TEXCOORD")); link != nil && d.textures != nil {
		r.places = d.places(mesh, link)
	}
	for _, e := range primitive.All("input") {
		offset, err := naturalAttr(e, "offset", "0")
		if err != nil {
			return nil, err
		}
		if e == vertex {
			r.positionAt = offset
		}
		if e == cmp.Or(place, vertex) {
			r.placeAt = offset
		}
		r.count = max(r.count, offset+1)
	}
	return r, nil
}

// restOfList tells read to take every corner that is left.
const restOfList = -1

// read takes the next corners.
func (r *cornerReader) read(count int) error {
	r.corners, r.cornerPlaces = r.corners[:0], r.cornerPlaces[:0]
	for len(r.corners) < count || count == restOfList && r.indices.more() {
		if len(r.corners) == maxCorners {
			return scene.TooLarge("corners in a face", maxCorners)
		}
		var place [2]float32
		for offset := range r.count {
			if offset != r.positionAt && (offset != r.placeAt || r.places == nil) {
				if err := r.indices.skip(1); err != nil {
					return err
				}
				continue
			}
			index, err := r.indices.natural()
			if offset == r.placeAt && index < len(r.places) {
				place = r.places[index]
			}
			switch {
			case offset != r.positionAt: // A corner with no place in the texture is written as -1.
			case err != nil:
				return err
			case index >= len(r.positions):
				return fault(r.indices.element, "a face refers to vertex %d, and there are %d", index, len(r.positions))
			default:
				r.corners = append(r.corners, r.positions[index])
			}
		}
		r.cornerPlaces = append(r.cornerPlaces, place)
	}
	return nil
}

// primitive reads the faces of one <triangles>, <polylist>, <polygons>, <trifans> or <tristrips>.
func (d *decoder) primitive(mesh, e *xmlfile.Element, positions []geom.Vertex) (run, error) {
	faces := run{span: span{start: len(d.faces.Triangles)}, symbol: e.Attr("material")}
	r, err := d.newCornerReader(mesh, e, positions)
	if err != nil {
		return faces, err
	}
	add := func(corners []geom.Vertex, places [][2]float32) error {
		err := d.faces.Add(corners)
		if r.places != nil {
			faces.uvs = d.faces.AppendUVs(faces.uvs, places)
		}
		return err
	}
	sizes := numbers{e, e.Value("vcount")}
	for _, list := range e.All("p") {
		for r.indices = numbersIn(list); r.indices.more() && err == nil; {
			size := restOfList
			switch e.Name {
			case "triangles":
				size = 3
			case "polylist":
				size, err = sizes.natural()
			}
			if err = cmp.Or(err, r.read(size)); err == nil {
				err = r.split(e.Name, add)
			}
		}
	}
	faces.end = len(d.faces.Triangles)
	return faces, err
}

// split gives add the corners that were read: as one face, or as the triangles of a fan or a strip.
func (r *cornerReader) split(kind string, add func([]geom.Vertex, [][2]float32) error) (err error) {
	if kind != "trifans" && kind != "tristrips" {
		return add(r.corners, r.cornerPlaces)
	}
	for i := 2; i < len(r.corners) && err == nil; i++ {
		a, b := 0, i-1
		if kind == "tristrips" {
			a, b = i-2+i%2, i-1-i%2 // Every second triangle is turned round.
		}
		err = add([]geom.Vertex{r.corners[a], r.corners[b], r.corners[i]}, [][2]float32{r.cornerPlaces[a], r.cornerPlaces[b], r.cornerPlaces[i]})
	}
	return err
}
