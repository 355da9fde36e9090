package zenoh

import (
	"strconv"
	"strings"
)

// Query is another session's request. It may be kept, but its Payload and Attachment last only as long as the handler.
type Query struct {
	Sample
	parameters string
	session    *Session
	link       *link
	id         uint64
}

// Reply answers the query under its own key, and keeps payload.
func (q *Query) Reply(payload, attachment []byte) {
	q.finish(stored{q.Key, appendPut(nil, 0, nil, attachment, len(payload)), payload})
}

// Decline ends the query with no reply.
func (q *Query) Decline() { q.finish() }

// stored is a put that can be sent as a reply.
type stored struct {
	key          string
	put, payload []byte
}

// finish sends the replies and the end through one lane, so that the end overtakes none. A router
// passes the end on at the usual priority, so large replies must ask it for that too.
func (q *Query) finish(replies ...stored) {
	p := data
	for _, reply := range replies {
		p = max(p, priorityFor(len(reply.payload)))
	}
	s := q.session
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.link != q.link {
		return
	}
	for _, reply := range replies {
		head := appendKey(appendNumber([]byte{responseMessage | flagSuffix | flagExtended}, q.id), reply.key)
		head = append(append(head, extQoS, byte(data|noDrop), replyBody), reply.put...)
		q.link.push(p, &message{head: head, payload: reply.payload})
	}
	s.send(p, &message{head: append(appendNumber([]byte{finalMessage | flagExtended}, q.id), extQoS, byte(data|noDrop))})
}

// answer passes a query to the first queryable that Serve declared for it, or else answers it from the publishers' histories.
func (s *Session) answer(q *Query) {
	var replies []stored
	for _, d := range s.currentHandlers() {
		switch {
		case d.Kind != queryable || !Intersect(d.Key, q.Key):
		case d.onQuery != nil:
			d.onQuery(q)
			return
		default:
			replies = append(replies, d.history.newest(q.mostSamples())...)
		}
	}
	q.finish(replies...)
}

// mostSamples returns the query's limit for each publisher, or 0 if it has none.
func (q *Query) mostSamples() (most int) {
	for parameter := range strings.SplitSeq(q.parameters, ";") {
		if text, found := strings.CutPrefix(parameter, "_max="); found {
			most, _ = strconv.Atoi(text)
		}
	}
	return max(most, 0)
}

// Fetch asks for the newest samples of the publisher that holds a token below [HistoryMarker], and calls
// handle with each, oldest first. It does nothing while there is no router.
func (s *Session) Fetch(token string, most int, handle func(Sample)) {
	const targetAll, noConsolidation = 1, 1
	s.mu.Lock()
	defer s.mu.Unlock()
	l := s.link
	if l == nil || len(l.queries) >= maxQueries {
		return
	}
	l.lastQuery++
	l.queries[uint64(l.lastQuery)] = handle
	head := appendKey(appendNumber([]byte{requestMessage | flagSuffix | flagExtended}, uint64(l.lastQuery)), token)
	head = append(head, extQoS|flagExtended, byte(data|noDrop), extTarget, targetAll, queryBody|flagConsolidation|flagParameters, noConsolidation)
	// _anyke allows replies under the publisher's own key.
	s.send(data, &message{head: appendBytes(head, "_anyke;_max="+strconv.Itoa(most))})
}
