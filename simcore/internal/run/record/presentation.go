package record

import (
	"encoding/json"
	"fmt"
	"time"

	"google.golang.org/protobuf/encoding/protojson"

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
		err = simproto.CheckPresentation(p.Told)
	}
	if err != nil {
		return p, fmt.Errorf("a presentation is damaged: %w", err)
	}
	return p, nil
}
