package simproto

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

const (
	// TwinsEncoding marks a Broadcast that is for the core itself: its data is Twins.
	TwinsEncoding = "paddock/twins"
	// MaxTwins is how many others one robot may name.
	MaxTwins = 256
	// MaxTwinKeyBytes is the longest key of a robot.
	MaxTwinKeyBytes = 64
)

// Twins says which robots serve the same listeners on a shared topic, as two bridges in one
// ROS graph do. Each robot goes by a key of its own choosing, which has no space in it.
type Twins struct {
	Own    string
	Others []string
}

// Broadcast returns the message that declares the twins of a topic. Reach is the range of
// the robot's own broadcasts, in metres.
func (t Twins) Broadcast(topic string, reach float64) *Broadcast {
	keys := strings.Join(slices.Concat([]string{t.Own}, t.Others), " ")
	return &Broadcast{Topic: topic, Range: reach, Encoding: TwinsEncoding, Data: []byte(keys)}
}

// ParseTwins reads the data of such a message.
func ParseTwins(data []byte) (Twins, error) {
	keys := strings.SplitN(string(data), " ", MaxTwins+2)
	if len(keys) > MaxTwins+1 {
		return Twins{}, fmt.Errorf("a robot may have up to %d twins", MaxTwins)
	}
	if slices.ContainsFunc(keys, func(key string) bool { return key == "" || len(key) > MaxTwinKeyBytes }) {
		return Twins{}, errors.New("twins are keys of 1 to 64 bytes, with one space between them")
	}
	return Twins{Own: keys[0], Others: keys[1:]}, nil
}
