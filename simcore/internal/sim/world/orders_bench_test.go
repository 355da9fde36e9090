package world

import (
	"fmt"
	"testing"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/order"
	"paddock/simcore/internal/sim/pilot"
)

// Each vehicle shuttles under a shelf, and every other one carries it along.
func BenchmarkATickOfAThousandVehiclesAndShelves(b *testing.B) {
	w := newWorld(b, roomOf(b, 65), Setup{})
	for i := range 1000 {
		x, y := float64(i/50*6-60), float64(i%50*2-50)
		must(b, w.Apply(Input{PutLoad: new(loadAt(Shelf, fmt.Sprint(i), x, y))}))
		r, err := w.AddRobot(AddRobot{Pose: &geom.Pose{X: x, Y: y}, Pilot: pilot.GuidedName})
		must(b, err)
		var xy []float64
		for range 100 {
			xy = append(xy, x, y, x+3, y)
		}
		o := route("o", xy...)
		if i%2 == 0 {
			o.Nodes[0].Actions = []order.Action{{ID: "p", Type: order.Pick, Blocking: order.Hard}}
		}
		must(b, give(w, r, o))
	}
	for b.Loop() {
		w.Step()
	}
}
