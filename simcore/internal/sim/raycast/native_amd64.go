package raycast

import "golang.org/x/sys/cpu"

func nativeKernels() []*Kernel {
	switch x := cpu.X86; {
	case !x.HasAVX2 || !x.HasBMI1 || !x.HasBMI2 || !x.HasPOPCNT:
		return nil
	case !x.HasAVX512VL || !x.HasAVX512DQ:
		return []*Kernel{avx2}
	}
	return []*Kernel{avx512, avx2}
}
