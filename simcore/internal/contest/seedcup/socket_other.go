//go:build !linux

package seedcup

import "net"

type socket struct{ *net.TCPConn }

func newSocket(conn *net.TCPConn) *socket { return &socket{conn} }

// writeNonblocking leaves the whole packet for Write.
func (*socket) writeNonblocking(packet []byte) (rest []byte) { return packet }
