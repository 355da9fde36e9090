// Package server is a live world together with its routes.
package server

import (
	"net/http"

	"paddock/simcore/internal/serve/api"
	"paddock/simcore/internal/serve/clock"
	"paddock/simcore/internal/serve/stream"
	"paddock/simcore/internal/sim/world"
)

// Server is a [stream.Live] that answers the routes of [api.Live].
type Server struct {
	*stream.Live
	http.Handler
}

// DefaultOptions is [stream.DefaultOptions].
func DefaultOptions() stream.Options { return stream.DefaultOptions() }

// New takes the world over: from now on, reach it through Do.
func New(w *world.World, simClock *clock.Clock, options stream.Options) *Server {
	live := stream.NewLive(w, simClock, options)
	return &Server{live, api.Live(live).Handler()}
}
