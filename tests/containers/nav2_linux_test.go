package containers

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// writeRoom writes the map of a room of 8 by 7 m with two pillars, where a container's user can read it.
func writeRoom(t *testing.T) string {
	const width, height, wall = 160, 140, 2 // cells of 5 cm
	cells := bytes.Repeat([]byte{254}, width*height)
	for i := range cells {
		x, y := i%width, i/width
		pillar := x/10 == 5 && y/10 == 4 || x/10 == 10 && y/10 == 9
		if pillar || min(x, y, width-1-x, height-1-y) < wall {
			cells[i] = 0
		}
	}
	folder := t.TempDir()
	check(t, os.WriteFile(filepath.Join(folder, "room.pgm"), append(fmt.Appendf(nil, "P5 %d %d 255\n", width, height), cells...), 0o644))
	const description = "{image: room.pgm, resolution: 0.05, origin: [-4, -3.5, 0], negate: 0, occupied_thresh: 0.65, free_thresh: 0.196}"
	check(t, os.WriteFile(filepath.Join(folder, "room.yaml"), []byte(description), 0o644))
	return filepath.Join(folder, "room.yaml")
}

// Nav2 must say that it has arrived, and the core must agree. CORE_ARGS and RMW pass through.
func TestTwoNav2RobotsReachGoalAfterGoal(t *testing.T) {
	const robots, goalsEach, limit = 2, 4, 8 * time.Minute
	p := newProject(t, "STACK=nav2", "MAP="+writeRoom(t))
	p.compose("up -d --no-build --scale robot=%d", robots)

	logs := make([]string, robots)
	arrived := func() bool {
		fleet, all := p.fleet(), true
		for i := range logs {
			logs[i] = p.compose("logs --no-log-prefix --index %d robot", i+1)
			all = all && strings.Count(logs[i], "Goal succeeded") >= goalsEach
		}
		for _, r := range fleet {
			all = all && r.GoalsReached >= goalsEach
		}
		return all && len(fleet) == robots
	}
	for start := time.Now(); !arrived(); time.Sleep(10 * time.Second) {
		if time.Since(start) > limit {
			t.Errorf("after %v, a robot has yet to reach %d goals", limit, goalsEach)
			break
		}
	}
	for i, log := range logs {
		aborts := strings.Count(log, "Goal failed")
		t.Logf("container %d: %d successes and %d aborts", i+1, strings.Count(log, "Goal succeeded"), aborts)
		if aborts > 0 {
			t.Errorf("Nav2 gave up in container %d:\n%s", i+1, log)
		}
	}
	for name, r := range p.fleet() {
		t.Logf("%s: %d goals and %d collisions", name, r.GoalsReached, r.Collisions)
		if r.Collisions > 0 {
			t.Errorf("%s has collided", name)
		}
	}
}
