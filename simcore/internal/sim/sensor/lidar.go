package sensor

import (
	"math"
	"slices"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/packet"
	"paddock/simcore/internal/sim/raycast"
	"paddock/simcore/internal/sim/rng"
	"paddock/simcore/internal/sim/site"
)

// lidar is a 2D or 3D scanner that takes a whole scan in one instant.
type lidar struct {
	spec  *model.Lidar
	index int // among the model's lidars
	rays  *Rays
	// mirrored says that it is upside down, and so is cast as a level one whose beams come in the reverse order.
	mirrored bool
}

func newLidar(spec *model.Lidar, index int, s *site.Site, exactMount bool) (*lidar, error) {
	first, step := spec.Angles()
	mount, mirrored := spec.Upright()
	if mirrored && !exactMount {
		first = -first - geom.Mul(step, float64(spec.Beams-1))
	} else {
		mount, mirrored = spec.Mount, false
	}
	rays, err := NewRays(s, mount, spec.RangeMax, raycast.Pattern{
		Columns: spec.Beams, AngleMin: first, AngleStep: step,
		Rings: spec.Rings, ElevationMin: spec.ElevationMin, ElevationStep: spec.ElevationStep(),
	})
	return &lidar{spec, index, rays, mirrored}, err
}

func (l *lidar) Info() Info {
	return Info{Name: l.spec.Name, Frame: l.spec.Frame, Rate: l.spec.Rate, Bulky: true, Rays: l.spec.Beams * l.spec.Rings}
}

func (l *lidar) Append(b []byte, body *Body, noise rng.Key, caster *Caster) []byte {
	ranges := caster.Cast(l.rays, body)
	if l.mirrored {
		slices.Reverse(ranges)
	}
	addRangeNoise(ranges, l.spec.RangeMin, l.spec.RangeMax, l.spec.Noise, noise)
	return packet.AppendScan(b, body.Time, l.index, ranges)
}

// addRangeNoise turns true ranges into readings, in place. A miss stays +Inf, a hit that
// is too near becomes -Inf, and noise never takes any other hit out of range.
func addRangeNoise(ranges []float32, rangeMin, rangeMax, deviation float64, key rng.Key) {
	least, most, sigma := float32(rangeMin), float32(rangeMax), float32(deviation)
	var bits rng.Key
	for i, distance := range ranges {
		if i%4 == 0 {
			bits = key.With(uint64(i))
		}
		noisy := distance + float32(sigma*rng.Quantile(bits))
		bits >>= 16
		switch {
		case distance > most:
			noisy = float32(math.Inf(1))
		case distance < least:
			noisy = float32(math.Inf(-1))
		case noisy > most:
			noisy = most
		case noisy < least:
			noisy = least
		}
		ranges[i] = noisy
	}
}
