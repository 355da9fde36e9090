//go:build amd64 || arm64

package raycast

import "math/bits"

// Tables for the assembly, indexed by a mask of lanes.
var (
	packedLanes [1 << width][width]uint8 // the lanes that are set, in order
	nextLanes   [1 << width][width]int8  // for each lane, the first that is set from it on, or -1
)

func init() {
	for mask := range uint(1 << width) {
		for lane := range width {
			nextLanes[mask][lane] = -1
			if rest := mask >> lane; rest != 0 {
				nextLanes[mask][lane] = int8(lane + bits.TrailingZeros(rest))
				packedLanes[mask][bits.OnesCount(mask)-bits.OnesCount(rest)] = uint8(nextLanes[mask][lane])
			}
		}
	}
}

//nolint:unused // The assembly reads it.
var laneNumbers = [2 * width]uint32{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}

// lowBytes is the order of bytes that takes the lowest of each lane.
var lowBytes = [16]byte{0, 4, 8, 12} //nolint:unused // The assembly reads it.
