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
