package scene

import (
	"bytes"
	"compress/flate"
	"io"
	"testing"

	"github.com/google/go-cmp/cmp"

	"paddock/simcore/internal/sim/geom"
)

func coatedBox() *Map {
	paper := &Material{Name: "paper", Colour: White, Texture: &Texture{Name: "a.png", Encoded: []byte("a file")}}
	uvs := []UV{{{0, 0}, {1, 0}, {1, 1}}, {{0, 0}, {1, 1}, {0, 1}}}
	return &Map{
		Triangles: AppendBox(nil, geom.Vec3{}, geom.Vec3{X: 1, Y: 1, Z: 1}), Panels: []geom.Triangle{{{1, 2, 3}, {4, 5, 6}, {7, 8, 0}}},
		Coats: Coats{{0, 2, paper, uvs, false, "crate"}, {4, 6, paper, uvs, true, "crate"}, {6, 9, nil, nil, false, "lid"}, {12, 13, &Material{Retroreflective: true}, nil, false, ""}},
	}
}

func TestALookIsStoredWhole(t *testing.T) {
	want := coatedBox()
	stored, err := want.MarshalLook(true)
	got := &Map{Triangles: want.Triangles}
	if err != nil || got.UnmarshalLook(stored) != nil {
		t.Fatal(err, got.UnmarshalLook(stored))
	}
	if diff := cmp.Diff(want.Coats, got.Coats) + cmp.Diff(want.Panels, got.Panels); diff != "" || got.Coats[0].Material != got.Coats[1].Material {
		t.Error(diff)
	}
	if got.UnmarshalLook(stored[:len(stored)-8]) == nil || (&Map{}).UnmarshalLook(stored) == nil {
		t.Error("a look was taken that is cut short, or is another map's")
	}
}

// The input is the plain stream, or few changes would get past the decompressor.
func FuzzUnmarshalLook(f *testing.F) {
	stored, _ := coatedBox().MarshalLook(true)
	plain, _ := io.ReadAll(flate.NewReader(bytes.NewReader(stored[1:])))
	f.Add(plain)
	f.Fuzz(func(t *testing.T, plain []byte) {
		packed := bytes.NewBuffer([]byte{lookVersion})
		compressor, _ := flate.NewWriter(packed, flate.NoCompression)
		_, _ = compressor.Write(plain)
		_ = compressor.Close()
		if m := coatedBox(); m.UnmarshalLook(packed.Bytes()) == nil {
			for _, coat := range m.Coats {
				if m.SensedTriangle(coat.End-1) == nil || m.Coats.Find(coat.Start).End != coat.End {
					t.Errorf("the coat %v cannot be found", coat)
				}
			}
		}
	})
}
