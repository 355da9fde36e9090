package replay

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"paddock/simcore/internal/contest"
	"paddock/simcore/internal/contest/seedcup"
	"paddock/simcore/internal/contest/simuro"
	"paddock/simcore/internal/contest/soccer3d"
	"paddock/simcore/internal/format/mcap"
	"paddock/simcore/internal/run/record"
	"paddock/simcore/internal/sim/floorplan"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
	"paddock/simcore/internal/sim/site"
	"paddock/simcore/internal/sim/world"
)

var kinds = []contest.Kind{simuro.Kind, seedcup.Kind, soccer3d.Kind}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

const scriptTicks = 1300

// moment is what the live world was like after a tick.
type moment struct {
	hash     uint64
	snapshot world.Snapshot
}

// scriptedRun records a run with every kind of input. Moments are by tick.
func scriptedRun(t testing.TB) (file []byte, moments []moment) {
	var triangles []geom.Triangle
	for _, b := range [][6]float64{{-4, -4, -0.1, 4, 4, 0}, {-4, -4, 0, 4, -3.9, 1}, {-4, 3.9, 0, 4, 4, 1}, {-4, -4, 0, -3.9, 4, 1}, {3.9, -4, 0, 4, 4, 1}} {
		triangles = scene.AppendBox(triangles, geom.Vec3{X: b[0], Y: b[1], Z: b[2]}, geom.Vec3{X: b[3], Y: b[4], Z: b[5]})
	}
	sceneMap, err := floorplan.NewMap("room", triangles)
	must(t, err)
	w, err := world.New(site.New(sceneMap), world.Setup{Seed: 7, Noise: true, Crowd: 1, Things: []world.ThingSpec{
		{Name: "gate", Kind: world.Door, Body: world.DefaultBox(), Pose: geom.Pose{X: -3, Y: 3}, Door: world.DoorSpec{Slide: 1, Duration: 1}},
	}}, 1)
	must(t, err)
	defer w.Close()
	must(t, w.Apply(world.Input{AddRobot: &world.AddRobot{Name: "wanderer", Wanders: true}}))

	path := filepath.Join(t.TempDir(), "run.mcap")
	recorder, err := record.StartFleet(w, path, false)
	must(t, err)
	script := map[int]world.Input{
		5:    {AddRobot: &world.AddRobot{Name: "pusher", Pose: &geom.Pose{X: 3, Y: -3}, Nearby: true}},
		113:  {AddRobot: &world.AddRobot{Name: "guest"}},
		200:  {SetGoal: &world.SetGoal{Robot: 3, Pose: &geom.Pose{X: 1}}},
		250:  {SetDoor: &world.SetDoor{Name: "gate", Open: true}},
		301:  {PutBox: &world.PutBox{Name: "crate", Body: world.DefaultBox(), Pose: geom.Pose{X: -3.6, Y: -3.6}}},
		400:  {Park: &world.Park{Robot: 3, Parked: true}},
		555:  {RemoveRobot: &world.RemoveRobot{Robot: 3}},
		600:  {RemoveThing: &world.RemoveThing{Name: "crate"}},
		800:  {Reset: &world.Reset{Time: true, Odometry: true}},
		950:  {SetFaults: &world.SetFaults{Robot: 2, Faults: world.Faults{Slip: 0.2, Delay: 0.3}}},
		1100: {Move: &world.Move{Robot: 2, Nearby: true, Secret: true}},
	}
	moments = append(moments, moment{w.Hash(), w.Snapshot()})
	for tick := 1; tick <= scriptTicks; tick++ {
		if input, ok := script[tick]; ok {
			must(t, w.Apply(input))
		}
		if tick%10 == 7 {
			must(t, w.Drive(w.RobotNamed("pusher"), geom.Twist{Linear: 0.8, Angular: float64(tick) / 5000}))
		}
		w.Step()
		moments = append(moments, moment{w.Hash(), w.Snapshot()})
	}
	must(t, recorder.Close())
	file, err = os.ReadFile(path)
	must(t, err)
	return file, moments
}

func read(t testing.TB, file []byte) *record.Recording {
	t.Helper()
	r, err := record.Read(bytes.NewReader(file), int64(len(file)))
	must(t, err)
	return r
}

func fixture(t testing.TB, name string) []byte {
	file, err := os.ReadFile(filepath.Join("testdata", name))
	must(t, err)
	return file
}

func verify(r *record.Recording) error {
	return Verify(r, kinds, func(time.Duration) error { return nil })
}

// rewrite makes a sound MCAP file, with right checksums, of what edit leaves of each
// record. It drops a message whose data becomes nil.
func rewrite(t testing.TB, file []byte, edit func(mcap.Record)) []byte {
	in, err := mcap.NewReader(bytes.NewReader(file), int64(len(file)))
	must(t, err)
	var out bytes.Buffer
	w, channels := mcap.NewWriter(&out, "", ""), map[string]uint16{}
	for next, err := in.Next(); !errors.Is(err, io.EOF); next, err = in.Next() {
		must(t, err)
		if m, ok := next.(*mcap.Message); ok {
			m.Data = slices.Clone(m.Data)
		}
		edit(next)
		switch r := next.(type) {
		case *mcap.Metadata:
			w.AddMetadata(*r)
		case *mcap.Attachment:
			w.AddAttachment(*r)
		case *mcap.Message:
			if channels[r.Topic] == 0 {
				channels[r.Topic] = w.AddChannel(mcap.Channel{Topic: r.Topic})
			}
			if r.Data != nil {
				w.AddMessage(channels[r.Topic], r.Time, r.Data)
			}
		}
	}
	must(t, w.Close())
	return out.Bytes()
}

// editFirst changes the first message on a topic at or after a time.
func editFirst(topic string, at time.Duration, change func([]byte) []byte) func(mcap.Record) {
	done := false
	return func(r mcap.Record) {
		if m, ok := r.(*mcap.Message); ok && !done && m.Topic == topic && time.Duration(m.Time) >= at {
			m.Data, done = change(m.Data), true
		}
	}
}

func replace(old, with string) func([]byte) []byte {
	return func(b []byte) []byte { return bytes.Replace(b, []byte(old), []byte(with), 1) }
}

func flip(index int) func([]byte) []byte {
	return func(b []byte) []byte { b[index] ^= 1; return b }
}

func drop([]byte) []byte { return nil }

// fromAnotherEngine is the file as engine 1000 and up would have written it, but for its seals.
func fromAnotherEngine(t testing.TB, file []byte) []byte {
	return rewrite(t, file, func(r mcap.Record) { editFirst("/opening", 0, replace(`"engine":`, `"engine":100`))(r) })
}
