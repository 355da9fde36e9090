package bag

import (
	"testing"

	"paddock/internal/rosconv"
	simproto "paddock/proto"
	"paddock/simcore/internal/sim/sensor"
)

// A kind with no converter would be missing from bags, and from the bridge of the same release.
func TestEveryKindOfSensorHasAConverter(t *testing.T) {
	model := &simproto.RobotModel{}
	for _, kind := range sensor.Kinds() {
		spec, err := sensor.NewSpec(kind)
		if err != nil {
			t.Fatal(err)
		}
		described, err := sensor.Describe(spec)
		if err != nil {
			t.Fatal(err)
		}
		model.Sensors = append(model.Sensors, &simproto.Sensor{Kind: kind, Name: kind, Settings: string(described.Settings)})
	}
	for _, err := range rosconv.NewRobot(model, nil, rosconv.Options{}).Skipped() {
		t.Error(err)
	}
}
