package stream

import (
	"fmt"
	"log/slog"
	"math"
	"time"

	simproto "paddock/proto"
	"paddock/simcore/internal/serve/clock"
)

const (
	// wantedStrain is what the governor steers the worst stack to. Less would leave the CPU
	// idle, and more would make control loops miss their periods.
	wantedStrain = 0.5
	// One Load changes the speed by at most these factors.
	mostBraking, mostSpeedUp = 0.5, 1.25
	// fastestPace bounds the speed of a follower's clock.
	fastestPace = 1e6
	// loadLifetime is the wall time for which a Load counts. A bridge that hangs holds nothing for longer.
	loadLifetime = 5 * time.Second
	// governPeriod is the wall time between changes of the limit, each of which goes to every follower.
	governPeriod = 100 * time.Millisecond
	// governSteps is how many ticks a slow world takes between changes, unless that is longer than loadLifetime.
	governSteps = 5

	// The world counts as slowed below slowedBelow, so that a passing hiccup draws no notice.
	slowedBelow = 0.9
	// The log follows changes of the speed by loggedFactor, at most once in logPeriod.
	loggedFactor = 1.5
	logPeriod    = 10 * time.Second
)

// governor finds the speed at which every follower keeps up.
type governor struct {
	limit float64 // clock.Max if it sets none
	robot string  // whose stack sets the limit
	ran   moment
	speed float64 // the clock's, as asked for

	logged   *Slowed
	loggedAt time.Time
}

// Slowed says that a stack holds the world below real time.
type Slowed struct {
	Speed float64 `json:"speed"`
	Robot string  `json:"robot"`
}

// bearableSpeed estimates the speed at which a stack would be under wantedStrain. It takes only
// part of the way there, since strain rises steeply as the CPU fills up.
func bearableSpeed(load *simproto.Load, pace float64) float64 {
	factor := min(max(math.Sqrt(wantedStrain/load.Strain), mostBraking), mostSpeedUp)
	if factor < 1 {
		return max(min(load.Speed, pace)*factor, clock.MinSpeed)
	}
	// Lockstep and a busy core keep a clock below the pace, which is no reason to lower that.
	// But the pace must not run away from what is reached.
	return min(pace*factor, max(1, 2*load.Speed), fastestPace)
}

// govern sets the limit at the speeds auto and max, and tells the followers of any change of pace.
func (s *Live) govern(now time.Time) {
	g, speed := &s.governor, s.clock.Status().Speed
	waited, ticks := now.Sub(g.ran.wall), s.world.Steps()-g.ran.step
	if speed != g.speed || waited >= loadLifetime || waited >= governPeriod && (ticks >= governSteps || g.limit >= 1) {
		g.ran, g.speed, g.limit, g.robot = moment{now, s.world.Steps()}, speed, clock.Max, ""
		if speed == clock.Auto || speed == clock.Max {
			g.findLimit(s.connections, now)
		}
		g.log(now)
		s.limitSpeed()
	}
	s.announcePace()
}

func (g *governor) findLimit(connections []*connection, now time.Time) {
	for _, c := range connections {
		if c.follower == nil || !c.controls() {
			continue
		}
		allows := c.follower.allows
		if now.Sub(c.follower.reported) > loadLifetime {
			allows = 1
		}
		if allows < g.limit {
			g.limit, g.robot = allows, c.sessions[0].robot.Name
		}
	}
}

func (g *governor) slowed() *Slowed {
	if g.limit >= slowedBelow {
		return nil
	}
	return &Slowed{g.limit, g.robot}
}

func (g *governor) log(now time.Time) {
	slowed := g.slowed()
	switch {
	case slowed == nil && g.logged == nil, now.Sub(g.loggedAt) < logPeriod:
		return
	case slowed == nil:
		slog.Info("the stacks keep up with real time again")
	case g.logged == nil || max(slowed.Speed/g.logged.Speed, g.logged.Speed/slowed.Speed) >= loggedFactor:
		slog.Info("slowing the world, since a stack is short of CPU time", "speed", fmt.Sprintf("%.2g", slowed.Speed), "robot", slowed.Robot)
	default:
		return
	}
	g.logged, g.loggedAt = slowed, now
}
