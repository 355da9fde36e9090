package raycast

// planeRounding is how far, for each metre away, a box may seem to be from the scan's plane and yet touch it.
const planeRounding = 1e-5

func advancePlanePortable(w *walk) {
	w.resume((*walk).visibleInSlice)
	for i := 0; i < w.nodeCount; i++ { //nolint:intrange // the queue grows meanwhile
		n := &w.nodes[w.nodeQueue[i]]
		for lane, c := range &n.child {
			centre := transform(&w.tilt, &[3]float32{w.relative(0, n.x[lane]), w.relative(1, n.y[lane]), w.relative(2, n.z[lane])})
			half := transform(&w.absTilt, &[3]float32{n.halfX[lane], n.halfY[lane], n.halfZ[lane]})
			gapX, gapY := gap(centre[0], half[0]), gap(centre[1], half[1])
			v := view{distance: sqrt(mul(gapX, gapX) + mul(gapY, gapY))}
			if v.distance >= w.reach || gap(centre[2], half[2]) > mul(v.distance, planeRounding) {
				continue
			}
			v.first, v.last = w.boxColumns(centre[0], centre[1], half[0], half[1], w.twist)
			if w.visibleInSlice(v) {
				w.route(c, v)
			}
		}
	}
}

// cutLeavesPortable writes a block of segments, in the lidar's frame, for each leaf in the queue. A triangle that the plane misses gives one of no length.
func cutLeavesPortable(w *walk) {
	for i, leaf := range w.leafQueue[:w.leafCount] {
		for lane := range width {
			_, p := w.corners(&w.triangles[leaf.leaf()], lane)
			var piece segment
			switch first, last := negative(flip(p[0][2], p[1][2])), negative(flip(p[0][2], p[2][2])); {
			case first && last:
				piece = segment{throughPlane(&p[0], &p[1]), throughPlane(&p[0], &p[2])}
			case first:
				piece = segment{throughPlane(&p[0], &p[1]), throughPlane(&p[1], &p[2])}
			case last:
				piece = segment{throughPlane(&p[2], &p[1]), throughPlane(&p[0], &p[2])}
			}
			w.segments[i].set(lane, piece)
		}
	}
}

// throughPlane returns where an edge crosses height 0. It is the same from either end, so no beam slips between two triangles.
func throughPlane(a, b *[3]float32) point {
	shareA, shareB := abs(b[2])+tiny, abs(a[2])+tiny
	scale := 1 / (shareA + shareB)
	return point{mul(mul(a[0], shareA)+mul(b[0], shareB), scale), mul(mul(a[1], shareA)+mul(b[1], shareB), scale)}
}
