package sdf

import (
	"errors"
	"path"
	"slices"
	"strings"

	"paddock/internal/resource"
	"paddock/internal/xmlfile"
)

// groundPlane is the model that Gazebo Classic ships, as far as it matters here.
const groundPlane = `<sdf><model name="ground_plane"><link name="link">
<collision name="collision"><geometry><plane><size>100 100</size></plane></geometry></collision>
<visual name="visual"><geometry><plane><size>100 100</size></plane></geometry></visual>
</link></model></sdf>`

// builtIn returns the ground plane or the sun, from Classic or from Fuel, or nil.
func builtIn(uri string) *xmlfile.Element {
	name := strings.NewReplacer(" ", "_", "%20", "_").Replace(strings.ToLower(path.Base(uri)))
	text := map[string]string{"ground_plane": groundPlane, "sun": "<sdf><light/></sdf>"}[name]
	if !strings.HasPrefix(uri, "model://") && !strings.Contains(strings.ToLower(uri), "/openrobotics/models/") {
		return nil
	}
	root, _ := xmlfile.Parse(name, []byte(text)) // An empty text gives nil.
	return root
}

// include returns the model that an <include> names, or nil if it is a light or is missing. Callers share the result.
func (r *reader) include(e *xmlfile.Element) *Model {
	root := r.includedFile(e)
	if root == nil {
		return nil
	}
	if slices.Contains(r.open, root.File) {
		r.Fail(e.Errorf("it includes %s, which is a cycle: that file leads back here", root.File))
		return nil
	}
	if changes := e.Child("experimental:params"); changes != nil {
		// Each change searches the copy, which takes about a hundredth as long as making it.
		for rounds := size(changes) / 100; rounds >= 0 && r.Err == nil; rounds-- {
			r.countElements(root, e)
		}
		if r.Err != nil {
			return nil
		}
		root = root.Clone()
		applyChanges(root.Child("model"), changes)
	}
	m, known := r.models[root]
	if !known && r.Err == nil {
		r.open = append(r.open, root.File)
		m = r.topModel(root)
		r.open, r.models[root] = r.open[:len(r.open)-1], m
	}
	return m
}

func (r *reader) includedFile(e *xmlfile.Element) *xmlfile.Element {
	uri := e.Value("uri")
	if uri == "" {
		r.Fail(e.Errorf("an <include> needs a <uri>"))
		return nil
	}
	key := [2]string{uri, e.File}
	file, known := r.found[key]
	if !known {
		var err error
		file, err = r.files.Find(uri, e.File)
		if _, notFound := errors.AsType[*resource.NotFoundError](err); notFound && builtIn(uri) != nil {
			file, err = uri, nil
			r.roots[file] = builtIn(uri)
		}
		r.found[key] = file
		r.Fail(r.missing.Note(err))
	}
	if r.roots[file] == nil && file != "" {
		root, err := r.files.ReadXML(file)
		if err != nil {
			r.Fail(e.Errorf("including %.200q: %w", uri, err))
		}
		r.countElements(root, e)
		r.roots[file] = root
	}
	return r.roots[file]
}

func size(root *xmlfile.Element) (count int) {
	root.Walk(func(e *xmlfile.Element) { count += 1 + len(e.Attrs) })
	return count
}

func (r *reader) countElements(root, at *xmlfile.Element) {
	r.elements += size(root)
	if r.elements > maxElements {
		r.Fail(at.Errorf("the included files together are past the limit of %d elements and attributes", maxElements))
	}
}

// applyChanges carries out an include's <experimental:params>. One that fits nothing is skipped, as in Gazebo.
func applyChanges(model, changes *xmlfile.Element) {
	for _, change := range changes.Children {
		names := strings.Split(change.Attr("element_id"), "::")
		if change.Attr("action") != "add" {
			if parent := descend(model, names[:len(names)-1]); parent != nil {
				applyChange(parent, change, change.Attr("action"), names[len(names)-1])
			}
		} else if parent := descend(model, names); parent != nil {
			parent.Children = append(parent.Children, change)
		}
	}
}

func descend(e *xmlfile.Element, names []string) *xmlfile.Element {
	for _, name := range names {
		if e == nil || name == "" {
			continue
		}
		parts := e.All("model", "link", "joint", "collision", "visual", "sensor")
		e = nil
		if i := slices.IndexFunc(parts, func(part *xmlfile.Element) bool { return part.Attr("name") == name }); i >= 0 {
			e = parts[i]
		}
	}
	return e
}

// applyChange acts on the child of parent that has the change's kind and that name.
func applyChange(parent, change *xmlfile.Element, action, name string) {
	i := slices.IndexFunc(parent.Children, func(e *xmlfile.Element) bool { return e.Name == change.Name && e.Attr("name") == name })
	switch {
	case action == "add":
		parent.Children = append(parent.Children, change.Clone())
	case i < 0:
	case action == "remove" && len(change.Children) == 0:
		parent.Children = slices.Delete(parent.Children, i, i+1)
	case action == "replace", action == "modify" && len(change.Children) == 0 && change.Text != "":
		replacement := change.Clone()
		replacement.Attrs = append(replacement.Attrs, xmlfile.Attr{Name: "name", Value: name})
		parent.Children[i] = replacement
	default:
		for _, inner := range change.Children {
			innerAction := inner.Attr("action")
			if innerAction == "" {
				innerAction = action
			}
			applyChange(parent.Children[i], inner, innerAction, inner.Attr("name"))
		}
	}
}
