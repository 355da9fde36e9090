package bag

import (
	"slices"
	"strings"
	"time"

	"paddock/internal/rosconv"
	"paddock/msgs"
	simproto "paddock/proto"
	"paddock/simcore/internal/run/record"
	"paddock/simcore/internal/sim/world"
)

// robot is one chosen robot's [rosconv.Sink].
type robot struct {
	exporter    *exporter
	namespace   string // empty, or ends in a slash
	model       string
	converter   *rosconv.Robot
	topics      []rosconv.Topic // the converter's, then cmd_vel and goal_pose, by their full names
	wanted      []bool
	described   bool
	goalPending bool

	// upcoming holds the Presentations of its bridges that are not applied yet.
	upcoming []record.Presentation
	// bridged says that it has a bridge at some time, and connected that it has one now.
	bridged, connected bool
	// conversion is that of the converter, or nil if that has the defaults.
	conversion *simproto.Conversion
}

// convertAs starts the robot's messages afresh, as a bridge makes them or with nil by default.
func (r *robot) convertAs(body *world.Robot, conversion *simproto.Conversion) {
	options := rosconv.Options{FramePrefix: r.namespace, FiniteMisses: conversion.GetFiniteMisses(), MapOrigin: conversion.GetMapOrigin()}
	if r.namespace == "" {
		options.FramePrefix = conversion.GetFramePrefix()
	} else if options.MapOrigin != nil {
		options.MapPrefix = r.namespace
	}
	r.model, r.conversion, r.described = body.ModelName, conversion, false
	model := body.Model().Proto()
	r.converter = rosconv.NewRobot(model, poseProto(body.Odom), options)
	r.topics, r.wanted = slices.Concat(r.converter.Topics(), []rosconv.Topic{rosconv.CommandTopic(model), rosconv.GoalTopic}), nil
	for i, topic := range r.topics {
		r.wanted = append(r.wanted, topic.Name != "" && r.exporter.offer(topic))
		switch name := conversion.GetTopicNames()[topic.Name]; {
		case name != "" && r.namespace == "":
			r.topics[i].Name = name
		case !strings.HasPrefix(topic.Name, "/"):
			r.topics[i].Name = "/" + r.namespace + topic.Name
		}
	}
}

// catchUp applies the Presentations that hold for the ticks after a position.
func (r *robot) catchUp(body *world.Robot, position time.Duration) {
	for len(r.upcoming) > 0 && r.upcoming[0].After <= position {
		p := r.upcoming[0]
		r.upcoming, r.connected = r.upcoming[1:], p.Told != nil
		if p.Told == nil {
			continue
		}
		r.exporter.stamps.follow(p, r.upcoming)
		if conversion := p.Told.Conversion; conversion != nil {
			described := r.described && p.Told.Reconnected
			r.convertAs(body, conversion)
			r.converter.Resume(conversion, r.exporter.stamps.lead+p.After)
			r.described, r.goalPending = described, true // the core tells each new owner of the goal
		}
	}
}

// prepare reports whether the robot's stack was sent the latest tick.
func (r *robot) prepare(body *world.Robot) bool {
	r.catchUp(body, r.exporter.player.Position()-world.Tick)
	if r.awaitsBridge(body) {
		return false
	}
	if r.conversion != nil && !r.connected { // a client that is no bridge has taken over
		r.convertAs(body, nil)
	}
	return true
}

// awaitsBridge reports whether the robot is waiting for a bridge.
func (r *robot) awaitsBridge(body *world.Robot) bool { return r.bridged && body.Parked }

// finishTick publishes what follows the readings of the latest tick.
func (r *robot) finishTick(body *world.Robot) {
	e := r.exporter
	for len(r.upcoming) > 0 && r.upcoming[0].After <= e.player.Position() && r.upcoming[0].Told.GetPredictedTransform() {
		r.upcoming = r.upcoming[1:]
		r.converter.TransformUpTo(e.stamp(), r)
	}
	goal := len(r.topics) - 1
	if r.goalPending && r.Wants(goal) {
		r.goalPending = false
		if body.Goal != nil {
			r.Publish(goal, r.converter.Goal(poseProto(body.Goal.Pose), e.stamp()))
		}
	}
}

func (r *robot) publishCommand(twist *msgs.Twist) { r.Publish(len(r.topics)-2, twist) }

func (r *robot) Wants(topic int) bool { return r.wanted[topic] && r.exporter.writing() }

func (r *robot) Publish(index int, m msgs.Message) {
	if r.Wants(index) {
		r.exporter.publish(r.topics[index], m)
	}
}
