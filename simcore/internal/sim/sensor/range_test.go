package sensor

import (
	"math"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	simproto "paddock/proto"
	"paddock/simcore/internal/sim/floorplan"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/raycast"
	"paddock/simcore/internal/sim/rng"
	"paddock/simcore/internal/sim/scene"
	"paddock/simcore/internal/sim/site"
)

// poles are bodies for a Caster.
type poles []raycast.Cylinder

func (p poles) AddTo(scan *raycast.Scanner, _ geom.Vec2, _ float64, _ bool) { scan.Cylinders(p) }
func (poles) Show(*Figures, geom.Vec2, float64)                             {}
func (poles) Contacts(float64) []geom.Vec2                                  { return nil }
func (poles) Docks() []geom.Pose                                            { return nil }

// newRanger returns a function that takes an exact reading, on a floor that ends at y = 9,
// with a wall along x = 3.
func newRanger(t *testing.T, change func(*rangeSpec)) func(geom.Pose, poles) float64 {
	t.Helper()
	triangles := scene.AppendBox(nil, geom.Vec3{X: -20, Y: -20, Z: -0.1}, geom.Vec3{X: 20, Y: 9})
	triangles = scene.AppendBox(triangles, geom.Vec3{X: 3, Y: -20}, geom.Vec3{X: 3.2, Y: 9, Z: 3})
	hall, err := floorplan.NewMap("hall", triangles)
	if err != nil {
		t.Fatal(err)
	}
	spec, _ := NewSpec("range") // which Describe would fail without
	spec.(*rangeSpec).Noise = 0
	change(spec.(*rangeSpec))
	described, err := Describe(spec)
	if err != nil {
		t.Fatal(err)
	}
	m := model.Default()
	m.Lidars, m.Sensors = nil, []model.Sensor{described}
	suite, err := NewSuite(m, site.New(hall), 10*time.Millisecond, false)
	if err != nil {
		t.Fatal(err)
	}
	return func(pose geom.Pose, bodies poles) float64 {
		var got simproto.SensorPacket
		if err := proto.Unmarshal(suite.Append(nil, firstOther, &Body{Pose: pose}, 0, &Caster{Bodies: bodies}), &got); err != nil {
			t.Fatal(err)
		}
		return float64(got.Readings[0].Values[0])
	}
}

func TestARangerReadsTheNearestPointInItsCone(t *testing.T) {
	random := rng.NewKey(1, "cones")
	for i := range uint64(60) {
		draw := func(n uint64, least, most float64) float64 {
			return least + (most-least)*random.With(i).With(n).Uniform()
		}
		half, yaw, pose := draw(0, 0.02, 0.8), draw(1, -1, 1), geom.Pose{X: draw(2, 0, 2.5), Theta: draw(3, -0.5, 0.5)}
		read := newRanger(t, func(s *rangeSpec) { s.FieldOfView, s.Mount.Yaw, s.RangeMax = 2*half, yaw, 1000 })
		// The wall's nearest point is straight along +X, or else on the cone's rim.
		offAxis := max(0, math.Abs(pose.Theta+yaw)-half)
		if got, want := read(pose, nil), (3-pose.X)/math.Cos(offAxis); offAxis < 1 && !(math.Abs(got-want) < 1e-3) {
			t.Errorf("a cone of %.3f at %v, turned by %.3f, reads %v, want %v", 2*half, pose, yaw, got, want)
		}
	}
}

func TestWhatARangerSees(t *testing.T) {
	away, inf := geom.Pose{Theta: math.Pi}, math.Inf(1)
	pole := func(x, y, radius, top float32) poles { return poles{{X: x, Y: y, Radius: radius, Top: top}} }
	down := func(s *rangeSpec) { s.Mount.Pitch, s.FieldOfView, s.RangeMax = math.Pi/2, 0.1, 0.5 }
	for name, c := range map[string]struct {
		change func(*rangeSpec)
		pose   geom.Pose
		bodies poles
		want   float64
	}{
		"no echo from the floor":    {nil, away, nil, inf},
		"a thin pole far off":       {nil, away, pole(-3.9, 0.123, 0.01, 1), math.Hypot(3.9, 0.123) - 0.01},
		"a pole beside the cone":    {nil, away, pole(-1, 0.3, 0.02, 1), inf},
		"a body below the mount":    {nil, away, pole(-1.2, 0, 0.2, 0.1), 1},
		"too near":                  {nil, geom.Pose{X: 2.99}, nil, -inf},
		"looking down at the floor": {down, away, nil, 0.15},
		"looking over a cliff":      {down, geom.Pose{Y: 9.1}, nil, inf},
	} {
		if c.change == nil {
			c.change = func(*rangeSpec) {}
		}
		if got := newRanger(t, c.change)(c.pose, c.bodies); got != c.want && !(math.Abs(got-c.want) < 0.01) {
			t.Errorf("%s: %v, want %v", name, got, c.want)
		}
	}
}
