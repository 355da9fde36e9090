package bag

import (
	"bytes"
	"errors"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"paddock/internal/testenv"
	"paddock/simcore/internal/format/mcap"
	"paddock/simcore/internal/run/record"
	"paddock/simcore/internal/run/replay"
	"paddock/simcore/internal/sim/floorplan"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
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

// shortRun records a third of a second on a small floor, with every kind of thing and of input.
func shortRun(t testing.TB) []byte {
	floor := scene.AppendBox(nil, geom.Vec3{X: -2, Y: -2, Z: -0.1}, geom.Vec3{X: 2, Y: 2})
	floorMap, err := floorplan.NewMap("floor", scene.AppendBox(floor, geom.Vec3{X: -0.1, Y: -0.1}, geom.Vec3{X: 0.1, Y: 0.1, Z: 1}))
	must(t, err)
	disc, car := model.Default(), model.Default()
	disc.Lidars[0].Beams = 16
	car.Name, car.Body, car.Drive.Kind, car.Drive.Wheelbase, car.Drive.MaxSteeringAngle = "car", model.Box(0.4, 0.3, 0.4), model.Ackermann, 0.3, 0.5
	car.Lidars[0].Beams, car.Lidars[0].Rings, car.Lidars[0].ElevationMax = 8, 2, 0.1
	small := model.Body{Radius: 0.1, Height: 0.4}
	w, err := world.New(site.New(floorMap), world.Setup{
		Noise: true, Patrol: true, Models: []*model.Model{disc, car},
		Zones:  []world.Zone{{Name: "bay", Polygon: []geom.Vec2{{X: 0.5, Y: -1}, {X: 1.5, Y: -1}, {X: 1.5, Y: 0}}}},
		Places: []world.Place{{Name: "dock", Pose: geom.Pose{X: -1}}},
		Things: []world.ThingSpec{
			{Name: "gate", Kind: world.Door, Body: model.Box(0.4, 0.1, 1), Pose: geom.Pose{X: -1.5, Y: 1.5}, Door: world.DoorSpec{Swing: 1, Duration: 1, Sense: 1, Period: 1}},
			{Name: "walker", Kind: world.Person, Body: small, Route: []geom.Vec2{{Y: 1.5}, {X: 1, Y: 1.5}}, Speed: 1, Pause: 1},
			{Name: "truck", Kind: world.Vehicle, Body: small, Route: []geom.Vec2{{Y: -1.7}, {X: 1, Y: -1.7}}, Speed: 1},
		},
	}, 1)
	must(t, err)
	defer w.Close()
	first, err := w.AddRobot(world.AddRobot{Name: "first", Spawn: "dock"})
	must(t, errors.Join(err, w.Apply(world.Input{AddRobot: &world.AddRobot{Name: "second", Model: "car", Wanders: true, Pose: &geom.Pose{X: 1, Y: 0.7}}}),
		w.Apply(world.Input{SetFaults: &world.SetFaults{Robot: 1, Faults: world.Faults{Slip: 0.1, Delay: 0.05}}}), w.Drive(first, geom.Twist{Linear: 0.2})))
	w.Step()

	path := filepath.Join(t.TempDir(), "run.mcap")
	recorder, err := record.StartFleet(w, path, false)
	must(t, err)
	for _, input := range []world.Input{
		{AddRobot: &world.AddRobot{Name: "guest", Spawn: "bay", PreferredID: 7}},
		{SetGoal: &world.SetGoal{Robot: 1, Pose: &geom.Pose{X: 1}}},
		{SetDoor: &world.SetDoor{Name: "gate", Open: true}},
		{PutBox: &world.PutBox{Name: "crate", Body: small, Pose: geom.Pose{X: -1.8, Y: -1.8}}},
		{Park: &world.Park{Robot: 7, Parked: true, Aligned: true}},
		{Move: &world.Move{Robot: 2, Nearby: true}},
		{SetFaults: &world.SetFaults{Robot: 1, Faults: world.Faults{Delay: 0.01}}},
		{Reset: &world.Reset{Robots: []int32{1}, Odometry: true}},
		{RemoveRobot: &world.RemoveRobot{Robot: 7}},
		{RemoveThing: &world.RemoveThing{Name: "crate"}},
		{Reset: &world.Reset{Time: true}},
	} {
		must(t, errors.Join(w.Apply(input), w.Drive(first, geom.Twist{Linear: 0.5, Angular: 1})))
		for range 3 {
			w.Step()
		}
	}
	must(t, recorder.Close())
	file, err := os.ReadFile(path)
	must(t, err)
	return file
}

// contents returns a file's records, and its JSON messages as lines of one text.
func contents(t testing.TB, file []byte) (records []mcap.Record, lines string) {
	in, err := mcap.NewReader(bytes.NewReader(file), int64(len(file)))
	must(t, err)
	for next, err := in.Next(); !errors.Is(err, io.EOF); next, err = in.Next() {
		must(t, err)
		if m, ok := next.(*mcap.Message); ok {
			if next = (&mcap.Message{Topic: m.Topic, Time: m.Time, Data: slices.Clone(m.Data)}); isJSON(m) {
				lines += string(m.Data) + "\n"
			}
		}
		records = append(records, next)
	}
	return records, lines
}

func isJSON(m *mcap.Message) bool {
	return slices.Contains([]string{"/opening", "/keyframe", "/input", "/roster"}, m.Topic)
}

// withLines is the reverse of contents.
func withLines(t testing.TB, records []mcap.Record, lines string) []byte {
	var out bytes.Buffer
	w, channels := mcap.NewWriter(&out, "", ""), map[string]uint16{}
	for _, next := range records {
		switch r := next.(type) {
		case *mcap.Metadata:
			w.AddMetadata(*r)
		case *mcap.Attachment:
			w.AddAttachment(*r)
		case *mcap.Message:
			if channels[r.Topic] == 0 {
				channels[r.Topic] = w.AddChannel(mcap.Channel{Topic: r.Topic})
			}
			data := string(r.Data)
			if isJSON(r) {
				data, lines, _ = strings.Cut(lines, "\n")
			}
			w.AddMessage(channels[r.Topic], r.Time, []byte(data))
		}
	}
	must(t, w.Close())
	return out.Bytes()
}

func noProgress(time.Duration) error { return nil }

// useFleet does all that can be done with a recording. Each use may fail, but not panic or hang.
func useFleet(file []byte) (exported error) {
	r, err := record.Read(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		return err
	}
	player, err := replay.OpenFleet(r)
	if err != nil {
		return err
	}
	defer player.Close()
	_, exported = Export(player, io.Discard, Options{To: r.Duration, Progress: noProgress})
	w := player.World()
	w.Journal = nil
	// A file can have any hashes, so a run that differs must be safe to take to its end.
	if player.MoveTo(0) == nil {
		for step, err := r.Next(); err == nil; step, err = r.Next() {
			for _, change := range step.Changes {
				_ = change.Apply(w)
			}
			for _, robot := range w.Robots() {
				robot.Listen = world.ListenToSensors
			}
			w.Step()
		}
	}
	_ = player.MoveTo(r.Duration - world.Tick)
	return exported
}

// FuzzFleet changes the numbers and words in a recording's JSON, and mends its checksums.
func FuzzFleet(f *testing.F) {
	slog.SetDefault(slog.New(slog.DiscardHandler))
	records, lines := contents(f, shortRun(f))
	must(f, useFleet(withLines(f, records, lines)))
	for i := range 20 {
		f.Add([]byte{byte(i / 3), byte(37 * i), byte(11 * i)})
	}
	f.Fuzz(func(t *testing.T, edits []byte) {
		_ = useFleet(withLines(t, records, testenv.Mutate(lines, edits)))
	})
}

func TestTwoRobotsOfOneNameAreRefused(t *testing.T) {
	records, lines := contents(t, shortRun(t))
	if err := useFleet(withLines(t, records, strings.ReplaceAll(lines, `"second"`, `"first"`))); err == nil || !strings.Contains(err.Error(), "name") {
		t.Errorf("got %v", err)
	}
}
