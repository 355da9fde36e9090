package spatial

// Euler is a rotation by roll, pitch and yaw, prepared for rotating many vectors.
type Euler struct{ sinRoll, cosRoll, sinPitch, cosPitch, sinYaw, cosYaw float64 }

// NewEuler rotates by roll about X, then pitch about Y, then yaw about Z, all fixed axes, as URDF does.
func NewEuler(roll, pitch, yaw float64, sincos SinCosFunc) (e Euler) {
	e.sinRoll, e.cosRoll = sincos(roll)
	e.sinPitch, e.cosPitch = sincos(pitch)
	e.sinYaw, e.cosYaw = sincos(yaw)
	return e
}

// Rotate returns v rotated by e. For a sensor's mount, that takes v from the sensor's frame to the robot's.
func (e Euler) Rotate(v Vec3) Vec3 {
	yz := Vec2{v.Y, v.Z}.Rotate(e.sinRoll, e.cosRoll)
	zx := Vec2{yz.Y, v.X}.Rotate(e.sinPitch, e.cosPitch)
	xy := Vec2{zx.Y, yz.X}.Rotate(e.sinYaw, e.cosYaw)
	return Vec3{xy.X, xy.Y, zx.X}
}
