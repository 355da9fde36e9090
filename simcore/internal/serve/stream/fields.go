package stream

import (
	"google.golang.org/protobuf/encoding/protowire"

	"paddock/simcore/internal/sim/world"
)

// maxFields bounds the fields of a ClientMessage's body. Two bytes can decode to a command
// of eighty, so a frame's size alone says too little about the memory and time that it takes.
const maxFields = world.MaxRobots + 16

// hasTooManyFields counts a frame's fields and theirs, and allocates nothing. Damage is left for the decoder to find.
func hasTooManyFields(frame []byte) bool {
	if len(frame) <= 2*maxFields {
		return false
	}
	count := 0
	for len(frame) > 0 && count <= maxFields {
		_, kind, tagSize := protowire.ConsumeTag(frame)
		_, _, size := protowire.ConsumeField(frame)
		if size < 0 {
			break
		}
		count++
		if kind == protowire.BytesType {
			body, _ := protowire.ConsumeBytes(frame[tagSize:])
			count += countFields(body)
		}
		frame = frame[size:]
	}
	return count > maxFields
}

func countFields(message []byte) (count int) {
	for ; count <= maxFields; count++ {
		_, _, size := protowire.ConsumeField(message)
		if size < 0 {
			break
		}
		message = message[size:]
	}
	return count
}
