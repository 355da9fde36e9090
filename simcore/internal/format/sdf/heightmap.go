package sdf

import (
	"fmt"
	"image"

	"paddock/internal/spatial"
	"paddock/internal/xmlfile"
	"paddock/simcore/internal/format/occupancy"
	"paddock/simcore/internal/sim/geom"
)

// heightmap makes a corner of each pixel. The image's top is +Y, and its brightest pixel is at the full height.
func (m *Mesher) heightmap(n *xmlfile.Numbers, e *xmlfile.Element) Solid {
	path, err := m.find(e)
	if err != nil {
		n.Fail(err)
		return Solid{}
	}
	picture, err := m.readImage(path)
	if err != nil {
		n.Fail(e.Errorf("the heightmap %s: %w", path, err))
		return Solid{}
	}
	columns, rows := picture.Bounds().Dx()-1, picture.Bounds().Dy()-1
	if !m.hold(n, 2*columns*rows, e) {
		return Solid{}
	}
	brightest := float32(1)
	corner := func(x, y int) geom.Vertex {
		level := float32(picture.RGBA64At(x, y).R)
		brightest = max(brightest, level)
		return geom.Vertex{float32(x)/float32(columns) - 0.5, 0.5 - float32(y)/float32(rows), level}
	}
	solid := Solid{Triangles: make([]geom.Triangle, 0, 2*columns*rows), InWorld: true}
	for y := range rows {
		for x := range columns {
			a, b, c, d := corner(x, y+1), corner(x+1, y+1), corner(x+1, y), corner(x, y)
			solid.Triangles = append(solid.Triangles, geom.Triangle{a, b, c}, geom.Triangle{a, c, d})
		}
	}
	size := vector(n.Floats(e.Child("size"), 1, 1, 1))
	size.Z /= float64(brightest)
	solid.Placement = spatial.Scaling(size)
	solid.Placement.Origin = vector(n.Floats(e.Child("pos"), 0, 0, 0))
	return solid
}

func (m *Mesher) readImage(path string) (image.RGBA64Image, error) {
	file, err := m.files.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	picture, err := occupancy.DecodeImage(file.SectionReader)
	if err != nil {
		return nil, fmt.Errorf("%w (an elevation model must first be turned into a grey image, as gdal_translate can)", err)
	}
	if size := picture.Bounds().Size(); min(size.X, size.Y) < 2 {
		return nil, fmt.Errorf("it has %d by %d pixels, and needs 2 by 2", size.X, size.Y)
	}
	return picture, nil
}
