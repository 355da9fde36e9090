package batch

import (
	"cmp"
	"fmt"
	"math"

	simproto "paddock/proto"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/sensor"
	"paddock/simcore/internal/sim/world"
)

const (
	defaultTicks, maxTicks = 10, 1000
	// maxRobots is for one world.
	maxRobots = 4096
)

// config is an OpenWorlds that has been checked, with its defaults filled in.
type config struct {
	request                      *simproto.OpenWorlds
	count, robots, people, ticks int
	// commandTicks is how often a command is repeated, so that it does not time out within a step.
	commandTicks int
	model        *model.Model
	tolerance    world.Tolerance
	columns      []column
	sweeping     sensor.Set // the lidars among the columns that turn in every tick
	size         int        // of a step's readings, in bytes
}

func (s *Server) newConfig(request *simproto.OpenWorlds) (c config, err error) {
	c = config{
		request: request, count: int(request.Worlds), robots: int(cmp.Or(request.Robots, 1)),
		people: int(*cmp.Or(request.People, new(uint32(s.options.People)))), ticks: int(cmp.Or(request.Ticks, defaultTicks)),
	}
	err = cmp.Or(
		checkCount("worlds", c.count, 1, MaxWorlds), checkCount("robots in a world", c.robots, 1, maxRobots),
		checkCount("people in a world", c.people, 0, world.MaxThings), checkCount("ticks in a step", c.ticks, 1, maxTicks),
		checkInterval("the goal's distance", request.GoalDistance), checkInterval("slip", request.Slip), checkInterval("delay", request.Delay),
	)
	if err != nil {
		return c, err
	}
	if c.tolerance, err = world.NewTolerance(new(cmp.Or(request.GoalTolerance, world.DefaultTolerance)), nil, false); err != nil {
		return c, err
	}
	if distance := request.GoalDistance; distance != nil && distance.Low <= c.tolerance.Radius() {
		return c, fmt.Errorf("a goal %g m away is within the tolerance of %g m from the start: put goals further away", distance.Low, c.tolerance.Radius())
	}
	if c.model, err = s.base.Model(request.Model); err != nil {
		return c, err
	}
	if err = (world.Faults{Slip: request.Slip.GetHigh(), Delay: request.Delay.GetHigh()}).Validate(c.model); err != nil {
		return c, err
	}
	c.commandTicks = cmp.Or(int(c.model.Drive.CommandTimeout/world.Tick.Seconds()), c.ticks)
	sample, err := s.base.Fork().AddRobot(world.AddRobot{Model: request.Model})
	if err != nil {
		return c, err
	}
	err = c.layOut(sample.Sensors())
	return c, err
}

func checkCount(what string, count, least, most int) error {
	if count < least || count > most {
		return world.Refuse(world.ErrLimit, "%d is out of range for the %s: give %d to %d", count, what, least, most)
	}
	return nil
}

func checkInterval(what string, interval *simproto.Interval) error {
	if low, high := interval.GetLow(), interval.GetHigh(); !(0 <= low && low <= high) || math.IsInf(low, 1) {
		return fmt.Errorf("%s runs from %g to %g: give two figures of 0 or more, the lower first", what, low, high)
	}
	return nil
}
