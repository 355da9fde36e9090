package occupancy

import (
	"fmt"
	"image"
	"image/png"
	"io"
	"strconv"
	"strings"

	"paddock/simcore/internal/sim/scene"

	"go.yaml.in/yaml/v3"
)

// The greys that map_saver writes, and thresholds that read them back.
const (
	occupiedGrey   = 0
	unknownGrey    = 205
	freeGrey       = 254
	occupiedThresh = 0.65
	freeThresh     = 0.196
)

// WriteYAML writes the map_server description of the grid. The image's name is
// relative to the YAML file.
func WriteYAML(g *scene.Grid, w io.Writer, imageName string) error {
	name := yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: imageName}
	if strings.ContainsAny(imageName, "\r\n") {
		name.Style = yaml.DoubleQuotedStyle
	}
	quoted, err := yaml.Marshal(&name)
	if err != nil {
		return err
	}
	mode := trinary
	if graded(g) {
		mode = raw
	}
	number := func(v float64) string { return strconv.FormatFloat(v, 'f', -1, 64) }
	_, err = fmt.Fprintf(w, "image: %smode: %s\nresolution: %s\norigin: [%s, %s, 0]\nnegate: 0\noccupied_thresh: %v\nfree_thresh: %v\n",
		quoted, mode, number(g.Resolution), number(g.Origin.X), number(g.Origin.Y), occupiedThresh, freeThresh)
	return err
}

// WritePGM writes the grid's image as a binary PGM.
func WritePGM(g *scene.Grid, w io.Writer) error {
	if _, err := fmt.Fprintf(w, "P5\n%d %d\n255\n", g.Width, g.Height); err != nil {
		return err
	}
	_, err := w.Write(toImage(g).Pix)
	return err
}

// WritePNG writes the grid's image as a grey PNG.
func WritePNG(g *scene.Grid, w io.Writer) error { return png.Encode(w, toImage(g)) }

// The modes of map_server.
const (
	trinary = "trinary"
	scale   = "scale"
	raw     = "raw"
)

// graded reports whether there are cells between free and occupied, which only the raw mode keeps.
func graded(g *scene.Grid) bool {
	for _, cell := range g.Cells {
		if cell > scene.Free && cell < scene.Occupied {
			return true
		}
	}
	return false
}

func toImage(g *scene.Grid) *image.Gray {
	var greys [256]uint8
	for value := range greys {
		greys[value] = uint8(value)
	}
	if !graded(g) {
		greys[scene.Occupied], greys[scene.Free], greys[scene.Unknown&0xff] = occupiedGrey, freeGrey, unknownGrey
	}
	picture := image.NewGray(image.Rect(0, 0, g.Width, g.Height))
	for y := range g.Height {
		row := picture.Pix[(g.Height-1-y)*g.Width:]
		for x, cell := range g.Cells[y*g.Width:][:g.Width] {
			row[x] = greys[uint8(cell)]
		}
	}
	return picture
}
