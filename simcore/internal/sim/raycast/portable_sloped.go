package raycast

import "math"

const (
	// leastRise keeps the cotangent of a level beam finite.
	leastRise = 1e-12
	// slopeRounding (m) widens a cylinder for the choice of its beams.
	slopeRounding = 1e-3
)

func leanPortable(w *walk) {
	for column := range w.worldCos {
		group := &w.groups[column/width]
		var d [3]float32
		for axis := range d {
			d[axis] = mul(group.cos[column%width], w.rotation[0][axis]) + mul(group.sin[column%width], w.rotation[1][axis])
		}
		outwards := sqrt(mul(d[0], d[0]) + mul(d[1], d[1]))
		sec := 1 / outwards
		w.worldCos[column], w.worldSin[column] = mul(d[0], sec), mul(d[1], sec)
		w.worldSec[column], w.worldCot[column] = sec, outwards/flip(abs(d[2])+leastRise, d[2])
	}
}

// slopedCylindersPortable takes a beam's way through a cylinder as the overlap of two stretches: within its disc, and between its ends.
func slopedCylindersPortable(w *walk) {
	for body := range w.nearCount {
		c := w.near.at(body)
		x, y, bottom, top := w.relative(0, c.X), w.relative(1, c.Y), w.relative(2, c.Bottom), w.relative(2, c.Top)
		row := func(r [2]float32) float32 { return mul(x, r[0]) + mul(y, r[1]) }
		height, rise := row(w.slope), mul(c.Radius, w.steepness)+slopeRounding
		if !(bottom-rise <= height && height <= top+rise) {
			continue
		}
		// It cuts the plane in an ellipse, which a circle of that extent holds.
		ahead, left, extent := row(w.toPlane[0]), row(w.toPlane[1]), mul(c.Radius, w.stretch)+slopeRounding
		span := float32(0.5)
		if clear2 := mul(ahead, ahead) + mul(left, left) - mul(extent, extent); !negative(clear2) {
			span = min(mul(extent, 1/(2*math.Pi))/sqrt(clear2), 0.25)
		}
		first, last := w.columnRun(azimuth(left, ahead), span)
		for i := first; i <= last; i++ {
			column := uint(w.unwrap(i))
			cos, sin := w.worldCos[column], w.worldSin[column]
			offset, along := side(x, y, cos, sin), mul(cos, x)+mul(sin, y)
			half2, a, b := mul(c.Radius, c.Radius)-mul(offset, offset), mul(w.worldCot[column], bottom), mul(w.worldCot[column], top)
			half := sqrt(abs(half2))
			if enter, leave := max(along-half, min(a, b)), min(along+half, max(a, b)); half2 >= 0 && enter > 0 && enter <= leave {
				keepNearer(&w.depth[column/width][column%width], mul(enter, w.worldSec[column]))
			}
		}
	}
}
