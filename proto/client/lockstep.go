package client

import (
	"context"
	"errors"
	"slices"

	simproto "paddock/proto"
)

// Observations holds, by robot id, the newest reading of each sensor that fired during
// a step. MoreLidars and Readings are in no particular order: tell them apart by Index and
// Sensor. Collision is set if there was contact in any of the step's ticks.
type Observations map[int32]*simproto.SensorPacket

// Step sends commands, lets a core started with --lockstep run for one control
// period, and returns what the connection's robots sensed meanwhile. If the core refuses a
// command, the others still count, and Step returns both the observations and an [Error].
// It fails if the core is not in lockstep, or the connection has no robots left.
func (c *Conn) Step(ctx context.Context, commands ...*simproto.TwistCommand) (Observations, error) {
	if !c.welcome.GetLockstep() {
		return nil, errors.New("the core does not wait for steps: start it with --lockstep")
	}
	if err := c.Drive(commands...); err != nil {
		return nil, err
	}
	observations := Observations{}
	var refusal error
	for c.events = nil; c.robots > 0; {
		message, err := c.Next(ctx)
		if err != nil {
			return nil, err
		}
		batch := message.GetBatch()
		if batch == nil {
			c.events, refusal = append(c.events, message), errors.Join(refusal, refusalIn(message))
		}
		for _, packet := range batch.GetPackets() {
			observations.add(packet)
		}
		if batch.GetAwaiting() {
			return observations, refusal
		}
	}
	return nil, errors.New("the connection has no robots to step")
}

// Events returns the messages other than packets that came during the latest Step or
// Reset, such as Goal, Moved and Left.
func (c *Conn) Events() []*simproto.ServerMessage { return c.events }

// Reset puts the connection's robots back at their spawn poses, and takes one Step
// at rest for the first observations. Time does not turn back.
func (c *Conn) Reset(ctx context.Context) (Observations, error) {
	reset := &simproto.ClientMessage_ResetRobots{ResetRobots: &simproto.ResetRobots{}}
	if _, err := c.request(ctx, &simproto.ClientMessage{Body: reset}); err != nil {
		return nil, err
	}
	return c.Step(ctx)
}

// add fills the gaps in a newer packet from the one before.
func (o Observations) add(packet *simproto.SensorPacket) {
	older := o[packet.RobotId]
	o[packet.RobotId] = packet
	if older == nil {
		return
	}
	packet.Collision = packet.Collision || older.Collision
	if packet.Odom == nil {
		packet.Odom, packet.GroundTruth = older.Odom, older.GroundTruth
	}
	if packet.Imu == nil {
		packet.Imu = older.Imu
	}
	if packet.Lidar == nil {
		packet.Lidar = older.Lidar
	}
	packet.MoreLidars = mergeNewest(packet.MoreLidars, older.MoreLidars, (*simproto.LidarData).GetIndex)
	packet.Readings = mergeNewest(packet.Readings, older.Readings, (*simproto.Reading).GetSensor)
}

// mergeNewest appends to newer each element of older whose index newer lacks.
func mergeNewest[T any](newer, older []T, index func(T) uint32) []T {
	for _, old := range older {
		if !slices.ContainsFunc(newer, func(n T) bool { return index(n) == index(old) }) {
			newer = append(newer, old)
		}
	}
	return newer
}
