//go:build !linux

package stackclock

import "errors"

// Open fails, since the library is for Linux.
func Open(string) (*Clock, error) { return nil, errors.New("the clock library works only on Linux") }
