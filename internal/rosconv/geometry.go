package rosconv

import (
	"math"
	"time"

	"paddock/internal/spatial"
	"paddock/msgs"
	simproto "paddock/proto"
)

// Seconds converts the protocol's time, to the nearest nanosecond.
func Seconds(seconds float64) time.Duration { return time.Duration(math.Round(seconds * 1e9)) }

// Stamp converts a time since ROS's epoch.
func Stamp(t time.Duration) msgs.Time {
	return msgs.Time{Sec: int32(t / time.Second), Nanosec: uint32(t % time.Second)}
}

// Since is the reverse of Stamp.
func Since(stamp msgs.Time) time.Duration {
	return time.Duration(stamp.Sec)*time.Second + time.Duration(stamp.Nanosec)
}

// Yaw returns a rotation about the vertical.
func Yaw(angle float64) msgs.Quaternion { return quaternion(spatial.YawQuat(angle, math.Sincos)) }

func quaternion(q spatial.Quat) msgs.Quaternion {
	return msgs.Quaternion{W: q[0], X: q[1], Y: q[2], Z: q[3]}
}

// Planar returns the transform to a child frame that lies on its parent's floor.
func Planar(parent, child string, x, y, theta float64, stamp time.Duration) msgs.TransformStamped {
	return transform(parent, child, msgs.Vector3{X: x, Y: y}, Yaw(theta), stamp)
}

// Tilted returns the transform to a child frame that has a body's true pose, with its height and tilt.
func Tilted(parent, child string, at *simproto.OdometryData, stamp time.Duration) msgs.TransformStamped {
	edge := Planar(parent, child, at.X, at.Y, at.Theta, stamp)
	if edge.Transform.Translation.Z = float64(at.Z); at.Roll != 0 || at.Pitch != 0 {
		edge.Transform.Rotation = rotation(float64(at.Roll), float64(at.Pitch), at.Theta)
	}
	return edge
}

func transform(parent, child string, at msgs.Vector3, turn msgs.Quaternion, stamp time.Duration) msgs.TransformStamped {
	return msgs.TransformStamped{
		Header:       msgs.Header{Stamp: Stamp(stamp), FrameID: parent},
		ChildFrameID: child,
		Transform:    msgs.Transform{Translation: at, Rotation: turn},
	}
}

// rotation turns by roll about X, then pitch about Y, then yaw about Z, as URDF does.
func rotation(roll, pitch, yaw float64) msgs.Quaternion {
	return quaternion(spatial.EulerQuat(roll, pitch, yaw, math.Sincos))
}

// Relative returns a pose, given in the world's frame, in the frame at origin. A nil origin is the world's.
func Relative(origin, world *simproto.Pose) *simproto.Pose {
	relative := poseOf(origin).inverse().then(poseOf(world)).proto()
	relative.Level = world.GetLevel()
	return relative
}

// Pose converts a pose on the floor.
func Pose(p *simproto.Pose) msgs.Pose { return poseOf(p).ros() }

// pose is a position and a heading on the floor. It does not use package spatial, which would
// round its sums in another order and so change the odometry that recordings export.
type pose struct{ x, y, theta float64 }

func poseOf(p *simproto.Pose) pose { return pose{p.GetX(), p.GetY(), p.GetTheta()} }

// then composes p with step, which is given in p's own frame.
func (p pose) then(step pose) pose {
	sin, cos := math.Sincos(p.theta)
	return pose{
		x:     p.x + cos*step.x - sin*step.y,
		y:     p.y + sin*step.x + cos*step.y,
		theta: math.Remainder(p.theta+step.theta, 2*math.Pi),
	}
}

func (p pose) inverse() pose {
	return pose{theta: -p.theta}.then(pose{x: -p.x, y: -p.y})
}

func (p pose) proto() *simproto.Pose { return &simproto.Pose{X: p.x, Y: p.y, Theta: p.theta} }

func (p pose) ros() msgs.Pose {
	return msgs.Pose{Position: msgs.Point{X: p.x, Y: p.y}, Orientation: Yaw(p.theta)}
}
