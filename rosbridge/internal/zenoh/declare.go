package zenoh

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// Sample is a published value, or a reply.
type Sample struct {
	Key                 string
	Payload, Attachment []byte
}

// declaration is one of the session's own.
type declaration struct {
	Declaration
	id       uint16
	onSample func(Sample)
	// A queryable has one of these.
	onQuery func(*Query)
	history *Publisher
}

func (d *declaration) append(b []byte) []byte {
	header := byte(d.Kind) | flagSuffix
	if d.onQuery != nil {
		header |= flagExtended
	}
	b = append(b, declareMessage|flagExtended, extQoS, byte(control|noDrop), header)
	b = appendKey(appendNumber(b, uint64(d.id)), d.Key)
	if d.onQuery != nil {
		b = append(b, extComplete, 1)
	}
	return b
}

// Subscribe calls handle with the samples whose keys intersect key, until undeclare is called.
func (s *Session) Subscribe(key string, handle func(Sample)) (undeclare func(), err error) {
	return s.declare(&declaration{Declaration: Declaration{Subscriber, key}, onSample: handle})
}

// DeclareToken shows a liveliness token to other sessions, until undeclare is called or the session ends.
func (s *Session) DeclareToken(key string) (undeclare func(), err error) {
	return s.declare(&declaration{Declaration: Declaration{Token, key}})
}

// Serve declares a complete queryable. Handle must see to it that each query is answered, then or later.
func (s *Session) Serve(key string, handle func(*Query)) (undeclare func(), err error) {
	return s.declare(&declaration{Declaration: Declaration{queryable, key}, onQuery: handle})
}

func (s *Session) declare(d *declaration) (undeclare func(), err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case len(d.Key) > maxKey:
		return nil, fmt.Errorf("the key has %d bytes, over the limit of %d", len(d.Key), maxKey)
	case len(s.declared) == math.MaxUint16:
		return nil, errors.New("the session has too many declarations")
	}
	for s.lastID++; s.lastID == 0 || s.declared[s.lastID] != nil; {
		s.lastID++
	}
	d.id, s.declared[s.lastID] = s.lastID, d
	if d.Kind == Subscriber || d.Kind == queryable {
		s.handlers = append(slices.Clip(s.handlers), d)
	}
	s.send(control, &message{head: d.append(nil)})
	return func() { s.undeclare(d, control) }, nil
}

func (s *Session) undeclare(d *declaration, p priority) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.declared[d.id] != d {
		return
	}
	delete(s.declared, d.id)
	s.handlers = slices.DeleteFunc(slices.Clone(s.handlers), func(other *declaration) bool { return other == d })
	s.send(p, &message{head: appendNumber([]byte{declareMessage | flagExtended, extQoS, byte(control | noDrop), byte(d.Kind + 1)}, uint64(d.id))})
}

func (s *Session) ownAlias(id uint64) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if d := s.declared[uint16(id)]; d != nil && d.Kind == keyAlias {
		return d.Key
	}
	return ""
}

func (s *Session) currentHandlers() []*declaration {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.handlers
}

func (s *Session) deliver(sample Sample) {
	for _, d := range s.currentHandlers() {
		if d.Kind == Subscriber && Intersect(d.Key, sample.Key) {
			d.onSample(sample)
		}
	}
}
