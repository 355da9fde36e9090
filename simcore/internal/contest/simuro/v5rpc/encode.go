package v5rpc

import "paddock/simcore/internal/contest/simuro/v5rpc/v5pb"

// Every sub-message is set even when it is empty, because the adapter for
// strategies in DLLs follows them all without checking.

func eventCall(event Event) *v5pb.EventCall {
	call := &v5pb.EventCall{Type: int32(event.Type), Arguments: &v5pb.EventArguments{}}
	if event.Type == JudgeResult {
		call.Arguments.JudgeResult = &v5pb.JudgeResult{Type: int32(event.Result), OffensiveTeam: int32(event.Offensive), Reason: []byte(event.Reason)}
	}
	return call
}

func fieldCall(field *Field) *v5pb.FieldCall {
	return &v5pb.FieldCall{Field: &v5pb.Field{
		Self: encodeTeam(field.Self), Opponents: encodeTeam(field.Opponents),
		Ball: &v5pb.Ball{Position: encodeVector(field.Ball)}, Tick: field.Tick,
	}}
}

func encodeTeam(team [TeamSize]Robot) (robots []*v5pb.Robot) {
	for _, robot := range team {
		robots = append(robots, &v5pb.Robot{
			Position: encodeVector(robot.Position), Rotation: unsignZero(robot.Rotation),
			Wheel: &v5pb.Wheel{Left: unsignZero(robot.Wheel.Left), Right: unsignZero(robot.Wheel.Right)},
		})
	}
	return robots
}

func encodeVector(v Vector) *v5pb.Vector { return &v5pb.Vector{X: unsignZero(v.X), Y: unsignZero(v.Y)} }

// unsignZero turns the -0 of a mirrored position into 0, so that both teams get the same bytes.
func unsignZero(value float32) float32 {
	if value == 0 {
		return 0
	}
	return value
}
