package packet

import (
	"encoding/binary"
	"math"

	"google.golang.org/protobuf/encoding/protowire"

	"paddock/simcore/internal/sim/geom"
)

// AppendValues adds to b the little-endian float32 values of a packet that this package wrote for a single
// sensor other than odometry. It also returns a Reading's data, which lies in the packet.
func AppendValues(b, packet []byte) (values, data []byte) {
	if imu := find(packet, fieldIMU); imu != nil {
		for field := range protowire.Number(6) {
			b = append(b, find(imu, 2+field)...)
		}
		return b, nil
	}
	if reading := find(packet, fieldReadings); reading != nil {
		return append(b, find(reading, 3)...), find(reading, 4)
	}
	scan := find(packet, fieldLidar)
	if scan == nil {
		scan = find(packet, fieldMoreLidars)
	}
	return append(b, find(scan, 2)...), nil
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
