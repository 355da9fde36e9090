package geom

import "math"

// pi/2 in two parts. The first has 33 significant bits, so multiplying it by a
// count of quarter turns below a million is exact.
const (
	halfPiHigh = 1.57079632673412561417e+00
	halfPiLow  = math.Pi/2 - halfPiHigh
)

// SinCos is [math.Sincos] with the same bits on every processor. Its error is
// below 1e-15 for angles up to a million radians.
func SinCos(angle float64) (sin, cos float64) {
	quarters := math.Floor(Mul(angle, 2/math.Pi) + 0.5)
	x := angle - Mul(quarters, halfPiHigh) - Mul(quarters, halfPiLow)
	z := Mul(x, x)

	// Taylor series, which reach float64's precision by these terms on |x| <= pi/4.
	s := Mul(z, -1.0/1307674368000) + 1.0/6227020800
	s = Mul(z, s) - 1.0/39916800
	s = Mul(z, s) + 1.0/362880
	s = Mul(z, s) - 1.0/5040
	s = Mul(z, s) + 1.0/120
	s = Mul(z, s) - 1.0/6
	s = x + Mul(Mul(x, z), s)

	c := Mul(z, 1.0/20922789888000) - 1.0/87178291200
	c = Mul(z, c) + 1.0/479001600
	c = Mul(z, c) - 1.0/3628800
	c = Mul(z, c) + 1.0/40320
	c = Mul(z, c) - 1.0/720
	c = Mul(z, c) + 1.0/24
	c = Mul(z, c) - 0.5
	c = 1 + Mul(z, c)

	switch int64(quarters) & 3 {
	case 0:
		return s, c
	case 1:
		return c, -s
	case 2:
		return -s, -c
	}
	return -c, s
}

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
	for n := 23.0; n >= 1; n -= 2 {
		sum = 1/n - Mul(z, sum)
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
	wrapped := math.Mod(angle, 2*math.Pi)
	if math.Abs(wrapped) > math.Pi {
		wrapped -= math.Copysign(2*math.Pi, wrapped)
	}
	return wrapped
}
