package rosconv

import (
	"slices"
	"time"

	"paddock/internal/spatial"
	"paddock/msgs"
	simproto "paddock/proto"
)

// Owner says who publishes something that both the robot and its stack could.
type Owner int

// With OwnerAuto the robot does until the stack is seen to.
const (
	OwnerAuto Owner = iota
	OwnerRobot
	OwnerStack
)

// StackFrame is the stack's own transform to a frame.
type StackFrame struct {
	Parent string
	// Fixed says that it came on /tf_static. Only then does Transform count.
	Fixed     bool
	Transform msgs.Transform
}

// Sharing says which transforms the stack has.
type Sharing struct {
	// Frames is for those within the robot, and Odom for the one from the odom frame.
	Frames, Odom Owner
	// Stack holds what the stack has been seen to publish, by child frame.
	Stack map[string]StackFrame
}

// tree is the part of a robot's frames that it publishes itself.
type tree struct {
	fixed []msgs.TransformStamped
	// moving says for each of the layout's moving joints whether it is the robot's.
	moving []bool
	// top hangs from the odom frame, unless it is empty. It is at offset from the floor under the robot's origin.
	top    string
	offset rigid
}

// rigid places a child frame in its parent.
type rigid struct {
	at   spatial.Vec3
	turn spatial.Quat
}

var inPlace = rigid{turn: spatial.IdentityQuat}

func rigidOf(t msgs.Transform) rigid {
	return rigid{spatial.Vec3(t.Translation), spatial.Quat{t.Rotation.W, t.Rotation.X, t.Rotation.Y, t.Rotation.Z}.Unit()}
}

func (r rigid) then(child rigid) rigid {
	return rigid{r.at.Add(r.turn.Rotate(child.at)), r.turn.Mul(child.turn)}
}

func (r rigid) inverse() rigid {
	return rigid{r.turn.Inverse().Rotate(r.at.Scale(-1)), r.turn.Inverse()}
}

func (r rigid) ros() msgs.Transform {
	return msgs.Transform{Translation: msgs.Vector3(r.at), Rotation: quaternion(r.turn)}
}

// maxDepth ends a climb through a stack's frames that form a cycle.
const maxDepth = 1000

// merger fits a robot's frames to its stack's, so that together they are one tree.
type merger struct {
	Sharing
	root, odom string
	fixed      []msgs.TransformStamped // all of the robot's, parents first
	own        map[string]bool
}

// newTree leaves to the stack each frame that the stack gives a parent, so that none has two.
func newTree(l *layout, prefix string, sharing Sharing) tree {
	m := merger{Sharing: sharing, root: prefix + l.root, odom: prefix + l.odom, own: map[string]bool{prefix + l.root: true}}
	for _, link := range l.fixed {
		m.fixed = append(m.fixed, transform(prefix+link.parent, prefix+link.name, link.at, rotation(link.roll, link.pitch, link.yaw), 0))
		m.own[prefix+link.name] = true
	}
	for _, j := range l.moving {
		m.own[prefix+j.child] = true
	}
	anchor, path := m.anchor()
	t := tree{top: anchor, offset: inPlace}
	t.offset.at.Z = l.rootHeight
	for _, edge := range slices.Backward(path) {
		t.offset = t.offset.then(rigidOf(m.fixed[edge].Transform))
	}
	above := m.climb(&t)
	keeps := func(frame string, added bool) bool {
		_, taken := m.Stack[frame]
		return m.Frames == OwnerRobot || !taken && !above[frame] && (m.Frames == OwnerAuto || added)
	}
	for i, edge := range m.fixed {
		if slices.Contains(path, i) { // It is turned round, since the tree now hangs from its lower end.
			edge.Header.FrameID, edge.ChildFrameID, edge.Transform = edge.ChildFrameID, edge.Header.FrameID, rigidOf(edge.Transform).inverse().ros()
		}
		if keeps(edge.ChildFrameID, l.fixed[i].added) {
			t.fixed = append(t.fixed, edge)
		}
	}
	for _, j := range l.moving {
		t.moving = append(t.moving, keeps(prefix+j.child, false))
	}
	return t
}

// anchor returns the robot's frame from which the rest must hang, with the fixed edges from there up to the root.
// That is the root, unless the stack has tied a lower frame to something outside the robot, as an EKF does to base_link.
func (m *merger) anchor() (frame string, path []int) {
	if _, taken := m.Stack[m.root]; taken || m.Frames == OwnerRobot {
		return m.root, nil
	}
	paths := map[string][]int{m.root: nil}
	for i, edge := range m.fixed {
		above, fixedToRoot := paths[edge.Header.FrameID]
		if !fixedToRoot {
			continue
		}
		paths[edge.ChildFrameID] = append([]int{i}, above...)
		if m.leadsOut(edge.ChildFrameID) {
			return edge.ChildFrameID, paths[edge.ChildFrameID]
		}
	}
	return m.root, nil
}

// leadsOut reports whether the stack gives a frame ancestors, none of which is the robot's.
func (m *merger) leadsOut(frame string) bool {
	for depth := range maxDepth {
		link, taken := m.Stack[frame]
		if !taken || m.own[link.Parent] {
			return !taken && depth > 0
		}
		frame = link.Parent
	}
	return false
}

// climb moves the tree's top up through the stack's fixed frames, and returns the frames on the way. It clears the
// top if the transform from odom is the stack's.
func (m *merger) climb(t *tree) (passed map[string]bool) {
	passed = map[string]bool{}
	link, taken := m.Stack[t.top]
	for taken && link.Fixed && link.Parent != m.odom && !passed[link.Parent] && m.Frames != OwnerRobot {
		t.top, t.offset, passed[link.Parent] = link.Parent, t.offset.then(rigidOf(link.Transform).inverse()), true
		link, taken = m.Stack[t.top]
	}
	if m.Odom == OwnerStack || m.Odom == OwnerAuto && taken {
		t.top = ""
	}
	return passed
}

// stamped returns the fixed transforms, for /tf_static.
func (t *tree) stamped(stamp time.Duration) []msgs.TransformStamped {
	fixed := slices.Clone(t.fixed)
	for i := range fixed {
		fixed[i].Header.Stamp = Stamp(stamp)
	}
	return fixed
}

// fromOdom returns the transform to the top, for a robot at that pose and tilt.
func (t *tree) fromOdom(odom string, at pose, roll, pitch float32, stamp time.Duration) msgs.TransformStamped {
	edge := Planar(odom, t.top, at.x, at.y, at.theta, stamp)
	if roll != 0 || pitch != 0 {
		edge.Transform.Rotation = rotation(float64(roll), float64(pitch), at.theta)
	}
	if t.offset != inPlace {
		edge.Transform = rigidOf(edge.Transform).then(t.offset).ros()
	}
	return edge
}

// FleetFrames returns a robot's frames for a view of the whole fleet, which moves only the one that it names as the
// footprint. That lies on the floor, under the root of a described robot.
func FleetFrames(model *simproto.RobotModel, prefix string, stamp time.Duration) (footprint string, fixed []msgs.TransformStamped) {
	l := layoutOf(model)
	t := newTree(l, prefix, Sharing{})
	if model.GetDescription() == nil {
		return t.top, t.stamped(stamp)
	}
	footprint = prefix + "paddock_floor"
	fixed = append(t.stamped(stamp), transform(footprint, t.top, msgs.Vector3{Z: l.rootHeight}, Yaw(0), stamp))
	for _, j := range l.moving {
		fixed = append(fixed, transform(prefix+j.parent, prefix+j.child, j.at, j.turn(0), stamp))
	}
	return footprint, fixed
}
