package batch

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	"paddock/internal/resource"
	"paddock/internal/testenv"
	simproto "paddock/proto"
	"paddock/proto/client"
	"paddock/simcore/internal/format/worldfile"
	"paddock/simcore/internal/run/record"
	"paddock/simcore/internal/run/replay"
	"paddock/simcore/internal/serve/clock"
	"paddock/simcore/internal/serve/servetest"
	"paddock/simcore/internal/sim/scene"
	"paddock/simcore/internal/sim/site"
	"paddock/simcore/internal/sim/world"
)

var (
	warehouse = sync.OnceValue(func() *site.Site { return site.New(scene.Builtin()) })
	must      = servetest.Must
)

// newServer has the example's world, with its doors, people and vehicles.
func newServer(t testing.TB, threads int) *Server {
	t.Helper()
	file, err := worldfile.Load(filepath.Join(testenv.Root(), "examples", "world.yaml"), resource.Options{})
	must(t, err)
	file.Setup.Crowd = 0
	base, err := file.NewWorld(warehouse(), threads)
	must(t, err)
	t.Cleanup(base.Close)
	return NewServer(base, clock.New(clock.Max), Options{RecordFolder: t.TempDir()})
}

type fixture struct {
	*servetest.Client
	t      *testing.T
	server *Server
}

func start(t *testing.T, threads int) fixture {
	t.Helper()
	t.Parallel()
	return serve(t, newServer(t, threads))
}

// startInRoom is for tests that prepare a site again, which takes long for the warehouse.
func startInRoom(t *testing.T) fixture {
	t.Helper()
	t.Parallel()
	return serve(t, newRoomServer(t))
}

func newRoomServer(t testing.TB) *Server {
	t.Helper()
	file, err := worldfile.Load(filepath.Join("testdata", "room.yaml"), resource.Options{})
	must(t, err)
	base, err := file.NewWorld(site.New(servetest.Room()), 2)
	must(t, err)
	t.Cleanup(base.Close)
	return NewServer(base, clock.New(clock.Max), Options{RecordFolder: t.TempDir()})
}

func serve(t *testing.T, server *Server) fixture {
	return fixture{servetest.Start(t, server.Routes().Handler(), server.Run), t, server}
}

func (f fixture) open(request *simproto.OpenWorlds) *client.Worlds {
	f.t.Helper()
	worlds, err := client.OpenWorlds(f.t.Context(), f.Address, request, client.Options{})
	must(f.t, err)
	f.t.Cleanup(worlds.Close)
	return worlds
}

func (f fixture) step(worlds *client.Worlds, commands []client.Twist, resets ...*simproto.ResetWorld) *client.Readings {
	f.t.Helper()
	readings, err := worlds.Step(f.t.Context(), commands, resets...)
	must(f.t, err)
	return readings
}

// episode drives all robots alike after a reset, and returns all that one of them read, as text.
func (f fixture) episode(worlds *client.Worlds, rows, row int, reset *simproto.ResetWorld) (story []string) {
	readings := f.step(worlds, nil, reset)
	for i := range 25 {
		story = append(story, fmt.Sprint(readings.States[row]))
		for name, values := range readings.Values {
			story = append(story, fmt.Sprint(i, name, values[row*len(values)/rows:][:len(values)/rows]))
		}
		readings = f.step(worlds, slices.Repeat([]client.Twist{{Linear: 1, Angular: float32(i%7-3) / 4}}, rows))
	}
	slices.Sort(story)
	return story
}

// varied has all that a reset draws, and steps that end between a person's decisions.
func varied(count, robots, people uint32) *simproto.OpenWorlds {
	return &simproto.OpenWorlds{
		Worlds: count, Robots: robots, People: &people, Ticks: 7, Model: "ranger", AllSensors: true,
		GoalDistance: &simproto.Interval{Low: 2, High: 6}, Slip: &simproto.Interval{High: 0.2}, Delay: &simproto.Interval{High: 0.1},
	}
}

func TestAnEpisodeDependsOnlyOnItsSeed(t *testing.T) {
	f := start(t, 3)
	want := f.episode(f.open(varied(1, 2, 30)), 2, 1, &simproto.ResetWorld{Seed: 42})
	many := f.open(varied(4, 2, 30))
	other := f.episode(many, 8, 5, &simproto.ResetWorld{World: 2, Seed: 43})
	if slices.Equal(other, want) {
		t.Error("another seed gives the same episode")
	}
	if got := f.episode(many, 8, 5, &simproto.ResetWorld{World: 2, Seed: 42}); !slices.Equal(got, want) {
		t.Error("a used world among others gives another episode than a fresh one alone")
	}
}

func TestOneRobotResetsAndRepeatsWhileItsWorldGoesOn(t *testing.T) {
	f := start(t, 1)
	request := varied(1, 2, 0)
	request.AllSensors, request.Sensors = false, []string{"imu", "sonar"} // a scan would see the world's people
	worlds := f.open(request)
	f.step(worlds, nil, &simproto.ResetWorld{Robot: new(uint32(0)), Start: &simproto.Pose{X: 20, Y: 16.5}})
	reset := &simproto.ResetWorld{Robot: new(uint32(1)), Seed: 5, Start: &simproto.Pose{X: -25.5, Y: -8, Theta: -2}}
	first, second := f.episode(worlds, 2, 1, reset), f.episode(worlds, 2, 1, reset)
	if !slices.Equal(first, second) {
		t.Error("the robot's second episode differs")
	}
	if states := f.step(worlds, nil).States; states[0].Time != 3.5 || states[1].Time != 1.75 {
		t.Errorf("the robots are %v and %v s old", states[0].Time, states[1].Time)
	}
}

func TestReadingsFitTheGeometry(t *testing.T) {
	f := start(t, 2)
	// A step outlasts the command's time-out. The wall is at x = 27, and the body's radius is 0.22 m.
	worlds := f.open(&simproto.OpenWorlds{Worlds: 2, Ticks: 100, Sensors: []string{"scan", "imu"}})
	at := func(index uint32, x float64) *simproto.ResetWorld {
		return &simproto.ResetWorld{World: index, Start: &simproto.Pose{X: x}, Goal: &simproto.Point{X: 25}}
	}
	forwards := []client.Twist{{Linear: 1}, {Linear: 1}}
	first := f.step(worlds, forwards, at(0, 24), at(1, 26.4))
	second := f.step(worlds, forwards)
	free, blocked := second.States[0], second.States[1]
	for _, c := range []struct {
		what              string
		got, want, margin float64
	}{
		{"the first range", float64(first.Values["scan"][180]), 3, 0.05},
		{"a range past where the other world's robot is", float64(second.Values["scan"][180]), 2.2, 0.05},
		{"the other's range", float64(second.Values["scan"][360+180]), 0.22, 0.05},
		{"gravity", float64(second.Values["imu"][6+2]), 9.81, 0.1},
		{"x", free.X, 24.8, 1e-6}, {"odometry", free.Odom.X, 24.8, 0.05}, {"measured speed", free.Odom.Linear, 1, 0.02},
		{"at the goal", free.AtGoal, 1, 0}, {"not at the goal", blocked.AtGoal, 0, 0},
		{"no collision", free.Collision, 0, 0}, {"collision", blocked.Collision, 1, 0},
	} {
		if !(math.Abs(c.got-c.want) <= c.margin) {
			t.Errorf("%s is %v, not %v", c.what, c.got, c.want)
		}
	}
}

func TestAGoalBehindAWallIsNotReached(t *testing.T) {
	f := start(t, 1)
	worlds := f.open(&simproto.OpenWorlds{Worlds: 1, GoalTolerance: 3})
	reset := &simproto.ResetWorld{Start: &simproto.Pose{X: 23, Y: -10}, Goal: &simproto.Point{X: 23, Y: -12}}
	if f.step(worlds, nil, reset).States[0].AtGoal != 0 {
		t.Error("it counts through the office's wall")
	}
}

func TestStartsAndGoalsAreDrawnAsAsked(t *testing.T) {
	f := start(t, 2)
	worlds := f.open(&simproto.OpenWorlds{Worlds: 100, Spawn: "staging", GoalDistance: &simproto.Interval{Low: 3, High: 3.1}})
	headings := map[float64]bool{}
	for _, s := range f.step(worlds, nil).States {
		headings[s.Theta] = true
		if distance := math.Hypot(s.GoalX-s.X, s.GoalY-s.Y); distance < 3 || distance > 3.1 || s.X < -14 || s.X > -4 || s.Y < -2 || s.Y > 1 {
			t.Errorf("%+v", s)
		}
	}
	if len(headings) != 100 {
		t.Errorf("there are %d headings", len(headings))
	}
}

func TestNoSeedSpoilsAResetThatSomeSeedAllows(t *testing.T) {
	f := start(t, 2)
	f.open(&simproto.OpenWorlds{Worlds: 20, GoalDistance: &simproto.Interval{Low: 45, High: 100}}) // too far from the middle
	crowded := f.open(&simproto.OpenWorlds{Worlds: 1, People: new(uint32(400))})
	for seed := range uint64(20) {
		f.step(crowded, nil, &simproto.ResetWorld{Seed: seed, Start: &simproto.Pose{X: 5}})
	}
}

func TestASlowSensorKeepsItsRate(t *testing.T) {
	f := startInRoom(t)
	worlds := f.open(&simproto.OpenWorlds{Worlds: 1, Model: "turtlebot3_burger", Sensors: []string{"scan"}}) // 5 Hz
	before := f.step(worlds, nil, &simproto.ResetWorld{Start: &simproto.Pose{X: -3, Y: -3}}).Values["scan"]
	for i := range 4 {
		now := f.step(worlds, make([]client.Twist, 1)).Values["scan"]
		if held := slices.Equal(now, before); held != (i%2 == 0) {
			t.Errorf("step %d: held is %v", i, held)
		}
		before = now
	}
}

func TestARecordingVerifiesAndSeeksThroughResets(t *testing.T) {
	f := startInRoom(t)
	worlds := f.open(varied(2, 2, 5))
	f.step(worlds, make([]client.Twist, 4))
	must(t, worlds.Record(t.Context(), 1, "run.mcap"))
	for seed := range uint64(3) {
		f.episode(worlds, 4, 0, &simproto.ResetWorld{World: 1, Seed: seed})
		f.episode(worlds, 4, 0, &simproto.ResetWorld{World: 1, Seed: seed, Robot: new(uint32(1))})
	}
	last := f.step(worlds, nil).States[3]
	must(t, worlds.Record(t.Context(), 1, ""))

	recording, err := record.Open(filepath.Join(f.server.options.RecordFolder, "run.mcap"))
	must(t, err)
	defer recording.Close()
	must(t, replay.Verify(recording, nil, func(time.Duration) error { return nil }))
	player, err := replay.OpenFleet(recording)
	must(t, err)
	defer player.Close()
	must(t, player.MoveTo(recording.Duration)) // by way of the keyframe at 10 s
	must(t, player.Inexact())
	if r := player.World().RobotNamed("robot_1"); r.Pose.X != last.X || r.Odom.X != last.Odom.X {
		t.Errorf("the replay ends with %+v, and the run with %+v", r.RobotState, last)
	}
	for name, want := range map[string]string{"run.mcap": "exists", "../run.mcap": "no plain file name"} {
		wantRefusal(t, worlds.Record(t.Context(), 0, name), want)
	}
}

func TestTheViewerShowsTheWatchedWorld(t *testing.T) {
	f := start(t, 2)
	worlds := f.open(varied(3, 1, 2))
	want := f.episode(worlds, 3, 2, &simproto.ResetWorld{World: 2})
	for _, index := range []int{1, 2} {
		must(t, worlds.Watch(t.Context(), index))
		if !slices.Equal(f.episode(worlds, 3, 2, &simproto.ResetWorld{World: 2}), want) {
			t.Error("watching changes the episode")
		}
		state := f.step(worlds, nil).States[index]
		shown := servetest.Call[struct {
			X    float64
			Goal struct{ X float64 }
		}](f.Client, "GET", "/api/v1/robots/robot_0", "")
		if shown.X != state.X || shown.Goal.X != state.GoalX {
			t.Errorf("world %d is shown as %+v, but is %+v", index, shown, state)
		}
	}
	if status, body := f.Try("POST", "/api/v1/reset", ""); status != 409 {
		t.Errorf("a change gets %d %s", status, body)
	}
}

func wantRefusal(t *testing.T, err error, want string) {
	t.Helper()
	if refusal, ok := errors.AsType[*client.Error](err); !ok || !strings.Contains(refusal.Message, want) {
		t.Errorf("got %v, want a refusal with %q", err, want)
	}
}

func TestRefusals(t *testing.T) {
	f := start(t, 2)
	for want, request := range map[string]*simproto.OpenWorlds{
		"give 1 to 65536":         {Worlds: MaxWorlds + 1},
		"limit is 500000":         {Worlds: 60_000, Robots: 10},
		"MiB":                     {Worlds: 5000, Model: "default_vlp16", AllSensors: true},
		"ticks in a step":         {Worlds: 1, Ticks: 1001},
		"no robot model":          {Worlds: 1, Model: "tank"},
		`no sensor "radar"`:       {Worlds: 1, Sensors: []string{"radar"}},
		`zone named "moon"`:       {Worlds: 1, Spawn: "moon"},
		"the lower first":         {Worlds: 1, Delay: &simproto.Interval{Low: 1}},
		"slip must be from 0":     {Worlds: 1, Slip: &simproto.Interval{High: 2}},
		"within the tolerance":    {Worlds: 1, GoalDistance: &simproto.Interval{High: 2}},
		"can reach no open floor": {Worlds: 1, GoalDistance: &simproto.Interval{Low: 100, High: 200}},
	} {
		_, err := client.OpenWorlds(t.Context(), f.Address, request, client.Options{})
		wantRefusal(t, err, want)
	}
	f.server.mu.Lock()
	if f.server.used != (usage{}) {
		t.Errorf("refused requests still count: %+v", f.server.used)
	}
	f.server.mu.Unlock()

	worlds, still := f.open(&simproto.OpenWorlds{Worlds: 2}), make([]client.Twist, 2)
	refuse := func(want string, commands []client.Twist, resets ...*simproto.ResetWorld) {
		t.Helper()
		_, err := worlds.Step(t.Context(), commands, resets...)
		wantRefusal(t, err, want)
	}
	refuse("three float32", still[:1])
	refuse("world 1, robot 0: a command must be finite", []client.Twist{{}, {Angular: float32(math.NaN())}})
	refuse("no world 2", still, &simproto.ResetWorld{World: 2})
	refuse("no robot 1", still, &simproto.ResetWorld{Robot: new(uint32(1))})
	if now := f.step(worlds, nil).States[0].Time; now != 0 {
		t.Errorf("refused steps took %v s", now)
	}
	refuse("blocked", nil, &simproto.ResetWorld{World: 1, Start: &simproto.Pose{X: 27}})
	refuse("reset of world 1 failed", still)
	f.step(worlds, still, &simproto.ResetWorld{World: 1})
}

func FuzzRequests(f *testing.F) {
	for _, request := range []*simproto.WorldsRequest{
		{Body: &simproto.WorldsRequest_Step{Step: &simproto.StepWorlds{Commands: make([]byte, 4*commandBytes), Resets: []*simproto.ResetWorld{
			{World: 1, Seed: 3}, {Robot: new(uint32(1)), Start: &simproto.Pose{X: 5, Level: 1}, Goal: &simproto.Point{X: 9}},
		}}}},
		{Body: &simproto.WorldsRequest_Record{Record: &simproto.RecordWorld{World: 1, File: "a/b"}}},
		{Body: &simproto.WorldsRequest_Open{Open: varied(1, 1, 1)}},
	} {
		frame, _ := proto.Marshal(request)
		f.Add(frame)
	}
	server := newRoomServer(f)
	f.Fuzz(func(t *testing.T, frame []byte) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		b := &batch{server: server}
		defer b.close()
		must(t, b.open(ctx, varied(2, 2, 1)))
		if request := new(simproto.WorldsRequest); proto.Unmarshal(frame, request) == nil && request.GetWatch() != nil {
			return // nothing runs the mirror here
		}
		for range 2 {
			_, err := b.answer(ctx, frame)
			must(t, err)
		}
	})
}

func BenchmarkStep(b *testing.B) {
	base, err := world.New(warehouse(), world.Setup{Noise: true}, 1)
	must(b, err)
	defer base.Close()
	const count = 256
	worlds := &batch{server: NewServer(base, clock.New(1), Options{})}
	must(b, worlds.open(b.Context(), &simproto.OpenWorlds{Worlds: count, Sensors: []string{"scan"}, GoalDistance: &simproto.Interval{Low: 2, High: 8}}))
	request := &simproto.StepWorlds{Commands: slices.Repeat([]byte{0, 0, 0, 0x3f}, 3*count)} // 0.5 each
	for i := uint64(0); b.Loop(); i++ {
		request.Resets = []*simproto.ResetWorld{{World: uint32(i % count), Seed: i}}
		must(b, worlds.step(b.Context(), request))
	}
	b.ReportMetric(float64(count*b.N)/b.Elapsed().Seconds(), "robot-steps/s")
}
