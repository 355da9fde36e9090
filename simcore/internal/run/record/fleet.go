package record

import (
	"encoding/json"
	"slices"
	"sync"
	"time"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/sensor"
	"paddock/simcore/internal/sim/site"
	"paddock/simcore/internal/sim/world"
)

const (
	posesTicks = 10
	// keyframeTicks is the most that a seek has to recompute.
	keyframeTicks = 1000
	// bodyBytes is about what a robot or thing takes in a snapshot.
	bodyBytes = 400
)

// Fleet records a world, as its Journal. It belongs to the world's goroutine.
type Fleet struct {
	writer *asyncWriter
	world  *world.World

	number       int64 // of the latest tick
	revision     int   // of the latest roster
	lookRevision int   // one more than that at which the robots' needs were last looked at
	collisions   int64
	poses        PoseTaker
	scratch      []byte
	// hasLook and hasTextures say how much of the map's look has been stored.
	hasLook, hasTextures bool
}

// StartFleet records all that happens in w from now on, until Close. A file that cannot
// be created is an error. Later trouble, such as a full disk, is logged and stops only
// the recording.
func StartFleet(w *world.World, path string, overwrite bool) (*Fleet, error) {
	encodedMap, err := encodeMap(w.Site())
	if err != nil {
		return nil, err
	}
	file, err := Create(path, overwrite)
	if err != nil {
		return nil, err
	}
	return startFleet(w, newAsyncWriter(path, file, encodedMap)), nil
}

// encodeMap compresses a site's map once, however many runs are recorded on it.
func encodeMap(s *site.Site) ([]byte, error) {
	type key struct{}
	return site.Derive(s, key{}, func() func() ([]byte, error) { return sync.OnceValues(s.Map().MarshalBinary) })()
}

func startFleet(w *world.World, writer *asyncWriter) *Fleet {
	f := &Fleet{writer: writer, world: w, collisions: w.Totals().Collisions}
	writer.putJSON(openingTopic, 0, 0, Opening{Kind: FleetKind, Engine: world.Engine, World: new(w.Setup())})
	f.closeStep(0, true)
	w.Journal = f
	return f
}

// Close ends the file. Its error says that the recording ended early.
func (f *Fleet) Close() error {
	f.world.Journal = nil
	f.closeStep(f.nextTickTime(), true) // so that a last hash covers the inputs since the last tick
	return f.writer.close()
}

// nextTickTime returns the time of the next tick, which is the timestamp that inputs get.
func (f *Fleet) nextTickTime() time.Duration { return time.Duration(f.number+1) * world.Tick }

// Applied implements [world.Journal].
func (f *Fleet) Applied(input world.Input) {
	data, err := json.Marshal(input) // at once, since the caller keeps what it points to
	f.writer.putLater(inputTopic, f.nextTickTime(), len(data), func() ([]byte, error) { return data, err })
}

// Mark labels the present moment on the replay's timeline.
func (f *Fleet) Mark(kind, text string) {
	f.writer.putJSON(markTopic, f.nextTickTime(), 0, Mark{Kind: kind, Text: text})
}

// Drove implements [world.Journal].
func (f *Fleet) Drove(robot int32, twist geom.Twist) {
	f.scratch = Command{robot, twist}.append(f.scratch[:0])
	f.writer.put(commandsTopic, f.nextTickTime(), f.scratch)
}

// Stepped implements [world.Journal].
func (f *Fleet) Stepped() {
	at := f.nextTickTime()
	f.number++
	if f.writer.stopped() {
		return
	}
	if total := f.world.Totals().Collisions; total != f.collisions {
		f.collisions = total
		f.writer.putJSON(markTopic, at, 0, Mark{Kind: "collision", Text: describeCollision(f.world)})
	}
	f.closeStep(at, f.number%keyframeTicks == 0)
}

func (f *Fleet) closeStep(at time.Duration, keyframe bool) {
	w := f.world
	if f.lookRevision != w.Revision()+1 {
		f.storeLook(at)
	}
	if keyframe || f.number%posesTicks == 0 {
		weight := bodyBytes * (len(w.Robots()) + len(w.Things()))
		if keyframe {
			f.writer.putJSON(keyframeTopic, at, weight, w.Snapshot())
		} else if f.revision != w.Revision() {
			f.writer.putJSON(rosterTopic, at, weight, w.Roster())
		}
		f.revision = w.Revision()
		f.writer.put(posesTopic, at, f.poses.Take(w))
	}
	f.scratch = Tick{f.number, w.Time(), w.Hash()}.append(f.scratch[:0])
	f.writer.put(tickTopic, at, f.scratch)
}

// storeLook attaches the map's look. Its textures can take many megabytes, so they wait for the first robot that can see them.
func (f *Fleet) storeLook(at time.Duration) {
	m := f.world.Map()
	if f.lookRevision = f.world.Revision() + 1; f.hasTextures || m.Coats == nil {
		return
	}
	withTextures := slices.ContainsFunc(f.world.Robots(), func(r *world.Robot) bool { return sensor.SeesTextures(r.Model()) })
	if withTextures || !f.hasLook {
		f.hasLook, f.hasTextures = true, withTextures
		f.writer.queue(entry{at: at, attachment: lookName, encode: func() ([]byte, error) { return m.MarshalLook(withTextures) }}, nil, 0)
	}
}
