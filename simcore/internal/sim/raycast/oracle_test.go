package raycast

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"paddock/simcore/internal/sim/geom"
)

// The oracle judges a range in float64 by trying every shape. A beam within rounding of an
// edge may rightly hit or miss, so it asks two things that hold either way: the beam ends
// on a surface, and it has passed clean through none on the way.
type shape interface {
	// distance is how far p is from the surface.
	distance(p geom.Vec3) float64
	// crossed reports whether the way from a to b goes through, with margin to spare.
	crossed(a, b geom.Vec3, margin float64) bool
}

type face [3]geom.Vec3

func facesOf(tris []geom.Triangle) (shapes []shape) {
	for _, t := range tris {
		shapes = append(shapes, face{t[0].Vec3(), t[1].Vec3(), t[2].Vec3()})
	}
	return shapes
}

func unit(v geom.Vec3) geom.Vec3 { return v.Scale(1 / v.Len()) }

func (f face) normal() geom.Vec3 { return unit(f[1].Sub(f[0]).Cross(f[2].Sub(f[0]))) }

// inset is how far inside the nearest edge p is, seen along the normal.
func (f face) inset(p geom.Vec3) float64 {
	least, normal := math.Inf(1), f.normal()
	for i, a := range f {
		least = min(least, unit(normal.Cross(f[(i+1)%3].Sub(a))).Dot(p.Sub(a)))
	}
	return least
}

func (f face) distance(p geom.Vec3) float64 {
	if f.inset(p) >= 0 {
		return math.Abs(f.normal().Dot(p.Sub(f[0])))
	}
	least := math.Inf(1)
	for i, a := range f {
		if edge := f[(i+1)%3].Sub(a); edge.Len() > 0 {
			along := min(max(p.Sub(a).Dot(edge)/edge.Dot(edge), 0), 1)
			least = min(least, p.Sub(a.Add(edge.Scale(along))).Len())
		}
	}
	return least
}

func (f face) crossed(a, b geom.Vec3, margin float64) bool {
	normal := f.normal()
	from, to := normal.Dot(a.Sub(f[0])), normal.Dot(b.Sub(f[0]))
	if !(min(from, to) < -margin && max(from, to) > margin) {
		return false
	}
	// At a grazing angle, a small shift of the plane moves the crossing a long way.
	grazing := b.Sub(a).Len() / math.Abs(from-to)
	return f.inset(a.Add(b.Sub(a).Scale(from/(from-to)))) > margin*grazing
}

type drum Cylinder

// signed is the distance to the surface, negative inside.
func (c drum) signed(p geom.Vec3) float64 {
	out := math.Hypot(p.X-float64(c.X), p.Y-float64(c.Y)) - float64(c.Radius)
	up := max(float64(c.Bottom)-p.Z, p.Z-float64(c.Top))
	return min(max(out, up), 0) + math.Hypot(max(out, 0), max(up, 0))
}

func (c drum) distance(p geom.Vec3) float64 { return math.Abs(c.signed(p)) }

// crossed searches for the deepest point of the way, as the signed distance is convex.
func (c drum) crossed(a, b geom.Vec3, margin float64) bool {
	if (geom.Segment{A: a.XY(), B: b.XY()}).Distance(geom.Vec2{X: float64(c.X), Y: float64(c.Y)}) > float64(c.Radius) {
		return false
	}
	for range 45 {
		third := b.Sub(a).Scale(1.0 / 3)
		if c.signed(a.Add(third)) < c.signed(b.Sub(third)) {
			b = b.Sub(third)
		} else {
			a = a.Add(third)
		}
	}
	return c.signed(a) < -margin
}

// setup is a lidar in its place.
type setup struct {
	Pattern
	Origin
	MaxRange float64
}

func (s setup) direction(beam int) geom.Vec3 {
	up, around := s.ElevationMin+float64(beam/s.Columns)*s.ElevationStep, s.AngleMin+float64(beam%s.Columns)*s.AngleStep
	x, y, z := math.Cos(up)*math.Cos(around), math.Cos(up)*math.Sin(around), math.Sin(up)
	rotate := func(a, b, angle float64) (float64, float64) {
		sin, cos := math.Sincos(angle)
		return a*cos - b*sin, a*sin + b*cos
	}
	y, z = rotate(y, z, s.Roll)
	z, x = rotate(z, x, s.Pitch)
	x, y = rotate(x, y, s.Yaw)
	return geom.Vec3{X: x, Y: y, Z: z}
}

// scanners are shared by all scans, so that what one leaves behind would spoil the next.
var scanners = func() (all []*Scanner) {
	for _, kernel := range Kernels() {
		all = append(all, &Scanner{Kernel: kernel})
	}
	return all
}()

// scan runs each kernel, and requires the same bits from all.
func (s setup) scan(t testing.TB, add func(*Scanner)) []float32 {
	t.Helper()
	beams, err := NewBeams(s.Pattern)
	if err != nil {
		t.Fatal(err)
	}
	var first []float32
	for _, scanner := range scanners {
		scanner.Begin(beams, s.Origin, s.MaxRange)
		add(scanner)
		ranges := scanner.Ranges()
		if len(ranges) != s.Columns*s.Rings {
			t.Fatalf("%+v gave %d ranges", s, len(ranges))
		}
		if first == nil {
			first = slices.Clone(ranges)
		}
		for beam, r := range ranges {
			if r != first[beam] {
				t.Fatalf("%+v, beam %d: %s gives %v, %s gives %v", s, beam, scanner.Kernel.Name(), r, fastest.Name(), first[beam])
			}
		}
	}
	return first
}

// margin, in metres, is what float32 can do within some tens of metres.
const margin = 5e-5

// judge holds up to a few hundred of the beams to the oracle, and returns how many of those hit.
func (s setup) judge(t *testing.T, ranges []float32, shapes []shape) (hits int) {
	t.Helper()
	for beam := 0; beam < len(ranges); beam += len(ranges)/150 + 1 {
		r := float64(ranges[beam])
		end := s.At.Add(s.direction(beam).Scale(min(r, s.MaxRange)))
		if i := slices.IndexFunc(shapes, func(x shape) bool { return x.crossed(s.At, end, margin) }); i >= 0 {
			t.Fatalf("%+v, beam %d: range %v passes through %v", s, beam, r, shapes[i])
		}
		if math.IsInf(r, 1) {
			continue
		}
		if r < 0 || r > s.MaxRange+margin || !slices.ContainsFunc(shapes, func(x shape) bool { return x.distance(end) < margin }) {
			t.Fatalf("%+v, beam %d: nothing is at range %v", s, beam, r)
		}
		hits++
	}
	return hits
}

// generator draws the cases of a property test.
type generator struct{ *rand.Rand }

// forSeeds runs a property on many cases, and requires that beams hit something in them.
func forSeeds(t *testing.T, cases int, property func(d generator) (hits int)) {
	t.Helper()
	hits := 0
	for seed := range cases * *effort {
		hits += property(generator{rand.New(rand.NewPCG(uint64(seed), 7))})
	}
	if hits < 5*cases {
		t.Errorf("only %d beams hit anything in %d cases", hits, cases)
	}
}

func (d generator) between(low, high float64) float64 { return low + d.Float64()*(high-low) }

func oneOf[T any](d generator, choices ...T) T { return choices[d.IntN(len(choices))] }

func (d generator) offset(size float64) geom.Vec3 {
	return geom.Vec3{X: d.between(-size, size), Y: d.between(-size, size), Z: d.between(-size, size) / 3}
}

// level draws a level 2D lidar: a full circle, one that repeats its first beam, or a part.
func (d generator) level(at geom.Vec3) setup {
	s := setup{Origin: Origin{At: at, Yaw: oneOf(d, 0, math.Pi/2, d.between(-7, 7))}, MaxRange: oneOf(d, 3.0, 12, 30, 100)}
	s.Columns, s.Rings = oneOf(d, 1, 2, 7, 8, 9, 360, 361, 1080, 1+d.IntN(700)), 1
	s.AngleMin = oneOf(d, -math.Pi, 0, d.between(-4, 4))
	s.AngleStep = oneOf(d, 2*math.Pi/float64(s.Columns), 2*math.Pi/float64(max(s.Columns-1, 1)), d.between(0.01, 2*math.Pi)/float64(s.Columns))
	return s
}

// anyLidar draws a lidar of any rings and mounting.
func (d generator) anyLidar(at geom.Vec3) setup {
	s := d.level(at)
	s.Rings = oneOf(d, 1, 2, 16, 32, 33, 70)
	s.ElevationMin = oneOf(d, 0, -0.26, -math.Pi/2, d.between(-1.5, 0.5))
	s.ElevationStep = oneOf(d, 1, d.between(0.05, 1)) * (math.Pi/2 - s.ElevationMin) / float64(max(s.Rings-1, 1))
	s.Roll = oneOf(d, 0, 0, math.Pi, d.between(-4, 4))
	s.Pitch = oneOf(d, 0, 0, math.Pi/2, d.between(-4, 4))
	return s
}

func vertex(v geom.Vec3) geom.Vertex { return toFloat32(v) }
