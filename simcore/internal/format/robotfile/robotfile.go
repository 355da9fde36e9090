// Package robotfile makes a robot model from URDF or SDF: the body from its collision geometry, the drive
// from Gazebo's plugins or ros2_control, and the sensors, frames and topics as it names them.
package robotfile

import (
	"cmp"
	"fmt"
	"slices"

	"paddock/internal/resource"
	"paddock/internal/spatial"
	"paddock/internal/xmlfile"
	"paddock/simcore/internal/format/sdf"
	"paddock/simcore/internal/sim/model"
)

// maxNotes keeps a model small, whatever its file holds.
const maxNotes = 100

// level is the least cosine between a level link's Z axis and the vertical.
const level = 1 - 1e-6

// builder holds one robot while it is read.
type builder struct {
	xmlfile.Numbers
	files sdf.Files
	// physical is the robot as Gazebo would simulate it, and tree has the frames that ROS sees. They are
	// one unless there is a URDF beside the SDF. Both are flat, and in the frame of the root link.
	physical, tree *sdf.Model
	// outlines holds each link's collision geometry, and lift (m) is how far the root is above the floor.
	outlines map[string]*outline
	lift     float64
	topics   topicList
	// wheels holds the drive's joints, and sensorFrames where the sensor is that each frame stamps, by name.
	wheels       map[string]*model.Wheel
	sensorFrames map[string]spatial.Transform
	m            *model.Model
	d            *model.Description
}

// Load reads a robot's files from this machine.
func Load(paths resource.RobotPaths, options resource.Options) (*model.Model, error) {
	resolver := resource.New(options)
	robot, err := resolver.ReadRobot(paths)
	if err != nil {
		return nil, err
	}
	return Read(robot, sdf.Disk{Resolver: resolver})
}

// Read makes a model that passes its Check. Collision meshes that files lacks give a [resource.Missing].
// A [model.FieldError] comes with the model, for a caller that can still mend it.
func Read(robot resource.Robot, files sdf.Files) (*model.Model, error) {
	doc, err := sdf.Parse(robot.Robot, files)
	switch {
	case err != nil:
		return nil, err
	case doc.IsWorld:
		return nil, robot.Robot.Errorf("this is a world, not a robot; give it to --map")
	case len(doc.Missing) > 0:
		return nil, robot.Robot.Errorf("%w", doc.Missing)
	}
	return FromModel(doc.Top, robot, files)
}

// FromModel is Read for a model that has been parsed, and so ignores others.Robot.
func FromModel(source *sdf.Model, others resource.Robot, files sdf.Files) (*model.Model, error) {
	b := &builder{files: files, m: model.Default()}
	b.d = &model.Description{OdomFrame: "odom"}
	b.m.Name, b.m.Description, b.m.Lidars, b.m.IMU.Frame, b.m.BaseLinkHeight = cmp.Or(source.Name, "robot"), b.d, nil, "", 0
	for _, step := range []func(){
		func() { b.readTrees(source, others.URDF) },
		func() { b.readTopicList(others.Topics) },
		b.readOutlines,
		func() { b.readDrive(others.Controllers) },
		b.readBody, b.readSensors, b.readFrames, b.noteUnusedTopics,
	} {
		step()
		if b.Err != nil {
			return nil, b.Err
		}
	}
	if err := b.m.Check(); err != nil {
		return b.m, source.Element.Errorf("the robot's %w", err)
	}
	return b.m, nil
}

func (b *builder) note(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); len(b.d.Notes) < maxNotes && !slices.Contains(b.d.Notes, text) {
		b.d.Notes = append(b.d.Notes, text)
	}
}

// readTrees puts the robot, and the URDF beside it if there is one, into the frame of the root link.
func (b *builder) readTrees(source *sdf.Model, urdf *xmlfile.Element) {
	b.physical = source.Flatten()
	if len(b.physical.Links) == 0 || len(b.physical.Links) > model.MaxJoints || len(b.physical.Joints) > model.MaxJoints {
		b.Fail(source.Element.Errorf("it has %d links, and a robot needs 1 to %d, with no more joints than that", len(b.physical.Links), model.MaxJoints))
		return
	}
	b.tree = b.physical
	switch {
	case source.Element.Name == "robot" && urdf != nil:
		b.Fail(urdf.Errorf("a second URDF goes only with a robot in SDF"))
		return
	case source.Element.Name == "robot":
		urdf = source.Element
	case urdf != nil:
		b.tree = b.readURDF(urdf)
	}
	if urdf == nil {
		b.d.RootFrame = topLink(b.physical, source.RootLink())
	} else if b.Err == nil {
		b.d.URDF, b.d.RootFrame = string(urdf.Marshal()), b.tree.Links[0].Name
	}
	if b.Err == nil {
		b.moveToRoot()
	}
}

func (b *builder) readURDF(urdf *xmlfile.Element) *sdf.Model {
	if urdf.Name != "robot" {
		b.Fail(urdf.Errorf("its top element is <%.40s>, where URDF has <robot>", urdf.Name))
		return nil
	}
	doc, err := sdf.Parse(urdf, b.files)
	if err == nil && len(doc.Top.Joints) > model.MaxJoints {
		err = urdf.Errorf("it is past the limit of %d joints", model.MaxJoints)
	}
	b.Fail(err)
	return doc.Top
}

// moveToRoot finds the root in the physical model: by its name, or else by a link that both trees have.
// A root link of an SDF that is not level leaves the model's own axes in place.
func (b *builder) moveToRoot() {
	root := spatial.Identity
	if link := findLink(b.physical, b.d.RootFrame); link != nil {
		root = link.Pose
	} else if i := slices.IndexFunc(b.tree.Links, func(l sdf.Link) bool { return findLink(b.physical, l.Name) != nil }); i >= 0 {
		root = findLink(b.physical, b.tree.Links[i].Name).Pose.Mul(b.tree.Links[i].Pose.RigidInverse())
	} else {
		b.Fail(b.tree.Element.Errorf("it has no link in common with the SDF, so it is not the same robot"))
	}
	if root.Z.Z < level {
		root = spatial.Rigid(root.Origin, 0, 0, 0)
		b.note("The root link %.60q is not level in its model, so its frame takes the model's axes.", b.d.RootFrame)
	}
	toRoot := root.RigidInverse()
	for i := range b.physical.Links {
		b.physical.Links[i].Pose = toRoot.Mul(b.physical.Links[i].Pose)
	}
	for i := range b.physical.Joints {
		b.physical.Joints[i].Pose = toRoot.Mul(b.physical.Joints[i].Pose)
	}
}

// RootPose returns where a robot's root link is in its model.
func RootPose(source *sdf.Model) spatial.Transform {
	flat := source.Flatten()
	if link := findLink(flat, topLink(flat, source.RootLink())); link != nil && link.Pose.Z.Z >= level {
		return link.Pose
	} else if link != nil {
		return spatial.Rigid(link.Pose.Origin, 0, 0, 0)
	}
	return spatial.Identity
}

func findLink(m *sdf.Model, name string) *sdf.Link {
	if i := slices.IndexFunc(m.Links, func(l sdf.Link) bool { return l.Name == name }); i >= 0 {
		return &m.Links[i]
	}
	return nil
}

func findJoint(m *sdf.Model, name string) *sdf.Joint {
	if i := slices.IndexFunc(m.Joints, func(j sdf.Joint) bool { return j.Name == name }); i >= 0 {
		return &m.Joints[i]
	}
	return nil
}

// jointsAbove lists the joints from a link up to the top of its tree. It stops at a cycle, which SDF allows.
func jointsAbove(m *sdf.Model, link string) (chain []*sdf.Joint) {
	above := map[string]*sdf.Joint{}
	for i := range slices.Backward(m.Joints) {
		above[m.Joints[i].Child] = &m.Joints[i]
	}
	for joint := above[link]; joint != nil; joint = above[joint.Parent] {
		chain = append(chain, joint)
		delete(above, joint.Child)
	}
	return chain
}

func topLink(m *sdf.Model, link string) string {
	for _, joint := range jointsAbove(m, link) {
		if findLink(m, joint.Parent) != nil {
			link = joint.Parent
		}
	}
	return link
}
