package api

import (
	"maps"
	"net/http"

	"paddock/simcore/internal/serve/httpd"
	"paddock/simcore/internal/serve/stream"
	"paddock/simcore/internal/serve/timeapi"
)

// Mirror returns the routes of a mirror, which refuses changes. Call it before the mirror runs.
func Mirror(mirror *stream.Mirror) httpd.Routes {
	refuse := func(w http.ResponseWriter, _ *http.Request) {
		httpd.Error(w, http.StatusConflict, stream.ErrMirror.Error())
	}
	s := &reader{core: mirror, world: mirror.World(), maps: mapCache{}}
	routes := s.routes(refuse)
	for pattern := range (editor{reader: s}).routes() {
		routes[pattern] = refuse
	}
	maps.Copy(routes, timeapi.LiveRoutes())
	return routes
}
