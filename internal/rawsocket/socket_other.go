//go:build !linux

package rawsocket

import "net"

func withRawCalls(conn net.Conn) net.Conn { return conn }
