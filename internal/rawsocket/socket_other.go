//go:build !linux

package rawsocket

import "net"

func withRawCalls(conn *net.TCPConn) net.Conn { return conn }
