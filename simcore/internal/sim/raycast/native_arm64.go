package raycast

// Every arm64 processor that Go runs on has NEON.
func nativeKernels() []*Kernel { return []*Kernel{neon} }

// packedBytes is packedLanes for an instruction that picks bytes.
var packedBytes [1 << width][4 * width]uint8

func init() {
	for mask := range packedBytes {
		packed := packedBytes[mask][:0]
		for i := range 4 * width {
			if mask>>(i/4)&1 != 0 {
				packed = append(packed, uint8(i))
			}
		}
	}
}
