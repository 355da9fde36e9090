package sdf

import (
	"cmp"
	"slices"

	"paddock/internal/spatial"
	"paddock/internal/xmlfile"
)

// urdf reads a <robot> as the model that Gazebo would make of it, but merges no links. Links and
// joints come parents first, the root link is the model's frame, and every joint is at zero.
func (r *reader) urdf(robot *xmlfile.Element) *Model {
	m := &Model{Name: robot.Attr("name"), Pose: spatial.Identity, Element: robot, parts: 1, frames: map[string]spatial.Transform{}}
	links, extensions := named(robot, "link"), map[string][]*xmlfile.Element{}
	for _, e := range robot.All("gazebo") {
		if reference := e.Attr("reference"); reference == "" {
			m.Plugins = append(m.Plugins, e.All("plugin")...)
		} else {
			extensions[reference] = append(extensions[reference], e.All("sensor")...)
		}
	}
	r.addParts(m, len(m.Plugins), robot)
	root, below := r.urdfTree(robot, links)
	if r.Err != nil {
		return m
	}
	add := func(name string, pose spatial.Transform) {
		link := Link{Name: name, Pose: pose, Collisions: r.urdfShapes(links[name], "collision"), Visuals: r.urdfShapes(links[name], "visual")}
		for _, e := range extensions[name] {
			link.Sensors = append(link.Sensors, Sensor{r.pose(e.Child("pose")), e})
		}
		m.Links, m.frames[name] = append(m.Links, link), pose
		r.addParts(m, 1+len(link.Collisions)+len(link.Visuals)+len(link.Sensors), links[name])
	}
	add(root, spatial.Identity)
	for waiting := []string{root}; len(waiting) > 0; waiting = waiting[1:] {
		parent := m.frames[waiting[0]]
		for _, e := range below[waiting[0]] {
			joint := Joint{
				Name: e.Attr("name"), Type: e.Attr("type"), Parent: waiting[0], Child: e.Child("child").Attr("link"),
				Pose: parent.Mul(r.urdfOrigin(e)), Axis: unit(vector(r.AttrFloats(e.Child("axis"), "xyz", 1, 0, 0))),
				Upper: r.AttrFloats(e.Child("limit"), "upper", 0)[0],
			}
			m.Joints, waiting = append(m.Joints, joint), append(waiting, joint.Child)
			add(joint.Child, joint.Pose)
		}
	}
	if len(m.Links) < len(links) {
		r.Fail(robot.Errorf("its joints form a cycle, so %d links do not hang from the root %.60q", len(links)-len(m.Links), root))
	}
	return m
}

// urdfTree returns the one link that has no parent, and the joints below each link.
func (r *reader) urdfTree(robot *xmlfile.Element, links map[string]*xmlfile.Element) (root string, below map[string][]*xmlfile.Element) {
	below, hasParent := map[string][]*xmlfile.Element{}, map[string]bool{}
	for _, joint := range robot.All("joint") {
		parent, child := joint.Child("parent").Attr("link"), joint.Child("child").Attr("link")
		for _, name := range []string{parent, child} {
			if links[name] == nil {
				r.Fail(joint.Errorf("the joint %.60q needs the link %.60q, and there is none", joint.Attr("name"), name))
			}
		}
		if hasParent[child] {
			r.Fail(joint.Errorf("it gives the link %.60q a second parent", child))
		}
		below[parent], hasParent[child] = append(below[parent], joint), true
	}
	var roots []string
	for _, link := range robot.All("link") {
		name := link.Attr("name")
		if name == "" || links[name] != link {
			r.Fail(link.Errorf("each link needs a name of its own, and %.60q is none", name))
		}
		if !hasParent[name] {
			roots = append(roots, name)
		}
	}
	if len(roots) != 1 {
		r.Fail(robot.Errorf("a robot needs one link with no parent, and it has %d %.60q; join all links in a tree with no cycle", len(roots), roots[:min(len(roots), 4)]))
	}
	return cmp.Or(roots...), below
}

func (r *reader) urdfOrigin(e *xmlfile.Element) spatial.Transform {
	angles := r.AttrFloats(e.Child("origin"), "rpy", 0, 0, 0)
	return spatial.Rigid(vector(r.AttrFloats(e.Child("origin"), "xyz", 0, 0, 0)), angles[0], angles[1], angles[2])
}

// urdfShapes rewrites geometry as SDF has it, with elements in place of attributes.
func (r *reader) urdfShapes(link *xmlfile.Element, kind string) (shapes []Shape) {
	for _, e := range link.All(kind) {
		geometry := e.Child("geometry").Clone()
		for _, shape := range geometry.All("box", "cylinder", "sphere", "capsule", "mesh") {
			for _, attr := range shape.Attrs {
				name := cmp.Or(map[string]string{"filename": "uri"}[attr.Name], attr.Name)
				shape.Children = slices.Insert(shape.Children, 0, &xmlfile.Element{Name: name, Text: shape.Attr(attr.Name), File: shape.File, Line: shape.Line})
			}
		}
		shapes = append(shapes, Shape{r.urdfOrigin(e), geometry, e})
	}
	return shapes
}
