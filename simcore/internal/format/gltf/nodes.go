package gltf

import (
	"fmt"
	"slices"

	"paddock/internal/spatial"
	"paddock/simcore/internal/format/mapfile"
	"paddock/simcore/internal/sim/scene"
)

// roots returns the top nodes of the default scene or, in a file with no scenes, of the whole file.
func (d *decoder) roots() ([]natural, error) {
	if len(d.Scenes) > 0 {
		scene, err := item(d.Scenes, d.Scene, "scene")
		if err != nil {
			return nil, err
		}
		return scene.Nodes, nil
	}
	isChild := map[natural]bool{}
	for _, n := range d.Nodes {
		for _, child := range n.Children {
			isChild[child] = true
		}
	}
	var roots []natural
	for i := range natural(len(d.Nodes)) {
		if !isChild[i] {
			roots = append(roots, i)
		}
	}
	if stray := d.unreached(roots); stray >= 0 {
		return nil, mapfile.Damaged("its nodes form a cycle: node %d has no topmost parent", stray)
	}
	return roots, nil
}

// unreached returns the first node that is not below one of the roots, or -1.
func (d *decoder) unreached(roots []natural) int {
	reached := make([]bool, len(d.Nodes))
	for waiting := slices.Clone(roots); len(waiting) > 0; waiting = waiting[1:] {
		if i := waiting[0]; int(i) < len(reached) && !reached[i] {
			reached[i], waiting = true, append(waiting, d.Nodes[i].Children...)
		}
	}
	return slices.Index(reached, false)
}

// walker visits every placement of a node that has a mesh in the scene.
type walker struct {
	*decoder
	visit      func(n *node, placement *spatial.Transform) error
	onPath     []bool
	placements int
}

func (d *decoder) walk(visit func(n *node, placement *spatial.Transform) error) error {
	roots, err := d.roots()
	if err != nil {
		return err
	}
	w := walker{decoder: d, visit: visit, onPath: make([]bool, len(d.Nodes))}
	return w.nodes(roots, spatial.Identity, 0)
}

func (w *walker) nodes(indices []natural, parent spatial.Transform, depth int) error {
	for _, index := range indices {
		n, err := item(w.Nodes, index, "node")
		switch {
		case err != nil:
			return err
		case w.onPath[index]:
			return mapfile.Damaged("its nodes form a cycle: node %d contains itself", index)
		case depth >= maxNodeDepth:
			return scene.TooLarge("levels of node depth", maxNodeDepth)
		}
		if err := w.count(1); err != nil {
			return err
		}
		placement := parent.Mul(n.transform())
		if err := w.place(n, &placement); err != nil {
			return err
		}
		w.onPath[index] = true
		if err := w.nodes(n.Children, placement, depth+1); err != nil {
			return err
		}
		w.onPath[index] = false
	}
	return nil
}

func (w *walker) count(placements int) error {
	w.placements += placements
	if w.placements > maxPlacements {
		return scene.TooLarge("placed nodes and instances", maxPlacements)
	}
	return nil
}

// place visits the node's mesh: once, or once for each GPU instance.
func (w *walker) place(n *node, placement *spatial.Transform) error {
	if n.Mesh == nil {
		return nil
	}
	if _, err := item(w.Meshes, *n.Mesh, "mesh"); err != nil {
		return err
	}
	if n.Extensions.Instancing == nil {
		return w.visit(n, placement)
	}
	attributes := n.Extensions.Instancing.Attributes
	instance := node{Translation: new(vector), Rotation: new(quaternion), Scale: &vector{1, 1, 1}}
	targets := [][]float64{instance.Translation[:], instance.Rotation[:], instance.Scale[:]}
	var sources [3]*array
	count := -1
	for k, index := range []*natural{attributes.Translation, attributes.Rotation, attributes.Scale} {
		if index == nil {
			continue
		}
		source, err := w.array(*index, fmt.Sprint("VEC", len(targets[k])))
		if err != nil {
			return err
		}
		if count >= 0 && source.count != count {
			return mapfile.Damaged("a node has both %d and %d instances", count, source.count)
		}
		sources[k], count = source, source.count
	}
	if count < 0 {
		return w.visit(n, placement)
	}
	if err := w.count(count); err != nil {
		return err
	}
	for i := range count {
		for k, source := range sources {
			for c := 0; source != nil && c < len(targets[k]); c++ {
				targets[k][c] = source.at(i, c)
			}
		}
		combined := placement.Mul(instance.transform())
		if err := w.visit(n, &combined); err != nil {
			return err
		}
	}
	return nil
}
