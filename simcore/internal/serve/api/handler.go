package api

import (
	"net/http"
	"sync"

	"paddock/simcore/internal/serve/httpd"
	"paddock/simcore/internal/serve/stream"
	"paddock/simcore/internal/sim/world"
)

// lazyAsset makes its body when first asked, on that request's goroutine.
func lazyAsset(contentType string, body func() []byte) http.HandlerFunc {
	asset := sync.OnceValue(func() *httpd.Asset { return httpd.NewAsset(contentType, body()) })
	return func(w http.ResponseWriter, r *http.Request) { asset().ServeHTTP(w, r) }
}

// preparer is a body with slow work that must be kept off the world's goroutine.
type preparer interface{ prepare(*world.World) }

// change makes a handler that reads a JSON body, runs f on the world's goroutine, and
// answers with its result. The result is encoded on the request's goroutine, so it must share
// no memory with the world.
func change[Body any](s core, f func(*http.Request, Body) (any, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var body Body
		var result any
		err := httpd.ReadJSON(w, r, &body)
		if err == nil {
			if slow, ok := any(body).(preparer); ok {
				slow.prepare(s.World())
			}
			err = s.Do(r.Context(), func(*world.World) (err error) {
				result, err = f(r, body)
				return err
			})
		}
		switch {
		case err != nil:
			stream.Refuse(w, err)
		case result == nil:
			w.WriteHeader(http.StatusNoContent)
		default:
			httpd.JSON(w, http.StatusOK, result)
		}
	}
}

// query is change for a route that takes no body.
func query(s core, f func(*http.Request) (any, error)) http.HandlerFunc {
	return change(s, func(r *http.Request, _ struct{}) (any, error) { return f(r) })
}
