package space

import (
	"math"
	"math/rand/v2"
	"testing"

	"paddock/internal/spatial"
	"paddock/simcore/internal/sim/geom"
)

func randomVec(r *rand.Rand) geom.Vec3 {
	return geom.Vec3{X: r.NormFloat64(), Y: r.NormFloat64(), Z: r.NormFloat64()}
}

func randomPose(r *rand.Rand) Pose {
	return Pose{randomVec(r).Scale(0.3), spatial.Quat{r.NormFloat64(), r.NormFloat64(), r.NormFloat64(), r.NormFloat64()}.Unit()}
}

func TestPosesComposeAndInvert(t *testing.T) {
	if got := Yaw(90 * Degree).Rotate(geom.Vec3{X: 1}); got.Sub(geom.Vec3{Y: 1}).Len() > 1e-12 {
		t.Errorf("a quarter turn takes x to %v", got)
	}
	r := rand.New(rand.NewPCG(1, 1))
	for range 100 {
		a, b, p := randomPose(r), randomPose(r), randomVec(r)
		for name, miss := range map[string]geom.Vec3{
			"Compose":  a.Compose(b).Apply(p).Sub(a.Apply(b.Apply(p))),
			"Relative": a.Compose(a.Relative(b)).Apply(p).Sub(b.Apply(p)),
			"Along":    Along(p).Rotate(geom.Vec3{Z: 1}).Cross(p),
		} {
			if miss.Len() > 1e-12 {
				t.Fatalf("%s misses by %v", name, miss)
			}
		}
	}
}

// depth is negative outside the solid.
func depth(s Solid, point geom.Vec3) float64 {
	p := s.Local(point)
	switch s.Kind {
	case Box:
		return min(s.Size[0]-math.Abs(p.X), s.Size[1]-math.Abs(p.Y), s.Size[2]-math.Abs(p.Z))
	case Cylinder:
		return min(s.Size[0]-p.XY().Len(), s.Size[1]-math.Abs(p.Z))
	case Capsule:
		p.Z = max(math.Abs(p.Z)-s.Size[1], 0)
	}
	return s.Size[0] - p.Len()
}

func TestCrossesAgreesWithSampling(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	hits := 0
	for n := range 600 {
		solid := Solid{[]Kind{Box, Sphere, Capsule, Cylinder}[n%4], [3]float64{r.Float64(), r.Float64(), r.Float64()}, randomPose(r)}
		a, b := randomVec(r), randomVec(r)
		deepest := math.Inf(-1)
		for step := range 301 {
			deepest = max(deepest, depth(solid, a.Add(b.Sub(a).Scale(float64(step)/300))))
		}
		if deepest > 0 {
			hits++
		}
		if math.Abs(deepest) > 0.02 && solid.Crosses(a, b) != (deepest > 0) || solid.Contains(a, 0) != (depth(solid, a) >= 0) {
			t.Fatalf("%+v from %v to %v: the deepest sample is at %v", solid, a, b, deepest)
		}
	}
	if hits < 100 || hits > 500 {
		t.Errorf("%d of 600 segments hit, which tests little", hits)
	}
}
