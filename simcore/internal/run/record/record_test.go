package record

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"paddock/internal/testenv"
	"paddock/simcore/internal/contest/picture"
	"paddock/simcore/internal/sim/floorplan"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
	"paddock/simcore/internal/sim/site"
	"paddock/simcore/internal/sim/world"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// yard is an open floor with robots that drive themselves, 2 m apart.
func yard(t testing.TB, robots int) *world.World {
	side := 4.0
	for side*side < float64(robots) {
		side++
	}
	floor, err := floorplan.NewMap("yard", scene.AppendBox(nil, geom.Vec3{X: -2, Y: -2, Z: -0.1}, geom.Vec3{X: 2 * side, Y: 2 * side}))
	must(t, err)
	w, err := world.New(site.New(floor), world.Setup{Seed: 1, Noise: true}, 1)
	must(t, err)
	t.Cleanup(w.Close)
	for i := range robots {
		_, err := w.AddRobot(world.AddRobot{Wanders: true, Pose: &geom.Pose{X: float64(2 * (i % int(side))), Y: float64(2 * (i / int(side)))}})
		must(t, err)
	}
	return w
}

// disk has only so much room, and makes writers wait while it is stalled.
type disk struct {
	bytes.Buffer
	room    int
	stalled atomic.Bool
	waiting chan struct{}
	resume  chan struct{}
}

func (d *disk) Write(b []byte) (int, error) {
	if d.stalled.Swap(false) {
		close(d.waiting)
		<-d.resume
	}
	n, _ := d.Buffer.Write(b[:min(len(b), d.room-d.Len())])
	if n < len(b) {
		return n, &os.PathError{Op: "write", Path: "disk", Err: syscall.ENOSPC}
	}
	return n, nil
}

func (d *disk) WriteAt(b []byte, offset int64) (int, error) { return copy(d.Bytes()[offset:], b), nil }

func (d *disk) Close() error   { return nil }
func (d *disk) Publish() error { return nil }
func (d *disk) Discard()       {}

func TestAFullDiskKeepsWhatWasWritten(t *testing.T) {
	w, out := yard(t, 3), &disk{room: 300_000}
	f := startFleet(w, newAsyncWriter("disk", out, nil))
	testenv.Eventually(t, "the disk fills", func() bool {
		for range 200 {
			w.Step()
		}
		return f.writer.stopped()
	})
	w.Step()
	if err := f.Close(); !errors.Is(err, syscall.ENOSPC) {
		t.Errorf("Close gives %v", err)
	}
	r, err := Read(bytes.NewReader(out.Bytes()), int64(out.Len()))
	must(t, err)
	if r.Ticks == 0 || r.Finished || !r.Stopped || r.Damage != nil || r.Altered != nil {
		t.Errorf("the file has %d ticks, finished %t, stopped %t, %v, %v", r.Ticks, r.Finished, r.Stopped, r.Damage, r.Altered)
	}
}

func TestAStalledDiskHoldsUpNothingAndEndsTheRecording(t *testing.T) {
	w, out := yard(t, 1), &disk{room: 1 << 30, waiting: make(chan struct{}), resume: make(chan struct{})}
	writer := newAsyncWriter("disk", out, nil)
	out.stalled.Store(true)
	f := startFleet(w, writer)
	<-out.waiting
	for range 50 {
		w.Step()
	}
	writer.putJSON(markTopic, f.nextTickTime(), maxBacklog, Mark{}) // it only claims to be that large
	w.Step()
	if f.RecordingError() == nil {
		t.Error("the stop does not show while the disk is stalled")
	}
	close(out.resume)
	if err := f.Close(); err == nil || !strings.Contains(err.Error(), "behind the run") {
		t.Errorf("Close gives %v", err)
	}
	r, err := Read(bytes.NewReader(out.Bytes()), int64(out.Len()))
	must(t, err)
	if r.Ticks != 50 || !r.Stopped || r.Altered != nil {
		t.Errorf("the file has %d ticks, stopped %t, and %v", r.Ticks, r.Stopped, r.Altered)
	}
}

func TestTheTimeOfAStopIsRounded(t *testing.T) {
	writer := newAsyncWriter("disk", &disk{room: 1 << 30}, nil)
	writer.putJSON(markTopic, 532*time.Second/66, maxBacklog, Mark{})
	if err := writer.close(); err == nil || !strings.Contains(err.Error(), "at about 8.06s:") {
		t.Errorf("close gives %v", err)
	}
}

func TestCommandsOfALongPauseComeInParts(t *testing.T) {
	const commands = 100_000
	w, out := yard(t, 1), &disk{room: 1 << 30}
	f := startFleet(w, newAsyncWriter("disk", out, nil))
	for i := range commands {
		must(t, w.Drive(w.Robot(1), geom.Twist{Linear: float64(i)}))
	}
	w.Step()
	must(t, f.Close())
	r, err := Read(bytes.NewReader(out.Bytes()), int64(out.Len()))
	must(t, err)
	again, parts := yard(t, 1), 0
	for step, err := r.Next(); !errors.Is(err, io.EOF); step, err = r.Next() {
		must(t, err)
		for _, change := range step.Changes {
			must(t, change.Apply(again))
		}
		if step.Tick == nil {
			parts++
		}
	}
	if r.Inputs != commands || r.Ticks != 1 || parts == 0 || again.Robot(1).Command.Linear != commands-1 {
		t.Errorf("%d inputs and %d ticks in %d parts end with %v", r.Inputs, r.Ticks, parts, again.Robot(1).Command)
	}
}

func TestMarksAreThinnedEvenly(t *testing.T) {
	s := indexer{Recording: &Recording{}, markStride: 1}
	for i := range 5 * MaxMarks {
		must(t, s.addMark([]byte("{}"), time.Duration(i)))
	}
	for i, mark := range s.Marks {
		if mark.At != time.Duration(8*i) || len(s.Marks) != 5*MaxMarks/8 {
			t.Fatalf("mark %d of %d is at %v", i, len(s.Marks), mark.At)
		}
	}
}

func TestNewCalls(t *testing.T) {
	calls := func(text string) (all []picture.Call) {
		for _, word := range strings.Fields(text) {
			all = append(all, picture.Call{Text: word})
		}
		return all
	}
	for _, c := range [][3]string{{"", "a", "a"}, {"a b", "a b", ""}, {"a b c", "b c d", "d"}, {"a", "a a", "a"}, {"a b", "c d", "c d"}} {
		if got := newCalls(calls(c[0]), calls(c[1])); !slices.Equal(got, calls(c[2])) {
			t.Errorf("from %q to %q, new are %v", c[0], c[1], got)
		}
	}
}

var sampleFrame = picture.Frame{
	Clock: "01:02", Mode: "play on", Sides: []picture.Side{{Name: "é", Score: 2}}, Calls: []picture.Call{{Text: "goal"}},
	Shapes: []picture.Shape{
		{Kind: picture.Line, Color: "#ffffff", Points: [][2]float32{{1, 2}, {3, 4}}},
		{Kind: picture.Line, Color: "#ffffff"},
		{Kind: picture.Box, Color: "#102030", At: [3]float32{-52.4321, 1.99999, 0}, Size: [3]float32{1, 2, 3}, Yaw: -3.1},
		{Kind: picture.Box, Color: "#102030", Quat: [4]float32{0.5, -0.5, 0.1, 0.7}},
		{Kind: picture.Text, Color: "#102030", Text: "7"},
	},
}

func TestAPictureKeepsAMillimetre(t *testing.T) {
	message, err := encodePicture(sampleFrame)
	must(t, err)
	got, err := DecodePicture(message)
	must(t, err)
	if diff := cmp.Diff(sampleFrame, got, cmpopts.EquateApprox(0, 0.0005)); diff != "" {
		t.Error(diff)
	}
}

func TestJSONIsCountedBeforeItIsDecoded(t *testing.T) {
	many := strings.Repeat("{},", maxElements+1) + "{}"
	for want, text := range map[string]string{"limit is 200000": `{"robots":[` + many + `]}`, "limit is 600000": `{"things":[{"route":[` + many + `]}]}`} {
		if _, err := DecodeJSON[world.Snapshot]([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("a huge list gives %v, want %q", err, want)
		}
	}
	if _, err := DecodeJSON[Mark]([]byte(`{"text":"\"[` + many + `"}`)); err != nil {
		t.Errorf("text that looks like a list gives %v", err)
	}
}

func TestWhatCouldNotBeReadIsNotWritten(t *testing.T) {
	if _, err := encodeJSON(map[string][][]int{"things": {make([]int, maxElements-1)}}); err != nil {
		t.Errorf("at the limit: %v", err)
	}
	if _, err := encodeJSON(map[string][][]int{"things": {make([]int, maxElements)}}); !errors.Is(err, errUnreadable) {
		t.Errorf("past the limit: %v", err)
	}
}

func FuzzDecodePicture(f *testing.F) {
	message, err := encodePicture(sampleFrame)
	must(f, err)
	f.Add(message)
	f.Fuzz(func(t *testing.T, message []byte) {
		if bodies, err := DecodePoses(message, geom.Vec2{}); err == nil && len(bodies)*poseBytes > len(message) {
			t.Errorf("%d bytes give %d poses", len(message), len(bodies))
		}
		frame, err := DecodePicture(message)
		if err == nil && len(frame.Shapes)*shapeNumbers*numberBytes > len(message) {
			t.Errorf("%d bytes give %d shapes", len(message), len(frame.Shapes))
		}
		if _, err := json.Marshal(frame); err != nil {
			t.Errorf("it cannot be sent to a viewer: %v", err)
		}
	})
}

// BenchmarkFleet steps robots with all their sensors and ten commands a second each, with
// and without a recorder, in turns. Writing goes on beside both.
func BenchmarkFleet(b *testing.B) {
	for _, robots := range []int{50, 2000} {
		b.Run(fmt.Sprint(robots), func(b *testing.B) {
			worlds, path := [2]*world.World{yard(b, robots), yard(b, robots)}, filepath.Join(b.TempDir(), "run.mcap")
			f, err := StartFleet(worlds[1], path, false)
			must(b, err)
			var spent [2]time.Duration
			for b.Loop() {
				for which, w := range worlds {
					start := time.Now()
					for range 10 {
						for i, r := range w.Robots() {
							r.Listen = world.ListenToSensors
							if int64(i)%10 == w.Steps()%10 {
								_ = w.Drive(r, geom.Twist{Linear: 0.2, Angular: float64(float32(0.5 + r.Pose.Theta/10))})
							}
						}
						w.Step()
					}
					spent[which] += time.Since(start)
				}
			}
			must(b, f.Close())
			info, err := os.Stat(path)
			must(b, err)
			ticks := float64(worlds[1].Steps())
			b.ReportMetric(spent[0].Seconds()*1e6/ticks, "µs/plain-tick")
			b.ReportMetric(spent[1].Seconds()*1e6/ticks, "µs/recorded-tick")
			b.ReportMetric(float64(info.Size())/1000/worlds[1].Seconds(), "kB/simulated-s")
		})
	}
}
