package packet

import (
	"encoding/binary"
	"math"

	"google.golang.org/protobuf/encoding/protowire"

	"paddock/simcore/internal/sim/geom"
)

// Part is a run of numbers in a sensor's reading.
type Part int

// The parts of a scan, of the IMU's reading, and of any other Reading.
const (
	Ranges Part = iota
	Times
	Intensities
	Inertial
	Orientation
	Values
	Doubles
)

// AppendPart adds to b the little-endian numbers of one part, from a packet that this package wrote for a single sensor.
func AppendPart(b, packet []byte, part Part) []byte {
	switch part {
	case Ranges, Times, Intensities:
		scan := find(packet, fieldLidar)
		if scan == nil {
			scan = find(packet, fieldMoreLidars)
		}
		return append(b, find(scan, [...]protowire.Number{Ranges: 2, Times: 4, Intensities: 5}[part])...)
	case Inertial:
		imu := find(packet, fieldIMU)
		for field := range protowire.Number(6) {
			b = append(b, find(imu, 2+field)...)
		}
		return b
	case Orientation:
		return append(b, find(find(packet, fieldIMU), 8)...)
	case Values:
		return append(b, find(find(packet, fieldReadings), 3)...)
	default:
		return append(b, find(find(packet, fieldReadings), 5)...)
	}
}

// MeasuredVelocity returns that of a packet's odometry.
func MeasuredVelocity(packet []byte) geom.Twist {
	odom := find(packet, fieldOdom)
	read := func(field protowire.Number) float64 {
		var bits [4]byte // an absent field is zero
		copy(bits[:], find(odom, field))
		return float64(math.Float32frombits(binary.LittleEndian.Uint32(bits[:])))
	}
	return geom.Twist{Linear: read(5), Angular: read(6), Lateral: read(7)}
}

// find returns the bytes of a field's value in a well-formed message, or nil.
func find(message []byte, wanted protowire.Number) []byte {
	for len(message) > 0 {
		field, kind, tagSize := protowire.ConsumeTag(message)
		end := tagSize + protowire.ConsumeFieldValue(field, kind, message[tagSize:])
		if field == wanted {
			value := message[tagSize:end]
			if kind == protowire.BytesType {
				value, _ = protowire.ConsumeBytes(value)
			}
			return value
		}
		message = message[end:]
	}
	return nil
}
