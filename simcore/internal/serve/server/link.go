package server

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strconv"
	"time"

	simproto "paddock/proto"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/world"
)

// defaultControlRate (Hz) is assumed of a controller that declares none.
const defaultControlRate = 10

// maxLaunchBytes bounds each text of a Launch, which stays in memory with the robot.
const maxLaunchBytes = 255

// link is what the server knows of a robot beyond the world's state: whose it is.
type link struct {
	robot  *world.Robot
	owner  *connection // nil while it is parked, and for one that drives itself
	listen world.Listen
	// named says that its controller chose its name, and so can ask for it again.
	named bool
	host  string
	// leaves is when a parked robot goes; zero if it waits for ever.
	leaves time.Time
	// shared lists the topics on which it hears broadcasts.
	shared []string
	// launch is what its latest controller said of its own start; nil if nothing.
	launch *simproto.Launch
	shown  presentation

	odomStep int64 // when its newest odometry was queued
	dropped  int64 // packets
	commands commandRate
}

var errNotYours = errors.New("not your robot")

// join gives a connection the robot that it asks for.
func (s *Server) join(c *connection, request *simproto.Join) (*simproto.Joined, error) {
	rate := cmp.Or(request.ControlRate, defaultControlRate)
	if !(rate >= 0.1 && rate <= model.MaxRate) {
		return nil, fmt.Errorf("the control rate is %g, but must be from 0.1 to %d a second", rate, model.MaxRate)
	}
	if !(request.IdleAfter >= 0 && request.IdleAfter <= 86_400) {
		return nil, fmt.Errorf("idle_after is %g, but must be from 0 seconds to a day", request.IdleAfter)
	}
	if err := checkTopics(request.SharedTopics...); err != nil {
		return nil, err
	}
	if max(len(request.Launch.GetPlace()), len(request.Launch.GetBootId())) > maxLaunchBytes {
		return nil, fmt.Errorf("a launch's place and boot_id may have %d bytes each", maxLaunchBytes)
	}
	l, err := s.resumable(c, request)
	resumed := l != nil
	if resumed && l.startsAnew(c.host, request.Launch) {
		err = s.moveToStart(l.robot, request)
	}
	switch {
	case err != nil:
	case resumed:
		s.parked = slices.DeleteFunc(s.parked, func(other *link) bool { return other == l })
		err = s.world.Apply(world.Input{Park: &world.Park{Robot: l.robot.ID, Aligned: s.aligns(request)}})
	default:
		l, err = s.spawn(request)
	}
	if err != nil {
		return nil, err
	}

	r := l.robot
	l.owner, l.host, l.listen, l.commands = c, c.host, world.ListenToSensors, commandRate{declared: rate}
	l.shared, l.launch, l.shown.since = request.SharedTopics, request.Launch, s.world.Time()
	if request.GroundTruth {
		l.listen |= world.ListenToTruth
	}
	c.links = append(c.links, l)
	c.robots.Store(int64(len(c.links)))
	s.relisten = true
	s.startHolding(c, rate, time.Duration(request.IdleAfter*float64(time.Second)))
	c.logRobot("robot joined", r, "resumed", resumed, "x", round(r.Pose.X), "y", round(r.Pose.Y))
	return &simproto.Joined{
		RobotId: r.ID, Name: r.Name, Model: r.Model().Proto(), Resumed: resumed,
		Time: s.world.Seconds(), Pose: poseProto(r.Pose), Odom: poseProto(r.Odom),
		StampOffset: l.shown.stampOffset(s.world), Recorded: s.recorder() != nil,
	}, nil
}

// startsAnew tells a controller's new start from a reconnection, and from a restart of its container.
func (l *link) startsAnew(host string, launch *simproto.Launch) bool {
	before, now := l.launch.GetBootId(), launch.GetBootId()
	rebooted := before != "" && now != "" && before != now
	restarted := rebooted && l.host == host && l.launch.GetPlace() == launch.GetPlace()
	return launch.GetFirst() && !restarted
}

// moveToStart puts a parked robot where a request asks to start, if it asks.
func (s *Server) moveToStart(r *world.Robot, request *simproto.Join) (err error) {
	move := world.Move{Robot: r.ID, Nearby: request.OrNearby, Spawn: true}
	switch pose := request.Pose; {
	case pose != nil:
		move.Pose = geom.Pose{X: pose.X, Y: pose.Y, Theta: pose.Theta}
	case request.Spawn != "":
		move.Pose, err = s.world.FindSpawn(r, request.Spawn, request.OrNearby)
	default:
		return nil
	}
	if err != nil {
		return err
	}
	return s.world.Apply(world.Input{Move: &move})
}

// aligns reports whether a robot's sensors should fire at the ends of its control periods.
func (s *Server) aligns(request *simproto.Join) bool {
	return s.options.Lockstep && request.IdleAfter == 0
}

// resumable returns the parked robot that a request means, or nil if it means a new one.
func (s *Server) resumable(c *connection, request *simproto.Join) (*link, error) {
	fits := func(l *link) bool { return request.Model == "" || request.Model == l.robot.ModelName }
	if request.Name == "" {
		for _, l := range s.parked {
			if !l.named && l.host == c.host && fits(l) {
				return l, nil
			}
		}
		return nil, nil
	}
	r := s.world.RobotNamed(request.Name)
	switch {
	case r == nil:
		return nil, nil
	case !r.Parked:
		return nil, world.Refuse(world.ErrNameTaken, "the name %q is held by robot %d, which is in use: choose another", r.Name, r.ID)
	case fits(s.links[r.ID]):
		return s.links[r.ID], nil
	}
	if _, err := s.world.Model(request.Model); err != nil {
		return nil, err
	}
	s.remove(r, "its name is now that of a robot of another model")
	return nil, nil
}

func (s *Server) spawn(request *simproto.Join) (*link, error) {
	add := world.AddRobot{
		Name: request.Name, Model: request.Model, Spawn: request.Spawn, Nearby: request.OrNearby,
		PreferredID: request.PreferredId, Aligned: s.aligns(request),
	}
	if pose := request.Pose; pose != nil {
		add.Pose = &geom.Pose{X: pose.X, Y: pose.Y, Theta: pose.Theta}
	}
	r, err := s.world.AddRobot(add)
	if err != nil {
		return nil, err
	}
	l := s.links[r.ID]
	// One that brings an automatic name from an earlier run still belongs to its host.
	l.named = request.Name != "" && request.Name != "robot_"+strconv.Itoa(int(request.PreferredId))
	return l, nil
}

// release takes a connection that has ended out of the server.
func (s *Server) release(c *connection) {
	i := slices.Index(s.connections, c)
	if i < 0 {
		return
	}
	s.connections = slices.Delete(s.connections, i, i+1)
	s.relisten = true
	links := c.links
	c.links, c.released = nil, true
	c.queue.discard()
	for _, l := range links {
		l.owner = nil
		s.endPresentation(l)
		if !l.named && l.host == "" {
			s.remove(l.robot, "its connection ended")
			continue
		}
		s.park(l, time.Now().Add(s.options.ParkFor))
	}
	if len(links) > 0 {
		slog.Info("connection ended", "robot", links[0].robot.Name, "robots", len(links), "reason", c.closeReason())
	}
}

func (s *Server) park(l *link, until time.Time) {
	l.leaves, l.commands = until, commandRate{}
	s.parked = append(s.parked, l)
	_ = s.world.Apply(world.Input{Park: &world.Park{Robot: l.robot.ID, Parked: true}}) // the robot exists
}

func (s *Server) expireParked(now time.Time) {
	// All leave the list at once, since each removal searches what is left of it.
	var expired []*link
	s.parked = slices.DeleteFunc(s.parked, func(l *link) bool {
		due := !l.leaves.IsZero() && now.After(l.leaves)
		if due {
			expired = append(expired, l)
		}
		return due
	})
	for _, l := range slices.Backward(expired) {
		slog.Info("parked robot left", "robot", l.robot.Name)
		s.remove(l.robot, "nobody resumed it")
	}
}

func (s *Server) remove(r *world.Robot, reason string) {
	_ = s.world.Apply(world.Input{RemoveRobot: &world.RemoveRobot{Robot: r.ID, Reason: reason}}) // the robot exists
}

// disown ends a connection's hold on a robot.
func (c *connection) disown(l *link) {
	l.owner = nil
	c.links = slices.DeleteFunc(c.links, func(other *link) bool { return other == l })
	c.robots.Store(int64(len(c.links)))
}

// find returns one of a connection's robots, or nil. Id 0 means its only one.
func (s *Server) find(c *connection, id int32) *link {
	if id == 0 && len(c.links) == 1 {
		return c.links[0]
	}
	if l := s.links[id]; l != nil && l.owner == c {
		return l
	}
	return nil
}

// own is find with a reason.
func (s *Server) own(c *connection, id int32) (*link, error) {
	if l := s.find(c, id); l != nil {
		return l, nil
	}
	if id == 0 {
		return nil, world.Refuse(errNotYours, "robot id 0 means the connection's only robot, but it has %d", len(c.links))
	}
	return nil, world.Refuse(errNotYours, "robot %d is not this connection's", id)
}

// drive applies a connection's commands, and returns the first refusal, if any.
func (s *Server) drive(c *connection, commands []*simproto.TwistCommand) (refusal error) {
	for _, command := range commands {
		l, err := s.find(c, command.RobotId), refusal
		switch {
		case l == nil && refusal == nil: // wording thousands of refusals would hold up the tick
			_, err = s.own(c, command.RobotId)
		case l != nil:
			twist := geom.Twist{Linear: float64(command.Linear), Lateral: float64(command.Lateral), Angular: float64(command.Angular)}
			err = s.world.Drive(l.robot, twist)
		}
		if err != nil {
			s.traffic.refusedCommands.Add(1)
			refusal = cmp.Or(refusal, err)
			continue
		}
		l.commands.count++
	}
	s.answered(c)
	return refusal
}

func poseProto(p geom.Pose) *simproto.Pose { return &simproto.Pose{X: p.X, Y: p.Y, Theta: p.Theta} }
