package model_test

import (
	"encoding/xml"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"paddock/internal/rosconv"
	"paddock/msgs"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/raycast"
)

func TestEveryPresetPasses(t *testing.T) {
	for _, m := range model.Presets() {
		if err := errors.Join(m.Check(), m.WithoutNoise().Check()); err != nil {
			t.Errorf("%s: %v", m.Name, err)
		}
	}
}

func TestAFaultNamesItsField(t *testing.T) {
	for _, c := range []struct {
		field  string
		stored bool // Release 0.1.0 took it, so Validate must.
		change func(*model.Model)
	}{
		{"body.radius", false, func(m *model.Model) { m.Body.Radius = math.NaN() }},
		{"body.polygon", false, func(m *model.Model) { m.Body.Polygon = []geom.Vec2{{}, {X: 1, Y: 1}, {X: 1}, {Y: 1}} }},
		{"drive.wheelbase", false, func(m *model.Model) { m.Drive.Kind = model.Ackermann }},
		{"drive.command_timeout", false, func(m *model.Model) { m.Drive.CommandTimeout = 0.001 }},
		{"lidars[0].frame", false, func(m *model.Model) { m.Lidars[0].Frame = m.IMU.Frame }},
		{"lidars[1].name", false, func(m *model.Model) { m.Lidars = append(m.Lidars, m.Lidars[0]) }},
		{"lidars[0].name", false, func(m *model.Model) { m.Lidars[0].Name = "front scan" }},
		{"lidars[0].beams", false, func(m *model.Model) { m.Lidars[0].Beams = 40_000 }},
		{"lidars[0].beams", true, func(m *model.Model) { m.Lidars[0].Beams = 32_768 }},
		{"lidars[0].field_of_view", true, func(m *model.Model) { m.Lidars[0].FieldOfView = 1e-6 }},
		{"lidars[0].name", true, func(m *model.Model) { m.Lidars[0].Name = "move_base/status" }},
		{"lidars[0].name", true, func(m *model.Model) { m.Lidars[0].Name = strings.Repeat("a", 300) }},
		{"imu.frame", true, func(m *model.Model) { m.IMU.Frame = "wheel_right_link" }},
	} {
		m := model.Default()
		c.change(m)
		if fault, ok := errors.AsType[*model.FieldError](m.Check()); !ok || fault.Field != c.field || (m.Validate() == nil) != c.stored {
			t.Errorf("%s: Check gives %v, and Validate %v", c.field, m.Check(), m.Validate())
		}
	}
}

func TestTheRayCasterTakesEveryLidarThatPasses(t *testing.T) {
	random, passed := rand.New(rand.NewPCG(1, 2)), 0
	pick := func(values ...float64) float64 { return values[random.IntN(len(values))] }
	for range 2000 {
		m := model.Default()
		l := &m.Lidars[0]
		l.Beams, l.Rings = int(pick(1, 2, 360, model.MaxBeams, model.MaxBeams+1)), int(pick(1, 2, 16, 256))
		l.FieldOfView, l.Facing = pick(1e-9, 1e-7, 0.003, 1, 6.279, 6.28, 6.287), pick(-2*math.Pi, 0, 2*math.Pi)
		l.ElevationMin, l.ElevationMax = pick(-math.Pi/2, 0, math.Pi/2), pick(1e-8, 1e-5, math.Pi/2)
		if m.Check() != nil {
			continue
		}
		passed++
		sent := m.Proto().Lidars[0]
		_, err := raycast.NewBeams(raycast.Pattern{
			Columns: l.Beams, AngleMin: sent.AngleMin, AngleStep: sent.AngleIncrement,
			Rings: l.Rings, ElevationMin: sent.ElevationMin, ElevationStep: sent.ElevationIncrement,
		})
		if err != nil {
			t.Fatalf("%+v passes, but %v", l, err)
		}
	}
	if passed < 300 {
		t.Errorf("only %d passed", passed)
	}
}

// description is a [rosconv.Sink] that keeps the URDF.
type description string

func (*description) Wants(int) bool { return true }

func (d *description) Publish(_ int, m msgs.Message) {
	if text, ok := m.(*msgs.String); ok {
		*d = description(text.Data)
	}
}

func TestNoSensorMayTakeANameThatTheConverterGivesOut(t *testing.T) {
	for _, m := range model.Presets() {
		converter, urdf := rosconv.NewRobot(m.Proto(), nil, rosconv.Options{}), description("")
		converter.Describe(0, &urdf)
		type named struct {
			Name string `xml:"name,attr"`
		}
		var robot struct {
			Links  []named `xml:"link"`
			Joints []named `xml:"joint"`
		}
		if err := xml.Unmarshal([]byte(urdf), &robot); err != nil || len(robot.Links) < 6 {
			t.Fatalf("%d links, %v", len(robot.Links), err)
		}
		m.Lidars = append(m.Lidars, m.Lidars[0])
		passes := func(topic, frame string) bool {
			extra := &m.Lidars[len(m.Lidars)-1]
			extra.Name, extra.Frame = topic, frame
			return m.Check() == nil
		}
		if !passes("extra", "extra") {
			t.Fatal(m.Check())
		}
		for _, part := range slices.Concat(robot.Links, robot.Joints) {
			if passes("extra", strings.TrimSuffix(part.Name, "_joint")) {
				t.Errorf("%s: a frame may clash with %s", m.Name, part.Name)
			}
		}
		for _, topic := range converter.Topics() {
			if passes(strings.TrimPrefix(topic.Name, "/"), "extra") {
				t.Errorf("%s: a lidar may take %s", m.Name, topic.Name)
			}
		}
	}
}

func TestWithoutNoiseLeavesTheOriginal(t *testing.T) {
	m := model.Default()
	if exact := m.WithoutNoise(); exact.Lidars[0].Noise != 0 || exact.Odometry.TurnDrift != 0 || exact.IMU.TurnRateBias != 0 || m.Lidars[0].Noise == 0 {
		t.Errorf("the copy is %+v, and the original %+v", exact, m)
	}
}

func TestClientsGetCornersCounterClockwise(t *testing.T) {
	body := model.Body{Polygon: []geom.Vec2{{}, {Y: 4}, {X: 3}}}.Proto()
	if body.Radius != 4 || body.Polygon[0].X != 3 || body.Polygon[1].Y != 4 {
		t.Errorf("got %v", body)
	}
}

func TestOnlyAFlatLidarOverlooksALowRobot(t *testing.T) {
	low := &model.Model{Body: model.Body{Height: 0.1}}
	for mount, want := range map[model.Mount]int{{Z: 0.2}: 1, {Z: 0.05}: 0, {Z: 0.2, Pitch: math.Pi}: 1, {Z: 0.2, Roll: 3.14}: 1, {Z: 0.2, Roll: 0.3}: 0} {
		m := model.Default()
		m.Lidars[0].Mount = mount
		if got := m.Overlooks(low); len(got) != want {
			t.Errorf("%+v: got %q", mount, got)
		}
	}
}
