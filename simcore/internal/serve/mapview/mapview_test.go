package mapview

import (
	"encoding/json"
	"math"
	"testing"

	"paddock/simcore/internal/sim/floorplan"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
)

func TestPlanShowsTheAreasOfFloorAndSolid(t *testing.T) {
	triangles := scene.AppendBox(nil, geom.Vec3{X: -5, Y: -3, Z: 0.9}, geom.Vec3{X: 5, Y: 3, Z: 1})
	triangles = scene.AppendBox(triangles, geom.Vec3{X: 1, Y: 0, Z: 1}, geom.Vec3{X: 4, Y: 2, Z: 2})
	m, err := floorplan.NewMap("crate", triangles)
	if err != nil {
		t.Fatal(err)
	}
	var plan planJSON
	if err := json.Unmarshal(Plan(m, floorplan.New(m, 0.4)), &plan); err != nil {
		t.Fatal(err)
	}
	var area [3]float64
	cells := 0
	for i := 0; i < len(plan.Runs); i += 2 {
		area[plan.Runs[i]] += float64(plan.Runs[i+1]) * plan.Resolution * plan.Resolution
		cells += plan.Runs[i+1]
	}
	if cells != plan.Width*plan.Height || math.Abs(area[solid]-6) > 0.6 || math.Abs(area[floor]-54) > 2 || len(plan.Edges) < 16 {
		t.Errorf("%d cells for %d by %d, areas %v, edges %v", cells, plan.Width, plan.Height, area, plan.Edges)
	}
}

func TestSimplifyKeepsASurfaceWhole(t *testing.T) {
	const cells, side, floorLevel = 100, 0.1, 0.123
	var triangles []geom.Triangle
	for i := range cells * cells {
		corner := func(dx, dy int) geom.Vertex {
			return geom.Vertex{float32(i%cells+dx) * side, float32(i/cells+dy) * side, floorLevel}
		}
		triangles = append(triangles, geom.Triangle{corner(0, 0), corner(1, 0), corner(1, 1)}, geom.Triangle{corner(0, 0), corner(1, 1), corner(0, 1)})
	}
	kept, area := simplify(triangles, floorLevel, 2000), 0.0
	for _, k := range kept {
		a, b, c := k[0].Vec3().XY(), k[1].Vec3().XY(), k[2].Vec3().XY()
		area += math.Abs(b.Sub(a).Cross(c.Sub(a))) / 2
		if k[0][2] != floorLevel {
			t.Fatalf("the floor moved: %v", k)
		}
	}
	if len(kept) > 2000 || math.Abs(area-100) > 5 {
		t.Errorf("%d triangles cover %g of 100 square metres", len(kept), area)
	}
}
