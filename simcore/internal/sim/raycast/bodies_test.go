package raycast

import (
	"math"
	"testing"

	"paddock/simcore/internal/sim/geom"
)

func (d generator) crowd(around geom.Vec3) (bodies []Cylinder) {
	for range oneOf(d, 1, 7, 8, 9, 150, 700) {
		at := vertex(around.Add(d.offset(oneOf(d, 1.0, 15, 15, 15))))
		bottom := float32(around.Z + d.between(-1.5, 0.3))
		bodies = append(bodies, Cylinder{at[0], at[1], float32(oneOf(d, 0.02, 0.22, d.between(0.1, 1))), bottom, bottom + float32(d.between(0.1, 2))})
	}
	return bodies
}

func TestCylindersMatchBruteForce(t *testing.T) {
	forSeeds(t, 80, func(d generator) int {
		at := d.place().Add(d.offset(1))
		s, bodies := oneOf(d, d.level(at), d.anyLidar(at)), d.crowd(at)
		return s.judge(t, s.scan(t, func(sc *Scanner) { sc.Cylinders(bodies) }), drumsRound(at, bodies))
	})
}

type prism struct {
	corners     []geom.Vec2
	bottom, top float64
}

// star draws a prism that is seldom convex, and the triangles of its surface.
func (d generator) star(around geom.Vec3) (p prism, shapes []shape) {
	centre, n, sense := around.Add(d.offset(oneOf(d, 1.0, 8))), 3+d.IntN(9), oneOf(d, 1.0, -1)
	p.bottom, p.top = centre.Z-d.between(0.1, 2), centre.Z+d.between(0.1, 2)
	for i := range n {
		angle := sense * 2 * math.Pi * (float64(i) + d.between(0, 0.4)) / float64(n)
		p.corners = append(p.corners, geom.Pose{X: centre.X, Y: centre.Y, Theta: angle}.Apply(geom.Vec2{X: d.between(0.2, 2)}))
	}
	low := func(v geom.Vec2) geom.Vec3 { return geom.Vec3{X: v.X, Y: v.Y, Z: p.bottom} }
	high := func(v geom.Vec2) geom.Vec3 { return geom.Vec3{X: v.X, Y: v.Y, Z: p.top} }
	for i, a := range p.corners {
		b := p.corners[(i+1)%n]
		shapes = append(shapes, face{low(a), low(b), high(b)}, face{low(a), high(b), high(a)},
			face{low(centre.XY()), low(a), low(b)}, face{high(centre.XY()), high(a), high(b)})
	}
	return p, shapes
}

func TestPrismsAmongAMapMatchBruteForce(t *testing.T) {
	forSeeds(t, 60, func(d generator) int {
		at := d.place().Add(d.offset(1))
		s, tris := oneOf(d, d.level(at), d.anyLidar(at)), d.clutter(at)
		shapes, mesh := facesOf(tris), NewMesh(tris)
		var prisms []prism
		for range oneOf(d, 1, 3, 40) {
			p, surface := d.star(at)
			prisms, shapes = append(prisms, p), append(shapes, surface...)
		}
		mapAfter := d.IntN(len(prisms))
		return s.judge(t, s.scan(t, func(sc *Scanner) {
			for i, p := range prisms {
				sc.Prism(p.corners, p.bottom, p.top)
				if i == mapAfter {
					sc.Mesh(mesh)
				}
			}
		}), shapes)
	})
}

func TestCylindersMatchBruteForceOnASlope(t *testing.T) {
	forSeeds(t, 200, func(d generator) int {
		at := d.place().Add(d.offset(1))
		s, bodies := d.level(at), d.crowd(at)
		s.Roll, s.Pitch = oneOf(d, 0, math.Pi)+d.between(-0.2, 0.2), oneOf(d, 0.1, 1.1)*d.between(-1, 1)
		s.OnSlope = oneOf(d, false, true, true)
		return s.judge(t, s.scan(t, func(sc *Scanner) { sc.Cylinders(bodies) }), drumsRound(at, bodies))
	})
}

func TestCylindersMatchBruteForceInASector(t *testing.T) {
	forSeeds(t, 80, func(d generator) int {
		at := d.place().Add(d.offset(1))
		s, bodies := d.anyLidar(at), d.crowd(at)
		beams, err := NewBeams(s.Pattern)
		if err != nil {
			t.Fatal(err)
		}
		first := d.IntN(s.Columns)
		s.Columns, s.AngleMin = 1+d.IntN(s.Columns-first), s.AngleMin+float64(first)*s.AngleStep
		var scanner Scanner
		scanner.BeginSector(beams, first, s.Columns, s.Origin, s.MaxRange)
		scanner.Cylinders(bodies)
		return s.judge(t, scanner.Ranges(), drumsRound(at, bodies))
	})
}

// drumsRound leaves out the bodies that hold a point.
func drumsRound(at geom.Vec3, bodies []Cylinder) (shapes []shape) {
	for _, c := range bodies {
		if drum(c).signed(at) > 0 {
			shapes = append(shapes, drum(c))
		}
	}
	return shapes
}
