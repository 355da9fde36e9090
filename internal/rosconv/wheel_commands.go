package rosconv

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"paddock/internal/spatial"
	"paddock/msgs"
	simproto "paddock/proto"
)

// WheelTopics returns those of a stack that drives by wheel: the description's, or else the defaults of topic_based_ros2_control.
func WheelTopics(model *simproto.RobotModel) (commands, feedback string) {
	d := model.GetDescription()
	return cmp.Or(d.GetJointCommandsTopic(), "robot_joint_commands"), cmp.Or(d.GetJointFeedbackTopic(), "robot_joint_states")
}

// WheelDrive turns commands for joints into the velocity that they give the robot. It never changes.
type WheelDrive struct {
	drive  *simproto.Drive
	joints map[string]joint
}

// NewWheelDrive refuses a model that has no wheels.
func NewWheelDrive(model *simproto.RobotModel) (*WheelDrive, error) {
	w := &WheelDrive{model.GetDrive(), map[string]joint{}}
	for _, j := range layoutOf(model).moving {
		if j.wheel != nil {
			w.joints[j.name] = j
		}
	}
	if len(w.joints) == 0 {
		return nil, fmt.Errorf("the model %q has no wheel joints to drive", model.GetName())
	}
	return w, nil
}

// Twist returns the velocity of the drive's centre that fits the wheels best. Wheels take velocities, and steering takes positions.
func (w *WheelDrive) Twist(m *msgs.JointState) (*msgs.Twist, error) {
	var rims []rim
	var curvature, steered float64
	for i, name := range m.Name {
		j, drives := w.joints[name]
		if !drives {
			continue
		}
		value, given := w.value(m, i)
		if !given {
			continue
		}
		centre := w.drive.GetCentre()
		x, y := j.wheel.at.X-centre.GetX(), j.wheel.at.Y-centre.GetY()
		if value *= j.wheel.sign(); !j.steers {
			rims = append(rims, rim{j.wheel, x, y, value * w.drive.WheelRadius})
		} else {
			curvature, steered = curvature+math.Tan(value)/(x+y*math.Tan(value)), steered+1
		}
	}
	if len(rims) == 0 {
		return nil, fmt.Errorf("it gives a velocity for none of the wheels; it names %.60q", m.Name[:min(len(m.Name), 8)])
	}
	if w.drive.Kind == simproto.Drive_KIND_ACKERMANN {
		return alongArc(rims, curvature/max(steered, 1)), nil
	}
	return leastSquares(rims, w.drive.Kind == simproto.Drive_KIND_OMNI)
}

// value returns the command for the joint of that index. A hardware interface lists all of its joints, but fills
// each array only for those that have that kind of command, so a short array counts only the joints of its kind.
func (w *WheelDrive) value(m *msgs.JointState, index int) (value float64, given bool) {
	steers, values := w.joints[m.Name[index]].steers, m.Velocity
	if steers {
		values = m.Position
	}
	if len(values) != len(m.Name) {
		ofOtherKind := func(name string) bool { j, drives := w.joints[name]; return !drives || j.steers != steers }
		index = len(slices.DeleteFunc(slices.Clone(m.Name[:index]), ofOtherKind))
	}
	if index >= len(values) || math.IsNaN(values[index]) {
		return 0, false
	}
	return values[index], true
}

// rim is how fast a wheel's rim moves, in m/s, with where it stands from the drive's centre.
type rim struct {
	*wheel
	x, y, speed float64
}

// alongArc finds the speed along an arc of known curvature.
func alongArc(rims []rim, curvature float64) *msgs.Twist {
	var sum, weight float64
	for _, r := range rims {
		ratio := 1 - curvature*r.y // of its speed to the centre's
		if r.steered {
			ratio = math.Hypot(ratio, curvature*r.x)
		}
		sum, weight = sum+ratio*r.speed, weight+ratio*ratio
	}
	return &msgs.Twist{Linear: msgs.Vector3{X: sum / weight}, Angular: msgs.Vector3{Z: curvature * sum / weight}}
}

// leastSquares solves for the forward, sideways and turning speeds, from the normal equations by Cramer's rule.
func leastSquares(rims []rim, sideways bool) (*msgs.Twist, error) {
	var forward, left, turn, sums spatial.Vec3
	for _, r := range rims {
		row := spatial.Vec3{X: 1, Y: r.sideways, Z: r.sideways*r.x - r.y}
		forward, left, turn, sums = forward.Add(row), left.Add(row.Scale(row.Y)), turn.Add(row.Scale(row.Z)), sums.Add(row.Scale(r.speed))
	}
	if !sideways {
		left.Y = 1
	}
	determinant := forward.Dot(left.Cross(turn))
	if math.Abs(determinant) < 1e-9 {
		return nil, fmt.Errorf("its %d wheels are too few to say how the robot moves", len(rims))
	}
	return &msgs.Twist{
		Linear:  msgs.Vector3{X: sums.Dot(left.Cross(turn)) / determinant, Y: forward.Dot(sums.Cross(turn)) / determinant},
		Angular: msgs.Vector3{Z: forward.Dot(left.Cross(sums)) / determinant},
	}, nil
}
