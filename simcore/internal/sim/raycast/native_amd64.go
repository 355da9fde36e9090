package raycast

import "golang.org/x/sys/cpu"

func nativeKernels() []*Kernel {
	switch x := cpu.X86; {
	case !x.HasAVX2 || !x.HasBMI1 || !x.HasBMI2 || !x.HasPOPCNT:
		return nil
	case !x.HasAVX512VL || !x.HasAVX512DQ:
		return []*Kernel{avx2}
	}
	// The walk waits for memory and for mispredicted branches, so longer vectors have not been measured to gain anything.
	return []*Kernel{avx2, avx512}
}
