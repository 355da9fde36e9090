package soak

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"paddock/internal/testenv"
)

const fleetSize = 200

// form is the size of a run, which is a row of storms with a calm after each.
type form struct {
	length, storm time.Duration
	flags         []string
	// How the fleet connects. The robots beyond these share the pooled connections.
	bridges, plain, single, pooled int
	// heapSlack (MB) is for the buffers that a connection keeps once it has fallen behind.
	heapSlack float64
	// realTime is for a machine that has been left the time for it. Otherwise the test steps the core.
	realTime bool
}

func chooseForm(t *testing.T) form {
	text := os.Getenv("PADDOCK_SOAK")
	if text == "" {
		return form{
			storm: 3 * time.Second, flags: []string{"--ping-timeout", "5s", "--park", "1s"},
			bridges: 2, plain: 4, single: 4, pooled: 10, heapSlack: 8,
		}
	}
	length, err := time.ParseDuration(text)
	if err != nil {
		t.Fatalf("PADDOCK_SOAK: %v: give a length such as 30m", err)
	}
	return form{
		length: length, storm: min(150*time.Second, length/4), flags: []string{"--park", "5s"},
		bridges: 4, plain: 32, single: 32, pooled: 4, heapSlack: 2, realTime: true,
	}
}

func TestSoak(t *testing.T) {
	simcore, rosbridge := testenv.Binary(t, "simcore"), testenv.Binary(t, "rosbridge")
	if !testenv.InNamespace(t) {
		return
	}
	form, recording := chooseForm(t), filepath.Join(t.TempDir(), "soak.mcap")
	process := testenv.StartCore(t, append(form.flags, "--record", recording)...)
	core := &core{address: process.Address, rosbridge: rosbridge}
	if !form.realTime {
		must(t, core.calls(`PATCH /api/v1/time {"paused": true}`))
	}
	fleet, stopStepping := startFleet(t, core, form), func() {}
	if !form.realTime {
		stopStepping = stepWith(t, core, fleet)
		defer stopStepping()
	}

	before := core.calm(t, fleet, nil)
	t.Log("before:", before)
	var calms []vitals
	episodes := make([]atomic.Int64, len(faults))
	for len(calms) < 2 || time.Since(before.at) < form.length {
		storm(t, core, form.storm, episodes)
		calms = append(calms, core.calm(t, fleet, &before))
		t.Logf("after %v: %v", time.Since(before.at).Round(time.Second), calms[len(calms)-1])
		if t.Failed() {
			return
		}
	}
	for i, fault := range faults {
		t.Logf("%6d times: %s", episodes[i].Load(), fault.name)
	}
	judgeVitals(t, form, before, calms)
	last := calms[len(calms)-1]
	fleet.judge(t, core, last.ticks)

	stopStepping()
	if status := process.Stop(os.Interrupt); status != 0 || strings.Contains(process.Output(), " ERROR ") {
		t.Errorf("the core exits with status %d, or has logged an error", status)
	}
	verify(t, simcore, recording, last.ticks)
}

// stepWith moves time on as fast as the fleet reads, and at half speed at most. On a crowded machine,
// with the race detector on, the test could otherwise fall behind and be a slow client itself.
func stepWith(t *testing.T, core *core, fleet *fleet) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	var stepping sync.WaitGroup
	stepping.Go(func() {
		for ticks := time.Tick(100 * time.Millisecond); ctx.Err() == nil; <-ticks {
			var status struct{ Time float64 }
			answer, err := core.call(http.MethodPost, "/api/v1/time/step", `{"ticks": 5}`)
			if err = cmp.Or(err, json.Unmarshal(answer, &status)); err != nil {
				t.Error(err)
				return
			}
			for _, l := range fleet.ledgers {
				for !l.reached(tickAt(status.Time)) && ctx.Err() == nil {
					time.Sleep(5 * time.Millisecond)
				}
			}
		}
	})
	return func() { cancel(); stepping.Wait() }
}

// storm repeats all faults side by side for that long, and lets each finish.
func storm(t *testing.T, core *core, length time.Duration, episodes []atomic.Int64) {
	end := time.Now().Add(length)
	var running sync.WaitGroup
	for i, fault := range faults {
		running.Go(func() {
			for first := true; first || time.Now().Before(end); first = false {
				if err := core.run(t.Context(), fault, episodes[i].Add(1)); err != nil {
					t.Errorf("%s: %v", fault.name, err)
					return
				}
				time.Sleep(min(fault.rest, time.Until(end)))
			}
		})
	}
	running.Wait()
}

// judgeVitals measures memory against the first calm, by when all that is made once has been made.
func judgeVitals(t *testing.T, form form, before vitals, calms []vitals) {
	first, last := calms[0], calms[len(calms)-1]
	if last.heap > 1.2*first.heap+form.heapSlack {
		t.Errorf("the live heap grew from %.1f to %.1f MB", first.heap, last.heap)
	}
	if last.resident > 1.5*first.resident+20 {
		t.Errorf("resident memory grew from %.1f to %.1f MB", first.resident, last.resident)
	}
	factor := func(from, to vitals) float64 { return (to.simulated - from.simulated) / to.at.Sub(from.at).Seconds() }
	whole, worst := factor(before, last), factor(before, first)
	for i := range calms[1:] {
		worst = min(worst, factor(calms[i], calms[i+1]))
	}
	wall := last.at.Sub(before.at).Seconds()
	t.Logf("real-time factor %.4f, and %.4f in the worst storm; the core took %.0f%% of a core, of %d",
		whole, worst, 100*(last.cpu-before.cpu)/wall, runtime.NumCPU())
	if form.realTime && worst < 0.99 {
		t.Error("the real-time factor is below 0.99")
	}
}

func verify(t *testing.T, simcore, recording string, leastTicks int64) {
	cmd := exec.Command(simcore, "replay", "--verify", "--json", recording)
	cmd.Stderr = t.Output()
	output, err := cmd.Output()
	var result struct {
		Ticks, Inputs      int64
		Verified, Finished bool
	}
	info, statErr := os.Stat(recording)
	err = cmp.Or(err, json.Unmarshal(output, &result), statErr)
	if err != nil || !result.Verified || !result.Finished || result.Ticks < leastTicks {
		t.Fatalf("verifying %d ticks or more: %v: %s", leastTicks, err, output)
	}
	t.Logf("the recording verifies: %d ticks and %d inputs in %.1f MB", result.Ticks, result.Inputs, float64(info.Size())/1e6)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// web keeps no idle connections, which would blur the count of the core's.
var web = &http.Client{Transport: &http.Transport{DisableKeepAlives: true}, Timeout: testenv.Timeout}
