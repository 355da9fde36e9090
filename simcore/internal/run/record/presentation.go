package record

import (
	"encoding/json"
	"fmt"
	"time"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	simproto "paddock/proto"
	"paddock/simcore/internal/sim/world"
)

// Presentation holds the settings with which a bridge published a robot to ROS, from a given time on.
type Presentation struct {
	Robot string `json:"robot"`
	// After is the position of the last tick before it applies. It may be before the
	// step that has it, since a bridge lags behind the core.
	After time.Duration `json:"after"`
	// Told is the bridge's report, whose Since is the world's time at After. Nil means that
	// the bridge has gone.
	Told *simproto.Presentation `json:"-"`
}

type storedPresentation struct {
	Presentation
	Told json.RawMessage `json:"presentation,omitempty"`
}

// Presented records a bridge's report for a robot, which applies from age ago, or with nil that
// the bridge has gone. The caller must not change told afterwards.
func (f *Fleet) Presented(robot string, age time.Duration, told *simproto.Presentation) {
	const weight = 1024
	stored := storedPresentation{Presentation: Presentation{Robot: robot, After: f.nextTickTime() - world.Tick - age}}
	f.writer.putLater(presentationTopic, f.nextTickTime(), weight, func() (_ []byte, err error) {
		if told != nil {
			stored.Told, err = (protojson.MarshalOptions{UseProtoNames: true}).Marshal(told)
			if err != nil {
				return nil, err
			}
		}
		return encodeJSON(stored)
	})
}

// DecodePresentation reads one of a step's Presentations.
func DecodePresentation(message []byte) (Presentation, error) {
	stored, err := DecodeJSON[storedPresentation](message)
	p := stored.Presentation
	if err != nil || stored.Told == nil {
		return p, err
	}
	p.Told = new(simproto.Presentation)
	err = (protojson.UnmarshalOptions{DiscardUnknown: true}).Unmarshal(stored.Told, p.Told)
	if err == nil {
		err = CheckPresentation(p.Told)
	}
	if err != nil {
		return p, fmt.Errorf("a presentation is damaged: %w", err)
	}
	return p, nil
}

// CheckPresentation says why a recording cannot hold a presentation.
func CheckPresentation(told *simproto.Presentation) error {
	const maxBytes, maxStamp = 16 << 10, 1<<31 - 1 // the latter in seconds, as ROS's times hold them
	if size := proto.Size(told); size > maxBytes {
		return fmt.Errorf("it takes %d bytes, and the limit is %d", size, maxBytes)
	}
	stamp := told.Since + time.Duration(told.StampOffset).Seconds()
	if !(told.Since >= 0 && told.Since < maxStamp && stamp > -1e-6 && stamp < maxStamp) {
		return fmt.Errorf("its stamp at %g s would be %g s, but both must be from 0 to %d", told.Since, stamp, maxStamp)
	}
	return nil
}
