//go:build !unix

package rawsocket

import "net"

// EagerWriter returns nil: this system has no write that is sure not to wait.
func EagerWriter(net.Conn) func([]byte) int { return nil }
