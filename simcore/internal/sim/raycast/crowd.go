package raycast

import "slices"

// Cylinder is an upright, capped body, such as a robot or a person, in world coordinates.
type Cylinder struct{ X, Y, Radius, Bottom, Top float32 }

// Crowd is a list of cylinders that keeps each field in an array of its own, as kernels read them. The zero value is empty.
type Crowd struct {
	X, Y, Radius, bottom, top []float32
	arrays                    []float32
}

// Span is the part of a crowd from one place to below another.
type Span struct{ From, To int32 }

// Resize gives it that many places, with any contents.
func (c *Crowd) Resize(n int) {
	if n == len(c.X) && c.arrays != nil {
		return
	}
	// The arrays are evenly spaced, so a kernel needs only one pointer. It may read or write a whole vector from any place on.
	stride := n + 2*width
	c.arrays = slices.Grow(c.arrays[:0], 5*stride)[:5*stride]
	for i, field := range [...]*[]float32{&c.X, &c.Y, &c.Radius, &c.bottom, &c.top} {
		*field = c.arrays[i*stride:][:n:stride]
	}
}

// Set puts a cylinder in a place.
func (c *Crowd) Set(i int, body *Cylinder) {
	c.X[i], c.Y[i], c.Radius[i], c.bottom[i], c.top[i] = body.X, body.Y, body.Radius, body.Bottom, body.Top
}

func (c *Crowd) at(i int) Cylinder {
	return Cylinder{c.X[i], c.Y[i], c.Radius[i], c.bottom[i], c.top[i]}
}

// pick lists in the walk the cylinders of some spans that come within a distance of the origin.
func (s *Scanner) pick(crowd *Crowd, spans []Span, within float32, kernel func(*walk)) {
	w, most := &s.walk, 0
	for _, span := range spans {
		most += len(crowd.X[span.From:span.To])
	}
	if len(w.near.X) < most {
		w.near.Resize(2 * most)
	}
	if w.nearCount = 0; most > 0 {
		w.crowd, w.spans, w.within = crowd, spans, within
		kernel(w)
	}
}

func pickCylindersPortable(w *walk) { w.pick(false) }
func pickInSectorPortable(w *walk)  { w.pick(true) }

func (w *walk) pick(inSector bool) {
	for _, span := range w.spans {
		for i := int(span.From); i < int(span.To); i++ {
			c := w.crowd.at(i)
			x, y, farthest := w.relative(0, c.X), w.relative(1, c.Y), w.within+c.Radius
			if c.Radius > 0 && mul(x, x)+mul(y, y) < mul(farthest, farthest) &&
				!(inSector && w.outsideSector(x, y, c.Radius, w.relative(2, c.Bottom), w.relative(2, c.Top))) {
				w.near.Set(w.nearCount, &c)
				w.nearCount++
			}
		}
	}
}

// sectorRounding (m) widens a sector by more than float32's error at any range that a lidar may have.
const sectorRounding = 0.01

// outsideSector reports whether a cylinder, given relative to the origin, lies wholly beyond a side of the sector. Most do in a sweep's.
func (w *walk) outsideSector(x, y, radius, bottom, top float32) bool {
	for _, side := range &w.sectorSides {
		if mul(side[0], x)+mul(side[1], y)+radius+max(mul(side[2], bottom), mul(side[2], top)) < -sectorRounding {
			return true
		}
	}
	return false
}
