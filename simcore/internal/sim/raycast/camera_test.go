package raycast

import (
	"math"
	"slices"
	"testing"

	"paddock/simcore/internal/sim/geom"
)

// cameras are shared by all pictures, so that what one leaves behind would spoil the next.
var cameras = func() (all []*Camera) {
	for _, kernel := range Kernels() {
		all = append(all, &Camera{Kernel: kernel})
	}
	return all
}()

// shot is a camera in its place.
type shot struct {
	Pinhole
	Origin
	Far float64
}

func (d generator) anyCamera(at geom.Vec3) shot {
	s := shot{Origin: d.anyLidar(at).Origin, Far: oneOf(d, 3.0, 12, 100)}
	s.Width, s.Height = oneOf(d, 1, 7, 8, 65, 160, 1100), oneOf(d, 1, 9, 120, 257)
	s.FocalX = float64(s.Width) / 2 / math.Tan(d.between(0.1, 1.4))
	s.FocalY = float64(s.Height) / 2 / math.Tan(d.between(0.1, 1.4))
	return s
}

// ray returns a pixel's direction for each metre of depth.
func (s shot) ray(pixel int) geom.Vec3 {
	ray := geom.Vec3{X: 1, Y: (float64(s.Width-1)/2 - float64(pixel%s.Width)) / s.FocalX, Z: (float64(s.Height-1)/2 - float64(pixel/s.Width)) / s.FocalY}
	beam := Pattern{Columns: 1, AngleMin: math.Atan(ray.Y), ElevationMin: math.Atan2(ray.Z, math.Hypot(1, ray.Y))}
	return setup{Pattern: beam, Origin: s.Origin}.direction(0).Scale(ray.Len())
}

// take runs each kernel, with and without identifying, and requires the same bits from all.
func (s shot) take(t *testing.T, mesh *Mesh, loose []geom.Triangle) (depths []float32, hits []int32) {
	t.Helper()
	lens := NewLens(s.Pinhole)
	for _, identify := range []bool{false, true} {
		for _, c := range cameras {
			c.Begin(lens, s.Origin, s.Far, identify)
			c.Loose(loose)
			c.Mesh(mesh)
			if depths == nil {
				depths = slices.Clone(c.Depths())
			}
			if !slices.Equal(depths, c.Depths()) {
				t.Fatalf("%+v: %s gives other depths", s, c.Kernel.Name())
			}
			var own []int32
			for row := 0; identify && row < s.Height; row++ {
				own = append(own, c.Hits(row)...)
			}
			if hits == nil {
				hits = own
			}
			if !slices.Equal(hits, own) {
				t.Fatalf("%+v: %s gives other hits", s, c.Kernel.Name())
			}
		}
	}
	return depths, hits
}

func TestPicturesMatchBruteForce(t *testing.T) {
	forSeeds(t, 60, func(d generator) (seen int) {
		middle := d.place()
		fixed, loose, s := d.clutter(middle), d.clutter(middle), d.anyCamera(middle.Add(d.offset(3)))
		depths, hits := s.take(t, NewMesh(fixed), loose)
		shapes := facesOf(slices.Concat(fixed, loose))
		for pixel := 0; pixel < len(depths); pixel += len(depths)/150 + 1 {
			depth, hit := float64(depths[pixel]), int(hits[pixel])
			end := s.At.Add(s.ray(pixel).Scale(min(depth, s.Far)))
			if i := slices.IndexFunc(shapes, func(x shape) bool { return x.crossed(s.At, end, margin) }); i >= 0 {
				t.Fatalf("%+v, pixel %d: depth %v passes through %v", s, pixel, depth, shapes[i])
			}
			if math.IsInf(depth, 1) != (hit == Miss) {
				t.Fatalf("%+v, pixel %d: depth %v, but hit %d", s, pixel, depth, hit)
			}
			if hit >= FirstLoose {
				hit += len(fixed) - FirstLoose
			}
			if hit != Miss {
				if seen++; depth > s.Far+margin || shapes[hit].distance(end) > margin {
					t.Fatalf("%+v, pixel %d: triangle %d is not at depth %v", s, pixel, hit, depth)
				}
			}
		}
		return seen
	})
}

// The corners of a closed surface lie on pixels' rays, and its edges pass through others.
func TestNoPixelLeaksThroughSharedEdgesOrCorners(t *testing.T) {
	forSeeds(t, 12, func(d generator) int {
		s := d.anyCamera(d.offset(3))
		s.Width, s.Height, s.Far = 41, 31, 100
		s.FocalX, s.FocalY = d.between(15, 200), d.between(15, 200)
		// The surface is drawn for a picture that is larger by two pixels all round.
		wider, size := s, oneOf(d, 0.3, 5, 60)
		wider.Width, wider.Height = s.Width+4, s.Height+4
		corners := make([]geom.Vertex, wider.Width*wider.Height)
		for pixel := range corners {
			corners[pixel] = vertex(s.At.Add(wider.ray(pixel).Scale(size * d.between(1, 1.3))))
		}
		var tris []geom.Triangle
		for row := 0; row+2 < wider.Height; row += 2 {
			for column := 0; column+2 < wider.Width; column += 2 {
				at := row*wider.Width + column
				a, b, c, e := corners[at], corners[at+2], corners[at+2*wider.Width+2], corners[at+2*wider.Width]
				tris = append(tris, geom.Triangle{a, b, c}, oneOf(d, geom.Triangle{a, c, e}, geom.Triangle{a, e, c}))
			}
		}
		depths, _ := s.take(t, NewMesh(tris), nil)
		if pixel := slices.Index(depths, inf); pixel >= 0 {
			t.Fatalf("%+v: pixel %d leaks", s, pixel)
		}
		return len(depths)
	})
}

func TestSectorsMatchBruteForceAndNameWhatTheyMeet(t *testing.T) {
	forSeeds(t, 40, func(d generator) (hits int) {
		middle := d.place()
		tris, s := d.clutter(middle), d.anyLidar(middle.Add(d.offset(3)))
		beams, err := NewBeams(s.Pattern)
		if err != nil {
			t.Fatal(err)
		}
		first, mesh, shapes := d.IntN(s.Columns), NewMesh(tris), facesOf(tris)
		s.Columns, s.AngleMin = 1+d.IntN(s.Columns-first), s.AngleMin+float64(first)*s.AngleStep
		var ranges []float32
		var echoes []Echo
		for _, kernel := range Kernels() {
			scanner := &Scanner{Kernel: kernel, Identify: true}
			scanner.BeginSector(beams, first, s.Columns, s.Origin, s.MaxRange)
			scanner.Mesh(mesh)
			own := scanner.Echoes()
			if ranges == nil {
				ranges, echoes = scanner.Ranges(), own
			}
			if !slices.Equal(ranges, scanner.Ranges()) || !slices.Equal(echoes, own) {
				t.Fatalf("%+v: %s gives other ranges or echoes", s, kernel.Name())
			}
		}
		for beam := 0; beam < len(ranges); beam += len(ranges)/150 + 1 {
			echo, direction := echoes[beam], s.direction(beam)
			if (echo.Triangle == Miss) != (ranges[beam] == inf || ranges[beam] == 0) {
				t.Fatalf("%+v, beam %d: range %v, but %+v", s, beam, ranges[beam], echo)
			}
			if echo.Triangle == Miss {
				continue
			}
			met := shapes[echo.Triangle].(face)
			if met.distance(s.At.Add(direction.Scale(float64(ranges[beam])))) > margin || math.Abs(math.Abs(met.normal().Dot(direction))-float64(echo.Cosine)) > 1e-4 {
				t.Fatalf("%+v, beam %d: range %v does not fit %+v", s, beam, ranges[beam], echo)
			}
		}
		return s.judge(t, ranges, shapes)
	})
}

func TestOfCoincidentTrianglesEveryKernelNamesTheSame(t *testing.T) {
	forSeeds(t, 20, func(d generator) int {
		at := d.place().Add(d.offset(1))
		s, tris := d.anyLidar(at), d.clutter(at)
		mesh := NewMesh(slices.Concat(tris, tris, tris))
		beams, err := NewBeams(s.Pattern)
		if err != nil {
			t.Fatal(err)
		}
		var first []Echo
		for _, kernel := range Kernels() {
			scanner := Scanner{Kernel: kernel, Identify: true}
			scanner.Begin(beams, s.Origin, s.MaxRange)
			scanner.Mesh(mesh)
			if echoes := scanner.Echoes(); first == nil {
				first = echoes
			} else if !slices.Equal(first, echoes) {
				t.Fatalf("%s names other triangles in %+v", kernel.name, s)
			}
		}
		return len(slices.DeleteFunc(first, func(e Echo) bool { return e.Triangle == Miss }))
	})
}

func TestEchoesOfBodiesGiveTheAngle(t *testing.T) {
	beams, _ := NewBeams(Pattern{Columns: 2, AngleStep: math.Pi / 2, Rings: 1})
	s := &Scanner{Identify: true}
	s.Begin(beams, Origin{}, 10)
	s.Cylinders([]Cylinder{{X: 3, Y: 0.6, Radius: 1, Bottom: -1, Top: 1}})
	s.Prism([]geom.Vec2{{X: -1, Y: 2}, {X: 1, Y: 4}, {X: -1, Y: 4}}, -1, 1)
	for i, want := range []float64{0.8, math.Sqrt(0.5)} {
		if got := s.Echoes()[i]; got.Triangle != Body || math.Abs(float64(got.Cosine)-want) > 1e-6 {
			t.Errorf("beam %d gives %+v, want a body at a cosine of %v", i, got, want)
		}
	}
}
