package raycast

import (
	"encoding/json"
	"flag"
	"math"
	"os"
	"slices"
	"testing"

	"paddock/internal/testenv"
	"paddock/simcore/internal/format/mapload"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
)

var effort = flag.Int("effort", 1, "multiplies the number of cases in each property test")

// clutter draws loose triangles of all sizes, slivers among them, and boxes, around a point.
func (d generator) clutter(around geom.Vec3) (tris []geom.Triangle) {
	for range oneOf(d, 1, 9, 60, 300) {
		a, size := around.Add(d.offset(10)), oneOf(d, 0.1, 1, 1, 3, 20)
		b := a.Add(d.offset(size))
		tris = append(tris, geom.Triangle{vertex(a), vertex(b), vertex(b.Add(d.offset(oneOf(d, size, size, 0.01))))})
	}
	for range d.IntN(8) {
		centre, half := around.Add(d.offset(6)), geom.Vec3{X: d.between(0.1, 5), Y: d.between(0.1, 5), Z: d.between(0.1, 3)}
		tris = scene.AppendBox(tris, centre.Sub(half), centre.Add(half))
	}
	return tris
}

// place draws the middle of a map, which may be as far out as a survey's coordinates.
func (d generator) place() geom.Vec3 {
	return oneOf(d, geom.Vec3{}, geom.Vec3{}, geom.Vec3{X: -9000, Y: 4000, Z: 300}, geom.Vec3{X: 500e3, Y: 5e6})
}

func TestSliceMatchesBruteForce(t *testing.T) {
	forSeeds(t, 80, func(d generator) int {
		middle := d.place()
		tris, s := d.clutter(middle), d.level(middle.Add(d.offset(3)))
		slice := NewSlice(tris, s.At.Z)
		return s.judge(t, s.scan(t, func(sc *Scanner) { sc.Slice(slice) }), facesOf(tris))
	})
}

func TestMeshMatchesBruteForce(t *testing.T) {
	forSeeds(t, 80, func(d generator) int {
		middle := d.place()
		tris, s := d.clutter(middle), d.anyLidar(middle.Add(d.offset(3)))
		mesh := NewMesh(tris)
		return s.judge(t, s.scan(t, func(sc *Scanner) { sc.Mesh(mesh) }), facesOf(tris))
	})
}

func TestMeshMatchesBruteForceOnASlope(t *testing.T) {
	forSeeds(t, 120, func(d generator) int {
		middle := d.place()
		tris, s := d.clutter(middle), d.level(middle.Add(d.offset(3)))
		s.Roll, s.Pitch, s.OnSlope = oneOf(d, 0, math.Pi)+d.between(-0.2, 0.2), oneOf(d, 1e-4, 0.1, 1.5)*d.between(-1, 1), true
		mesh := NewMesh(tris)
		return s.judge(t, s.scan(t, func(sc *Scanner) { sc.Mesh(mesh) }), facesOf(tris))
	})
}

func TestInclinedSliceMatchesBruteForce(t *testing.T) {
	forSeeds(t, 80, func(d generator) int {
		middle := d.place()
		tris, s := d.clutter(middle), d.level(middle.Add(d.offset(3)))
		s.Roll, s.Pitch, s.OnSlope = d.between(-0.3, 0.3), d.between(-0.3, 0.3), true
		up, above := s.Frame().Z, d.between(0, 1)
		slice := NewInclinedSlice(tris, geom.Incline{At: s.At.Sub(up.Scale(above)), Slope: up.XY().Scale(-1 / up.Z)}, above)
		return s.judge(t, s.scan(t, func(sc *Scanner) { sc.InclinedSlice(slice) }), facesOf(tris))
	})
}

// On a lattice, beams go exactly through corners and along walls, floors and ceilings.
func TestBeamsThroughCornersAndAlongWalls(t *testing.T) {
	forSeeds(t, 60, func(d generator) int {
		var tris []geom.Triangle
		for range 12 {
			low := geom.Vec3{X: float64(d.IntN(11) - 6), Y: float64(d.IntN(11) - 6), Z: float64(d.IntN(3) - 2)}
			if low.X > 0 || low.Y > 0 || low.X < -2 || low.Y < -2 { // keeps the origin off the walls
				tris = scene.AppendBox(tris, low, low.Add(geom.Vec3{X: float64(d.IntN(3)), Y: float64(d.IntN(3)), Z: float64(1 + d.IntN(2))}))
			}
		}
		tris = scene.AppendBox(tris, geom.Vec3{X: -8, Y: -8, Z: -8}, geom.Vec3{X: 8, Y: 8, Z: 8})
		flat := setup{Pattern{Columns: 24, AngleStep: math.Pi / 12, Rings: 1}, Origin{Yaw: float64(d.IntN(8)) * math.Pi / 4}, 30}
		round := flat
		round.Rings, round.ElevationMin, round.ElevationStep = 5, -math.Pi/2, math.Pi/4
		slice, mesh := NewSlice(tris, 0), NewMesh(tris)
		hits := flat.judge(t, flat.scan(t, func(sc *Scanner) { sc.Slice(slice) }), facesOf(tris)) +
			round.judge(t, round.scan(t, func(sc *Scanner) { sc.Mesh(mesh) }), facesOf(tris))
		if hits != 24+5*24 {
			t.Fatalf("%d beams left a closed room", 24+5*24-hits)
		}
		return hits
	})
}

func TestKernelsAgreeFromAWallsCorner(t *testing.T) {
	forSeeds(t, 100, func(d generator) int {
		var tris []geom.Triangle
		for range 1 + d.IntN(40) {
			low := geom.Vec3{X: float64(d.IntN(9) - 4), Y: float64(d.IntN(9) - 4), Z: -1}
			tris = scene.AppendBox(tris, low, low.Add(geom.Vec3{X: oneOf(d, 0.125, 1, 3), Y: oneOf(d, 0.125, 1, 3), Z: 2}))
		}
		corner := tris[d.IntN(len(tris))][0].Vec3()
		s := d.level(geom.Vec3{X: corner.X, Y: corner.Y})
		slice, mesh := NewSlice(tris, 0), NewMesh(tris)
		ranges := s.scan(t, func(sc *Scanner) { sc.Slice(slice) })
		s.scan(t, func(sc *Scanner) {
			sc.Prism([]geom.Vec2{corner.XY(), corner.XY().Add(geom.Vec2{X: 1}), {X: 9, Y: 9}}, -1, 1)
		})
		s.At, s.Pitch, s.OnSlope = corner, 0.1, oneOf(d, false, true)
		s.scan(t, func(sc *Scanner) { sc.Mesh(mesh) })
		return len(slices.DeleteFunc(ranges, func(r float32) bool { return r != 0 }))
	})
}

// shell returns a closed, bumpy surface with a corner on every beam of even ring and column.
// The beams between them run through its upright edges, or near its others.
func (d generator) shell(s setup) (tris []geom.Triangle) {
	size := oneOf(d, 0.3, 5, 60)
	corners := make([]geom.Vertex, s.Columns*s.Rings)
	for beam := range corners {
		corners[beam] = vertex(s.At.Add(s.direction(beam).Scale(size * d.between(1, 1.3))))
	}
	for column := range s.Columns { // each pole is one point
		corners[column], corners[len(corners)-1-column] = corners[0], corners[len(corners)-1]
	}
	at := func(ring, column int) geom.Vertex { return corners[ring*s.Columns+column%s.Columns] }
	for ring := 0; ring+2 < s.Rings; ring += 2 {
		for column := 0; column < s.Columns; column += 2 {
			a, b, c, e := at(ring, column), at(ring, column+2), at(ring+2, column+2), at(ring+2, column)
			tris = append(tris, oneOf(d, geom.Triangle{a, b, c}, geom.Triangle{c, b, a}), oneOf(d, geom.Triangle{a, c, e}, geom.Triangle{a, e, c}))
		}
	}
	return tris
}

func TestNoBeamLeaksThroughSharedEdgesOrCorners(t *testing.T) {
	forSeeds(t, 30, func(d generator) int {
		s := d.anyLidar(oneOf(d, geom.Vec3{}, d.offset(2)))
		s.Columns, s.Rings, s.MaxRange = 2*(3+d.IntN(60)), 4*(1+d.IntN(10))+1, 100
		s.AngleStep, s.ElevationMin, s.ElevationStep = 2*math.Pi/float64(s.Columns), -math.Pi/2, math.Pi/float64(s.Rings-1)
		mesh := NewMesh(d.shell(s))
		ranges := s.scan(t, func(sc *Scanner) { sc.Mesh(mesh) })

		middle := s // The plane of the middle ring goes through corners and along edges.
		middle.Rings, middle.ElevationMin, middle.OnSlope = 1, 0, true
		ranges = append(ranges, middle.scan(t, func(sc *Scanner) { sc.Mesh(mesh) })...)

		s.Roll, s.Pitch = 0, 0
		slice := NewSlice(d.shell(s), s.At.Z)
		s.Rings, s.ElevationMin = 1, 0
		ranges = append(ranges, s.scan(t, func(sc *Scanner) { sc.Slice(slice) })...)
		if beam := slices.Index(ranges, inf); beam >= 0 {
			t.Fatalf("%+v: beam %d leaks", s, beam)
		}
		return len(ranges)
	})
}

// Narrow and wide leaves are drawn by different arithmetic. Here both kinds meet in corners that lie on beams.
func TestNoBeamLeaksBetweenSmallAndLargeTriangles(t *testing.T) {
	forSeeds(t, 30, func(d generator) int {
		s := d.anyLidar(oneOf(d, geom.Vec3{}, d.offset(2)))
		s.Roll, s.Pitch = oneOf(d, 0, 0, d.between(-0.02, 0.02)), 0
		s.Pattern, s.MaxRange = fullCircle(1200), 100
		s.Rings, s.ElevationMin, s.ElevationStep = 3, d.between(-1, 0.4), 0.3
		size := oneOf(d, 0.3, 5, 60)
		const near = 0.004 // rad from a ring
		corners := func(column int) (upright []geom.Vertex) {
			for ring := range s.Rings {
				for _, offset := range []float64{-near, 0, near} {
					beside := s
					beside.ElevationMin += offset
					upright = append(upright, vertex(s.At.Add(beside.direction(ring*s.Columns+column).Scale(size*d.between(1, 1.003)))))
				}
			}
			return upright
		}
		var tris []geom.Triangle
		first := corners(0)
		for column, right := 0, first; column < s.Columns; {
			left := first
			column += oneOf(d, 1, 1, 1, 1, 20)
			if column < s.Columns {
				left = corners(column)
			}
			for row := range len(left) - 1 {
				tris = append(tris, geom.Triangle{right[row], left[row], left[row+1]}, geom.Triangle{right[row], left[row+1], right[row+1]})
			}
			right = left
		}
		mesh := NewMesh(tris)
		ranges := s.scan(t, func(sc *Scanner) { sc.Mesh(mesh) })
		if beam := slices.Index(ranges, inf); beam >= 0 {
			t.Fatalf("%+v: beam %d leaks", s, beam)
		}
		return len(ranges)
	})
}

// Small, far things make narrow leaves.
func TestHeapsMatchBruteForce(t *testing.T) {
	forSeeds(t, 30, func(d generator) int {
		s := d.anyLidar(d.offset(1))
		s.Columns, s.Rings, s.MaxRange = 50, 3, 100
		s.AngleStep, s.ElevationMin, s.ElevationStep = 0.004, -0.1, 0.1
		var tris []geom.Triangle
		for range 40 {
			heap := s.At.Add(s.direction(d.IntN(s.Columns * s.Rings)).Scale(d.between(5, 30)))
			for range 16 {
				a := heap.Add(d.offset(0.05))
				b := a.Add(d.offset(0.1))
				tris = append(tris, geom.Triangle{vertex(a), vertex(b), vertex(b.Add(d.offset(oneOf(d, 0.1, 0.1, 0.001))))})
			}
		}
		mesh := NewMesh(tris)
		return s.judge(t, s.scan(t, func(sc *Scanner) { sc.Mesh(mesh) }), facesOf(tris))
	})
}

func TestWarehouseScans(t *testing.T) {
	m, err := mapload.Load(testenv.Shared(t, "maps/aws-warehouse.glb"), mapload.Options{})
	if err != nil {
		t.Fatal(err)
	}
	text, err := os.ReadFile(testenv.Shared(t, "maps/aws-warehouse.scans.json"))
	if err != nil {
		t.Fatal(err)
	}
	var scans []struct {
		X, Y, Z, Theta float64
		Ranges         []*float64
	}
	if err := json.Unmarshal(text, &scans); err != nil || len(scans) != 5 {
		t.Fatalf("read %d scans: %v", len(scans), err)
	}
	mesh := NewMesh(m.Triangles)
	for i, want := range scans {
		s := setup{fullCircle(360), Origin{At: geom.Vec3{X: want.X, Y: want.Y, Z: want.Z}, Yaw: want.Theta}, 12}
		slice := NewSlice(m.Triangles, want.Z)
		for name, add := range map[string]func(*Scanner){"slice": func(sc *Scanner) { sc.Slice(slice) }, "mesh": func(sc *Scanner) { sc.Mesh(mesh) }} {
			for beam, got := range s.scan(t, add) {
				if r := want.Ranges[beam]; (r == nil) != (got == inf) || r != nil && math.Abs(*r-float64(got)) > 0.001 {
					t.Errorf("scan %d of the %s, beam %d: got %v", i, name, beam, got)
				}
			}
		}
	}
}

func fullCircle(columns int) Pattern {
	return Pattern{Columns: columns, AngleMin: -math.Pi, AngleStep: 2 * math.Pi / float64(columns), Rings: 1}
}

func TestSliceMergesAWallIntoOneSegment(t *testing.T) {
	var tris []geom.Triangle
	at := func(i int, z float32) geom.Vertex { return geom.Vertex{float32(i) * 0.5, float32(i) * 0.25, z} }
	for _, i := range []int{3, 0, 5, 1, 4, 2, 7, 6} {
		tris = append(tris, geom.Triangle{at(i, 0), at(i+1, 0), at(i+1, 1)}, geom.Triangle{at(i, 0), at(i+1, 1), at(i, 1)})
	}
	s := NewSlice(tris, 0.3)
	if b := s.blocks[0]; len(s.blocks) != 1 || abs(b.bx[0]-b.ax[0]) != 4 || b.ax[1] != b.bx[1] {
		t.Errorf("got %v, want one segment", s.blocks)
	}
}

func TestOddMaps(t *testing.T) {
	wall := geom.Triangle{{2, -1, -1}, {2, 1, -1}, {2, 0, 1}}
	nan := float32(math.NaN())
	for name, c := range map[string]struct {
		tris []geom.Triangle
		want float32
	}{
		"empty":         {nil, inf},
		"only a point":  {make([]geom.Triangle, 20), inf},
		"many the same": {slices.Repeat([]geom.Triangle{wall}, 3000), 2},
		"not finite":    {[]geom.Triangle{{{1, nan, -1}, {1, 1, -1}, {1, 0, 1}}, {{1, -inf, -1}, {1, 1, -1}, {1, 0, 1}}, wall}, 2},
		"an outlier":    {append(slices.Repeat([]geom.Triangle{wall}, 30), geom.Triangle{{9e8, 0, -1}, {9e8, 1e3, 1}, {9e8, 0, 1}}), 2},
	} {
		s := setup{Pattern{Columns: 1, Rings: 1}, Origin{}, 10}
		slice, mesh := NewSlice(c.tris, 0), NewMesh(c.tris)
		flat, full := s.scan(t, func(sc *Scanner) { sc.Slice(slice) }), s.scan(t, func(sc *Scanner) { sc.Mesh(mesh) })
		if flat[0] != c.want || full[0] != c.want {
			t.Errorf("%s: the slice gives %v and the mesh %v, want %v", name, flat, full, c.want)
		}
	}
}
