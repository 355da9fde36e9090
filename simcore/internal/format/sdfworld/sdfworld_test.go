package sdfworld

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"paddock/internal/resource"
	"paddock/internal/testenv"
	"paddock/internal/xmlfile"
	"paddock/simcore/internal/format/mapfile"
	"paddock/simcore/internal/format/mapload"
	"paddock/simcore/internal/format/sdf"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
)

// memory is a set of XML files by URI.
type memory map[string]string

func (m memory) Find(uri, _ string) (string, error) {
	if m[uri] == "" {
		return "", &resource.NotFoundError{URI: uri}
	}
	return uri, nil
}
func (m memory) ReadXML(path string) (*xmlfile.Element, error) {
	return xmlfile.Parse(path, []byte(m[path]))
}
func (m memory) Open(path string) (*mapfile.File, error) {
	if m[path] == "" {
		return nil, os.ErrNotExist
	}
	return &mapfile.File{SectionReader: io.NewSectionReader(strings.NewReader(m[path]), 0, int64(len(m[path]))), Closer: io.NopCloser(nil)}, nil
}
func (m memory) List(path string) []string { return []string{path} }

const cube = `<link name="l"><collision name="c"><geometry><box><size>1 1 1</size></box></geometry></collision></link>`

func loadWorld(version, body string, others ...string) (*World, error) {
	files := memory{"w": fmt.Sprintf(`<sdf version="%s"><world name="w">%s</world></sdf>`, version, body), "cube": `<sdf><model name="cube">` + cube + `</model></sdf>`}
	for pair := range slices.Chunk(others, 2) {
		files[pair[0]] = pair[1]
	}
	return Load("w", mapload.Options{}, files)
}

func mustLoad(t *testing.T, version, body string, others ...string) *World {
	t.Helper()
	w, err := loadWorld(version, body, others...)
	if err != nil {
		t.Fatal(err)
	}
	return w
}

// tests/gazebo has today's Gazebo judge the notations that it reads. These are Classic's own.
func TestClassicPlacesModels(t *testing.T) {
	const a = `<model name="a"><pose frame="">1 0 0 0 0 0</pose>` + cube + `</model>`
	const cubes = `<model name="m"><include><uri>cube</uri></include></model><pose>10 0 0 0 0 0</pose>`
	for name, c := range map[string]struct{ body, want string }{
		"an unknown old frame": {`<model name="a"><pose frame="gone">1 0 0 0 0 0</pose>` + cube + `</model>`, "{0.5 -0.5 -0.5} {1.5 0.5 0.5}"},
		"a state":              {a + `<state><model name="a"><pose>5 6 0 0 0 0</pose></model><model name="gone"/></state>`, "{4.5 5.5 -0.5} {5.5 6.5 0.5}"},
		"a link's state":       {a + `<state><model name="a"><pose>5 6 0 0 0 1</pose><link name="l"><pose>7 0 0 0 0 0</pose></link></model></state>`, "{6.5 -0.5 -0.5} {7.5 0.5 0.5}"},
		"a scale":              {a + `<state><model name="a"><scale>4 1 2</scale></model></state>`, "{-1 -0.5 -1} {3 0.5 1}"},
		"a nested state":       {`<model name="o"><pose>1 0 0 0 0 0</pose>` + a + `</model><state><model name="o"><model name="a"><pose>0 9 0 0 0 0</pose></model></model></state>`, "{-0.5 8.5 -0.5} {0.5 9.5 0.5}"},
		"one of two copies":    {`<include><uri>cube</uri><name>p</name></include><include><uri>cube</uri><name>q</name></include><state><model name="q"><link name="l"><pose>3 0 0 0 0 0</pose></link></model></state>`, "{-0.5 -0.5 -0.5} {3.5 0.5 0.5}"},
		"deleted and inserted": {a + `<state><deletions><name>a</name></deletions><insertions><model name="b">` + cube + `</model></insertions></state>`, "{-0.5 -0.5 -0.5} {0.5 0.5 0.5}"},
		"a grid":               {`<population name="p">` + cubes + `<distribution><type>grid</type><rows>2</rows><cols>3</cols><step>2 4 0</step></distribution></population>`, "{7.5 -2.5 -0.5} {12.5 2.5 0.5}"},
		"a row":                {`<population name="p">` + cubes + `<model_count>4</model_count><box><size>8 2 1</size></box><distribution><type>linear-x</type></distribution></population>`, "{5.5 -0.5 -0.5} {12.5 0.5 0.5}"},
		"what does not matter": {`<physics><x>?</x></physics><model name="a"><joint name="l"><child>z</child><axis><xyz>?</xyz></axis></joint>` + strings.Replace(cube, ">", "><inertial><pose>?</pose></inertial>", 1) + `</model>`, "{-0.5 -0.5 -0.5} {0.5 0.5 0.5}"},
	} {
		w := mustLoad(t, "1.6", c.body)
		if got := fmt.Sprintf("%.3g %.3g", w.Min, w.Max); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestARandomPopulationFillsItsRegionAlikeEachTime(t *testing.T) {
	for _, kind := range []string{"random", "uniform"} {
		body := `<population name="p"><model name="m">` + cube + `</model><model_count>200</model_count><cylinder><radius>5</radius><length>0.1</length></cylinder><distribution><type>` + kind + `</type></distribution></population>`
		w := mustLoad(t, "1.6", body)
		if size := w.Max.Sub(w.Min); len(w.Triangles) != 2400 || min(size.X, size.Y) < 9.5 || max(size.X, size.Y) > 11 || !slices.Equal(w.Triangles, mustLoad(t, "1.6", body).Triangles) {
			t.Errorf("%s: %d triangles span %v", kind, len(w.Triangles), size)
		}
	}
}

func TestAPolylineWithinAnotherIsAHole(t *testing.T) {
	square := func(r int) string {
		return fmt.Sprintf(`<polyline><height>2</height><point>-%d -%[1]d</point><point>%[1]d -%[1]d</point><point>%[1]d %[1]d</point><point>-%[1]d %[1]d</point></polyline>`, r)
	}
	top := 0.0
	for _, tri := range mustLoad(t, "1.6", `<model name="m"><link name="l"><collision name="c"><geometry>`+square(2)+square(1)+`</geometry></collision></link></model>`).Triangles {
		if tri[0][2]+tri[1][2]+tri[2][2] == 6 {
			top += tri[1].Vec3().Sub(tri[0].Vec3()).Cross(tri[2].Vec3().Sub(tri[0].Vec3())).Z / 2
		}
	}
	if top != 12 {
		t.Errorf("its top has %g square metres", top)
	}
}

func TestTheGroundReachesPastEverything(t *testing.T) {
	w := mustLoad(t, "1.6", `<include><uri>model://ground_plane</uri></include><include><uri>cube</uri><pose>200 0 0.5 0 0 0</pose></include>`)
	if least, most := scene.Bounds(w.Visuals); w.Max.X < 220 || w.Floor != 0 || most.X != 50 || least.X != -50 {
		t.Errorf("bodies have ground up to %v, and lidars up to %v", w.Max, most)
	}
}

func TestActorsBecomePeople(t *testing.T) {
	actor := `<include><uri>cube</uri></include><actor name="ann"><pose>10 0 1 0 0 0</pose><skin><filename>absent.dae</filename></skin><script><trajectory>`
	for _, w := range [][3]int{{0, 0, 0}, {2, 3, 0}, {4, 3, 0}, {6, 3, 1}} {
		actor += fmt.Sprintf(`<waypoint><time>%d</time><pose>%d %d 0 0 0 0</pose></waypoint>`, w[0], w[1], w[2])
	}
	for version, x := range map[string]float64{"1.6": 0, "1.9": 10} {
		got := mustLoad(t, version, actor+`</trajectory></script></actor>`).People[0]
		if want := []geom.Vec2{{X: x}, {X: x + 3}, {X: x + 3, Y: 1}, {X: x + 3}}; got.Name != "ann" || !slices.Equal(got.Route, want) || got.Speed != 1 || got.Pause != 0.5 {
			t.Errorf("in SDF %s, got %+v", version, got)
		}
	}
}

func TestARobotInTheWorldIsNoPartOfTheMap(t *testing.T) {
	w := mustLoad(t, "1.6", `<include><uri>cube</uri></include><model name="bot"><pose>4 5 0 0 0 1</pose><include><uri>cube</uri><plugin filename="libgazebo_ros_planar_move.so"/></include></model>`)
	if r := w.Robots; len(r) != 1 || r[0].Model.Name != "bot" || r[0].Pose.X != 4 || math.Abs(r[0].Pose.Theta-1) > 1e-9 || len(w.Triangles) != 12 {
		t.Errorf("got %+v and %d triangles", r, len(w.Triangles))
	}
}

func TestBadWorldsAreRefusedInWords(t *testing.T) {
	mesh := func(kind, uri string) string {
		return fmt.Sprintf(`<%s name="s"><geometry><mesh><uri>%s</uri></mesh></geometry></%[1]s>`, kind, uri)
	}
	var doubling []string
	for i := range 40 {
		doubling = append(doubling, fmt.Sprint("d", i), fmt.Sprintf(`<sdf><model name="m"><include><uri>d%d</uri></include><include><uri>d%[1]d</uri></include></model></sdf>`, i+1))
	}
	doubling = append(doubling, "d40", `<sdf><model name="m"/></sdf>`, "self", `<sdf><model name="m"><include><uri>self</uri></include></model></sdf>`)
	const many = `<population name="p"><model name="m">%s</model><model_count>%s</model_count><box/></population>`
	for body, want := range map[string]string{
		`<include><uri>a</uri></include><model name="m"><link name="l">` + mesh("visual", "b.dae") + mesh("collision", "c.dae") + `</link></model>`: `3 of the files`,
		`<include><uri>self</uri></include>`:  "self:1: it includes self, which is a cycle",
		`<include><uri>d0</uri></include>`:    "past the limit of 500000",
		`<include/>`:                          "needs a <uri>",
		fmt.Sprintf(many, cube, "1000000000"): "1000000000 copies are past the limit",
		fmt.Sprintf(many, strings.Replace(cube, "<box><size>1 1 1</size></box>", "<sphere><radius>9</radius></sphere>", 1), "100000"): "limit of 10000000 triangles",
		`<frame name="a" attached_to="b"/><frame name="b" attached_to="a"/>`:                                                          "cycle of frames",
		`<model name="m"><pose relative_to="gone"/></model>`:                                                                          `"gone", and there is no such frame`,
		`<model name="m"><pose>1,5 0 0 0 0 0</pose></model>`:                                                                          "decimal point",
		`<model name="m"><pose>1e300 0 0 0 0 0</pose>` + cube + `</model>`:                                                            "not a finite number",
		`<model name="m">` + strings.ReplaceAll(cube, "box", "blob") + `</model>`:                                                     "<blob> is not supported",
		``: "no collision geometry",
	} {
		if _, err := loadWorld("1.9", body, doubling...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80s: got %v, want %q", body, err, want)
		}
	}
}

func FuzzWorld(f *testing.F) {
	for _, path := range []string{"tests/gazebo/testdata/yard/models/rack/rack.sdf", "simcore/internal/format/worldfile/testdata/gazebo-v1.sdf", "tests/gazebo/testdata/car.sdf"} {
		text, err := os.ReadFile(filepath.Join(testenv.Root(), path))
		if err != nil {
			f.Fatal(err)
		}
		f.Add(`<include merge="true"><uri>model://tray</uri><experimental:params><link element_id="l" action="modify"><pose>1 0 0 0 0 0</pose></link></experimental:params></include>
			<include><uri>o</uri></include><population name="p"><model name="m">`+cube+`</model><box/></population><state><model name="m"><scale>1 2 3</scale></model></state>`, string(text))
	}
	f.Add(`<model name="m">`+strings.Replace(cube, "</link>", `<visual name="v"><geometry><sphere><radius>1</radius></sphere></geometry><laser_retro>1</laser_retro>
		<material><diffuse>1 0 0 1</diffuse><script><uri>o.material</uri><name>M</name></script></material></visual></link>`, 1)+`</model>`,
		"material M\n{\nambient 1 0 0\ntexture o.material\nscale 2 0.5\n}\n")
	f.Fuzz(func(t *testing.T, body, other string) {
		w, err := loadWorld("1.7", body, "o", other, "o.material", other, "model://tray", `<sdf><model name="m">`+cube+`</model></sdf>`)
		if err != nil {
			return
		}
		if !geom.Finite(w.Min.X, w.Max.Z, w.Floor) {
			t.Error("the map is not finite")
		}
		look, err := w.MarshalLook(true)
		if err = errors.Join(err, w.UnmarshalLook(look)); err != nil {
			t.Errorf("its look does not survive being stored: %v", err)
		}
	})
}

func BenchmarkLoadTheAWSWarehouse(b *testing.B) {
	path := testenv.Shared(b, "gazebo/aws_robomaker_small_warehouse_world/worlds/small_warehouse/small_warehouse.world")
	for b.Loop() {
		if _, err := Load(path, mapload.Options{}, sdf.Disk{Resolver: resource.New(resource.Options{})}); err != nil {
			b.Fatal(err)
		}
	}
}
