package server

import (
	"fmt"
	"time"

	"paddock/internal/rosconv"
	simproto "paddock/proto"
	"paddock/simcore/internal/run/record"
	"paddock/simcore/internal/sim/world"
)

// presentation is what the server keeps of how a bridge shows a robot to ROS.
type presentation struct {
	open  bool          // the robot's present owner has told of it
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

// recorder returns nil unless the run is being recorded.
func (s *Server) recorder() *record.Fleet {
	recorder, _ := s.world.Journal.(*record.Fleet)
	return recorder
}

// present takes a bridge's word on how it shows a robot. Nothing in the world changes.
func (s *Server) present(c *connection, told *simproto.Presentation) error {
	l, err := s.own(c, told.RobotId)
	if err != nil {
		return err
	}
	if err := record.CheckPresentation(told); err != nil {
		return fmt.Errorf("the presentation is refused: %w", err)
	}
	since := rosconv.Seconds(told.Since)
	if since < l.shown.since || since > s.world.Time() {
		return fmt.Errorf("a presentation's since is %g, but must be from %g s to the present %g s", told.Since, l.shown.since.Seconds(), s.world.Seconds())
	}
	l.shown.open, l.shown.since = true, since
	if !told.WallClock {
		l.shown.lead = new(time.Duration(told.StampOffset) - rewound(s.world))
	}
	if recorder := s.recorder(); recorder != nil {
		recorder.Presented(l.robot.Name, s.world.Time()-since, told)
	}
	return nil
}

// endPresentation notes that a robot has lost its owner.
func (s *Server) endPresentation(l *link) {
	if recorder := s.recorder(); recorder != nil && l.shown.open {
		recorder.Presented(l.robot.Name, 0, nil)
	}
	l.shown.open = false
}
