package bridge

import (
	"slices"
	"time"

	"paddock/internal/rosconv"
	simproto "paddock/proto"
	"paddock/proto/client"
	"paddock/rosbridge/internal/simtime"
)

// presenter tells the core the bridge's options and time offset, which its packets do not
// show, so that a bag exported from the recording is what the stack saw.
type presenter struct {
	robot      *rosconv.Robot
	timeline   *simtime.Timeline
	wallClock  bool
	topicNames map[string]string

	conn     *client.Conn
	recorded bool
	since    float64       // the core's time of the latest batch
	offset   time.Duration // as last told
}

func newPresenter(robot *rosconv.Robot, command rosconv.Topic, timeline *simtime.Timeline, config Config) *presenter {
	p := &presenter{robot: robot, timeline: timeline, wallClock: config.WallClock, topicNames: map[string]string{}}
	for _, topic := range slices.Concat(robot.Topics(), []rosconv.Topic{command, rosconv.GoalTopic}) {
		if topic.Name != "" {
			p.topicNames[topic.Name] = config.Names.Resolve(topic.Name)
		}
	}
	return p
}

// begin is called after each Join, before the first packet.
func (p *presenter) begin(conn *client.Conn, joined *simproto.Joined) {
	reconnected := p.conn != nil
	p.conn, p.recorded, p.since = conn, joined.Recorded, joined.Time
	conversion := p.robot.Conversion(p.timeline.Stamp(joined.Time))
	conversion.TopicNames = p.topicNames
	p.send(&simproto.Presentation{Conversion: conversion, Reconnected: reconnected})
}

// beforeBatch is called before the packets of a batch are stamped, with its time.
func (p *presenter) beforeBatch(seconds float64) {
	// The wall clock's offset may change at each tick, and only a recording has use for it.
	if p.timeline.Offset() != p.offset && (p.recorded || !p.wallClock) {
		p.send(&simproto.Presentation{})
	}
	p.since = seconds
}

// predicted records that the bridge extrapolated a transform to the latest batch's time.
func (p *presenter) predicted() {
	if p.recorded {
		p.send(&simproto.Presentation{PredictedTransform: true})
	}
}

func (p *presenter) send(presentation *simproto.Presentation) {
	p.offset = p.timeline.Offset()
	presentation.Since, presentation.StampOffset, presentation.WallClock = p.since, int64(p.offset), p.wallClock
	if err := p.conn.Present(presentation); err != nil {
		p.conn.Close() // so that its reader notices too
	}
}
