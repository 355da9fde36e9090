package floorplan

import (
	"math"
	"slices"
	"testing"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
)

func TestFloorIsTheTopOfTheLowestLargeSlab(t *testing.T) {
	walls := func(bottom, top float64) []geom.Triangle {
		return slices.Concat(block(0, 0, bottom, 10, 0.2, top), block(0, 7.8, bottom, 10, 8, top), block(0, 0, bottom, 0.2, 8, top), block(9.8, 0, bottom, 10, 8, top))
	}
	slab := block(0, 0, -0.09, 10, 8, 0.034)
	for name, c := range map[string]struct {
		parts [][]geom.Triangle
		want  float64
	}{
		"slab with markings":          {[][]geom.Triangle{slab, walls(0, 3), block(1, 1, 0.034, 9, 1.2, 0.044)}, 0.034},
		"slab alone":                  {[][]geom.Triangle{slab}, 0.034},
		"thick slab alone":            {[][]geom.Triangle{block(0, 0, -1, 40, 40, 0)}, 0},
		"thick slab with walls":       {[][]geom.Triangle{block(0, 0, -1, 10, 8, 0), walls(0, 2)}, 0},
		"thin slab":                   {[][]geom.Triangle{block(0, 0, 0, 10, 8, 0.005), walls(0, 3)}, 0.005},
		"two storeys":                 {[][]geom.Triangle{slab, walls(0, 6), block(0, 0, 3, 10, 8, 3.2)}, 0.034},
		"a pit":                       {[][]geom.Triangle{slab, walls(0, 3), block(1, 1, -2, 2, 2, -0.1)}, 0.034},
		"a low platform":              {[][]geom.Triangle{slab, walls(0, 3), block(1, 1, 0.034, 5, 5, 0.2)}, 0.034},
		"slab on a ground plane":      {[][]geom.Triangle{block(-100, -100, -1, 100, 100, -0.09), slab, walls(0, 3)}, 0.034},
		"a dock beside a hall":        {[][]geom.Triangle{block(-30, -30, -1, 30, 30, 0), walls(0, 3), block(-12, 0, 0, -4, 6, 0.5)}, 0},
		"a pallet but no floor":       {[][]geom.Triangle{fence(0, 0, 9, 6), block(1, 2, 0, 3, 4, 0.15)}, 0},
		"a scaled cube":               {[][]geom.Triangle{block(0, 0, -1, 120, 40, 1)}, 1},
		"a wide hall as one box":      {[][]geom.Triangle{block(0, 0, 0, 120, 40, 2.5)}, 0},
		"a wide hall with a low roof": {[][]geom.Triangle{block(0, 0, -0.1, 40, 40, 0), walls(0, 1.5), block(0, 0, 1.5, 40, 40, 1.6)}, 0},
		"walls alone":                 {[][]geom.Triangle{walls(1, 3)}, 1},
		"a low maze with no floor":    {[][]geom.Triangle{walls(0, 0.3)}, 0},
		"walls and a ceiling":         {[][]geom.Triangle{walls(0, 3), block(0, 0, 3, 10, 8, 3.2)}, 0},
		"one cube as the room":        {[][]geom.Triangle{block(0, 0, 0, 10, 8, 3)}, 0},
		"built-in":                    {[][]geom.Triangle{scene.Builtin().Triangles}, 0},
	} {
		m, err := NewMap(name, slices.Concat(c.parts...))
		if err != nil {
			t.Fatal(err)
		}
		if math.Abs(m.Floor-c.want) > 1e-6 {
			t.Errorf("%s: the floor is at %v, want %v", name, m.Floor, c.want)
		}
	}
}

func TestLevelsAreTheFloorsThatAPersonWouldSee(t *testing.T) {
	walls := func(bottom, top float64) []geom.Triangle {
		return slices.Concat(block(0, 0, bottom, 10, 0.2, top), block(0, 7.8, bottom, 10, 8, top), block(0, 0, bottom, 0.2, 8, top), block(9.8, 0, bottom, 10, 8, top))
	}
	slab := func(top float64) []geom.Triangle { return block(0, 0, top-0.2, 10, 8, top) }
	sheets := block(0, 0, 3, 10, 8, 3) // A floor that lies on the ceiling below.
	for name, c := range map[string]struct {
		parts [][]geom.Triangle
		want  []float64
	}{
		"a roof is none":       {[][]geom.Triangle{slab(0), walls(0, 3), slab(3.2)}, []float64{0}},
		"nor with a parapet":   {[][]geom.Triangle{slab(0), walls(0, 4), slab(3)}, []float64{0}},
		"nor is a wide shelf":  {[][]geom.Triangle{slab(0), walls(0, 6), block(1, 1, 2, 9, 2.2, 2.1), block(1, 5, 2, 9, 6.2, 2.1)}, []float64{0}},
		"two storeys":          {[][]geom.Triangle{slab(0), walls(0, 6), slab(3), slab(6)}, []float64{0, 3}},
		"with no thickness":    {[][]geom.Triangle{slab(0), walls(0, 6), sheets}, []float64{0, 3}},
		"and a small basement": {[][]geom.Triangle{slab(0), walls(0, 3), block(1, 1, -3.2, 5, 5, -3), block(0.8, 1, -3, 1, 5, -0.2), block(1, 0.8, -3, 5, 1, -0.2)}, []float64{-3, 0}},
	} {
		m := mapOf(t, c.parts...)
		if !slices.Equal(m.LevelHeights(), c.want) || m.Floor != 0 || NewTerrain(m, DefaultBody(0.4)).Level(0).Height(xy(6, 4)) != 0 {
			t.Errorf("%s: the levels are at %v, and the main one at %v", name, m.LevelHeights(), m.Floor)
		}
	}
}

func TestAShedIsNotTheBuildingOfItsYard(t *testing.T) {
	p := New(mapOf(t, block(-25, -25, -0.1, 25, 25, 0), fence(0, 0, 5, 0, 5, 3, 0, 3, 0, 0)), 0.4)
	if !slices.Contains(p.OpenSpots(0.22), xy(-20, 20)) || p.Grid(0).At(xy(-20, 20)) != scene.Free {
		t.Error("the yard does not count")
	}
}

func TestTheExportHasWallsThatTheFloorStopsShortOf(t *testing.T) {
	p := New(mapOf(t, block(0.2, 0.2, -0.1, 9.8, 5.8, 0), closedHall), 0.4)
	for name, g := range map[string]*scene.Grid{"body": p.Grid(0), "slice": p.SliceGrid(0, 0.2)} {
		if occupied, _, _ := g.Count(); occupied < 630 || occupied > 640 {
			t.Errorf("the %s has %d of the walls' 640 cells", name, occupied)
		}
	}
}

func TestAHallThatIsOutOfLevelIsAllFree(t *testing.T) {
	triangles := slices.Concat(block(0, 0, -0.1, 10, 6, 0), closedHall)
	for i := range triangles {
		for k := range triangles[i] {
			triangles[i][k][2] += triangles[i][k][0] * 0.009
		}
	}
	if occupied, free, _ := New(mapOf(t, triangles), 0.4).Grid(0).Count(); occupied > 640 || free < 197*117 {
		t.Errorf("%d cells are occupied, and %d free", occupied, free)
	}
}
