// Package msgs holds the ROS message and service types that Paddock speaks, with their
// ROS 2 and ROS 1 encodings, hashes and schemas.
//
// Each type has one description, in types/PACKAGE.txt. To add one, describe it there
// and run go generate. A description is a line "msg Name" or "srv Name" and then the
// fields and constants as ROS writes them, with "---" between request and response.
// Four additions cover the differences between releases:
//
//	uint32 seq @ros1     a field that only ROS 1 has; likewise @ros2, @humble and @lyrical
//	bool on true @lyrical  where a format lacks such a field, it decodes as true
//	msg Gid @ros2        a type that ROS 1 lacks
//	int32|uint8 ADD=0    a constant's type in ROS 2, then in ROS 1
//
// A field that ROS calls type is Kind in Go.
package msgs

import (
	"errors"
	"fmt"
	"strings"
)

//go:generate go run ./internal/generate

// Format is a way of laying a message out in bytes.
type Format uint8

const (
	// CDR is the encoding of ROS 2, with its four bytes of encapsulation.
	CDR Format = iota
	// HumbleCDR is CDR for Humble, where only the types of rmw_dds_common differ.
	HumbleCDR
	// LyricalCDR is CDR for Lyrical, where only the request of SetEntityState differs.
	LyricalCDR
	// ROS1 is the encoding of ROS 1, without the length that TCPROS puts before it.
	ROS1
)

// Message is a pointer to one of this package's message structs.
type Message interface {
	// Type describes the message. It may be called on a nil pointer.
	Type() *Type

	// The encoder goes by value, so that it stays off the heap.
	encode(e encoder) encoder
	decode(d *decoder)
}

// Type is what peers are told about a message type. Those of this package must not be
// changed. A type that was learnt from a peer has only the fields that the peer gave.
type Type struct {
	Name       string // such as "geometry_msgs/msg/Twist"
	Hash       string // RIHS01, as of Jazzy
	Schema     string // in the "ros2msg" encoding of bags
	MD5        string // empty if ROS 1 lacks the type
	Definition string // the full definition of ROS 1
	New        func() Message
}

// DDSName returns the name on the wire, such as "geometry_msgs::msg::dds_::Twist_".
func (t *Type) DDSName() string {
	last := strings.LastIndexByte(t.Name, '/') + 1
	return strings.ReplaceAll(t.Name[:last], "/", "::") + "dds_::" + t.Name[last:] + "_"
}

// ROS1Name returns the name in ROS 1, such as "geometry_msgs/Twist".
func (t *Type) ROS1Name() string {
	if !strings.Contains(t.Name, "/srv/") {
		return strings.Replace(t.Name, "/msg/", "/", 1)
	}
	return strings.NewReplacer("/srv/", "/", "_Request", "Request", "_Response", "Response").Replace(t.Name)
}

// Service is a pair of message types.
type Service struct {
	Name              string // such as "std_srvs/srv/Trigger"
	Hash              string // RIHS01, as of Jazzy
	MD5               string // empty if ROS 1 lacks the service
	Request, Response *Type
}

// Append adds the encoding of m to buf. It allocates only if buf must grow.
func Append(buf []byte, m Message, format Format) []byte {
	if format != ROS1 {
		buf = append(buf, 0, littleEndianCDR, 0, 0)
	}
	return m.encode(encoder{buf: buf, origin: len(buf), format: format}).buf
}

// Decode fills m from data, reusing m's slices and keeping no reference to data. Bytes
// after the message are ignored, since senders pad. No length is believed unless the
// data is long enough to hold it. After an error m is partly filled.
func Decode(data []byte, m Message, format Format) error {
	d := decoder{data: data, format: format}
	if format != ROS1 {
		if len(data) < 4 || data[0] != 0 || data[1] > littleEndianCDR {
			return fmt.Errorf("%s: %w", m.Type().Name, errEncapsulation)
		}
		d.data, d.bigEndian = data[4:], data[1] != littleEndianCDR
	}
	if m.decode(&d); d.err != nil {
		return fmt.Errorf("%s: %w", m.Type().Name, d.err)
	}
	return nil
}

const littleEndianCDR = 1

var errEncapsulation = errors.New("the encapsulation is not plain CDR")
