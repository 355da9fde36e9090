package stream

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
	"paddock/simcore/internal/sim/sensor"
	"paddock/simcore/internal/sim/world"
)

// defaultControlRate (Hz) is assumed of a controller that declares none.
const defaultControlRate = 10

// maxLaunchBytes bounds each text of a Launch, which stays in memory with the robot.
const maxLaunchBytes = 255

// session ties a robot to its controller. It lasts as long as the robot, through any number of connections.
type session struct {
	robot     *world.Robot
	owner     *connection // nil while it is parked, and for one that drives itself
	listen    world.Listen
	muted     sensor.Set
	gathering gathering
	// named says that its controller chose its name, and so can resume it by name.
	named bool
	host  string
	// expires is when a parked robot is removed; zero if it waits for ever.
	expires time.Time
	// shared lists the topics on which it hears broadcasts.
	shared []string
	// launch is what its latest controller sent as Join.launch, or nil.
	launch       *simproto.Launch
	presentation presentation

	// sensors are its model's Sensors, and newest holds the step of the latest queued reading of
	// each durable sensor, by its bit in a sensor.Set.
	sensors []model.Sensor
	newest  []int64

	dropped  int64 // packets
	commands commandRate
}

var errNotYours = errors.New("not your robot")

// join gives a connection the robot that it asks for.
func (s *Live) join(c *connection, request *simproto.Join) (*simproto.Joined, error) {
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
	sess, err := s.resumable(c, request)
	resumed := sess != nil
	if resumed && sess.startsAnew(c.host, request.Launch) {
		err = s.moveToStart(sess.robot, request)
	}
	switch {
	case err != nil:
	case resumed:
		s.parked = slices.DeleteFunc(s.parked, func(other *session) bool { return other == sess })
		err = s.world.Apply(world.Input{Park: &world.Park{Robot: sess.robot.ID, Aligned: s.aligns(request)}})
	default:
		sess, err = s.spawn(request)
	}
	if err != nil {
		return nil, err
	}

	r := sess.robot
	sess.owner, sess.host, sess.listen, sess.commands = c, c.host, world.ListenToSensors, commandRate{declared: rate}
	sess.shared, sess.launch, sess.presentation.since = request.SharedTopics, request.Launch, s.world.Time()
	if sess.muted, sess.gathering = 0, (gathering{}); request.GroundTruth {
		sess.listen |= world.ListenToTruth
	}
	c.sessions = append(c.sessions, sess)
	c.robots.Store(int64(len(c.sessions)))
	s.listenersChanged = true
	s.onJoined(c, rate, time.Duration(request.IdleAfter*float64(time.Second)))
	c.logRobot("robot joined", r, "resumed", resumed, "x", round(r.Pose.X), "y", round(r.Pose.Y))
	return &simproto.Joined{
		RobotId: r.ID, Name: r.Name, Model: r.Model().Proto(), Resumed: resumed,
		Time: s.world.Seconds(), Pose: poseProto(r.Pose), Odom: poseProto(r.Odom), HasLevels: s.world.Map().Levels != nil,
		StampOffset: sess.presentation.stampOffset(s.world), Recorded: s.recorder() != nil, Pace: s.follow(c, request),
	}, nil
}

// startsAnew tells a controller's new start from a reconnection, and from a restart of its container.
func (sess *session) startsAnew(host string, launch *simproto.Launch) bool {
	before, now := sess.launch.GetBootId(), launch.GetBootId()
	rebooted := before != "" && now != "" && before != now
	restarted := rebooted && sess.host == host && sess.launch.GetPlace() == launch.GetPlace()
	return launch.GetFirst() && !restarted
}

// moveToStart puts a parked robot where a request asks to start, if it asks.
func (s *Live) moveToStart(r *world.Robot, request *simproto.Join) (err error) {
	move := world.Move{Robot: r.ID, Nearby: request.OrNearby, Spawn: true}
	switch pose := request.Pose; {
	case pose != nil:
		move.Pose = geom.Pose{X: pose.X, Y: pose.Y, Theta: pose.Theta, Level: int(pose.Level)}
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
func (s *Live) aligns(request *simproto.Join) bool {
	return s.options.Lockstep && request.IdleAfter == 0
}

// resumable returns the parked robot that a request means, or nil if it means a new one.
func (s *Live) resumable(c *connection, request *simproto.Join) (*session, error) {
	fits := func(sess *session) bool { return request.Model == "" || request.Model == sess.robot.ModelName }
	if request.Name == "" {
		for _, sess := range s.parked {
			if !sess.named && sess.host == c.host && fits(sess) {
				return sess, nil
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
	case fits(s.sessions[r.ID]):
		return s.sessions[r.ID], nil
	}
	if _, err := s.world.Model(request.Model); err != nil {
		return nil, err
	}
	s.remove(r, "its name is now that of a robot of another model")
	return nil, nil
}

func (s *Live) spawn(request *simproto.Join) (*session, error) {
	add := world.AddRobot{
		Name: request.Name, Model: request.Model, Spawn: request.Spawn, Nearby: request.OrNearby,
		PreferredID: request.PreferredId, Aligned: s.aligns(request),
	}
	if pose := request.Pose; pose != nil {
		add.Pose = &geom.Pose{X: pose.X, Y: pose.Y, Theta: pose.Theta, Level: int(pose.Level)}
	}
	r, err := s.world.AddRobot(add)
	if err != nil {
		return nil, err
	}
	sess := s.sessions[r.ID]
	// One that brings an automatic name from an earlier run still belongs to its host.
	sess.named = request.Name != "" && request.Name != "robot_"+strconv.Itoa(int(request.PreferredId))
	return sess, nil
}

// disconnected parks the robots that a controller could ask for again, and removes the rest.
func (s *Live) disconnected(c *connection, sessions []*session) {
	for _, sess := range sessions {
		sess.owner = nil
		s.endPresentation(sess)
		if !sess.named && sess.host == "" {
			s.remove(sess.robot, "its connection ended")
			continue
		}
		s.park(sess, time.Now().Add(s.options.ParkFor))
	}
	if len(sessions) > 0 {
		slog.Info("connection ended", "robot", sessions[0].robot.Name, "robots", len(sessions), "reason", c.closeReason())
	}
}

// Park makes a robot that was just added wait for a controller, with no time limit. It must be called within Do.
func (s *Live) Park(r *world.Robot) { s.park(s.sessions[r.ID], time.Time{}) }

func (s *Live) park(sess *session, until time.Time) {
	sess.expires, sess.commands = until, commandRate{}
	s.parked = append(s.parked, sess)
	_ = s.world.Apply(world.Input{Park: &world.Park{Robot: sess.robot.ID, Parked: true}}) // the robot exists
}

func (s *Live) expireParked(now time.Time) {
	// All leave the list at once, since each removal searches what is left of it.
	var expired []*session
	s.parked = slices.DeleteFunc(s.parked, func(sess *session) bool {
		due := !sess.expires.IsZero() && now.After(sess.expires)
		if due {
			expired = append(expired, sess)
		}
		return due
	})
	for _, sess := range slices.Backward(expired) {
		slog.Info("parked robot left", "robot", sess.robot.Name)
		s.remove(sess.robot, "nobody resumed it")
	}
}

func (s *Live) remove(r *world.Robot, reason string) {
	_ = s.world.Apply(world.Input{RemoveRobot: &world.RemoveRobot{Robot: r.ID, Reason: reason}}) // the robot exists
}

// disown takes a robot away from its connection.
func (c *connection) disown(sess *session) {
	sess.owner = nil
	c.sessions = slices.DeleteFunc(c.sessions, func(other *session) bool { return other == sess })
	c.robots.Store(int64(len(c.sessions)))
}

func poseProto(p geom.Pose) *simproto.Pose {
	return &simproto.Pose{X: p.X, Y: p.Y, Theta: p.Theta, Level: int32(p.Level)}
}
