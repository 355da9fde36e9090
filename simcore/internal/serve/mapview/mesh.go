package mapview

import (
	"encoding/binary"
	"math"
	"slices"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
)

const (
	// maxTriangles is what a laptop's built-in graphics draw smoothly, and is 14 MB.
	maxTriangles = 400_000
	// finestGrid (m) is the first spacing tried on a map that has more.
	finestGrid = 0.02
)

// Mesh returns the map's triangles as nine little-endian float32s each, with the main floor at z = 0, and x and y from the map's offset.
func Mesh(m *scene.Map) []byte {
	triangles := simplify(m.Seen(), float32(m.Floor), maxTriangles)
	encoded := make([]byte, 0, 36*len(triangles))
	for _, t := range triangles {
		for _, corner := range t {
			for _, value := range [3]float32{corner[0], corner[1], corner[2] - float32(m.Floor)} {
				encoded = binary.LittleEndian.AppendUint32(encoded, math.Float32bits(value))
			}
		}
	}
	return encoded
}

// simplify moves corners to an ever coarser grid until few enough triangles are left.
// Neighbours move together, so surfaces get no holes, as they would if triangles were just left out.
func simplify(triangles []geom.Triangle, floor float32, limit int) []geom.Triangle {
	if len(triangles) <= limit {
		return triangles
	}
	for spacing := float32(finestGrid); ; spacing *= 1.5 {
		if kept, fits := snap(triangles, floor, spacing, limit); fits {
			return kept
		}
	}
}

// snap drops the triangles that collapse or coincide, and gives up once more than limit remain.
func snap(triangles []geom.Triangle, floor, spacing float32, limit int) (kept []geom.Triangle, fits bool) {
	seen := make(map[geom.Triangle]struct{}, limit)
	anchor := geom.Vertex{2: floor} // so that the floor stays where robots stand
	for _, t := range triangles {
		for i := range t {
			for axis, from := range anchor {
				t[i][axis] = from + spacing*float32(math.Round(float64((t[i][axis]-from)/spacing)))
			}
		}
		if t[0] == t[1] || t[1] == t[2] || t[0] == t[2] {
			continue
		}
		slices.SortFunc(t[:], func(a, b geom.Vertex) int { return slices.Compare(a[:], b[:]) })
		if _, known := seen[t]; known {
			continue
		}
		if len(kept) == limit {
			return nil, false
		}
		seen[t] = struct{}{}
		kept = append(kept, t)
	}
	return kept, true
}
