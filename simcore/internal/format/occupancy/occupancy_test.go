package occupancy

import (
	"bytes"
	"image"
	"image/png"
	"io"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
)

func read(t *testing.T, description, picture []byte) *scene.Grid {
	t.Helper()
	d, err := ParseDescription("m.yaml", description)
	if err != nil {
		t.Fatal(err)
	}
	g, err := d.Grid(io.NewSectionReader(bytes.NewReader(picture), 0, int64(len(picture))))
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func TestCellsFollowMapServer(t *testing.T) {
	var translucent bytes.Buffer
	pixels := []byte{50, 50, 50, 254, 0, 255, 0, 255, 0, 0, 255, 255}
	if err := png.Encode(&translucent, &image.NRGBA{Pix: pixels, Stride: 12, Rect: image.Rect(0, 0, 3, 1)}); err != nil {
		t.Fatal(err)
	}
	const greys = "P2 6 1 255 0 89 90 205 206 255"
	for name, c := range map[string]struct {
		keys, image string
		want        []int8
	}{
		"trinary":              {"negate: 0, free_thresh: 0.196", greys, []int8{100, 100, -1, -1, 0, 0}},
		"205 is free at 0.25":  {"negate: no, free_thresh: 0.25", greys, []int8{100, 100, -1, 0, 0, 0}},
		"negated":              {"negate: true, free_thresh: 0.196", greys, []int8{0, -1, -1, 100, 100, 100}},
		"at a threshold":       {"negate: 1, free_thresh: 0.2", "P2 2 1 255 51 52", []int8{0, -1}},
		"scale":                {"negate: 0, free_thresh: 0.196, mode: Scale", greys, []int8{100, 100, 99, 0, 0, 0}},
		"raw":                  {"negate: 1, free_thresh: 0.196, mode: RAW", "P2 4 1 255 0 37 100 101", []int8{0, 37, 100, -1}},
		"alpha and colour":     {"negate: 0, free_thresh: 0.196", translucent.String(), []int8{-1, -1, 100}},
		"colour PPM":           {"negate: 0, free_thresh: 0.196, mode: raw", "P6 3 1 255 \xff\x00\x00\x00\x80\x00\x00\x00\xff", []int8{76, 75, 29}},
		"raw ignores alpha":    {"negate: 0, free_thresh: 0.196, mode: raw", translucent.String(), []int8{50, -1, 29}},
		"bottom row first":     {"negate: 0, free_thresh: 0.196", "P2 1 2 1 0 1", []int8{0, 100}},
		"pixels like newlines": {"negate: 0, free_thresh: 0.196, mode: raw", "P5 3 1 255\n\n #", []int8{10, 32, 35}},
	} {
		g := read(t, []byte("{image: i, resolution: 1, origin: [0, 0, 0], occupied_thresh: 0.65, other: 1, "+c.keys+"}"), []byte(c.image))
		if !slices.Equal(g.Cells, c.want) {
			t.Errorf("%s: got %v, want %v", name, g.Cells, c.want)
		}
	}
}

func TestWritingAndReadingRoundTrip(t *testing.T) {
	for _, cells := range [][]int8{{0, 100, -1, 100, 0, 0}, {0, 100, -1, 1, 50, 99}} {
		want := &scene.Grid{Width: 3, Height: 2, Resolution: 0.03, Origin: geom.Vec2{X: -7.525, Y: 1.0 / 3}, Cells: cells}
		for name, write := range map[string]func(*scene.Grid, io.Writer) error{"été: #1.pgm": WritePGM, "12": WritePNG} {
			var description, picture bytes.Buffer
			if WriteYAML(want, &description, name) != nil || write(want, &picture) != nil {
				t.Fatal("cannot write")
			}
			if diff := cmp.Diff(want, read(t, description.Bytes(), picture.Bytes())); diff != "" {
				t.Error(diff)
			}
			if d, _ := ParseDescription("m.yaml", description.Bytes()); d.Image != name {
				t.Errorf("the image %q came back as %q", name, d.Image)
			}
		}
	}
}
