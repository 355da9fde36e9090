package stream

import (
	"errors"
	"fmt"
	"net/http"
	"strings"

	"google.golang.org/protobuf/proto"

	"paddock/internal/buildinfo"
	simproto "paddock/proto"
	"paddock/simcore/internal/serve/httpd"
	"paddock/simcore/internal/sim/world"
)

const (
	maxHostBytes = 255
	// maxExplanation cuts a refusal that would quote megabytes of its request back.
	maxExplanation = 4 << 10
)

var errUnknownKind = errors.New("the message is of no kind that this core knows")

// ServeStream answers the handshake of the full protocol, and returns when the connection ends.
func (h *Hub) ServeStream(w http.ResponseWriter, r *http.Request) {
	c := &connection{}
	greeted, requests := false, newRequestGate()
	files := uploads{total: &h.uploaded}
	defer files.clear()
	h.serveSocket(w, r, c, func() error { return nil }, func(frame []byte) int {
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
		if commands := message.GetCommands(); commands != nil {
			h.postForTick(func() { h.answer(c, message, nil, nil) })
			return 1 + len(commands.Commands)
		}
		reply, refusal := h.control.prepare(r.Context(), message, &files)
		requests.submit(h, c, func() { h.answer(c, message, reply, refusal) })
		return 1
	})
}

// answer carries out a request, unless it has a reply or an error already.
func (h *Hub) answer(c *connection, message *simproto.ClientMessage, reply *simproto.ServerMessage, err error) {
	if c.released {
		return
	}
	if reply == nil && err == nil {
		reply, err = h.handle(c, message)
	}
	if err != nil {
		refusal := &simproto.Error{Code: errorCode(err), Message: explain(err), Missing: missingURIs(err)}
		reply = &simproto.ServerMessage{Body: &simproto.ServerMessage_Error{Error: refusal}}
	}
	if reply == nil {
		return
	}
	reply.RequestId = message.RequestId
	c.send(reply)
	h.control.replied(reply)
}

// handle carries out a request, and returns its reply if it has one.
func (h *Hub) handle(c *connection, message *simproto.ClientMessage) (*simproto.ServerMessage, error) {
	switch body := message.Body.(type) {
	case *simproto.ClientMessage_Hello:
		c.host = body.Hello.Host
		return &simproto.ServerMessage{Body: &simproto.ServerMessage_Welcome{Welcome: &simproto.Welcome{
			Version: min(body.Hello.Version, simproto.Version), RunId: h.runID, CoreVersion: buildinfo.Version,
			Tick: world.Tick.Seconds(), Time: h.world.Seconds(), Lockstep: h.lockstep,
		}}}, nil
	case *simproto.ClientMessage_Observe:
		return doneReply(), h.observe(c, body.Observe)
	}
	return h.control.handleControl(c, message)
}

func doneReply() *simproto.ServerMessage {
	return &simproto.ServerMessage{Body: &simproto.ServerMessage_Done{Done: &simproto.Done{}}}
}

func explain(err error) string { return clip(err.Error(), maxExplanation) }

// clip cuts text to at most that many bytes of valid UTF-8.
func clip(text string, size int) string { return strings.ToValidUTF8(text[:min(len(text), size)], "") }

func errorCode(err error) simproto.Error_Code {
	switch {
	case missingURIs(err) != nil:
		return simproto.Error_CODE_MISSING_FILES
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

// Refuse answers an HTTP request with an error from the world or from Do.
func Refuse(w http.ResponseWriter, err error) {
	status := http.StatusBadRequest
	switch {
	case errors.Is(err, world.ErrNotFound):
		status = http.StatusNotFound
	case errors.Is(err, world.ErrNameTaken), errors.Is(err, world.ErrBlocked), errors.Is(err, world.ErrLimit):
		status = http.StatusConflict
	case errors.Is(err, ErrStopped):
		status = http.StatusServiceUnavailable
	}
	httpd.Error(w, status, explain(err))
}
