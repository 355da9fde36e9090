package stream

import (
	"errors"
	"fmt"
	"time"

	simproto "paddock/proto"
)

// follower is a controller whose own clock follows the world's.
type follower struct {
	told pace
	// allows is the speed at which it is expected to keep up, by its Load of that time.
	allows   float64
	reported time.Time
}

// pace is a Pace message that can be compared.
type pace struct {
	speed  float64
	paused bool
}

func (p pace) proto() *simproto.Pace { return &simproto.Pace{Speed: p.speed, Paused: p.paused} }

// follow makes a connection a follower if its Join asks, and returns the pace for the reply.
func (s *Live) follow(c *connection, request *simproto.Join) *simproto.Pace {
	if !request.FollowsPace {
		return nil
	}
	if c.follower == nil {
		c.follower = &follower{allows: 1, reported: time.Now()}
	}
	c.follower.told = s.pace()
	return c.follower.told.proto()
}

// pace never gives the speed max, at which no clock can run. The governor replaces that before long.
func (s *Live) pace() pace {
	status := s.clock.Status()
	if status.Pace > fastestPace {
		status.Pace = 1
	}
	return pace{status.Pace, status.Paused && !status.Stepping}
}

// announcePace tells the followers of a change.
func (s *Live) announcePace() {
	var now pace
	for _, c := range s.connections {
		if c.follower == nil {
			continue
		}
		if now.speed == 0 {
			now = s.pace()
		}
		if c.follower.told != now {
			c.follower.told = now
			c.send(&simproto.ServerMessage{Body: &simproto.ServerMessage_Pace{Pace: now.proto()}})
		}
	}
}

func (s *Live) noteLoad(c *connection, load *simproto.Load) error {
	if c.follower == nil {
		return errors.New("only a connection that has joined with follows_pace may send Load")
	}
	if !(load.Speed >= 0 && load.Strain >= 0 && load.Strain <= 1) {
		return fmt.Errorf("a Load has speed %g and strain %g, but needs a speed from 0 up and a strain from 0 to 1", load.Speed, load.Strain)
	}
	c.follower.reported = time.Now()
	if load.Speed > 0 {
		c.follower.allows = bearableSpeed(load, c.follower.told.speed)
	}
	return nil
}

// feels returns how long a wall time is to a controller that lockstep waits for. A follower's
// clock then runs at the pace, but no faster than real time. The follower may be nil.
func (f *follower) feels(wall time.Duration) time.Duration {
	if f == nil {
		return wall
	}
	return time.Duration(float64(wall) * min(1, f.told.speed))
}
