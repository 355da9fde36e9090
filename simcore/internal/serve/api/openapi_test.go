package api

import (
	"net/http"
	"strings"
	"testing"

	"paddock/simcore/internal/serve/servetest"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/scene"
	"paddock/simcore/internal/sim/sensor"
	"paddock/simcore/internal/sim/site"
	"paddock/simcore/internal/sim/world"
)

func TestOpenAPIOfAFleet(t *testing.T) {
	live, replay := start(t), startReplay(t, newKeyframePlayer(t))
	door := world.ThingSpec{Name: "gate", Kind: world.Door, Body: model.Box(1, 0.05, 2), Pose: geom.Pose{X: -3, Y: 3}, Door: world.DoorSpec{Swing: 1, Duration: 1}}
	lift := world.LiftSpec{Name: "goods", Length: 2, Width: 2, Levels: []int{0, 1}, Speed: 1, DoorTime: 1}
	storeys, err := scene.Stack([]*scene.Map{servetest.Room(), servetest.Room().Raised(3)}, 0)
	must(t, err)
	fitted := sensor.Presets()[len(sensor.Presets())-1]
	battery, _ := sensor.NewSpec("battery")
	described, err := sensor.Describe(battery)
	must(t, err)
	fitted.Sensors = append(fitted.Sensors, described)
	withDoor, err := world.New(site.New(storeys), world.Setup{Models: []*model.Model{fitted}, Things: append(lift.Doors(), door), Lifts: []world.LiftSpec{lift}}, 1)
	must(t, err)
	t.Cleanup(withDoor.Close)
	doors := startWith(t, withDoor)
	call[robotJSON](live, "POST", "/api/v1/robots", `{"name": "first", "x": 0, "y": 0}`)
	call[robotJSON](doors, "POST", "/api/v1/robots", `{"name": "fitted", "model": "default_d435", "x": -2, "y": -2}`)
	carrying := start(t)
	call[thingJSON](carrying, "PUT", "/api/v1/things/rack", `{"kind": "shelf", "x": -2, "y": 1, "type": "rack", "weight": 5}`)
	call[robotJSON](carrying, "POST", "/api/v1/robots", `{"name": "mover", "x": -2, "y": 1}`)
	servetest.CheckOpenAPI(t, "fleet", live.routes, func(path string) (http.Handler, string) {
		switch {
		case strings.HasSuffix(path, "/replay"):
			return replay, path
		case strings.HasSuffix(path, "/charge"), strings.HasSuffix(path, "/readings"), strings.HasSuffix(path, "/picture"):
			return doors, strings.Replace(path, "{robot}", "fitted", 1) + "?camera=camera/depth"
		case strings.HasSuffix(path, "/load"):
			return carrying, strings.Replace(path, "{robot}", "mover", 1)
		case strings.Contains(path, "/lifts"):
			return doors, strings.Replace(path, "{name}", "goods", 1)
		case strings.HasSuffix(path, "/door"), strings.HasSuffix(path, "/reset"): // a reset would take the crate away
			return doors, strings.Replace(path, "{name}", "gate", 1)
		}
		return live, strings.NewReplacer("{robot}", "first", "{name}", "crate").Replace(path)
	})
}
