package servetest

import (
	"slices"
	"sync"
	"testing"

	"paddock/simcore/internal/sim/floorplan"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/scene"
	"paddock/simcore/internal/sim/sensor"
	"paddock/simcore/internal/sim/site"
	"paddock/simcore/internal/sim/world"
)

// Room is 10 by 10 m inside, round the origin.
var Room = sync.OnceValue(func() *scene.Map {
	var triangles []geom.Triangle
	for _, box := range [][6]float64{{-6, -6, -0.1, 6, 6, 0}, {-6, -6, 0, -5, 6, 2}, {5, -6, 0, 6, 6, 2}, {-6, -6, 0, 6, -5, 2}, {-6, 5, 0, 6, 6, 2}} {
		triangles = scene.AppendBox(triangles, geom.Vec3{X: box[0], Y: box[1], Z: box[2]}, geom.Vec3{X: box[3], Y: box[4], Z: box[5]})
	}
	m, _ := floorplan.NewMap("room", triangles)
	return m
})

// NewWorld returns an empty Room with the place "dock". Beside the default model it has "low",
// and "sonar" with two range sensors that look ahead, at 25 and 0.25 Hz.
func NewWorld(t testing.TB) *world.World {
	t.Helper()
	low := model.Default()
	low.Name, low.Body.Height, low.Lidars[0].Mount.Z = "low", 0.15, 0.1
	low.Lidars[0].Rate = 15
	sonar := model.Default()
	sonar.Name, sonar.Sensors = "sonar", []model.Sensor{rangeSensor(t, "fast", 25), rangeSensor(t, "slow", 0.25)}
	setup := world.Setup{Models: []*model.Model{model.Default(), low, sonar}, Places: []world.Place{{Name: "dock", Pose: geom.Pose{X: -3, Y: -3, Theta: 1}}}}
	w, err := world.New(site.New(Room()), setup, 1)
	Must(t, err)
	t.Cleanup(w.Close)
	return w
}

// Empty removes every robot and thing, so that a world can serve another test.
func Empty(t testing.TB, w *world.World) {
	for _, r := range slices.Clone(w.Robots()) {
		Must(t, w.Apply(world.Input{RemoveRobot: &world.RemoveRobot{Robot: r.ID}}))
	}
	for _, thing := range slices.Clone(w.Things()) {
		Must(t, w.Apply(world.Input{RemoveThing: &world.RemoveThing{Name: thing.Name}}))
	}
}

func rangeSensor(t testing.TB, name string, rate float64) model.Sensor {
	spec, err := sensor.NewSpec("range")
	Must(t, err)
	described, err := sensor.Describe(spec)
	Must(t, err)
	described.Name, described.Frame, described.Rate, described.Noise = name, name, rate, 0
	return described
}
