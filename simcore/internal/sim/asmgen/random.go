package main

import (
	"math"

	"github.com/mmcloughlin/avo/reg"
)

// These mirror package rng, on four keys at once.

const (
	increment     = 0x9e3779b97f4a7c15
	odometryDrift = 4 // the stream's number
)

var addKeys = binary(asm.VPADDQ)

func shiftKeysRight(keys vector, count int) vector { return binary(asm.VPSRLQ)(keys, imm(count)) }

// mulKeys makes the product from those of halves, since AVX2 and NEON multiply no more than 32 bits.
func mulKeys(keys vector, factor uint64) vector {
	halves := binary(asm.VPMULUDQ)
	across := addKeys(halves(shiftKeysRight(keys, 32), pattern(factor)), halves(keys, pattern(factor>>32)))
	return addKeys(halves(keys, pattern(factor)), binary(asm.VPSLLQ)(across, imm(32)))
}

func mixed(x vector) vector {
	x = mulKeys(xor(x, shiftKeysRight(x, 30)), 0xbf58476d1ce4e5b9)
	x = mulKeys(xor(x, shiftKeysRight(x, 27)), 0x94d049bb133111eb)
	return xor(x, shiftKeysRight(x, 31))
}

func with(keys op, n uint64) vector { return mixed(addKeys(keys, pattern((n+1)*increment))) }

// withEach has a number for each key.
func withEach(keys vector, n op) vector {
	return mixed(addKeys(keys, mulKeys(addKeys(n, pattern(1)), increment)))
}

func quantile(bits vector, table scalar) vector {
	return gather(table, and(bits, integer(1<<12-1)), load(integer(math.MaxUint32)))
}

func quantiles() {
	const stride = 4 * doubles
	out, table := read(field("draws")), read(field("table"))
	step := uint64(stride)
	unmixed := addKeys(splat64(field("key")), mulKeys(addKeys(field("firsts"), pattern(1)), increment))
	count(length("draws"), stride, func(i scalar) {
		store(mixed(unmixed), field("keys").Idx(i, 2))
		asm.VPADDQ(pattern(step*increment), unmixed, unmixed)
	})
	count(length("draws"), width, func(i scalar) {
		store(quantile(unary(variadic(asm.VPMOVZXWD), field("keys").Idx(i, 2)), table), at(out).Idx(i, 4))
	})
}

// normals is rng.Key.Normals. A sum of two quantiles is exact in float32.
func normals(keys vector, table scalar) (a, b vector) {
	sums := add(quantile(keys, table), quantile(shiftRight(keys, imm(16)), table))
	low, high := onHalves(asm.VUNPCKLPS), onHalves(asm.VUNPCKHPS)
	upper := upperFour(sums)
	even, odd := low(sums.AsX(), upper), high(sums.AsX(), upper)
	scaled := func(v reg.VecVirtual) vector { return mul64(widened(v), double(1/math.Sqrt2)) }
	return scaled(low(even, odd)), scaled(high(even, odd))
}
