package httpd

import (
	"fmt"
	"log/slog"
	"net"
	"sync"
	"sync/atomic"
	"time"
)

// listener bounds what connections may cost: their number, and what the kernel holds for
// each. Left alone it would store minutes of stale scans for a slow reader, out of reach
// of the queue that drops them.
type listener struct {
	*net.TCPListener
	limit int64
	// plainHTTP says that a refusal can be written as HTTP, there being no TLS.
	plainHTTP bool

	open   atomic.Int64
	warned time.Time
}

// countedConn is a connection that counts towards a listener's limit.
type countedConn struct {
	*net.TCPConn
	release func()
}

func (c countedConn) Close() error {
	c.release()
	return c.TCPConn.Close()
}

func (l *listener) Accept() (net.Conn, error) {
	for {
		conn, err := l.AcceptTCP()
		if err != nil {
			return nil, err
		}
		if l.open.Load() < l.limit {
			l.open.Add(1)
			limitUnsent(conn)
			return &countedConn{conn, sync.OnceFunc(func() { l.open.Add(-1) })}, nil
		}
		l.refuse(conn)
	}
}

// refuse does not wait, since a new socket always has room for so little.
func (l *listener) refuse(conn *net.TCPConn) {
	if time.Since(l.warned) > time.Minute {
		l.warned = time.Now()
		slog.Warn("refusing connections: put many robots on one", "limit", l.limit)
	}
	if l.plainHTTP {
		body := fmt.Sprintf(`{"error":"the core has its limit of %d connections: put many robots on one"}`, l.limit)
		fmt.Fprintf(conn, "HTTP/1.1 503 Service Unavailable\r\nContent-Type: application/json\r\nContent-Length: %d\r\nConnection: close\r\n\r\n%s", len(body), body)
	}
	_ = conn.Close()
}
