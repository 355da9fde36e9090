package api

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"paddock/internal/testenv"
	simproto "paddock/proto"
	"paddock/simcore/internal/sim/world"
)

// scrape returns our own series.
func (c *testCore) scrape() map[string]float64 {
	answer, series := httptest.NewRecorder(), map[string]float64{}
	c.ServeHTTP(answer, httptest.NewRequest(http.MethodGet, "/metrics", nil))
	for line := range strings.Lines(answer.Body.String()) {
		if fields := strings.Fields(line); strings.HasPrefix(line, "paddock_") {
			value, err := strconv.ParseFloat(fields[len(fields)-1], 64)
			must(c.T, err)
			series[fields[0]] = value
		}
	}
	return series
}

func TestMetricsCountAndDoNotGrowWithTheFleet(t *testing.T) {
	c := start(t)
	empty := c.scrape()
	c.Join(c.Dial(""), &simproto.Join{Pose: &simproto.Pose{}})
	must(t, c.Do(c.Ctx, func(w *world.World) (err error) {
		for i := 0; i < 30 && err == nil; i++ {
			_, err = w.AddRobot(world.AddRobot{Name: "r" + strconv.Itoa(i), Wanders: true})
		}
		return err
	}))
	var full map[string]float64
	testenv.Eventually(t, "scans to be counted", func() bool {
		full = c.scrape()
		return full["paddock_scans_total"] > 1 && full["paddock_sent_bytes_total"] > 1440 && full["paddock_real_time_factor"] > 0
	})
	if len(full) != len(empty) || full["paddock_robots"] != 31 || full["paddock_rays_total"] != 360*full["paddock_scans_total"] {
		t.Errorf("with no robots: %v\nwith 31: %v", empty, full)
	}
	manual, err := os.ReadFile(filepath.Join(testenv.Root(), "docs", "api.md"))
	must(t, err)
	for series := range full {
		if name, _, _ := strings.Cut(series, "{"); !strings.Contains(string(manual), "`"+name+"`") {
			t.Errorf("docs/api.md lacks %s", name)
		}
	}
}
