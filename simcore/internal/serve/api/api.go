// Package api is a fleet's HTTP routes: the JSON API, the metrics, the viewer's page and the
// handshakes of both protocols. It reaches the world only through package stream, and leaves
// access control to package httpd.
package api

import (
	"context"
	"maps"
	"net/http"

	"github.com/gorilla/websocket"

	simproto "paddock/proto"
	"paddock/simcore/internal/serve/clock"
	"paddock/simcore/internal/serve/httpd"
	"paddock/simcore/internal/serve/mapview"
	"paddock/simcore/internal/serve/metrics"
	"paddock/simcore/internal/serve/stream"
	"paddock/simcore/internal/serve/timeapi"
	"paddock/simcore/internal/serve/viewer"
	"paddock/simcore/internal/sim/sensor"
	"paddock/simcore/internal/sim/traffic"
	"paddock/simcore/internal/sim/world"
)

// core is what a live world and a replay have in common.
type core interface {
	Do(context.Context, func(*world.World) error) error
	World() *world.World
	Clock() *clock.Clock
	Stopped() <-chan struct{}
	Status() stream.Status
	Meter() *traffic.Meter
	Session(*world.Robot) stream.SessionStatus
	ServeStream(http.ResponseWriter, *http.Request)
	ServeFrames(http.ResponseWriter, *http.Request)
	Render(context.Context, func(*sensor.Renderer)) error
}

// reader has the routes that leave the world as it is, though they may let its time run.
type reader struct {
	core
	world  *world.World
	replay bool // as the status reports it
	maps   mapCache
}

// editor has the routes that change the world.
type editor struct {
	*reader
	live *stream.Live
}

// Live returns the routes of a live world. Call it before the world runs.
func Live(live *stream.Live) httpd.Routes {
	s := &reader{core: live, world: live.World(), maps: mapCache{}}
	routes := s.routes(live.ServeBare)
	maps.Copy(routes, editor{s, live}.routes())
	maps.Copy(routes, timeapi.LiveRoutes())
	return routes
}

// Replay returns the routes of a replay, which refuses changes. Call it before the replay runs.
func Replay(replay *stream.Replay) httpd.Routes {
	s := &reader{core: replay, world: replay.World(), replay: true, maps: mapCache{}}
	routes := s.routes(timeapi.RefuseChange)
	for pattern := range (editor{reader: s}).routes() {
		routes[pattern] = timeapi.RefuseChange
	}
	maps.Copy(routes, timeapi.ReplayRoutes(replay))
	return routes
}

// routes gives a WebSocket handshake at the root to serveBare.
func (s *reader) routes(serveBare http.HandlerFunc) httpd.Routes {
	sceneMap := s.world.Map()
	return httpd.Routes{
		"GET /api/v1/status":                  query(s, s.status),
		"PATCH /api/v1/time":                  change(s, s.setTime),
		"POST /api/v1/time/step":              s.stepTime,
		"GET /api/v1/robots":                  query(s, s.listRobots),
		"GET /api/v1/robots/{robot}":          changeRobot(s, func(*world.Robot, struct{}) error { return nil }),
		"GET /api/v1/robots/{robot}/readings": query(s, s.listReadings),
		"GET /api/v1/robots/{robot}/picture":  s.servePicture,
		"GET /api/v1/robots/{robot}/path":     query(s, s.getPath),
		"GET /api/v1/labels":                  query(s, s.listLabels),
		"GET " + simproto.FramesPath:          s.ServeFrames,
		"GET /api/v1/things":                  query(s, s.listThings),
		"GET /api/v1/lifts":                   query(s, s.listLifts),
		"GET /api/v1/lanes":                   query(s, s.listLanes),
		"GET /api/v1/report":                  query(s, s.report),
		"GET /api/v1/report/waiting":          query(s, s.listWaiting),
		"GET /api/v1/models":                  query(s, s.listModels),
		"GET /api/v1/places":                  query(s, s.listPlaces),
		"GET /api/v1/map.yaml":                s.serveMap,
		"GET /api/v1/map.pgm":                 s.serveMap,
		"GET /api/v1/map/plan":                s.planHandler(),
		"GET /api/v1/map/mesh":                lazyAsset("application/octet-stream", func() []byte { return mapview.Mesh(sceneMap) }),
		"GET /metrics":                        metrics.Handler(s.Clock(), s.samples),
		"GET " + simproto.StreamPath:          s.ServeStream,
		viewer.AssetPattern:                   viewer.ServeAsset,
		"GET /{$}": func(w http.ResponseWriter, r *http.Request) {
			if websocket.IsWebSocketUpgrade(r) {
				serveBare(w, r)
			} else {
				viewer.ServePage(w, r)
			}
		},
	}
}

func (s editor) routes() httpd.Routes {
	return httpd.Routes{
		"POST /api/v1/reset":                 change(s, s.reset),
		"DELETE /api/v1/report":              query(s, s.restartReport),
		"POST /api/v1/robots":                change(s, s.addRobot),
		"DELETE /api/v1/robots/{robot}":      query(s, s.removeRobot),
		"PUT /api/v1/robots/{robot}/pose":    changeRobot(s.reader, s.moveRobot),
		"PUT /api/v1/robots/{robot}/goal":    changeRobot(s.reader, s.setGoal),
		"DELETE /api/v1/robots/{robot}/goal": changeRobot(s.reader, s.clearGoal),
		"PUT /api/v1/robots/{robot}/command": changeRobot(s.reader, s.world.Drive),
		"PUT /api/v1/robots/{robot}/faults":  changeRobot(s.reader, s.setFaults),
		"PUT /api/v1/robots/{robot}/charge":  changeRobot(s.reader, s.setCharge),
		"PUT /api/v1/robots/{robot}/load":    changeRobot(s.reader, s.pick),
		"DELETE /api/v1/robots/{robot}/load": changeRobot(s.reader, s.drop),
		"PUT /api/v1/things/{name}":          change(s, s.putBox),
		"DELETE /api/v1/things/{name}":       query(s, s.removeThing),
		"POST /api/v1/lifts/{name}/calls":    change(s, s.callLift),
		"PUT /api/v1/lifts/{name}/halted":    change(s, s.haltLift),
		"PUT /api/v1/things/{name}/door":     change(s, s.setDoor),
	}
}
