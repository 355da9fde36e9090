package stream

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	simproto "paddock/proto"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/sensor"
	"paddock/simcore/internal/sim/world"
)

func (s *Live) prepare(ctx context.Context, message *simproto.ClientMessage, files *uploads) (*simproto.ServerMessage, error) {
	switch body := message.Body.(type) {
	case *simproto.ClientMessage_Upload:
		return doneReply(), files.add(body.Upload)
	case *simproto.ClientMessage_Describe:
		model, err := s.describe(ctx, body.Describe, files)
		return &simproto.ServerMessage{Body: &simproto.ServerMessage_Model{Model: model}}, err
	case *simproto.ClientMessage_Join:
		s.world.Prepare(body.Join.GetModel())
	}
	return nil, nil
}

func (s *Live) handleControl(c *connection, message *simproto.ClientMessage) (*simproto.ServerMessage, error) {
	switch body := message.Body.(type) {
	case *simproto.ClientMessage_Commands:
		return nil, s.drive(c, body.Commands.GetCommands())
	case *simproto.ClientMessage_Broadcast:
		return nil, s.broadcast(c, body.Broadcast)
	case *simproto.ClientMessage_Presentation:
		return nil, s.present(c, body.Presentation)
	case *simproto.ClientMessage_Subscribe:
		return nil, s.subscribe(c, body.Subscribe)
	case *simproto.ClientMessage_Load:
		return nil, s.noteLoad(c, body.Load)
	case *simproto.ClientMessage_Join:
		joined, err := s.join(c, body.Join)
		return &simproto.ServerMessage{Body: &simproto.ServerMessage_Joined{Joined: joined}}, err
	case *simproto.ClientMessage_Leave:
		left, err := s.leave(c, body.Leave.RobotId)
		return &simproto.ServerMessage{Body: &simproto.ServerMessage_Left{Left: left}}, err
	case *simproto.ClientMessage_ResetRobots:
		return doneReply(), s.resetRobots(c)
	}
	return nil, errUnknownKind
}

// replied follows a Joined with the goal that the robot was given while it was parked.
func (s *Live) replied(reply *simproto.ServerMessage) {
	if joined := reply.GetJoined(); joined != nil {
		if r := s.world.Robot(joined.RobotId); r.Goal != nil {
			s.onEvent(world.Event{Kind: world.GoalGiven, Robot: r})
		}
	}
}

func (s *Live) leave(c *connection, id int32) (*simproto.Left, error) {
	sess, err := s.own(c, id)
	if err != nil {
		return nil, err
	}
	const reason = "its controller asked"
	c.logRobot("robot left", sess.robot)
	c.disown(sess)
	s.remove(sess.robot, reason)
	return &simproto.Left{RobotId: sess.robot.ID, Reason: reason}, nil
}

func (s *Live) subscribe(c *connection, request *simproto.Subscribe) error {
	sess, err := s.own(c, request.RobotId)
	if err != nil {
		return err
	}
	muted := sensor.Others
	for _, index := range request.Sensors {
		if int(index) >= len(sess.sensors) {
			return fmt.Errorf("there is no sensor %d: the model has %d", index, len(sess.sensors))
		}
		muted &^= sensor.Other(int(index))
	}
	sess.gathering = newGathering(request, sess.robot, s.world.Seconds())
	c.queue.signal() // for what has been gathered
	if sess.muted, sess.listen = muted, sess.listen&^world.ListenToOrientation; request.Orientation {
		sess.listen |= world.ListenToOrientation
	}
	s.listenersChanged = true
	return nil
}

func (s *Live) resetRobots(c *connection) error {
	reset := &world.Reset{Odometry: true}
	for _, sess := range c.sessions {
		reset.Robots = append(reset.Robots, sess.robot.ID)
	}
	if len(reset.Robots) == 0 {
		return errors.New("the connection has no robots to reset")
	}
	return s.world.Apply(world.Input{Reset: reset})
}

// find returns one of a connection's robots, or nil. Id 0 means its only one.
func (s *Live) find(c *connection, id int32) *session {
	if id == 0 && len(c.sessions) == 1 {
		return c.sessions[0]
	}
	if sess := s.sessions[id]; sess != nil && sess.owner == c {
		return sess
	}
	return nil
}

// own is find, with an error that says why there is no such robot.
func (s *Live) own(c *connection, id int32) (*session, error) {
	if sess := s.find(c, id); sess != nil {
		return sess, nil
	}
	if id == 0 {
		return nil, world.Refuse(errNotYours, "robot id 0 means the connection's only robot, but it has %d", len(c.sessions))
	}
	return nil, world.Refuse(errNotYours, "robot %d is not this connection's", id)
}

// drive applies a connection's commands, and returns the first refusal, if any.
func (s *Live) drive(c *connection, commands []*simproto.TwistCommand) (refusal error) {
	moves := false
	for _, command := range commands {
		sess, err := s.find(c, command.RobotId), refusal
		switch {
		case sess == nil && refusal == nil: // formatting thousands of refusals would hold up the tick
			_, err = s.own(c, command.RobotId)
		case sess != nil:
			twist := geom.Twist{Linear: float64(command.Linear), Lateral: float64(command.Lateral), Angular: float64(command.Angular)}
			err = s.world.Drive(sess.robot, twist)
			moves = moves || twist != (geom.Twist{})
		}
		if err != nil {
			s.traffic.refusedCommands.Add(1)
			refusal = cmp.Or(refusal, err)
			continue
		}
		sess.commands.count++
	}
	if moves {
		c.runAhead.until = s.world.Steps() + c.runAhead.ticks
	}
	s.answered(c)
	return refusal
}
