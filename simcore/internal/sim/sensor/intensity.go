package sensor

import (
	"paddock/simcore/internal/sim/raycast"
	"paddock/simcore/internal/sim/scene"
	"paddock/simcore/internal/sim/site"
)

func surfacesOf(s *site.Site) raycast.Surfaces {
	type key struct{}
	mesh := s.Mesh()
	return site.Derive(s, key{}, func() raycast.Surfaces {
		reflectance := make([]uint8, s.Map().SensedCount())
		fill(reflectance, reflectanceOf(&scene.Material{Colour: scene.Plain}))
		for _, coat := range s.Map().Coats {
			if coat.Material != nil {
				fill(reflectance[coat.Start:coat.End], reflectanceOf(coat.Material))
			}
		}
		return mesh.Surfaces(reflectance)
	})
}

func fill[T any](s []T, value T) {
	for i := range s {
		s[i] = value
	}
}

// reflectanceOf goes by its brightness. Even black sends a tenth back, and a texture counts as mid grey.
func reflectanceOf(m *scene.Material) uint8 {
	if m.Retroreflective {
		return raycast.Retroreflective
	}
	brightness := int(luma(m.Colour[0], m.Colour[1], m.Colour[2]))
	if m.Texture != nil {
		brightness /= 2
	}
	return uint8(10 + (raycast.MostDiffuse-10)*brightness/255)
}

// luma weighs a colour as ITU-R BT.601 does.
func luma(red, green, blue uint8) uint8 {
	return uint8((77*uint32(red) + 150*uint32(green) + 29*uint32(blue)) >> 8)
}
