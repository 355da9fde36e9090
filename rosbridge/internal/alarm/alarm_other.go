//go:build !linux

package alarm

// New returns an alarm that is not set.
func New(fire func()) Alarm { return NewPlain(fire) }
