package traffic

import (
	"math"
	"strings"
	"testing"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
	"paddock/simcore/internal/sim/site"
	"paddock/simcore/internal/sim/world"
)

var plain = func() *site.Site {
	m, err := scene.FromTriangles("plain", scene.AppendBox(nil, geom.Vec3{X: -8, Y: -4, Z: -0.1}, geom.Vec3{X: 8, Y: 4}))
	if err != nil {
		panic(err)
	}
	return site.New(m)
}()

type bench struct {
	*testing.T
	*world.World
	meter *Meter
}

func newBench(t *testing.T) bench {
	t.Helper()
	w, err := world.New(plain, world.Setup{Places: []world.Place{{Name: "bay", Pose: geom.Pose{X: 1}}}}, 1)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(w.Close)
	return bench{t, w, NewMeter(w)}
}

func (b bench) must(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func (b bench) add(name string, pose geom.Pose) *world.Robot {
	r, err := b.AddRobot(world.AddRobot{Name: name, Pose: &pose})
	b.must(err)
	return r
}

func (b bench) send(r *world.Robot, x float64) {
	b.must(b.Apply(world.Input{SetGoal: &world.SetGoal{Robot: r.ID, Pose: &geom.Pose{X: x, Y: r.Pose.Y}}}))
}

// run gives the first robots a command each.
func (b bench) run(seconds int, commands ...geom.Twist) {
	for range 100 * seconds {
		for i, command := range commands {
			b.must(b.Drive(b.Robots()[i], command))
		}
		b.Step()
		b.meter.Observe()
	}
}

func (b bench) near(what string, got, want, within float64) {
	b.Helper()
	if math.Abs(got-want) > within {
		b.Errorf("%s is %g, not %g", what, got, want)
	}
}

func TestATripWithAStop(t *testing.T) {
	b := newBench(t)
	r := b.add("r", geom.Pose{X: -0.5, Y: 0.5})
	b.add("idle", geom.Pose{Y: -2})
	b.send(r, 3.5)
	b.run(4, geom.Twist{Linear: 0.5})
	b.run(12, geom.Twist{})
	b.run(4, geom.Twist{Linear: 0.5})
	b.run(4, geom.Twist{})
	driven := r.Pose.X + 0.5
	b.must(b.Apply(world.Input{Reset: &world.Reset{Time: true}}))
	b.run(6)

	report := b.meter.Report()
	b.near("the throughput", report.TasksPerHour, 120, 0)
	b.near("the distance", report.Distance, driven, 1e-9)
	b.near("the robots' time", report.RobotSeconds, 60, 0)
	b.near("the busy time", report.BusySeconds, 21.3, 0.4)
	b.near("the waiting", report.WaitingFor[Other], 11.8, 0.4)
	if report.Standstills != 1 || report.Standing != 0 || report.Hotspots[0].Spot != (Spot{1.5, 0.5, 0, "bay"}) {
		t.Fatalf("the report is\n%s", report.Table(""))
	}
	b.near("the standstill's start", report.WorstStandstills[0].Time, 4, 0.6)
	b.near("its length", report.WorstStandstills[0].Seconds, 12.5, 0.7)
}

func TestNeitherTurningNorANewGoalHidesAStandstill(t *testing.T) {
	b := newBench(t)
	r := b.add("r", geom.Pose{})
	for range 3 {
		b.send(r, 5)
		b.run(4, geom.Twist{Angular: 1})
		b.must(b.Apply(world.Input{SetGoal: &world.SetGoal{Robot: r.ID}}))
		b.run(1)
	}
	b.send(r, 5)
	if table := b.meter.Report().Table(""); !strings.Contains(table, `r: 12.0 s from 0.0 s, at (0.0, 0.0) near "bay"; not over`) {
		t.Errorf("the report is\n%s", table)
	}
	b.must(b.Apply(world.Input{RemoveRobot: &world.RemoveRobot{Robot: r.ID}}))
	b.run(1)
	if report := b.meter.Report(); len(report.WorstStandstills) != 1 || report.LongestStop != 12 {
		t.Errorf("once the robot is gone, the report is\n%s", report.Table(""))
	}
}

func TestPassing(t *testing.T) {
	for _, c := range []struct {
		name                   string
		gap, speed             float64
		nearMisses, collisions int
	}{{"close", 0.05, 0.5, 1, 0}, {"wide", 0.15, 0.5, 0, 0}, {"slow", 0.05, 0.25, 0, 0}, {"into each other", -0.05, 0.5, 0, 2}} {
		t.Run(c.name, func(t *testing.T) {
			b := newBench(t)
			b.add("east", geom.Pose{X: -1})
			b.add("west", geom.Pose{X: 1, Y: 0.44 + c.gap, Theta: math.Pi})
			b.run(7, geom.Twist{Linear: c.speed}, geom.Twist{Linear: c.speed})
			report := b.meter.Report()
			if report.NearMisses != c.nearMisses || min(report.Collisions, 2) != c.collisions {
				t.Fatalf("the report is\n%s", report.Table(""))
			}
			for _, miss := range report.WorstNearMisses {
				b.near("the gap", miss.Gap, c.gap, 0.005)
				b.near("its place", miss.X, 0, 0.06)
			}
		})
	}
}

func TestOnlyTheWorstAreKept(t *testing.T) {
	var l log
	for i := range 100 {
		l.keep(Incident{Seconds: float64(i * 37 % 100)})
	}
	if len(l.worst) != listed || l.worst[0].Seconds != 99 || l.worst[listed-1].Seconds != 100-listed {
		t.Errorf("it keeps %v", l.worst)
	}
}
