package client

import (
	"bytes"
	"encoding/binary"
	"math"
	"unsafe"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	simproto "paddock/proto"
)

// Nearly every message is a Batch of the same few fields, and the library's tables and
// reflection cost a client more than all its other work. So such a Batch is read here, and
// anything else, damage included, is left to the library. FuzzDecode checks that the two agree.

// The low bits of a field's one-byte tag.
const (
	varint    = byte(protowire.VarintType)
	fixed64   = byte(protowire.Fixed64Type)
	delimited = byte(protowire.BytesType)
	fixed32   = byte(protowire.Fixed32Type)
)

func decode(frame []byte, spare spareScans) (*simproto.ServerMessage, error) {
	if message := decodeUsualBatch(frame, spare); message != nil {
		return message, nil
	}
	message := &simproto.ServerMessage{}
	return message, proto.Unmarshal(frame, message)
}

// cursor reads the fields of one message. Each method takes the next field if it has that
// number and type, and otherwise takes nothing, so anything unusual is left over at the end.
type cursor []byte

func (c *cursor) fixed(tag byte, size int) []byte {
	if len(*c) <= size || (*c)[0] != tag {
		return nil
	}
	value := (*c)[1 : 1+size]
	*c = (*c)[1+size:]
	return value
}

func (c *cursor) fixed64(number byte) uint64 {
	if value := c.fixed(number<<3|fixed64, 8); value != nil {
		return binary.LittleEndian.Uint64(value)
	}
	return 0
}

func (c *cursor) double(number byte) float64 { return math.Float64frombits(c.fixed64(number)) }

func (c *cursor) float(number byte) float32 {
	if value := c.fixed(number<<3|fixed32, 4); value != nil {
		return math.Float32frombits(binary.LittleEndian.Uint32(value))
	}
	return 0
}

func (c *cursor) varint(number byte) uint64 {
	if len(*c) > 0 && (*c)[0] == number<<3|varint {
		if value, size := protowire.ConsumeVarint((*c)[1:]); size > 0 {
			*c = (*c)[1+size:]
			return value
		}
	}
	return 0
}

func (c *cursor) nested(number byte) (_ cursor, found bool) {
	if len(*c) > 0 && (*c)[0] == number<<3|delimited {
		if value, size := protowire.ConsumeBytes((*c)[1:]); size > 0 {
			*c = (*c)[1+size:]
			return value, true
		}
	}
	return nil, false
}

// decodeUsualBatch returns nil unless the fields are those that the core writes, in its order.
func decodeUsualBatch(frame cursor, spare spareScans) *simproto.ServerMessage {
	c, found := frame.nested(6)
	if !found || len(frame) > 0 {
		return nil
	}
	all := &struct { // in one allocation
		message simproto.ServerMessage
		body    simproto.ServerMessage_Batch
		batch   simproto.Batch
		packets [1]*simproto.SensorPacket
		first   packetMemory
	}{}
	batch := &all.batch
	all.message.Body, all.body.Batch, batch.Packets = &all.body, batch, all.packets[:0]
	batch.WallTime = c.fixed64(5)
	for fields, found := c.nested(1); found; fields, found = c.nested(1) {
		memory := &all.first
		if len(batch.Packets) > 0 {
			memory = new(packetMemory)
		}
		packet := decodeUsualPacket(fields, memory, spare)
		if packet == nil {
			return nil
		}
		batch.Packets = append(batch.Packets, packet)
	}
	batch.Time, batch.Awaiting, batch.Dropped = c.double(2), c.varint(3) != 0, c.varint(4)
	if len(c) > 0 {
		return nil
	}
	return &all.message
}

// packetMemory lets one allocation hold what nearly every packet has.
type packetMemory struct {
	packet simproto.SensorPacket
	imu    simproto.ImuData
}

func decodeUsualPacket(c cursor, memory *packetMemory, spare spareScans) *simproto.SensorPacket {
	p := &memory.packet
	*p = simproto.SensorPacket{RobotId: int32(c.varint(1)), SimTimestamp: c.double(2), Collision: c.varint(6) != 0}
	leftOver := 0
	if f, found := c.nested(3); found {
		p.Odom = f.odometry()
		leftOver += len(f)
	}
	if f, found := c.nested(8); found {
		p.GroundTruth = f.odometry()
		leftOver += len(f)
	}
	if f, found := c.nested(4); found {
		p.Imu = &memory.imu
		*p.Imu = simproto.ImuData{
			Timestamp: f.double(1), LinearX: f.float(2), LinearY: f.float(3), LinearZ: f.float(4),
			AngularX: f.float(5), AngularY: f.float(6), AngularZ: f.float(7), Orientation: f.floats(8, nil),
		}
		leftOver += len(f)
	}
	if f, found := c.nested(5); found {
		p.Lidar = f.scan(spare.take(len(f)))
		leftOver += len(f)
	}
	for f, found := c.nested(7); found; f, found = c.nested(7) {
		p.MoreLidars = append(p.MoreLidars, f.scan(spare.take(len(f))))
		leftOver += len(f)
	}
	for f, found := c.nested(9); found; f, found = c.nested(9) {
		p.Readings = append(p.Readings, f.reading())
		leftOver += len(f)
	}
	if leftOver+len(c) > 0 {
		return nil
	}
	return p
}

func (c *cursor) odometry() *simproto.OdometryData {
	return &simproto.OdometryData{
		Timestamp: c.double(1), X: c.double(2), Y: c.double(3), Theta: c.double(4),
		VLinear: c.float(5), VAngular: c.float(6), VLateral: c.float(7),
	}
}

// scan reuses the memory of old, which may be nil.
func (c *cursor) scan(old *simproto.LidarData) *simproto.LidarData {
	scan := &simproto.LidarData{Timestamp: c.double(1), Ranges: c.floats(2, old.GetRanges()), Index: uint32(c.varint(3)), Times: c.floats(4, old.GetTimes())}
	if intensities, found := c.nested(5); found {
		scan.Intensities = old.GetIntensities()[:0]
		scan.Intensities = append(scan.Intensities, intensities...)
	}
	return scan
}

func (c *cursor) reading() *simproto.Reading {
	reading := &simproto.Reading{Timestamp: c.double(1), Sensor: uint32(c.varint(2)), Values: c.floats(3, nil)}
	data, _ := c.nested(4)
	reading.Data = bytes.Clone(data) // the frame's buffer is reused
	return reading
}

// floats reads a packed repeated float, into the memory of old if that has room.
func (c *cursor) floats(number byte, old []float32) []float32 {
	rest := *c
	packed, found := rest.nested(number)
	if !found || len(packed)%4 != 0 {
		return nil
	}
	*c = rest
	values := old[:min(cap(old), len(packed)/4)]
	if len(values) < len(packed)/4 {
		values = make([]float32, len(packed)/4)
	}
	if binary.NativeEndian.Uint16([]byte{1, 0}) == 1 { // The wire is little-endian too.
		copy(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(packed)), packed)
		return values
	}
	for i := range values {
		values[i] = math.Float32frombits(binary.LittleEndian.Uint32(packed[4*i:]))
	}
	return values
}
