package raycast

import "golang.org/x/sys/cpu"

func nativeKernels() []*Kernel {
	switch x := cpu.X86; {
	case !x.HasAVX2 || !x.HasBMI1 || !x.HasBMI2 || !x.HasPOPCNT:
		return nil
	// The first processors with AVX-512, which lack VBMI2, lower their clock for it by more than it gains.
	case !x.HasAVX512VL || !x.HasAVX512DQ || !x.HasAVX512VBMI2:
		return []*Kernel{avx2}
	}
	return []*Kernel{avx512, avx2}
}
