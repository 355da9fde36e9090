package world

import (
	"sync"
	"testing"

	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/site"
)

func TestPreparingModelsBesideStepsChangesNothing(t *testing.T) {
	var hashes []any
	for _, prepare := range []bool{false, true} {
		// The shared site may have nothing left to prepare.
		w, err := New(site.New(room(t)), Setup{Models: model.Presets(), Noise: true, Patrol: true, Crowd: 2}, 1)
		must(t, err)
		t.Cleanup(w.Close)
		var preparing sync.WaitGroup
		for _, name := range []string{"omni", "car", "default_vlp16", "no such model"} {
			if prepare {
				preparing.Go(func() { w.Prepare(name) })
			}
		}
		for _, name := range []string{"default", "car", "default_vlp16", "omni"} {
			r, err := w.AddRobot(AddRobot{Model: name, Wanders: true})
			must(t, err)
			r.Listen = ListenToSensors
			run(w, 0.2)
		}
		preparing.Wait()
		hashes = append(hashes, w.Hash())
	}
	if hashes[0] != hashes[1] {
		t.Errorf("the states differ: %v", hashes)
	}
}
