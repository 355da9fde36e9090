package ros2

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"sync"
	"time"

	"paddock/msgs"
	"paddock/rosbridge/internal/rmw"
	"paddock/rosbridge/internal/ros"
	"paddock/rosbridge/internal/rtps"
)

const (
	// maxCalls bounds the requests that wait for the handler, the replies that wait for
	// their client, and the replies kept for repair.
	maxCalls = 128
	// clientTimeout is how long a reply waits for its client's reader to be discovered.
	clientTimeout = 10 * time.Second
	clientPoll    = 10 * time.Millisecond

	encapsulationSize = 4
	// cycloneHeaderSize covers a client id and a call number. Being a multiple of 8, it
	// leaves the alignment of what follows unchanged.
	cycloneHeaderSize = 16
)

// server answers one service. rmw_cyclonedds puts a call's identity in a header before the body, and
// rmw_fastrtps sends it as inline QoS. Each call is answered in the way that its client uses.
type server struct {
	node    *Node
	name    string
	service *msgs.Service
	reader  *rtps.Reader
	writer  *rtps.Writer
	calls   chan *call
	done    chan struct{}

	close, warn sync.Once
}

type call struct {
	request msgs.Message
	client  *rtps.Endpoint // the request's writer
	header  []byte         // the call's identity, if the client uses Cyclone
	related rtps.Identity  // the call's identity for any other client

	reply    []byte
	deadline time.Time
}

// Serve implements ros.Node.
func (n *Node) Serve(name string, service *msgs.Service, handle func(msgs.Message) msgs.Message) (io.Closer, error) {
	s := &server{node: n, name: name, service: service, calls: make(chan *call, maxCalls), done: make(chan struct{})}
	qos := ros.QoS{Depth: maxCalls}
	requests, replies := describe(requestName(name), service.Request, qos), describe(replyName(name), service.Response, qos)
	// Cyclone's clients look for a reader and a writer with the same id.
	// From Lyrical on, tools also want the hash of the whole service.
	id := "serviceid=" + rand.Text() + ";sertypehash=" + service.Hash + ";"
	requests.UserData += id
	replies.UserData += id
	var err error
	if s.writer, err = n.openWriter(replies); err != nil {
		return nil, fmt.Errorf("serving %s: %w", name, err)
	}
	if s.reader, err = n.openReader(requests, s.accept); err != nil {
		n.closeWriter(s.writer)
		return nil, fmt.Errorf("serving %s: %w", name, err)
	}
	n.spawn(func() { s.run(handle) })
	return s, nil
}

func (s *server) Close() error {
	s.close.Do(func() {
		close(s.done)
		s.node.closeReader(s.reader)
		s.node.closeWriter(s.writer)
	})
	return nil
}

func (s *server) accept(sample rtps.Sample) {
	c, err := parseCall(sample, s.service.Request)
	if err == nil {
		select {
		case s.calls <- c:
		default:
			err = fmt.Errorf("%d are already waiting", maxCalls)
		}
	}
	s.report(err)
}

func (s *server) report(err error) {
	if err != nil && !errors.Is(err, net.ErrClosed) {
		s.warn.Do(func() { s.node.log.Warn("dropping calls", "service", s.name, "cause", err) })
	}
}

func (s *server) run(handle func(msgs.Message) msgs.Message) {
	var unsent []*call
	for {
		var retry <-chan time.Time
		unsent = slices.DeleteFunc(unsent, s.tryReply)
		if len(unsent) > 0 {
			retry = time.After(clientPoll)
		}
		select {
		case c := <-s.calls:
			c.frame(handle(c.request))
			unsent = append(unsent[max(0, len(unsent)-maxCalls):], c)
		case <-retry:
		case <-s.done:
			return
		case <-s.node.done:
			return
		}
	}
}

// tryReply sends a reply if its client's reader has been discovered, which may happen after the
// request arrives. It reports whether the reply was sent or has expired.
func (s *server) tryReply(c *call) (finished bool) {
	if !s.writer.Reaches(c.isClientsReader) {
		return time.Now().After(c.deadline)
	}
	// Send the reply to all clients that use the same framing. They drop replies that are not theirs,
	// but cannot parse the other framing. Sending to one client only would not work, because Cyclone
	// applies a GAP to every reader of a process.
	cyclone := isCyclone(c.client)
	s.report(s.writer.WriteWith(c.reply, rtps.WriteOptions{
		Related:      c.related,
		ReaderFilter: func(reader *rtps.Endpoint) bool { return isCyclone(reader) == cyclone },
	}))
	return true
}

func isCyclone(endpoint *rtps.Endpoint) bool { return endpoint.Vendor == rtps.CycloneDDS }

func parseCall(sample rtps.Sample, typ *msgs.Type) (*call, error) {
	c, body := &call{request: typ.New(), client: sample.Writer}, sample.Payload
	if isCyclone(c.client) {
		const end = encapsulationSize + cycloneHeaderSize
		if len(body) < end {
			return nil, errors.New("the request has no header")
		}
		c.header = slices.Clone(body[encapsulationSize:end])
		if bigEndian := body[1] == 0; bigEndian {
			slices.Reverse(c.header[:8])
			slices.Reverse(c.header[8:])
		}
		body = slices.Concat(body[:encapsulationSize], body[end:])
	} else {
		// The request may carry the GUID of the client's reply reader. The sequence number is always
		// that of the request's own sample.
		c.related = rtps.Identity{GUID: sample.Related.GUID, Sequence: sample.Sequence}
		if c.related.GUID == (rtps.GUID{}) {
			c.related.GUID = c.client.GUID
		}
	}
	return c, msgs.Decode(body, c.request, rmw.RequestFormat(announcedType(c.client).Hash, typ.Hash))
}

func (c *call) frame(response msgs.Message) {
	c.reply = slices.Insert(msgs.Append(nil, response, msgs.CDR), encapsulationSize, c.header...)
	c.deadline = time.Now().Add(clientTimeout)
}

func (c *call) isClientsReader(reader *rtps.Endpoint) bool {
	if !isCyclone(c.client) && c.related.GUID != c.client.GUID {
		return reader.GUID == c.related.GUID
	}
	return reader.GUID.Prefix() == c.client.GUID.Prefix() && userValue(reader, "clientid") == userValue(c.client, "clientid")
}
