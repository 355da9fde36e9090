package mapload

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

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
	data[len("PMAP")]++
	if err := got.UnmarshalBinary(data); err == nil || !strings.Contains(err.Error(), "version 2") {
		t.Errorf("a newer version gives %v", err)
	}
}
