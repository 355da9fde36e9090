package rosconv

import (
	"math"
	"slices"

	"paddock/internal/spatial"
	"paddock/msgs"
	simproto "paddock/proto"
)

// layout is a robot's tree of frames, with no prefix: that of its description, or else the one that all presets share.
type layout struct {
	odom, root string
	rootHeight float64 // m above the floor
	// base is the frame that odometry is for. It is at baseAt from the robot's origin, and baseHeight above it.
	base       string
	baseAt     pose
	baseHeight float64
	fixed      []fixedLink
	moving     []joint
}

// fixedLink is a frame that does not move on the robot.
type fixedLink struct {
	parent, name     string
	at               msgs.Vector3
	roll, pitch, yaw float64
	lidar            bool
	// added is set for a sensor's frame that the robot's own description lacks.
	added bool
}

// joint moves a frame. One that is no wheel's stays at zero.
type joint struct {
	name          string
	parent, child string
	at            msgs.Vector3
	wheel         *wheel
	steers        bool
	// described is nil for a preset's joint, whose frame is not turned, and whose axis is Z if it steers and else Y.
	described *simproto.Joint
}

func layoutOf(model *simproto.RobotModel) *layout {
	d := model.GetDescription()
	if d == nil {
		return &layout{odom: OdomFrame, root: FootprintFrame, base: FootprintFrame, fixed: presetLinks(model), moving: presetJoints(model)}
	}
	l := &layout{
		odom: d.OdomFrame, root: d.RootFrame, rootHeight: d.RootHeight,
		base: d.BaseFrame, baseAt: pose{d.Base.GetX(), d.Base.GetY(), d.Base.GetYaw()}, baseHeight: d.Base.GetZ(),
	}
	drive := model.GetDrive()
	for _, j := range d.Joints {
		o := j.GetOrigin()
		at := msgs.Vector3{X: o.GetX(), Y: o.GetY(), Z: o.GetZ()}
		switch {
		case j.GetKind() == simproto.Joint_KIND_FIXED:
			l.fixed = append(l.fixed, fixedLink{parent: j.GetParent(), name: j.GetChild(), at: at, roll: o.GetRoll(), pitch: o.GetPitch(), yaw: o.GetYaw(), added: j.GetAdded()})
		case j.Kind != simproto.Joint_KIND_FREE && len(j.Axis) == 3:
			moving := joint{name: j.Name, parent: j.Parent, child: j.Child, at: at, steers: j.Wheel.GetSteers(), described: j}
			if w := j.Wheel; w != nil {
				stands := msgs.Vector3{X: drive.GetCentre().GetX() + w.Ahead, Y: drive.GetCentre().GetY() + w.Side*drive.GetTrack()/2}
				moving.wheel = &wheel{at: stands, sideways: w.Sideways, steered: w.Steered, reversed: w.Reversed}
			}
			l.moving = append(l.moving, moving)
		}
	}
	return l
}

// presetLinks lists base_link and the sensors. Sensors that share a frame share a link.
func presetLinks(model *simproto.RobotModel) []fixedLink {
	height := model.GetBaseLinkHeight()
	links := []fixedLink{{parent: FootprintFrame, name: BaseFrame, at: msgs.Vector3{Z: height}}}
	add := func(frame string, m *simproto.Mount, lidar bool) {
		if frame != "" && frame != FootprintFrame && !slices.ContainsFunc(links, func(l fixedLink) bool { return l.name == frame }) {
			at := msgs.Vector3{X: m.GetX(), Y: m.GetY(), Z: m.GetZ() - height}
			links = append(links, fixedLink{parent: BaseFrame, name: frame, at: at, roll: m.GetRoll(), pitch: m.GetPitch(), yaw: m.GetYaw(), lidar: lidar})
		}
	}
	for _, lidar := range model.GetLidars() {
		add(lidar.GetFrame(), lidar.GetMount(), true)
	}
	add(model.GetImu().GetFrame(), model.GetImu().GetMount(), false)
	for _, spec := range model.GetSensors() {
		add(spec.GetFrame(), spec.GetMount(), false)
	}
	return links
}

func presetJoints(model *simproto.RobotModel) (joints []joint) {
	for _, w := range presetWheels(model) {
		parent, at := BaseFrame, w.at
		if w.steered {
			knuckle := w.name + "_steering_link"
			joints = append(joints, joint{name: w.name + "_steering_joint", parent: parent, child: knuckle, at: at, wheel: &w, steers: true})
			parent, at = knuckle, msgs.Vector3{}
		}
		joints = append(joints, joint{name: w.name + "_joint", parent: parent, child: w.name + "_link", at: at, wheel: &w})
	}
	return joints
}

// turn returns the rotation of a joint's child at a position.
func (j *joint) turn(position float64) msgs.Quaternion {
	if j.described == nil {
		turn := Yaw(position)
		if !j.steers {
			turn.Y, turn.Z = turn.Z, 0 // the same angle, about the axle
		}
		return turn
	}
	o, axis := j.described.GetOrigin(), j.described.Axis
	sin, cos := math.Sincos(position / 2)
	return quaternion(spatial.EulerQuat(o.GetRoll(), o.GetPitch(), o.GetYaw(), math.Sincos).Mul(spatial.Quat{cos, axis[0] * sin, axis[1] * sin, axis[2] * sin}))
}
