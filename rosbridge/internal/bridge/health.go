package bridge

import (
	"fmt"
	"log/slog"
	"time"

	"paddock/internal/rosconv"
	"paddock/msgs"
	simproto "paddock/proto"
	"paddock/rosbridge/internal/ros"
	"paddock/rosbridge/internal/simtime"
)

// reportPolls is how many polls lie between reports.
const reportPolls = 4

// health publishes /diagnostics, and logs each peer that cannot match one of our topics.
type health struct {
	counters // kept up by the bridge

	node      ros.Node
	name      string
	frames    []msgs.KeyValue // by which the doctor judges the tf tree
	publisher ros.Publisher
	robot     *simproto.Joined
	online    bool
	outages   int
	polls     int
	reported  counters
	reportAt  time.Time
	logged    map[ros.Mismatch]bool
}

type counters struct {
	simulated     float64 // the core's time, in seconds
	droppedByCore uint64  // on this connection
	outOfDate     uint64
	commands      uint64
}

func newHealth(node ros.Node, names ros.Names, robot *rosconv.Robot) (*health, error) {
	odom, sensors := robot.Frames()
	frames := []msgs.KeyValue{{Key: "odom frame", Value: odom}}
	for _, frame := range sensors {
		frames = append(frames, msgs.KeyValue{Key: "sensor frame", Value: frame})
	}
	publisher, err := node.Advertise(names.Resolve("/diagnostics"), new(msgs.DiagnosticArray).Type(), ros.QoS{Depth: 5})
	return &health{node: node, name: names.Node, frames: frames, publisher: publisher}, err
}

func (h *health) connected(robot *simproto.Joined) {
	h.robot, h.online = robot, true
	h.simulated, h.droppedByCore = robot.Time, 0
	h.reported, h.reportAt = h.counters, time.Now()
}

func (h *health) disconnected() {
	h.online = false
	h.outages++
}

func (h *health) poll(timeline *simtime.Timeline, commands uint64) {
	h.commands = commands
	if h.polls == 0 { // the packets that piled up while the node started do not show that it is slow
		h.reported.droppedByCore, h.reported.outOfDate = h.droppedByCore, h.outOfDate
	}
	h.polls++
	if h.polls%reportPolls != 0 {
		return
	}
	mismatches := h.node.Mismatches()
	h.logNew(mismatches)
	if h.publisher.Matches().Current > 0 {
		h.publisher.Publish(&msgs.DiagnosticArray{
			Header: msgs.Header{Stamp: rosconv.Stamp(timeline.Unique())},
			Status: []msgs.DiagnosticStatus{h.status(mismatches)},
		})
	}
	h.reported, h.reportAt = h.counters, time.Now()
}

func (h *health) logNew(mismatches []ros.Mismatch) {
	current := map[ros.Mismatch]bool{}
	for _, m := range mismatches {
		current[m] = true
		if !h.logged[m] {
			slog.Warn("a peer cannot match a topic", "topic", m.Topic, "peer", m.Peer, "reason", m.Reason)
		}
	}
	h.logged = current
}

func (h *health) status(mismatches []ros.Mismatch) msgs.DiagnosticStatus {
	elapsed, commandRate := h.simulated-h.reported.simulated, 0.0
	if elapsed > 0 {
		commandRate = float64(h.commands-h.reported.commands) / elapsed
	}
	status := msgs.DiagnosticStatus{
		Name: h.name + ": core", HardwareID: h.robot.Name, Message: "connected",
		Values: []msgs.KeyValue{
			{Key: "robot id", Value: fmt.Sprint(h.robot.RobotId)},
			{Key: "model", Value: h.robot.Model.GetName()},
			{Key: "real-time factor", Value: fmt.Sprintf("%.2f", elapsed/time.Since(h.reportAt).Seconds())},
			{Key: "commands per simulated second", Value: fmt.Sprintf("%.1f", commandRate)},
			{Key: "packets dropped by the core", Value: fmt.Sprint(h.droppedByCore)},
			{Key: "packets dropped as out of date", Value: fmt.Sprint(h.outOfDate)},
			{Key: "connections lost", Value: fmt.Sprint(h.outages)},
		},
	}
	status.Values = append(status.Values, h.frames...)
	switch {
	case !h.online:
		status.Level, status.Message = msgs.DiagnosticStatusError, "waiting for the core"
	case h.droppedByCore > h.reported.droppedByCore || h.outOfDate > h.reported.outOfDate:
		status.Level, status.Message = msgs.DiagnosticStatusWarn, "falling behind, and dropping packets"
	case len(mismatches) > 0:
		status.Level, status.Message = msgs.DiagnosticStatusWarn, mismatches[0].Topic+": "+mismatches[0].Reason
	}
	return status
}
