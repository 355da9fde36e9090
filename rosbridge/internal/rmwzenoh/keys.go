package rmwzenoh

import (
	"encoding/binary"
	"fmt"
	"path"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"paddock/msgs"
	"paddock/rosbridge/internal/rmw"
	"paddock/rosbridge/internal/ros"
)

const (
	graphPrefix = "@ros2_lv"
	// noHash stands for a type's hash on Humble.
	noHash = "TypeHashNotSupported"

	nodeKind, publisherKind, subscriptionKind, serverKind = "NN", "MP", "MS", "SS"
	// These are rmw's numbers for the policies that are not rmw_zenoh's defaults.
	bestEffort, transientLocal = "2", "1"
)

// A token has no user data, so Paddock's nodes know each other by their ids, which rmw_zenoh counts
// from zero. Our node's id is its start time in nanoseconds, and the low bits of an endpoint's are marks.
const (
	leastStartTime = 1 << 40

	relayMark, simulatorMark, commandMark = 1, 2, 4
	markBits                              = 3
)

// gid identifies a publisher or client in attachments. It is a hash of its token.
type gid [16]byte

func gidOf(token string) (g gid) {
	hash := xxh3.HashString128(token)
	binary.LittleEndian.PutUint64(g[:], hash.Lo)
	binary.LittleEndian.PutUint64(g[8:], hash.Hi)
	return g
}

// entity is a node or an endpoint, as its token describes it.
type entity struct {
	gid
	kind, session string
	nodeID        uint64
	nodeName      string // in full
	topic         string
	wireType
	qos      ros.QoS
	commands bool // it is the subscription that drives a robot
}

// wireType is how a key ends.
type wireType struct{ ddsName, hash string }

func (t wireType) rosType() *msgs.Type {
	typ := &msgs.Type{Name: rmw.TypeName(t.ddsName)}
	if rmw.IsHash(t.hash) {
		typ.Hash = t.hash
	}
	return typ
}

func (e *entity) isPaddock() bool { return e.nodeID >= leastStartTime }

func mangle(name string) string   { return strings.ReplaceAll(name, "/", "%") }
func demangle(name string) string { return strings.ReplaceAll(name, "%", "/") }

func when[T any](condition bool, value T) (zero T) {
	if condition {
		return value
	}
	return zero
}

// token returns the entity's key. The serial number tells it from the node's other endpoints.
func (e *entity) token(domain int, serial uint64) string {
	id := serial<<markBits | when[uint64](e.qos.Relay, relayMark) | when[uint64](e.qos.Simulator, simulatorMark) | when[uint64](e.commands, commandMark)
	if e.kind == nodeKind {
		id = e.nodeID
	}
	key := fmt.Sprintf("%s/%d/%s/%d/%d/%s/%%/%s/%s", graphPrefix, domain, e.session, e.nodeID, id, e.kind, mangle(path.Dir(e.nodeName)), path.Base(e.nodeName))
	if e.kind == nodeKind {
		return key
	}
	// The QoS is reliability, durability, history, deadline, lifespan and liveliness. Defaults are blank.
	return fmt.Sprintf("%s/%s/%s/%s/%s:%s:,%s:,:,:,,", key, mangle(e.topic), e.ddsName, e.hash,
		when(e.qos.BestEffort, bestEffort), when(e.qos.Latched, transientLocal), when(e.qos.Depth != defaultDepth, strconv.Itoa(max(e.qos.Depth, 1))))
}

const defaultDepth = 42

// validType keeps wildcards out of the keys that we make from a peer's type.
var validType = regexp.MustCompile(`^[\w:]+/\w+$`)

// parseToken returns nil for anything but a node, a publisher or a subscription.
func parseToken(token string) *entity {
	const nodeChunks, endpointChunks = 9, 13 // Lyrical may add another
	chunks := strings.Split(token, "/")
	if len(chunks) < nodeChunks || chunks[0] != graphPrefix {
		return nil
	}
	e := &entity{kind: chunks[5], session: chunks[2]}
	isEndpoint := (e.kind == publisherKind || e.kind == subscriptionKind) && len(chunks) >= endpointChunks
	if !isEndpoint && e.kind != nodeKind {
		return nil
	}
	e.gid, e.nodeName = gidOf(token), path.Join("/", demangle(chunks[7]), chunks[8])
	e.nodeID, _ = strconv.ParseUint(chunks[3], 10, 64) // another kind of id is none of ours
	if !isEndpoint {
		return e
	}
	e.topic, e.wireType = demangle(chunks[9]), wireType{chunks[10], chunks[11]}
	policies := strings.Split(chunks[12], ":")
	if len(policies) < 2 || !validType.MatchString(e.ddsName+"/"+e.hash) {
		return nil
	}
	id, _ := strconv.ParseUint(chunks[4], 10, 64)
	marks := when(e.isPaddock(), id)
	e.qos = ros.QoS{BestEffort: policies[0] == bestEffort, Latched: policies[1] == transientLocal, Relay: marks&relayMark != 0, Simulator: marks&simulatorMark != 0}
	e.commands = marks&commandMark != 0
	return e
}

// typeOfKey returns the type with which a sample's or a query's key ends.
func typeOfKey(key string) wireType {
	rest, hash := path.Split(key)
	return wireType{path.Base(rest), hash}
}

// attachment goes with each message, request and reply.
type attachment struct {
	sequence uint64
	sender   gid
}

// attachmentSize covers the sequence number, a time in Unix nanoseconds, the GID's length and the GID.
const attachmentSize = 8 + 8 + 1 + len(gid{})

func (a attachment) encode() (b [attachmentSize]byte) {
	binary.LittleEndian.PutUint64(b[:], a.sequence)
	binary.LittleEndian.PutUint64(b[8:], uint64(time.Now().UnixNano()))
	b[16] = byte(len(a.sender))
	copy(b[17:], a.sender[:])
	return b
}

func parseAttachment(b []byte) (attachment, error) {
	if len(b) < attachmentSize || int(b[16]) != len(gid{}) {
		return attachment{}, fmt.Errorf("an attachment of %d bytes is not that of rmw_zenoh 0.2.4 or later", len(b))
	}
	return attachment{binary.LittleEndian.Uint64(b), gid(b[17:])}, nil
}
