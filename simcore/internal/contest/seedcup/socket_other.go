//go:build !linux

package seedcup

import "net"

type socket struct{ *net.TCPConn }

func newSocket(conn *net.TCPConn) *socket { return &socket{conn} }

// offer leaves the whole packet for Write.
func (*socket) offer(packet []byte) (rest []byte) { return packet }
