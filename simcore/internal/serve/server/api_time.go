package server

import (
	"crypto/rand"
	"net/http"
	"slices"

	"paddock/internal/buildinfo"
	"paddock/simcore/internal/serve/timeapi"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/world"
)

type statusJSON struct {
	Version string  `json:"version"`
	RunID   string  `json:"run_id"`
	Time    float64 `json:"time"`
	Tick    float64 `json:"tick"`
	timeapi.Pace
	Replay      bool     `json:"replay"`
	Lockstep    bool     `json:"lockstep"`
	WaitingFor  []string `json:"waiting_for"`
	Robots      int      `json:"robots"`
	Connections int      `json:"connections"`
	Dropped     int64    `json:"dropped"`
	Map         mapJSON  `json:"map"`

	Recording *timeapi.Recording `json:"recording,omitempty"`
}

type mapJSON struct {
	Name      string     `json:"name"`
	Triangles int        `json:"triangles"`
	Min       [3]float64 `json:"min"`
	Max       [3]float64 `json:"max"`
	Floor     float64    `json:"floor"`
}

func (s *Server) status(*http.Request) (any, error) {
	terrain := s.world.Map()
	triple := func(v geom.Vec3) [3]float64 { return [3]float64{v.X, v.Y, v.Z} }
	status := statusJSON{
		Version: buildinfo.Version, RunID: s.runID, Time: s.world.Seconds(), Tick: world.Tick.Seconds(),
		Pace: timeapi.PaceOf(s.clock), Replay: s.options.Timeline != nil,
		Lockstep: s.options.Lockstep, WaitingFor: s.waitingFor(),
		Robots: len(s.world.Robots()), Connections: len(s.connections), Dropped: s.traffic.droppedPackets.Load(),
		Map: mapJSON{terrain.Name, len(terrain.Triangles), triple(terrain.Min), triple(terrain.Max), terrain.Floor},

		Recording: s.recording(),
	}
	return status, nil
}

// recording describes the world's recording, if it has one.
func (s *Server) recording() *timeapi.Recording {
	recorder, _ := s.world.Journal.(timeapi.Recorder)
	return timeapi.RecordingOf(recorder)
}

func (s *Server) setTime(r *http.Request, request timeapi.Change) (any, error) {
	if err := request.Apply(s.clock); err != nil {
		return nil, err
	}
	return s.status(r)
}

// stepTime pauses, and answers once the ticks have run.
func (s *Server) stepTime(w http.ResponseWriter, r *http.Request) {
	ticks, err := timeapi.ReadTicks(w, r)
	if err != nil {
		refuse(w, err)
		return
	}
	select {
	case <-s.clock.Step(ticks):
		r.Body = http.NoBody
		query(s, s.status)(w, r)
	case <-s.stopped:
		refuse(w, errStopped)
	case <-r.Context().Done():
	}
}

type resetRequest struct {
	Time bool `json:"time"`
}

func (s *Server) reset(r *http.Request, request resetRequest) (any, error) {
	if err := s.world.Apply(world.Input{Reset: &world.Reset{Time: request.Time, Odometry: request.Time}}); err != nil {
		return nil, err
	}
	if request.Time {
		// Clients discard packets from the past, so to them this must be a new run.
		s.runID = rand.Text()
		for _, c := range slices.Clone(s.connections) {
			c.close(closeRestart, "time was reset: connect again")
			s.release(c)
		}
	}
	return s.status(r)
}
