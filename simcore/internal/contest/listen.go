package contest

import (
	"log/slog"
	"net"
)

// Listen opens a port for agents. No contest's protocol has authentication, so it
// warns if other machines can reach the port.
func Listen(address string) (*net.TCPListener, error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, err
	}
	if !listener.Addr().(*net.TCPAddr).IP.IsLoopback() {
		slog.Warn("a contest's port is open beyond this machine: anyone who reaches it can take part, since --token does not cover it", "address", listener.Addr())
	}
	return listener.(*net.TCPListener), nil
}
