package floorplan

import (
	"math"
	"slices"
	"testing"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/raycast"
	"paddock/simcore/internal/sim/scene"
)

// lattice makes triangles whose corners are whole steps, so that they often touch, coincide and lie in line.
func lattice(corners []byte, step, offset float32) (triangles []geom.Triangle) {
	levels := [...]float32{0, 0.02, 0.2, 0.4, 2.5, -0.1, 0.1, 1}
	for ; len(corners) >= 9 && len(triangles) < 40; corners = corners[9:] {
		var t geom.Triangle
		for k := range t {
			t[k] = geom.Vertex{offset + step*float32(corners[3*k]%32), step * float32(corners[3*k+1]%32), levels[corners[3*k+2]%8]}
		}
		triangles = append(triangles, t)
	}
	return triangles
}

// FuzzPlan takes any triangles that a reader could give through all that is done with a map.
func FuzzPlan(f *testing.F) {
	room := []byte{
		0, 0, 0, 31, 0, 0, 31, 31, 0, 0, 0, 0, 31, 31, 0, 0, 31, 0,
		2, 2, 0, 20, 2, 0, 20, 2, 4, 20, 2, 0, 20, 20, 0, 20, 20, 4, 20, 20, 0, 2, 2, 0, 2, 2, 4,
		2, 2, 4, 20, 2, 4, 20, 20, 4, 25, 25, 2, 28, 25, 2, 25, 28, 3,
	}
	for size := range uint8(8) {
		f.Add(room, size)
	}
	beams, err := raycast.NewBeams(raycast.Pattern{Columns: 16, AngleStep: math.Pi / 8, Rings: 1})
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, corners []byte, size uint8) {
		m, err := NewMap("fuzz", lattice(corners, [...]float32{0.125, 0.05, 1e-6, 0.25}[size%4], [...]float32{0, 99_000}[size/4%2]))
		if err != nil || CheckWork(m) != nil {
			return
		}
		p := New(m, 0.4)
		for _, at := range randomPoints(m, 20) {
			truth := distanceToEdges(p.edges, at)
			if got, near := p.Clearance(at), p.Near(nil, at, 1); got > truth || (len(near) > 0) != (truth <= 1) {
				t.Fatalf("at %v the nearest edge is %v away, but Clearance gives %v, and Near %d edges", at, truth, got, len(near))
			}
		}
		spots, brute := p.OpenSpots(0.22), bruteOutline(m, 0.4)
		for i := 0; i < len(spots); i += 1 + len(spots)/50 {
			if gap := distanceToEdges(brute, spots[i]); gap < 0.22-1e-4 || p.Check(spots[i]) != nil {
				t.Fatalf("a robot would spawn at %v, %v from a triangle", spots[i], gap)
			}
		}
		if _, err := scene.FromGrid("grid", p.Grid(0.2), m.Floor, scene.GridWalls); err != nil {
			t.Fatalf("its export is no map: %v", err)
		}
		var scanner raycast.Scanner
		scanner.Begin(beams, raycast.Origin{At: geom.Vec3{X: m.Min.X + 1, Y: m.Min.Y + 1, Z: 0.2}}, 12)
		scanner.Slice(raycast.NewSlice(m.Triangles, 0.2))
		scanner.Mesh(raycast.NewMesh(m.Triangles))
		if slices.ContainsFunc(scanner.Ranges(), func(r float32) bool { return !(r >= 0) }) {
			t.Fatalf("a scan gives %v", scanner.Ranges())
		}
	})
}
