package rosconv

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"

	"go.yaml.in/yaml/v3"

	"paddock/msgs"
)

// The values of an OccupancyGrid's cells.
const (
	free     = 0
	occupied = 100
	unknown  = -1
)

var pgmHeader = regexp.MustCompile(`^P5(?:\s|#.*\n)+(\d{1,6})(?:\s|#.*\n)+(\d{1,6})(?:\s|#.*\n)+255\s`)

// DecodeMap reads map_server files of the one kind that the core writes: a binary PGM
// in which dark is occupied.
func DecodeMap(description, image []byte) (*msgs.OccupancyGrid, error) {
	var spec struct {
		Resolution     float32
		Origin         [3]float64
		OccupiedThresh float64 `yaml:"occupied_thresh"`
		FreeThresh     float64 `yaml:"free_thresh"`
	}
	if err := yaml.Unmarshal(description, &spec); err != nil {
		return nil, fmt.Errorf("map.yaml: %w", err)
	}
	header := pgmHeader.FindSubmatch(image)
	if header == nil {
		return nil, errors.New("map.pgm is no binary PGM with 255 levels")
	}
	width, _ := strconv.Atoi(string(header[1])) // the pattern admits only small numbers
	height, _ := strconv.Atoi(string(header[2]))
	pixels := image[len(header[0]):]
	if len(pixels) != width*height {
		return nil, fmt.Errorf("map.pgm has %d pixels, but declares %d by %d", len(pixels), width, height)
	}

	origin := msgs.Pose{Position: msgs.Point{X: spec.Origin[0], Y: spec.Origin[1]}, Orientation: Yaw(spec.Origin[2])}
	grid := &msgs.OccupancyGrid{
		Info: msgs.MapMetaData{Resolution: spec.Resolution, Width: uint32(width), Height: uint32(height), Origin: origin},
		Data: make([]int8, len(pixels)),
	}
	for i, pixel := range pixels {
		cell := &grid.Data[(height-1-i/width)*width+i%width] // an image starts at the top, a grid at the bottom
		switch darkness := 1 - float64(pixel)/255; {
		case darkness > spec.OccupiedThresh:
			*cell = occupied
		case darkness < spec.FreeThresh:
			*cell = free
		default:
			*cell = unknown
		}
	}
	return grid, nil
}
