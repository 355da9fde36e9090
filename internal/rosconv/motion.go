package rosconv

import (
	"math"
	"time"

	"paddock/internal/spatial"
	"paddock/msgs"
	simproto "paddock/proto"
)

// leastVariance stands in for zero, which filters take as "unknown" or cannot invert.
const leastVariance = 1e-9

func variance(deviation float64) float64 { return max(deviation*deviation, leastVariance) }

// diagonal fills a square covariance from standard deviations.
func diagonal(matrix []float64, deviations ...float64) {
	for i, deviation := range deviations {
		matrix[i*(len(deviations)+1)] = variance(deviation)
	}
}

// odometry follows the core's odometry in a frame that starts at zero.
type odometry struct {
	spec        *simproto.Odometry
	layout      *layout
	velocity    pose // of the robot's origin
	rebase      pose // from the odom frame to the core's
	pose        pose
	roll, pitch float32
	stamp       time.Duration
	covariance  [3][3]float64 // of x, y and theta
	message     msgs.Odometry
}

func newOdometry(spec *simproto.Odometry, l *layout, start *simproto.Pose, prefix string) *odometry {
	o := &odometry{spec: spec, layout: l}
	o.restart(start)
	o.message.Header.FrameID, o.message.ChildFrameID = prefix+l.odom, prefix+l.base
	diagonal(o.message.Pose.Covariance[:], 0, 0, 0, 0, 0, 0)
	diagonal(o.message.Twist.Covariance[:], spec.GetSpeedNoise(), spec.GetSpeedNoise(), 0, 0, 0, spec.GetTurnRateNoise())
	return o
}

func (o *odometry) restart(start *simproto.Pose) {
	o.rebase = o.pose.then(poseOf(start).inverse())
	o.velocity = pose{}
}

// update takes a reading, and returns the step since the last in the body's frame.
func (o *odometry) update(data *simproto.OdometryData, stamp time.Duration) (step pose) {
	next := o.rebase.then(pose{data.X, data.Y, data.Theta})
	step = o.pose.inverse().then(next)
	o.drift(next.x-o.pose.x, next.y-o.pose.y, step.theta)
	o.roll, o.pitch = data.Roll, data.Pitch
	o.pose, o.stamp, o.velocity = next, stamp, pose{float64(data.VLinear), float64(data.VLateral), float64(data.VAngular)}

	o.layout.fillMotion(&o.message, next, data, stamp)
	axes := [3]int{0, 1, 5} // of ROS's six
	for i, row := range axes {
		for j, column := range axes {
			o.message.Pose.Covariance[6*row+column] = o.covariance[i][j]
		}
		o.message.Pose.Covariance[7*row] += leastVariance
	}
	return step
}

// drift grows the covariance by one step of the model's random walk.
func (o *odometry) drift(dx, dy, turn float64) {
	// An error in heading swings the whole step sideways.
	swing, old := [3]float64{-dy, dx, 0}, o.covariance
	distance := math.Hypot(dx, dy)
	var along [3]float64
	if distance > 0 {
		scale := o.spec.GetDistanceDrift() / math.Sqrt(distance)
		along = [3]float64{dx * scale, dy * scale, 0}
	}
	for i := range 3 {
		for j := range 3 {
			o.covariance[i][j] += swing[i]*old[2][j] + swing[j]*old[i][2] + swing[i]*swing[j]*old[2][2] + along[i]*along[j]
		}
	}
	perRadian, perMetre := o.spec.GetTurnDrift(), o.spec.GetHeadingDrift()
	o.covariance[2][2] += perRadian*perRadian*math.Abs(turn) + perMetre*perMetre*distance
}

// predict carries the last reading on at its velocity.
func (o *odometry) predict(stamp time.Duration) pose {
	dt := (stamp - o.stamp).Seconds()
	half := pose{theta: o.velocity.theta * dt / 2}
	return o.pose.then(half).then(pose{x: o.velocity.x * dt, y: o.velocity.y * dt}).then(half)
}

// fillMotion gives the pose and the velocity of the base frame, from those of the robot's origin.
func (l *layout) fillMotion(m *msgs.Odometry, at pose, data *simproto.OdometryData, stamp time.Duration) {
	origin, velocity, turn := at, pose{x: float64(data.VLinear), y: float64(data.VLateral)}, float64(data.VAngular)
	if base := l.baseAt; base != (pose{}) {
		at, velocity = at.then(base), pose{theta: -base.theta}.then(pose{x: velocity.x - turn*base.y, y: velocity.y + turn*base.x})
	}
	m.Header.Stamp = Stamp(stamp)
	m.Pose.Pose = at.ros()
	m.Pose.Pose.Position.Z = l.baseHeight + float64(data.Z)
	if data.Roll != 0 || data.Pitch != 0 {
		body := rigid{spatial.Vec3{X: origin.x, Y: origin.y, Z: float64(data.Z)}, spatial.EulerQuat(float64(data.Roll), float64(data.Pitch), origin.theta, math.Sincos)}
		base := body.then(rigid{spatial.Vec3{X: l.baseAt.x, Y: l.baseAt.y, Z: l.baseHeight}, spatial.YawQuat(l.baseAt.theta, math.Sincos)})
		m.Pose.Pose = msgs.Pose{Position: msgs.Point(base.at), Orientation: quaternion(base.turn)}
	}
	m.Twist.Twist.Linear = msgs.Vector3{X: velocity.x, Y: velocity.y}
	m.Twist.Twist.Angular.Z = float64(data.VAngular)
}

func newTruth(mapPrefix, base string) (m msgs.Odometry) {
	m.Header.FrameID, m.ChildFrameID = mapPrefix+MapFrame, base
	diagonal(m.Pose.Covariance[:], 0, 0, 0, 0, 0, 0)
	m.Twist.Covariance = m.Pose.Covariance
	return m
}

func newImu(spec *simproto.Imu, prefix string) (m msgs.Imu) {
	m.Header.FrameID = prefix + spec.GetFrame()
	m.Orientation.W = 1
	m.OrientationCovariance[0] = -1 // ROS's mark for an IMU that gives no orientation
	turn, acceleration := spec.GetTurnRateNoise(), spec.GetAccelerationNoise()
	diagonal(m.AngularVelocityCovariance[:], turn, turn, turn)
	diagonal(m.LinearAccelerationCovariance[:], acceleration, acceleration, acceleration)
	return m
}

func fillImu(m *msgs.Imu, data *simproto.ImuData, stamp time.Duration) {
	m.Header.Stamp = Stamp(stamp)
	m.LinearAcceleration = msgs.Vector3{X: float64(data.LinearX), Y: float64(data.LinearY), Z: float64(data.LinearZ)}
	m.AngularVelocity = msgs.Vector3{X: float64(data.AngularX), Y: float64(data.AngularY), Z: float64(data.AngularZ)}
}
