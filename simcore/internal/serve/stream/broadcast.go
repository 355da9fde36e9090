package stream

import (
	"fmt"
	"slices"

	"google.golang.org/protobuf/proto"

	simproto "paddock/proto"
	"paddock/simcore/internal/sim/world"
)

const (
	maxTopicBytes = 255
	// A connection that has this much of others' broadcasts unread gets no more. It is far
	// below maxKeptBytes, so that one robot's broadcasts cannot get another's connection closed.
	maxHeardMessages = 1024
	maxHeardBytes    = 4 << 20
)

// broadcastLoad is what a queue holds of broadcasts.
type broadcastLoad struct{ messages, bytes int }

func checkTopics(topics ...string) error {
	if len(topics) > simproto.MaxSharedTopics {
		return world.Refuse(world.ErrLimit, "%d shared topics are over the limit of %d", len(topics), simproto.MaxSharedTopics)
	}
	for _, topic := range topics {
		if topic == "" || len(topic) > maxTopicBytes {
			return fmt.Errorf("a shared topic's name has %d bytes, but must have from 1 to %d", len(topic), maxTopicBytes)
		}
	}
	return nil
}

// broadcast passes a robot's message on to the robots that hear it.
func (s *Live) broadcast(from *connection, message *simproto.Broadcast) error {
	sender, err := s.own(from, message.RobotId)
	if err != nil {
		return err
	}
	if err := checkBroadcast(message); err != nil {
		return err
	}
	if message.Encoding == simproto.TwinsEncoding {
		return from.declareTwins(sender, message)
	}
	twins := s.twinsOn(message.Topic)
	if twins.defers(sender, func(*session) bool { return true }) {
		return nil // its twin sends the same message
	}
	senders := append(twins.of(sender), &twin{session: sender, rangeLimit: message.Range})
	hears := func(sess *session) bool { return sess.hears(message.Topic, senders) }
	message.RobotId = sender.robot.ID
	s.traffic.broadcasts.Add(1)

	common, err := heardFrame(message, nil) // one copy serves all connections of one robot
	if err != nil {
		return err
	}
	var hearers []int32
	for _, c := range s.connections {
		hearers = hearers[:0]
		for _, sess := range c.sessions {
			if hears(sess) && !twins.defers(sess, hears) {
				hearers = append(hearers, sess.robot.ID)
			}
		}
		if len(hearers) == 0 {
			continue
		}
		if !c.queue.hasRoomForBroadcast() {
			s.traffic.droppedBroadcasts.Add(1)
			continue
		}
		frame := common
		if len(c.sessions) > 1 {
			if frame, err = heardFrame(message, hearers); err != nil {
				return err
			}
		}
		c.queue.push(&entry{data: frame, message: true, heard: true})
	}
	return nil
}

func checkBroadcast(message *simproto.Broadcast) error {
	if size := proto.Size(message); size > simproto.MaxBroadcastBytes {
		return world.Refuse(world.ErrLimit, "a broadcast of %d bytes is over the limit of %d", size, simproto.MaxBroadcastBytes)
	}
	if !(message.Range >= 0) {
		return fmt.Errorf("a broadcast's range is %g, but must be a distance in metres, or 0 for no limit", message.Range)
	}
	return checkTopics(message.Topic)
}

// hears reports whether the robot is in range of a sender or its twins, and is none of them.
func (sess *session) hears(topic string, senders []*twin) (inRange bool) {
	if !slices.Contains(sess.shared, topic) {
		return false
	}
	for _, sender := range senders {
		if sender.session == sess {
			return false
		}
		inRange = inRange || sender.rangeLimit == 0 || sess.robot.Pose.Position().Sub(sender.session.robot.Pose.Position()).Len() <= sender.rangeLimit
	}
	return inRange
}

func heardFrame(message *simproto.Broadcast, hearers []int32) ([]byte, error) {
	return proto.Marshal(&simproto.ServerMessage{Body: &simproto.ServerMessage_Heard{Heard: &simproto.Heard{Broadcast: message, RobotIds: hearers}}})
}

func (q *queue) hasRoomForBroadcast() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.heard.messages < maxHeardMessages && q.heard.bytes < maxHeardBytes
}
