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

// A publisher that is listed but does not answer is dialled ever more rarely.
const (
	firstRedial = 100 * time.Millisecond
	lastRedial  = 10 * time.Second
)

// typeError is a publisher and a subscription that do not agree on the type.
type typeError struct{ error }

// inlet receives one topic from one publisher, and dials it for as long as the master lists it.
type inlet struct {
	subscription *subscription
	uri          string
	cancel       context.CancelFunc

	// The subscription's mu guards these.
	listed, open bool
	failed       bool  // a try has ended
	unfit        error // why the publisher cannot be heard, if that ended the last try
	stats        connection
}

func startInlet(s *subscription, uri string) *inlet {
	ctx, cancel := context.WithCancel(s.ctx)
	in := &inlet{subscription: s, uri: uri, cancel: cancel, listed: true}
	go in.run(ctx)
	return in
}

func (in *inlet) run(ctx context.Context) {
	defer in.cancel()
	s, warned := in.subscription, false
	for delay := firstRedial; ; delay = min(2*delay, lastRedial) {
		err := in.receive(ctx)
		unfit := errors.As(err, new(sizeError)) || errors.As(err, new(typeError))
		// The usual cause of silence between machines. A node that is gone only refuses.
		if errors.As(err, new(*net.DNSError)) && !warned && ctx.Err() == nil {
			warned = true
			slog.Warn("cannot find a publisher's host: set ROS_IP for that node", "topic", s.topic, "cause", err)
		}

		s.mu.Lock()
		switch in.unfit = nil; {
		case unfit:
			in.unfit, delay = err, lastRedial
		case in.open:
			delay = firstRedial
		}
		in.open, in.failed = false, true
		listed := in.listed
		if !listed && s.inlets[in.uri] == in {
			delete(s.inlets, in.uri)
		}
		s.mu.Unlock()
		if !listed || !pause(ctx, delay) {
			return
		}
	}
}

func (in *inlet) dial(ctx context.Context) (net.Conn, error) {
	s := in.subscription
	offer, err := s.node.config.call(ctx, in.uri, "requestTopic", s.topic, []any{[]any{"TCPROS"}})
	if err != nil {
		return nil, err
	}
	host := at[string](offer, 1)
	if at[string](offer, 0) != "TCPROS" || host == "" {
		return nil, fmt.Errorf("%s offers no TCPROS", in.uri)
	}
	return (&net.Dialer{Timeout: patience}).DialContext(ctx, "tcp", net.JoinHostPort(host, strconv.Itoa(at[int](offer, 2))))
}

// receive makes one connection, and returns why it ended.
func (in *inlet) receive(ctx context.Context) error {
	conn, err := in.dial(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	return in.listen(ctx, conn)
}

// listen exchanges headers, and then hands on messages until an error.
func (in *inlet) listen(ctx context.Context, conn net.Conn) error {
	s, reader := in.subscription, bufio.NewReader(conn)
	if err := errors.Join(conn.SetDeadline(time.Now().Add(patience)), s.request().write(conn)); err != nil {
		return err
	}
	reply, err := readHeader(reader)
	if err != nil {
		return err
	}
	typ, err := s.typeOf(reply)
	if err != nil {
		return typeError{err}
	}
	if err := conn.SetDeadline(time.Time{}); err != nil {
		return err
	}

	s.mu.Lock()
	in.open, in.unfit, in.stats = true, nil, s.node.newConnection(in.uri)
	s.total++
	s.mu.Unlock()
	handle, ignored := s.newHandler(typ), s.relay && reply[relayField] != ""
	var data []byte
	for {
		if data, err = readFrame(reader, data, maxMessage); err != nil {
			return err
		}
		s.mu.Lock()
		in.stats.count(lengthSize + len(data))
		s.mu.Unlock()
		s.handling.Lock()
		if ctx.Err() == nil && !ignored {
			handle(data)
		}
		s.handling.Unlock()
	}
}
