package raycast

import "math"

// The files of this name, and noise.go, are the portable kernel. They also define the results
// of the assembly, so a change to their arithmetic needs the same change in asmgen.

const (
	signBit = 1 << 31
	// slack widens a run on both sides, in turns. It covers quadrantAngle's error of
	// 1.3e-5 and the rounding of what follows.
	slack = 1.7e-5
	// tiny keeps 0/0 out of the angles.
	tiny = 1e-30
	// A point that is nearer to the origin than nowhere (m) has no angle to trust.
	nowhere = 1e-20
)

var inf = float32(math.Inf(1))

// mul returns a*b, rounded, so that no processor fuses it with a later addition.
func mul(a, b float32) float32 { return float32(a * b) }

func abs(x float32) float32   { return math.Float32frombits(math.Float32bits(x) &^ signBit) }
func sqrt(x float32) float32  { return float32(math.Sqrt(float64(x))) }
func floor(x float32) float32 { return float32(math.Floor(float64(x))) }
func ceil(x float32) float32  { return float32(math.Ceil(float64(x))) }
func round(x float32) float32 { return float32(math.RoundToEven(float64(x))) }
func negative(x float32) bool { return math.Float32bits(x)&signBit != 0 }

func anyNegative(a, b, c float32) bool {
	return (math.Float32bits(a)|math.Float32bits(b)|math.Float32bits(c))&signBit != 0
}

// flip negates x if by is negative.
func flip(x, by float32) float32 {
	return math.Float32frombits(math.Float32bits(x) ^ math.Float32bits(by)&signBit)
}

func dot(a, b *[3]float32) float32 { return mul(a[0], b[0]) + mul(a[1], b[1]) + mul(a[2], b[2]) }

func transform(m *[3][3]float32, v *[3]float32) [3]float32 {
	return [3]float32{dot(&m[0], v), dot(&m[1], v), dot(&m[2], v)}
}

// keepNearer lowers a depth to t. Comparing bits puts negative numbers and NaN beyond any depth.
func keepNearer(depth *float32, t float32) {
	*depth = math.Float32frombits(min(math.Float32bits(*depth), math.Float32bits(t)))
}

// lowers is keepNearer, and reports whether the depth has changed.
func lowers(depth *float32, t float32) bool {
	nearer := math.Float32bits(t) < math.Float32bits(*depth)
	keepNearer(depth, t)
	return nearer
}

// quadrantAngle is the angle of (x, y) in turns, where neither is negative.
func quadrantAngle(y, x float32) float32 {
	// The tangent of the angle from the diagonal, and a minimax polynomial for its arctangent.
	t := (y - x) / (y + x + tiny)
	t2 := mul(t, t)
	return 0.125 + mul(t, mul(mul(mul(-0.0062049, t2)+0.0232787, t2)-0.0511166, t2)+0.1590298)
}

// unfold moves an angle from the first quadrant to that of (x, y).
func unfold(angle, y, x float32) float32 { return flip(0.25-flip(0.25-angle, x), y) }

func azimuth(y, x float32) float32 { return unfold(quadrantAngle(abs(y), abs(x)), y, x) }

// elevation is the angle of (x, y) where x is not negative.
func elevation(y, x float32) float32 { return flip(quadrantAngle(abs(y), x), y) }

// relative moves a coordinate so that the origin is at zero.
func (w *walk) relative(axis int, x float32) float32 {
	return x - w.originHigh[axis] - w.originLow[axis]
}

// columnRun returns the columns within half of an angle. There are none if last < first.
func (w *walk) columnRun(middle, half float32) (first, last int32) {
	half += slack
	start := middle - half
	start -= floor(start)
	end, lap := start+(half+half), float32(0)
	if end >= 1 {
		end, lap = end-1, w.paddedColumns
	}
	from, to := ceil(mul(start, w.columnsPerTurn)), min(floor(mul(end, w.columnsPerTurn)), w.lastColumn)+lap
	if from > w.lastColumn {
		from, to = 0, to-w.paddedColumns
	}
	return int32(from), int32(to)
}

func packRun(first, last int32) uint32 { return uint32(first) | uint32(last)<<16 }

func unpackRun(run uint32) (first, last int32) { return int32(run & 0xffff), int32(run >> 16) }

// unwrap returns the column that a place in a run stands for.
func (w *walk) unwrap(i int32) int {
	if padded := len(w.groups) * width; int(i) >= padded {
		return int(i) - padded
	}
	return int(i)
}

// halfSpan is half of the angle between a primitive's outermost corners. Near a half
// turn, rounding hides which side of the origin it lies on, so it may be anywhere.
func halfSpan(span float32) float32 {
	if span > 0.5-2*slack {
		return 0.5
	}
	return mul(span, 0.5)
}

// view is a box's least distance from the origin, and the columns and rings that it covers.
type view struct {
	distance    float32
	first, last int32
	rings       uint32
}

// boxColumns returns the run of a rectangle: the angles between the corners of its silhouette.
func (w *walk) boxColumns(x, y, halfX, halfY, twist float32) (first, last int32) {
	// Mirrored into the first quadrant, the corners can be told by two signs.
	nearX, nearY := abs(x)-halfX, abs(y)-halfY
	if negative(nearX) && negative(nearY) {
		return w.columnRun(0, 0.5)
	}
	rightX, leftY := abs(x)+halfX, abs(y)+halfY
	if negative(nearY) {
		rightX = nearX
	}
	if negative(nearX) {
		leftY = nearY
	}
	right, left := elevation(nearY, rightX), 0.25-elevation(nearX, leftY)
	return w.columnRun(unfold(mul(left+right, 0.5), y, x)+twist, mul(left-right, 0.5))
}

// gap is how far zero is from an interval.
func gap(centre, half float32) float32 { return max(abs(centre)-half, 0) }

// route sends a visible child to its queue, or defers it if it begins beyond the wave.
func (w *walk) route(c child, v view) {
	switch {
	case v.distance >= w.waveEnd:
		i := w.laterCount
		w.laterChild[i], w.laterDistance[i] = c, v.distance
		w.laterRun[i], w.laterRings[i] = packRun(v.first, v.last), v.rings
		w.laterCount++
	case c < 0:
		i := w.leafCount
		w.leafQueue[i], w.leafRun[i], w.leafRings[i] = c, packRun(v.first, v.last), v.rings
		w.leafCount++
	default:
		w.nodeQueue[w.nodeCount] = c
		w.nodeCount++
	}
}

// resume starts a wave by routing the deferred boxes that are still visible.
func (w *walk) resume(visible func(*walk, view) bool) {
	waiting := w.laterCount
	w.laterCount, w.leafCount = 0, 0
	for i, run := range w.laterRun[:waiting] {
		v := view{distance: w.laterDistance[i], rings: w.laterRings[i]}
		v.first, v.last = unpackRun(run)
		if visible(w, v) {
			w.route(w.laterChild[i], v)
		}
	}
}

func clearPortable(w *walk) {
	var full lanes
	for lane := range full {
		full[lane] = w.reach
	}
	for i := range w.depth {
		if i == len(w.depth)-len(w.rings) {
			clear(full[(w.columns-1)%width+1:])
		}
		w.depth[i] = full
	}
}

func finishPortable(w *walk) {
	for r := range w.rings {
		for group := range w.groups {
			out := (*lanes)(w.ranges[r*w.columns+group*width:])
			for lane, depth := range &w.depth[group*len(w.rings)+r] {
				if depth >= w.reach {
					depth = inf
				}
				out[lane] = depth
			}
		}
	}
}
