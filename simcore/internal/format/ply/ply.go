// Package ply reads the faces of PLY files, text and binary.
package ply

import (
	"bufio"
	"errors"
	"io"
	"math"
	"slices"

	"paddock/internal/textfile"
	"paddock/simcore/internal/format/mapfile"
	"paddock/simcore/internal/format/polygon"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
)

const (
	maxFileBytes = 1 << 30
	// maxListLength is for one list. A single list of strips may hold a whole mesh.
	maxListLength = 3 * scene.MaxTriangles
	maxCorners    = 100_000 // Of one face.
)

// Decode returns the file's faces as triangles. PLY has no custom for which axis is up.
func Decode(file *io.SectionReader) (*mapfile.Mesh, error) {
	if file.Size() > maxFileBytes {
		return nil, scene.TooLarge("bytes of PLY", maxFileBytes)
	}
	r := bufio.NewReaderSize(textfile.NewReader(io.NewSectionReader(file, 0, file.Size())), 64<<10)
	h, err := readHeader(r)
	if err != nil {
		return nil, err
	}
	if err := h.check(file.Size()); err != nil {
		return nil, err
	}
	d := decoder{next: textValues(r)}
	if h.order != nil {
		d.next = binaryValues(r, h.order)
	}
	for i := range h.elements {
		if err := d.element(&h.elements[i]); errors.Is(err, io.EOF) {
			return nil, mapfile.CutOff("it ends among its %d elements %.20q", h.elements[i].count, h.elements[i].name)
		} else if err != nil {
			return nil, err
		}
	}
	return &mapfile.Mesh{Triangles: d.faces.Triangles}, nil
}

func (e *element) hasFaces() bool { return e.count > 0 && (e.name == "face" || e.name == "tristrips") }

// check refuses what the header alone shows to be unusable, and drops the elements that follow the last faces.
func (h *header) check(fileSize int64) error {
	vertices, faces, used := 0, 0, 0
	for i, e := range h.elements {
		switch {
		case e.name == "vertex":
			vertices += e.count
		case e.hasFaces() && vertices == 0:
			return mapfile.Unsupported("its faces come before any vertices; export it again")
		case e.hasFaces():
			faces, used = faces+e.count, i+1
		}
	}
	h.elements = h.elements[:used]
	switch {
	case faces == 0:
		return errors.New("this is a point cloud with no faces, and points stop nothing; make a surface from it first (MeshLab and Open3D can)")
	case vertices > scene.MaxVertices:
		return scene.TooLarge("vertices", scene.MaxVertices)
	case faces > scene.MaxTriangles:
		return scene.TooLarge("triangles", scene.MaxTriangles)
	case slices.ContainsFunc(h.elements, func(e element) bool { return int64(e.count) > fileSize }):
		return mapfile.CutOff("its header declares more than its %d bytes can hold", fileSize)
	}
	return nil
}

type decoder struct {
	next     valueReader
	vertices []geom.Vertex
	faces    polygon.Triangulator
	corners  []geom.Vertex
}

// element reads every row of an element, and keeps positions and faces.
func (d *decoder) element(e *element) (err error) {
	axes, indices := [3]int{-1, -1, -1}, -1
	switch {
	case e.name == "vertex":
		axes = [3]int{e.column(false, "x"), e.column(false, "y"), e.column(false, "z")}
		if slices.Contains(axes[:], -1) {
			return mapfile.Damaged("its vertices lack an x, a y or a z")
		}
		d.vertices = slices.Grow(d.vertices, e.count)
	case e.hasFaces():
		indices = e.column(true, "vertex_indices", "vertex_index")
		if indices < 0 {
			return mapfile.Damaged("its faces have no list named vertex_indices")
		}
		d.faces.Triangles = slices.Grow(d.faces.Triangles, e.count)
	case len(e.properties) == 0:
		return nil
	}
	row := make([]float64, len(e.properties))
	for range e.count {
		for column, p := range e.properties {
			switch {
			case column == indices && e.name == "face":
				err = d.face(p)
			case column == indices:
				err = d.strips(p)
			case p.isList():
				err = d.list(p, func(float64) error { return nil })
			default:
				row[column], err = d.next(p.value)
			}
			if err != nil {
				return err
			}
		}
		if e.name == "vertex" {
			d.vertices = append(d.vertices, geom.Vertex{float32(row[axes[0]]), float32(row[axes[1]]), float32(row[axes[2]])})
		}
	}
	return nil
}

// list visits each number of a list.
func (d *decoder) list(p property, visit func(float64) error) error {
	length, err := d.next(p.length)
	if err != nil {
		return err
	}
	if length < 0 || length > maxListLength || length != math.Trunc(length) {
		return mapfile.Damaged("a list has the length %v", length)
	}
	for range int(length) {
		value, err := d.next(p.value)
		if err != nil {
			return err
		}
		if err := visit(value); err != nil {
			return err
		}
	}
	return nil
}

func (d *decoder) addCorner(index float64) error {
	switch {
	case index < 0 || index >= float64(len(d.vertices)) || index != math.Trunc(index):
		return mapfile.Damaged("a face refers to vertex %v, and there are %d", index, len(d.vertices))
	case len(d.corners) == maxCorners:
		return scene.TooLarge("corners in a face", maxCorners)
	}
	d.corners = append(d.corners, d.vertices[int(index)])
	return nil
}

func (d *decoder) face(p property) error {
	d.corners = d.corners[:0]
	if err := d.list(p, d.addCorner); err != nil {
		return err
	}
	return d.faces.Add(d.corners)
}

// strips reads triangle strips, each of which ends at an index of -1.
func (d *decoder) strips(p property) error {
	d.corners = d.corners[:0]
	replaced := 0 // Replacing the first and second corner by turns keeps the winding.
	return d.list(p, func(index float64) error {
		if index == -1 {
			d.corners, replaced = d.corners[:0], 0
			return nil
		}
		if err := d.addCorner(index); err != nil || len(d.corners) < 3 {
			return err
		}
		err := d.faces.Add(d.corners)
		d.corners[replaced] = d.corners[2]
		d.corners, replaced = d.corners[:2], 1-replaced
		return err
	})
}
