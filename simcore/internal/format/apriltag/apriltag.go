// Package apriltag draws the tags of the family 36h11, whose codes are those that the APRIL laboratory of the
// University of Michigan published with AprilTag.
package apriltag

import (
	"bytes"
	_ "embed"
	"fmt"
	"image"
	"image/png"
	"strconv"
	"strings"
)

// codes has each tag's six rows of six cells in hexadecimal, from the top left, with a one for white.
//
//go:embed tag36h11.txt
var codes string

// Margin is how much wider an image is than the black square, by which a tag's size is given.
const Margin = 10.0 / 8

// PNG returns the image of a tag, with its white border.
func PNG(id int) ([]byte, error) {
	const cells, cellPixels = 10, 24
	all := strings.Fields(codes)
	if id < 0 || id >= len(all) {
		return nil, fmt.Errorf("the family 36h11 has the tags 0 to %d, not %d", len(all)-1, id)
	}
	code, err := strconv.ParseUint(all[id], 16, 64)
	if err != nil {
		return nil, err
	}
	picture := image.NewGray(image.Rect(0, 0, cells*cellPixels, cells*cellPixels))
	for i := range picture.Pix {
		x, y := i%picture.Stride/cellPixels, i/picture.Stride/cellPixels
		if ring := min(x, y, cells-1-x, cells-1-y); ring == 0 || ring > 1 && code>>(35-6*(y-2)-(x-2))&1 == 1 {
			picture.Pix[i] = 255
		}
	}
	var out bytes.Buffer
	err = png.Encode(&out, picture)
	return out.Bytes(), err
}
