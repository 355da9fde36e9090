//go:build !amd64 && !arm64

package bulk

func nativeKernels() []*Kernel { return nil }
