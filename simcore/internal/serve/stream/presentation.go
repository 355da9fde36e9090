package stream

import (
	"fmt"
	"time"

	simproto "paddock/proto"
	"paddock/simcore/internal/serve/clock"
	"paddock/simcore/internal/sim/world"
)

// presentation is what the server keeps of how a bridge shows a robot to ROS.
type presentation struct {
	open  bool          // the robot's present owner has sent one
	since time.Duration // the world's time of the joining, or of the latest Presentation
	// lead is how far the stamps are ahead of all the time that has been simulated, which no
	// reset turns back. Nil means that they have never followed simulated time.
	lead *time.Duration
}

// rewound returns the simulated time that resets have taken off the world's clock.
func rewound(w *world.World) time.Duration { return time.Duration(w.Steps())*world.Tick - w.Time() }

// stampOffset returns the offset with which a new bridge carries the stamps on, or nil.
func (p presentation) stampOffset(w *world.World) *int64 {
	if p.lead == nil {
		return nil
	}
	return new(int64(*p.lead + rewound(w)))
}

// presentationRecorder is a world's Journal that also stores presentations.
type presentationRecorder interface {
	// Presented stores one that has held for age. Nil ends the robot's latest.
	Presented(robot string, age time.Duration, message *simproto.Presentation)
}

// recorder returns nil unless the run is being recorded.
func (s *Live) recorder() presentationRecorder {
	recorder, _ := s.world.Journal.(presentationRecorder)
	return recorder
}

// present notes how a bridge shows a robot to ROS. Nothing in the world changes.
func (s *Live) present(c *connection, message *simproto.Presentation) error {
	sess, err := s.own(c, message.RobotId)
	if err != nil {
		return err
	}
	if err := simproto.CheckPresentation(message); err != nil {
		return fmt.Errorf("the presentation is refused: %w", err)
	}
	since := clock.FromSeconds(message.Since)
	if since < sess.presentation.since || since > s.world.Time() {
		return fmt.Errorf("a presentation's since is %g, but must be from %g s to the present %g s", message.Since, sess.presentation.since.Seconds(), s.world.Seconds())
	}
	sess.presentation.open, sess.presentation.since = true, since
	if !message.WallClock {
		sess.presentation.lead = new(time.Duration(message.StampOffset) - rewound(s.world))
	}
	if recorder := s.recorder(); recorder != nil {
		recorder.Presented(sess.robot.Name, s.world.Time()-since, message)
	}
	return nil
}

// endPresentation notes that a robot has lost its owner.
func (s *Live) endPresentation(sess *session) {
	if recorder := s.recorder(); recorder != nil && sess.presentation.open {
		recorder.Presented(sess.robot.Name, 0, nil)
	}
	sess.presentation.open = false
}
