//go:build !linux && !darwin

package httpd

import "net"

// limitUnsent caps the send buffer at about a second of one robot's stream.
func limitUnsent(conn *net.TCPConn) {
	_ = conn.SetWriteBuffer(32 << 10) // the connection works without it
}
