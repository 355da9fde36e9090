package bulk

func nativeKernels() []*Kernel { return []*Kernel{neon} }
