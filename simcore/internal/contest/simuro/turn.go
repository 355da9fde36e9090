package simuro

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"paddock/simcore/internal/contest/simuro/rules"
	"paddock/simcore/internal/contest/simuro/v5rpc"
)

// turn is what the strategies contribute to one tick, by colour, as they sent it. The
// referee's verdict for that tick says which part counts.
type turn struct {
	instructions [2]v5rpc.Instruction
	placements   [2]v5rpc.Placement
	forfeit      *forfeit // replaces the rest
}

// A step's input is one byte of flags, then the turn's numbers as little-endian
// float32, or the reason for a forfeit. Each flag is blue's; yellow's is the next bit.
const (
	resetFlag   = 1 << 0
	forfeitFlag = 1 << 2
)

// numbers visits the values that the action needs, in their stored order.
func (t *turn) numbers(action rules.Action, visit func(*float32)) {
	for _, colour := range rules.Colours {
		switch action {
		case rules.PlayOn:
			for i := range v5rpc.TeamSize {
				wheel := &t.instructions[colour].Wheels[i]
				visit(&wheel.Left)
				visit(&wheel.Right)
			}
		case rules.Restart:
			placement := &t.placements[colour]
			for i := range v5rpc.TeamSize {
				robot := &placement.Robots[i]
				visit(&robot.Position.X)
				visit(&robot.Position.Y)
				visit(&robot.Rotation)
			}
			visit(&placement.Ball.X)
			visit(&placement.Ball.Y)
		}
	}
}

func (t *turn) appendTo(out []byte, action rules.Action) []byte {
	if t.forfeit != nil {
		return append(append(out, forfeitFlag<<t.forfeit.colour), t.forfeit.reason...)
	}
	var flags byte
	for colour, instruction := range t.instructions {
		if instruction.Reset {
			flags |= resetFlag << colour
		}
	}
	out = append(out, flags)
	t.numbers(action, func(value *float32) { out = binary.LittleEndian.AppendUint32(out, math.Float32bits(*value)) })
	return out
}

func decodeTurn(input []byte, action rules.Action) (*turn, error) {
	t := &turn{}
	for _, colour := range rules.Colours {
		if len(input) > 0 && input[0] == forfeitFlag<<colour {
			t.forfeit = &forfeit{colour, string(input[1:])}
			return t, nil
		}
	}
	size := 1
	t.numbers(action, func(value *float32) {
		size += 4
		if size <= len(input) {
			*value = math.Float32frombits(binary.LittleEndian.Uint32(input[size-4:]))
		}
	})
	if len(input) != size {
		return nil, fmt.Errorf("the input has %d bytes instead of %d", len(input), size)
	}
	if input[0] >= forfeitFlag {
		return nil, fmt.Errorf("the input has the unknown flags %#x", input[0])
	}
	for _, colour := range rules.Colours {
		t.instructions[colour].Reset = input[0]&(resetFlag<<colour) != 0
		if err := errors.Join(t.instructions[colour].Validate(), t.placements[colour].Validate()); err != nil {
			return nil, err
		}
	}
	return t, nil
}
