package loadgen

import (
	"math"
	"time"
)

// bucketsPerDoubling makes each bucket 2% wide.
const bucketsPerDoubling = 32

// histogram counts delays from a microsecond to a minute, in fixed memory.
type histogram [26 * bucketsPerDoubling]int64

func (h *histogram) add(delay time.Duration) {
	bucket := int(math.Log2(float64(max(delay.Microseconds(), 1))) * bucketsPerDoubling)
	h[min(bucket, len(h)-1)]++
}

func (h *histogram) merge(other *histogram) {
	for i, count := range other {
		h[i] += count
	}
}

// quantile returns the upper edge of the bucket that holds that share, in seconds.
func (h *histogram) quantile(share float64) float64 {
	var total, seen int64
	for _, count := range h {
		total += count
	}
	for i, count := range h {
		seen += count
		if total > 0 && float64(seen) >= share*float64(total) {
			return math.Exp2(float64(i+1)/bucketsPerDoubling) / 1e6
		}
	}
	return 0
}
