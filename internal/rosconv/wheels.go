package rosconv

import (
	"math"
	"time"

	"paddock/msgs"
	simproto "paddock/proto"
)

// leastSteeringSpeed is the speed, in m/s, below which noise would decide the steering angle.
const leastSteeringSpeed = 0.05

// wheel is one wheel of the model. The core has none, so they follow from the odometry.
type wheel struct {
	name string // A preset's link is name_link, its joint name_joint
	at   msgs.Vector3
	// sideways is how far a mecanum wheel rolls for a metre to the left.
	sideways float64
	// A preset's steered wheels hang from a link name_steering_link.
	steered bool
	// reversed says that a rising position rolls it backwards, or steers it clockwise.
	reversed bool
}

func presetWheels(model *simproto.RobotModel) []wheel {
	drive := model.GetDrive()
	if drive.GetWheelRadius() <= 0 {
		return nil
	}
	at := func(x, side float64) msgs.Vector3 {
		return msgs.Vector3{X: x, Y: side * drive.Track / 2, Z: drive.WheelRadius - model.BaseLinkHeight}
	}
	switch drive.Kind {
	case simproto.Drive_KIND_OMNI:
		x := drive.Wheelbase / 2
		return []wheel{
			{name: "wheel_front_left", at: at(x, 1), sideways: -1}, {name: "wheel_front_right", at: at(x, -1), sideways: 1},
			{name: "wheel_rear_left", at: at(-x, 1), sideways: 1}, {name: "wheel_rear_right", at: at(-x, -1), sideways: -1},
		}
	case simproto.Drive_KIND_ACKERMANN:
		x := drive.Wheelbase
		return []wheel{
			{name: "wheel_front_left", at: at(x, 1), steered: true}, {name: "wheel_front_right", at: at(x, -1), steered: true},
			{name: "wheel_rear_left", at: at(0, 1)}, {name: "wheel_rear_right", at: at(0, -1)},
		}
	default:
		return []wheel{{name: "wheel_left", at: at(0, 1)}, {name: "wheel_right", at: at(0, -1)}}
	}
}

// motion returns that of the point where the wheel stands.
func (w wheel) motion(step pose) (forward, left float64) {
	return step.x - step.theta*w.at.Y, step.y + step.theta*w.at.X
}

// travel returns how far the rim moves for a small step, or how fast for a velocity.
func (w wheel) travel(step pose) float64 {
	forward, left := w.motion(step)
	if w.steered {
		return math.Copysign(math.Hypot(forward, left), forward)
	}
	return forward + w.sideways*left
}

func (w wheel) sign() float64 {
	if w.reversed {
		return -1
	}
	return 1
}

// wheels is the state of all moving joints.
type wheels struct {
	drive  *simproto.Drive
	layout []joint // with their frames' full names
	joints msgs.JointState
}

func newWheels(drive *simproto.Drive, moving []joint, prefix string) *wheels {
	w := &wheels{drive: drive}
	for _, j := range moving {
		j.parent, j.child = prefix+j.parent, prefix+j.child
		w.layout, w.joints.Name = append(w.layout, j), append(w.joints.Name, j.name)
	}
	w.joints.Position = make([]float64, len(w.layout))
	w.joints.Velocity = make([]float64, len(w.layout))
	return w
}

func (w *wheels) roll(step pose, data *simproto.OdometryData, stamp time.Duration) {
	w.joints.Header.Stamp = Stamp(stamp)
	velocity := pose{float64(data.VLinear), float64(data.VLateral), float64(data.VAngular)}
	for i := range w.layout {
		switch j := &w.layout[i]; {
		case j.wheel == nil:
		case !j.steers:
			w.joints.Position[i] += j.wheel.sign() * j.wheel.travel(step) / w.drive.WheelRadius
			w.joints.Velocity[i] = j.wheel.sign() * j.wheel.travel(velocity) / w.drive.WheelRadius
		case math.Abs(velocity.x) <= leastSteeringSpeed:
		case j.described == nil: // A preset steers both wheels alike.
			limit := w.drive.MaxSteeringAngle
			w.joints.Position[i] = min(max(math.Atan(velocity.theta*w.drive.Wheelbase/velocity.x), -limit), limit)
		default:
			forward, left := j.wheel.motion(velocity)
			w.joints.Position[i] = j.wheel.sign() * math.Atan(left/forward)
		}
	}
}

// appendTransforms adds those of the joints that are the robot's to publish.
func (w *wheels) appendTransforms(transforms []msgs.TransformStamped, own []bool, stamp time.Duration) []msgs.TransformStamped {
	for i := range w.layout {
		if j := &w.layout[i]; own[i] {
			transforms = append(transforms, transform(j.parent, j.child, j.at, j.turn(w.joints.Position[i]), stamp))
		}
	}
	return transforms
}
