package routegraph

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"paddock/simcore/internal/sim/lanes"
)

func readFixture(t testing.TB) string {
	t.Helper()
	text, err := os.ReadFile("testdata/route-v1.geojson")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestAGraphKeepsItsDirectionsAndLimits(t *testing.T) {
	graph, err := Parse([]byte("\ufeff" + readFixture(t)))
	want := lanes.Graph{
		Nodes: []lanes.Node{{Name: "3", X: -1.5, Y: 2}, {Name: "7", X: 4, Y: 2.25}},
		Edges: []lanes.Edge{{From: 1, To: 0, SpeedShare: 0.85}, {From: 0, To: 1, Speed: 0.4}},
	}
	if diff := cmp.Diff(want, graph); diff != "" || err != nil {
		t.Fatal(err, diff)
	}
	if share, absolute, slow := graph.Edges[0].Limit(2), graph.Edges[1].Limit(2), graph.Edges[1].Limit(0.3); share != 1.7 || absolute != 0.4 || slow != 0.3 {
		t.Errorf("the limits are %g, %g and %g m/s", share, absolute, slow)
	}
}

func TestFaultsAreNamed(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{`"startid": 7`, `"startid": 8`, "node 8, which the file lacks"},
		{`"startid": 7, `, ``, "needs a startid and an endid"},
		{`"id": 7.0`, `"id": "7"`, "line 6: features.properties.id cannot be a JSON string"},
		{`"id": 7.0`, `"id": 7.5`, "a whole number"},
		{`"id": 7.0`, `"id": 3`, "two nodes have the id 3"},
		{`[-1.5, 2]}`, `[-1.5, null]}`, "node 3 needs the coordinates"},
		{`"frame": "map"`, `"frame": "odom"`, `others are in "odom"`},
		{`85.0`, `850`, "850%"},
		{`0.4`, `-1`, "speed limit of -1"},
		{`"features": [`, `"features": [,`, "line 3: this is not JSON"},
		{`"features"`, `"nodes"`, "it has no edges"},
	} {
		if _, err := Parse([]byte(strings.Replace(readFixture(t), c.old, c.new, 1))); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %s for %s, the error is %v", c.new, c.old, err)
		}
	}
}

func FuzzRouteGraph(f *testing.F) {
	f.Add([]byte(readFixture(f)))
	f.Fuzz(func(t *testing.T, data []byte) {
		if graph, err := Parse(data); err == nil && len(graph.Nodes) < 2 {
			t.Errorf("it accepts %v", graph)
		}
	})
}
