package packet

import (
	"math"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
)

// Field numbers of the messages that carry packets.
const (
	fieldBatch = 6  // of ServerMessage
	fieldFleet = 10 // of ServerMessage

	fieldBatchPackets  = 1
	fieldBatchTime     = 2
	fieldBatchAwaiting = 3
	fieldBatchDropped  = 4
	fieldBatchWallTime = 5

	fieldFleetScans = 5
)

// batchHeaderRoom is the most that a Batch's tag and length take.
const batchHeaderRoom = 1 + 5

// AppendToBatch adds a packet to a run of packets that are encoded as fields of a Batch.
// Such runs can be joined by appending one to another.
func AppendToBatch(packets, packet []byte) []byte {
	return protowire.AppendBytes(append(packets, tag(fieldBatchPackets, protowire.BytesType)), packet)
}

// CutFromBatch splits the first packet off a run that AppendToBatch made.
func CutFromBatch(packets []byte) (packet, rest []byte) {
	packet, size := protowire.ConsumeBytes(packets[1:])
	return packet, packets[1+size:]
}

// Batch is what a Batch message says beside its packets.
type Batch struct {
	Time     float64
	WallTime int64 // ns since 1970
	Awaiting bool
	Dropped  uint64

	body int // where its fields start in the buffer
}

// Begin starts a ServerMessage at the end of b. WallTime must be set by now. The caller then
// appends runs of packets, and calls End.
func (batch *Batch) Begin(b []byte) []byte {
	var room [batchHeaderRoom]byte // the length is known last
	b = append(b, room[:]...)
	batch.body = len(b)
	return protowire.AppendFixed64(append(b, tag(fieldBatchWallTime, protowire.Fixed64Type)), uint64(batch.WallTime))
}

// End completes the message, which is b[start:]. Start may lie a few bytes past where Begin began.
func (batch *Batch) End(b []byte) (_ []byte, start int) {
	b = protowire.AppendFixed64(append(b, tag(fieldBatchTime, protowire.Fixed64Type)), math.Float64bits(batch.Time))
	if batch.Awaiting {
		b = append(b, tag(fieldBatchAwaiting, protowire.VarintType), 1)
	}
	if batch.Dropped > 0 {
		b = protowire.AppendVarint(append(b, tag(fieldBatchDropped, protowire.VarintType)), batch.Dropped)
	}
	var room [batchHeaderRoom]byte
	header := protowire.AppendVarint(append(room[:0], tag(fieldBatch, protowire.BytesType)), uint64(len(b)-batch.body))
	start = batch.body - len(header)
	copy(b[start:], header)
	return b, start
}

// AppendToFleet adds a packet to a run of packets that are encoded as a Fleet's scans.
func AppendToFleet(scans, packet []byte) []byte {
	return protowire.AppendBytes(append(scans, tag(fieldFleetScans, protowire.BytesType)), packet)
}

// FleetMessage returns the ServerMessage of an encoded Fleet with those scans added.
func FleetMessage(fleet, scans []byte) []byte {
	header := protowire.AppendVarint([]byte{tag(fieldFleet, protowire.BytesType)}, uint64(len(fleet)+len(scans)))
	return slices.Concat(header, fleet, scans)
}
