package geom

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestTrigonometryMatchesTheStandardLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100_000 {
		angle := (random.Float64() - 0.5) * 200
		sin, cos := SinCos(angle)
		if math.Abs(sin-math.Sin(angle)) > 1e-15 || math.Abs(cos-math.Cos(angle)) > 1e-15 {
			t.Fatalf("SinCos(%v) = %v, %v", angle, sin, cos)
		}
		if got, want := Atan2(3*sin, 3*cos), math.Atan2(sin, cos); math.Abs(got-want) > 2e-15 {
			t.Fatalf("Atan2 at %v = %v, want %v", angle, got, want)
		}
		if got, want := WrapAngle(angle), math.Atan2(sin, cos); math.Abs(got-want) > 1e-13 {
			t.Fatalf("WrapAngle(%v) = %v, want %v", angle, got, want)
		}
	}
}

func TestSegmentDistance(t *testing.T) {
	wall := Segment{Vec2{X: 0, Y: 0}, Vec2{X: 2, Y: 0}}
	for point, want := range map[Vec2]float64{{X: 1, Y: 3}: 3, {X: -3, Y: 4}: 5, {X: 5, Y: -4}: 5, {X: 1, Y: 0}: 0} {
		if got := wall.Distance(point); got != want {
			t.Errorf("distance to %v = %v, want %v", point, got, want)
		}
	}
	if got := (Segment{}).Distance(Vec2{X: 3, Y: 4}); got != 5 {
		t.Errorf("distance to a segment of no length = %v, want 5", got)
	}
}
