package sensor

import (
	"math"

	"paddock/internal/spatial"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/packet"
	"paddock/simcore/internal/sim/rng"
	"paddock/simcore/internal/sim/site"
)

func init() {
	kinds["bumper"] = func() Spec {
		return &bumper{Common: Common{model.Sensor{Mount: model.Mount{Z: 0.05}, Rate: 50}}, FieldOfView: 2 * math.Pi, Travel: 0.005}
	}
}

// bumper covers the part of the body's outline that lies within its field of view. A reading has x, y and z in its
// own frame for each place where that is pressed, and so is empty while it is free.
type bumper struct {
	Common      `json:"-" yaml:",inline"`
	FieldOfView float64 `json:"field_of_view" yaml:"field_of_view"`
	// Travel is how many metres from the body something presses it.
	Travel float64 `json:"travel" yaml:"travel"`

	index    int
	fromBody spatial.Transform
}

func (s *bumper) validate() error {
	return within(limit{"field_of_view", s.FieldOfView, 0.01, 6.284}, limit{"travel", s.Travel, 0.001, 0.5})
}

func (s *bumper) mount(index int, _ *site.Site) (Sensor, error) {
	own := s.Mount.Transform()
	s.index, s.fromBody = index, own.RigidInverse()
	return s, nil
}

func (s *bumper) Info() Info { return s.info(0) }

func (s *bumper) Append(b []byte, body *Body, noise rng.Key, caster *Caster) []byte {
	const mostContacts = 8
	var room [3 * mostContacts]float32
	values, sigma := room[:0], body.noise(s.Noise)
	sin, cos := geom.SinCos(-body.Pose.Theta)
	for i, contact := range caster.Bodies.Contacts(s.Travel) {
		at := contact.Sub(body.Pose.Position()).Rotate(sin, cos)
		p := s.fromBody.Point(geom.Vec3{X: at.X, Y: at.Y, Z: s.Mount.Z})
		if math.Abs(geom.Atan2(p.Y, p.X)) <= geom.Mul(s.FieldOfView, 0.5) && len(values) < len(room) {
			dx, dy := noise.With(uint64(i)).Normals()
			values = append(values, float32(p.X+geom.Mul(sigma, dx)), float32(p.Y+geom.Mul(sigma, dy)), float32(p.Z))
		}
	}
	return packet.AppendReading(b, packet.Reading{Sensor: s.index, Time: body.Time, Values: values})
}
