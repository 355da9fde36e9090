// Package zenoh is a client of a Zenoh router, over TCP, in version 9 of the protocol (Zenoh 1.x). It
// has publishers with history, subscribers, queryables and liveliness tokens. Payloads and
// attachments are opaque bytes.
//
// A session outlives its connections: it keeps dialling, and declares everything again when a router
// answers. All methods may be called concurrently, and none but Close waits for the router. Handlers run on the
// session's one reading goroutine, so they must not block, nor keep their arguments' bytes. A session
// does not hear itself.
package zenoh

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"
)

// MaxPayload is the largest payload, in bytes, that is sent or received.
const MaxPayload = 32 << 20

// Limits on what a router can make a session hold.
const (
	maxMessage = MaxPayload + 1<<16 // bytes, with its key and attachment
	// maxHeldBytes holds for each of: incomplete messages, declarations, and unsent messages that cannot be dropped.
	maxHeldBytes    = 64 << 20
	declarationCost = 256  // bytes that a declaration counts for beside its key
	maxKey          = 4096 // bytes
	maxQueries      = 4096 // of ours, that are unanswered
)

const (
	firstRetry = 100 * time.Millisecond
	lastRetry  = 2 * time.Second
	// closeGrace is how long the router gets to read what is left at the end.
	closeGrace = 500 * time.Millisecond
)

var errNoAnswer = errors.New("it has not answered")

// Config describes a session.
type Config struct {
	// Routers are tried in turn. Each is a "host:port", and there must be at least one.
	Routers []string
	// Interests choose the other sessions' declarations that OnChange hears of, in this order at first.
	Interests []Declaration
	// OnChange is a handler. When the router is lost, it hears that all declarations have gone.
	OnChange func(d Declaration, gone bool)
	Logger   *slog.Logger // nil means slog.Default()
}

// Kind is a kind of declaration. Its value is its number on the wire, and the next number undeclares it.
type Kind byte

// The kinds of declaration. An interest is in subscribers or tokens.
const (
	keyAlias   Kind = 0
	Subscriber Kind = 2
	queryable  Kind = 4
	Token      Kind = 6
)

// Declaration is what a session has declared, under a key expression.
type Declaration struct {
	Kind Kind
	Key  string
}

// Session is a client's identity and declarations.
type Session struct {
	config Config
	log    *slog.Logger
	id     [16]byte
	tried  chan struct{}
	cancel context.CancelFunc
	ended  chan struct{}

	mu        sync.Mutex
	link      *link // nil between connections
	status    error
	declared  map[uint16]*declaration
	lastID    uint16
	handlers  []*declaration // the subscribers and queryables; replaced, and never changed
	bundles   int            // calls of Bundle that are in progress
	lastStamp uint64
}

// Open starts a session, without waiting for a router. Close ends it.
func Open(config Config) *Session {
	ctx, cancel := context.WithCancel(context.Background())
	s := &Session{
		config: config, log: cmp.Or(config.Logger, slog.Default()), cancel: cancel, status: errNoAnswer,
		tried: make(chan struct{}), ended: make(chan struct{}), declared: map[uint16]*declaration{},
	}
	_, _ = rand.Read(s.id[:]) // it never fails
	s.id[15] |= 0x10          // Zenoh refuses a name with a leading zero
	go s.run(ctx)
	return s
}

// ID returns the session's name, as Zenoh writes it.
func (s *Session) ID() string {
	id := s.id
	slices.Reverse(id[:])
	return hex.EncodeToString(id[:])
}

// Status returns nil while a router is connected and has told of all current declarations.
// Otherwise it says why not.
func (s *Session) Status() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.status
}

// Tried is closed once Status has been nil, or every router has failed.
func (s *Session) Tried() <-chan struct{} { return s.tried }

// Close leaves the router. It waits for running handlers, so they must not call it.
func (s *Session) Close() {
	s.cancel()
	<-s.ended
}

func (s *Session) run(ctx context.Context) {
	defer close(s.ended)
	markTried := sync.OnceFunc(func() { close(s.tried) })
	logged := map[string]bool{}
	for wait := firstRetry; ; wait = min(2*wait, lastRetry) {
		for _, router := range s.config.Routers {
			message := "waiting for the Zenoh router"
			l, err := dial(ctx, router, s.id)
			if err == nil {
				s.log.Info("connected to the Zenoh router", "router", router)
				began := time.Now()
				message, err = "lost the Zenoh router", s.serve(ctx, l, markTried)
				if clear(logged); time.Since(began) > lastRetry {
					wait = firstRetry
				}
			}
			s.setStatus(err)
			if ctx.Err() != nil {
				return
			}
			if !logged[router] {
				s.log.Warn(message, "router", router, "cause", err)
			}
			logged[router] = l == nil
		}
		markTried()
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		}
	}
}

func (s *Session) setStatus(status error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.status = status
}

// serve uses one connection until it ends, and returns the reason.
func (s *Session) serve(ctx context.Context, l *link, onCurrent func()) error {
	s.attach(l)
	written, stop := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(written)
		s.write(ctx, l, stop)
	}()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(closeGrace, func() { _ = l.conn.Close() }) })()

	r := newReceiver(s, l, func() {
		s.setStatus(nil)
		onCurrent()
	})
	err := r.run()
	_ = l.conn.Close() // nothing more can be sent
	close(stop)
	<-written

	s.mu.Lock()
	err = cmp.Or(l.failure, err)
	s.link, s.status = nil, err
	l.discard()
	s.mu.Unlock()
	for _, d := range r.declared {
		r.report(d, true)
	}
	return err
}

// attach starts a connection. Interests go first, so that a sample's sender is known when it arrives.
func (s *Session) attach(l *link) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.link = l
	for i, interest := range s.config.Interests {
		l.push(control, &message{head: appendInterest(nil, i+1, interest)})
	}
	for _, id := range slices.Sorted(maps.Keys(s.declared)) {
		l.push(control, &message{head: s.declared[id].append(nil)})
	}
	s.flush()
}

// Bundle holds back what is published during publish, and then sends it with as few writes as it can.
func (s *Session) Bundle(publish func()) {
	s.mu.Lock()
	s.bundles++
	s.mu.Unlock()
	defer func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.bundles--
		s.flush()
	}()
	publish()
}

// send queues a message, or loses it if there is no router. The caller holds the lock.
func (s *Session) send(p priority, m *message) {
	if s.link == nil {
		return
	}
	s.link.push(p, m)
	if s.link.heldBytes > maxHeldBytes {
		s.link.fail(fmt.Errorf("it has left over %d MiB of answers unread", maxHeldBytes>>20))
	}
	if s.bundles == 0 {
		s.flush()
	}
}
