//go:build !amd64

package raycast

func nativeKernels() []*Kernel { return nil }
