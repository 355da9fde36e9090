package client

import simproto "paddock/proto"

// Present tells the core how a robot is shown to ROS, for its recording. Like Drive it may be
// called from any goroutine, and a refusal comes through Next.
func (c *Conn) Present(presentation *simproto.Presentation) error {
	return c.write(&simproto.ClientMessage{Body: &simproto.ClientMessage_Presentation{Presentation: presentation}})
}
