package sensor

import (
	"math"

	"paddock/internal/spatial"
	"paddock/simcore/internal/sim/floorplan"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/packet"
	"paddock/simcore/internal/sim/raycast"
	"paddock/simcore/internal/sim/rng"
	"paddock/simcore/internal/sim/site"
)

func init() {
	kinds["range"] = func() Spec {
		return &rangeSpec{
			Common:    Common{model.Sensor{Mount: model.Mount{Z: 0.15}, Rate: 20, Noise: 0.005}},
			Radiation: "ultrasound", FieldOfView: 0.5, RangeMin: 0.02, RangeMax: 4,
		}
	}
}

// rangeSpec is a sonar or an infrared ranger: it measures the distance to the nearest
// surface in a cone round its X axis. A reading is that one value, in metres, with +Inf
// for nothing in range and -Inf for something nearer than RangeMin.
type rangeSpec struct {
	Common      `json:"-" yaml:",inline"`
	Radiation   string  `json:"radiation" yaml:"radiation"`
	FieldOfView float64 `json:"field_of_view" yaml:"field_of_view"` // rad, across the whole cone
	RangeMin    float64 `json:"range_min" yaml:"range_min"`
	RangeMax    float64 `json:"range_max" yaml:"range_max"`
}

const (
	// The cone is sampled by coneRings fans of rays, which lie coneStep (rad) apart within a fan.
	// Most obstacles are upright, and that step finds a pole of 2 cm at 4 m.
	coneRings = 9
	coneStep  = 0.005
)

func (spec *rangeSpec) validate() error {
	switch {
	case spec.Radiation != "ultrasound" && spec.Radiation != "infrared":
		return badField("radiation", "is %.40q, but must be ultrasound or infrared", spec.Radiation)
	case !(spec.FieldOfView >= 0.001 && spec.FieldOfView <= 2.1):
		return badField("field_of_view", "is %g, but must be from 0.001 to 2.1 radians, which is 120deg", spec.FieldOfView)
	case !(spec.RangeMax >= 0.01 && spec.RangeMax <= 1000):
		return badField("range_max", "is %g, but must be from 0.01 to 1000", spec.RangeMax)
	case !(spec.RangeMin >= 0 && spec.RangeMin < spec.RangeMax):
		return badField("range_min", "is %g, but must be from 0 to below range_max", spec.RangeMin)
	}
	return nil
}

type ranger struct {
	spec  *rangeSpec
	index int
	rays  *Rays
	// limits says, for each ray, from what distance on a hit does not count.
	limits []float32
}

func (spec *rangeSpec) mount(index int, s *site.Site) (Sensor, error) {
	half := geom.Mul(spec.FieldOfView, 0.5)
	side := int(math.Ceil(half / coneStep)) // the columns on each side of the middle one
	pattern := raycast.Pattern{
		Columns: 2*side + 1, AngleMin: -half, AngleStep: half / float64(side),
		Rings: coneRings, ElevationMin: -half, ElevationStep: half / (coneRings / 2),
	}
	rays, err := NewRays(s, spec.Mount, spec.RangeMax, pattern)
	if err != nil {
		return nil, err
	}
	rays.echoesOffGlass = spec.Radiation == "ultrasound"
	r := &ranger{spec: spec, index: index, rays: rays}
	for ring := range pattern.Rings {
		for column := range pattern.Columns {
			r.limits = append(r.limits, spec.limit(geom.Mul(float64(column-side), pattern.AngleStep), geom.Mul(float64(ring-coneRings/2), pattern.ElevationStep)))
		}
	}
	return r, nil
}

// limit returns the distance from which a ray's hit does not count: none outside the cone,
// and none on the floor, unless the cone's axis meets that within range. A real sonar gets no
// echo from a floor that it grazes.
func (spec *rangeSpec) limit(azimuth, elevation float64) float32 {
	const rounding = 1e-12
	sinAzimuth, cosAzimuth := geom.SinCos(azimuth)
	up, level := geom.SinCos(elevation)
	forward, left := geom.Mul(level, cosAzimuth), geom.Mul(level, sinAzimuth)
	if _, rim := geom.SinCos(geom.Mul(spec.FieldOfView, 0.5)); forward < rim-rounding {
		return 0
	}
	mount := spatial.NewEuler(spec.Mount.Roll, spec.Mount.Pitch, spec.Mount.Yaw, spatial.SinCos)
	fall := -mount.Rotate(geom.Vec3{X: forward, Y: left, Z: up}).Z // for each metre of the ray
	axisFall, _ := geom.SinCos(spec.Mount.Pitch)
	if fall > 0 && geom.Mul(axisFall, spec.RangeMax) < spec.Mount.Z {
		return float32(max(spec.Mount.Z-floorplan.MarkingHeight, geom.Mul(spec.Mount.Z, 0.5)) / fall)
	}
	return float32(math.Inf(1))
}

func (r *ranger) Info() Info { return r.spec.info(len(r.limits)) }

func (r *ranger) Append(b []byte, body *Body, noise rng.Key, caster *Caster) []byte {
	nearest := caster.nearest[:]
	nearest[0] = float32(math.Inf(1))
	for i, distance := range caster.Cast(r.rays, body) {
		if distance < nearest[0] && distance < r.limits[i] {
			nearest[0] = distance
		}
	}
	caster.Scans++
	caster.addRangeNoise(nearest, r.spec.RangeMin, r.spec.RangeMax, body.noise(r.spec.Noise), noise)
	return packet.AppendReading(b, packet.Reading{Sensor: r.index, Time: body.Time, Values: nearest})
}
