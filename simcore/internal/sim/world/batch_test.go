package world

import (
	"bytes"
	"testing"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
)

func TestARobotsPacketIsTheSameInABatchAsAlone(t *testing.T) {
	models := append(mixedModels(), variant("askew", func(m *model.Model) {
		m.IMU.Mount, m.IMU.Rate, m.Odometry.Rate = model.Mount{X: 0.1, Y: -0.05, Roll: 0.3, Pitch: -1, Yaw: 2}, 70, 30
	}))
	m, _ := rampHall(t, 5*degree)
	for _, noise := range []bool{true, false} {
		w, plain := newWorld(t, m, Setup{Noise: noise, Models: models}), 0
		for i := range 40 {
			r, err := w.AddRobot(AddRobot{Model: models[i%len(models)].Name})
			must(t, err)
			r.Listen, r.Faults.Slip = ListenToSensors, 0.1*float64(i%3)
		}
		for range 400 {
			for i, r := range w.robots {
				r.obey(geom.Twist{Linear: 0.3 * float64(i%5-1), Lateral: 0.2, Angular: 0.2 * float64(i%3-1)})
			}
			w.Step()
			for _, r := range w.robots {
				got := bytes.Clone(r.Packet)
				if w.bystander().read(r); !bytes.Equal(got, r.Packet) {
					t.Fatalf("%s at tick %d sent %x, want %x", r.Name, w.tick, got, r.Packet)
				}
				if r.isPlain() {
					plain++
				}
			}
		}
		if plain < 5000 {
			t.Errorf("only %d packets were plain", plain)
		}
	}
}
