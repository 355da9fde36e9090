package sensor

import (
	"math"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/packet"
	"paddock/simcore/internal/sim/rng"
	"paddock/simcore/internal/sim/site"
)

func init() {
	kinds[model.BatteryKind] = func() Spec {
		return &Battery{
			Common:   Common{model.Sensor{Name: "battery_state", Frame: "battery_link", Mount: model.Mount{Z: 0.1}, Rate: 5}},
			Capacity: 100, Voltage: 24, Charge: 1, IdlePower: 15, DrivePower: 30, TurnPower: 5,
		}
	}
}

// Battery powers a robot's drive. The world drains and charges it. A reading is its charge from 0
// to 1, its voltage, its current in amperes, which is negative while it drains, and 1 on a dock or else 0.
type Battery struct {
	Common   `json:"-" yaml:",inline"`
	Capacity float64 `json:"capacity" yaml:"capacity"` // Wh
	Voltage  float64 `json:"voltage" yaml:"voltage"`
	// Charge is what a new robot has, from 0 to 1.
	Charge float64 `json:"charge" yaml:"charge"`
	// These are in watts: at rest, more for each m/s, and more for each rad/s.
	IdlePower  float64 `json:"idle_power" yaml:"idle_power"`
	DrivePower float64 `json:"drive_power" yaml:"drive_power"`
	TurnPower  float64 `json:"turn_power" yaml:"turn_power"`

	index int
}

func (b *Battery) validate() error {
	return within(
		limit{"capacity", b.Capacity, 0.001, 1e6}, limit{"voltage", b.Voltage, 1, 1000}, limit{"charge", b.Charge, 0, 1},
		limit{"idle_power", b.IdlePower, 0, 1e6}, limit{"drive_power", b.DrivePower, 0, 1e6}, limit{"turn_power", b.TurnPower, 0, 1e6},
	)
}

func (b *Battery) mount(index int, _ *site.Site) (Sensor, error) {
	b.index = index
	return b, nil
}

// Info implements [Sensor].
func (b *Battery) Info() Info { return b.info(0) }

// Power returns the watts that flow into it at a charge, from a dock that gives that many, or with none out to wheels at that velocity.
func (b *Battery) Power(charge, dock float64, wheels geom.Twist) float64 {
	switch {
	case dock > 0 && charge < 1:
		return dock
	case dock > 0 || charge <= 0:
		return 0
	}
	return -(b.IdlePower + geom.Mul(b.DrivePower, wheels.Planar().Len()) + geom.Mul(b.TurnPower, math.Abs(wheels.Angular)))
}

// Volts returns its voltage at a charge: a tenth below the nominal one when flat, and a tenth above when full.
func (b *Battery) Volts(charge float64) float64 {
	return geom.Mul(b.Voltage, 0.9+geom.Mul(0.2, charge))
}

// Append implements [Sensor].
func (b *Battery) Append(out []byte, body *Body, noise rng.Key, _ *Caster) []byte {
	draw, _ := noise.Normals()
	volts := b.Volts(body.Charge)
	values := [4]float32{
		float32(min(max(body.Charge+geom.Mul(body.noise(b.Noise), draw), 0), 1)),
		float32(volts), float32(b.Power(body.Charge, body.DockPower, body.Wheels) / volts),
	}
	if body.DockPower > 0 {
		values[3] = 1
	}
	return packet.AppendReading(out, packet.Reading{Sensor: b.index, Time: body.Time, Values: values[:]})
}
