package spatial

import (
	"math"
	"math/rand/v2"
	"testing"
)

// matrix is the reference: textbook 3x3 matrices, which share no code with the package.
type matrix [3][3]float64

// about is Rodrigues' rotation matrix for a unit axis.
func about(axis [3]float64, angle float64) (m matrix) {
	x, y, z := axis[0], axis[1], axis[2]
	skew := matrix{{0, -z, y}, {z, 0, -x}, {-y, x, 0}}
	for i := range 3 {
		for j := range 3 {
			m[i][j] = (1-math.Cos(angle))*axis[i]*axis[j] + math.Sin(angle)*skew[i][j]
		}
		m[i][i] += math.Cos(angle)
	}
	return m
}

func (m matrix) apply(v Vec3) Vec3 {
	row := func(i int) float64 { return m[i][0]*v.X + m[i][1]*v.Y + m[i][2]*v.Z }
	return Vec3{row(0), row(1), row(2)}
}

func randomVec(r *rand.Rand) Vec3 { return Vec3{r.NormFloat64(), r.NormFloat64(), r.NormFloat64()} }

func randomRotation(r *rand.Rand) (Quat, matrix) {
	axis, angle := randomVec(r), 4*r.NormFloat64()
	axis = axis.Scale(1 / axis.Len())
	sin, cos := math.Sincos(angle / 2)
	return Quat{cos, sin * axis.X, sin * axis.Y, sin * axis.Z}, about([3]float64{axis.X, axis.Y, axis.Z}, angle)
}

func checkNear(t *testing.T, name string, got, want Vec3) {
	t.Helper()
	if !(got.Sub(want).Len() < 1e-11) {
		t.Fatalf("%s gives %v, want %v", name, got, want)
	}
}

func TestRollPitchAndYawAgreeWithMatrices(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	angle := func() float64 { return []float64{0, math.Pi / 2, -math.Pi, 4 * r.NormFloat64()}[min(r.IntN(8), 3)] }
	for range 2000 {
		roll, pitch, yaw, v := angle(), angle(), angle(), randomVec(r)
		aboutZ := about([3]float64{0, 0, 1}, yaw)
		want := aboutZ.apply(about([3]float64{0, 1, 0}, pitch).apply(about([3]float64{1, 0, 0}, roll).apply(v)))
		for _, sincos := range []SinCosFunc{SinCos, math.Sincos} {
			checkNear(t, "Euler", NewEuler(roll, pitch, yaw, sincos).Rotate(v), want)
			checkNear(t, "EulerQuat", EulerQuat(roll, pitch, yaw, sincos).Rotate(v), want)
			checkNear(t, "YawQuat", YawQuat(yaw, sincos).Rotate(v), aboutZ.apply(v))
		}
		frame := Identity
		frame.RotateZ(yaw)
		frame.RotateY(pitch)
		frame.RotateX(roll)
		checkNear(t, "a rotated frame", frame.Point(v), want)
	}
}

func TestQuaternionsAgreeWithMatrices(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for range 2000 {
		p, pMatrix := randomRotation(r)
		q, qMatrix := randomRotation(r)
		v, k := randomVec(r), 0.01+10*r.Float64()
		scaled := Quat{k * q[0], k * q[1], k * q[2], k * q[3]}
		transform := scaled.Transform()
		checkNear(t, "Rotate", q.Rotate(v), qMatrix.apply(v))
		checkNear(t, "Mul", p.Mul(q).Rotate(v), pMatrix.apply(qMatrix.apply(v)))
		checkNear(t, "Inverse", q.Inverse().Rotate(qMatrix.apply(v)), v)
		checkNear(t, "Unit", scaled.Unit().Rotate(v), qMatrix.apply(v))
		checkNear(t, "Transform", transform.Point(v), qMatrix.apply(v))
	}
}

func TestAQuaternionWithoutLengthRotatesNothing(t *testing.T) {
	var zero Quat
	if zero.Unit() != IdentityQuat || zero.Transform() != Identity || (Quat{math.Inf(1), 1}).Unit() != IdentityQuat {
		t.Errorf("zero gives %v and %v", zero.Unit(), zero.Transform())
	}
}

func TestTransformsAgreeWithMatrices(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	random := func() (Transform, matrix) {
		x, y, z := randomVec(r), randomVec(r), randomVec(r)
		return Transform{x, y, z, randomVec(r)}, matrix{{x.X, y.X, z.X}, {x.Y, y.Y, z.Y}, {x.Z, y.Z, z.Z}}
	}
	for range 2000 {
		outer, m := random()
		inner, n := random()
		both, v := outer.Mul(inner), randomVec(r)
		checkNear(t, "Direction", both.Direction(v), m.apply(n.apply(v)))
		checkNear(t, "Point", both.Point(v), m.apply(n.apply(v).Add(inner.Origin)).Add(outer.Origin))
		determinant := 0.0
		for i := range 3 {
			determinant += m[0][i] * (m[1][(i+1)%3]*m[2][(i+2)%3] - m[1][(i+2)%3]*m[2][(i+1)%3])
		}
		if outer.Mirrors() != (determinant < 0) {
			t.Fatalf("Mirrors is %v with a determinant of %v", outer.Mirrors(), determinant)
		}
	}
}
