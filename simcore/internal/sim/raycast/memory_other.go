//go:build !linux

package raycast

func largeSlice[T any](n int) []T { return make([]T, n) }
