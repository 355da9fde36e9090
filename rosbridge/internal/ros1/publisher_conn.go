package ros1

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"strconv"
	"time"
)

// A publisher that is listed but does not answer is dialled again with exponential backoff between
// these delays.
const (
	minRedialDelay = 100 * time.Millisecond
	maxRedialDelay = 10 * time.Second
)

// typeError reports that a publisher and a subscription do not agree on the message type.
type typeError struct{ error }

// errUnwanted ends a connection for good. See ros.QoS.Simulator.
var errUnwanted = errors.New("the publisher is not one of the stack's")

// publisherConn receives one topic from one publisher. It reconnects for as long as the master lists
// the publisher.
type publisherConn struct {
	subscription *subscription
	uri          string
	cancel       context.CancelFunc

	// The subscription's mu guards these.
	listed, open bool
	failed       bool  // at least one connection attempt has ended
	mismatch     error // the type or size error that ended the last attempt, if any
	stats        connection
}

func startPublisherConn(s *subscription, uri string) *publisherConn {
	ctx, cancel := context.WithCancel(s.ctx)
	pc := &publisherConn{subscription: s, uri: uri, cancel: cancel, listed: true}
	go pc.run(ctx)
	return pc
}

func (pc *publisherConn) run(ctx context.Context) {
	defer pc.cancel()
	s, warned := pc.subscription, false
	for delay := minRedialDelay; ; delay = min(2*delay, maxRedialDelay) {
		err := pc.receive(ctx)
		mismatch := errors.As(err, new(sizeError)) || errors.As(err, new(typeError))
		// A host name that does not resolve is the usual reason why no messages arrive from another
		// machine. A node that has exited refuses the connection instead, which is not worth a
		// warning.
		if errors.As(err, new(*net.DNSError)) && !warned && ctx.Err() == nil {
			warned = true
			slog.Warn("cannot find a publisher's host: set ROS_IP for that node", "topic", s.topic, "cause", err)
		}

		s.mu.Lock()
		pc.mismatch = nil
		switch {
		case mismatch:
			pc.mismatch, delay = err, maxRedialDelay
		case pc.open:
			delay = minRedialDelay
		}
		pc.open, pc.failed = false, true
		listed := pc.listed
		if !listed && s.conns[pc.uri] == pc {
			delete(s.conns, pc.uri)
		}
		s.mu.Unlock()
		if !listed || errors.Is(err, errUnwanted) || !sleep(ctx, delay) {
			return
		}
	}
}

func (pc *publisherConn) dial(ctx context.Context) (net.Conn, error) {
	s := pc.subscription
	offer, err := s.node.config.call(ctx, pc.uri, "requestTopic", s.topic, []any{[]any{"TCPROS"}})
	if err != nil {
		return nil, err
	}
	host := at[string](offer, 1)
	if at[string](offer, 0) != "TCPROS" || host == "" {
		return nil, fmt.Errorf("%s offers no TCPROS", pc.uri)
	}
	return (&net.Dialer{Timeout: peerTimeout}).DialContext(ctx, "tcp", net.JoinHostPort(host, strconv.Itoa(at[int](offer, 2))))
}

// receive makes one connection, and returns why it ended.
func (pc *publisherConn) receive(ctx context.Context) error {
	conn, err := pc.dial(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	return pc.listen(ctx, conn)
}

// listen exchanges connection headers, and then passes each message to the handler until an error
// occurs.
func (pc *publisherConn) listen(ctx context.Context, conn net.Conn) error {
	s, reader := pc.subscription, bufio.NewReader(conn)
	if err := errors.Join(conn.SetDeadline(time.Now().Add(peerTimeout)), s.request().write(conn)); err != nil {
		return err
	}
	reply, err := readHeader(reader)
	if err != nil {
		return err
	}
	if s.qos.Simulator && (reply[simulatorField] != "" || reply[relayField] != "") {
		return errUnwanted
	}
	typ, err := s.typeOf(reply)
	if err != nil {
		return typeError{err}
	}
	if err := conn.SetDeadline(time.Time{}); err != nil {
		return err
	}

	s.mu.Lock()
	pc.open, pc.mismatch, pc.stats = true, nil, s.node.newConnection(pc.uri)
	s.total++
	s.mu.Unlock()
	handle, ignored := s.newHandler(typ, reply["callerid"]), s.qos.Relay && reply[relayField] != ""
	var data []byte
	for {
		if data, err = readFrame(reader, data, maxMessage); err != nil {
			return err
		}
		s.mu.Lock()
		pc.stats.count(lengthSize + len(data))
		s.mu.Unlock()
		s.handling.Lock()
		if ctx.Err() == nil && !ignored {
			handle(data)
		}
		s.handling.Unlock()
	}
}
