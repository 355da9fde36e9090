package sensor

import (
	"slices"

	"paddock/simcore/internal/sim/bulk"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/packet"
	"paddock/simcore/internal/sim/raycast"
	"paddock/simcore/internal/sim/rng"
	"paddock/simcore/internal/sim/site"
)

// lidar is a 2D or 3D scanner.
type lidar struct {
	spec  *model.Lidar
	index int // among the model's lidars
	rays  *Rays
	// mirrored says that it is upside down, and so is cast as a level one whose beams come in the reverse order.
	mirrored bool
	// surfaces is nil unless it measures intensities.
	surfaces raycast.Surfaces
}

func newLidar(spec *model.Lidar, index int, s *site.Site, exactMount bool) (*lidar, error) {
	first, step := spec.Angles()
	mount, mirrored := spec.Upright()
	if mirrored && !exactMount && !spec.Sweeps() {
		first = -first - geom.Mul(step, float64(spec.Beams-1))
	} else {
		mount, mirrored = spec.Mount, false
	}
	l, pattern := &lidar{spec: spec, index: index, mirrored: mirrored}, raycast.Pattern{
		Columns: spec.Beams, AngleMin: first, AngleStep: step,
		Rings: spec.Rings, ElevationMin: spec.ElevationMin, ElevationStep: spec.ElevationStep(),
	}
	var err error
	if l.rays, err = newRays(s, mount, spec.RangeMax, pattern, spec.Intensity || s.Map().HasReflectors()); err == nil && l.rays.identify {
		l.surfaces = surfacesOf(l.rays.site)
	}
	return l, err
}

func (l *lidar) Info() Info {
	return Info{Name: l.spec.Name, Frame: l.spec.Frame, Rate: l.spec.Rate, Bulky: true, Rays: l.spec.Beams * l.spec.Rings}
}

func (l *lidar) Append(b []byte, body *Body, noise rng.Key, caster *Caster) []byte {
	var scan packet.Scan
	switch {
	case l.spec.Sweeps() && body.Sweeps != nil:
		scan = body.Sweeps[l.index].scan
	case l.surfaces == nil:
		scan = packet.Scan{Time: body.Time, Ranges: caster.Cast(l.rays, body)}
	default:
		caster.intensities = resize(caster.intensities, l.spec.Beams*l.spec.Rings)
		scan = packet.Scan{Time: body.Time, Ranges: caster.Cast(l.rays, body), Intensities: caster.intensities}
		caster.scanner.Intensities(scan.Intensities, l.spec.Beams, l.surfaces)
	}
	if scan.Time < 0 { // The sweep began before time did.
		return b
	}
	if l.mirrored {
		slices.Reverse(scan.Ranges)
		slices.Reverse(scan.Intensities)
	}
	caster.Scans++
	caster.addRangeNoise(scan.Ranges, l.spec.RangeMin, l.spec.RangeMax, body.noise(l.spec.Noise), noise)
	return packet.AppendScan(b, l.index, scan)
}

func resize[T any](s []T, length int) []T { return slices.Grow(s[:0], length)[:length] }

// addRangeNoise turns true ranges into readings, in place.
func (c *Caster) addRangeNoise(ranges []float32, rangeMin, rangeMax, deviation float64, key rng.Key) {
	for first := 0; first < len(ranges); first += bulk.MaxDraws {
		part := ranges[first:min(first+bulk.MaxDraws, len(ranges))]
		c.scanner.AddNoise(part, c.draws.Draw(key, first, len(part)), raycast.Noise{Sigma: float32(deviation), Least: float32(rangeMin), Most: float32(rangeMax)})
	}
}
