package server

import (
	"errors"
	"slices"

	simproto "paddock/proto"
)

// twin is a robot that serves the same listeners on a topic as some others do. Together they
// are one radio with several antennas: of those that could pass a message on, only the one
// with the lowest key does. The core decides that, since only it knows who is in range, and
// it knows at once when a connection ends.
type twin struct {
	link   *link
	key    string
	others map[string]bool
	reach  float64 // metres; 0 means everywhere
}

// declareTwins replaces what a connection has said of a topic.
func (c *connection) declareTwins(sender *link, message *simproto.Broadcast) error {
	twins, err := simproto.ParseTwins(message.Data)
	if err != nil {
		return err
	}
	if len(c.links) > 1 || !slices.Contains(sender.shared, message.Topic) {
		return errors.New("only a connection's one robot can have twins, and only on a topic that its Join lists")
	}
	t := &twin{link: sender, key: twins.Own, others: map[string]bool{}, reach: message.Range}
	for _, key := range twins.Others {
		t.others[key] = true
	}
	if c.queue.twins == nil {
		c.queue.twins = map[string]*twin{}
	}
	for topic, old := range c.queue.twins {
		if old.link != sender {
			delete(c.queue.twins, topic) // of a robot that has left
		}
	}
	c.queue.twins[message.Topic] = t
	return nil
}

// twinSet holds the connected robots that have declared twins on one topic.
type twinSet map[*link]*twin

func (s *Server) twinsOn(topic string) (set twinSet) {
	for _, c := range s.connections {
		if t := c.queue.twins[topic]; t != nil && t.link.owner == c && slices.Contains(c.links, t.link) {
			if set == nil {
				set = twinSet{}
			}
			set[t.link] = t
		}
	}
	return set
}

// of returns a robot's twins. One of a pair may not have heard of the other yet.
func (set twinSet) of(l *link) (twins []*twin) {
	own := set[l]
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
func (set twinSet) defers(l *link, able func(*link) bool) bool {
	return slices.ContainsFunc(set.of(l), func(other *twin) bool { return other.key < set[l].key && able(other.link) })
}
