package bulk

import "golang.org/x/sys/cpu"

func nativeKernels() []*Kernel {
	if cpu.X86.HasAVX2 {
		return []*Kernel{avx2}
	}
	return nil
}
