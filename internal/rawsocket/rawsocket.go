// Package rawsocket makes TCP cheaper for programs that send a small message in every tick and sleep
// in between. Their main costs are system calls and thread wake-ups.
package rawsocket

import (
	"context"
	"net"
)

// Dial is net.Dialer's DialContext for a TCP network. One goroutine at a time may read
// the connection, and one may write it.
func Dial(ctx context.Context, network, address string) (net.Conn, error) {
	conn, err := new(net.Dialer).DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	return withRawCalls(conn.(*net.TCPConn)), nil
}

// Wrap is Dial for a connection that the caller has made and tuned.
func Wrap(conn *net.TCPConn) net.Conn { return withRawCalls(conn) }
