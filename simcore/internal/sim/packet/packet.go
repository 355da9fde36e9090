// Package packet writes the wire protocol's sensor packets straight from the readings, and the
// messages that carry them. The generated code would need a message and an allocation for each.
// No other code in simcore knows a field's number.
package packet

import (
	"encoding/binary"
	"math"
	"slices"
	"unsafe"

	"google.golang.org/protobuf/encoding/protowire"

	"paddock/simcore/internal/sim/geom"
)

// Field numbers of SensorPacket.
const (
	fieldRobotID = 1 + iota
	fieldTimestamp
	fieldOdom
	fieldIMU
	fieldLidar
	fieldCollision
	fieldMoreLidars
	fieldGroundTruth
	fieldReadings
)

// Sizes on the wire, with the tag.
const (
	doubleSize = 9
	floatSize  = 5
)

// extend lengthens b by n bytes, which it returns too. Writing into those saves a check for room before each field.
func extend(b []byte, n int) (longer, added []byte) {
	longer = slices.Grow(b, n)[:len(b)+n]
	return longer, longer[len(b):][:n]
}

func putDouble(to []byte, field byte, value float64) {
	to[0] = tag(field, protowire.Fixed64Type)
	binary.LittleEndian.PutUint64(to[1:], math.Float64bits(value))
}

func putFloat(to []byte, field byte, value float32) {
	to[0] = tag(field, protowire.Fixed32Type)
	binary.LittleEndian.PutUint32(to[1:], math.Float32bits(value))
}

// AppendHeader starts a packet.
func AppendHeader(b []byte, robotID int32, time float64, collision bool) []byte {
	b = protowire.AppendVarint(append(b, tag(fieldRobotID, protowire.VarintType)), uint64(robotID))
	b = appendDouble(b, fieldTimestamp, time)
	if collision {
		b = append(b, tag(fieldCollision, protowire.VarintType), 1)
	}
	return b
}

// AppendOdometry adds the odom field, which has the tilt but neither the height nor the level.
func AppendOdometry(b []byte, time float64, pose geom.Pose, stance geom.Stance, velocity geom.Twist) []byte {
	pose.Level, stance.Z = 0, 0
	return appendOdometryData(b, fieldOdom, time, pose, stance, velocity)
}

// AppendGroundTruth adds the ground_truth field.
func AppendGroundTruth(b []byte, time float64, pose geom.Pose, stance geom.Stance, velocity geom.Twist) []byte {
	return appendOdometryData(b, fieldGroundTruth, time, pose, stance, velocity)
}

func appendOdometryData(b []byte, field byte, time float64, pose geom.Pose, stance geom.Stance, velocity geom.Twist) []byte {
	start := len(b) + 2
	b, fixed := extend(b, 2+4*doubleSize+2*floatSize)
	fixed[0] = tag(field, protowire.BytesType)
	putDouble(fixed[2:], 1, time)
	putDouble(fixed[2+doubleSize:], 2, pose.X)
	putDouble(fixed[2+2*doubleSize:], 3, pose.Y)
	putDouble(fixed[2+3*doubleSize:], 4, pose.Theta)
	putFloat(fixed[2+4*doubleSize:], 5, float32(velocity.Linear))
	putFloat(fixed[2+4*doubleSize+floatSize:], 6, float32(velocity.Angular))
	if velocity.Lateral != 0 {
		b = appendFloat(b, 7, float32(velocity.Lateral))
	}
	if stance.Tilted() {
		b = appendFloat(appendFloat(b, 8, float32(stance.Roll)), 9, float32(stance.Pitch))
	}
	if stance.Z != 0 {
		b = appendFloat(b, 10, float32(stance.Z))
	}
	if pose.Level != 0 {
		b = protowire.AppendVarint(append(b, tag(11, protowire.VarintType)), protowire.EncodeZigZag(int64(pose.Level)))
	}
	b[start-1] = byte(len(b) - start)
	return b
}

// IMUFields are those of an IMU's reading as they are sent, with two bytes to spare.
type IMUFields [6*floatSize + 2]byte

// Put encodes acceleration along x, y and z, then turn rate about them.
func (f *IMUFields) Put(reading *[6]float32) *IMUFields {
	for i, value := range reading {
		putFloat(f[i*floatSize:], byte(2+i), value)
	}
	return f
}

// AppendIMU adds the imu field. The orientation may be empty.
func AppendIMU(b []byte, time float64, reading *IMUFields, orientation []float32) []byte {
	const first, size = 2 + doubleSize, doubleSize + 6*floatSize
	b, fixed := extend(b, 2+size)
	fixed[0], fixed[1] = tag(fieldIMU, protowire.BytesType), byte(size+optionalSize(4*len(orientation)))
	putDouble(fixed[2:], 1, time)
	*(*[6 * floatSize]byte)(fixed[first:]) = [6 * floatSize]byte(reading[:])
	if len(orientation) == 0 {
		return b
	}
	return AppendFloats(beginOptional(b, 8, 4*len(orientation)), orientation)
}

// optionalSize is that of a field with that many bytes, which is left out if it has none.
func optionalSize(bytes int) int {
	if bytes == 0 {
		return 0
	}
	return 1 + protowire.SizeBytes(bytes)
}

// beginOptional appends what comes before the bytes of such a field.
func beginOptional(b []byte, field byte, bytes int) []byte {
	if bytes == 0 {
		return b
	}
	return protowire.AppendVarint(append(b, tag(field, protowire.BytesType)), uint64(bytes))
}

// Scan is what a lidar has measured. Its Times and Intensities may be empty.
type Scan struct {
	Time          float64
	Ranges, Times []float32
	Intensities   []byte
}

// AppendScan adds one by the model's lidar of that index.
func AppendScan(b []byte, index int, scan Scan) []byte {
	field, size := byte(fieldLidar), doubleSize+1+protowire.SizeBytes(4*len(scan.Ranges))+optionalSize(4*len(scan.Times))+optionalSize(len(scan.Intensities))
	if index > 0 {
		field, size = fieldMoreLidars, size+1+protowire.SizeVarint(uint64(index))
	}
	b = protowire.AppendVarint(append(b, tag(field, protowire.BytesType)), uint64(size))
	b = appendDouble(b, 1, scan.Time)
	b = protowire.AppendVarint(append(b, tag(2, protowire.BytesType)), uint64(4*len(scan.Ranges)))
	b = AppendFloats(b, scan.Ranges)
	if index > 0 {
		b = protowire.AppendVarint(append(b, tag(3, protowire.VarintType)), uint64(index))
	}
	b = AppendFloats(beginOptional(b, 4, 4*len(scan.Times)), scan.Times)
	return append(beginOptional(b, 5, len(scan.Intensities)), scan.Intensities...)
}

// Reading is what a sensor of any kind but lidar, IMU and odometry has measured.
type Reading struct {
	// Sensor is the index in the model's Sensors.
	Sensor int
	Time   float64
	// These mean what the sensor's kind says. Each may be empty.
	Values  []float32
	Data    []byte
	Doubles []float64
}

// AppendReading adds one to the readings field.
func AppendReading(b []byte, reading Reading) []byte {
	size := doubleSize + 1 + protowire.SizeVarint(uint64(reading.Sensor)) +
		optionalSize(4*len(reading.Values)) + optionalSize(len(reading.Data)) + optionalSize(8*len(reading.Doubles))
	b = protowire.AppendVarint(append(b, tag(fieldReadings, protowire.BytesType)), uint64(size))
	b = BeginFrame(b, reading.Sensor, reading.Time, 0)
	b = AppendFloats(beginOptional(b, 3, 4*len(reading.Values)), reading.Values)
	b = append(beginOptional(b, 4, len(reading.Data)), reading.Data...)
	b = beginOptional(b, 5, 8*len(reading.Doubles))
	for _, value := range reading.Doubles {
		b = binary.LittleEndian.AppendUint64(b, math.Float64bits(value))
	}
	return b
}

// BeginFrame starts a Reading that stands by itself, to which the caller appends that many bytes of data.
func BeginFrame(b []byte, sensor int, time float64, bytes int) []byte {
	b = protowire.AppendVarint(append(appendDouble(b, 1, time), tag(2, protowire.VarintType)), uint64(sensor))
	return beginOptional(b, 4, bytes)
}

var littleEndian = binary.NativeEndian.Uint16([]byte{1, 0}) == 1

// AppendFloats appends each value's four bytes, little-endian.
func AppendFloats(b []byte, values []float32) []byte {
	if littleEndian { // memory already holds the wire's bytes
		return append(b, unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), 4*len(values))...)
	}
	b = slices.Grow(b, 4*len(values))
	for _, value := range values {
		b = binary.LittleEndian.AppendUint32(b, math.Float32bits(value))
	}
	return b
}

func tag(field byte, kind protowire.Type) byte { return field<<3 | byte(kind) }

func appendDouble(b []byte, field byte, value float64) []byte {
	b, added := extend(b, doubleSize)
	putDouble(added, field, value)
	return b
}

func appendFloat(b []byte, field byte, value float32) []byte {
	b, added := extend(b, floatSize)
	putFloat(added, field, value)
	return b
}
