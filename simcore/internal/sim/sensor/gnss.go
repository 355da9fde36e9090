package sensor

import (
	"paddock/internal/spatial"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/packet"
	"paddock/simcore/internal/sim/rng"
	"paddock/simcore/internal/sim/site"
)

func init() {
	kinds["gnss"] = func() Spec {
		return &receiver{Common: Common{model.Sensor{Name: "gps/fix", Frame: "gps_link", Mount: model.Mount{Z: 0.4}, Rate: 5, Noise: 0.1, Drift: 0.5}}}
	}
}

// receiver is one for satellite navigation, which always has a fix. A reading's doubles are the antenna's latitude and
// longitude in degrees, and its altitude. Noise and drift are in metres on each level axis, and twice that in altitude.
type receiver struct {
	Common `json:"-" yaml:",inline"`

	index int
}

func (*receiver) validate() error { return nil }

func (r *receiver) mount(index int, _ *site.Site) (Sensor, error) {
	r.index = index
	return r, nil
}

func (r *receiver) Info() Info { return r.info(0) }

func (r *receiver) Append(b []byte, body *Body, noise rng.Key, _ *Caster) []byte {
	frame := spatial.Rigid(geom.Vec3{X: body.Pose.X, Y: body.Pose.Y, Z: body.Stance.Z}, body.Stance.Roll, body.Stance.Pitch, body.Pose.Theta)
	var white, slow geom.Vec3
	white.X, white.Y = noise.Normals()
	white.Z, _ = noise.With(0).Normals()
	key := body.Key.With(rng.Wander).With(uint64(1 + r.index))
	slow.X, slow.Y = wander(key.With(0), body.Age)
	slow.Z, _ = wander(key.With(1), body.Age)
	off := white.Scale(body.noise(r.Noise)).Add(slow.Scale(r.Drift))
	off.Z += off.Z
	var fix [3]float64
	fix[0], fix[1], fix[2] = body.Datum.Locate(frame.Point(geom.Vec3{X: r.Mount.X, Y: r.Mount.Y, Z: r.Mount.Z}).Add(off))
	return packet.AppendReading(b, packet.Reading{Sensor: r.index, Time: body.Time, Doubles: fix[:]})
}
