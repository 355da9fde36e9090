//go:build !linux

package clock

import (
	"context"
	"time"
)

// alarm exists only on Linux.
type alarm struct{}

func newAlarm() *alarm { return nil }

func (*alarm) sleep(context.Context, time.Duration) {}

func (*alarm) interrupt() {}
