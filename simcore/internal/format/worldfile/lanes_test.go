package worldfile

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"paddock/internal/resource"
	"paddock/simcore/internal/format/mapload"
	"paddock/simcore/internal/format/rmf"
	"paddock/simcore/internal/sim/lanes"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/site"
)

func TestTheVersion1LanesAlwaysMeanTheSame(t *testing.T) {
	f, err := Load("testdata/lanes-v1.yaml", resource.Options{})
	if err == nil {
		err = f.AdoptSite()
	}
	if err != nil {
		t.Fatal(err)
	}
	want := lanes.Graph{
		Nodes: []lanes.Node{{Name: "a"}, {Name: "b", X: 4}, {Name: "below", X: 6}, {Name: "above", X: 6, Y: 0.1, Level: 1}},
		Edges: []lanes.Edge{
			{From: 0, To: 1, Speed: 0.5, Door: "gate"}, {From: 1, To: 0, Speed: 0.5, Door: "gate"}, {From: 1, To: 2}, {From: 2, To: 3, Lift: "goods"},
		},
	}
	if diff := cmp.Diff(want, f.Setup.Lanes); diff != "" {
		t.Error(diff)
	}
}

// loadSite reads a world in which ANNEX and ROUTE stand for the paths of other packages' fixtures.
func loadSite(t *testing.T, text string) (*File, error) {
	t.Helper()
	formats, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "w.yaml")
	text = strings.NewReplacer("ANNEX", formats+"/rmf/testdata/annex-v1.building.yaml", "ROUTE", formats+"/routegraph/testdata/route-v1.geojson").Replace(text)
	if err := os.WriteFile(path, []byte("version: 1\n"+text), 0o600); err != nil {
		t.Fatal(err)
	}
	f, err := Load(path, resource.Options{})
	if err == nil {
		err = f.AdoptSite()
	}
	return f, err
}

func TestAWorldAddsToItsBuilding(t *testing.T) {
	f, err := loadSite(t, "map: ANNEX\nlanes: {graph: 0}\ndocks: {charger: {x: 1, y: -3, power: 50}}\ndoors: {hall_door: {from: [3, -2.3], to: [3, -3.7], slide: -1.4}}")
	if err != nil {
		t.Fatal(err)
	}
	m, err := rmf.LoadMap(f.Map, mapload.Options{})
	if err != nil {
		t.Fatal(err)
	}
	wide := model.Default()
	wide.Body.Radius = 0.7
	f.Setup.Models = []*model.Model{wide}
	w, err := f.NewWorld(site.New(m), 1)
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	setup := w.Setup()
	if len(setup.Docks) != 1 || setup.Docks[0].Power != 50 || w.Thing("hall_door").Door.Slide != -1.4 || w.Lift("goods") == nil {
		t.Errorf("the docks are %v, and the door is %v", setup.Docks, w.Thing("hall_door").Door)
	}
	if len(setup.Spawns) != 1 || setup.Spawns[0].Name != "tiny" {
		t.Errorf("the spawn points of graph 0 are %v", setup.Spawns)
	}
	if blocked := w.BlockedLanes(); len(blocked) != 6 || blocked[0].Door != "hall_door" || blocked[1].Door != "hall_door" {
		t.Errorf("a body of 1.4 m is blocked on %v, and not both ways in the doorway of 1.3 m and the lift's two of 1.2 m", blocked)
	}
}

func TestAGraphFromAFileGoesOnItsLevel(t *testing.T) {
	f, err := Load("testdata/route-v1.yaml", resource.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if place, found := f.Setup.Place("7"); !found || place.Pose.X != 4 || place.Pose.Level != 2 {
		t.Errorf("node 7 is %v", place)
	}
}

func TestFaultsInLanes(t *testing.T) {
	const nodes = "lanes:\n  nodes: {a: {x: 0, y: 0}, b: {x: 1, y: 0}}\n"
	for text, want := range map[string]string{
		nodes:                                            "there are no edges",
		nodes + "  edges: [{through: [a, c]}]":           `:4: lanes.edges[0].through: there is no node named "c"`,
		nodes + "  edges: [{through: [a]}]":              "two nodes or more",
		nodes + "  edges: [{through: [a, a]}]":           "follows itself",
		nodes + "  file: ROUTE":                          "give only one of",
		"lanes: missing.geojson":                         "missing.geojson",
		"lanes: {graph: 1}":                              "only an Open-RMF building",
		"map: ANNEX\nlanes: {graph: 4}":                  "its graphs are [0 1]",
		"levels: [{map: ANNEX, height: 0}]":              "has its own levels",
		nodes + "  edges: [{through: [a, b], speed: 0}]": "no speed limit",
	} {
		if _, err := loadSite(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngives %v", text, err)
		}
	}
}
