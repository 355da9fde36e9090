package bulk

import "paddock/simcore/internal/sim/rng"

// MaxDraws is how many numbers one call of [Draws.Draw] gives at most.
const MaxDraws = 512

// Draws are random numbers.
type Draws struct {
	key     rng.Key
	firsts  [4]uint64 // the numbers that derive the first four keys
	keys    [MaxDraws / 4]rng.Key
	table   *[rng.TableSize]float32
	draws   []float32 // a multiple of eight
	numbers [MaxDraws]float32
}

func quantilesPortable(d *Draws) {
	d.key.Series(d.keys[:len(d.draws)/4], d.firsts[0], 4)
	for i := range d.draws {
		d.draws[i] = rng.Quantile(d.keys[i/4] >> (i % 4 * 16))
	}
}

// Draw returns count standard normal numbers, of which four share a key: those from number first on, which is a multiple of four.
// They are valid until the next call.
func (d *Draws) Draw(key rng.Key, first, count int) []float32 {
	d.table, d.draws = rng.Table(), d.numbers[:(count+7)&^7]
	d.key, d.firsts = key, [4]uint64{uint64(first), uint64(first + 4), uint64(first + 8), uint64(first + 12)}
	kernel.quantiles(d)
	return d.draws[:count]
}
