//go:build !unix

package rawsocket

import "net"

// NonblockingWriter returns nil: this system has no write that is sure not to wait.
func NonblockingWriter(net.Conn) func([]byte) int { return nil }
