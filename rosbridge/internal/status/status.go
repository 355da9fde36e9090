// Package status lets other processes query a running bridge. A health check or a shell that enters a
// container inherits no variables from the entrypoint, so it gets them from here.
package status

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"time"
)

const (
	timeout        = 5 * time.Second
	maxReportBytes = 64 << 10
)

// ErrOtherUser is returned by AskOwn for a socket that another user serves.
var ErrOtherUser = errors.New("another user's bridge is not followed")

// Report is the one line of JSON that each caller gets. Fields are only ever added.
type Report struct {
	Connected bool   `json:"connected"`
	Robot     string `json:"robot"`
	// ROS is the major version of the bridge's ROS.
	ROS int `json:"ros"`
	// Core is the host and port that the bridge calls, with TLS or without.
	Core string `json:"core"`
	TLS  bool   `json:"tls"`
	// Environment holds what the bridge has exported. It is empty until the robot has joined.
	Environment map[string]string `json:"environment"`
	// Process is the bridge's process id, and Leaving says that it has been told to end. They are set
	// only on the socket that reserves a cmd_vel topic.
	Process int  `json:"process,omitempty"`
	Leaving bool `json:"leaving,omitempty"`
}

// Latest holds the latest report for the goroutine that serves it. It is safe for concurrent use.
type Latest struct {
	mu     sync.Mutex
	report Report
}

// Read returns the latest report.
func (l *Latest) Read() Report {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.report
}

// Write replaces the report.
func (l *Latest) Write(report Report) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.report = report
}

// DefaultSocket is where the first "rosbridge run" of a host answers.
func DefaultSocket() string { return socketNamed("paddock-bridge") }

// SocketFor returns a socket name that is derived from a text of any length.
func SocketFor(text string) string {
	sum := sha256.Sum256([]byte(text))
	return socketNamed(fmt.Sprintf("paddock-%x", sum[:12]))
}

// socketNamed returns the address of a Unix socket. On Linux it is abstract, so it needs no writable
// folder and belongs to the network namespace, as the robot's ROS graph does.
func socketNamed(name string) string {
	if runtime.GOOS == "linux" {
		return "@" + name
	}
	return filepath.Join(os.TempDir(), name+".sock")
}

// Serve answers on a Unix socket until it is closed. Report runs on another goroutine.
func Serve(socket string, report func() Report) (io.Closer, error) {
	removeStale(socket)
	listener, err := net.Listen("unix", socket)
	if err != nil {
		return nil, err
	}
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			// If this fails, the client sees the failure and reports it.
			_ = conn.SetDeadline(time.Now().Add(timeout))
			_ = json.NewEncoder(conn).Encode(report())
			_ = conn.Close()
		}
	}()
	return listener, nil
}

// removeStale removes a socket file that a killed bridge has left behind.
func removeStale(socket string) {
	if info, err := os.Lstat(socket); err != nil || info.Mode().Type() != os.ModeSocket {
		return
	}
	if conn, err := net.DialTimeout("unix", socket, timeout); err == nil {
		_ = conn.Close()
	} else {
		_ = os.Remove(socket) // if this fails, Listen reports the problem
	}
}

// Ask returns the report of the bridge that serves a socket.
func Ask(socket string) (Report, error) { return ask(socket, false) }

// AskOwn is like Ask, but refuses a bridge that another user runs. Use it when the report's settings
// will be acted on.
func AskOwn(socket string) (Report, error) { return ask(socket, true) }

func ask(socket string, own bool) (report Report, err error) {
	conn, err := net.DialTimeout("unix", socket, timeout)
	if err != nil {
		return report, fmt.Errorf("no bridge answers at %s: start one here with \"rosbridge run\", or name its --status-socket", socket)
	}
	defer conn.Close()
	if own {
		if err := checkOwner(conn.(*net.UnixConn), socket); err != nil {
			return report, err
		}
	}
	_ = conn.SetDeadline(time.Now().Add(timeout)) // the read reports a closed socket
	if err := json.NewDecoder(io.LimitReader(conn, maxReportBytes)).Decode(&report); err != nil {
		return report, fmt.Errorf("reading the bridge's status at %s: %w", socket, err)
	}
	return report, nil
}
