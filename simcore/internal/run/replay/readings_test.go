package replay_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"hash"
	"io"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"paddock/simcore/internal/format/mcap"
	"paddock/simcore/internal/run/bag"
	"paddock/simcore/internal/run/record"
	"paddock/simcore/internal/run/replay"
	"paddock/simcore/internal/sim/world"
)

// fleets names each fleet recording in testdata, and the robot that is also exported alone.
var fleets = map[string]string{
	"fleet-v1": "pusher", "slope-v1": "crosser", "grid-v1": "north", "lidar3d-v1": "tilted", "cars-v1": "driven",
	"doors-v1": "south", "goals-v1": "walled", "patrol-v1": "busy", "faults-v1": "blind", "flawed-v1": "clashing",
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// digests holds a running SHA-256 for each named stream of messages.
type digests map[string]*digest

type digest struct {
	hash.Hash
	count int
}

func (d digests) add(stream string, at uint64, message []byte) {
	if d[stream] == nil {
		d[stream] = &digest{Hash: sha256.New()}
	}
	d[stream].Write(binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(nil, at), uint64(len(message))))
	d[stream].Write(message)
	d[stream].count++
}

func (d *digest) String() string { return fmt.Sprintf("%d %x", d.count, d.Sum(nil)[:8]) }

// check compares the streams with the lines "STREAM COUNT DIGEST" of a file in testdata. Streams
// that the file does not list are new, and allowed. A missing file's text is printed, never written.
func (d digests) check(t *testing.T, name string) {
	t.Helper()
	pinned, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil || len(pinned) == 0 {
		for _, stream := range slices.Sorted(maps.Keys(d)) {
			t.Log(name, stream, d[stream])
		}
		t.Fatalf("%s has no digests: %v", name, err)
	}
	for line := range strings.Lines(string(pinned)) {
		stream, want, _ := strings.Cut(strings.TrimSpace(line), " ")
		if got := d[stream]; got == nil {
			t.Errorf("%s is gone", stream)
		} else if got.String() != want {
			t.Errorf("%s: count and digest are %v, but were %s when it was recorded", stream, got, want)
		}
	}
}

func openRecording(t *testing.T, name string) *record.Recording {
	t.Helper()
	file, err := os.ReadFile(filepath.Join("testdata", name+".mcap"))
	must(t, err)
	recording, err := record.Read(bytes.NewReader(file), int64(len(file)))
	must(t, err)
	return recording
}

func openPlayer(t *testing.T, name string) *replay.Fleet {
	t.Helper()
	player, err := replay.OpenFleet(openRecording(t, name))
	must(t, err)
	t.Cleanup(player.Close)
	must(t, player.Inexact())
	return player
}

func noProgress(time.Duration) error { return nil }

func TestVersion1FleetsVerify(t *testing.T) {
	for name := range fleets {
		t.Run(name, func(t *testing.T) { must(t, replay.Verify(openRecording(t, name), nil, noProgress)) })
	}
}

// A recording holds no readings, so only this test notices a change to those that old ones give.
func TestVersion1FleetsGiveTheSamePackets(t *testing.T) {
	for name := range fleets {
		t.Run(name, func(t *testing.T) {
			player, packets := openPlayer(t, name), digests{}
			for !player.Ended() {
				for _, r := range player.World().Robots() {
					r.Listen = world.ListenToSensors | world.ListenToTruth
				}
				must(t, player.Step())
				for _, r := range player.World().Robots() {
					if len(r.Packet) > 0 {
						packets.add(r.Name, uint64(player.Position()), r.Packet)
					}
				}
			}
			packets.check(t, name+".packets")
		})
	}
}

func TestVersion1FleetsExportTheSameMessages(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("the digests are of amd64: the conversion to ROS messages may round differently elsewhere")
	}
	for name, robot := range fleets {
		t.Run(name, func(t *testing.T) {
			topics := digests{}
			topics.addBag(t, "all:", name, nil)
			topics.addBag(t, robot+":", name, []string{robot})
			topics.check(t, name+".topics")
		})
	}
}

// addBag exports a recording, and adds each message to the stream of its topic.
func (d digests) addBag(t *testing.T, prefix, name string, robots []string) {
	t.Helper()
	var file bytes.Buffer
	_, err := bag.Export(openPlayer(t, name), &file, bag.Options{Robots: robots, To: time.Hour, Progress: noProgress})
	must(t, err)
	reader, err := mcap.NewReader(bytes.NewReader(file.Bytes()), int64(file.Len()))
	must(t, err)
	for next, err := reader.Next(); !errors.Is(err, io.EOF); next, err = reader.Next() {
		must(t, err)
		if m, ok := next.(*mcap.Message); ok {
			d.add(prefix+m.Topic, m.Time, m.Data)
		}
	}
}
