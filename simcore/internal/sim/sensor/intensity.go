package sensor

import (
	"math"

	"paddock/simcore/internal/sim/raycast"
	"paddock/simcore/internal/sim/scene"
	"paddock/simcore/internal/sim/site"
)

// Intensities are on a Velodyne's scale: up to mostDiffuse for a surface that scatters a beam, and above that for a reflector.
const (
	mostDiffuse     = 100
	retroreflective = 255
	ofBody          = 50
)

// reflectance holds the intensity of a beam that meets something squarely, by an echo's Triangle counted from [raycast.Body].
type reflectance []uint8

func reflectanceOf(s *site.Site) reflectance {
	type key struct{}
	return site.Derive(s, key{}, func() reflectance {
		all := make(reflectance, s.Map().SensedCount()-raycast.Body)
		all[0] = ofBody
		table := all[-raycast.Body:]
		fill(table, reflectanceOfMaterial(&scene.Material{Colour: scene.Plain}))
		for _, coat := range s.Map().Coats {
			if coat.Material != nil {
				fill(table[coat.Start:coat.End], reflectanceOfMaterial(coat.Material))
			}
		}
		return all
	})
}

func fill[T any](s []T, value T) {
	for i := range s {
		s[i] = value
	}
}

// reflectanceOfMaterial goes by its brightness. Even black sends a tenth back, and a texture counts as mid grey.
func reflectanceOfMaterial(m *scene.Material) uint8 {
	if m.Retroreflective {
		return retroreflective
	}
	brightness := int(luma(m.Colour[0], m.Colour[1], m.Colour[2]))
	if m.Texture != nil {
		brightness /= 2
	}
	return uint8(10 + (mostDiffuse-10)*brightness/255)
}

// luma weighs a colour as ITU-R BT.601 does.
func luma(red, green, blue uint8) uint8 {
	return uint8((77*uint32(red) + 150*uint32(green) + 29*uint32(blue)) >> 8)
}

// measure follows Lambert's law, but for a reflector, which dims far more slowly with the angle. Only a miss gives 0.
func (r reflectance) measure(out []byte, echoes []raycast.Echo) {
	out = out[:len(echoes)]
	for i, echo := range echoes {
		if square := r[echo.Triangle-raycast.Body]; square == retroreflective {
			out[i] = mostDiffuse + 1 + uint8(float32(math.Sqrt(float64(echo.Cosine)))*(retroreflective-mostDiffuse-1))
		} else {
			out[i] = uint8(max(int32(float32(float32(square)*echo.Cosine)+0.5), min(int32(square), 1)))
		}
	}
}
