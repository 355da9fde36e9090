package raycast

import (
	"math"

	"paddock/simcore/internal/sim/geom"
)

// bodyHit marks a beam that has met a body. The bits below it are those of the cosine of its angle to the surface's normal.
const bodyHit = 1 << 31

// Body is what Echoes gives in place of a triangle's index, for a beam that met a cylinder or a prism.
const Body = -2

// Echo says what a beam met, and how squarely.
type Echo struct {
	// Triangle is its index in the list that the mesh was made from, Body or Miss.
	Triangle int32
	// Cosine is that of the angle between the beam and the surface's normal.
	Cosine float32
}

// Echoes returns one for each beam of a ring, for a scan that identifies. The result is valid until the next call.
func (s *Scanner) Echoes(ring int) []Echo {
	w := &s.walk
	s.setBand(ring / bandRings * bandRings)
	s.echoes = resized(s.echoes, len(w.groups)*width)
	r, rotation := &w.rings[ring%bandRings], &w.rotation
	last, index, normal := uint32(math.MaxUint32), int32(0), [3]float32{}
	for group := range w.groups {
		at := group*len(w.rings) + ring%bandRings
		out, depth, beams := (*[width]Echo)(s.echoes[group*width:]), &w.depth[at], &w.groups[group]
		for lane, hit := range &w.hits[at] {
			switch {
			case depth[lane] >= w.reach || depth[lane] == 0:
				out[lane] = Echo{Triangle: Miss}
				continue
			case hit&bodyHit != 0:
				out[lane] = Echo{Body, math.Float32frombits(hit &^ bodyHit)}
				continue
			case hit != last:
				stored := &s.mesh.blocks[hit/width].normal
				last, index = hit, s.mesh.order[hit]
				normal = transform(rotation, &[3]float32{stored[0][hit%width], stored[1][hit%width], stored[2][hit%width]})
				normal = [3]float32{normal[0] / r.sec, normal[1] / r.sec, mul(normal[2], r.tan) / r.sec}
			}
			out[lane] = Echo{index, abs(mul(normal[0], beams.cos[lane]) + mul(normal[1], beams.sin[lane]) + normal[2])}
		}
	}
	return s.echoes[:w.columns]
}

// keepBody lowers a beam's depth to that of a body which it meets, with that direction, where the surface has that normal.
func (s *Scanner) keepBody(at, lane int, depth float32, direction, normal geom.Vec3) {
	w := &s.walk
	if lowers(&w.depth[at][lane], depth) && s.Identify {
		cosine := math.Abs(direction.Dot(normal)) / math.Sqrt(geom.Mul(direction.Dot(direction), normal.Dot(normal)))
		w.hits[at][lane] = bodyHit | math.Float32bits(float32(cosine))
	}
}
