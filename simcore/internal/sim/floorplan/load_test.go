package floorplan_test

import (
	"paddock/simcore/internal/format/mapload"
	"paddock/simcore/internal/sim/floorplan"
	"paddock/simcore/internal/sim/scene"
)

func init() {
	floorplan.LoadMap = func(path string) (*scene.Map, error) { return mapload.Load(path, mapload.Options{}) }
}
