package floorplan

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
)

func block(x0, y0, z0, x1, y1, z1 float64) []geom.Triangle {
	return scene.AppendBox(nil, geom.Vec3{X: x0, Y: y0, Z: z0}, geom.Vec3{X: x1, Y: y1, Z: z1})
}

// fence is a wall of no thickness through the given x, y pairs.
func fence(xy ...float32) (triangles []geom.Triangle) {
	for ; len(xy) >= 4; xy = xy[2:] {
		a, b, c, d := geom.Vertex{xy[0], xy[1], 0}, geom.Vertex{xy[2], xy[3], 0}, geom.Vertex{xy[2], xy[3], 2.5}, geom.Vertex{xy[0], xy[1], 2.5}
		triangles = append(triangles, geom.Triangle{a, b, c}, geom.Triangle{a, c, d})
	}
	return triangles
}

func mapOf(t testing.TB, parts ...[]geom.Triangle) *scene.Map {
	t.Helper()
	m, err := NewMap("test", slices.Concat(parts...))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func xy(x, y float64) geom.Vec2 { return geom.Vec2{X: x, Y: y} }

var (
	ground     = block(-14, -14, -0.1, 14, 14, 0)
	closedHall = fence(0, 0, 10, 0, 10, 6, 0, 6, 0, 0)
	hallInside = box{xy(0, 0), xy(10, 6)}
)

func TestOpenSpotsAreOnTheMainFloor(t *testing.T) {
	for name, c := range map[string]struct {
		parts   [][]geom.Triangle
		within  box
		has     geom.Vec2
		notNear []geom.Vec2
	}{
		"closed building on a ground plane": {parts: [][]geom.Triangle{ground, closedHall}, within: hallInside, has: xy(5, 3)},
		"open door":                         {parts: [][]geom.Triangle{ground, fence(3, 0, 10, 0, 10, 6, 0, 6, 0, 0, 1, 0)}, within: hallInside, has: xy(5, 3)},
		"L-shaped with an open door": {
			parts:  [][]geom.Triangle{ground, fence(3, 0, 10, 0, 10, 3, 4, 3, 4, 6, 0, 6, 0, 0, 1, 0)},
			within: hallInside, has: xy(9, 1), notNear: []geom.Vec2{xy(5, 4)},
		},
		"walls with no floor":   {parts: [][]geom.Triangle{closedHall, block(1, 1, 0, 3, 3, 1)}, within: hallInside, has: xy(5, 3), notNear: []geom.Vec2{xy(2, 2)}},
		"one cube as the room":  {parts: [][]geom.Triangle{block(0, 0, 0, 10, 6, 3)}, within: hallInside, has: xy(5, 3)},
		"roofed":                {parts: [][]geom.Triangle{ground, closedHall, block(0, 0, 2.5, 10, 6, 2.6)}, within: hallInside, has: xy(5, 3)},
		"floor alone":           {parts: [][]geom.Triangle{block(0, 0, -0.1, 10, 6, 0)}, within: hallInside.grown(-0.15), has: xy(9.5, 5.5)},
		"yard with a big block": {parts: [][]geom.Triangle{ground, block(0, 0, 0, 10, 6, 4)}, within: box{xy(-14, -14), xy(14, 14)}, has: xy(-13, -13), notNear: []geom.Vec2{xy(5, 3)}},
		"gap too narrow":        {parts: [][]geom.Triangle{ground, closedHall, fence(7, 0, 7, 2.8), fence(7, 3.2, 7, 6)}, within: box{xy(0, 0), xy(7, 6)}, has: xy(5, 3)},
		"gap wide enough":       {parts: [][]geom.Triangle{ground, closedHall, fence(7, 0, 7, 2.75), fence(7, 3.25, 7, 6)}, within: hallInside, has: xy(9, 1)},
	} {
		t.Run(name, func(t *testing.T) {
			p := New(mapOf(t, c.parts...), 0.4)
			spots := p.OpenSpots(0.22)
			if !slices.Contains(spots, c.has) {
				t.Errorf("%v is not among the %d spots", c.has, len(spots))
			}
			for _, at := range spots {
				near := func(other geom.Vec2) bool { return other.Sub(at).Len() < 0.8 }
				if c.within.with(at) != c.within || slices.ContainsFunc(c.notNear, near) || distanceToEdges(p.Edges(), at) < 0.22 || p.Check(at) != nil {
					t.Fatalf("there is a spot at %v", at)
				}
			}
		})
	}
}

func TestCheckAndGridTellPlacesApart(t *testing.T) {
	m := mapOf(t, ground, closedHall, fence(7, 0, 7, 6), block(7, 0, 2.5, 10, 6, 2.6),
		block(1, 1, 0, 3, 3, 1), block(4, 1, 0, 5, 2, 0.1), block(4, 4, 0.3, 6, 5, 0.35), block(1, 4, 0, 1.6, 4.6, 5))
	p := New(m, 0.4)
	body, slice := p.Grid(0), p.SliceGrid(0, 0.2)
	for name, c := range map[string]struct {
		at          geom.Vec2
		err         error
		body, slice int8
	}{
		"open floor":           {xy(3.5, 3.5), nil, scene.Free, scene.Free},
		"a closed room":        {xy(8.5, 3), nil, scene.Free, scene.Free},
		"outside":              {xy(-0.3, 3), nil, scene.Unknown, scene.Unknown},
		"beyond the floor":     {xy(14.5, 3), ErrNoFloor, scene.Unknown, scene.Unknown},
		"in a crate":           {xy(2, 2), ErrHollow, scene.Unknown, scene.Unknown},
		"just inside a crate":  {xy(1.01, 2), ErrHollow, scene.Occupied, scene.Occupied},
		"just outside a crate": {xy(0.99, 2), nil, scene.Occupied, scene.Occupied},
		"in a pillar":          {xy(1.3, 4.3), ErrHollow, scene.Unknown, scene.Unknown},
		"on a pallet":          {xy(4.5, 1.5), ErrSolid, scene.Occupied, scene.Free},
		"under an overhang":    {xy(5, 4.5), ErrSolid, scene.Occupied, scene.Free},
	} {
		if err := p.Check(c.at); !errors.Is(err, c.err) || body.At(c.at) != c.body || slice.At(c.at) != c.slice {
			t.Errorf("%s: got %v, %d and %d; want %v, %d and %d", name, err, body.At(c.at), slice.At(c.at), c.err, c.body, c.slice)
		}
	}
}

func TestWarehouseCratesAreNoPlaceForARobot(t *testing.T) {
	p := New(sharedMap(t, "aws-warehouse.glb"), 0.4)
	for _, at := range []geom.Vec2{xy(2.8, 5.4), xy(5.5, 3.4), xy(-1.9, 1.6), xy(-0.6, 9.9), xy(-1.6, -8), xy(6.94, 0), xy(8, 0)} {
		if p.Check(at) == nil {
			t.Errorf("%v passes", at)
		}
	}
	if spots := p.OpenSpots(0.22); len(spots) < 3000 || !slices.Contains(spots, xy(0, 0)) {
		t.Errorf("%d spots, or none at the origin", len(spots))
	}
}

func TestSpotsAvoidUnknownCells(t *testing.T) {
	m := sharedMap(t, "occupancy/tb3_sandbox.yaml")
	p := New(m, 0.4)
	spots := p.OpenSpots(0.1)
	if len(spots) < 150 || slices.ContainsFunc(spots, func(at geom.Vec2) bool { return m.Grid.At(at) != scene.Free }) {
		t.Errorf("%d spots, or one off the free cells", len(spots))
	}
	if err := p.Check(xy(-8, -8)); !errors.Is(err, ErrUnknown) {
		t.Errorf("an unknown cell gives %v", err)
	}
}

func TestBuiltinHoldsAFleetAndHasTheSameBitsEverywhere(t *testing.T) {
	m := scene.Builtin()
	p := New(m, 0.4)
	spots := p.OpenSpots(0.4)
	metreApart := slices.DeleteFunc(slices.Clone(spots), func(at geom.Vec2) bool { return at != xy(float64(int(at.X)), float64(int(at.Y))) })
	if len(metreApart) < 1000 || !slices.Contains(spots, xy(0, 0)) {
		t.Errorf("room for %d robots, or none at the origin", len(metreApart))
	}
	// Recordings and benchmarks depend on this layout. Change the hash only on purpose.
	const want = "cabc501fd4169dc1"
	if got := fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, m.Triangles, p.Edges(), spots))); got != want {
		t.Errorf("the hash is %s, want %s", got, want)
	}
}

func TestVastAndDegenerateMaps(t *testing.T) {
	p := New(mapOf(t, block(-5000, -5000, -1, 5000, 5000, 0), closedHall), 0.4)
	if p.Check(xy(4000, 0)) != nil || p.Check(xy(5001, 0)) == nil || !slices.Contains(p.OpenSpots(0.22), xy(5, 3)) {
		t.Error("a hall on a vast ground plane is misread")
	}
	if p.CheckResolution(1e-4) == nil {
		t.Error("a grid of billions of cells is allowed")
	}
	for name, triangles := range map[string][]geom.Triangle{"a point": {{}}, "one wall": fence(1, -1, 1, 1)} {
		p := New(mapOf(t, triangles), 0.4)
		if len(p.OpenSpots(0.22)) == 0 || p.Check(xy(0, 0)) != nil || p.Grid(0).At(xy(0, 0)) != scene.Free {
			t.Errorf("%s leaves no room", name)
		}
	}
}

func TestGroundBeyondTheRasterIsFoundFaceByFace(t *testing.T) {
	tiles := closedHall
	tiled := func(x, y int) bool { return (x+2*y)%3 != 0 || max(x, -x, y, -y) < 5 }
	for x := -30; x < 30; x++ {
		for y := -30; y < 30; y++ {
			if tiled(x, y) {
				tiles = append(tiles, block(float64(5*x), float64(5*y), -0.1, float64(5*x+5), float64(5*y+5), 0)...)
			}
		}
	}
	m := mapOf(t, tiles)
	p := New(m, 0.4)
	for _, at := range randomPoints(m, 3000) {
		x, y := int(math.Floor(at.X/5)), int(math.Floor(at.Y/5))
		if want := min(x, y) >= -30 && max(x, y) < 30 && tiled(x, y); p.cells.cell(at) < 0 && (p.Check(at) == nil) != want {
			t.Fatalf("at %v Check gives %v", at, p.Check(at))
		}
	}
}

func TestAWalledSiteManyKilometresWideHasAnOutside(t *testing.T) {
	p := New(mapOf(t, fence(0, 0, 90_000, 0, 90_000, 90_000, 0, 90_000, 0, 0)), 0.4)
	spots := p.OpenSpots(0.22)
	if len(spots) == 0 || slices.ContainsFunc(spots, func(s geom.Vec2) bool { return !(box{xy(0, 0), xy(9e4, 9e4)}).contains(s) }) || p.enclosure == nil {
		t.Errorf("it is no building, or not all of its %d spots are inside", len(spots))
	}
}

func TestGridLeavesOutWhatNoRobotCanSee(t *testing.T) {
	plan := New(mapOf(t, block(-5, -5, -0.1, 5, 5, 0),
		block(0, 0, 0, 1, 1, 1), block(1, 0, 0, 2, 1, 1), // Two crates side by side.
		block(-3, 0, 0.3, -2, 1, 0.35), // A shelf that the lidar passes under.
		block(-3, -3, 0, -2, -2, 0.1),  // A pallet that it passes over.
	), 0.4)
	body, slice := plan.Grid(0), plan.SliceGrid(0, 0.2)
	for _, c := range []struct {
		name        string
		at          geom.Vec2
		body, slice int8
	}{
		{"a crate's outer face", xy(0, 0.5), scene.Occupied, scene.Occupied},
		{"where the crates touch", xy(1, 0.5), scene.Unknown, scene.Unknown},
		{"under the shelf", xy(-2.5, 0.5), scene.Occupied, scene.Free},
		{"on the pallet", xy(-2.5, -2.5), scene.Occupied, scene.Free},
	} {
		if b, s := body.At(c.at), slice.At(c.at); b != c.body || s != c.slice {
			t.Errorf("%s: the body's grid has %d and the slice %d, want %d and %d", c.name, b, s, c.body, c.slice)
		}
	}
}
