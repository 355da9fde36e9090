package worldfile

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"paddock/internal/resource"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/world"
)

func TestVersion1LoadsAlwaysMeanTheSame(t *testing.T) {
	f, err := Load("testdata/loads-v1.yaml", resource.Options{})
	if err != nil {
		t.Fatal(err)
	}
	want := []world.ThingSpec{
		{Name: "plain", Kind: world.Shelf, Body: box(1, 1, 1.8), Pose: geom.Pose{X: 1, Y: 2}, Load: world.LoadSpec{Clearance: 0.45}},
		{Name: "tall", Kind: world.Shelf, Body: box(1.4, 0.9, 2.2), Pose: geom.Pose{X: 3, Y: 2, Theta: 0.5}, Load: world.LoadSpec{Clearance: 0.5, Type: "rack", Weight: 120}},
		{Name: "euro", Kind: world.Pallet, Body: box(1.2, 0.8, 1), Pose: geom.Pose{X: 5, Y: 2}},
	}
	if diff := cmp.Diff(want, f.Setup.Things); diff != "" {
		t.Error(diff)
	}
}
