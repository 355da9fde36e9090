package client

import (
	"context"
	"fmt"

	"google.golang.org/protobuf/proto"

	simproto "paddock/proto"
)

// joinWindow is how many joins JoinMany has under way at once. Their replies stay
// far below what the core queues for a connection.
const joinWindow = 256

// Join adds a robot, or resumes a parked one. A nil request takes every default.
// Like each request it waits for its reply, and keeps what arrives meanwhile for Next.
func (c *Conn) Join(ctx context.Context, request *simproto.Join) (*simproto.Joined, error) {
	reply, err := c.request(ctx, joinMessage(request))
	return reply.GetJoined(), err
}

// JoinMany adds count robots like request. If that has a name, they are called
// name_1, name_2 and so on. On an error it also returns the robots that did join.
func (c *Conn) JoinMany(ctx context.Context, count int, request *simproto.Join) ([]*simproto.Joined, error) {
	var robots []*simproto.Joined
	var refusal error
	for len(robots) < count && refusal == nil {
		first, window := c.requestID+1, min(count-len(robots), joinWindow)
		for i := range window {
			one := proto.CloneOf(request)
			if one.GetName() != "" {
				one.Name = fmt.Sprintf("%s_%d", one.Name, len(robots)+i+1)
			}
			if err := c.send(joinMessage(one)); err != nil {
				return robots, err
			}
		}
		for id := first; id <= c.requestID; id++ {
			reply, err := c.reply(ctx, id)
			switch {
			case err == nil:
				robots = append(robots, reply.GetJoined())
			case reply == nil:
				return robots, err
			case refusal == nil:
				refusal = err
			}
		}
	}
	return robots, refusal
}

// Leave removes one of the connection's robots from the world at once. Id 0 means its only one.
func (c *Conn) Leave(ctx context.Context, robotID int32) error {
	_, err := c.request(ctx, &simproto.ClientMessage{Body: &simproto.ClientMessage_Leave{Leave: &simproto.Leave{RobotId: robotID}}})
	return err
}

// Observe makes Next deliver the whole world's state, as Roster and Fleet messages.
// It replaces any earlier request, and a Rate of 0 ends them.
func (c *Conn) Observe(ctx context.Context, request *simproto.Observe) error {
	_, err := c.request(ctx, &simproto.ClientMessage{Body: &simproto.ClientMessage_Observe{Observe: request}})
	return err
}

func joinMessage(request *simproto.Join) *simproto.ClientMessage {
	return &simproto.ClientMessage{Body: &simproto.ClientMessage_Join{Join: request}}
}

func (c *Conn) request(ctx context.Context, message *simproto.ClientMessage) (*simproto.ServerMessage, error) {
	if err := c.send(message); err != nil {
		return nil, err
	}
	return c.reply(ctx, message.RequestId)
}

func (c *Conn) send(message *simproto.ClientMessage) error {
	c.requestID++
	message.RequestId = c.requestID
	return c.write(message)
}

// reply waits for the answer to a request. A refusal comes with its message; a
// broken connection comes with none.
func (c *Conn) reply(ctx context.Context, requestID uint32) (*simproto.ServerMessage, error) {
	for {
		message, err := c.read(ctx)
		if err != nil {
			return nil, err
		}
		if message.RequestId == requestID {
			return message, refusalIn(message)
		}
		c.backlog = append(c.backlog, message)
	}
}

func refusalIn(message *simproto.ServerMessage) error {
	if refusal := message.GetError(); refusal != nil {
		return &Error{Code: refusal.Code, Message: refusal.Message, Missing: refusal.Missing}
	}
	return nil
}
