package raycast

import "math"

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

// noMesh stands in for one that is missing or empty, so that there is always a first triangle to look up.
var noMesh = &Mesh{blocks: make([]triangleBlock, 1), order: make([]int32, width)}

// Echoes returns one for each beam, in the order of Ranges, for a scan that identifies. The result is valid until the next call.
func (s *Scanner) Echoes() []Echo {
	w, mesh := &s.walk, s.mesh
	if mesh == nil || len(mesh.blocks) == 0 {
		mesh = noMesh
	}
	s.echoes = resized(s.echoes, len(s.beams.rings)*w.columns+width)
	// Each group may write past the end of its ring, and the first is done last to mend that.
	for group := len(w.groups) - 1; group >= 0; group-- {
		var beams [3]lanes // those of elevation 0, in the world's frame
		for axis := range beams {
			for lane := range width {
				beams[axis][lane] = mul(w.rotation[0][axis], w.groups[group].cos[lane]) + mul(w.rotation[1][axis], w.groups[group].sin[lane])
			}
		}
		for band := 0; band < len(s.beams.rings); band += bandRings {
			s.setBand(band)
			for r := range w.rings {
				w.echo((*[width]Echo)(s.echoes[(band+r)*w.columns+group*width:]), mesh, &beams, group*len(w.rings)+r, &w.rings[r])
			}
		}
	}
	return s.echoes[:len(s.echoes)-width]
}

// echo finds those of one group in one ring. Nearly each waits for another triangle's memory, so it has no branch that would keep those waits from overlapping.
func (w *walk) echo(out *[width]Echo, mesh *Mesh, beams *[3]lanes, at int, r *ring) {
	upX, upY, upZ, scale := mul(w.rotation[2][0], r.tan), mul(w.rotation[2][1], r.tan), mul(w.rotation[2][2], r.tan), 1/r.sec
	depths, hits, blocks, order, reach := &w.depth[at], &w.hits[at], mesh.blocks, mesh.order, int64(math.Float32bits(w.reach)-1)
	for lane, hit := range hits {
		// Each mask is all ones or all zeros. A depth of 0 is a miss too.
		met := uint32((int64(math.Float32bits(depths[lane])-1) - reach) >> 63)
		body := uint32(int32(hit)>>31) & met
		triangle := met &^ body
		i := hit & triangle
		normal := &blocks[i/width].normal
		dot := mul(normal[0][i%width], beams[0][lane]+upX) + mul(normal[1][i%width], beams[1][lane]+upY) + mul(normal[2][i%width], beams[2][lane]+upZ)
		out[lane] = Echo{
			Triangle: order[i]&int32(triangle) | Body&int32(body) | Miss&^int32(met),
			Cosine:   math.Float32frombits((math.Float32bits(mul(dot, scale))&triangle | hit&body) &^ bodyHit),
		}
	}
}
