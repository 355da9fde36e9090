package raycast

import "paddock/simcore/internal/sim/geom"

// Mesh is a whole map made ready for scanning. It is immutable, so scanners may share it.
type Mesh struct {
	tree   tree
	blocks []triangleBlock
	order  []int32 // for each lane of each block, its triangle's index in the list that the mesh was made from
}

// triangleBlock is a leaf of a mesh's tree.
type triangleBlock struct {
	corners [3][3]lanes
	// Unit normals are stored because float32 cannot work them out for a sliver.
	// Zero marks an unused lane.
	normal [3]lanes
}

// NewMesh copies the triangles into a tree.
func NewMesh(tris []geom.Triangle) *Mesh {
	tree, leaves := buildTree(len(tris), splitter{}, func(i int) (box, bool) {
		return boxAround(tris[i][:]...), triangleInWorld(&tris[i])
	})
	m := &Mesh{tree, largeSlice[triangleBlock](len(leaves)), make([]int32, len(leaves)*width)}
	for i, leaf := range leaves {
		for lane, it := range leaf {
			m.blocks[i].set(lane, &tris[it.index])
			m.order[i*width+lane] = it.index
		}
	}
	return m
}

func (b *triangleBlock) set(lane int, t *geom.Triangle) {
	for i := range t {
		for axis, x := range t[i] {
			b.corners[i][axis][lane] = x
		}
	}
	normal := t[1].Vec3().Sub(t[0].Vec3()).Cross(t[2].Vec3().Sub(t[0].Vec3()))
	if length := normal.Len(); length > 0 {
		for axis, x := range toFloat32(normal.Scale(1 / length)) {
			b.normal[axis][lane] = x
		}
	}
}

func triangleInWorld(t *geom.Triangle) bool {
	for i := range t {
		if !inWorld(float64(t[i][0])) || !inWorld(float64(t[i][1])) || !inWorld(float64(t[i][2])) {
			return false
		}
	}
	return true
}
