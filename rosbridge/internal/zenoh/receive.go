package zenoh

import (
	"errors"
	"fmt"
	"time"
)

// leaseSlack is how often the deadline for reading is moved, since doing so for each batch would cost more than the batch.
const leaseSlack = time.Second

// receiver decodes what comes over one link. It belongs to the reading goroutine.
type receiver struct {
	session   *Session
	link      *link
	onCurrent func()
	awaited   int // interests that the router has yet to answer in full

	declared      map[remoteID]Declaration
	declaredBytes int
	partial       [2 * priorities]partial // by priority and reliability
	heldBytes     int                     // in partial
}

type remoteID struct {
	kind Kind
	id   uint64
}

// partial is the fragments of a message so far.
type partial struct {
	bytes        []byte
	nextSequence uint64
}

func newReceiver(s *Session, l *link, onCurrent func()) *receiver {
	return &receiver{
		session: s, link: l, onCurrent: onCurrent, awaited: len(s.config.Interests),
		declared: map[remoteID]Declaration{},
	}
}

// run reads until the connection fails or a message is refused.
func (c *receiver) run() error {
	if c.awaited == 0 {
		c.onCurrent()
	}
	for moved := (time.Time{}); ; {
		if time.Since(moved) > leaseSlack {
			moved = time.Now()
			_ = c.link.conn.SetReadDeadline(moved.Add(c.link.lease + leaseSlack)) // if it is closed, the read fails
		}
		batch, err := c.link.readBatch()
		if err != nil {
			return err
		}
		if err := c.decodeBatch(batch); errors.As(err, new(closeReason)) {
			return err
		} else if err != nil {
			return fmt.Errorf("refusing what it sent: %w", err)
		}
	}
}

func (c *receiver) decodeBatch(batch []byte) error {
	r := &reader{data: batch}
	for len(r.data) > 0 {
		switch header := r.byte(); header & numberMask {
		case keepAliveMessage:
			r.extensions(header)
		case closeMessage:
			return closeReason(r.byte())
		case frameMessage:
			r.number()
			r.extensions(header, extLane)
			for len(r.data) > 0 && r.data[0]&numberMask >= interestMessage {
				c.decodeMessage(r)
			}
		case fragmentMessage:
			c.decodeFragment(header, r)
		default:
			r.fail(fmt.Errorf("there is no transport message %#02x in an open session", header&numberMask))
		}
	}
	return r.err
}

func (c *receiver) decodeFragment(header byte, r *reader) {
	sequence := r.number()
	values := r.extensions(header, extLane, extFirst, extDrop)
	index, first, abandoned := uint64(data), values[1].present, values[2].present
	if values[0].present {
		index = values[0].number % priorities
	}
	if header&flagReliable != 0 {
		index += priorities
	}
	p, piece := &c.partial[index], r.take(uint64(len(r.data)))
	// A congested router gives up a message halfway. Early releases show that only by a gap.
	if first || abandoned || sequence != p.nextSequence {
		c.heldBytes -= len(p.bytes)
		p.bytes = nil
	}
	p.nextSequence = (sequence + 1) & c.link.sequenceMask
	switch {
	case abandoned || r.err != nil:
		return
	case len(p.bytes)+len(piece) > maxMessage:
		r.fail(fmt.Errorf("a message is over the limit of %d MiB", MaxPayload>>20))
		return
	case c.heldBytes+len(piece) > maxHeldBytes:
		r.fail(fmt.Errorf("incomplete messages are over the limit of %d MiB", maxHeldBytes>>20))
		return
	}
	p.bytes = append(p.bytes, piece...)
	c.heldBytes += len(piece)
	if header&flagMore == 0 {
		whole := &reader{data: p.bytes}
		c.heldBytes -= len(p.bytes)
		p.bytes = nil
		c.decodeMessage(whole)
		r.err = whole.err
	}
}

// decodeMessage reads a network message, and calls its handlers.
func (c *receiver) decodeMessage(r *reader) {
	switch header := r.byte(); header & numberMask {
	case pushMessage:
		key := c.decodeKey(header, r)
		r.extensions(header, extNode)
		if sample, isPut := decodeSample(r.byte(), key, r); isPut {
			c.session.deliver(sample)
		}
	case requestMessage:
		c.decodeRequest(header, r)
	case responseMessage:
		c.decodeResponse(header, r)
	case finalMessage:
		id := r.number()
		r.extensions(header)
		c.session.mu.Lock()
		delete(c.link.queries, id)
		c.session.mu.Unlock()
	case declareMessage:
		if header&flagInterest != 0 {
			r.number()
		}
		r.extensions(header, extNode)
		c.decodeDeclaration(r)
	case interestMessage: // a client declares everything unasked
		r.number()
		if header&interestMode != 0 {
			if options := r.byte(); options&interestHasKey != 0 {
				c.decodeKey(options, r)
			}
		}
		r.extensions(header, extNode)
	case oamMessage: // routers' own business
		r.number()
		r.extensions(header)
		r.value(header)
	default:
		r.fail(fmt.Errorf("there is no network message %#02x", header&numberMask))
	}
}

// decodeKey reads an alias and what follows it. It returns "" if the alias is unknown, as one of
// ours is when the router has not yet heard of its end.
func (c *receiver) decodeKey(header byte, r *reader) (key string) {
	alias, suffix := r.number(), []byte(nil)
	if header&flagSuffix != 0 {
		suffix = r.bytes()
	}
	if alias != 0 {
		if key = c.declared[remoteID{keyAlias, alias}].Key; header&flagSenderScope == 0 {
			key = c.session.ownAlias(alias)
		}
		if key == "" {
			return ""
		}
	}
	if size := len(key) + len(suffix); size > maxKey {
		r.fail(fmt.Errorf("a key has %d bytes, over the limit of %d", size, maxKey))
		return ""
	}
	return key + string(suffix)
}

// decodeSample reads a put or a deletion.
func decodeSample(header byte, key string, r *reader) (sample Sample, isPut bool) {
	body := header & numberMask
	if body != putBody && body != deleteBody {
		r.fail(fmt.Errorf("a sample is of the unknown kind %#02x", body))
	}
	if header&flagStamp != 0 {
		r.number()
		r.bytes()
	}
	if body == deleteBody {
		r.extensions(header)
		return sample, false
	}
	if header&flagEncoding != 0 {
		r.skipEncoding()
	}
	attachment := r.extensions(header, extPutAttachment)[0].bytes
	sample = Sample{Key: key, Payload: r.bytes(), Attachment: attachment}
	return sample, r.err == nil && key != ""
}

func (c *receiver) decodeRequest(header byte, r *reader) {
	query := Query{session: c.session, link: c.link, id: r.number()}
	query.Key = c.decodeKey(header, r)
	r.extensions(header, extNode, extTarget)
	if header = r.byte(); header&numberMask != queryBody {
		r.fail(fmt.Errorf("a request is of the unknown kind %#02x", header&numberMask))
	}
	if header&flagConsolidation != 0 {
		r.number()
	}
	if header&flagParameters != 0 {
		query.parameters = string(r.bytes())
	}
	values := r.extensions(header, extQueryPayload, extQueryAttachment)
	value := reader{data: values[0].bytes}
	value.skipEncoding()
	query.Payload, query.Attachment = value.data, values[1].bytes
	if r.err == nil {
		c.session.answer(&query)
	}
}

func (c *receiver) decodeResponse(header byte, r *reader) {
	id, key := r.number(), c.decodeKey(header, r)
	r.extensions(header)
	switch header = r.byte(); header & numberMask {
	case replyBody:
		if header&flagConsolidation != 0 {
			r.number()
		}
		r.extensions(header)
		sample, isPut := decodeSample(r.byte(), key, r)
		c.session.mu.Lock()
		handle := c.link.queries[id]
		c.session.mu.Unlock()
		if isPut && handle != nil {
			handle(sample)
		}
	case errorBody:
		if header&flagEncoding != 0 {
			r.skipEncoding()
		}
		r.extensions(header)
		r.bytes()
	default:
		r.fail(fmt.Errorf("a response is of the unknown kind %#02x", header&numberMask))
	}
}

func (c *receiver) decodeDeclaration(r *reader) {
	header := r.byte()
	number := header & numberMask
	if number == finalMessage {
		r.extensions(header)
		if c.awaited--; c.awaited == 0 && r.err == nil {
			c.onCurrent()
		}
		return
	}
	id, withdrawn, key := remoteID{Kind(number &^ 1), r.number()}, number&1 != 0, ""
	if !withdrawn {
		key = c.decodeKey(header, r)
	}
	r.extensions(header, extKey)
	old, known := c.declared[id]
	switch {
	case r.err != nil:
	case id.kind > Token:
		r.fail(fmt.Errorf("there is no declaration %#02x", number))
	case withdrawn && known:
		delete(c.declared, id)
		c.declaredBytes -= len(old.Key) + declarationCost
		c.report(old, true)
	case key == "" || known || id.kind == queryable:
	case c.declaredBytes > maxHeldBytes:
		r.fail(fmt.Errorf("declarations are over the limit of %d MiB", maxHeldBytes>>20))
	default:
		c.declared[id] = Declaration{id.kind, key}
		c.declaredBytes += len(key) + declarationCost
		c.report(c.declared[id], false)
	}
}

func (c *receiver) report(d Declaration, gone bool) {
	if d.Kind != keyAlias {
		c.session.config.OnChange(d, gone)
	}
}
