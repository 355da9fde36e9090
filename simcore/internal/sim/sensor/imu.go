package sensor

import (
	"paddock/internal/spatial"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/packet"
	"paddock/simcore/internal/sim/rng"
)

// gravity is what an accelerometer at rest reads, in m/s^2.
const gravity = 9.81

// inertial is one IMU reading: acceleration along x, y and z, then turn rate about them.
type inertial [6]float32

// Bias is the constant error of one robot's IMU, in the order of inertial.
type Bias [6]float64

// inertialUnit is a model's IMU, shared by all robots of that model.
type inertialUnit struct {
	spec *model.IMU
	axes [3]geom.Vec3 // the sensor's axes in the body's frame
}

func newIMU(spec *model.IMU) *inertialUnit {
	imu := &inertialUnit{spec: spec}
	mount := spatial.NewEuler(spec.Mount.Roll, spec.Mount.Pitch, spec.Mount.Yaw, spatial.SinCos)
	for i, axis := range [3]geom.Vec3{{X: 1}, {Y: 1}, {Z: 1}} {
		imu.axes[i] = mount.Rotate(axis)
	}
	return imu
}

func (imu *inertialUnit) Info() Info {
	return Info{Name: "imu", Frame: imu.spec.Frame, Rate: imu.spec.Rate}
}

func (imu *inertialUnit) Append(b []byte, body *Body, noise rng.Key, _ *Caster) []byte {
	var reading inertial
	imu.read(&reading, body, noise)
	if body.WithOrientation && imu.spec.Orientation {
		orientation := imu.orientation(body, noise)
		return packet.AppendIMU(b, body.Time, (*[6]float32)(&reading), orientation[:])
	}
	return packet.AppendIMU(b, body.Time, (*[6]float32)(&reading), nil)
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
		bias[i], bias[3+i] = geom.Mul(imu.spec.AccelerationBias, acceleration), geom.Mul(imu.spec.TurnRateBias, turnRate)
	}
	return bias
}

// read finds what the IMU measures on a body.
func (imu *inertialUnit) read(reading *inertial, body *Body, key rng.Key) {
	velocity, change, bias := &body.Velocity, &body.Acceleration, body.Bias
	w, arm := velocity.Angular, geom.Vec2{X: imu.spec.Mount.X, Y: imu.spec.Mount.Y}
	// The mount accelerates because its velocity changes, and because the body's frame rotates.
	mountVelocity := velocity.Planar().Add(perpendicular(arm).Scale(w))
	planar := change.Planar().Add(perpendicular(arm).Scale(change.Angular)).Add(perpendicular(mountVelocity).Scale(w))
	specificForce := geom.Vec3{X: planar.X, Y: planar.Y, Z: gravity}
	rates := [3]float64{geom.Mul(w, imu.axes[0].Z), geom.Mul(w, imu.axes[1].Z), geom.Mul(w, imu.axes[2].Z)} // about the sensor's axes
	if body.Stance.Tilted() || body.TiltRate != (geom.Vec2{}) {
		sinRoll, cosRoll := geom.SinCos(body.Stance.Roll)
		sinPitch, cosPitch := geom.SinCos(body.Stance.Pitch)
		up := geom.Vec3{X: -sinPitch, Y: geom.Mul(sinRoll, cosPitch), Z: geom.Mul(cosRoll, cosPitch)} // in the body's frame
		turn := up.Scale(w).Add(geom.Vec3{X: body.TiltRate.X}).Add(geom.Vec3{Y: cosRoll, Z: -sinRoll}.Scale(body.TiltRate.Y))
		// Where the ground bends, it also bends the body's path.
		bend := geom.Mul(turn.X, velocity.Lateral) - geom.Mul(turn.Y, velocity.Linear)
		specificForce = up.Scale(gravity).Add(geom.Vec3{X: planar.X, Y: planar.Y, Z: bend})
		for i, axis := range &imu.axes {
			rates[i] = turn.Dot(axis)
		}
	}

	accelerationNoise, turnRateNoise := body.noise(imu.spec.AccelerationNoise), body.noise(imu.spec.TurnRateNoise)
	for i := range len(imu.axes) {
		acceleration, turnRate := key.With(uint64(i)).Normals()
		reading[i] = float32(specificForce.Dot(imu.axes[i]) + bias[i] + geom.Mul(accelerationNoise, acceleration))
		reading[3+i] = float32(rates[i] + bias[3+i] + geom.Mul(turnRateNoise, turnRate))
	}
}

// perpendicular turns v by a quarter turn counter-clockwise.
func perpendicular(v geom.Vec2) geom.Vec2 { return geom.Vec2{X: -v.Y, Y: v.X} }
