// Package record writes and reads recordings of fleets and matches: MCAP files that
// hold all that a run began with, every input, and the results.
// docs/recording.md describes the format.
package record

import (
	"crypto/sha256"
	"encoding/binary"
	"hash"
	"time"

	"paddock/simcore/internal/contest/picture"
	"paddock/simcore/internal/format/mcap"
	"paddock/simcore/internal/sim/world"
)

// formatVersion rises only when an older release would misread a file. Topics and JSON
// fields may be added without that.
const formatVersion = "1"

// The names of the metadata record and of the attachments. Of several looks the last counts.
const (
	metadataName = "paddock"
	mapName      = "map"
	lookName     = "look"
)

// FleetKind is the kind of a recording that holds a fleet, not a contest.
const FleetKind = "fleet"

// topic is a kind of message. Its value is the id of its channel in the files that we write.
type topic uint16

const (
	openingTopic topic = iota + 1
	inputTopic
	commandsTopic
	turnTopic
	keyframeTopic
	rosterTopic
	posesTopic
	pictureTopic
	markTopic
	tickTopic
	sealTopic
	presentationTopic
)

const binaryEncoding = "paddock"

var channels = [...]mcap.Channel{
	openingTopic:  {Topic: "/opening", Encoding: "json"},
	inputTopic:    {Topic: "/input", Encoding: "json"},
	commandsTopic: {Topic: "/commands", Encoding: binaryEncoding},
	turnTopic:     {Topic: "/turn", Encoding: binaryEncoding},
	keyframeTopic: {Topic: "/keyframe", Encoding: "json"},
	rosterTopic:   {Topic: "/roster", Encoding: "json"},
	posesTopic:    {Topic: "/poses", Encoding: binaryEncoding},
	pictureTopic:  {Topic: "/picture", Encoding: binaryEncoding},
	markTopic:     {Topic: "/mark", Encoding: "json"},
	tickTopic:     {Topic: "/tick", Encoding: binaryEncoding},
	sealTopic:     {Topic: "/seal", Encoding: binaryEncoding},

	presentationTopic: {Topic: "/presentation", Encoding: "json"},
}

// Opening starts a fleet's run, or one match of a series.
type Opening struct {
	Kind   string `json:"kind"` // FleetKind, or a contest's name
	Engine int    `json:"engine"`

	World *world.Setup `json:"world,omitempty"`

	Setup []byte         `json:"setup,omitempty"` // in the contest's own encoding
	Field *picture.Field `json:"field,omitempty"`
}

// Mark is a bookmark on the timeline.
type Mark struct {
	At   time.Duration `json:"-"`
	Kind string        `json:"kind"` // "collision" or "call"
	Text string        `json:"text"`
}

// Tick ends a step, and holds the hash of the state after it.
type Tick struct {
	// Number counts the ticks simulated in the whole file. It stays the same if the step
	// only opens a run, or shows how one ended.
	Number int64
	// Clock is the time in the world or match, which may start again.
	Clock time.Duration
	Hash  uint64
}

const tickBytes = 24

var littleEndian = binary.LittleEndian

func (t Tick) append(b []byte) []byte {
	return littleEndian.AppendUint64(littleEndian.AppendUint64(littleEndian.AppendUint64(b, uint64(t.Number)), uint64(t.Clock)), t.Hash)
}

func decodeTick(b []byte) Tick {
	return Tick{int64(littleEndian.Uint64(b)), time.Duration(littleEndian.Uint64(b[8:])), littleEndian.Uint64(b[16:])}
}

// sealer keeps a running SHA-256 of a file's content. Recomputing a run shows most changes to it; the
// seals show the rest, such as a wall that no robot touched.
type sealer struct {
	sum     hash.Hash
	scratch []byte
}

func newSealer() *sealer { return &sealer{sum: sha256.New()} }

func (s *sealer) add(name string, at time.Duration, data []byte) {
	s.scratch = append(append(s.scratch[:0], name...), 0)
	s.scratch = littleEndian.AppendUint64(littleEndian.AppendUint64(s.scratch, uint64(at)), uint64(len(data)))
	s.sum.Write(s.scratch)
	s.sum.Write(data)
}

// seal returns the message with the digest of everything so far. The last says that nothing follows.
func (s *sealer) seal(last bool) []byte {
	flag := []byte{0}
	if last {
		flag[0] = 1
	}
	s.sum.Write(flag)
	return s.sum.Sum(flag)
}
