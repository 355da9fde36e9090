package rmf

import (
	"math"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"paddock/internal/testenv"
	"paddock/simcore/internal/format/mapload"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/lanes"
	"paddock/simcore/internal/sim/world"
)

func readAnnex(t testing.TB) string {
	t.Helper()
	text, err := os.ReadFile("testdata/annex-v1.building.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// annex reads the fixture after replacing pairs of old and new text.
func annex(t *testing.T, edits ...string) *Building {
	t.Helper()
	b, err := Parse("annex.building.yaml", []byte(strings.NewReplacer(edits...).Replace(readAnnex(t))))
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func same(t *testing.T, want, got any) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, 1e-9)); diff != "" {
		t.Error(diff)
	}
}

func TestLanesOfAllLevelsComeOutInOneFrame(t *testing.T) {
	graph, err := annex(t).Lanes(nil)
	if err != nil {
		t.Fatal(err)
	}
	same(t, lanes.Graph{
		Nodes: []lanes.Node{
			{Name: "charger", X: 0.8, Y: -3}, {Name: "hall", X: 6, Y: -3}, {Name: "ground:10", X: 8.5, Y: -3}, {Name: "ground:11", X: 6, Y: -5},
			{Name: "upper:4", X: 8.5, Y: -3, Level: 1}, {Name: "store", X: 5, Y: -3, Level: 1},
		},
		Edges: []lanes.Edge{
			{From: 0, To: 1, Speed: 0.5}, {From: 1, To: 0, Speed: 0.5}, {From: 1, To: 2}, {From: 2, To: 1}, {From: 3, To: 1}, {From: 4, To: 5}, {From: 5, To: 4},
			{From: 2, To: 4, Lift: "goods"}, {From: 4, To: 2, Lift: "goods"},
		},
	}, graph)
	if one, err := annex(t).Lanes(new(1)); err != nil || len(one.Edges) != 1 {
		t.Errorf("graph 1 is %v, %v", one, err)
	}
	if _, err := annex(t).Lanes(new(7)); err == nil || !strings.Contains(err.Error(), "[0 1]") {
		t.Errorf("graph 7 gives %v", err)
	}
}

func TestFittings(t *testing.T) {
	b := annex(t)
	same(t, []world.LiftSpec{{
		Name: "goods", Pose: geom.Pose{X: 8.5, Y: -3, Theta: geom.WrapAngle(math.Pi), Level: 1}, Length: 2, Width: 1.7, DoorWidth: 1.2, Levels: []int{0, 1}, Speed: 2, DoorTime: 2, Dwell: 5,
	}}, b.Lifts)
	same(t, []world.Dock{{Name: "charger", Pose: geom.Pose{X: 0.8, Y: -3}, Power: 200, Tolerance: 0.1, HeadingTolerance: math.Pi}}, b.Docks)
	same(t, []world.Place{
		{Name: "tiny", Pose: geom.Pose{X: 0.8, Y: -3}, HasHeading: true}, {Name: "cleaner", Pose: geom.Pose{X: 6, Y: -5, Theta: math.Pi / 2}, HasHeading: true},
	}, b.Spawns)

	type leaf struct {
		Name string
		Pose geom.Pose
		Door world.DoorSpec
	}
	var leaves []leaf
	for _, door := range append(b.Doors, annex(t, "[1, start]", "[1, end]").Doors[0]) {
		leaves = append(leaves, leaf{door.Name, door.Pose, door.Door})
	}
	same(t, []leaf{
		{"hall_door", geom.Pose{X: 3, Y: -2.3, Theta: -math.Pi / 2}, world.DoorSpec{Swing: math.Pi / 2, Duration: 2, Sense: 2.4}},
		{"gate right", geom.Pose{Theta: -math.Pi / 2}, world.DoorSpec{Slide: -1.5, Duration: 2}},
		{"gate left", geom.Pose{Y: -2, Theta: math.Pi / 2}, world.DoorSpec{Slide: -0.5, Duration: 2}},
		{"hall_door", geom.Pose{X: 3, Y: -3.7, Theta: math.Pi / 2}, world.DoorSpec{Swing: math.Pi / 2, Duration: 2, Sense: 2.4}},
	}, leaves)
}

func TestAHoleTakesItsAreaOutOfTheFloor(t *testing.T) {
	triangles, err := annex(t).level("upper").triangles(geom.Vec2{})
	area := 0.0
	for _, triangle := range triangles {
		area += side(triangle[0], triangle[1], triangle[2]) / 2
	}
	if err != nil || math.Abs(area-(10*6-2*1)) > 1e-4 {
		t.Errorf("the floor has %g m², with error %v", area, err)
	}
}

func TestANameThatIsUsedTwiceNamesNeither(t *testing.T) {
	var names []string
	for _, place := range annex(t, "store", "hall").Places {
		names = append(names, place.Name)
	}
	same(t, []string{"charger", "hall ground:9", "hall upper:5"}, names)
}

func TestABuildingInMetresFarFromTheOrigin(t *testing.T) {
	b, err := Parse("utm.building.yaml", []byte(`{coordinate_system: cartesian_meters, levels: {L1: {
		vertices: [[500000.25, 5400000, 0, a], [500010.25, 5400000, 0, b]], walls: [[0, 1, {}]]}}}`))
	if err != nil {
		t.Fatal(err)
	}
	m, err := b.Map(mapload.Options{})
	if err != nil {
		t.Fatal(err)
	}
	least, most := m.Box()
	same(t, [2]geom.Vec3{{X: 499998.25, Y: 5399998}, {X: 500012.25, Y: 5400002, Z: 2.5}}, [2]geom.Vec3{least, most})
}

func TestFaultsAreNamed(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{"reference_image", "wgs84", `:3: coordinate_system: "wgs84" is not supported`},
		{"reference_level_name: ground", "", "levels.upper: the reference level has no measurement"},
		{"reference_level_name: ground", "reference_level_name: roof", `no level named "roof"`},
		{"[0, 200, b]\n      - [-120, 0, c]", "[0, 200, x]", "shares 1 fiducials"},
		{"[0, 200, b]", "[0, 0, b]", "two fiducials have one name or one place"},
		{"elevation: 3", "elevation: 0", "give each level its own elevation"},
		{"[3, 12, {}]", "[3, 13, {}]", "walls[3]: there is no vertex 13"},
		{"[1, hinged]", "[1, revolving]", `"revolving" is unknown`},
		{"[3, 10]", "10", "expected [type, value]"},
		{"[3, 10]", "[3, 0]", "a distance above zero"},
		{"upper: [front]", "upper: [back]", `no door named "back"`},
	} {
		if _, err := Parse("annex.building.yaml", []byte(strings.Replace(readAnnex(t), c.old, c.new, 1))); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %q for %q, the error is %v", c.new, c.old, err)
		}
	}
}

// The figures are those of the navigation graphs that rmf_building_map_tools generates.
func TestThePublicBuildings(t *testing.T) {
	for _, c := range []struct {
		name                string
		graph, edges, rides int
		node                lanes.Node
	}{
		{"office", 0, 60, 0, lanes.Node{Name: "pantry", X: 16.84633487483844, Y: -5.404067193990636}},
		{"hotel", 0, 104, 12, lanes.Node{Name: "L3_master_suite", X: 4.486041602831425, Y: -36.52785429275847, Level: 2}},
	} {
		b, err := Load(testenv.Shared(t, "fleet/"+c.name+"/"+c.name+".building.yaml"))
		if err != nil {
			t.Fatal(err)
		}
		graph, err := b.Lanes(&c.graph)
		if err != nil {
			t.Fatal(err)
		}
		same(t, c.edges+c.rides, len(graph.Edges))
		same(t, c.node, graph.Nodes[graph.Index(c.node.Name)])
	}
}

func FuzzBuilding(f *testing.F) {
	f.Add([]byte(readAnnex(f)))
	f.Fuzz(func(t *testing.T, data []byte) {
		b, err := Parse("fuzz.building.yaml", data)
		if err != nil {
			return
		}
		_, _ = b.Lanes(nil)
		if m, err := b.Map(mapload.Options{}); err == nil && len(m.LevelHeights()) != len(b.levels) {
			t.Errorf("%d levels became %d", len(b.levels), len(m.LevelHeights()))
		}
	})
}
