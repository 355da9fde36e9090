package raycast

import (
	"iter"
	"math"
	"math/bits"
)

// A slice's coordinates are small, so it is walked with the high part of the origin alone.

func turnPortable(w *walk) {
	for column := range w.worldCos {
		group := &w.groups[column/width]
		cos, sin := group.cos[column%width], group.sin[column%width]
		w.worldCos[column] = mul(cos, w.headingCos) - mul(sin, w.headingSin)
		w.worldSin[column] = mul(cos, w.headingSin) + mul(sin, w.headingCos)
	}
}

func surveySlicePortable(w *walk) {
	next := uint32(noColumn)
	for column := len(w.groups)*width - 1; column >= 0; column-- {
		if w.depth[column/width][column%width] > w.waveStart {
			next = uint32(column)
		}
		w.survey[column] = next
	}
	w.survey[len(w.groups)*width] = noColumn
}

// nextOpen returns the first open column from first on. Past the seam it goes on counting, as runs do.
func (w *walk) nextOpen(first int32) int32 {
	return int32(min(w.survey[first], w.survey[0]+uint32(len(w.groups)*width)))
}

func (w *walk) visibleInSlice(v view) bool { return w.nextOpen(v.first) <= v.last }

func advanceSlicePortable(w *walk) {
	w.resume((*walk).visibleInSlice)
	for i := 0; i < w.nodeCount; i++ { //nolint:intrange // the queue grows meanwhile
		n := &w.nodes[w.nodeQueue[i]]
		for lane, c := range &n.child {
			x, y := n.x[lane]-w.originHigh[0], n.y[lane]-w.originHigh[1]
			gapX, gapY := gap(x, n.halfX[lane]), gap(y, n.halfY[lane])
			v := view{distance: sqrt(mul(gapX, gapX) + mul(gapY, gapY))}
			if v.distance >= w.reach {
				continue
			}
			v.first, v.last = w.boxColumns(x, y, n.halfX[lane], n.halfY[lane], w.levelTwist)
			if w.visibleInSlice(v) {
				w.route(c, v)
			}
		}
	}
}

// narrowPortable is the longest run for which trying all of a leaf's segments on each
// column is cheaper than working out a run for each segment.
const narrowPortable = 24

func drawSlicePortable(w *walk) {
	for i, leaf := range w.leafQueue[:w.leafCount] {
		first, last := unpackRun(w.leafRun[i])
		if leaf&chainBit != 0 {
			w.drawChain(&w.chains[leaf.leaf()], first, last)
			continue
		}
		var b segmentBlock
		block := &w.segments[leaf.leaf()]
		for lane := range width {
			b.ax[lane], b.ay[lane] = block.ax[lane]-w.originHigh[0], block.ay[lane]-w.originHigh[1]
			b.bx[lane], b.by[lane] = block.bx[lane]-w.originHigh[0], block.by[lane]-w.originHigh[1]
		}
		if last-first < narrowPortable {
			w.drawSegments(&b, 0, width, first, last)
			continue
		}
		for lane := range width {
			angle := azimuth(b.ay[lane], b.ax[lane])
			span := azimuth(b.by[lane], b.bx[lane]) - angle
			span -= round(span)
			half := halfSpan(abs(span))
			if min(abs(b.ax[lane])+abs(b.ay[lane]), abs(b.bx[lane])+abs(b.by[lane])) < nowhere {
				half = 0.5 // Any beam may meet an end at the origin.
			}
			first, last := w.columnRun(angle+mul(span, 0.5)+w.levelTwist, half)
			w.drawSegments(&b, lane, lane+1, first, last)
		}
	}
}

// side is negative for a point to the right of a beam. Segments get the same result for a
// shared end, so no beam slips between them.
func side(x, y, cos, sin float32) float32 { return mul(cos, y) - mul(sin, x) }

// crossing returns the range of a segment whose ends lie on different sides. It is interpolated
// between the ends, so it stays on the segment even for a beam that runs along it.
func crossing(ax, ay, bx, by, cos, sin float32) float32 {
	sideA, sideB := side(ax, ay, cos, sin), side(bx, by, cos, sin)
	alongA, alongB := mul(cos, ax)+mul(sin, ay), mul(cos, bx)+mul(sin, by)
	return alongA + mul(alongB-alongA, sideA/(sideA-sideB))
}

// openColumns yields the column and the depth of each open beam in a run.
func (w *walk) openColumns(first, last int32) iter.Seq2[int, *float32] {
	return func(yield func(int, *float32) bool) {
		for i := w.nextOpen(first); i <= last; i++ {
			column := uint(w.unwrap(i))
			if depth := &w.depth[column/width][column%width]; *depth > w.waveStart && !yield(int(column), depth) {
				return
			}
		}
	}
}

func (w *walk) drawSegments(b *segmentBlock, fromLane, toLane int, first, last int32) {
	for column, depth := range w.openColumns(first, last) {
		cos, sin := w.worldCos[column], w.worldSin[column]
		for lane := fromLane; lane < toLane; lane++ {
			ax, ay, bx, by := b.ax[lane], b.ay[lane], b.bx[lane], b.by[lane]
			if negative(flip(side(ax, ay, cos, sin), side(bx, by, cos, sin))) {
				keepNearer(depth, crossing(ax, ay, bx, by, cos, sin))
			}
		}
	}
}

func (w *walk) drawChain(stored *chain, first, last int32) {
	var c chain
	for i := range chainPoints {
		c.x[i], c.y[i] = stored.x[i]-w.originHigh[0], stored.y[i]-w.originHigh[1]
	}
	for column, depth := range w.openColumns(first, last) {
		cos, sin := w.worldCos[column], w.worldSin[column]
		var right uint32
		for i := chainPoints - 1; i >= 0; i-- {
			right = right<<1 | math.Float32bits(side(c.x[i], c.y[i], cos, sin))>>31
		}
		for crossed := right ^ bits.RotateLeft32(right, -1); crossed != 0; crossed &= crossed - 1 {
			i := bits.TrailingZeros32(crossed) % chainPoints
			next := (i + 1) % chainPoints
			keepNearer(depth, crossing(c.x[i], c.y[i], c.x[next], c.y[next], cos, sin))
		}
	}
}

func discsPortable(w *walk) {
	for body := range w.nearCount {
		c := w.near.at(body)
		x, y := w.relative(0, c.X), w.relative(1, c.Y)
		radius2, distance2 := mul(c.Radius, c.Radius), mul(x, x)+mul(y, y)
		if !(c.Bottom <= w.originHigh[2] && w.originHigh[2] <= c.Top && radius2 < distance2) {
			continue
		}
		// The tangent of the half angle is a cheap bound on it.
		half := min(mul(c.Radius, 1/(2*math.Pi))/sqrt(distance2-radius2), 0.25)
		first, last := w.columnRun(azimuth(y, x)+w.levelTwist, half)
		for i := first; i <= last; i++ {
			column := uint(w.unwrap(i))
			cos, sin := w.worldCos[column], w.worldSin[column]
			offset := side(x, y, cos, sin)
			keepNearer(&w.depth[column/width][column%width], mul(cos, x)+mul(sin, y)-sqrt(radius2-mul(offset, offset)))
		}
	}
}
