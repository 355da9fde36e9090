// Package rng gives random numbers that depend only on a key, so that a run is the same on
// any number of threads. It keeps no state.
package rng

import (
	"hash/fnv"
	"math"

	"paddock/simcore/internal/sim/geom"
)

// Key identifies one source of random numbers. Keys derive from each other, by seed,
// robot, sensor and tick, so no draw depends on which others were made, or in what order.
type Key uint64

// NewKey returns the key of a named robot or thing in a run.
func NewKey(seed uint64, name string) Key {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(name)) // never fails
	return Key(0).With(seed).With(hash.Sum64())
}

// With derives an independent key. It is also the way to draw 64 random bits.
// The constants are those of the SplitMix64 generator.
func (k Key) With(n uint64) Key { return mixed(uint64(k) + (n+1)*increment) }

const increment = 0x9e3779b97f4a7c15

func mixed(x uint64) Key {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return Key(x ^ x>>31)
}

// Series fills keys with what With gives for first, first+step and so on.
func (k Key) Series(keys []Key, first, step uint64) {
	x, stride := uint64(k)+(first+1)*increment, step*increment
	for i := range keys {
		keys[i], x = mixed(x), x+stride
	}
}

// Uniform returns the key as a number in [0, 1).
func (k Key) Uniform() float64 { return geom.Mul(float64(k>>11), 0x1p-53) }

// Index returns the key as a whole number in [0, n).
func (k Key) Index(n int) int { return int(uint64(k) % uint64(n)) }

// Normals returns the key as two independent standard normal numbers. Each sums two
// table entries, which smooths the table's steps and extends its tails past 5 sigma.
func (k Key) Normals() (a, b float64) {
	a = float64(Quantile(k)) + float64(Quantile(k>>16))
	b = float64(Quantile(k>>32)) + float64(Quantile(k>>48))
	return geom.Mul(a, 1/math.Sqrt2), geom.Mul(b, 1/math.Sqrt2)
}

// TableSize is how many values [Quantile] has.
const TableSize = 1 << 12

// quantiles are equally likely values of a standard normal. A look-up in them is
// several times as fast as any exact method, and 16 kB stay in the first-level cache.
var quantiles = func() (table [TableSize]float32) {
	for i := range table {
		// Rounding hides the last bits, in which processors' Erfinv differ.
		exact := math.Sqrt2 * math.Erfinv(float64(2*i+1-len(table))/float64(len(table)))
		table[i] = float32(math.Round(exact*0x1p16) / 0x1p16)
	}
	return table
}()

// Quantile returns a standard normal number, cut off at 3.7 sigma, from the key's lowest 12 bits.
func Quantile(bits Key) float32 { return quantiles[bits%Key(len(quantiles))] }

// Table returns what Quantile looks up. Nobody may change it.
func Table() *[TableSize]float32 { return &quantiles }
