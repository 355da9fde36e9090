package scenegen

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"paddock/simcore/internal/format/mapload"
	"paddock/simcore/internal/sim/floorplan"
	"paddock/simcore/internal/sim/geom"
)

func generate(t *testing.T, kind string, count int, seed uint64) []geom.Triangle {
	t.Helper()
	tris, err := Generate(kind, count, seed)
	if err != nil || len(tris) != count {
		t.Fatalf("asked for %d triangles of %s, got %d and %v", count, kind, len(tris), err)
	}
	return tris
}

func TestEachKindSurvivesAFile(t *testing.T) {
	for _, kind := range Kinds() {
		generate(t, kind, MinTriangles, 1)
		tris := generate(t, kind, 20_001, 1)
		if !slices.Equal(tris, generate(t, kind, 20_001, 1)) || slices.Equal(tris, generate(t, kind, 20_001, 2)) {
			t.Errorf("%s does not follow its seed", kind)
		}
		path := filepath.Join(t.TempDir(), "map.glb")
		if err := os.WriteFile(path, EncodeGLB(tris), 0o600); err != nil {
			t.Fatal(err)
		}
		m, err := mapload.Load(path, mapload.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(m.Triangles, tris) || math.Abs(m.Floor) > 1e-6 {
			t.Errorf("%s came back changed, with its floor at %v", kind, m.Floor)
		}
	}
}

func TestTheDepotHasRoomForAFleet(t *testing.T) {
	m, err := floorplan.NewMap("depot", generate(t, "depot", 450_000, 1))
	if err != nil {
		t.Fatal(err)
	}
	// Spots are 0.25 m apart, so sixteen give a robot a square metre.
	if spots := len(floorplan.New(m, 0.4).OpenSpots(0.22)); spots < 2000*16 {
		t.Errorf("only %d open spots", spots)
	}
}

func TestSolidsAreClosed(t *testing.T) {
	for _, shape := range []profile{nil, drum, barrel, bucket, ball} {
		o := solid{size: geom.Vec3{X: 1, Y: 2, Z: 3}, profile: shape, tilt: 0.4, yaw: 1}
		tris, edges := o.appendTo(nil, 9), map[[2]geom.Vertex]int{}
		for _, tri := range tris {
			for i := range tri {
				edges[[2]geom.Vertex{tri[i], tri[(i+1)%3]}]++
			}
		}
		for edge, n := range edges {
			if n != 1 || edges[[2]geom.Vertex{edge[1], edge[0]}] != 1 || len(tris) != o.count(9) {
				t.Fatalf("%v has %d triangles, and is open at %v", shape, len(tris), edge)
			}
		}
	}
}

func TestBadRequestsAreRefused(t *testing.T) {
	for kind, count := range map[string]int{"castle": 1000, "depot": 99, "offices": MaxTriangles + 1} {
		if _, err := Generate(kind, count, 1); err == nil {
			t.Errorf("made %d triangles of %s", count, kind)
		}
	}
}
