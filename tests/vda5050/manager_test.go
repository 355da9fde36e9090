//go:build unix

package vda5050

import (
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"paddock/internal/testenv"
)

func TestARealManagerRunsAFleetWhoseRecordingReplaysWithNoBroker(t *testing.T) {
	t.Parallel()
	vehicles, speed := 4, "10"
	if os.Getenv("PADDOCK_MEASURE") != "" {
		vehicles, speed = 100, "1"
	}
	port, recording := freePort(t), filepath.Join(t.TempDir(), "run.mcap")
	broker := startBroker(t, port, "allow_anonymous true")
	core := testenv.StartCore(t, "--world", hall(t, vehicles), "--mqtt", "tcp://127.0.0.1:"+port, "--speed", speed, "--record", recording)
	c := manage(t, port, strconv.Itoa(vehicles), "work")()
	t.Logf("%+v", c)
	if c.Picks != vehicles || c.Drops != vehicles || c.Cancels != vehicles || c.Factsheets != 2*vehicles || c.Visualizations < vehicles {
		t.Errorf("the manager counts %+v", c)
	}
	var shelves []struct{ X, Y float64 }
	core.Call("GET", "/api/v1/things", nil, &shelves)
	for i, r := range core.Robots() {
		if math.Hypot(shelves[i].X-r.X-4, shelves[i].Y-r.Y) > 0.1 || r.Collisions > 0 {
			t.Errorf("%+v has left its shelf at %v", r, shelves[i])
		}
	}
	core.Stop(os.Interrupt)
	broker.Stop(os.Interrupt)
	if output, err := exec.Command(testenv.Binary(t, "simcore"), "replay", "--verify", recording).CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, output)
	}
}

func TestAThousandVehicles(t *testing.T) {
	if os.Getenv("PADDOCK_MEASURE") == "" {
		t.Skip("a measurement: set PADDOCK_MEASURE=1")
	}
	port := freePort(t)
	startBroker(t, port, "allow_anonymous true\nconnection_messages false")
	result := manage(t, port, "1000", "shuttle", "45")
	core := testenv.StartCore(t, "--world", hall(t, 1000), "--mqtt", "tcp://127.0.0.1:"+port)
	var before, after struct {
		Time     float64
		TickCost float64 `json:"tick_cost"`
	}
	core.Call("GET", "/api/v1/status", nil, &before)
	start := time.Now()
	c := result()
	core.Call("GET", "/api/v1/status", nil, &after)
	wall := time.Since(start).Seconds()
	core.Stop(os.Interrupt)
	t.Logf("%+v\n%.3f of real time, %.2f ms a tick, %.2f CPU cores", c, (after.Time-before.Time)/wall, 1000*after.TickCost,
		(core.Cmd.ProcessState.UserTime()+core.Cmd.ProcessState.SystemTime()).Seconds()/wall)
	if c.Drops < 1000 {
		t.Errorf("only %d shelves were moved", c.Drops)
	}
}
