package raycast

import "math"

// Intensities are on a Velodyne's scale: up to MostDiffuse for a surface that scatters a beam, and above that for a reflector.
const (
	MostDiffuse     = 100
	Retroreflective = 255
	ofBody          = 50
)

// bodyHit marks a beam that has met a body. The bits below it are those of the cosine of its angle to the surface's normal.
const bodyHit = 1 << 31

// normalUnit is the length of a stored normal. Its rounding changes a cosine by less than 0.007.
const normalUnit = 127

// Surfaces has what an intensity needs of each of a mesh's triangles, in four bytes, since nearly each beam
// waits for another triangle's memory. They are its normal and its reflectance. It is immutable.
type Surfaces []uint32

// Surfaces takes, for each triangle in the list that the mesh was made from, the intensity of a beam that meets it squarely.
func (m *Mesh) Surfaces(reflectance []uint8) Surfaces {
	// There is always a first, which NEON reads for a beam that needs none.
	all := largeSlice[uint32](max(len(m.order), 1))
	for i, triangle := range m.order {
		all[i] = uint32(reflectance[triangle]) << 24
		for axis := range 3 {
			all[i] |= uint32(uint8(int8(round(mul(m.blocks[i/width].normal[axis][i%width], normalUnit))))) << (8 * axis)
		}
	}
	return all
}

// Intensities writes those of a scan that identifies, and whose mesh has those surfaces. Each ring's start a stride after the last one's.
func (s *Scanner) Intensities(out []byte, stride int, surfaces Surfaces) {
	w := &s.walk
	row := len(w.groups) * width
	w.surfaces, w.intensities = surfaces, resized(w.intensities, row*min(len(s.beams.rings), bandRings))
	for band := 0; band < len(s.beams.rings); band += bandRings {
		s.setBand(band)
		s.Kernel.measure(w)
		for r := range w.rings {
			copy(out[(band+r)*stride:][:w.columns], w.intensities[r*row:])
		}
	}
}

func measurePortable(w *walk) {
	for column := range len(w.groups) * width {
		group, lane := column/width, column%width
		var level [3]float32 // the beam of elevation 0, in the world's frame
		for axis := range level {
			level[axis] = mul(w.rotation[0][axis], w.groups[group].cos[lane]) + mul(w.rotation[1][axis], w.groups[group].sin[lane])
		}
		for r := range w.rings {
			at, out := group*len(w.rings)+r, &w.intensities[r*len(w.groups)*width+column]
			switch depth, hit := w.depth[at][lane], w.hits[at][lane]; {
			case depth == 0 || depth >= w.reach:
				*out = 0
			case hit&bodyHit != 0:
				*out = intensity(ofBody, math.Float32frombits(hit&^bodyHit))
			default:
				var normal, beam [3]float32
				for axis := range normal {
					normal[axis], beam[axis] = float32(int8(w.surfaces[hit]>>(8*axis))), level[axis]+mul(w.rotation[2][axis], w.rings[r].tan)
				}
				*out = intensity(uint8(w.surfaces[hit]>>24), min(mul(abs(dot(&normal, &beam)), w.rings[r].toCosine), 1))
			}
		}
	}
}

// intensity follows Lambert's law, but for a reflector, which dims far more slowly with the angle. Only a miss gives 0.
func intensity(reflectance uint8, cosine float32) uint8 {
	if reflectance == Retroreflective {
		return MostDiffuse + 1 + uint8(mul(sqrt(cosine), Retroreflective-MostDiffuse-1))
	}
	return uint8(max(int32(mul(float32(reflectance), cosine)+0.5), 1))
}
