package record

import (
	"errors"
	"math"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/world"
)

// Command is one call of [world.World.Drive].
type Command struct {
	Robot int32
	Twist geom.Twist
}

const commandBytes = 28

func (c Command) append(b []byte) []byte {
	b = littleEndian.AppendUint32(b, uint32(c.Robot))
	for _, value := range [...]float64{c.Twist.Linear, c.Twist.Lateral, c.Twist.Angular} {
		b = littleEndian.AppendUint64(b, math.Float64bits(value))
	}
	return b
}

func decodeCommand(b []byte) Command {
	value := func(i int) float64 { return math.Float64frombits(littleEndian.Uint64(b[4+8*i:])) }
	return Command{int32(littleEndian.Uint32(b)), geom.Twist{Linear: value(0), Lateral: value(1), Angular: value(2)}}
}

// The flags of a body in a poses message.
const (
	touchedFlag = 1 << iota
	timedOutFlag
	parkedFlag
	goalFlag
	// levelFlag says that each of its poses is followed by its level, as a signed byte.
	levelFlag
)

const poseBytes = 12

// PoseTaker makes the poses messages of one world.
type PoseTaker struct {
	step    int64 // the world's, at the latest Take
	taken   bool
	message []byte
}

// Take returns the message, which is valid until the next call.
func (p *PoseTaker) Take(w *world.World) []byte {
	if !p.taken {
		p.step, p.taken = w.Steps(), true
	}
	b, origin := p.message[:0], w.Map().Offset
	for _, r := range w.Robots() {
		flags := flagIf(r.TouchedSince(p.step), touchedFlag) | flagIf(r.TimedOut(), timedOutFlag) |
			flagIf(r.Parked, parkedFlag) | flagIf(r.Goal != nil, goalFlag) | flagIf(r.Pose.Level != 0 || r.Goal != nil && r.Goal.Pose.Level != 0, levelFlag)
		b = appendPose(append(b, flags), r.Pose, origin, flags)
		if r.Goal != nil {
			b = appendPose(b, r.Goal.Pose, origin, flags)
		}
	}
	for _, thing := range w.Things() {
		flags := flagIf(thing.Now.Level != 0, levelFlag)
		b = appendPose(append(b, flags), thing.Now, origin, flags)
	}
	p.step, p.message = w.Steps(), b
	return b
}

func flagIf(set bool, flag byte) byte {
	if set {
		return flag
	}
	return 0
}

func appendPose(b []byte, p geom.Pose, origin geom.Vec2, flags byte) []byte {
	for _, value := range [...]float64{p.X - origin.X, p.Y - origin.Y, p.Theta} {
		if value == 0 {
			value = 0 // JSON may drop the sign of a zero, and verifying compares these bytes
		}
		b = littleEndian.AppendUint32(b, math.Float32bits(float32(value)))
	}
	if flags&levelFlag != 0 {
		b = append(b, byte(p.Level))
	}
	return b
}

// DecodePoses reads a poses message: the robots, and then the things. Origin is the map's offset.
func DecodePoses(b []byte, origin geom.Vec2) ([]world.BodyState, error) {
	var size int // of the present body's poses
	takePose := func() geom.Pose {
		value := func(i int) float64 { return float64(math.Float32frombits(littleEndian.Uint32(b[4*i:]))) }
		pose := geom.Pose{X: origin.X + value(0), Y: origin.Y + value(1), Theta: value(2)}
		if size > poseBytes {
			pose.Level = int(int8(b[poseBytes]))
		}
		b = b[size:]
		return pose
	}
	var bodies []world.BodyState
	for len(b) > 0 {
		flags := b[0]
		b, size = b[1:], poseBytes+int(flags&levelFlag/levelFlag)
		if len(b) < size || flags&goalFlag != 0 && len(b) < 2*size || len(bodies) == world.MaxRobots+world.MaxThings {
			return nil, errors.New("its poses are damaged")
		}
		body := world.BodyState{Pose: takePose(), Contact: flags&touchedFlag != 0, TimedOut: flags&timedOutFlag != 0, Parked: flags&parkedFlag != 0}
		if flags&goalFlag != 0 {
			body.Goal = new(takePose())
		}
		bodies = append(bodies, body)
	}
	return bodies, nil
}
