package rtps

import (
	"bytes"
	"math"
	"net/netip"
	"strings"
	"time"
)

// Parameter ids.
const (
	pidSentinel             = 0x0001
	pidLease                = 0x0002
	pidTopic                = 0x0005
	pidType                 = 0x0007
	pidDomain               = 0x000f
	pidProtocolVersion      = 0x0015
	pidVendor               = 0x0016
	pidReliability          = 0x001a
	pidLiveliness           = 0x001b
	pidDurability           = 0x001d
	pidOwnership            = 0x001f
	pidDeadline             = 0x0023
	pidDestinationOrder     = 0x0025
	pidPartition            = 0x0029
	pidUserData             = 0x002c
	pidEndpointLocator      = 0x002f
	pidDataLocator          = 0x0031
	pidDiscoveryLocator     = 0x0032
	pidHistory              = 0x0040
	pidParticipantGUID      = 0x0050
	pidBuiltinEndpoints     = 0x0058
	pidEndpointGUID         = 0x005a
	pidKeyHash              = 0x0070
	pidStatusInfo           = 0x0071
	pidRelatedSample        = 0x0083
	pidDomainTag            = 0x4014
	pidRelatedSampleFastDDS = 0x800f
	pidReceiveBufferCyclone = 0x8019
)

const (
	statusDisposed   = 0x03 // disposed, unregistered
	locatorUDPv4     = 1
	maxLocators      = 16   // the most locators that are kept from one list
	builtinEndpoints = 0x3f // a writer and a reader each for participants, publications and subscriptions
	bestEffortKind   = 1
	reliableKind     = 2
)

// participantInfo is what a participant announces of itself (SPDP).
type participantInfo struct {
	guid      GUID
	domain    int // -1 if not given
	tagged    bool
	lease     time.Duration
	userData  string
	discovery []netip.AddrPort
	data      []netip.AddrPort
	// receiveBuffer is the size of its socket's buffer in bytes, or 0 if not given. The parameter is
	// Cyclone's own, which we send too. From any other vendor it means nothing.
	receiveBuffer uint32
}

// endpointInfo is what is announced of a writer or a reader (SEDP).
type endpointInfo struct {
	Endpoint
	locators []netip.AddrPort // if empty, those of the participant
}

// parseParameters visits the parameters of a discovery sample.
func parseParameters(payload []byte, visit func(id uint16, value *cursor)) error {
	// The encapsulation is 2 for a big-endian list and 3 for a little-endian one.
	if len(payload) < 4 || payload[0] != 0 || payload[1]&^1 != 2 {
		return errMalformed
	}
	list := cursor{rest: payload[4:], little: payload[1] == 3}
	list.parameters(func(id uint16, value cursor) bool {
		visit(id, &value)
		return !value.failed
	})
	if list.failed {
		return errMalformed
	}
	return nil
}

func newParameterList() *encoder {
	e := &encoder{bytes: []byte{0, 3, 0, 0}}
	e.bytesParameter(pidProtocolVersion, []byte{2, 3})
	e.bytesParameter(pidVendor, []byte{0, 0})
	return e
}

// string reads a string. It trims the trailing NULs before it copies, so that padding cannot hold
// memory that the size limits do not count.
func (c *cursor) string() string { return string(bytes.TrimRight(c.octets(), "\x00")) }

// finite reads a duration and reports whether it is finite.
func (c *cursor) finite() bool { return c.uint32() != math.MaxInt32 }

// appendLocator reads a locator, and appends it to list if it is a unicast UDPv4 address.
func (c *cursor) appendLocator(list []netip.AddrPort) []netip.AddrPort {
	kind, port := c.uint32(), c.uint32()
	address := netip.AddrFrom4([4]byte(c.take(16)[12:]))
	unicast := address.IsGlobalUnicast() || address.IsLoopback() || address.IsLinkLocalUnicast()
	if kind != locatorUDPv4 || port == 0 || port > math.MaxUint16 || !unicast || len(list) == maxLocators {
		return list
	}
	return append(list, netip.AddrPortFrom(address, uint16(port)))
}

func (e *encoder) locators(id uint16, list []netip.AddrPort) {
	for _, locator := range list {
		e.wordsParameter(id, locatorUDPv4, uint32(locator.Port()), 0, 0, 0,
			littleEndian.Uint32(locator.Addr().AsSlice()))
	}
}

func parseParticipant(payload []byte) (participantInfo, error) {
	info := participantInfo{domain: -1, lease: 100 * time.Second} // the standard's default
	err := parseParameters(payload, func(id uint16, value *cursor) {
		switch id {
		case pidParticipantGUID:
			info.guid = value.guid()
		case pidDomain:
			info.domain = int(value.uint32())
		case pidDomainTag:
			info.tagged = value.string() != ""
		case pidLease:
			info.lease = time.Duration(value.uint32())*time.Second + time.Duration(uint64(value.uint32())*1e9>>32)
		case pidUserData:
			info.userData = value.string()
		case pidDiscoveryLocator:
			info.discovery = value.appendLocator(info.discovery)
		case pidDataLocator:
			info.data = value.appendLocator(info.data)
		case pidReceiveBufferCyclone:
			if len(value.rest) == 4 {
				info.receiveBuffer = value.uint32()
			}
		}
	})
	return info, err
}

func (info *participantInfo) encode() []byte {
	e := newParameterList()
	e.bytesParameter(pidParticipantGUID, info.guid[:])
	e.wordsParameter(pidDomain, uint32(info.domain))
	e.wordsParameter(pidBuiltinEndpoints, builtinEndpoints)
	e.wordsParameter(pidLease, uint32(info.lease/time.Second), 0)
	e.locators(pidDiscoveryLocator, info.discovery)
	e.locators(pidDataLocator, info.data)
	e.countedParameter(pidUserData, info.userData)
	e.wordsParameter(pidReceiveBufferCyclone, info.receiveBuffer)
	e.open(pidSentinel)
	return e.bytes
}

func parseEndpoint(payload []byte, isWriter bool) (endpointInfo, error) {
	// Writers are reliable unless they say otherwise, and readers are not.
	info := endpointInfo{Endpoint: Endpoint{IsWriter: isWriter, QoS: QoS{Reliable: isWriter, Depth: 1}}}
	unmetIf := func(condition bool, policy string) {
		if condition {
			info.unmetPolicy = policy
		}
	}
	err := parseParameters(payload, func(id uint16, value *cursor) {
		switch id {
		case pidEndpointGUID:
			info.GUID = value.guid()
		case pidTopic:
			info.Topic = value.string()
		case pidType:
			info.Type = value.string()
		case pidUserData:
			info.UserData = value.string()
		case pidEndpointLocator:
			info.locators = value.appendLocator(info.locators)
		case pidReliability:
			info.QoS.Reliable = value.uint32() >= reliableKind
		case pidDurability:
			kind := value.uint32()
			info.QoS.TransientLocal = kind > 0
			unmetIf(!isWriter && kind > 1, "durability")
		case pidHistory:
			value.uint32()
			info.QoS.Depth = int(int32(value.uint32()))
		case pidDeadline:
			unmetIf(!isWriter && value.finite(), "deadline")
		case pidLiveliness:
			unmetIf(!isWriter && (value.uint32() != 0 || value.finite()), "liveliness")
		case pidDestinationOrder:
			unmetIf(!isWriter && value.uint32() != 0, "destination order")
		case pidOwnership:
			unmetIf(value.uint32() != 0, "ownership")
		case pidPartition:
			unmetIf(!value.inDefaultPartition(), "partition")
		}
	})
	return info, err
}

// inDefaultPartition reads a list of partition names or patterns.
func (c *cursor) inDefaultPartition() bool {
	count := c.uint32()
	for i := uint32(0); i < count && !c.failed; i++ {
		if strings.Trim(c.string(), "*") == "" {
			return true
		}
	}
	return count == 0
}

func (endpoint *Endpoint) encode() []byte {
	reliability, durability := uint32(bestEffortKind), uint32(0)
	if endpoint.QoS.Reliable {
		reliability = reliableKind
	}
	if endpoint.QoS.TransientLocal {
		durability = 1
	}
	participant := endpoint.GUID.Prefix().guid(participantEntity)
	e := newParameterList()
	e.bytesParameter(pidEndpointGUID, endpoint.GUID[:])
	e.bytesParameter(pidParticipantGUID, participant[:])
	e.countedParameter(pidTopic, endpoint.Topic+"\x00")
	e.countedParameter(pidType, endpoint.Type+"\x00")
	e.wordsParameter(pidReliability, reliability, 0, 0)
	e.wordsParameter(pidDurability, durability)
	e.wordsParameter(pidHistory, 0, uint32(endpoint.QoS.Depth))
	if endpoint.UserData != "" {
		e.countedParameter(pidUserData, endpoint.UserData)
	}
	e.open(pidSentinel)
	return e.bytes
}

// disposal returns the sample that disposes of a participant or an endpoint. It names the entity
// twice, because Fast DDS looks for a key hash and Cyclone for a serialized key.
func disposal(id uint16, guid GUID) *sample {
	e := encoder{bytes: []byte{0, 3, 0, 0}}
	e.bytesParameter(id, guid[:])
	e.open(pidSentinel)
	return &sample{payload: e.bytes, inline: inlineQoS{keyHash: guid, disposed: true, keyOnly: true}}
}
