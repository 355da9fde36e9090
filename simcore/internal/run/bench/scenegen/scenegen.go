// Package scenegen makes large maps for benchmarks. The same kind, count and seed give
// the same triangles on every processor.
package scenegen

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"paddock/simcore/internal/sim/geom"
)

// Limits on the count of triangles. The least leaves room for a floor and its walls.
const (
	MinTriangles = 100
	MaxTriangles = 20_000_000
)

// The floor's size before any turning, in metres. It is centred on the origin, with its top at z = 0.
const (
	length  = 100.0
	breadth = 60.0
)

var kinds = []struct {
	name    string
	furnish func(*builder)
}{
	{"depot", depot},
	{"offices", offices},
	{"rotated", rotatedDepot},
	{"cluttered", cluttered},
}

// Kinds lists the names that Generate takes.
func Kinds() (names []string) {
	for _, kind := range kinds {
		names = append(names, kind.name)
	}
	return names
}

// Generate returns exactly count triangles. A higher count makes round things rounder;
// one that is too low for all the furniture leaves some of it out.
func Generate(kind string, count int, seed uint64) ([]geom.Triangle, error) {
	if count < MinTriangles || count > MaxTriangles {
		return nil, fmt.Errorf("a generated map has %d to %d triangles, not %d", MinTriangles, MaxTriangles, count)
	}
	for _, k := range kinds {
		if k.name == kind {
			s := &builder{random: rand.New(rand.NewPCG(seed, 0))}
			s.building()
			shell := len(s.solids)
			k.furnish(s)
			return s.triangles(count, shell), nil
		}
	}
	return nil, fmt.Errorf("no kind of map is called %q; use %s", kind, strings.Join(Kinds(), ", "))
}

// builder collects the solids of a map.
type builder struct {
	random  *rand.Rand
	solids  []solid
	heading float64 // radians by which the finished map is turned
}

func (s *builder) between(low, high float64) float64 {
	return low + geom.Mul(s.random.Float64(), high-low)
}

func (s *builder) chance(p float64) bool { return s.random.Float64() < p }

// box adds an upright box on the middle of its base.
func (s *builder) box(x, y, z, sizeX, sizeY, height float64) {
	s.solids = append(s.solids, solid{base: geom.Vec3{X: x, Y: y, Z: z}, size: geom.Vec3{X: sizeX, Y: sizeY, Z: height}})
}

// round adds an upright round thing on the middle of its base.
func (s *builder) round(shape profile, x, y, z, diameter, height float64) {
	s.box(x, y, z, diameter, diameter, height)
	s.last().profile, s.last().yaw = shape, s.between(0, 7)
}

func (s *builder) last() *solid { return &s.solids[len(s.solids)-1] }

func (s *builder) building() {
	const thickness, height = 0.25, 7.0
	s.box(0, 0, -thickness, length+2*thickness, breadth+2*thickness, thickness)
	for _, side := range []float64{-0.5, 0.5} {
		s.box(side*(length+thickness), 0, 0, thickness, breadth+2*thickness, height)
		s.box(0, side*(breadth+thickness), 0, length, thickness, height)
	}
}

// triangles spends count triangles on the solids, of which the first few must be kept.
func (s *builder) triangles(count, kept int) []geom.Triangle {
	rest := s.solids[kept:]
	s.random.Shuffle(len(rest), func(i, j int) { rest[i], rest[j] = rest[j], rest[i] })
	spare, perSide, fitting := count, 0, 0
	for _, o := range s.solids {
		if o.count(minSides) > spare {
			break
		}
		spare, perSide, fitting = spare-o.count(minSides), perSide+o.perSide(), fitting+1
	}

	tris := make([]geom.Triangle, 0, count)
	for _, o := range s.solids[:fitting] {
		extra := 0
		if o.profile != nil {
			extra = spare / perSide
			spare, perSide = spare-extra*o.perSide(), perSide-o.perSide()
		}
		tris = o.appendTo(tris, minSides+extra)
	}
	// The few that are left over become scraps of tape on the floor.
	for len(tris) < count {
		x, y := float32(s.between(1-length/2, length/2-1)), float32(s.between(1-breadth/2, breadth/2-1))
		tris = append(tris, geom.Triangle{{x, y, 0.002}, {x + 0.2, y, 0.002}, {x, y + 0.05, 0.002}})
	}

	sin, cos := geom.SinCos(s.heading)
	for i := range tris {
		for corner, v := range tris[i] {
			p := v.Vec3().XY().Rotate(sin, cos)
			tris[i][corner] = geom.Vertex{float32(p.X), float32(p.Y), v[2]}
		}
	}
	return tris
}
