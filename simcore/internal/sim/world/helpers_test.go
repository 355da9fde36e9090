package world

import (
	"math"
	"slices"
	"sync"
	"testing"

	"google.golang.org/protobuf/proto"

	simproto "paddock/proto"
	"paddock/simcore/internal/sim/floorplan"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/scene"
	"paddock/simcore/internal/sim/sensor"
	"paddock/simcore/internal/sim/site"
)

// wall is an upright sheet of no thickness.
func wall(x0, y0, x1, y1, bottom, top float32) []geom.Triangle {
	return []geom.Triangle{
		{{x0, y0, bottom}, {x1, y1, bottom}, {x1, y1, top}},
		{{x0, y0, bottom}, {x1, y1, top}, {x0, y0, top}},
	}
}

func block(x0, y0, z0, x1, y1, z1 float64) []geom.Triangle {
	return scene.AppendBox(nil, geom.Vec3{X: x0, Y: y0, Z: z0}, geom.Vec3{X: x1, Y: y1, Z: z1})
}

// room is 10 by 10 m round the origin, with walls of no thickness.
func room(t testing.TB, furniture ...[]geom.Triangle) *scene.Map {
	t.Helper()
	return roomOf(t, 5, furniture...)
}

// roomOf has its walls that many metres from the origin. A small room is prepared sooner.
func roomOf(t testing.TB, half float32, furniture ...[]geom.Triangle) *scene.Map {
	t.Helper()
	triangles := block(-float64(half), -float64(half), -0.1, float64(half), float64(half), 0)
	furniture = append(furniture, wall(-half, -half, half, -half, 0, 2), wall(half, -half, half, half, 0, 2),
		wall(half, half, -half, half, 0, 2), wall(-half, half, -half, -half, 0, 2))
	for _, piece := range furniture {
		triangles = append(triangles, piece...)
	}
	return sharedMap(t, "room", triangles)
}

// sites holds those of the maps that tests share, since finding the ground takes longer than most tests.
var sites = struct {
	sync.Mutex
	all []*site.Site
}{all: []*site.Site{warehouse}}

// sharedMap returns the same map whenever it is given the same triangles. The caller must not change it.
func sharedMap(t testing.TB, name string, triangles []geom.Triangle) *scene.Map {
	t.Helper()
	sites.Lock()
	defer sites.Unlock()
	for _, s := range sites.all {
		if m := s.Map(); m.Name == name && slices.Equal(m.Triangles, triangles) {
			return m
		}
	}
	m, err := floorplan.NewMap(name, triangles)
	must(t, err)
	sites.all = append(sites.all, site.New(m))
	return m
}

// siteOf returns the one site of a shared map, or a new site of any other.
func siteOf(m *scene.Map) *site.Site {
	sites.Lock()
	defer sites.Unlock()
	if i := slices.IndexFunc(sites.all, func(s *site.Site) bool { return s.Map() == m }); i >= 0 {
		return sites.all[i]
	}
	return site.New(m)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var warehouse = site.New(scene.Builtin())

func newWorld(t testing.TB, floor *scene.Map, setup Setup) *World {
	t.Helper()
	w, err := New(siteOf(floor), setup, 1)
	must(t, err)
	t.Cleanup(w.Close)
	return w
}

// variant is the default model with changes.
func variant(name string, change func(*model.Model)) *model.Model {
	m := model.Default()
	m.Name = name
	change(m)
	return m
}

// mixedModels are a disc, a square omni and a long car.
func mixedModels() []*model.Model {
	return []*model.Model{
		model.Default(),
		variant("omni", func(m *model.Model) { m.Drive.Kind, m.Body = model.Omni, model.Box(0.5, 0.5, 0.4) }),
		variant("car", func(m *model.Model) {
			m.Drive.Kind, m.Drive.Wheelbase, m.Drive.MaxSteeringAngle = model.Ackermann, 0.5, math.Pi/4
			m.Body = model.Box(0.8, 0.3, 0.4)
		}),
	}
}

func addAt(t testing.TB, w *World, modelName string, x, y, theta float64) *Robot {
	t.Helper()
	r, err := w.AddRobot(AddRobot{Model: modelName, Pose: &geom.Pose{X: x, Y: y, Theta: theta}})
	must(t, err)
	r.Listen = ListenToSensors
	return r
}

// hold repeats a command for that long, and reports whether there was contact.
func hold(t testing.TB, w *World, r *Robot, command geom.Twist, seconds float64) (contact bool) {
	t.Helper()
	for range ticks(seconds) {
		must(t, w.Drive(r, command))
		w.Step()
		contact = contact || r.Contact
	}
	return contact
}

func run(w *World, seconds float64) {
	for range ticks(seconds) {
		w.Step()
	}
}

func decode(t testing.TB, r *Robot) *simproto.SensorPacket {
	t.Helper()
	packet := &simproto.SensorPacket{}
	must(t, proto.Unmarshal(r.Packet, packet))
	return packet
}

// nextScan steps until the robot's first lidar fires.
func nextScan(t testing.TB, w *World, r *Robot) []float32 {
	t.Helper()
	for range ticksPerSecond {
		if w.Step(); r.Fired&sensor.Lidars != 0 {
			return decode(t, r).Lidar.Ranges
		}
	}
	t.Fatal("no scan in a second")
	return nil
}

func near[T float32 | float64](t testing.TB, what string, got T, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(float64(got)-want) <= tolerance) {
		t.Errorf("%s is %v, want %v within %v", what, got, want, tolerance)
	}
}
