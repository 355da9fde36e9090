package containers

import (
	"encoding/json"
	"fmt"
	"maps"
	"net"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"paddock/internal/testenv"
)

// project is the real Compose file on a real daemon, under a name and a port of its own.
type project struct {
	t       *testing.T
	address string
	env     []string
}

const projectName = "paddock-test"

func newProject(t *testing.T, variables ...string) *project {
	if os.Getenv("PADDOCK_DOCKER") == "" {
		t.Skip("needs a Docker daemon on this machine, the images of \"docker compose build\", and PADDOCK_DOCKER=1")
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	check(t, free.Close())
	_, port, _ := net.SplitHostPort(free.Addr().String())
	p := &project{t, free.Addr().String(), append(variables, "COMPOSE_PROJECT_NAME="+projectName, "SIM_PORT="+port, "SIM_HOST=core", "SIM_TOKEN=")}
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(p.compose("logs --tail 30"))
		}
		p.compose("down")
	})
	return p
}

func (p *project) command(line string, more ...string) *exec.Cmd {
	cmd := exec.Command("docker", append(strings.Fields(line), more...)...)
	cmd.Dir, cmd.Env = testenv.Root(), append(os.Environ(), p.env...)
	return cmd
}

func (p *project) compose(format string, args ...any) string {
	p.t.Helper()
	return output(p.t, p.command("compose "+fmt.Sprintf(format, args...)))
}

// get decodes the answer of an API route into result. It leaves result unchanged while simcore is
// down.
func (p *project) get(route string, result any) {
	if response, err := http.Get("http://" + p.address + "/api/v1/" + route); err == nil {
		defer response.Body.Close()
		check(p.t, json.NewDecoder(response.Body).Decode(result))
	}
}

func (p *project) robots() (all []robot) {
	p.get("robots", &all)
	return all
}

func (p *project) fleet() map[string]robot { return connected(p.robots()) }

func (p *project) awaitHealthy(containers int) {
	p.t.Helper()
	eventuallySlow(p.t, fmt.Sprint(containers, " containers to be healthy"), func() bool {
		time.Sleep(time.Second) // poll slowly, since listing containers loads the daemon
		list := p.command("ps -q -f health=healthy -f label=com.docker.compose.project=" + projectName)
		return strings.Count(output(p.t, list), "\n") == containers
	})
}

func (p *project) realTimeFactor(over time.Duration) float64 {
	var before, after struct{ Time float64 }
	p.get("status", &before)
	start := time.Now()
	time.Sleep(over)
	p.get("status", &after)
	return (after.Time - before.Time) / time.Since(start).Seconds()
}

func TestAFleetSurvivesScalingAndRestarts(t *testing.T) {
	p, count := newProject(t, "STACK=", "CORE_ARGS=--park 15s"), robotCount(t)
	step := time.Now()
	done := func(what string) {
		t.Logf("%s: %.1f s", what, time.Since(step).Seconds())
		step = time.Now()
	}
	p.compose("up -d --no-build --scale robot=%d", count)
	p.awaitHealthy(count + 1)
	done("all healthy")
	awaitMoving(t, count, p.fleet)
	t.Logf("real-time factor: %.4f", p.realTimeFactor(15*time.Second))
	done("all moving")

	p.compose("up -d --no-build --scale robot=%d", count+5)
	awaitMoving(t, count+5, p.fleet)
	done("five more")
	p.compose("up -d --no-build --scale robot=%d", count-1)
	awaitMoving(t, count-1, p.fleet)
	done("six fewer")
	eventuallySlow(t, "the parked robots to leave", func() bool { return len(p.robots()) == count-1 })
	done("their robots gone")

	names := slices.Sorted(maps.Keys(p.fleet()))
	expectSameFleet := func(what string) {
		awaitMoving(t, count-1, p.fleet)
		if now := slices.Sorted(maps.Keys(p.fleet())); !slices.Equal(now, names) || len(p.robots()) != len(names) {
			t.Errorf("%s: the fleet was %v, and is %v", what, names, now)
		}
		done(what)
	}
	identity := p.compose("exec --index 2 robot rosbridge env")
	output(t, p.command("restart "+projectName+"-robot-2"))
	expectSameFleet("a robot restarted")
	if now := p.compose("exec --index 2 robot rosbridge env"); now != identity {
		t.Errorf("the container had\n%sand now has\n%s", identity, now)
	}
	p.compose("kill core")
	p.awaitHealthy(0)
	done("the core killed, and all unhealthy")
	p.compose("start core")
	expectSameFleet("the core started")
	p.awaitHealthy(count)
	done("all healthy again")
}
