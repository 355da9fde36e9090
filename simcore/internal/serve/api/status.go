package api

import (
	"net/http"

	"paddock/internal/buildinfo"
	"paddock/simcore/internal/serve/stream"
	"paddock/simcore/internal/serve/timeapi"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/site"
	"paddock/simcore/internal/sim/world"
)

type statusJSON struct {
	Version string  `json:"version"`
	RunID   string  `json:"run_id"`
	Time    float64 `json:"time"`
	Tick    float64 `json:"tick"`
	timeapi.ClockStatus
	Replay      bool     `json:"replay"`
	Lockstep    bool     `json:"lockstep"`
	WaitingFor  []string `json:"waiting_for"`
	Robots      int      `json:"robots"`
	Connections int      `json:"connections"`
	Dropped     int64    `json:"dropped"`
	Map         mapJSON  `json:"map"`

	Slowed    *stream.Slowed     `json:"slowed,omitempty"`
	Recording *timeapi.Recording `json:"recording,omitempty"`
}

type mapJSON struct {
	Name      string      `json:"name"`
	Triangles int         `json:"triangles"`
	Min       [3]float64  `json:"min"`
	Max       [3]float64  `json:"max"`
	Floor     float64     `json:"floor"`
	Origin    [2]float64  `json:"origin"`
	Levels    []levelJSON `json:"levels"`
	// Uneven says that the default model finds ramps, steps or further levels.
	Uneven bool `json:"uneven"`
}

type levelJSON struct {
	Level int `json:"level"`
	// Z is its height above the main floor.
	Z float64 `json:"z"`
}

func describeMap(w *world.World) mapJSON {
	m, triple := w.Map(), func(v geom.Vec3) [3]float64 { return [3]float64{v.X, v.Y, v.Z} }
	least, most := m.Box()
	described := mapJSON{
		Name: m.Name, Triangles: len(m.Triangles), Min: triple(least), Max: triple(most), Floor: m.Floor,
		Origin: [2]float64{m.Offset.X, m.Offset.Y}, Uneven: !w.Site().Terrain(site.BodyOf(w.Models()[0])).Flat(),
	}
	for i, height := range m.LevelHeights() {
		described.Levels = append(described.Levels, levelJSON{m.LowestLevel() + i, height - m.Floor})
	}
	return described
}

func (s *reader) status(*http.Request) (any, error) {
	sockets := s.Status()
	status := statusJSON{
		Version: buildinfo.Version, RunID: sockets.RunID, Time: s.world.Seconds(), Tick: world.Tick.Seconds(),
		ClockStatus: timeapi.ClockStatusOf(s.Clock()), Replay: s.replay,
		Lockstep: sockets.Lockstep, WaitingFor: sockets.WaitingFor,
		Robots: len(s.world.Robots()), Connections: sockets.Connections, Dropped: sockets.DroppedPackets,
		Map: describeMap(s.world),

		Slowed: sockets.Slowed, Recording: s.recording(),
	}
	return status, nil
}

// recording describes the world's recording, if it has one.
func (s *reader) recording() *timeapi.Recording {
	recorder, _ := s.world.Journal.(timeapi.Recorder)
	return timeapi.RecordingOf(recorder)
}

func (s *reader) setTime(r *http.Request, request timeapi.Change) (any, error) {
	if err := request.Apply(s.Clock()); err != nil {
		return nil, err
	}
	return s.status(r)
}

// stepTime pauses, and answers once the ticks have run.
func (s *reader) stepTime(w http.ResponseWriter, r *http.Request) {
	ticks, err := timeapi.ReadTicks(w, r)
	if err != nil {
		stream.Refuse(w, err)
		return
	}
	select {
	case <-s.Clock().Step(ticks):
		r.Body = http.NoBody
		query(s, s.status)(w, r)
	case <-s.Stopped():
		stream.Refuse(w, stream.ErrStopped)
	case <-r.Context().Done():
	}
}

type resetRequest struct {
	Time bool `json:"time"`
}

func (s editor) reset(r *http.Request, request resetRequest) (any, error) {
	if err := s.world.Apply(world.Input{Reset: &world.Reset{Time: request.Time, Odometry: request.Time}}); err != nil {
		return nil, err
	}
	if request.Time {
		s.live.StartNewRun()
	}
	return s.status(r)
}
