// Package occupancy reads and writes the occupancy maps of ROS's map_server, each a YAML file
// and an image, as a [scene.Grid]. A pixel gets the same cell value as in Nav2.
package occupancy

import (
	"fmt"
	"io"
	"math"
	"strings"

	"paddock/simcore/internal/format/yamlfile"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
)

// Description is the content of a map's YAML file. Other keys are ignored, as in map_server.
type Description struct {
	// Image is absolute, or relative to the YAML file.
	Image      string  `yaml:"image,required"`
	Resolution float64 `yaml:"resolution,required"`
	// Origin is x, y and yaw. The grid takes no account of the yaw, as AMCL and the costmaps do not.
	Origin         [3]float64 `yaml:"origin,required"`
	Negate         bool       `yaml:"negate,required"`
	OccupiedThresh float64    `yaml:"occupied_thresh,required"`
	FreeThresh     float64    `yaml:"free_thresh,required"`
	Mode           string     `yaml:"mode"`
}

// Cells finer than this, in metres, are below the precision of a map's triangles.
const minResolution = 1e-4

// ParseDescription reads a map's YAML file. Errors begin with the name.
func ParseDescription(name string, data []byte) (*Description, error) {
	root, err := yamlfile.Parse(name, data, yamlfile.Options{})
	if err != nil {
		return nil, err
	}
	if !root.Key("image").Exists() && root.Key("version").Exists() {
		return nil, root.Errorf("this has a version and no image, so it is not a map_server map; pass a world file with --world")
	}
	if !root.Key("image").Exists() && root.Key("levels").Exists() {
		return nil, root.Errorf("this has levels and no image, so it is not a map_server map; if it is an Open-RMF building, end its name in .building.yaml")
	}
	d := &Description{Mode: trinary}
	if err := root.Decode(d); err != nil {
		return nil, err
	}
	d.Mode = strings.ToLower(strings.TrimSpace(d.Mode))
	switch {
	case d.Image == "" || strings.Contains(d.Image, "://"):
		return nil, root.Key("image").Errorf("%.80q is not a file's name, and a URL is never fetched; put the image beside this file", d.Image)
	case d.Resolution < minResolution || d.Resolution > scene.MaxCoordinate:
		return nil, root.Key("resolution").Errorf("%v is out of range; give a cell's side in metres, such as 0.05", d.Resolution)
	case d.Mode != trinary && d.Mode != scale && d.Mode != raw:
		return nil, root.Key("mode").Errorf("%.40q is unknown; use trinary, scale or raw", d.Mode)
	case d.Mode == raw:
	case d.OccupiedThresh < 0 || d.OccupiedThresh > 1:
		return nil, root.Key("occupied_thresh").Errorf("%v is not from 0 to 1; %v is usual", d.OccupiedThresh, occupiedThresh)
	case d.FreeThresh < 0 || d.FreeThresh > d.OccupiedThresh:
		return nil, root.Key("free_thresh").Errorf("%v is not from 0 to occupied_thresh; %v is usual", d.FreeThresh, freeThresh)
	}
	return d, nil
}

// Grid reads the image that d describes.
func (d *Description) Grid(file *io.SectionReader) (*scene.Grid, error) {
	picture, err := DecodeImage(file)
	if err != nil {
		return nil, err
	}
	var values [256]int8
	for grey := range values {
		values[grey] = d.value(grey)
	}
	size := picture.Bounds().Size()
	g := &scene.Grid{
		Width: size.X, Height: size.Y, Resolution: d.Resolution,
		Origin: geom.Vec2{X: d.Origin[0], Y: d.Origin[1]}, Cells: make([]int8, size.X*size.Y),
	}
	greys, opaque := make([]uint8, size.X), make([]bool, size.X)
	for y := range size.Y {
		greyRow(picture, y, greys, opaque)
		row := g.Cells[(size.Y-1-y)*size.X:][:size.X]
		for x, grey := range greys {
			row[x] = values[grey]
			if !opaque[x] && d.Mode != raw {
				row[x] = scene.Unknown
			}
		}
	}
	return g, nil
}

// Warnings lists what the description says that has no effect.
func (d *Description) Warnings() []string {
	if d.Origin[2] == 0 {
		return nil
	}
	return []string{fmt.Sprintf("the origin's yaw of %v is ignored, as AMCL and Nav2's costmaps ignore it", d.Origin[2])}
}

// value gives the cell for a grey. It works in float32, as Nav2 does, so that greys at a threshold fall on the same side.
func (d *Description) value(grey int) int8 {
	if d.Mode == raw {
		if grey > scene.Occupied {
			return scene.Unknown
		}
		return int8(grey)
	}
	p := float32(grey) / 255
	if !d.Negate {
		p = 1 - p
	}
	occupied, free := float32(d.OccupiedThresh), float32(d.FreeThresh)
	switch {
	case p <= free:
		return scene.Free
	case p >= occupied:
		return scene.Occupied
	case d.Mode == scale:
		return int8(math.Round(float64((p - free) / (occupied - free) * scene.Occupied)))
	}
	return scene.Unknown
}
