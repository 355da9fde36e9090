package spatial

import "math"

// SinCosFunc returns an angle's sine and cosine. The simulation passes [SinCos]. ROS messages
// are made with [math.Sincos], whose last bit may differ, and a recording must always export
// the same bag.
type SinCosFunc func(angle float64) (sin, cos float64)

// pi/2 in two parts. The first has 33 significant bits, so multiplying it by a
// count of quarter turns below a million is exact.
const (
	halfPiHigh = 1.57079632673412561417e+00
	halfPiLow  = math.Pi/2 - halfPiHigh
)

// SinCos is [math.Sincos] with the same bits on every processor. Its error is
// below 1e-15 for angles up to a million radians.
func SinCos(angle float64) (sin, cos float64) {
	quarters := math.Floor(mul(angle, 2/math.Pi) + 0.5)
	x := angle - mul(quarters, halfPiHigh) - mul(quarters, halfPiLow)
	z := mul(x, x)

	// Taylor series, which reach float64's precision by these terms on |x| <= pi/4.
	s := mul(z, -1.0/1307674368000) + 1.0/6227020800
	s = mul(z, s) - 1.0/39916800
	s = mul(z, s) + 1.0/362880
	s = mul(z, s) - 1.0/5040
	s = mul(z, s) + 1.0/120
	s = mul(z, s) - 1.0/6
	s = x + mul(mul(x, z), s)

	c := mul(z, 1.0/20922789888000) - 1.0/87178291200
	c = mul(z, c) + 1.0/479001600
	c = mul(z, c) - 1.0/3628800
	c = mul(z, c) + 1.0/40320
	c = mul(z, c) - 1.0/720
	c = mul(z, c) + 1.0/24
	c = mul(z, c) - 0.5
	c = 1 + mul(z, c)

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
