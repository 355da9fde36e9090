package robotfile

import (
	"math"
	"slices"
	"strings"

	"paddock/internal/spatial"
	"paddock/simcore/internal/format/sdf"
	"paddock/simcore/internal/sim/model"
)

// jointKinds leaves out those that stay as they are: SDF's ball joints and the like have no one position.
var jointKinds = map[string]model.JointKind{
	"revolute": model.Revolute, "continuous": model.Revolute, "prismatic": model.Prismatic, "floating": model.Free, "planar": model.Free,
}

// unscoped drops the nested models from a name such as base::wheel.
func unscoped(name string) string { return name[strings.LastIndex(name, ":")+1:] }

// readFrames lists the tree from its root down.
func (b *builder) readFrames() {
	poses := map[string]spatial.Transform{b.d.RootFrame: spatial.Identity}
	waiting := []string{b.d.RootFrame} // links whose children are still to be added
	add := func(j sdf.Joint, link *sdf.Link) {
		joint := model.Joint{Name: j.Name, Kind: model.Fixed, Parent: j.Parent, Child: j.Child}
		if kind, moves := jointKinds[j.Type]; moves {
			joint.Kind, joint.Axis = kind, [3]float64{j.Axis.X, j.Axis.Y, j.Axis.Z}
		}
		pose, parent := b.framePose(&j, link, joint.Kind), poses[j.Parent]
		toParent := parent.RigidInverse()
		joint.Origin, poses[j.Child], waiting = model.MountOf(toParent.Mul(pose)), pose, append(waiting, j.Child)
		if wheel := b.wheels[j.Name]; wheel != nil && joint.Kind == model.Revolute {
			axis := axisOf(&j)
			wheel.Reversed, joint.Wheel = wheel.Steers && axis.Z < 0 || !wheel.Steers && axis.Y < 0, wheel
		}
		b.d.Joints = append(b.d.Joints, joint)
	}
	// In SDF a link may have no joint, or two. The first that reaches it counts.
	for ; len(waiting) > 0; waiting = waiting[1:] {
		for _, j := range b.tree.Joints {
			if _, placed := poses[j.Child]; j.Parent == waiting[0] && !placed && findLink(b.tree, j.Child) != nil {
				add(j, findLink(b.tree, j.Child))
			}
		}
		loose := func(l sdf.Link) bool { _, placed := poses[l.Name]; return !placed }
		if i := slices.IndexFunc(b.tree.Links, loose); len(waiting) == 1 && i >= 0 {
			add(sdf.Joint{Name: b.tree.Links[i].Name + "_joint", Parent: b.d.RootFrame, Child: b.tree.Links[i].Name}, &b.tree.Links[i])
		}
	}
	b.d.RootHeight = b.rootHeight()
	b.readBaseFrame(poses)
	if b.d.URDF == "" {
		b.dropScopes()
	}
}

// framePose returns where a link's frame is. With SDF alone nothing else says so, and the frame goes to the
// sensor that it stamps, or to the joint that turns it.
func (b *builder) framePose(j *sdf.Joint, link *sdf.Link, kind model.JointKind) spatial.Transform {
	if kind != model.Fixed {
		return j.Pose
	}
	if pose, stamps := b.sensorFrames[link.Name]; stamps && b.d.URDF == "" && link.Name != b.d.BaseFrame && link.Name != "base_link" {
		return pose
	}
	return link.Pose
}

// rootHeight stands the frames' tree on its own wheels, which an SDF beside it may have elsewhere.
func (b *builder) rootHeight() float64 {
	height := b.lift
	for _, j := range b.tree.Joints {
		if wheel := b.wheels[j.Name]; b.tree != b.physical && wheel != nil && !wheel.Steers && b.radiusOf(findJoint(b.physical, j.Name)) > 0 {
			height = b.radiusOf(findJoint(b.physical, j.Name)) - j.Pose.Origin.Z
		}
	}
	return math.Round(height*1e4)/1e4 + 0
}

func (b *builder) readBaseFrame(poses map[string]spatial.Transform) {
	b.d.OdomFrame, b.d.BaseFrame = strings.Trim(b.d.OdomFrame, "/"), strings.Trim(b.d.BaseFrame, "/")
	if _, found := poses[b.d.BaseFrame]; !found {
		if i := slices.IndexFunc(b.tree.Links, func(l sdf.Link) bool { return unscoped(l.Name) == b.d.BaseFrame }); i >= 0 {
			b.d.BaseFrame = b.tree.Links[i].Name
		} else {
			if b.d.BaseFrame != "" {
				b.note("The drive's base frame %.60q is no link, so odometry is for %.60q.", b.d.BaseFrame, b.d.RootFrame)
			}
			b.d.BaseFrame = b.d.RootFrame
		}
	}
	base := poses[b.d.BaseFrame]
	base.Origin.Z += b.d.RootHeight
	b.d.Base = model.MountOf(base)
}

// dropScopes gives the links and joints of nested models their short names, as Gazebo's plugins do, where no two then clash.
func (b *builder) dropScopes() {
	uses := map[string]int{unscoped(b.d.RootFrame): 1}
	names := []*string{&b.d.RootFrame, &b.d.BaseFrame, &b.m.IMU.Frame}
	for i := range b.d.Joints {
		j := &b.d.Joints[i]
		uses[unscoped(j.Child)]++
		if unscoped(j.Name) != unscoped(j.Child) {
			uses[unscoped(j.Name)]++
		}
		names = append(names, &j.Name, &j.Parent, &j.Child)
	}
	for i := range b.m.Lidars {
		names = append(names, &b.m.Lidars[i].Frame)
	}
	for i := range b.m.Sensors {
		names = append(names, &b.m.Sensors[i].Frame)
	}
	for _, name := range names {
		if uses[unscoped(*name)] <= 1 {
			*name = unscoped(*name)
		}
	}
}
