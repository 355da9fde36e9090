package sensor

import (
	"paddock/simcore/internal/sim/bulk"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/packet"
	"paddock/simcore/internal/sim/rng"
)

// odometer reports the pose that the encoders have counted, and the true one to those who ask.
type odometer struct{ spec *model.Odometry }

func (o odometer) Info() Info { return Info{Name: "odom", Frame: "odom", Rate: o.spec.Rate} }

func (o odometer) Append(b []byte, body *Body, noise rng.Key, _ *Caster) []byte {
	if !body.WithoutOdometry {
		b = packet.AppendOdometry(b, body.Time, body.Odom, body.Stance, measureVelocity(body.Wheels, body.noise(o.spec.SpeedNoise), body.noise(o.spec.TurnRateNoise), noise))
	}
	if body.WithTruth {
		b = packet.AppendGroundTruth(b, body.Time, body.Pose, body.Stance, body.Velocity)
	}
	return b
}

// DriftOf returns how a model's encoders err.
func DriftOf(odometry *model.Odometry) bulk.Drift {
	return bulk.Drift{Distance: odometry.DistanceDrift, Turn: odometry.TurnDrift, Heading: odometry.HeadingDrift}
}

// measureVelocity returns the velocity that the encoders report. Wheels that stand
// still report exactly that, and so does a direction in which they cannot roll.
func measureVelocity(wheels geom.Twist, speedNoise, turnRateNoise float64, key rng.Key) geom.Twist {
	if wheels == (geom.Twist{}) {
		return wheels
	}
	linear, angular := key.Normals()
	wheels.Linear += geom.Mul(speedNoise, linear)
	wheels.Angular += geom.Mul(turnRateNoise, angular)
	if wheels.Lateral != 0 {
		lateral, _ := key.With(0).Normals()
		wheels.Lateral += geom.Mul(speedNoise, lateral)
	}
	return wheels
}
