package server

import (
	"errors"
	"fmt"
	"net/http"
	"strings"

	"google.golang.org/protobuf/proto"

	"paddock/internal/buildinfo"
	simproto "paddock/proto"
	"paddock/simcore/internal/sim/world"
)

const (
	maxHostBytes = 255
	// maxExplanation cuts a refusal that would quote megabytes of its request back.
	maxExplanation = 4 << 10
)

// serveStream speaks the full protocol.
func (s *Server) serveStream(w http.ResponseWriter, r *http.Request) {
	c := &connection{}
	greeted, requests := false, newRequestGate()
	s.serveSocket(w, r, c, func() error { return nil }, func(frame []byte) int {
		if hasTooManyFields(frame) {
			c.close(closeTooBig, fmt.Sprintf("a message lists more than %d commands or other items", world.MaxRobots))
			return 0
		}
		message := &simproto.ClientMessage{}
		if proto.Unmarshal(frame, message) != nil {
			c.close(closeBadFrame, "a frame is no ClientMessage")
			return 0
		}
		if hello := message.GetHello(); greeted == (hello != nil) || hello != nil && hello.Version == 0 {
			c.close(closeBadFrame, fmt.Sprintf("the first message, and no other, must be a Hello with a version, such as %d", simproto.Version))
			return 0
		}
		if len(message.GetHello().GetHost()) > maxHostBytes {
			c.close(closeTooBig, fmt.Sprintf("a host name may have %d bytes", maxHostBytes))
			return 0
		}
		greeted = true
		if join := message.GetJoin(); join != nil && s.options.Timeline == nil {
			s.world.Prepare(join.Model)
		}
		if commands := message.GetCommands(); commands != nil {
			s.post(func() { s.answer(c, message) })
			return 1 + len(commands.Commands)
		}
		requests.submit(s, c, func() { s.answer(c, message) })
		return 1
	})
}

func (s *Server) answer(c *connection, message *simproto.ClientMessage) {
	if c.released {
		return
	}
	reply, err := s.handle(c, message)
	if err != nil {
		reply = &simproto.ServerMessage{Body: &simproto.ServerMessage_Error{Error: &simproto.Error{Code: errorCode(err), Message: explain(err)}}}
	}
	if reply == nil {
		return
	}
	reply.RequestId = message.RequestId
	c.send(reply)
	if joined := reply.GetJoined(); joined != nil {
		if r := s.world.Robot(joined.RobotId); r.Goal != nil { // given while it was parked
			s.onEvent(world.Event{Kind: world.GoalGiven, Robot: r})
		}
	}
}

// handle carries out a request, and returns its reply if it has one.
func (s *Server) handle(c *connection, message *simproto.ClientMessage) (*simproto.ServerMessage, error) {
	reply := &simproto.ServerMessage{Body: &simproto.ServerMessage_Done{Done: &simproto.Done{}}}
	switch body := message.Body.(type) {
	case *simproto.ClientMessage_Commands:
		return nil, s.drive(c, body.Commands.GetCommands())
	case *simproto.ClientMessage_Broadcast:
		return nil, s.broadcast(c, body.Broadcast)
	case *simproto.ClientMessage_Presentation:
		return nil, s.present(c, body.Presentation)
	case *simproto.ClientMessage_Hello:
		c.host = body.Hello.Host
		reply.Body = &simproto.ServerMessage_Welcome{Welcome: &simproto.Welcome{
			Version: min(body.Hello.Version, simproto.Version), RunId: s.runID, CoreVersion: buildinfo.Version,
			Tick: world.Tick.Seconds(), Time: s.world.Seconds(), Lockstep: s.options.Lockstep,
		}}
		return reply, nil
	case *simproto.ClientMessage_Join:
		if s.options.Timeline != nil {
			return nil, errReplay
		}
		joined, err := s.join(c, body.Join)
		reply.Body = &simproto.ServerMessage_Joined{Joined: joined}
		return reply, err
	case *simproto.ClientMessage_Leave:
		l, err := s.own(c, body.Leave.RobotId)
		if err != nil {
			return nil, err
		}
		const reason = "its controller asked"
		c.logRobot("robot left", l.robot)
		c.disown(l)
		s.remove(l.robot, reason)
		reply.Body = &simproto.ServerMessage_Left{Left: &simproto.Left{RobotId: l.robot.ID, Reason: reason}}
		return reply, nil
	case *simproto.ClientMessage_Observe:
		return reply, s.observe(c, body.Observe)
	case *simproto.ClientMessage_ResetRobots:
		return reply, s.resetRobots(c)
	}
	return nil, errors.New("the message is of no kind that this core knows")
}

func (s *Server) resetRobots(c *connection) error {
	reset := &world.Reset{Odometry: true}
	for _, l := range c.links {
		reset.Robots = append(reset.Robots, l.robot.ID)
	}
	if len(reset.Robots) == 0 {
		return errors.New("the connection has no robots to reset")
	}
	return s.world.Apply(world.Input{Reset: reset})
}

func explain(err error) string { return clip(err.Error(), maxExplanation) }

// clip cuts text to at most that many bytes of valid UTF-8.
func clip(text string, size int) string { return strings.ToValidUTF8(text[:min(len(text), size)], "") }

func errorCode(err error) simproto.Error_Code {
	switch {
	case errors.Is(err, world.ErrNameTaken):
		return simproto.Error_CODE_NAME_TAKEN
	case errors.Is(err, world.ErrBlocked):
		return simproto.Error_CODE_BLOCKED
	case errors.Is(err, errNotYours):
		return simproto.Error_CODE_NOT_YOUR_ROBOT
	case errors.Is(err, world.ErrLimit):
		return simproto.Error_CODE_LIMIT
	}
	return simproto.Error_CODE_BAD_REQUEST
}
