// Package httpd is the core's port, for the fleet, replays and contests alike. It
// listens, answers /healthz, and decides who may use the other routes.
package httpd

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"
	"unicode"
)

const (
	// MaxConnections counts sockets of every kind. Further ones are refused.
	MaxConnections = 20_000
	// stopGrace is how long requests under way may take when the server stops.
	stopGrace = 2 * time.Second
)

// Options say where to listen and whom to let in.
type Options struct {
	Listen string
	Port   int // 0 picks a free one
	// Token, if set, is needed on every route but /healthz.
	Token string
	// AllowedHosts are further names that the core may be called by. "*" allows any,
	// and "*.example.com" any name below that domain.
	AllowedHosts []string
	// CertFile and KeyFile, in PEM, turn on TLS.
	CertFile, KeyFile string
}

// Port is an open port that serves nothing yet.
type Port struct {
	listener  net.Listener
	options   Options
	deadlines deadlines
}

// Listen opens the port. Its errors name the flag to change.
func Listen(options Options) (*Port, error) {
	if options.Port < 0 || options.Port > 65535 {
		return nil, fmt.Errorf("--port: %d is no port: give one from 1 to 65535, or 0 for any free one", options.Port)
	}
	if token := options.Token; token != strings.TrimSpace(token) || strings.ContainsFunc(token, unicode.IsControl) {
		return nil, errors.New("--token or SIM_TOKEN has a line break, a control character or a space at one end, which no header can carry: remove it")
	}
	config, err := tlsConfig(options)
	if err != nil {
		return nil, err
	}
	address := net.JoinHostPort(options.Listen, strconv.Itoa(options.Port))
	tcp, err := net.Listen("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("cannot listen on %s: %w: choose another --port or --listen, or stop the program that has the port", address, cause(err))
	}
	if !tcp.Addr().(*net.TCPAddr).IP.IsLoopback() && options.Token == "" {
		slog.Warn("listening beyond this machine with no --token: anyone who reaches the port can drive the world", "address", tcp.Addr())
	}
	bounded := &listener{TCPListener: tcp.(*net.TCPListener), limit: MaxConnections, plainHTTP: config == nil}
	if config != nil {
		return &Port{tls.NewListener(bounded, config), options, defaultDeadlines}, nil
	}
	return &Port{bounded, options, defaultDeadlines}, nil
}

func tlsConfig(options Options) (*tls.Config, error) {
	if options.CertFile == "" && options.KeyFile == "" {
		return nil, nil
	}
	if options.CertFile == "" || options.KeyFile == "" {
		return nil, errors.New("--tls-cert and --tls-key go together: give both")
	}
	certificate, err := tls.LoadX509KeyPair(options.CertFile, options.KeyFile)
	if err != nil {
		return nil, fmt.Errorf("--tls-cert and --tls-key must be a PEM certificate and its key: %w", err)
	}
	return &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12}, nil
}

// cause strips what the caller's message says already.
func cause(err error) error {
	for inner := errors.Unwrap(err); inner != nil; inner = errors.Unwrap(err) {
		err = inner
	}
	return err
}

// Address returns the "host:port" at which this machine reaches the port.
func (p *Port) Address() string {
	address := *p.listener.Addr().(*net.TCPAddr)
	if address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1)
	}
	return address.String()
}

// URL returns the address for a browser, without the token.
func (p *Port) URL() string {
	if p.options.CertFile != "" {
		return "https://" + p.Address()
	}
	return "http://" + p.Address()
}

// Close frees a port that will not be served.
func (p *Port) Close() { _ = p.listener.Close() }

// Serve answers requests until ctx ends, which also ends their contexts. Closing
// WebSockets is left to the handler.
func (p *Port) Serve(ctx context.Context, handler http.Handler) error {
	server := p.deadlines.server(guard(p.options, handler))
	server.BaseContext = func(net.Listener) context.Context { return ctx }
	server.ErrorLog = slog.NewLogLogger(slog.Default().Handler(), slog.LevelDebug)
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(p.listener) }()
	slog.Info("listening", "url", p.URL())
	select {
	case err := <-failed:
		return fmt.Errorf("serving %s: %w", p.URL(), err)
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopGrace)
	defer cancel()
	if server.Shutdown(grace) != nil {
		_ = server.Close() // nothing is left to do about a failure
	}
	<-failed
	return nil
}
