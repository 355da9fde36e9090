// Package obj reads the faces of Wavefront OBJ files, with the diffuse colours and textures of their materials.
package obj

import (
	"bytes"
	"io"
	"strconv"

	"paddock/simcore/internal/format/mapfile"
	"paddock/simcore/internal/format/polygon"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
)

// Decode returns the file's faces as triangles. Its objects and groups are the mesh's parts.
func Decode(file *io.SectionReader, open mapfile.Opener, textures *mapfile.Textures) (*mapfile.Mesh, error) {
	vertexCount, triangleCount, err := count(file)
	if err != nil {
		return nil, err
	}
	vertices := make([]geom.Vertex, 0, vertexCount)
	mesh := &mapfile.Mesh{Up: "y"}
	var object, group string
	faces := polygon.Triangulator{Triangles: make([]geom.Triangle, 0, triangleCount)}
	var face face
	var places [][2]float32
	var material *scene.Material
	materials := library{open, textures, map[string]*scene.Material{}, map[string]bool{}, map[*scene.Material]mapping{}}
	err = mapfile.EachLine(file, func(line *mapfile.Line) error {
		switch string(line.Word()) {
		case "v":
			v, err := line.Vertex()
			vertices = append(vertices, v)
			return err
		case "f":
			if err := face.read(line, vertices, places); err != nil {
				return err
			}
			start := len(faces.Triangles)
			err = faces.Add(face.corners)
			mesh.AddPart(object, group, start, len(faces.Triangles))
			mapped := len(face.places) == len(face.corners) && (material != nil && material.Texture != nil || textures.KeepUVs)
			if err != nil || len(faces.Triangles) == start {
				return err
			}
			if coat := extend(&mesh.Coats, start, len(faces.Triangles), material, mapped); mapped {
				if laid, changes := materials.mappings[material]; changes {
					laid.apply(face.places)
				}
				coat.UVs = faces.AppendUVs(coat.UVs, face.places)
			}
		case "vt":
			if textures != nil && len(places) < scene.MaxVertices {
				u, _ := strconv.ParseFloat(string(line.Word()), 32) // One that is missing is zero.
				v, _ := strconv.ParseFloat(string(line.Word()), 32)
				places = append(places, [2]float32{float32(u), float32(1 - v)})
			}
		case "mtllib":
			materials.readAll(line.Rest())
		case "usemtl":
			material = materials.material(line.Rest())
		case "o":
			object, group = line.Rest(), ""
		case "g":
			group = line.Rest()
		}
		return nil
	})
	mesh.Triangles = faces.Triangles
	return mesh, err
}

// extend covers further triangles with the last coat, or with a new one if they look otherwise.
func extend(coats *scene.Coats, start, end int, material *scene.Material, mapped bool) *scene.Coat {
	if last := len(*coats) - 1; last < 0 || (*coats)[last].Material != material || ((*coats)[last].UVs != nil) != mapped {
		*coats = append(*coats, scene.Coat{Start: start, Material: material})
	}
	coat := &(*coats)[len(*coats)-1]
	coat.End = end
	return coat
}

// count makes a quick first pass, so that the limits are checked before anything is allocated.
func count(file *io.SectionReader) (vertices, triangles int, err error) {
	err = mapfile.EachLine(file, func(line *mapfile.Line) error {
		switch string(line.Word()) {
		case "v":
			vertices++
			if vertices > scene.MaxVertices {
				return scene.TooLarge("vertices", scene.MaxVertices)
			}
		case "f":
			for corner := 1; len(line.Word()) > 0; corner++ {
				if corner >= 3 {
					triangles++
				}
			}
			if triangles > scene.MaxTriangles {
				return scene.TooLarge("triangles", scene.MaxTriangles)
			}
		case "surf":
			return mapfile.Unsupported("line %d is a free-form (NURBS) surface; export it as a polygon mesh", line.Number)
		}
		return nil
	})
	return vertices, triangles, err
}

// face is the corners of one, and their places in a texture if all have one.
type face struct {
	corners []geom.Vertex
	places  [][2]float32
}

func (f *face) read(line *mapfile.Line, vertices []geom.Vertex, places [][2]float32) error {
	f.corners, f.places = f.corners[:0], f.places[:0]
	for word := line.Word(); len(word) > 0; word = line.Word() {
		number, rest, _ := bytes.Cut(word, []byte("/"))
		index, found := indexOf(number, len(vertices))
		if !found {
			return line.Fault("a face refers to vertex %.20q, and %d come before it", number, len(vertices))
		}
		f.corners = append(f.corners, vertices[index])
		if number, _, _ = bytes.Cut(rest, []byte("/")); len(number) == 0 {
			continue
		}
		if index, found = indexOf(number, len(places)); found {
			f.places = append(f.places, places[index])
		}
	}
	if len(f.corners) < 3 {
		return line.Fault("a face has only %d corners", len(f.corners))
	}
	return nil
}

// indexOf reads a number that counts from 1, or back from the latest of count.
func indexOf(number []byte, count int) (index int, found bool) {
	index, err := strconv.Atoi(string(number))
	if index < 0 {
		index += count + 1
	}
	return index - 1, err == nil && index >= 1 && index <= count
}
