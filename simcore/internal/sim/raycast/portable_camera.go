package raycast

import "math/bits"

const (
	// leastDepth, in metres, stands in for the depth of what lies beside or behind the lens.
	leastDepth = 1e-9
	// leastOffset, in metres, keeps the inverse of a plane's distance finite.
	leastOffset = 1e-20
	// A triangle that spans more than fewRows of a tile is first tried on the outermost two.
	fewRows = 3
)

func clearPicturePortable(w *walk) {
	var empty lanes
	for lane := range empty {
		empty[lane] = w.inverseReach
	}
	for i := range w.depth {
		w.depth[i] = empty
	}
}

func finishPicturePortable(w *walk) {
	for row := range w.up {
		for group := range w.left {
			out := (*lanes)(w.ranges[row*w.columns+group*width:])
			for lane, inverse := range &w.depth[group*w.groupStride+row] {
				if out[lane] = inf; inverse > w.inverseReach {
					out[lane] = 1 / inverse
				}
			}
		}
	}
}

// surveyPicturePortable looks only into the tiles that have been drawn in since the last survey.
func surveyPicturePortable(w *walk) {
	for group := range w.left {
		for ; w.drawn[group] != 0; w.drawn[group] &= w.drawn[group] - 1 {
			tile, least := bits.TrailingZeros32(w.drawn[group]), inf
			for row := tile << w.tileShift; row < min((tile+1)<<w.tileShift, len(w.up)); row++ {
				for _, inverse := range &w.depth[group*w.groupStride+row] {
					if inverse < least {
						least = inverse
					}
				}
			}
			w.farthest[group][tile] = least
		}
		w.survey[group] = 0
		for tile, inverse := range &w.farthest[group] {
			if mul(inverse, w.waveStart) < 1 {
				w.survey[group] |= 1 << tile
			}
		}
	}
	w.widenSurvey()
}

// slopes returns the least and the greatest of x/depth, for x from low to high, given the inverses of the least and the greatest depth.
func slopes(low, high, inverseNear, inverseFar float32) (least, most float32) {
	least, most = mul(low, inverseFar), mul(high, inverseNear)
	if negative(low) {
		least = mul(low, inverseNear)
	}
	if negative(high) {
		most = mul(high, inverseFar)
	}
	return least, most
}

// pixels returns the columns or rows whose rays have a slope from least to most. There are none if last < first.
func (a *imageAxis) pixels(least, most float32) (first, last int32) {
	from, to := ceil(a.centre-mul(most, a.focal)-a.slack), floor(a.centre-mul(least, a.focal)+a.slack)
	return int32(min(max(from, 0), a.last+1)), int32(min(max(to, -1), a.last))
}

// pictureView returns the view of a rectangle of pixels, as groups of columns and their tiles.
func (w *walk) pictureView(near float32, left, right, top, bottom int32) view {
	if right < left || bottom < top || near >= w.reach {
		return view{}
	}
	const all = ^uint32(0)
	return view{max(near, 0), left / width, right / width, all << (top >> w.tileShift) &^ (all << (bottom>>w.tileShift + 1))}
}

func advancePicturePortable(w *walk) {
	w.resume((*walk).visibleInMesh)
	for i := 0; i < w.nodeCount; i++ { //nolint:intrange // the queue grows meanwhile
		n := &w.nodes[w.nodeQueue[i]]
		for lane, c := range &n.child {
			centre := transform(&w.tilt, &[3]float32{w.relative(0, n.x[lane]), w.relative(1, n.y[lane]), w.relative(2, n.z[lane])})
			half := transform(&w.absTilt, &[3]float32{n.halfX[lane], n.halfY[lane], n.halfZ[lane]})
			near, far := centre[0]-half[0], centre[0]+half[0]
			if far <= 0 {
				continue
			}
			inverseNear, inverseFar := 1/max(near, leastDepth), 1/max(far, leastDepth)
			left, right := w.axes[0].pixels(slopes(centre[1]-half[1], centre[1]+half[1], inverseNear, inverseFar))
			top, bottom := w.axes[1].pixels(slopes(centre[2]-half[2], centre[2]+half[2], inverseNear, inverseFar))
			if v := w.pictureView(near, left, right, top, bottom); w.visibleInMesh(v) {
				w.route(c, v)
			}
		}
	}
}

func drawPicturePortable(w *walk)            { w.drawPicture(false) }
func drawIdentifyingPicturePortable(w *walk) { w.drawPicture(true) }

func (w *walk) drawPicture(identify bool) {
	for _, leaf := range w.leafQueue[:w.leafCount] {
		for lane := range width {
			if f, visible := w.project(&w.triangles[leaf.leaf()], lane); visible {
				w.fill(&f, w.firstHit+uint32(leaf.leaf()*width+lane), identify)
			}
		}
	}
}

// projected is a triangle as a picture has it.
type projected struct {
	view
	top, bottom int32
	// planes are the three edges, which are not negative for a ray that passes inside, and the face, which gives the inverse depth.
	planes [4][3]float32
	// inverseNear bounds that, since at a grazing angle it is mostly rounding.
	inverseNear float32
}

func (w *walk) project(block *triangleBlock, i int) (f projected, visible bool) {
	relative, p := w.corners(block, i)
	near, far := min(p[0][0], p[1][0], p[2][0]), max(p[0][0], p[1][0], p[2][0])
	if far <= 0 {
		return f, false
	}
	f.inverseNear = 1 / max(near, leastDepth)
	span := func(axis int) (first, last int32) {
		x := [3]float32{p[0][axis], p[1][axis], p[2][axis]}
		if near < leastDepth { // A corner behind the lens has no place in the picture.
			return w.axes[axis-1].pixels(slopes(min(x[0], x[1], x[2]), max(x[0], x[1], x[2]), f.inverseNear, 1/max(far, leastDepth)))
		}
		a, b, c := mul(x[0], 1/p[0][0]), mul(x[1], 1/p[1][0]), mul(x[2], 1/p[2][0])
		return w.axes[axis-1].pixels(min(a, b, c), max(a, b, c))
	}
	left, right := span(1)
	f.top, f.bottom = span(2)
	f.view = w.pictureView(near, left, right, f.top, f.bottom)
	if f.rings = w.openRings(f.view); f.rings == 0 {
		return f, false
	}
	normal := [3]float32{block.normal[0][i], block.normal[1][i], block.normal[2][i]}
	x, y, z := mul(normal[0], relative[0][0]), mul(normal[1], relative[0][1]), mul(normal[2], relative[0][2])
	offset := x + y + z
	if abs(offset) <= mul(abs(x)+abs(y)+abs(z)+f.distance, edgeOn)+leastOffset {
		return f, false
	}
	for e := range 3 {
		f.planes[e] = edgePlane(&p[e], &p[(e+1)%3], offset)
		f.planes[e][0] += w.tolerance
	}
	for axis, x := range transform(&w.rotation, &normal) {
		f.planes[3][axis] = mul(x, 1/offset)
	}
	return f, true
}

func (w *walk) fill(f *projected, hit uint32, identify bool) {
	for group := int(f.first); group <= int(f.last); group++ {
		tiles := f.rings & w.survey[group]
		if tiles == 0 {
			continue
		}
		var level [4]lanes
		for plane := range level {
			for lane, left := range &w.left[group] {
				level[plane][lane] = f.planes[plane][0] + mul(f.planes[plane][1], left)
			}
		}
		for ; tiles != 0; tiles &= tiles - 1 {
			tile := bits.TrailingZeros32(tiles)
			top, bottom := max(tile<<w.tileShift, int(f.top)), min((tile+1)<<w.tileShift-1, int(f.bottom))
			if bottom-top >= fewRows && !f.mayShow(&level, w.up[top], w.up[bottom], w.farthest[group][tile]) {
				continue
			}
			w.drawn[group] |= 1 << tile
			for row := top; row <= bottom; row++ {
				up, at := w.up[row], group*w.groupStride+row
				a, b, c, face := mul(f.planes[0][2], up), mul(f.planes[1][2], up), mul(f.planes[2][2], up), mul(f.planes[3][2], up)
				for lane, kept := range &w.depth[at] {
					if anyNegative(level[0][lane]+a, level[1][lane]+b, level[2][lane]+c) {
						continue
					}
					if inverse := min(level[3][lane]+face, f.inverseNear); inverse > kept {
						if w.depth[at][lane] = inverse; identify {
							w.hits[at][lane] = hit
						}
					}
				}
			}
		}
	}
}

// mayShow reports whether a triangle may show between two rows of a tile. Each plane is at its greatest in one of them.
func (f *projected) mayShow(level *[4]lanes, top, bottom, farthest float32) bool {
	var rise [4]float32
	for plane := range rise {
		rise[plane] = max(mul(f.planes[plane][2], top), mul(f.planes[plane][2], bottom))
	}
	for lane := range width {
		if !anyNegative(level[0][lane]+rise[0], level[1][lane]+rise[1], level[2][lane]+rise[2]) && !negative(level[3][lane]+rise[3]-farthest) {
			return true
		}
	}
	return false
}
