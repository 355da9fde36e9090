package sdf

import (
	"fmt"
	"slices"

	"paddock/internal/spatial"
	"paddock/internal/xmlfile"
)

func (r *reader) world(e *xmlfile.Element, version int) *Model {
	world := r.model(e, version)
	for _, population := range e.All("population") {
		r.populate(world, population, version)
	}
	state := e.Child("state")
	for _, inserted := range state.Child("insertions").All("model") {
		m := r.model(inserted, version)
		m.Pose = r.pose(inserted.Child("pose"))
		r.addParts(world, m.parts, inserted)
		world.Models = append(world.Models, m)
	}
	deleted := map[string]bool{}
	for _, name := range state.Child("deletions").All("name") {
		deleted[name.Text] = true
	}
	world.Models = slices.DeleteFunc(world.Models, func(m *Model) bool { return deleted[m.Name] })
	r.applyStates(world, spatial.Identity, state)
	return world
}

// applyStates moves the models in parent, which is at that pose, to where a saved <state> has them.
// A state's poses are all in the world's frame.
func (r *reader) applyStates(parent *Model, at spatial.Transform, states *xmlfile.Element) {
	byName, toParent := named(states, "model", "model_state"), at.RigidInverse()
	parent.Models = slices.Clone(parent.Models)
	for i, shared := range parent.Models {
		state := byName[shared.Name]
		if state == nil || r.Err != nil {
			continue
		}
		m, pose := *shared, at.Mul(shared.Pose)
		if state.Child("pose") != nil {
			pose = r.pose(state.Child("pose"))
		}
		m.Pose = toParent.Mul(pose)
		scale, links, toModel := spatial.Scaling(vector(r.Floats(state.Child("scale"), 1, 1, 1))), named(state, "link", "link_state"), pose.RigidInverse()
		m.Links = slices.Clone(m.Links)
		for k := range m.Links {
			link := &m.Links[k]
			if saved := links[link.Name].Child("pose"); saved != nil {
				link.Pose = toModel.Mul(r.pose(saved))
			}
			link.Collisions, link.Visuals = scaled(link.Collisions, scale), scaled(link.Visuals, scale)
		}
		r.applyStates(&m, pose, state)
		parent.Models[i] = &m
	}
}

func named(parent *xmlfile.Element, kinds ...string) map[string]*xmlfile.Element {
	byName := map[string]*xmlfile.Element{}
	for _, e := range parent.All(kinds...) {
		byName[e.Attr("name")] = e
	}
	return byName
}

func scaled(shapes []Shape, scale spatial.Transform) []Shape {
	shapes = slices.Clone(shapes)
	for i := range shapes {
		shapes[i].Pose = shapes[i].Pose.Mul(scale)
	}
	return shapes
}

// populate adds the copies of a <population>. As in Classic, they take only a position from it.
func (r *reader) populate(world *Model, e *xmlfile.Element, version int) {
	if e.Child("model") == nil {
		r.Fail(e.Errorf("a <population> needs a <model>"))
		return
	}
	original, region := r.model(e.Child("model"), version), r.pose(e.Child("pose"))
	count, position := r.distribution(e)
	if !(count*float64(original.parts) <= maxParts) {
		r.Fail(e.Errorf("its %.0f copies are past the limit of %d models, links and shapes", count, maxParts))
		return
	}
	r.addParts(world, int(max(count, 0))*original.parts, e)
	for i := 0; i < int(max(count, 0)) && r.Err == nil; i++ {
		clone := *original
		clone.Name, clone.Pose.Origin = fmt.Sprint(original.Name, "_clone_", i), region.Point(position(i))
		world.Models = append(world.Models, &clone)
	}
}
