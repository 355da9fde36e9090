package collada

import (
	"cmp"
	"math"

	"paddock/internal/spatial"
	"paddock/internal/xmlfile"
	"paddock/simcore/internal/format/mapfile"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
)

const (
	maxNodeDepth = 1000
	maxVisits    = 5_000_000 // Children of nodes, counting every copy of a node.
	maxBindings  = 200_000_000
)

// placement is one copy of a geometry in the scene.
type placement struct {
	node      string // The name of the nearest node above that has one.
	geometry  *xmlfile.Element
	instance  *xmlfile.Element // It binds the materials.
	transform spatial.Transform
}

// place returns the scene's triangles. It walks the scene twice, so that it knows the total before it makes any copy.
func (d *decoder) place(unit spatial.Transform) (*mapfile.Mesh, error) {
	top, err := d.scene()
	if err != nil {
		return nil, err
	}
	total, bindings := 0, 0
	err = d.walk(top, unit, func(p *placement) error {
		own, err := d.geometry(p.geometry)
		total += own.end - own.start
		bindings += len(d.runs[p.geometry]) * (1 + len(p.instance.Child("bind_material", "technique_common").All("instance_material")))
		if bindings > maxBindings {
			return scene.TooLarge("pairs of a primitive and a material that its node binds", maxBindings)
		}
		if total > scene.MaxTriangles {
			return scene.TooLarge("triangles, counting every copy of a mesh", scene.MaxTriangles)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	mesh := &mapfile.Mesh{Triangles: make([]geom.Triangle, 0, total)}
	err = d.walk(top, unit, func(p *placement) error {
		own, start := d.geometries[p.geometry], len(mesh.Triangles)
		mesh.Triangles = geom.AppendTransformed(mesh.Triangles, d.faces.Triangles[own.start:own.end], &p.transform)
		mesh.Coats = d.coats(mesh.Coats, p, start)
		mesh.AddPart(p.node, p.geometry.Attr("name"), start, len(mesh.Triangles))
		return nil
	})
	return mesh, err
}

// scene returns the <visual_scene> that the file shows, or else its first.
func (d *decoder) scene() (*xmlfile.Element, error) {
	if link := d.root.Child("scene", "instance_visual_scene"); link != nil {
		return d.follow(link, "url", "visual_scene")
	}
	if first := d.root.Child("library_visual_scenes", "visual_scene"); first != nil {
		return first, nil
	}
	return nil, fault(d.root, "it has no visual_scene")
}

// walker visits every placement of a geometry in the scene.
type walker struct {
	*decoder
	visit  func(*placement) error
	onPath map[*xmlfile.Element]bool
	visits int
}

func (d *decoder) walk(top *xmlfile.Element, unit spatial.Transform, visit func(*placement) error) error {
	w := walker{decoder: d, visit: visit, onPath: map[*xmlfile.Element]bool{}}
	return w.children(top, placement{transform: unit})
}

func (w *walker) node(node *xmlfile.Element, at placement) error {
	if w.onPath[node] {
		return fault(node, "its nodes form a cycle: this one contains itself")
	}
	if len(w.onPath) >= maxNodeDepth {
		return scene.TooLarge("levels of node depth", maxNodeDepth)
	}
	w.onPath[node] = true
	defer delete(w.onPath, node)
	for _, child := range node.Children {
		step, err := w.transform(child)
		if err != nil {
			return err
		}
		at.transform = at.transform.Mul(step)
	}
	at.node = cmp.Or(node.Attr("name"), at.node)
	return w.children(node, at)
}

func (w *walker) children(parent *xmlfile.Element, at placement) error {
	w.visits += len(parent.Children)
	if w.visits > maxVisits {
		return scene.TooLarge("elements in its nodes, counting every copy of a node", maxVisits)
	}
	for _, child := range parent.Children {
		if err := w.child(child, at); err != nil {
			return err
		}
	}
	return nil
}

func (w *walker) child(e *xmlfile.Element, at placement) (err error) {
	switch e.Name {
	case "node":
		return w.node(e, at)
	case "instance_node":
		node, err := w.follow(e, "url", "node", "visual_scene")
		if err != nil {
			return err
		}
		return w.node(node, at)
	case "instance_geometry":
		at.geometry, err = w.follow(e, "url", "geometry")
	case "instance_controller":
		err = w.unwrap(e, &at)
	default:
		return nil
	}
	if err != nil {
		return err
	}
	at.instance = e
	return w.visit(&at)
}

// unwrap finds the geometry beneath a skin, a morph or a skin over a morph, in the shape in which it was bound.
func (d *decoder) unwrap(instance *xmlfile.Element, at *placement) error {
	e, err := d.follow(instance, "url", "controller")
	for layers := 0; err == nil && e.Name == "controller"; layers++ {
		layer := cmp.Or(e.Child("skin"), e.Child("morph"))
		if layer == nil || layers == 2 {
			return fault(e, "a controller leads to no geometry")
		}
		if matrix := layer.Child("bind_shape_matrix"); matrix != nil {
			bound, err := d.transform(matrix)
			if err != nil {
				return err
			}
			at.transform = at.transform.Mul(bound)
		}
		e, err = d.follow(layer, "source", "geometry", "controller")
	}
	at.geometry = e
	return err
}

// transform returns what one child of a node adds to the node's placement. It reads each child once, however
// many copies of the node there are.
func (d *decoder) transform(e *xmlfile.Element) (spatial.Transform, error) {
	var size int
	switch e.Name {
	case "translate", "scale":
		size = 3
	case "rotate":
		size = 4
	case "lookat":
		size = 9
	case "matrix", "bind_shape_matrix":
		size = 16
	case "skew":
		return spatial.Identity, mapfile.Unsupported("line %d is a skew; export it with its transforms as matrices", e.Line)
	default:
		return spatial.Identity, nil
	}
	if known, ok := d.transforms[e]; ok {
		return known, nil
	}
	v, words := make([]float64, size), numbersIn(e)
	err := words.fill(v)
	d.transforms[e] = toTransform(e.Name, v)
	return d.transforms[e], err
}

func toTransform(kind string, v []float64) spatial.Transform {
	t, first := spatial.Identity, geom.Vec3{X: v[0], Y: v[1], Z: v[2]}
	switch kind {
	case "translate":
		t.Origin = first
	case "scale":
		t.X.X, t.Y.Y, t.Z.Z = first.X, first.Y, first.Z
	case "rotate": // An axis, and degrees.
		sin, cos := spatial.SinCos(math.Mod(v[3], 720) / 360 * math.Pi)
		axis := first.Scale(sin)
		t = spatial.Quat{cos * first.Len(), axis.X, axis.Y, axis.Z}.Transform()
	case "lookat": // An eye, the point at which its -Z looks, and the upward direction.
		unit := func(a geom.Vec3) geom.Vec3 { return a.Scale(1 / a.Len()) }
		t.Origin, t.Z = first, unit(first.Sub(geom.Vec3{X: v[3], Y: v[4], Z: v[5]}))
		t.X = unit(geom.Vec3{X: v[6], Y: v[7], Z: v[8]}.Cross(t.Z))
		t.Y = t.Z.Cross(t.X)
	default: // A matrix, row by row.
		column := func(i int) geom.Vec3 { return geom.Vec3{X: v[i], Y: v[4+i], Z: v[8+i]} }
		t = spatial.Transform{X: column(0), Y: column(1), Z: column(2), Origin: column(3)}
	}
	return t
}
