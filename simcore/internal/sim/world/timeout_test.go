package world

import (
	"testing"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
)

func TestACommandTimeoutOfZeroMeansNever(t *testing.T) {
	m := model.Default()
	m.Drive.CommandTimeout = 0
	w := newWorld(t, warehouse.Map(), Setup{Models: []*model.Model{m}})
	driven := addAt(t, w, "", 0, 0, 0)
	demo, err := w.AddRobot(AddRobot{Wanders: true, Pose: &geom.Pose{X: 5}})
	must(t, err)
	if !driven.TimedOut() {
		t.Error("it has a command before its first")
	}
	spin := geom.Twist{Angular: 1}
	must(t, w.Drive(driven, spin))
	must(t, w.Drive(demo, spin))
	run(w, 0.4)
	if demo.Command != spin {
		t.Error("the built-in pilot does not give way")
	}
	run(w, 100)
	if driven.Wheels != spin || driven.TimedOut() || demo.Command == spin {
		t.Errorf("the driven robot moves at %v, and the built-in pilot's command is %v", driven.Wheels, demo.Command)
	}
	must(t, w.Apply(Input{Park: &Park{Robot: driven.ID, Parked: true}}))
	run(w, 1)
	if driven.Wheels != (geom.Twist{}) {
		t.Errorf("with its controller gone it moves at %v", driven.Wheels)
	}
}
