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

// asyncWriter takes messages from the simulation's goroutine without ever making it wait, and
// encodes, compresses and writes them on a goroutine of its own.
type asyncWriter struct {
	name     string
	file     destination
	flushNow chan struct{}
	closing  chan struct{}
	done     chan struct{}

	mu      sync.Mutex
	waiting batch
	failure error

	// These belong to the writer's goroutine.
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
	// attachment, if set, is the name under which that is attached, in place of a message.
	attachment string
}

const entryBytes = 32

// newAsyncWriter starts a file, with the stored map if there is one.
func newAsyncWriter(name string, file destination, encodedMap []byte) *asyncWriter {
	w := &asyncWriter{
		name: name, file: file, flushNow: make(chan struct{}, 1), closing: make(chan struct{}), done: make(chan struct{}),
		out: mcap.NewWriter(file, "", libraryPrefix+buildinfo.Version), sealer: newSealer(),
	}
	w.out.AddMetadata(mcap.Metadata{Name: metadataName, Pairs: map[string]string{"format": formatVersion, "release": buildinfo.Version, stoppedKey: "0"}})
	w.stoppedOffset = w.out.Offset() - 1 // the keys are sorted, so its value ends the record
	w.sealer.add(metadataName, 0, []byte(buildinfo.Version))
	if encodedMap != nil {
		w.attach(mapName, encodedMap)
	}
	for _, channel := range channels[1:] {
		w.out.AddChannel(channel)
	}
	go w.run()
	return w
}

func (w *asyncWriter) attach(name string, data []byte) {
	w.out.AddAttachment(mcap.Attachment{Name: name, MediaType: "application/octet-stream", Data: data})
	w.sealer.add(name, 0, data)
}

// put queues a copy of data.
func (w *asyncWriter) put(topic topic, at time.Duration, data []byte) {
	w.queue(entry{topic: topic, at: at, size: len(data)}, data, len(data))
}

// putLater queues a message that is encoded on the writer's goroutine. Encode's data takes about
// weight bytes, and must not change after the call.
func (w *asyncWriter) putLater(topic topic, at time.Duration, weight int, encode func() ([]byte, error)) {
	w.queue(entry{topic: topic, at: at, encode: encode}, nil, weight)
}

// putJSON is putLater for a value's JSON.
func (w *asyncWriter) putJSON(topic topic, at time.Duration, weight int, value any) {
	w.putLater(topic, at, weight, func() ([]byte, error) { return encodeJSON(value) })
}

func (w *asyncWriter) queue(e entry, data []byte, weight int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	b := &w.waiting
	if w.failure != nil {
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
	if b.weight > maxBacklog { // noted here, since the writer's goroutine may be stuck in a write
		w.fail(errTooSlow, e.at)
	}
	if b.weight >= mcap.ChunkBytes {
		select {
		case w.flushNow <- struct{}{}:
		default:
		}
	}
}

// stopped reports whether the recording has failed, so that further messages are dropped.
func (w *asyncWriter) stopped() bool { return w.err() != nil }

func (w *asyncWriter) err() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.failure
}

// fail notes and logs the first failure. The caller holds the mutex.
func (w *asyncWriter) fail(cause error, at time.Duration) {
	if w.failure != nil {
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
	w.failure = fmt.Errorf("the recording %s ends early, at about %v: %w; %s", w.name, at, cause, remedy)
	slog.Error("the recording has stopped, and the run goes on. Next time "+remedy, "file", w.name, "cause", cause, "at", at)
}

func (w *asyncWriter) run() {
	defer close(w.done)
	// A file with no step in it is of no use, and must not take an older one's place.
	defer w.file.Discard()
	err := w.writeUntilClosed()
	if err != nil {
		_, _ = w.file.WriteAt([]byte("1"), w.stoppedOffset) // failing that, it reads as a killed core's file
	} else if w.published {
		err = w.file.Close()
	}
	if err == nil {
		return
	}
	w.mu.Lock()
	w.waiting = batch{}
	w.fail(err, w.latest)
	w.mu.Unlock()
	<-w.closing // keeps the file locked until the run ends
}

func (w *asyncWriter) writeUntilClosed() error {
	ticker := time.NewTicker(flushPeriod)
	defer ticker.Stop()
	var b batch
	for last := false; !last; {
		select {
		case <-ticker.C:
		case <-w.flushNow:
		case <-w.closing:
			last = true
		}
		clear(b.entries)
		w.mu.Lock()
		b, w.waiting = w.waiting, batch{entries: b.entries[:0], data: b.data[:0]}
		w.mu.Unlock()
		if err := w.write(b); err != nil {
			return err
		}
		if b.weight > maxBacklog {
			return errTooSlow
		}
	}
	w.out.AddMessage(uint16(sealTopic), uint64(w.latest), w.sealer.seal(true))
	return w.out.Close()
}

// write ends every chunk with a seal, so that a file that is cut off is sealed too.
func (w *asyncWriter) write(b batch) error {
	for i, e := range b.entries {
		data := b.data[:e.size]
		b.data = b.data[e.size:]
		if e.encode != nil {
			var err error
			data, err = e.encode()
			if err != nil {
				return err
			}
		}
		if e.attachment != "" {
			// It lies between chunks, so the messages before it must be out first.
			if err := w.out.Flush(); err != nil {
				return err
			}
			w.attach(e.attachment, data)
			continue
		}
		w.out.AddMessage(uint16(e.topic), uint64(e.at), data)
		w.sealer.add(channels[e.topic].Topic, e.at, data)
		if i == len(b.entries)-1 || w.out.Buffered() >= mcap.ChunkBytes {
			w.out.AddMessage(uint16(sealTopic), uint64(e.at), w.sealer.seal(false))
			if err := w.out.Flush(); err != nil {
				return err
			}
			if err := w.file.Publish(); err != nil {
				return err
			}
			w.latest, w.published = e.at, true
		}
	}
	return nil
}

// close writes what waits and ends the file. Its error says that the recording ended early.
func (w *asyncWriter) close() error {
	close(w.closing)
	<-w.done
	return w.err()
}
