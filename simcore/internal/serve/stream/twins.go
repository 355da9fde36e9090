package stream

import (
	"errors"
	"slices"

	simproto "paddock/proto"
)

// twin is a robot that serves the same listeners on a topic as some others do, as when two
// bridges share a ROS graph. To avoid duplicates, of those that could send or receive a message
// only the one with the lowest key does. The core decides that, since only it knows who is
// in range, and it knows at once when a connection ends.
type twin struct {
	session    *session
	key        string
	others     map[string]bool
	rangeLimit float64 // metres; 0 means everywhere
}

// declareTwins replaces what a connection has said of a topic.
func (c *connection) declareTwins(sender *session, message *simproto.Broadcast) error {
	twins, err := simproto.ParseTwins(message.Data)
	if err != nil {
		return err
	}
	if len(c.sessions) > 1 || !slices.Contains(sender.shared, message.Topic) {
		return errors.New("only a connection's one robot can have twins, and only on a topic that its Join lists")
	}
	t := &twin{session: sender, key: twins.Own, others: map[string]bool{}, rangeLimit: message.Range}
	for _, key := range twins.Others {
		t.others[key] = true
	}
	if c.twins == nil {
		c.twins = map[string]*twin{}
	}
	for topic, old := range c.twins {
		if old.session != sender {
			delete(c.twins, topic) // of a robot that has left
		}
	}
	c.twins[message.Topic] = t
	return nil
}

// twinSet holds the connected robots that have declared twins on one topic.
type twinSet map[*session]*twin

func (s *Live) twinsOn(topic string) (set twinSet) {
	for _, c := range s.connections {
		if t := c.twins[topic]; t != nil && t.session.owner == c && slices.Contains(c.sessions, t.session) {
			if set == nil {
				set = twinSet{}
			}
			set[t.session] = t
		}
	}
	return set
}

// of returns a robot's twins. One of a pair may not have heard of the other yet.
func (set twinSet) of(sess *session) (twins []*twin) {
	own := set[sess]
	if own == nil {
		return nil
	}
	for _, other := range set {
		if other != own && (own.others[other.key] || other.others[own.key]) {
			twins = append(twins, other)
		}
	}
	return twins
}

// defers reports whether a twin with a lower key is able to do the robot's part.
func (set twinSet) defers(sess *session, able func(*session) bool) bool {
	return slices.ContainsFunc(set.of(sess), func(other *twin) bool { return other.key < set[sess].key && able(other.session) })
}
