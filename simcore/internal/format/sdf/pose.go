package sdf

import (
	"cmp"
	"math"
	"strings"

	"paddock/internal/spatial"
	"paddock/internal/xmlfile"
)

// ReadPose reads a <pose> in any notation, and leaves its relative_to to the caller.
func ReadPose(n *xmlfile.Numbers, e *xmlfile.Element) spatial.Transform {
	if e.Attr("rotation_format") == "quat_xyzw" {
		v := n.Floats(e, 0, 0, 0, 0, 0, 0, 1)
		pose := spatial.Quat{v[6], v[3], v[4], v[5]}.Transform()
		pose.Origin = vector(v)
		return pose
	}
	if format := e.Attr("rotation_format"); format != "" && format != "euler_rpy" {
		n.Fail(e.Errorf("the rotation_format %.40q is neither euler_rpy nor quat_xyzw", format))
	}
	v := n.Floats(e, 0, 0, 0, 0, 0, 0)
	angles := vector(v[3:])
	if xmlfile.IsTrue(e.Attr("degrees"), false) {
		angles = angles.Scale(math.Pi / 180)
	}
	return spatial.Rigid(vector(v), angles.X, angles.Y, angles.Z)
}

func (r *reader) pose(e *xmlfile.Element) spatial.Transform { return ReadPose(&r.Numbers, e) }

func vector(v []float64) spatial.Vec3 { return spatial.Vec3{X: v[0], Y: v[1], Z: v[2]} }

// place returns the pose of a model whose placement frame, if it has one, is to be at pose.
func (r *reader) place(m *Model, pose spatial.Transform, placementFrame string, at *xmlfile.Element) spatial.Transform {
	frame, found := m.frame(placementFrame)
	if !found {
		r.Fail(at.Errorf("the placement frame %.60q is not in the model", placementFrame))
	}
	return pose.Mul(frame.RigidInverse())
}

// frame returns the pose in m of something that it holds, perhaps within a nested model.
func (m *Model) frame(name string) (spatial.Transform, bool) {
	if name == "" || name == "__model__" {
		return spatial.Identity, true
	}
	if pose, found := m.frames[name]; found {
		return pose, true
	}
	if outer, rest, _ := strings.Cut(name, "::"); m.nested[outer] != nil {
		pose, found := m.nested[outer].frame(rest)
		return m.nested[outer].Pose.Mul(pose), found
	}
	return spatial.Identity, false
}

// scope is the named frames of one model or world, each of which may be placed relative to another.
type scope struct {
	*reader
	nodes map[string]*node
	chain int // how many frames are being resolved
}

// maxChain bounds a chain of relative_to.
const maxChain = 10_000

type node struct {
	element *xmlfile.Element // for errors
	local   spatial.Transform
	parent  string
	// optional says that the parent was named by the old attribute frame, which Classic ignored.
	optional bool
	// model is set for a nested model, into which names with :: lead.
	model *Model

	resolving, resolved bool
	pose                spatial.Transform
}

// newNode reads the pose of an element that is placed in the frame of parent unless it says otherwise.
func (r *reader) newNode(e *xmlfile.Element, parent string) *node {
	pose := e.Child("pose")
	relativeTo := cmp.Or(pose.Attr("relative_to"), pose.Attr("frame"))
	return &node{element: e, local: r.pose(pose), parent: cmp.Or(relativeTo, parent), optional: pose.Attr("relative_to") == "" && relativeTo != ""}
}

// add names a node. Old files give a link and a joint one name, and the link's counts.
func (s *scope) add(name string, n *node) *node {
	if s.nodes[name] == nil || n.element.Name == "link" && s.nodes[name].element.Name != "link" {
		s.nodes[name] = n
	}
	return n
}

// resolve returns a node's pose in the scope.
func (s *scope) resolve(n *node) spatial.Transform {
	if n.resolving || s.chain > maxChain {
		s.Fail(n.element.Errorf("its pose is relative to itself, through a cycle of frames, or to a chain of more than %d", maxChain))
		return spatial.Identity
	}
	if !n.resolved {
		n.resolving, s.chain = true, s.chain+1
		parent, found := s.lookUp(n.parent)
		if !found && !n.optional && len(s.missing) == 0 { // A missing include takes its frames with it.
			s.Fail(n.element.Errorf("it is placed relative to %.60q, and there is no such frame", n.parent))
		}
		n.pose, n.resolving, n.resolved, s.chain = parent.Mul(n.local), false, true, s.chain-1
	}
	return n.pose
}

func (s *scope) lookUp(name string) (spatial.Transform, bool) {
	if n := s.nodes[name]; n != nil && name != "" {
		return s.resolve(n), true
	}
	if outer, rest, nested := strings.Cut(name, "::"); nested && s.nodes[outer] != nil && s.nodes[outer].model != nil {
		model := s.resolve(s.nodes[outer])
		pose, found := s.nodes[outer].model.frame(rest)
		return model.Mul(pose), found
	}
	return spatial.Identity, name == "" || name == "__model__" || name == "world"
}

// within returns the pose, in a link's frame, of one of its shapes or sensors.
func (s *scope) within(link spatial.Transform, e *xmlfile.Element) spatial.Transform {
	n := s.newNode(e, "")
	if _, found := s.lookUp(n.parent); n.parent == "" || n.optional && !found {
		return n.local
	}
	toLink := link.RigidInverse()
	return toLink.Mul(s.resolve(n))
}
