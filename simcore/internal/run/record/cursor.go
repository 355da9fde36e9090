package record

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"paddock/simcore/internal/format/mcap"
	"paddock/simcore/internal/sim/world"
)

// maxTime keeps sums of times within a time.Duration. It is 36 years.
const maxTime = 1 << 60

// messageBytes is about what a step spends on a message beside its data, while its lists grow.
const messageBytes = 128

// Step is the messages up to and including a tick's. Those of its fields that the step
// has no message for are nil.
type Step struct {
	At time.Duration // on the timeline, which starts at 0 and never turns back
	// Tick is nil if the step has only Changes so far: the file ends, or there were very many.
	Tick *Tick

	// What went in.
	Opening []byte // JSON of an Opening
	Changes []Change
	Turn    []byte // a contest's input

	// What came out.
	Keyframe []byte // JSON of a world.Snapshot
	Roster   []byte // JSON of a world.Roster
	Poses    []byte // for DecodePoses
	Picture  []byte // for DecodePicture
	Marks    [][]byte

	// Presentations are for DecodePresentation. They are no part of the world.
	Presentations [][]byte
}

// Change is one message with an input or with commands.
type Change struct{ input, commands []byte }

// Count returns how many inputs or commands it holds.
func (c Change) Count() int { return max(1, len(c.commands)/commandBytes) }

// Apply does to w what was done to the world that was recorded.
func (c Change) Apply(w *world.World) error {
	for encoded := range slices.Chunk(c.commands, commandBytes) {
		command := decodeCommand(encoded)
		r := w.Robot(command.Robot)
		if r == nil {
			return fmt.Errorf("a command is for robot %d, which is not there", command.Robot)
		}
		if err := w.Drive(r, command.Twist); err != nil {
			return err
		}
	}
	if c.input == nil {
		return nil
	}
	input, err := DecodeJSON[world.Input](c.input)
	if err != nil {
		return err
	}
	return w.Apply(input)
}

var topicsByName = func() map[string]topic {
	topics := map[string]topic{}
	for i, channel := range channels[1:] {
		topics[channel.Topic] = topic(i + 1)
	}
	return topics
}()

// cursor groups a file's messages into steps.
type cursor struct {
	in *mcap.Reader
	// onRecord, if set, is called with every record before it is grouped.
	onRecord func(mcap.Record) error
}

// next returns the next step, or what mcap.Reader.Next ended with.
func (c cursor) next() (*Step, error) {
	step, size := &Step{}, 0
	for step.Tick == nil {
		// Commands pile up without end while time is paused.
		if size >= mcap.ChunkBytes && step.onlyChanges() {
			break
		}
		record, err := c.in.Next()
		if err == nil && c.onRecord != nil {
			err = c.onRecord(record)
		}
		if err != nil && step.onlyChanges() && (errors.Is(err, io.EOF) || errors.Is(err, mcap.ErrCut)) {
			break // the next call returns the error
		}
		if err != nil {
			return nil, err
		}
		if message, ok := record.(*mcap.Message); ok {
			size += len(message.Data) + messageBytes
			if size > mcap.MaxRecord {
				return nil, fmt.Errorf("%w: a step is past the limit of %d bytes", mcap.ErrDamaged, mcap.MaxRecord)
			}
			if !step.add(message) {
				return nil, fmt.Errorf("%w: a message on %.40q has an impossible size or time", mcap.ErrDamaged, message.Topic)
			}
		}
	}
	return step, nil
}

func (s *Step) onlyChanges() bool {
	return len(s.Changes)+len(s.Presentations) > 0 && s.Opening == nil && s.Keyframe == nil && s.Roster == nil && s.Poses == nil && s.Marks == nil
}

// add reports whether the message is well formed.
func (s *Step) add(message *mcap.Message) bool {
	topic := topicsByName[message.Topic]
	if topic == 0 || topic == sealTopic {
		return true
	}
	s.At = time.Duration(message.Time)
	data := append([]byte{}, message.Data...)
	switch topic {
	case openingTopic:
		s.Opening = data
	case inputTopic:
		s.Changes = append(s.Changes, Change{input: data})
	case commandsTopic:
		s.Changes = append(s.Changes, Change{commands: data})
		return len(data)%commandBytes == 0
	case turnTopic:
		s.Turn = data
	case keyframeTopic:
		s.Keyframe = data
	case rosterTopic:
		s.Roster = data
	case posesTopic:
		s.Poses = data
	case pictureTopic:
		s.Picture = data
	case markTopic:
		s.Marks = append(s.Marks, data)
	case presentationTopic:
		s.Presentations = append(s.Presentations, data)
	case tickTopic:
		if len(data) != tickBytes {
			return false
		}
		s.Tick = new(decodeTick(data))
		return message.Time < maxTime && s.Tick.Clock >= 0 && s.Tick.Clock < maxTime
	}
	return true
}

// sealChecker verifies a file's seals as it is read.
type sealChecker struct {
	sealer   *sealer
	unsealed bool // something came after the latest seal
	last     bool // the latest seal says that nothing follows
}

// check reports whether the record agrees with those before it.
func (c *sealChecker) check(record mcap.Record) bool {
	switch r := record.(type) {
	case *mcap.Metadata:
		if r.Name != metadataName {
			return true
		}
		c.sealer.add(r.Name, 0, []byte(r.Pairs["release"]))
	case *mcap.Attachment:
		if r.Name != mapName && r.Name != lookName {
			return true
		}
		c.sealer.add(r.Name, 0, r.Data)
	case *mcap.Message:
		if topicsByName[r.Topic] == sealTopic {
			c.unsealed, c.last = false, bytes.HasPrefix(r.Data, []byte{1})
			return bytes.Equal(r.Data, c.sealer.seal(c.last))
		}
		c.sealer.add(r.Topic, time.Duration(r.Time), r.Data)
	}
	c.unsealed = true
	return true
}
