package worldfile

import (
	"fmt"
	"os"
	"slices"
	"testing"

	"paddock/internal/resource"
	"paddock/internal/testenv"
	"paddock/simcore/internal/format/mapload"
	"paddock/simcore/internal/format/rmf"
	"paddock/simcore/internal/sim/lanes"
	"paddock/simcore/internal/sim/site"
	"paddock/simcore/internal/sim/traffic"
	"paddock/simcore/internal/sim/world"
)

// travel runs a building's fleet. It must have no collision, ride to every level, and keep to the lanes but to pass or give way.
func travel(t *testing.T, f *File, seconds int) traffic.Report {
	t.Helper()
	m, err := rmf.LoadMap(f.Map, mapload.Options{})
	if err != nil {
		t.Fatal(err)
	}
	w, err := f.NewWorld(site.New(m), 1)
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	if err := f.Fleet.AddTo(t.Context(), w); err != nil {
		t.Fatal(err)
	}
	meter, graph, levels, rides := traffic.NewMeter(w), f.Setup.Lanes, map[int]bool{0: true}, 0
	w.Subscribe(func(event world.Event) {
		if event.Kind == world.Lifted {
			levels[event.Robot.Pose.Level], rides = true, rides+1
		}
	})
	var driving, onLane float64
	for range seconds {
		for range 100 {
			w.Step()
			meter.Observe()
		}
		for _, r := range w.Robots() {
			if r.Velocity().Linear == 0 {
				continue
			}
			if driving++; slices.ContainsFunc(graph.Edges, func(e lanes.Edge) bool {
				return graph.Nodes[e.From].Level == r.Pose.Level && graph.Segment(e).Distance(r.Pose.Position()) < 0.3
			}) {
				onLane++
			}
		}
	}
	report := meter.Report()
	t.Logf("%d rides, and %.1f%% of the driving within 0.3 m of a lane\n%s", rides, 100*onLane/driving, report.Table(""))
	if report.Collisions > 0 || len(levels) != len(m.LevelHeights()) || !(onLane > 0.9*driving) || w.BlockedLanes() != nil {
		t.Errorf("the levels visited are %v, and the blocked lanes %v", levels, w.BlockedLanes())
	}
	return report
}

func TestARobotTravelsTheVersion1Building(t *testing.T) {
	f, err := Load("testdata/building-v1.yaml", resource.Options{})
	if err == nil {
		err = f.AdoptSite()
	}
	if err != nil {
		t.Fatal(err)
	}
	if report := travel(t, f, 120); report.Tasks < 4 {
		t.Errorf("it reached %d goals", report.Tasks)
	}
}

func TestRobotsTravelOpenRMFsBuildings(t *testing.T) {
	if os.Getenv("PADDOCK_MEASURE") == "" {
		t.Skip("set PADDOCK_MEASURE=1 to simulate an hour in each")
	}
	for _, c := range []struct {
		name   string
		robots int
	}{{"office", 2}, {"hotel", 4}} {
		t.Run(c.name, func(t *testing.T) {
			f, err := loadSite(t, fmt.Sprintf("map: %q\npatrol: true\nfleet: %d", testenv.Shared(t, "fleet/"+c.name+"/"+c.name+".building.yaml"), c.robots))
			if err != nil {
				t.Fatal(err)
			}
			if report := travel(t, f, 3600); report.LongestStop > 120 || report.Tasks < 30*c.robots {
				t.Error("a robot stood for two minutes, or they reached too few goals")
			}
		})
	}
}
