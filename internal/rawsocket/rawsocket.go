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
	return withRawCalls(conn), nil
}

// Wrap is Dial for a connection that exists already. One with no raw socket, such as a TLS one, is returned as it is.
func Wrap(conn net.Conn) net.Conn { return withRawCalls(conn) }
