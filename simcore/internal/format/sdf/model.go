package sdf

import (
	"cmp"
	"slices"

	"paddock/internal/spatial"
	"paddock/internal/xmlfile"
)

// model reads a <model> or a <world> of SDF 1.version, but for its own pose. It never returns nil.
func (r *reader) model(e *xmlfile.Element, version int) *Model {
	m := &Model{
		Name: e.Attr("name"), Pose: spatial.Identity, CanonicalLink: e.Attr("canonical_link"),
		Plugins: e.All("plugin"), Element: e, parts: 1 + len(e.All("plugin", "joint", "frame", "actor")),
		frames: map[string]spatial.Transform{}, nested: map[string]*Model{},
	}
	r.depth++
	defer func() { r.depth-- }()
	if r.depth > maxNesting {
		r.Fail(e.Errorf("models are nested past the limit of %d levels", maxNesting))
	}
	// Poses may refer to what comes later, so all frames are named before any is resolved.
	s := &scope{reader: r, nodes: map[string]*node{}}
	var finish []func()
	for _, child := range e.Children {
		if r.Err != nil {
			return m
		}
		if step := s.declare(m, child, version); step != nil {
			finish = append(finish, step)
		}
	}
	for _, step := range finish {
		step()
	}
	return m
}

// declare names the frames of one child of a model, and returns what adds it to the model.
func (s *scope) declare(m *Model, e *xmlfile.Element, version int) func() {
	name := e.Attr("name")
	var n *node
	var add func(pose spatial.Transform)
	switch e.Name {
	case "link":
		n, add = s.newNode(e, ""), func(pose spatial.Transform) { m.Links = append(m.Links, s.link(e, pose)) }
		s.addParts(m, 1+len(e.All("collision", "visual", "sensor")), e)
	case "joint":
		n, add = s.newNode(e, e.Value("child")), func(pose spatial.Transform) { m.Joints = append(m.Joints, s.joint(e, pose, version)) }
		// Classic finds a joint's links anywhere in the world, which places nothing that we need.
		n.optional = n.optional || e.Child("pose").Attr("relative_to") == ""
	case "frame":
		n, add = s.newNode(e, e.Attr("attached_to")), func(spatial.Transform) {}
	case "actor":
		n, add = s.newNode(e, ""), func(pose spatial.Transform) { m.Actors = append(m.Actors, Actor{name, pose, e}) }
	case "model":
		nested := s.model(e, version)
		n = s.newNode(e, "")
		n.local = s.place(nested, n.local, e.Attr("placement_frame"), e)
		return s.nest(m, nested, n)
	case "include":
		return s.declareInclude(m, e)
	default:
		return nil
	}
	s.add(name, n)
	return func() {
		add(s.resolve(n))
		if s.nodes[name] == n {
			m.frames[name] = n.pose
		}
	}
}

func (s *scope) nest(m, nested *Model, n *node) func() {
	n.model = nested
	s.add(nested.Name, n)
	s.addParts(m, nested.parts, n.element)
	return func() {
		nested.Pose = s.resolve(n)
		m.Models = append(m.Models, nested)
		m.frames[nested.Name], m.nested[nested.Name] = nested.Pose, nested
	}
}

func (s *scope) declareInclude(m *Model, e *xmlfile.Element) func() {
	included := s.include(e)
	if included == nil {
		return nil
	}
	own := *included
	own.Name, own.Plugins = cmp.Or(e.Value("name"), own.Name), slices.Concat(own.Plugins, e.All("plugin"))
	n := &node{element: e, local: own.Pose}
	if e.Child("pose") != nil {
		n = s.newNode(e, "")
		n.local = s.place(&own, n.local, cmp.Or(e.Value("placement_frame"), own.Element.Attr("placement_frame")), e)
	}
	if !xmlfile.IsTrue(e.Attr("merge"), false) {
		return s.nest(m, &own, n)
	}
	// A merged model's parts become the including model's own.
	proxy := "_merged__" + own.Name + "__model__"
	s.add(proxy, n)
	s.addParts(m, own.parts, e)
	for name, pose := range own.frames {
		s.add(name, &node{element: e, local: pose, parent: proxy})
	}
	for _, nested := range own.Models {
		s.nodes[nested.Name].model = nested
	}
	return func() {
		at, nested := s.resolve(n), own.Models
		own.Models = nil
		m.absorb(&own, "", at)
		for _, inner := range nested {
			moved := *inner
			moved.Pose = at.Mul(inner.Pose)
			m.Models, m.nested[moved.Name] = append(m.Models, &moved), &moved
		}
		for name, pose := range own.frames {
			m.frames[name] = at.Mul(pose)
		}
	}
}

func (s *scope) link(e *xmlfile.Element, pose spatial.Transform) Link {
	link := Link{Name: e.Attr("name"), Pose: pose}
	for _, child := range e.Children {
		switch child.Name {
		case "collision":
			link.Collisions = append(link.Collisions, Shape{s.within(pose, child), child.Child("geometry"), child})
		case "visual":
			link.Visuals = append(link.Visuals, Shape{s.within(pose, child), child.Child("geometry"), child})
		case "sensor":
			link.Sensors = append(link.Sensors, Sensor{s.within(pose, child), child})
		}
	}
	return link
}

func (s *scope) joint(e *xmlfile.Element, pose spatial.Transform, version int) Joint {
	joint := Joint{Name: e.Attr("name"), Type: e.Attr("type"), Parent: s.linkOf(e.Value("parent")), Child: s.linkOf(e.Value("child")), Pose: pose}
	// A world's joints move nothing for us, so a fault in one is no reason to refuse it.
	var lenient xmlfile.Numbers
	xyz := e.Child("axis", "xyz")
	joint.Axis, joint.Upper = unit(vector(lenient.Floats(xyz, 0, 0, 1))), lenient.Float(e.Child("axis", "limit", "upper"), 0)
	frame := xyz.Attr("expressed_in")
	if xmlfile.IsTrue(e.Value("axis", "use_parent_model_frame"), version > 0 && version <= 4) {
		frame = "__model__"
	}
	if given, found := s.lookUp(frame); found && frame != "" {
		toJoint := pose.RigidInverse()
		joint.Axis = toJoint.Direction(given.Direction(joint.Axis))
	}
	return joint
}

// linkOf follows a frame to the link, or the nested model's link, that it is attached to.
func (s *scope) linkOf(name string) string {
	for range maxNesting {
		n := s.nodes[name]
		switch {
		case n != nil && n.model != nil:
			return name + "::" + n.model.RootLink()
		case n == nil || n.element.Name != "frame":
			return name
		}
		name = n.element.Attr("attached_to")
	}
	return name
}

func unit(v spatial.Vec3) spatial.Vec3 {
	if length := v.Len(); length > 1e-9 && length < 1e9 {
		return v.Scale(1 / length)
	}
	return spatial.Vec3{Z: 1}
}
