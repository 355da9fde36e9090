package bag

import (
	"math"
	"time"

	"paddock/internal/rosconv"
	"paddock/simcore/internal/run/record"
)

const forever = time.Duration(math.MaxInt64)

// stamps is the bag's one time. It is that of the stack if the bag has a single robot, and
// otherwise that of the stack that is furthest ahead. It goes on rising through a reset.
type stamps struct {
	single bool
	// lead is added to a position in the recording.
	lead time.Duration
	// shift keeps the bag's time rising after a new stack has begun at an earlier one.
	shift time.Duration
	// until is the last stamp that the bridge had before it lost the core. It uses the later
	// ones again when it is back, so the readings that it never got are left out.
	until time.Duration
	// written is the newest stamp in the bag.
	written time.Duration
}

// stampOf returns the stamp that a bridge gave to the position After.
func stampOf(p record.Presentation) time.Duration {
	return rosconv.Seconds(p.Told.GetSince()) + time.Duration(p.Told.GetStampOffset())
}

// follow adopts a bridge's time offset. Later holds the rest of that robot's presentations.
func (s *stamps) follow(p record.Presentation, later []record.Presentation) {
	lead := stampOf(p) - p.After
	if !s.single {
		if !p.Told.WallClock {
			s.lead = max(s.lead, lead)
		}
		return
	}
	if p.Told.Conversion != nil {
		s.begin(p, later)
	}
	s.lead = lead + s.shift
}

func (s *stamps) begin(p record.Presentation, later []record.Presentation) {
	if !p.Told.Reconnected {
		s.shift = 0
		if stampOf(p) < s.written {
			s.shift = s.lead + p.After - stampOf(p)
		}
	}
	s.until = forever
	for _, next := range later {
		if next.Told.GetConversion() != nil {
			if next.Told.Reconnected {
				s.until = stampOf(next) + s.shift
			}
			return
		}
	}
}
