package floorplan

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"paddock/internal/testenv"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
)

// LoadMap is set from outside the package, since mapload imports it.
var LoadMap func(path string) (*scene.Map, error)

func sharedMap(t testing.TB, name string) *scene.Map {
	t.Helper()
	m, err := LoadMap(testenv.Shared(t, "maps/"+name))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// clutter scatters leaning triangles, some upright and some flat, over a floor.
func clutter(t testing.TB, seed uint64) *scene.Map {
	random := rand.New(rand.NewPCG(seed, 0))
	triangles := block(-9, -9, -0.1, 9, 9, 0)
	for i := range 150 {
		var face geom.Triangle
		x, y := 16*random.Float32()-8, 16*random.Float32()-8
		for k := range face {
			face[k] = geom.Vertex{x + random.Float32(), y + random.Float32(), random.Float32()}
		}
		switch i % 3 {
		case 1:
			face[2][0], face[2][1] = face[0][0], face[0][1]
		case 2:
			face[1][2], face[2][2] = face[0][2], face[0][2]
		}
		triangles = append(triangles, face)
	}
	return mapOf(t, triangles)
}

func randomPoints(m *scene.Map, n int) []geom.Vec2 {
	random := rand.New(rand.NewPCG(3, 4))
	points := make([]geom.Vec2, n)
	for i := range points {
		points[i] = geom.Vec2{X: m.Min.X - 3 + random.Float64()*(m.Max.X-m.Min.X+6), Y: m.Min.Y - 3 + random.Float64()*(m.Max.Y-m.Min.Y+6)}
	}
	return points
}

func distanceToEdges(edges []geom.Segment, at geom.Vec2) float64 {
	distance := math.Inf(1)
	for _, e := range edges {
		distance = min(distance, e.Distance(at))
	}
	return distance
}

// bruteOutline cuts every triangle by Sutherland and Hodgman's method, and keeps every side.
func bruteOutline(m *scene.Map, bodyHeight float64) (sides []geom.Segment) {
	cut := func(corners []geom.Vec3, z, sign float64) (kept []geom.Vec3) {
		for i, a := range corners {
			b := corners[(i+1)%len(corners)]
			if sign*(a.Z-z) >= 0 {
				kept = append(kept, a)
			}
			if (a.Z-z)*(b.Z-z) < 0 {
				kept = append(kept, a.Add(b.Sub(a).Scale((z-a.Z)/(b.Z-a.Z))))
			}
		}
		return kept
	}
	for _, t := range m.Triangles {
		corners := cut(cut([]geom.Vec3{t[0].Vec3(), t[1].Vec3(), t[2].Vec3()}, m.Floor+MarkingHeight+stepRounding, 1), m.Floor+bodyHeight, -1)
		for i, a := range corners {
			sides = append(sides, geom.Segment{A: a.XY(), B: corners[(i+1)%len(corners)].XY()})
		}
	}
	return sides
}

func TestQueriesMatchBruteForce(t *testing.T) {
	for name, load := range map[string]func(testing.TB) *scene.Map{
		"clutter":   func(t testing.TB) *scene.Map { return clutter(t, 1) },
		"warehouse": func(t testing.TB) *scene.Map { return sharedMap(t, "aws-warehouse.glb") },
		"grid":      func(t testing.TB) *scene.Map { return sharedMap(t, "occupancy/tb3_sandbox.yaml") },
	} {
		t.Run(name, func(t *testing.T) {
			m := load(t)
			p, brute := New(m, 0.4), bruteOutline(m, 0.4)
			for i, at := range randomPoints(m, 600) {
				truth := distanceToEdges(p.edges, at)
				if got, want := distanceToEdges(p.Edges(), at), distanceToEdges(brute, at); p.Check(at) == nil && math.Abs(got-want) > 1e-4 {
					t.Fatalf("at %v the edges are %v away, and the triangles %v", at, got, want)
				}
				if got := p.Clearance(at); got > truth || got < min(truth, 2)-0.15 {
					t.Fatalf("Clearance(%v) = %v, and the truth is %v", at, got, truth)
				}
				radius := float64(i%30) / 10
				near := p.Near(nil, at, radius)
				want := slices.DeleteFunc(slices.Clone(p.edges), func(e geom.Segment) bool { return e.Distance(at) > radius })
				if len(near) != len(want) || slices.ContainsFunc(want, func(e geom.Segment) bool { return !slices.Contains(near, e) }) {
					t.Fatalf("Near(%v, %v) gave %d edges, want %d", at, radius, len(near), len(want))
				}
			}
		})
	}
}

func TestQueriesTakeAnyPointAndDoNotAllocate(t *testing.T) {
	p := New(clutter(t, 2), 0.4)
	for _, far := range []float64{1e30, math.Inf(-1), math.NaN()} {
		at := geom.Vec2{X: far, Y: 1}
		if p.Clearance(at) < 2 || len(p.Near(nil, at, 1)) > 0 || p.Check(at) == nil {
			t.Errorf("%v is not far from everything", at)
		}
	}
	buffer := p.Near(nil, geom.Vec2{}, 100)
	if len(buffer) != len(p.edges) {
		t.Errorf("a wide search found %d of %d edges", len(buffer), len(p.edges))
	}
	if n := testing.AllocsPerRun(10, func() { p.Near(buffer[:0], geom.Vec2{}, 3) }); n > 0 {
		t.Errorf("Near allocates %v times", n)
	}
}

func TestMarkingsAndHighShelvesAreNoObstacle(t *testing.T) {
	m := mapOf(t, block(-5, -5, -0.1, 5, 5, 0.034), block(-1, -1, 0.034, 1, 1, 0.044), block(2, 2, 0.5, 3, 3, 0.55))
	if edges := New(m, 0.4).Edges(); len(edges) != 0 {
		t.Errorf("a low body meets %v", edges)
	}
	if edges := New(m, 0.6).Edges(); len(edges) != 4 {
		t.Errorf("a tall body meets %v, want the shelf's four sides", edges)
	}
}

// stacks is a square warehouse of about a million triangles.
func stacks(b *testing.B, side float64) *scene.Map {
	const rows = 130
	random := rand.New(rand.NewPCG(5, 6))
	triangles := block(0, 0, -0.2, side, side, 0)
	for i := range rows * rows * 5 {
		x, y, z := (float64(i%rows)+random.Float64()/4)*side/rows, (float64(i/rows%rows)+random.Float64()/4)*side/rows, float64(i/rows/rows)*0.3
		triangles = append(triangles, block(x, y, z, x+0.4, y+0.4, z+0.3)...)
	}
	return mapOf(b, triangles)
}

func BenchmarkNew(b *testing.B) {
	for name, side := range map[string]float64{"150m": 150, "1km": 1000} {
		b.Run(name, func(b *testing.B) {
			m := stacks(b, side)
			b.ReportAllocs()
			for b.Loop() {
				New(m, 0.4)
			}
		})
	}
}

func BenchmarkQueries(b *testing.B) {
	m := scene.Builtin()
	p, points := New(m, 0.4), randomPoints(m, 512)
	b.Run("Clearance", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			p.Clearance(points[i%512])
		}
	})
	b.Run("Near", func(b *testing.B) {
		var near []geom.Segment
		for i := 0; b.Loop(); i++ {
			near = p.Near(near[:0], points[i%512], 0.3)
		}
	})
}
