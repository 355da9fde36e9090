package main

// These equal the portable kernel's; its tests compare the two kernels bit for bit.
const (
	slack          = 1.7e-5
	tiny           = 1e-30
	nowhere        = 1e-20
	waveOverlap    = 1 - 1e-5
	edgeOn         = 2e-7
	leastRise      = 1e-12
	slopeRounding  = 1e-3
	planeRounding  = 1e-5
	sectorRounding = 0.01
	noColumn       = 1 << 20
	surveyLevels   = 7
	longestRun     = 1 << surveyLevels
	groupLevel     = 3
)

func quadrantAngle(y, x vector) vector {
	t := div(sub(y, x), add(add(y, x), number(tiny)))
	t2 := mul(t, t)
	sum := add(mul(t2, number(-0.0062049)), number(0.0232787))
	sum = sub(mul(sum, t2), number(0.0511166))
	sum = add(mul(sum, t2), number(0.1590298))
	return add(mul(t, sum), number(0.125))
}

func unfold(angle vector, y, x op) vector {
	quarter := load(number(0.25))
	return flip(sub(quarter, flip(sub(quarter, angle), x)), y)
}

func azimuth(y, x op) vector { return unfold(quadrantAngle(abs(y), abs(x)), y, x) }

func elevation(y, x vector) vector { return flip(quadrantAngle(abs(y), x), y) }

func relative(axis int, x op) vector {
	return sub(sub(x, splat(field("originHigh").Offset(4*axis))), splat(field("originLow").Offset(4*axis)))
}

// transform multiplies v by one of the walk's matrices.
func transform(matrix string, v ...vector) []vector {
	out := make([]vector, len(v))
	for row := range v {
		for column, x := range v {
			term := mul(x, splat(field(matrix).Offset(12*row+4*column)))
			if column > 0 {
				term = add(out[row], term)
			}
			out[row] = term
		}
	}
	return out
}

func squares(x, y vector) vector { return add(mul(x, x), mul(y, y)) }

func columnRun(middle, half vector) (first, last vector) {
	half = add(half, number(slack))
	start := sub(middle, half)
	start = sub(start, floor(start))
	end := add(start, add(half, half))
	laps := atLeast(end, number(1))
	end = sub(end, and(laps, number(1)))
	from, to := ceil(mul(start, param("columnsPerTurn"))), floor(mul(end, param("columnsPerTurn")))
	to = add(lesser(to, param("lastColumn")), and(laps, param("paddedColumns")))
	past := above(from, param("lastColumn"))
	return toInteger(notAnd(past, from)), toInteger(sub(to, and(past, param("paddedColumns"))))
}

func halfSpan(span vector) vector {
	return choose(above(span, number(0.5-2*slack)), number(0.5), mul(span, number(0.5)))
}

// boxAngles is the first part of boxColumns. It may use three vectors at spill.
func boxAngles(x, y, halfX, halfY vector, twist string, spill mem) (middle, half vector) {
	keptX, keptY := kept(x, spill), kept(y, spill.Offset(vectorBytes))
	absX, absY := abs(x), abs(y)
	nearX, nearY := sub(absX, halfX), sub(absY, halfY)
	rightX, leftY := choose(nearY, nearX, add(absX, halfX)), choose(nearX, nearY, add(absY, halfY))
	keptInside := kept(shiftSigned(and(nearX, nearY), imm(31)), spill.Offset(2*vectorBytes))
	var right, left vector
	interleave(func() { right = elevation(nearY, rightX) }, func() { left = elevation(nearX, leftY) })
	left = sub(number(0.25), left)
	middle = add(unfold(mul(add(left, right), number(0.5)), keptY, keptX), param(twist))
	inside := inRegister(keptInside)
	return notAnd(inside, middle), choose(inside, number(0.5), mul(sub(left, right), number(0.5)))
}

func gap(centre, half vector) vector { return greater(sub(abs(centre), half), number(0)) }
