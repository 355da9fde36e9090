package sensor

import (
	"paddock/internal/spatial"
	"paddock/simcore/internal/sim/bulk"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/packet"
	"paddock/simcore/internal/sim/rng"
)

// gravity is what an accelerometer at rest reads, in m/s^2.
const gravity = 9.81

// Bias is the constant error of one robot's IMU.
type Bias = bulk.Bias

// inertialUnit is a model's IMU, shared by all robots of that model.
type inertialUnit struct {
	spec *model.IMU
	axes bulk.Axes
}

func newIMU(spec *model.IMU) *inertialUnit {
	imu := &inertialUnit{spec: spec}
	mount := spatial.NewEuler(spec.Mount.Roll, spec.Mount.Pitch, spec.Mount.Yaw, spatial.SinCos)
	for i, axis := range [3]geom.Vec3{{X: 1}, {Y: 1}, {Z: 1}} {
		axis = mount.Rotate(axis)
		imu.axes[0][i], imu.axes[1][i], imu.axes[2][i] = axis.X, axis.Y, axis.Z
	}
	return imu
}

func (imu *inertialUnit) Info() Info {
	return Info{Name: "imu", Frame: imu.spec.Frame, Rate: imu.spec.Rate}
}

func (imu *inertialUnit) Append(b []byte, body *Body, noise rng.Key, caster *Caster) []byte {
	reading := &caster.IMUs.Each[0]
	imu.feel(reading, &body.Velocity, &body.Acceleration, body.Bias, noise)
	if body.Stance.Tilted() || body.TiltRate != (geom.Vec2{}) {
		imu.tilt(reading, body)
	}
	reading.AccelerationNoise, reading.TurnRateNoise = body.noise(reading.AccelerationNoise), body.noise(reading.TurnRateNoise)
	caster.IMUs.Read(1)
	if body.WithOrientation && imu.spec.Orientation {
		orientation := imu.orientation(body, noise)
		return packet.AppendIMU(b, body.Time, &reading.Fields, orientation[:])
	}
	return packet.AppendIMU(b, body.Time, &reading.Fields, nil)
}

// orientation returns x, y, z and w of the IMU's rotation from east, north and up. Gravity holds its tilt, so only its heading drifts.
func (imu *inertialUnit) orientation(body *Body, key rng.Key) [4]float32 {
	roll, pitch := key.With(3).Normals()
	yaw, _ := key.With(4).Normals()
	drift, _ := wander(body.Key.With(rng.Wander).With(0), body.Age)
	sigma, heading := body.noise(imu.spec.OrientationNoise), body.Pose.Theta+body.Datum.Heading+geom.Mul(imu.spec.OrientationDrift, drift)
	frame := spatial.Rigid(geom.Vec3{}, body.Stance.Roll+geom.Mul(sigma, roll), body.Stance.Pitch+geom.Mul(sigma, pitch), heading+geom.Mul(sigma, yaw))
	frame = frame.Mul(imu.spec.Mount.Transform())
	return quaternionOf(&frame)
}

// drawBias returns the bias of the robot with that key.
func (imu *inertialUnit) drawBias(key rng.Key) (bias Bias) {
	for i := range imu.axes {
		acceleration, turnRate := key.With(uint64(i)).Normals()
		bias.Acceleration[i], bias.TurnRate[i] = geom.Mul(imu.spec.AccelerationBias, acceleration), geom.Mul(imu.spec.TurnRateBias, turnRate)
	}
	return bias
}

// feel fills in what the IMU is given on an upright body, whose velocity changes by that much in a second.
func (imu *inertialUnit) feel(reading *bulk.IMU, velocity, change *geom.Twist, bias *Bias, key rng.Key) {
	w, arm := velocity.Angular, geom.Vec2{X: imu.spec.Mount.X, Y: imu.spec.Mount.Y}
	// The mount accelerates because its velocity changes, and because the body's frame rotates.
	mountVelocity := velocity.Planar().Add(perpendicular(arm).Scale(w))
	planar := change.Planar().Add(perpendicular(arm).Scale(change.Angular)).Add(perpendicular(mountVelocity).Scale(w))
	reading.Force = geom.Vec3{X: planar.X, Y: planar.Y, Z: gravity}
	up := &imu.axes[2]
	reading.Rates[0], reading.Rates[1], reading.Rates[2] = geom.Mul(w, up[0]), geom.Mul(w, up[1]), geom.Mul(w, up[2])
	reading.Keys[0], reading.Keys[1], reading.Keys[2] = key.With(0), key.With(1), key.With(2)
	reading.AccelerationNoise, reading.TurnRateNoise, reading.Axes, reading.Bias = imu.spec.AccelerationNoise, imu.spec.TurnRateNoise, &imu.axes, bias
}

// tilt corrects that for a body that is not upright.
func (imu *inertialUnit) tilt(reading *bulk.IMU, body *Body) {
	sinRoll, cosRoll := geom.SinCos(body.Stance.Roll)
	sinPitch, cosPitch := geom.SinCos(body.Stance.Pitch)
	up := geom.Vec3{X: -sinPitch, Y: geom.Mul(sinRoll, cosPitch), Z: geom.Mul(cosRoll, cosPitch)} // in the body's frame
	turn := up.Scale(body.Velocity.Angular).Add(geom.Vec3{X: body.TiltRate.X}).Add(geom.Vec3{Y: cosRoll, Z: -sinRoll}.Scale(body.TiltRate.Y))
	// Where the ground bends, it also bends the body's path.
	reading.Force.Z = geom.Mul(turn.X, body.Velocity.Lateral) - geom.Mul(turn.Y, body.Velocity.Linear)
	reading.Force = up.Scale(gravity).Add(reading.Force)
	for i := range imu.axes {
		reading.Rates[i] = turn.Dot(geom.Vec3{X: imu.axes[0][i], Y: imu.axes[1][i], Z: imu.axes[2][i]})
	}
}

// perpendicular turns v by a quarter turn counter-clockwise.
func perpendicular(v geom.Vec2) geom.Vec2 { return geom.Vec2{X: -v.Y, Y: v.X} }
