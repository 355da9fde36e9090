package geom

import (
	"math"

	"paddock/internal/spatial"
)

// SinCos is [math.Sincos] with the same bits on every processor: see [spatial.SinCos].
func SinCos(angle float64) (sin, cos float64) { return spatial.SinCos(angle) }

var arctangentTerms = [...]float64{1.0 / 23, 1.0 / 21, 1.0 / 19, 1.0 / 17, 1.0 / 15, 1.0 / 13, 1.0 / 11, 1.0 / 9, 1.0 / 7, 1.0 / 5, 1.0 / 3, 1}

// Atan2 is [math.Atan2] for finite arguments, with the same bits on every processor.
func Atan2(y, x float64) float64 {
	if x == 0 && y == 0 {
		return 0
	}
	ax, ay := math.Abs(x), math.Abs(y)
	t := min(ax, ay) / max(ax, ay)
	// Halving the angle twice leaves t below 0.2, where the series is short.
	for range 2 {
		t /= 1 + math.Sqrt(1+Mul(t, t))
	}
	z, sum := Mul(t, t), 0.0
	for _, term := range &arctangentTerms {
		sum = term - Mul(z, sum)
	}
	angle := Mul(Mul(4, t), sum)
	if ay > ax {
		angle = math.Pi/2 - angle
	}
	if x < 0 {
		angle = math.Pi - angle
	}
	return math.Copysign(angle, y)
}

// WrapAngle returns the same direction within [-pi, pi].
func WrapAngle(angle float64) float64 {
	if -math.Pi <= angle && angle <= math.Pi {
		return angle
	}
	return wrapFar(angle)
}

// wrapFar is apart so that WrapAngle is inlined.
func wrapFar(angle float64) float64 {
	wrapped := math.Mod(angle, 2*math.Pi)
	if math.Abs(wrapped) > math.Pi {
		wrapped -= math.Copysign(2*math.Pi, wrapped)
	}
	return wrapped
}
