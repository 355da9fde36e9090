package raycast

import (
	"math"

	"paddock/simcore/internal/sim/geom"
)

// tree is a bounding volume hierarchy with width children to a node. The root comes first.
type tree struct {
	nodes  []node
	leaves int
}

// node holds its children's boxes as centres and half sizes. A slice's walk reads no Z.
type node struct {
	x, y, halfX, halfY lanes
	child              [width]child
	z, halfZ           lanes
}

// child is the index of a node, or with the sign bit set, of a leaf.
type child int32

func leafChild(i int) child { return child(i) | math.MinInt32 }

// chainBit marks a leaf as a chain.
const chainBit = 1 << 30

func (c child) leaf() int { return int(c & (chainBit - 1)) }

// renameLeaves replaces the reference to each leaf.
func (t *tree) renameLeaves(rename func(leaf int) child) {
	for i := range t.nodes {
		for lane, c := range t.nodes[i].child {
			if c < 0 {
				t.nodes[i].child[lane] = rename(c.leaf())
			}
		}
	}
}

// unusedX is the X of an unused child: beyond any lidar's range, yet finite when squared.
const unusedX = 1e15

type box struct{ low, high geom.Vertex }

func boxAround(points ...geom.Vertex) box {
	b := box{points[0], points[0]}
	for i := range points[1:] {
		b.include(&points[i+1])
	}
	return b
}

func (b *box) include(p *geom.Vertex) {
	for axis, x := range p {
		b.low[axis], b.high[axis] = min(b.low[axis], x), max(b.high[axis], x)
	}
}

// boxMargin widens a box, in metres and in proportion, past the rounding of the walk.
const boxMargin = 2e-6

func centreAndHalf(low, high float64) (centre, half float32) {
	centre = float32((low + high) / 2)
	exact := max(high-float64(centre), float64(centre)-low)
	return centre, float32(geom.Mul(exact, 1+boxMargin) + boxMargin)
}

// buildTree arranges n primitives, leaving out those for which bounds reports false.
// It returns the members of each leaf too.
func buildTree(n int, s splitter, bounds func(int) (box, bool)) (tree, [][]item) {
	items := itemsOf(n, bounds)
	if len(items) == 0 {
		return tree{}, nil
	}
	b := builder{splitter: s, bounds: bounds}
	b.branches = make([]branch, 0, len(items)/3+1)
	root := b.grow(items, math.MaxInt32, new(costs))
	b.nodes = largeSlice[node](len(b.leaves)/4 + 1)[:0] // nearly always enough
	b.emit(root)
	return tree{b.nodes, len(b.leaves)}, b.leaves
}

// builder grows a binary tree, and then regroups it into wide nodes at the least total
// area, by the dynamic programme of Ylitie, Karras and Laine (2017).
type builder struct {
	splitter
	bounds   func(int) (box, bool)
	branches []branch
	leaves   [][]item
	nodes    []node
}

// branch is a node of the binary tree.
type branch struct {
	box         box
	left, right int32 // a leaf has its index in left and -1 in right
	// toLeft[k-1] is how many of k lanes the left side gets when the branch is spread
	// over them, or 0 if it does better as one node.
	toLeft [width]uint8
	// ownLeft is the left side's share of the lanes of the branch's own node.
	ownLeft uint8
}

// costs[k-1] is the least area of the nodes that a branch needs if it has k lanes of its parent.
type costs [width]float32

// grow makes a branch of the items, none of which is larger than largest, and fills in its cost.
func (b *builder) grow(items []item, largest int32, cost *costs) int32 {
	if b.fitInLeaf(items) {
		whole, _ := b.bounds(int(items[0].index))
		for _, it := range items[1:] {
			one, _ := b.bounds(int(it.index))
			whole.include(&one.low)
			whole.include(&one.high)
		}
		b.branches = append(b.branches, branch{box: whole, left: int32(len(b.leaves)), right: -1})
		b.leaves = append(b.leaves, items)
		return int32(len(b.branches) - 1)
	}
	var left, right costs
	var br branch
	middle, largestIn := b.split(items, largest)
	br.left = b.grow(items[:middle], largestIn[0], &left)
	br.right = b.grow(items[middle:], largestIn[1], &right)
	br.box = b.branches[br.left].box
	br.box.include(&b.branches[br.right].box.low)
	br.box.include(&b.branches[br.right].box.high)

	for k := 2; k <= width; k++ {
		for share := 1; share < k; share++ {
			if c := left[share-1] + right[k-share-1]; share == 1 || c < cost[k-1] {
				cost[k-1], br.toLeft[k-1] = c, uint8(share)
			}
		}
	}
	size := br.box.high.Vec3().Sub(br.box.low.Vec3())
	own := cost[width-1] + float32(b.area(size.X, size.Y, size.Z))
	br.ownLeft = br.toLeft[width-1]
	for k := range cost {
		if k == 0 || own < cost[k] {
			cost[k], br.toLeft[k] = own, 0
		}
	}
	b.branches = append(b.branches, br)
	return int32(len(b.branches) - 1)
}

// spread appends the branches that stand for branch i when it has so many lanes.
func (b *builder) spread(out []int32, i int32, lanes uint8) []int32 {
	br := &b.branches[i]
	share := br.toLeft[lanes-1]
	if share == 0 {
		return append(out, i)
	}
	return b.spread(b.spread(out, br.left, share), br.right, lanes-share)
}

// emit makes a node of branch i, and nodes of all below it.
func (b *builder) emit(i int32) child {
	members := make([]int32, 0, width)
	if br := &b.branches[i]; br.right < 0 {
		members = append(members, i)
	} else {
		members = b.spread(b.spread(members, br.left, br.ownLeft), br.right, width-br.ownLeft)
	}
	index := len(b.nodes)
	b.nodes = append(b.nodes, node{})
	var n node
	for lane := len(members); lane < width; lane++ {
		n.x[lane] = unusedX
	}
	for lane, member := range members {
		br := &b.branches[member]
		low, high := br.box.low.Vec3(), br.box.high.Vec3()
		n.x[lane], n.halfX[lane] = centreAndHalf(low.X, high.X)
		n.y[lane], n.halfY[lane] = centreAndHalf(low.Y, high.Y)
		n.z[lane], n.halfZ[lane] = centreAndHalf(low.Z, high.Z)
		if br.right < 0 {
			n.child[lane] = leafChild(int(br.left))
		} else {
			n.child[lane] = b.emit(member)
		}
	}
	b.nodes[index] = n
	return child(index)
}
