package raycast

import (
	"math"
	"math/bits"
)

const (
	// edgeTolerance widens a triangle, in radians, by a little more than its edge tests'
	// rounding and that of pierce, so that no beam slips through a corner where several meet.
	edgeTolerance = 5e-7
	// edgeOn is the angle below which a triangle is seen edge-on, and left to its neighbours.
	edgeOn = 2e-7
)

func surveyMeshPortable(w *walk) {
	row, padded := w.survey[:w.surveyRow], len(w.groups)*width
	for group := range w.groups {
		var open [width]uint32
		for r := range w.rings {
			for lane, depth := range &w.depth[group*len(w.rings)+r] {
				// The difference is negative if the beam is open.
				open[lane] |= math.Float32bits(w.waveStart-depth) >> 31 << r
			}
		}
		copy(row[group*width:], open[:])
	}
	for i := padded; i < len(row); i++ {
		row[i] = row[i-padded]
	}
	w.widenSurvey()
}

// widenSurvey fills the survey's rows for windows of more than one column.
func (w *walk) widenSurvey() {
	row := w.survey[:w.surveyRow]
	for level := 1; level < surveyLevels; level++ {
		wider, step := w.survey[level*w.surveyRow:][:w.surveyRow], 1<<(level-1)
		for i, next := range row[step:] {
			wider[i] = row[i] | next
		}
		row = wider
	}
}

// openRings returns those of a view's rings that may be open in its columns.
func (w *walk) openRings(v view) uint32 {
	switch length := v.last - v.first + 1; {
	case length <= 0:
		return 0
	case length < longestRun:
		level := bits.Len32(uint32(length)) - 1
		row := w.survey[level*w.surveyRow:]
		return v.rings & (row[v.first] | row[v.last+1-1<<level])
	}
	return v.rings
}

func (w *walk) visibleInMesh(v view) bool { return w.openRings(v) != 0 }

// ringsOf returns the rings that may meet something between two heights, which lies
// from near to far away from the lidar's axis.
func (w *walk) ringsOf(bottom, top, near, far float32) uint32 {
	bottomAt, topAt := far, near
	if negative(bottom) {
		bottomAt = near
	}
	if negative(top) {
		topAt = far
	}
	first := ceil(mul(elevation(bottom, bottomAt)-slack-w.lowestRing, w.ringsPerTurn))
	end := floor(mul(elevation(top, topAt)+slack-w.lowestRing, w.ringsPerTurn)) + 1
	const all = ^uint32(0)
	return all << uint32(max(first, 0)) &^ (all << uint32(min(max(end, 0), w.ringCount)))
}

// viewMeshBox returns the view of a box whose centre is relative to the origin. It leaves the
// columns out if the box is out of range or between rings.
func (w *walk) viewMeshBox(centre, half [3]float32) (v view) {
	centre, half = transform(&w.tilt, &centre), transform(&w.absTilt, &half)
	gapX, gapY, gapZ := gap(centre[0], half[0]), gap(centre[1], half[1]), gap(centre[2], half[2])
	near2 := mul(gapX, gapX) + mul(gapY, gapY)
	v.distance = sqrt(near2 + mul(gapZ, gapZ))
	if v.distance >= w.reach {
		return v
	}
	farX, farY := abs(centre[0])+half[0], abs(centre[1])+half[1]
	v.rings = w.ringsOf(centre[2]-half[2], centre[2]+half[2], sqrt(near2), sqrt(mul(farX, farX)+mul(farY, farY)))
	if v.rings != 0 {
		v.first, v.last = w.boxColumns(centre[0], centre[1], half[0], half[1], w.twist)
	}
	return v
}

func advanceMeshPortable(w *walk) {
	w.resume((*walk).visibleInMesh)
	for i := 0; i < w.nodeCount; i++ { //nolint:intrange // the queue grows meanwhile
		n := &w.nodes[w.nodeQueue[i]]
		for lane, c := range &n.child {
			centre := [3]float32{w.relative(0, n.x[lane]), w.relative(1, n.y[lane]), w.relative(2, n.z[lane])}
			if v := w.viewMeshBox(centre, [3]float32{n.halfX[lane], n.halfY[lane], n.halfZ[lane]}); w.visibleInMesh(v) {
				w.route(c, v)
			}
		}
	}
}

func drawMeshPortable(w *walk)            { w.drawMesh(false) }
func drawIdentifyingMeshPortable(w *walk) { w.drawMesh(true) }

func (w *walk) drawMesh(identify bool) {
	for i, leaf := range w.leafQueue[:w.leafCount] {
		rings := w.leafRings[i]
		first, last := unpackRun(w.leafRun[i])
		narrow := rings&((rings-1)|w.steepRings) == 0 && last-first < width && int(last) < len(w.groups)*width
		for lane := range width {
			if narrow {
				w.drawNarrowTriangle(leaf.leaf(), lane, first, last, bits.TrailingZeros32(rings), identify)
			} else {
				w.drawTriangle(leaf.leaf(), lane, identify)
			}
		}
	}
}

// keepHit lowers a beam's depth to that of a triangle. Of several at one depth the lowest is the hit, so the order of drawing never shows.
func (w *walk) keepHit(at int, lane uint, t float32, triangle int, identify bool) {
	tied := math.Float32bits(t) == math.Float32bits(w.depth[at][lane])
	if nearer := lowers(&w.depth[at][lane], t); identify && (nearer || tied && uint32(triangle) < w.hits[at][lane]) {
		w.hits[at][lane] = uint32(triangle)
	}
}

// corners returns a triangle relative to the origin, both in the world's axes and in the lidar's.
func (w *walk) corners(block *triangleBlock, lane int) (relative, turned [3][3]float32) {
	for c := range relative {
		for axis := range 3 {
			relative[c][axis] = w.relative(axis, block.corners[c][axis][lane])
		}
		turned[c] = transform(&w.rotation, &relative[c])
	}
	return relative, turned
}

// drawNarrowTriangle serves a leaf that covers a few beams of one ring, as most far ones do.
// Trying each beam is then cheaper than working out which of them the triangle covers.
func (w *walk) drawNarrowTriangle(leaf, lane int, first, last int32, r int, identify bool) {
	_, corners := w.corners(&w.triangles[leaf], lane)
	for column := uint(first); column <= uint(last); column++ {
		if w.survey[column]>>r&1 != 0 {
			group := &w.groups[column/width]
			if outwards, hit := pierce(&corners, group.cos[column%width], group.sin[column%width], w.rings[r].tan); hit {
				w.keepHit(int(column/width)*len(w.rings)+r, column%width, mul(outwards, w.rings[r].sec), leaf*width+lane, identify)
			}
		}
	}
}

// pierce is the watertight ray-triangle test of Woop, Benthin and Wald (2013). Triangles get the same result
// on a shared edge, and the distance is a mean of the corners', so it stays on the triangle.
// It is NaN for one that is seen edge-on.
func pierce(corners *[3][3]float32, cos, sin, tan float32) (outwards float32, hit bool) {
	var along, left, up [3]float32
	for c, p := range corners {
		along[c], left[c] = mul(cos, p[0])+mul(sin, p[1]), side(p[0], p[1], cos, sin)
		up[c] = p[2] - mul(tan, along[c])
	}
	weight := func(b, c int) float32 { return mul(left[b], up[c]) - mul(left[c], up[b]) }
	weights := [3]float32{weight(1, 2), weight(2, 0), weight(0, 1)}
	if min(weights[0], weights[1], weights[2]) < 0 && max(weights[0], weights[1], weights[2]) > 0 {
		return 0, false
	}
	return dot(&weights, &along) / (weights[0] + weights[1] + weights[2]), true
}

// viewTriangle returns the view of corners in the lidar's frame. Its distance is from the lidar's axis.
func (w *walk) viewTriangle(p *[3][3]float32) (v view) {
	angle := azimuth(p[0][1], p[0][0])
	toB, toC := azimuth(p[1][1], p[1][0])-angle, azimuth(p[2][1], p[2][0])-angle
	toB, toC = toB-round(toB), toC-round(toC)
	right, left := min(toB, toC, 0), max(toB, toC, 0)
	half := halfSpan(left - right)
	v.first, v.last = w.columnRun(angle+mul(left+right, 0.5), half)
	if v.last < v.first {
		return v
	}
	var out2 [3]float32
	for i := range p {
		out2[i] = mul(p[i][0], p[i][0]) + mul(p[i][1], p[i][1])
	}
	// No point is nearer than the nearest corner times the cosine of half, here bounded from below.
	half += slack
	cosine := max(waveOverlap-mul(mul(half, half), 2*math.Pi*math.Pi), 0)
	v.distance = mul(sqrt(min(out2[0], out2[1], out2[2])), cosine)
	v.rings = w.ringsOf(min(p[0][2], p[1][2], p[2][2]), max(p[0][2], p[1][2], p[2][2]), v.distance, sqrt(max(out2[0], out2[1], out2[2])))
	return v
}

// edgePlane returns the normal of the plane through the origin and an edge, scaled so that
// one tolerance suits all. It is exactly negated for the triangle on the edge's other side.
func edgePlane(a, b *[3]float32, facing float32) (normal [3]float32) {
	sum := [3]float32{b[0] + a[0], b[1] + a[1], b[2] + a[2]}
	along := [3]float32{b[0] - a[0], b[1] - a[1], b[2] - a[2]}
	for axis := range normal {
		u, v := (axis+1)%3, (axis+2)%3
		normal[axis] = mul(sum[u], along[v]) - mul(sum[v], along[u])
	}
	scale := flip(1, facing) / (abs(normal[0]) + abs(normal[1]) + abs(normal[2]) + tiny)
	return [3]float32{mul(normal[0], scale), mul(normal[1], scale), mul(normal[2], scale)}
}

func (w *walk) drawTriangle(leaf, i int, identify bool) {
	block := &w.triangles[leaf]
	normal := [3]float32{block.normal[0][i], block.normal[1][i], block.normal[2][i]}
	if normal == [3]float32{} {
		return
	}
	relative, corners := w.corners(block, i)
	v := w.viewTriangle(&corners)
	v.rings = w.openRings(v)
	if v.rings == 0 {
		return
	}
	// The plane's offset is taken before turning, which makes it exact for axis-aligned walls.
	x, y, z := mul(normal[0], relative[0][0]), mul(normal[1], relative[0][1]), mul(normal[2], relative[0][2])
	offset := x + y + z
	if abs(offset) <= mul(abs(x)+abs(y)+abs(z)+v.distance, edgeOn) {
		return
	}
	normal = transform(&w.rotation, &normal)
	var edges [3][3]float32
	for e := range edges {
		edges[e] = edgePlane(&corners[e], &corners[(e+1)%3], offset)
	}

	for place := v.first; place <= v.last; place++ {
		column := uint(w.unwrap(place))
		group, lane := int(column/width), column%width
		rings := v.rings & w.survey[groupLevel*w.surveyRow+group*width]
		cos, sin := w.groups[group].cos[lane], w.groups[group].sin[lane]
		a := mul(edges[0][0], cos) + mul(edges[0][1], sin)
		b := mul(edges[1][0], cos) + mul(edges[1][1], sin)
		c := mul(edges[2][0], cos) + mul(edges[2][1], sin)
		for ; rings != 0; rings &= rings - 1 {
			r := bits.TrailingZeros32(rings)
			tan := w.rings[r].tan
			if min(a+mul(edges[0][2], tan), b+mul(edges[1][2], tan), c+mul(edges[2][2], tan)) >= -w.rings[r].tolerance {
				// At a grazing angle the quotient is mostly rounding, hence the lower limit.
				outwards := max(offset/(mul(normal[0], cos)+mul(normal[1], sin)+mul(normal[2], tan)), v.distance)
				w.keepHit(group*len(w.rings)+r, lane, mul(outwards, w.rings[r].sec), leaf*width+i, identify)
			}
		}
	}
}
