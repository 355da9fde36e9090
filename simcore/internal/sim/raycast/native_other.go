//go:build !amd64 && !arm64

package raycast

func nativeKernels() []*Kernel { return nil }
