package stream

import (
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"strconv"

	"google.golang.org/protobuf/proto"

	simproto "paddock/proto"
)

// ServeBare speaks the bare protocol: one robot, SensorPackets out and TwistCommands in.
// A robot that cannot be had is refused in the handshake, with the reason.
func (s *Live) ServeBare(w http.ResponseWriter, r *http.Request) {
	request, err := joinFromQuery(r.URL.Query())
	if err != nil {
		Refuse(w, err)
		return
	}
	s.world.Prepare(request.Model)
	c := &connection{bare: true}
	admit := func() error {
		_, err := s.join(c, request)
		return err
	}
	warned := false // belongs to the world's goroutine
	s.serveSocket(w, r, c, admit, func(frame []byte) int {
		command := &simproto.TwistCommand{}
		if proto.Unmarshal(frame, command) != nil {
			c.close(closeBadFrame, "a frame is no TwistCommand")
			return 0
		}
		s.postForTick(func() {
			// The protocol has no message for errors, so the log must do.
			if err := s.drive(c, []*simproto.TwistCommand{command}); err != nil && !warned && len(c.sessions) > 0 {
				slog.Warn("ignoring a command", "robot", c.sessions[0].robot.Name, "reason", err)
				warned = true
			}
		})
		return 1
	})
}

func joinFromQuery(query url.Values) (*simproto.Join, error) {
	request := &simproto.Join{Name: query.Get("name"), Model: query.Get("model"), Spawn: query.Get("spawn")}
	pose := &simproto.Pose{}
	for _, number := range []struct {
		key  string
		into *float64
	}{{"x", &pose.X}, {"y", &pose.Y}, {"theta", &pose.Theta}, {"rate", &request.ControlRate}} {
		if !query.Has(number.key) {
			continue
		}
		var err error
		if *number.into, err = strconv.ParseFloat(query.Get(number.key), 64); err != nil {
			return nil, fmt.Errorf("%s=%q in the address is no number", number.key, query.Get(number.key))
		}
	}
	switch {
	case query.Has("x") && query.Has("y"):
		request.Pose = pose
	case query.Has("x") || query.Has("y") || query.Has("theta"):
		return nil, fmt.Errorf("a pose in the address needs both x and y")
	}
	return request, nil
}
