package client

import simproto "paddock/proto"

// ReportLoad tells the core how well a controller that follows the pace keeps up. Like Drive it
// may be called from any goroutine, and a refusal comes through Next.
func (c *Conn) ReportLoad(load *simproto.Load) error {
	return c.write(&simproto.ClientMessage{Body: &simproto.ClientMessage_Load{Load: load}})
}
