// Package obj reads the faces of Wavefront OBJ files. Material files are never opened.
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
func Decode(file *io.SectionReader) (*mapfile.Mesh, error) {
	vertexCount, triangleCount, err := count(file)
	if err != nil {
		return nil, err
	}
	vertices := make([]geom.Vertex, 0, vertexCount)
	mesh := &mapfile.Mesh{Up: "y"}
	var object, group string
	faces := polygon.Triangulator{Triangles: make([]geom.Triangle, 0, triangleCount)}
	var face []geom.Vertex
	err = mapfile.EachLine(file, func(line *mapfile.Line) error {
		switch string(line.Word()) {
		case "v":
			v, err := line.Vertex()
			vertices = append(vertices, v)
			return err
		case "f":
			face, err = readFace(face[:0], line, vertices)
			if err != nil {
				return err
			}
			start := len(faces.Triangles)
			err = faces.Add(face)
			mesh.AddPart(object, group, start, len(faces.Triangles))
			return err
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

func readFace(face []geom.Vertex, line *mapfile.Line, vertices []geom.Vertex) ([]geom.Vertex, error) {
	for word := line.Word(); len(word) > 0; word = line.Word() {
		number, _, _ := bytes.Cut(word, []byte("/"))
		index, err := strconv.Atoi(string(number))
		if index < 0 {
			index += len(vertices) + 1 // Counted back from the latest.
		}
		if err != nil || index < 1 || index > len(vertices) {
			return nil, line.Fault("a face refers to vertex %.20q, and %d come before it", number, len(vertices))
		}
		face = append(face, vertices[index-1])
	}
	if len(face) < 3 {
		return nil, line.Fault("a face has only %d corners", len(face))
	}
	return face, nil
}
