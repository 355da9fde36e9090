package v5rpc

import (
	"errors"
	"fmt"
	"math"

	"google.golang.org/protobuf/proto"

	"paddock/simcore/internal/contest/simuro/v5rpc/v5pb"
)

var errNotProtobuf = errors.New("the payload is not a protobuf message")

func decodeTeamInfo(payload []byte) (TeamInfo, error) {
	var reply v5pb.TeamInfoReply
	if proto.Unmarshal(payload, &reply) != nil {
		return TeamInfo{}, errNotProtobuf
	}
	return TeamInfo{string(reply.TeamInfo.GetName()), Version(reply.TeamInfo.GetVersion())}, nil
}

func decodeInstruction(payload []byte) (Instruction, error) {
	const reset = 1
	var reply v5pb.InstructionReply
	if proto.Unmarshal(payload, &reply) != nil {
		return Instruction{}, errNotProtobuf
	}
	if len(reply.Wheels) != TeamSize {
		return Instruction{}, fmt.Errorf("it has wheels for %d robots instead of %d", len(reply.Wheels), TeamSize)
	}
	instruction := Instruction{Reset: reply.Control.GetCommand() == reset}
	for i, wheel := range reply.Wheels {
		instruction.Wheels[i] = Wheel{wheel.Left, wheel.Right}
	}
	return instruction, instruction.Validate()
}

func decodePlacement(payload []byte) (Placement, error) {
	var reply v5pb.PlacementReply
	if proto.Unmarshal(payload, &reply) != nil {
		return Placement{}, errNotProtobuf
	}
	robots := reply.Placement.GetRobots()
	if len(robots) != TeamSize {
		return Placement{}, fmt.Errorf("it places %d robots instead of %d", len(robots), TeamSize)
	}
	placement := Placement{Ball: decodeVector(reply.Placement.Ball.GetPosition())}
	for i, robot := range robots {
		placement.Robots[i] = Robot{Position: decodeVector(robot.Position), Rotation: robot.Rotation}
	}
	return placement, placement.Validate()
}

func decodeVector(v *v5pb.Vector) Vector { return Vector{v.GetX(), v.GetY()} }

// Validate refuses wheel speeds that cannot be clamped.
func (in *Instruction) Validate() error {
	for i, wheel := range in.Wheels {
		if math.IsNaN(float64(wheel.Left)) || math.IsNaN(float64(wheel.Right)) {
			return fmt.Errorf("a wheel speed of robot %d is not a number", i)
		}
	}
	return nil
}

// Validate refuses poses that are not finite. Any ball will do: the referee takes it
// only from inside a goal area.
func (p *Placement) Validate() error {
	for i, robot := range p.Robots {
		for _, value := range [...]float32{robot.Position.X, robot.Position.Y, robot.Rotation} {
			if math.IsNaN(float64(value)) || math.IsInf(float64(value), 0) {
				return fmt.Errorf("the pose of robot %d holds %v", i, value)
			}
		}
	}
	return nil
}
