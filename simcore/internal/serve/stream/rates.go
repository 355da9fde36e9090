package stream

import (
	"log/slog"
	"time"

	"paddock/simcore/internal/sim/world"
)

const (
	// ratePeriod is the wall time over which commands are counted.
	ratePeriod = 2 * time.Second
	// starvedShare is the share of its declared rate below which a controller counts as starved of wall time.
	starvedShare = 0.75
	// starvedPeriods in a row draw a warning. One alone may be a controller starting or stopping.
	starvedPeriods = 2
)

// commandRate measures how often a robot is commanded, in simulated time.
type commandRate struct {
	declared  float64 // Hz
	count     int     // in this period
	perSecond float64 // in the period before
	starved   int     // periods in a row
	warned    bool
}

type rateWindow struct {
	start time.Time
	step  int64
}

// measureRates also warns when a speed-up starves a controller: one that ticks in wall
// time sends fewer commands for each simulated second, the faster the world runs.
func (s *Live) measureRates(now time.Time) {
	wall := now.Sub(s.rates.start)
	if wall < ratePeriod {
		return
	}
	simulated := time.Duration(s.world.Steps()-s.rates.step) * world.Tick
	if simulated > 0 && simulated < time.Second && s.clock.Status().Pace < 1 {
		return // a slow world needs longer for enough commands to count
	}
	s.rates = rateWindow{now, s.world.Steps()}
	for _, c := range s.connections {
		for _, sess := range c.sessions {
			rate := &sess.commands
			count, enough := float64(rate.count), starvedShare*rate.declared
			rate.count = 0
			if simulated == 0 {
				continue
			}
			rate.perSecond = count / simulated.Seconds()
			rate.starved++
			if rate.perSecond >= enough || count/wall.Seconds() < enough {
				rate.starved = 0
			}
			if rate.starved == starvedPeriods && !rate.warned {
				rate.warned = true
				slog.Warn("the speed-up starves a controller: lower --speed, or use --lockstep", "robot", sess.robot.Name,
					"commands_per_simulated_second", round(rate.perSecond), "declared", rate.declared)
			}
		}
	}
}
