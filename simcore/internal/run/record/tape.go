package record

import (
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"sync"
	"time"

	"paddock/internal/buildinfo"
	"paddock/simcore/internal/format/mcap"
)

const (
	// flushPeriod is the wall time between writes, and so about what a killed process loses.
	flushPeriod = 250 * time.Millisecond
	// maxBacklog is how many bytes may wait for a slow disk before the recording is given up.
	maxBacklog = 256 << 20
)

// The metadata's stoppedKey turns from "0" to "1" when a recording is given up. A full disk
// has no room for a last message, but lets a byte be changed.
const stoppedKey = "stopped"

var errTooSlow = fmt.Errorf("writing fell %d MB behind the run", maxBacklog>>20)

// tape takes messages from the simulation's goroutine without ever making it wait, and
// encodes, packs and writes them on a goroutine of its own.
type tape struct {
	name    string
	file    destination
	hurry   chan struct{}
	closing chan struct{}
	done    chan struct{}

	mu      sync.Mutex
	waiting batch
	failure error

	// These belong to the tape's goroutine.
	out    *mcap.Writer
	sealer *sealer
	latest time.Duration
	// published says that the file has its first chunk, and has replaced any older one.
	published bool
	// stoppedOffset is where the value of stoppedKey is in the file.
	stoppedOffset int64
}

// batch is messages that wait to be written.
type batch struct {
	entries []entry
	data    []byte // of the entries, end to end
	weight  int    // bytes of memory, roughly
}

type entry struct {
	topic topic
	at    time.Duration
	size  int
	// encode, if set, makes the data, for messages that are costly to encode.
	encode func() ([]byte, error)
}

const entryBytes = 32

// newTape starts a file, with the stored map if there is one.
func newTape(name string, file destination, terrain []byte) *tape {
	t := &tape{
		name: name, file: file, hurry: make(chan struct{}, 1), closing: make(chan struct{}), done: make(chan struct{}),
		out: mcap.NewWriter(file, "", libraryPrefix+buildinfo.Version), sealer: newSealer(),
	}
	t.out.AddMetadata(mcap.Metadata{Name: metadataName, Pairs: map[string]string{"format": formatVersion, "release": buildinfo.Version, stoppedKey: "0"}})
	t.stoppedOffset = t.out.Offset() - 1 // the keys are sorted, so its value ends the record
	t.sealer.add(metadataName, 0, []byte(buildinfo.Version))
	if terrain != nil {
		t.out.AddAttachment(mcap.Attachment{Name: mapName, MediaType: "application/octet-stream", Data: terrain})
		t.sealer.add(mapName, 0, terrain)
	}
	for _, channel := range channels[1:] {
		t.out.AddChannel(channel)
	}
	go t.run()
	return t
}

// put queues a copy of data.
func (t *tape) put(topic topic, at time.Duration, data []byte) {
	t.queue(entry{topic: topic, at: at, size: len(data)}, data, len(data))
}

// putLater queues a message that encode makes from about that many bytes, which nothing changes any more.
func (t *tape) putLater(topic topic, at time.Duration, weight int, encode func() ([]byte, error)) {
	t.queue(entry{topic: topic, at: at, encode: encode}, nil, weight)
}

// putJSON is putLater for a value's JSON.
func (t *tape) putJSON(topic topic, at time.Duration, weight int, value any) {
	t.putLater(topic, at, weight, func() ([]byte, error) { return encodeJSON(value) })
}

func (t *tape) queue(e entry, data []byte, weight int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	b := &t.waiting
	if t.failure != nil {
		return
	}
	// Commands that follow each other share a message.
	if last := len(b.entries) - 1; e.topic == commandsTopic && last >= 0 && b.entries[last].topic == e.topic && b.entries[last].size < mcap.ChunkBytes {
		b.entries[last].size += e.size
	} else {
		b.entries = append(b.entries, e)
	}
	b.data = append(b.data, data...)
	b.weight += weight + entryBytes
	if b.weight > maxBacklog { // noted here, since the tape's goroutine may be stuck in a write
		t.fail(errTooSlow, e.at)
	}
	if b.weight >= mcap.ChunkBytes {
		select {
		case t.hurry <- struct{}{}:
		default:
		}
	}
}

// stopped reports whether messages are of no use any more.
func (t *tape) stopped() bool { return t.err() != nil }

func (t *tape) err() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.failure
}

// fail notes and logs the first failure. The caller holds the mutex.
func (t *tape) fail(cause error, at time.Duration) {
	if t.failure != nil {
		return
	}
	if pathError, ok := errors.AsType[*fs.PathError](cause); ok {
		cause = pathError.Err
	}
	at = at.Round(10 * time.Millisecond) // a contest's tick may be 1/66 s
	remedy := "record to a disk with more room"
	switch {
	case errors.Is(cause, errTooSlow):
		remedy = "record to a faster disk, or lower --speed"
	case errors.Is(cause, errUnreadable):
		remedy = "give the things fewer corners and waypoints"
	}
	t.failure = fmt.Errorf("the recording %s ends early, at about %v: %w; %s", t.name, at, cause, remedy)
	slog.Error("the recording has stopped, and the run goes on. Next time "+remedy, "file", t.name, "cause", cause, "at", at)
}

func (t *tape) run() {
	defer close(t.done)
	// A file with no step in it is of no use, and must not take an older one's place.
	defer t.file.Discard()
	err := t.writeUntilClosed()
	if err != nil {
		_, _ = t.file.WriteAt([]byte("1"), t.stoppedOffset) // failing that, it reads as a killed core's file
	} else if t.published {
		err = t.file.Close()
	}
	if err == nil {
		return
	}
	t.mu.Lock()
	t.waiting = batch{}
	t.fail(err, t.latest)
	t.mu.Unlock()
	<-t.closing // the claim lasts as long as the run
}

func (t *tape) writeUntilClosed() error {
	ticker := time.NewTicker(flushPeriod)
	defer ticker.Stop()
	var b batch
	for last := false; !last; {
		select {
		case <-ticker.C:
		case <-t.hurry:
		case <-t.closing:
			last = true
		}
		clear(b.entries)
		t.mu.Lock()
		b, t.waiting = t.waiting, batch{entries: b.entries[:0], data: b.data[:0]}
		t.mu.Unlock()
		if err := t.write(b); err != nil {
			return err
		}
		if b.weight > maxBacklog {
			return errTooSlow
		}
	}
	t.out.AddMessage(uint16(sealTopic), uint64(t.latest), t.sealer.seal(true))
	return t.out.Close()
}

// write ends every chunk with a seal, so that a file that is cut off is sealed too.
func (t *tape) write(b batch) error {
	for i, e := range b.entries {
		data := b.data[:e.size]
		b.data = b.data[e.size:]
		if e.encode != nil {
			var err error
			if data, err = e.encode(); err != nil {
				return err
			}
		}
		t.out.AddMessage(uint16(e.topic), uint64(e.at), data)
		t.sealer.add(channels[e.topic].Topic, e.at, data)
		if i == len(b.entries)-1 || t.out.Buffered() >= mcap.ChunkBytes {
			t.out.AddMessage(uint16(sealTopic), uint64(e.at), t.sealer.seal(false))
			if err := t.out.Flush(); err != nil {
				return err
			}
			if err := t.file.Publish(); err != nil {
				return err
			}
			t.latest, t.published = e.at, true
		}
	}
	return nil
}

// close writes what waits and ends the file. Its error says that the recording ended early.
func (t *tape) close() error {
	close(t.closing)
	<-t.done
	return t.err()
}
