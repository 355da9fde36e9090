package zenoh

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"time"

	"paddock/internal/rawsocket"
)

const (
	protocolVersion = 0x09
	clientRole      = 0b10
	// resolution32 asks for 32 bits in sequence numbers and request ids.
	resolution32 = 0b1010
	// fragmentMarkers is the patch level at which a message's first fragment, and its abandonment, are marked.
	fragmentMarkers = 1

	// A batch is a length of two bytes and some transport messages. These limits include the length.
	lengthSize         = 2
	minBatch, maxBatch = 256, 1<<16 - 1

	handshakeTimeout = 5 * time.Second
	// lease is how long the router keeps a session that is silent.
	lease           = 20 * time.Second
	keepAlivePeriod = lease / 5
	longestLease    = 365 * 24 * time.Hour

	// sendBuffer, in bytes, bounds how much of a large message can be ahead of a small one in the kernel.
	sendBuffer = 128 << 10
)

// dial connects to a router and opens the transport.
func dial(ctx context.Context, address string, id [16]byte) (*link, error) {
	ctx, cancel := context.WithTimeout(ctx, handshakeTimeout)
	defer cancel()
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	_ = conn.(*net.TCPConn).SetWriteBuffer(sendBuffer) // the default works too
	l := newLink(rawsocket.Wrap(conn))
	l.tryWrite = rawsocket.NonblockingWriter(conn)
	stop := context.AfterFunc(ctx, func() { _ = conn.Close() })
	if err = l.open(id); !stop() {
		return nil, fmt.Errorf("it has not answered in %v", handshakeTimeout)
	}
	if err != nil {
		_ = conn.Close()
		return nil, fmt.Errorf("opening a session: %w", err)
	}
	return l, nil
}

func newLink(conn net.Conn) *link {
	return &link{
		conn: conn, in: bufio.NewReaderSize(conn, maxBatch+lengthSize),
		batchSize: maxBatch, wake: make(chan struct{}, 1), queries: map[uint64]func(Sample){},
	}
}

// open agrees on the transport's terms.
func (l *link) open(id [16]byte) error {
	offer := append([]byte{initMessage | flagSizes | flagExtended, protocolVersion, byte(len(id)-1)<<4 | clientRole}, id[:]...)
	offer = binary.LittleEndian.AppendUint16(append(offer, resolution32), maxBatch)
	header, r := l.exchange(append(offer, extPriorities|flagExtended, extPatch, fragmentMarkers))
	if version := r.byte(); version != protocolVersion {
		r.fail(fmt.Errorf("it speaks version %d of the protocol, and not Zenoh 1's %d", version, protocolVersion))
	}
	r.take(uint64(r.byte()>>4) + 1) // its id
	resolution := byte(resolution32)
	if header&flagSizes != 0 {
		resolution, l.batchSize = r.byte(), int(r.byte())|int(r.byte())<<8
	}
	cookie := r.bytes()
	l.hasPriorities = r.extensions(header, extPriorities)[0].present
	// A sequence number has as many bits as fit 1, 2 or 4 bytes on the wire.
	l.sequenceMask = 1<<(7<<min(resolution&3, 2)) - 1
	if l.batchSize < minBatch {
		r.fail(fmt.Errorf("its batches have %d bytes, and at least %d are needed", l.batchSize, minBatch))
	}
	if r.err != nil {
		return r.err
	}

	const firstSequence = 0
	header, r = l.exchange(appendBytes([]byte{openMessage | flagSeconds, byte(lease / time.Second), firstSequence}, cookie))
	unit := time.Millisecond
	if header&flagSeconds != 0 {
		unit = time.Second
	}
	l.lease = time.Duration(min(r.number(), uint64(longestLease/unit))) * unit
	r.number() // TCP keeps the order, so its first sequence number is not needed
	r.extensions(header)
	return r.err
}

// exchange sends a message of the handshake, and returns the acknowledgement's header and the rest.
func (l *link) exchange(message []byte) (header byte, r *reader) {
	r = new(reader)
	if _, r.err = l.conn.Write(batchOf(message...)); r.err == nil {
		r.data, r.err = l.readBatch()
	}
	switch header = r.byte(); {
	case header&numberMask == closeMessage:
		r.fail(fmt.Errorf("%w; the bridge has no passwords or keys, in case it wants those", closeReason(r.byte())))
	case header&(numberMask|flagAck) != message[0]&numberMask|flagAck:
		r.fail(errors.New("its answer is not Zenoh's"))
	}
	return header, r
}

func batchOf(messages ...byte) []byte {
	return append(binary.LittleEndian.AppendUint16(nil, uint16(len(messages))), messages...)
}

// readBatch returns the messages of the next batch, which are valid until the next call.
func (l *link) readBatch() ([]byte, error) {
	batch, err := l.in.Peek(lengthSize)
	if err == nil {
		size := int(binary.LittleEndian.Uint16(batch))
		if size > l.batchSize {
			return nil, fmt.Errorf("it sent a batch of %d bytes, over the agreed %d", size, l.batchSize)
		}
		batch, err = l.in.Peek(lengthSize + size)
	}
	switch {
	case errors.Is(err, io.EOF):
		return nil, errors.New("it closed the connection")
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, fmt.Errorf("it has been silent for its lease of %v", l.lease)
	case err != nil:
		return nil, err
	}
	_, err = l.in.Discard(len(batch))
	return batch[lengthSize:], err
}

// closeReason is the code with which a router ends a session.
type closeReason byte

func (c closeReason) Error() string {
	reasons := []string{"no reason given", "unsupported", "invalid", "too many sessions", "too many links", "lease expired", "unresponsive"}
	if int(c) < len(reasons) {
		return "it ended the session (" + reasons[c] + ")"
	}
	return fmt.Sprintf("it ended the session (reason %d)", byte(c))
}
