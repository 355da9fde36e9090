package rosconv

import (
	"math"
	"slices"
	"testing"

	simproto "paddock/proto"
)

const (
	testDescription = "image: map.pgm\nresolution: 0.5\norigin: [-1, 2, 0]\noccupied_thresh: 0.65\nfree_thresh: 0.196\n"
	testImage       = "P5\n# a comment\n2 2\n255\n\x00\xcd\xfe\xfe"
)

func TestLidCoversAConcavePolygon(t *testing.T) {
	corners, area := triangulate([]*simproto.Point{{X: 1, Y: 1}, {X: 1, Y: 2}, {Y: 2}, {}, {X: 2}, {X: 2, Y: 1}}), 0.0
	for p := range slices.Chunk(corners, 3) {
		area += math.Abs((p[1].X-p[0].X)*(p[2].Y-p[0].Y)-(p[1].Y-p[0].Y)*(p[2].X-p[0].X)) / 2
	}
	if area != 3 {
		t.Errorf("the triangles cover %v m², want 3", area)
	}
}

func FuzzDecodeMap(f *testing.F) {
	f.Add([]byte(testDescription), []byte(testImage))
	f.Add([]byte(testDescription), []byte("P5 999999 999999 255 "))
	f.Fuzz(func(t *testing.T, description, image []byte) {
		if grid, err := DecodeMap(description, image); err == nil && len(grid.Data) != int(grid.Info.Width*grid.Info.Height) {
			t.Errorf("%d cells in %+v", len(grid.Data), grid.Info)
		}
	})
}
