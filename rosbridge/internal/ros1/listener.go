package ros1

import (
	"log/slog"
	"net"
	"sync"
	"sync/atomic"
)

// listener is a TCP listener that closes new connections at once while maxConnections are open.
type listener struct {
	*net.TCPListener
	open atomic.Int32
	warn sync.Once
}

type countedConn struct {
	*net.TCPConn
	release func()
}

func listen(address string) (*listener, error) {
	l, err := net.Listen("tcp", address)
	if err != nil {
		return nil, err
	}
	return &listener{TCPListener: l.(*net.TCPListener)}, nil
}

func (l *listener) port() int { return l.Addr().(*net.TCPAddr).Port }

// Accept returns a *countedConn.
func (l *listener) Accept() (net.Conn, error) {
	for {
		conn, err := l.AcceptTCP()
		if err != nil {
			return nil, err
		}
		if l.open.Load() < maxConnections {
			l.open.Add(1)
			return &countedConn{conn, sync.OnceFunc(func() { l.open.Add(-1) })}, nil
		}
		l.warn.Do(func() {
			slog.Warn("refusing ROS 1 connections over the limit", "port", l.port(), "limit", maxConnections)
		})
		_ = conn.Close() // the connection is refused, so an error does not matter
	}
}

func (c *countedConn) Close() error {
	c.release()
	return c.TCPConn.Close()
}
