package mapload

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"paddock/simcore/internal/sim/floorplan"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
)

func storedRoom(t testing.TB) (*scene.Map, []byte) {
	m, err := roomForms()["grey.png"].load(t)
	if err != nil {
		t.Fatal(err)
	}
	m.Floor = 0.25
	data, err := m.MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	return m, data
}

func TestStoredMapRoundTrips(t *testing.T) {
	want, data := storedRoom(t)
	got := new(scene.Map)
	if err := got.UnmarshalBinary(data); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if got.UnmarshalBinary(data[:len(data)/2]) == nil {
		t.Error("half of a stored map passes")
	}
	data[len("PMAP")] = 4
	if err := got.UnmarshalBinary(data); err == nil || !strings.Contains(err.Error(), "version 4") {
		t.Errorf("a newer version gives %v", err)
	}
}

func TestAStoredMapKeepsItsVisuals(t *testing.T) {
	for _, visuals := range [][]geom.Triangle{{}, roomMesh()[:20]} {
		m, err := floorplan.NewMap("room", roomMesh())
		if err != nil || m.SetVisuals(visuals) != nil {
			t.Fatal(err)
		}
		data, err := m.MarshalBinary()
		var got scene.Map
		if err != nil || got.UnmarshalBinary(data) != nil || !slices.Equal(got.Seen(), visuals) || !slices.Equal(got.Triangles, m.Triangles) {
			t.Errorf("%d visuals came back as %d (%v)", len(visuals), len(got.Seen()), err)
		}
	}
}
