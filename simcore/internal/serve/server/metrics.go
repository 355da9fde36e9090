package server

import (
	"context"

	"paddock/simcore/internal/serve/metrics"
	"paddock/simcore/internal/sim/world"
)

// samples reads the fleet's metrics between two ticks. A core that is stopping has none.
func (s *Server) samples() []metrics.Sample {
	var samples []metrics.Sample
	err := s.Do(context.Background(), func(w *world.World) error {
		totals, observers := w.Totals(), 0
		for _, c := range s.connections {
			if c.observer != nil {
				observers++
			}
		}
		samples = []metrics.Sample{
			metrics.Gauge("simulated_seconds", "The simulated time.", w.Seconds()),
			metrics.Gauge("robots", "Robots in the world.", len(w.Robots())),
			metrics.Gauge("parked_robots", "Robots that wait for a controller.", len(s.parked)),
			metrics.Gauge("connections", "Open WebSockets.", len(s.connections)),
			metrics.Gauge("observers", "WebSockets that watch the whole world, as the viewer does.", observers),
			metrics.Counter("ticks", "Ticks simulated.", w.Steps()),
			metrics.Counter("scans", "Lidar scans taken.", totals.Scans),
			metrics.Counter("rays", "Lidar rays cast.", totals.Rays),
			metrics.Counter("collisions", "Starts of contact, once for each robot involved.", totals.Collisions),
			metrics.Counter("sent_bytes", "Bytes written to WebSockets.", s.traffic.sentBytes.Load()),
			metrics.Counter("dropped_packets", "Packets that lost readings because their client read too slowly.", s.traffic.droppedPackets.Load()),
			metrics.Counter("broadcasts", "Messages that robots sent on shared topics.", s.traffic.broadcasts.Load()),
			metrics.Counter("dropped_broadcasts", "Copies of those that were lost because their client read too slowly.", s.traffic.droppedBroadcasts.Load()),
			metrics.Counter("refused_commands", "Commands that were not carried out.", s.traffic.refusedCommands.Load()),
		}
		if recording := s.recording(); recording != nil {
			samples = append(samples, metrics.RecordingStopped(recording.Stopped))
		}
		return nil
	})
	if err != nil {
		return nil
	}
	return samples
}
