// Package rtps is a DDS participant that speaks RTPS 2.3 over UDP and IPv4: discovery,
// reliable and best-effort delivery, transient-local history and fragmentation, for
// unkeyed topics. Samples are opaque bytes that start with their encapsulation header.
//
// One mutex guards a participant and all of its endpoints. Samples are sent on the caller's goroutine
// through sockets that never block. One timer drives heartbeats and retransmissions, and runs only
// while something is unacknowledged. All methods may be called concurrently. A participant's writers
// do not reach its own readers.
package rtps

import (
	"encoding/hex"
	"fmt"
	"time"
)

// MaxSampleSize is the largest sample, in bytes, that is sent or reassembled.
const MaxSampleSize = 32 << 20

// MaxDomain is the highest domain id whose ports fit in 16 bits.
const MaxDomain = 232

// Limits on what peers can make a participant hold.
const (
	maxPeers           = 1024
	maxRemoteEndpoints = 32768
	maxDiscoverySample = 256 << 10 // bytes of one announcement, type information included
	maxEndpointText    = 4096      // bytes of one endpoint's topic, type and user data
	maxFragments       = 1 << 16   // of one sample
	maxHeldBytes       = 64 << 20  // of incomplete and out-of-order samples, over all readers
	maxHistoryBytes    = 16 << 20  // of one writer; its newest sample is always kept
	maxLease           = 10 * time.Minute
)

// Prefix identifies a participant. It is the first part of each of its endpoints' GUIDs.
type Prefix [12]byte

func (p Prefix) String() string { return hex.EncodeToString(p[:]) }

// GUID identifies a participant, a writer or a reader.
type GUID [16]byte

// Prefix returns the participant that the GUID belongs to.
func (g GUID) Prefix() Prefix { return Prefix(g[:12]) }

func (g GUID) String() string { return hex.EncodeToString(g[:]) }

func (g GUID) entity() entityID { return entityID(bigEndian.Uint32(g[12:])) }

func (p Prefix) guid(id entityID) (g GUID) {
	copy(g[:], p[:])
	bigEndian.PutUint32(g[12:], uint32(id))
	return g
}

// entityID is an endpoint's key within its participant, then its kind in the low byte.
type entityID uint32

const (
	anyEntity           entityID = 0
	participantEntity   entityID = 0x0001c1
	participantsWriter  entityID = 0x0100c2
	participantsReader  entityID = 0x0100c7
	publicationsWriter  entityID = 0x0003c2
	publicationsReader  entityID = 0x0003c7
	subscriptionsWriter entityID = 0x0004c2
	subscriptionsReader entityID = 0x0004c7

	unkeyedWriterKind entityID = 0x03
	unkeyedReaderKind entityID = 0x04
)

// Vendor identifies the DDS implementation of a participant.
type Vendor uint16

// The vendors that differ in ways that matter here.
const (
	ourVendor  Vendor = 0 // the standard's code for an unknown one
	FastDDS    Vendor = 0x010f
	CycloneDDS Vendor = 0x0110
)

func (v Vendor) String() string {
	switch v {
	case ourVendor:
		return "Paddock or another unregistered DDS"
	case FastDDS:
		return "Fast DDS"
	case CycloneDDS:
		return "Cyclone DDS"
	}
	return fmt.Sprintf("DDS vendor %02x.%02x", byte(v>>8), byte(v))
}

// QoS is the part of DDS quality of service that can be chosen. The rest has its defaults.
type QoS struct {
	Reliable       bool
	TransientLocal bool // late readers get the writer's history
	Depth          int  // samples that a writer keeps; 0 means 1
}

// Endpoint describes a writer or a reader, ours or a peer's. It is not changed once in use.
type Endpoint struct {
	Topic    string
	Type     string
	QoS      QoS
	UserData string

	// The participant fills in the rest.
	GUID     GUID
	IsWriter bool
	Vendor   Vendor

	// unmetPolicy names a policy of a remote endpoint that our defaults cannot satisfy.
	unmetPolicy string
}

// Mismatch returns "type" or the QoS policy that keeps a writer and a reader of one topic from
// matching. It returns "" if they match.
func Mismatch(writer, reader *Endpoint) string {
	switch {
	case writer.Type != reader.Type:
		return "type"
	case reader.QoS.Reliable && !writer.QoS.Reliable:
		return "reliability"
	case reader.QoS.TransientLocal && !writer.QoS.TransientLocal:
		return "durability"
	case writer.unmetPolicy != "":
		return writer.unmetPolicy
	}
	return reader.unmetPolicy
}

// Identity names one sample of one writer. Requests and replies are paired by it.
type Identity struct {
	GUID     GUID
	Sequence int64
}
