package main

import "math"

// These mirror geom.Advance and spatial.SinCos, and package bulk's tests compare the bits.

// series is a polynomial in z, from the highest term down.
func series(z vector, terms ...float64) vector {
	sum := add64(mul64(z, double(terms[0])), double(terms[1]))
	for _, term := range terms[2:] {
		sum = add64(mul64(z, sum), double(term))
	}
	return sum
}

func sinCos(angle vector) (sin, cos vector) {
	const halfPiHigh = 1.57079632673412561417e+00
	quarters := newVector()
	asm.VROUNDPD(imm(9), add64(mul64(angle, double(2/math.Pi)), double(0.5)), quarters)
	x := sub64(sub64(angle, mul64(quarters, double(halfPiHigh))), mul64(quarters, double(math.Pi/2-halfPiHigh)))
	z := mul64(x, x)
	var s, c vector
	interleave(func() {
		s = add64(x, mul64(mul64(x, z), series(z, -1.0/1307674368000, 1.0/6227020800, -1.0/39916800, 1.0/362880, -1.0/5040, 1.0/120, -1.0/6)))
	}, func() {
		c = series(z, 1.0/20922789888000, -1.0/87178291200, 1.0/479001600, -1.0/3628800, 1.0/40320, -1.0/720, 1.0/24, -0.5, 1)
	})
	// The sum leaves the count of quarters in a number's lower half, which is then copied to its upper one.
	count := newVector()
	asm.VPSHUFD(imm8(0b10_10_00_00), add64(quarters, double(0x1.8p52)), count)
	odd, opposite := shiftLeft(count, imm(31)), shiftLeft(count, imm(30))
	negated := func(v, by vector) vector { return xor(v, and(by, pattern(1<<63))) }
	return negated(choose(odd, c, s), opposite), negated(choose(odd, s, c), xor(odd, opposite))
}

func eachArc(body func(entry func(list string) mem)) {
	count(field("count"), doubles, func(i scalar) { body(func(list string) mem { return field(list).Idx(i, 8) }) })
}

func chords() {
	eachArc(func(entry func(string) mem) {
		sin, cos := sinCos(add64(mul64(entry("turn"), double(0.5)), entry("heading")))
		store(sin, entry("y"))
		store(cos, entry("x"))
	})
	eachArc(func(entry func(string) mem) {
		half := mul64(entry("turn"), double(0.5))
		z := mul64(half, half)
		sinc := sub64(double(1), mul64(z, sub64(double(1.0/6), mul64(z, sub64(double(1.0/120), mul64(z, double(1.0/5040)))))))
		ahead, left := mul64(sinc, entry("ahead")), mul64(sinc, entry("left"))
		sin, cos := load(entry("y")), load(entry("x"))
		store(sub64(mul64(ahead, cos), mul64(left, sin)), entry("x"))
		store(add64(mul64(ahead, sin), mul64(left, cos)), entry("y"))
	})
}

// drift keeps each arc's key, and then its two normal numbers, where its chord will be.
func drift() {
	eachArc(func(entry func(string) mem) {
		store(withEach(with(entry("robot"), odometryDrift), entry("tick")), entry("x"))
	})
	table := read(field("table"))
	eachArc(func(entry func(string) mem) {
		along, turn := normals(load(entry("x")), table)
		store(along, entry("x"))
		store(turn, entry("y"))
	})
	eachArc(func(entry func(string) mem) {
		square := func(list string) vector { return mul64(entry(list), entry(list)) }
		distance := sqrt64(add64(square("ahead"), square("left")))
		stretch := add64(div64(mul64(entry("distanceDrift"), entry("x")), sqrt64(distance)), double(1))
		stretch = choose64(below64(double(0), distance), stretch, double(1))
		variance := add64(mul64(square("turnDrift"), and(load(entry("turn")), pattern(1<<63-1))), mul64(square("headingDrift"), distance))
		store(mul64(stretch, entry("ahead")), entry("ahead"))
		store(mul64(stretch, entry("left")), entry("left"))
		store(add64(mul64(sqrt64(variance), entry("y")), entry("turn")), entry("turn"))
	})
}

// readIMUs takes an IMU at a time, with an axis in each lane.
func readIMUs() {
	const imuBytes, tripleFieldBytes = 152, 15
	imu, quantiles, blank, spread := address(field("Each")), read(field("table")), read(field("blank")), table("spreadFloats")
	get := func(name string) mem { return member(imu, "IMU_"+name) }
	count(field("count"), 1, func(scalar) {
		axes, bias := read(get("Axes")), read(get("Bias"))
		term := func(i int) vector { return mul64(splat64(get("Force").Offset(8*i)), at(axes).Offset(i*vectorBytes)) }
		encode := func(offset int, truth vector, name string, normal vector) {
			floats := narrowed(add64(add64(truth, member(bias, "Bias_"+name)), mul64(splat64(get(name+"Noise")), normal)))
			asm.VMOVUPS(onHalves(asm.VORPS)(onHalves(asm.VPSHUFB)(floats, at(spread)), at(blank).Offset(offset)), get("Fields").Offset(offset))
		}
		acceleration, turnRate := normals(load(get("Keys")), quantiles)
		encode(0, add64(add64(term(0), term(1)), term(2)), "Acceleration", acceleration)
		encode(tripleFieldBytes, load(get("Rates")), "TurnRate", turnRate)
		asm.ADDQ(imm(imuBytes), imu)
	})
}
