package soak

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"net"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"paddock/internal/testenv"
)

// core is the way to the running core. Unlike testenv's, it serves any goroutine.
type core struct {
	address   string
	rosbridge string // the program's path
}

// call fails unless the core agrees.
func (c *core) call(method, path, body string) ([]byte, error) {
	request, err := http.NewRequest(method, "http://"+c.address+path, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	response, err := web.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode >= http.StatusMultipleChoices {
		err = fmt.Errorf("%s %s: %s %s", method, path, response.Status, answer)
	}
	return answer, err
}

type robot struct {
	Connected   bool
	Dropped     int
	CommandRate float64 `json:"command_rate"`
}

// await polls until a robot's ground truth meets the condition. One that is not there has zero values.
func (c *core) await(ctx context.Context, name, what string, condition func(robot) bool) error {
	for {
		var r robot
		answer, _ := c.call(http.MethodGet, "/api/v1/robots/"+name, "")
		if json.Unmarshal(answer, &r) == nil && condition(r) {
			return nil
		}
		select {
		case <-time.After(200 * time.Millisecond):
		case <-ctx.Done():
			return fmt.Errorf("waited in vain for %s %s: %s", name, what, answer)
		}
	}
}

// socket opens a WebSocket that lasts until ctx ends.
func (c *core) socket(ctx context.Context, path string) (*websocket.Conn, error) {
	socket, response, err := websocket.DefaultDialer.DialContext(ctx, "ws://"+c.address+path, nil)
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { socket.Close() })
	return socket, response.Body.Close()
}

// bridge makes a rosbridge command with a ROS graph of its own.
func (c *core) bridge(ctx context.Context, domain int, args ...string) *exec.Cmd {
	_, port, _ := net.SplitHostPort(c.address)
	cmd := exec.CommandContext(ctx, c.rosbridge, args...)
	cmd.Env = append(os.Environ(), "SIM_HOST=127.0.0.1", "SIM_PORT="+port, "ROS_DOMAIN_ID="+strconv.Itoa(domain))
	return cmd
}

type vitals struct {
	at                time.Time
	simulated, cpu    float64 // s
	ticks             int64
	heap, resident    float64 // MB
	goroutines, files int
}

func (v vitals) String() string {
	return fmt.Sprintf("%d goroutines, %d open files, %.1f MB of live heap, %.1f MB resident", v.goroutines, v.files, v.heap, v.resident)
}

func (c *core) metrics(t *testing.T) map[string]float64 {
	text, err := c.call(http.MethodGet, "/metrics", "")
	must(t, err)
	values := map[string]float64{}
	for line := range strings.Lines(string(text)) {
		if fields := strings.Fields(line); len(fields) == 2 {
			values[fields[0]], _ = strconv.ParseFloat(fields[1], 64)
		}
	}
	return values
}

// calm waits until only the fleet is left, with no more goroutines and files than before any
// fault, and takes the vitals after a fresh collection of garbage.
func (c *core) calm(t *testing.T, fleet *fleet, before *vitals) vitals {
	var m map[string]float64
	await := func(what string, condition func() bool) {
		for deadline := time.Now().Add(testenv.Timeout); ; time.Sleep(20 * time.Millisecond) {
			m = c.metrics(t)
			if condition() {
				return
			}
			if t.Failed() || time.Now().After(deadline) {
				t.Fatalf("waiting for %s: there are %v robots, %v connections, %v goroutines and %v open files",
					what, m["paddock_robots"], m["paddock_connections"], m["go_goroutines"], m["process_open_fds"])
			}
		}
	}
	await("the faults' robots and connections to go", func() bool {
		time.Sleep(200 * time.Millisecond)
		return m["paddock_robots"] == fleetSize && int(m["paddock_connections"]) == fleet.connections
	})
	// Pools give their memory up in the second collection. The requests' bodies make the garbage for it.
	collections := m["go_gc_duration_seconds_count"]
	await("two collections", func() bool {
		must(t, c.calls(slices.Repeat([]string{"GET /api/v1/status " + strings.Repeat(" ", 200_000)}, 10)...))
		return m["go_gc_duration_seconds_count"] >= collections+2
	})
	goroutines, files, looks := math.MaxInt, math.MaxInt, 0
	await("goroutines and files to be as before", func() bool {
		goroutines, files = min(goroutines, int(m["go_goroutines"])), min(files, int(m["process_open_fds"]))
		looks++ // the least of several leaves out a tick or a request that is under way
		return looks >= 10 && (before == nil || goroutines <= before.goroutines && files <= before.files)
	})
	return vitals{
		at: time.Now(), simulated: m["paddock_simulated_seconds"], cpu: m["process_cpu_seconds_total"], ticks: int64(m["paddock_ticks_total"]),
		heap:     m["go_memstats_next_gc_bytes"] / (1 + m["go_gc_gogc_percent"]/100) / 1e6,
		resident: m["process_resident_memory_bytes"] / 1e6, goroutines: goroutines, files: files,
	}
}
