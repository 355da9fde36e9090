//go:build !linux

package rawsocket

import "net"

func quiet(conn *net.TCPConn) net.Conn { return conn }
