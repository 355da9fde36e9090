package worldfile

import (
	"math"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"paddock/internal/resource"
	"paddock/simcore/internal/format/mapload"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/scene"
	"paddock/simcore/internal/sim/sensor"
	"paddock/simcore/internal/sim/site"
	"paddock/simcore/internal/sim/world"
)

const fixture = "testdata/world-v1.yaml"

func points(xy ...float64) (all []geom.Vec2) {
	for pair := range slices.Chunk(xy, 2) {
		all = append(all, geom.Vec2{X: pair[0], Y: pair[1]})
	}
	return all
}

func box(length, width, height float64) model.Body {
	x, y := length/2, width/2
	return model.Body{Polygon: points(x, y, -x, y, -x, -y, x, -y), Height: height}
}

// The figures here are spelt out, and not taken from the code: a default is part of what a file means.
func version1Models() []*model.Model {
	cart := model.Model{
		Name: "cart", Body: model.Body{Polygon: points(0.5, 0.2, -0.1, 0.2, -0.1, -0.2, 0.5, -0.2), Height: 0.45},
		Drive: model.Drive{
			Kind: model.Ackermann, MaxSpeed: 1.5, MaxTurnRate: 1.25, MaxAcceleration: 2, MaxTurnAcceleration: 3,
			CommandTimeout: 0.75, WheelRadius: 0.06, Track: 0.3, Wheelbase: 0.4, MaxSteeringAngle: math.Pi / 6,
		},
		Lidars: []model.Lidar{{
			Name: "front", Frame: "front_laser", Mount: model.Mount{X: 0.45, Y: 0.05, Z: 0.25, Roll: 0.01, Pitch: 0.02, Yaw: math.Pi / 4},
			Rate: 20, Beams: 91, FieldOfView: math.Pi, Facing: 0.5, Rings: 3, ElevationMin: -0.1, ElevationMax: 0.2, RangeMin: 0.2, RangeMax: 8, Noise: 0.02,
			Sweep: model.Clockwise, Intensity: true,
		}, {
			Name: "scan", Frame: "rear_laser", Mount: model.Mount{Z: 0.2},
			Rate: 10, Beams: 1080, FieldOfView: 2 * math.Pi, Rings: 1, RangeMin: 0.12, RangeMax: 30, Noise: 0.01,
		}},
		IMU: model.IMU{
			Frame: "gyro", Mount: model.Mount{X: 0.1, Z: 0.15}, Rate: 50,
			AccelerationNoise: 0.03, TurnRateNoise: 0.004, AccelerationBias: 0.006, TurnRateBias: 0.0007,
			Orientation: true, OrientationNoise: 0.002, OrientationDrift: 0.01,
		},
		Odometry:       model.Odometry{Rate: 25, DistanceDrift: 0.02, TurnDrift: 0.03, HeadingDrift: 0.004, SpeedNoise: 0.005, TurnRateNoise: 0.006},
		BaseLinkHeight: 0.07,
	}
	puck, plain := cart, model.Default() // whose own figures the example states
	puck.Name, puck.Body, puck.Drive.Kind, puck.Lidars = "puck", model.Body{Radius: 0.15, Height: 0.45}, model.Omni, nil
	plain.Name, plain.Body = "plain", box(0.4, 0.3, 0.4)
	return []*model.Model{&cart, &puck, plain}
}

func version1Things() []world.ThingSpec {
	leaf := func(width, thickness, height float64) model.Body {
		return model.Body{Polygon: points(0, -thickness/2, width, -thickness/2, width, thickness/2, 0, thickness/2), Height: height}
	}
	return []world.ThingSpec{
		{Name: "pallet", Kind: world.Box, Body: box(1.2, 0.8, 0.9), Pose: geom.Pose{Y: -4, Theta: math.Pi}},
		{Name: "drum", Kind: world.Box, Body: model.Body{Radius: 0.3, Height: 0.6}, Pose: geom.Pose{X: 2, Y: -4}},
		{Name: "wedge", Kind: world.Box, Body: model.Body{Polygon: points(0, 0, 0.5, 0, 0, 0.5), Height: 0.6}, Pose: geom.Pose{X: -1.5, Y: -4}},
		{
			Name: "slider", Kind: world.Door, Body: leaf(1, 0.1, 2.2), Pose: geom.Pose{X: -5, Y: 2},
			Door: world.DoorSpec{Slide: -0.5, Duration: 1, Open: true, Sense: 0.5, Period: 3},
		},
		{Name: "hatch", Kind: world.Door, Body: leaf(1, 0.05, 2), Pose: geom.Pose{X: 5, Y: 2, Theta: math.Pi / 2}, Door: world.DoorSpec{Swing: -math.Pi / 4, Duration: 2}},
		{Name: "plain_door", Kind: world.Door, Body: leaf(0.75, 0.05, 2), Pose: geom.Pose{X: 3, Y: 2, Theta: math.Pi / 2}, Door: world.DoorSpec{Swing: math.Pi / 2, Duration: 2}},
		{Name: "visitor", Kind: world.Person, Body: model.Body{Radius: 0.2, Height: 1.6}, Route: points(-2, 2, 1, 2), Speed: 0.8, Pause: 2},
		{Name: "porter", Kind: world.Person, Body: model.Body{Radius: 0.25, Height: 1.7}, Route: points(-5, 4), Speed: 1.2},
		{Name: "trolley", Kind: world.Vehicle, Body: box(0.8, 0.4, 1.6), Route: points(-2, 4, 2, 4), Speed: 0.5, Pause: 1},
		{Name: "parked", Kind: world.Vehicle, Body: box(1.6, 0.9, 1.5), Route: points(4.5, 4.3), Speed: 1},
	}
}

func loadFixture(t testing.TB) (*File, *scene.Map) {
	t.Helper()
	f, err := Load(fixture, resource.Options{})
	if err != nil {
		t.Fatal(err)
	}
	siteMap, err := mapload.Load(f.Map, f.MapOptions)
	if err != nil {
		t.Fatal(err)
	}
	return f, siteMap
}

func TestTheVersion1WorldAlwaysMeansTheSame(t *testing.T) {
	f, _ := loadFixture(t)
	f.Setup.Models = slices.DeleteFunc(f.Setup.Models, func(m *model.Model) bool {
		return slices.ContainsFunc(sensor.Presets(), func(preset *model.Model) bool { return preset.Name == m.Name })
	})
	want := &File{
		Map: filepath.Join("testdata", "hall-v1.obj"), MapOptions: mapload.Options{Up: "z", Scale: 0.01, Floor: new(0.1)}, GridCollision: true,
		Finishes: map[string]scene.Finish{},
		Setup: world.Setup{
			Seed: 42, Patrol: true, Crowd: 1, Models: version1Models(), Things: version1Things(),
			Spawns: []world.Place{{Name: "dock", Pose: geom.Pose{X: -4, Theta: 0.25}, HasHeading: true}},
			Places: []world.Place{{Name: "shelf", Pose: geom.Pose{X: 4, Y: 0.5, Theta: -math.Pi / 2}, HasHeading: true}},
			Zones: []world.Zone{
				{Name: "bay", Polygon: points(-5, -4.5, -3, -4.5, -3, -2.5, -5, -2.5), Spawn: true},
				{Name: "corner", Polygon: points(4, -4, 5.5, -4, 5.5, -2.5)},
			},
		},
	}
	if diff := cmp.Diff(want, f, cmpopts.IgnoreUnexported(File{}), cmpopts.EquateApprox(0, 1e-12)); diff != "" {
		t.Error(diff)
	}
}

func TestTheVersion1WorldAlwaysRuns(t *testing.T) {
	f, siteMap := loadFixture(t)
	if size := siteMap.Max.Sub(siteMap.Min); math.Abs(size.X-12) > 1e-6 || math.Abs(size.Z-2.5) > 1e-6 {
		t.Errorf("the hall measures %v", size)
	}
	w, err := f.NewWorld(site.New(siteMap), 1)
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	for range 2 {
		if _, err := w.AddRobot(world.AddRobot{}); err != nil {
			t.Fatal(err)
		}
	}
	if first, second := w.Robots()[0], w.Robots()[1]; first.ModelName != "cart" || first.Pose != (geom.Pose{X: -4, Theta: 0.25}) || second.Pose.X > -3 || second.Pose.Y > -2.5 {
		t.Errorf("robots of model %q start at %v and %v, and not at the dock and in the bay", first.ModelName, first.Pose, second.Pose)
	}
	if slider := w.Thing("slider").Now; slider.X != -5.5 || len(w.Things()) != 11 {
		t.Errorf("of %d things, the open door is at %v", len(w.Things()), slider)
	}
	for range 450 {
		w.Step()
	}
	if slider, trolley := w.Thing("slider").Now, w.Thing("trolley").Now; slider.X != -5 || math.Abs(trolley.X-0.25) > 0.01 {
		t.Errorf("after 4.5 s the door on a timer is at %v, and the trolley at %v", slider, trolley)
	}
}
