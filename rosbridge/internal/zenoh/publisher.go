package zenoh

import (
	"fmt"
	"slices"
	"sync"
	"time"
)

// HistoryMarker follows a publisher's key in the token and the queryable by which late subscribers find
// its history. They are those of an advanced publisher in Zenoh's own libraries.
const HistoryMarker = "/@adv/pub/"

// maxHistoryBytes bounds one publisher's history. Its newest sample is always kept.
const maxHistoryBytes = 16 << 20

// Publisher sends samples under one key.
type Publisher struct {
	session   *Session
	alias     *declaration
	depth     int
	undeclare []func()
	spare     sync.Pool // of messages, with their buffers

	// The session's lock guards the rest.
	priority              priority // it never returns to a higher one, or samples would overtake each other
	waiting, waitingBytes int
	history               []stored
	closed                bool
}

// NewPublisher keeps the newest depth samples for late subscribers. With a depth of 0 it keeps none,
// and lets routers drop samples for a subscriber that is slow.
func (s *Session) NewPublisher(key string, depth int) (*Publisher, error) {
	p := &Publisher{session: s, alias: &declaration{Declaration: Declaration{keyAlias, key}}, depth: depth, priority: data}
	p.spare.New = func() any { return &message{publisher: p} }
	declarations := []*declaration{p.alias}
	if depth > 0 {
		key += HistoryMarker + s.ID() + "/uhlc/_" // subscribers order its samples by their stamps
		declarations = append(declarations, &declaration{Declaration: Declaration{queryable, key}, history: p}, &declaration{Declaration: Declaration{Token, key}})
	}
	for _, d := range declarations {
		undeclare, err := s.declare(d)
		if err != nil {
			p.Close()
			return nil, err
		}
		p.undeclare = append(p.undeclare, undeclare)
	}
	return p, nil
}

// Put sends the payload that encode appends to a buffer. Nothing is locked meanwhile, so a large
// one delays no other publisher. If the router is slow or absent, whole samples are lost.
func (p *Publisher) Put(attachment []byte, encode func(buffer []byte) []byte) error {
	m := p.spare.Get().(*message)
	if m.payload = encode(m.payload[:0]); len(m.payload) > MaxPayload {
		return fmt.Errorf("a message has %d bytes, over the limit of %d MiB", len(m.payload), MaxPayload>>20)
	}
	s := p.session
	s.mu.Lock()
	defer s.mu.Unlock()
	if p.closed {
		return nil
	}
	p.priority = max(p.priority, priorityFor(len(m.payload)))
	qos, stamp := p.priority, uint64(0)
	if p.depth > 0 {
		qos, stamp = qos|noDrop, s.nextStamp()
	}
	m.head = append(appendNumber(append(m.head[:0], pushMessage|flagSenderScope|flagExtended), uint64(p.alias.id)), extQoS, byte(qos))
	start := len(m.head)
	m.head = appendPut(m.head, stamp, s.id[:], attachment, len(m.payload))
	if p.depth > 0 {
		p.keep(stored{p.alias.Key, m.head[start:], m.payload})
	}
	s.send(p.priority, m)
	return nil
}

// nextStamp returns a time that only rises, in seconds since 1970 with 32 bits of fraction.
func (s *Session) nextStamp() uint64 {
	now := time.Now()
	s.lastStamp = max(s.lastStamp+1, uint64(now.Unix())<<32|uint64(now.Nanosecond())<<32/uint64(time.Second))
	return s.lastStamp
}

func (p *Publisher) keep(sample stored) {
	p.history = append(p.history, sample)
	first, size := len(p.history)-1, len(sample.payload)
	for ; first > 0 && len(p.history)-first < p.depth; first-- {
		if size += len(p.history[first-1].payload); size > maxHistoryBytes {
			break
		}
	}
	p.history = slices.Delete(p.history, 0, first)
}

// newest returns the end of the history, or with 0 all of it.
func (p *Publisher) newest(most int) []stored {
	p.session.mu.Lock()
	defer p.session.mu.Unlock()
	if most == 0 || most > len(p.history) {
		most = len(p.history)
	}
	return slices.Clone(p.history[len(p.history)-most:])
}

// release takes back a message that has left its lane. One that is in the history is not reused.
func (p *Publisher) release(m *message) {
	p.waiting--
	p.waitingBytes -= m.size()
	if p.depth == 0 {
		p.spare.Put(m)
	}
}

// Close withdraws the publisher. What it has queued is still sent.
func (p *Publisher) Close() {
	p.session.mu.Lock()
	p.closed = true
	behindSamples := p.priority
	p.session.mu.Unlock()
	p.session.undeclare(p.alias, behindSamples)
	for _, undeclare := range p.undeclare {
		undeclare()
	}
}
