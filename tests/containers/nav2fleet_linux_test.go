package containers

import (
	"fmt"
	"math"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// trip is one robot's way to its first goal.
type trip struct {
	fromX, fromY, toX, toY float64
	rates                  []float64 // commands a simulated second, while it was under way
	arrived                bool
}

// clearOf reports whether two trips keep a metre apart.
func (a *trip) clearOf(b *trip) bool {
	const steps = 4
	for i := range steps + 1 {
		for k := range steps + 1 {
			s, u := float64(i)/steps, float64(k)/steps
			if math.Hypot(a.fromX+s*(a.toX-a.fromX)-b.fromX-u*(b.toX-b.fromX), a.fromY+s*(a.toY-a.fromY)-b.fromY-u*(b.toY-b.fromY)) < 1 {
				return false
			}
		}
	}
	return true
}

// giveShortGoal replaces the patrol's goal with one 2 m away, as near straight ahead as walls and others allow.
func (p *project) giveShortGoal(r robot, trips map[string]*trip) {
	for _, turn := range []float64{0, 1, -1, 2, -2, 3, -3, 4, -4, 5, -5, 6} {
		heading := r.Theta + turn*math.Pi/6
		way := &trip{fromX: r.X, fromY: r.Y, toX: r.X + 2*math.Cos(heading), toY: r.Y + 2*math.Sin(heading)}
		free := true
		for name, other := range trips {
			free = free && (name == r.Name || way.clearOf(other))
		}
		if !free {
			continue
		}
		body := fmt.Sprintf(`{"x": %g, "y": %g, "theta": %g, "heading_tolerance": 3.14}`, way.toX, way.toY, heading)
		request, err := http.NewRequest(http.MethodPut, "http://"+p.address+"/api/v1/robots/"+r.Name+"/goal", strings.NewReader(body))
		check(p.t, err)
		response, err := http.DefaultClient.Do(request)
		check(p.t, err)
		response.Body.Close()
		if response.StatusCode == http.StatusOK {
			trips[r.Name] = way
			return
		}
	}
	p.t.Fatalf("%s has no room for a goal", r.Name)
}

// cpuTime returns how long all CPU cores together have been busy and have run, in the kernel's ticks.
func cpuTime(t *testing.T) (busy, total float64) {
	text, err := os.ReadFile("/proc/stat")
	check(t, err)
	const idle, waitingForDisk, counted = 3, 4, 7
	for i, field := range strings.Fields(string(text))[1 : counted+1] {
		ticks, _ := strconv.ParseFloat(field, 64)
		if total += ticks; i != idle && i != waitingForDisk {
			busy += ticks
		}
	}
	return busy, total
}

// It logs the share of the CPU that the speed auto keeps busy. PADDOCK_ROBOTS, DISTRO and RMW pass through.
func TestAFleetOfNav2sReachesItsFirstGoals(t *testing.T) {
	const limit = 30 * time.Minute
	p, count := newProject(t, "STACK=nav2"), robotCount(t)
	began := time.Now()
	p.compose("up -d --no-build --scale robot=%d", count)
	eventuallySlow(t, "all to join", func() bool { return len(p.fleet()) == count })
	trips := map[string]*trip{}
	for name, r := range p.fleet() {
		trips[name] = &trip{fromX: r.X, fromY: r.Y, toX: r.X, toY: r.Y}
	}
	for _, r := range p.fleet() {
		p.giveShortGoal(r, trips)
	}

	var status struct{ Time float64 }
	busyBefore, totalBefore := cpuTime(t)
	for left := count; left > 0; time.Sleep(2 * time.Second) {
		if time.Since(began) > limit {
			t.Fatalf("after %v, %d robots have yet to arrive", limit, left)
		}
		for name, r := range p.fleet() {
			way := trips[name]
			switch {
			case way.arrived:
			case r.GoalsReached > 0:
				way.arrived = true
				left--
			case math.Hypot(r.X-way.fromX, r.Y-way.fromY) > 0.7 && math.Hypot(r.X-way.toX, r.Y-way.toY) > 0.4:
				way.rates = append(way.rates, r.CommandRate)
			}
		}
		p.get("status", &status)
	}
	busy, total := cpuTime(t)
	t.Logf("all arrived after %.0f s, which were %.1f simulated seconds, with the CPU %.0f%% busy",
		time.Since(began).Seconds(), status.Time, 100*(busy-busyBefore)/(total-totalBefore))

	var rates []float64
	for name, way := range trips {
		if len(way.rates) == 0 {
			t.Errorf("%s was never seen under way", name)
			continue
		}
		slices.Sort(way.rates)
		rates = append(rates, way.rates[len(way.rates)/2])
	}
	if least, most := slices.Min(rates), slices.Max(rates); least < 19 || most > 21 {
		t.Errorf("the robots got %.1f to %.1f commands a simulated second, want 19 to 21", least, most)
	} else {
		t.Logf("the robots got %.1f to %.1f commands a simulated second", least, most)
	}
	logs := p.compose("logs robot")
	t.Logf("%d missed periods", strings.Count(logs, "Control loop missed"))
	activations := regexp.MustCompile(`lifecycle_manager_navigation.*Managed nodes are active`).FindAllString(logs, -1)
	if active, aborts := len(activations), strings.Count(logs, "Goal failed"); active != count || aborts > 0 {
		t.Errorf("%d stacks became active, and %d goals were aborted", active, aborts)
	}
}
