package api

import (
	"context"

	"paddock/simcore/internal/serve/metrics"
	"paddock/simcore/internal/sim/world"
)

// samples reads the fleet's metrics between two ticks. A core that is stopping has none.
func (s *reader) samples() []metrics.Sample {
	var samples []metrics.Sample
	err := s.Do(context.Background(), func(w *world.World) error {
		totals, sockets := w.Totals(), s.Status()
		samples = []metrics.Sample{
			metrics.Gauge("simulated_seconds", "The simulated time.", w.Seconds()),
			metrics.Gauge("robots", "Robots in the world.", len(w.Robots())),
			metrics.Gauge("parked_robots", "Robots that wait for a controller.", sockets.Parked),
			metrics.Gauge("connections", "Open WebSockets.", sockets.Connections),
			metrics.Gauge("observers", "WebSockets that watch the whole world, as the viewer does.", sockets.Observers),
			metrics.Counter("ticks", "Ticks simulated.", w.Steps()),
			metrics.Counter("scans", "Lidar scans taken.", totals.Scans),
			metrics.Counter("rays", "Lidar rays cast.", totals.Rays),
			metrics.Counter("collisions", "Starts of contact, once for each robot involved.", totals.Collisions),
			metrics.Counter("sent_bytes", "Bytes written to WebSockets.", sockets.SentBytes),
			metrics.Counter("dropped_packets", "Packets that lost readings because their client read too slowly.", sockets.DroppedPackets),
			metrics.Counter("frames", "Camera images sent.", sockets.Frames),
			metrics.Counter("dropped_frames", "Camera images that were lost, to a slow reader or to slow rendering.", sockets.DroppedFrames),
			metrics.Counter("broadcasts", "Messages that robots sent on shared topics.", sockets.Broadcasts),
			metrics.Counter("dropped_broadcasts", "Copies of those that were lost because their client read too slowly.", sockets.DroppedBroadcasts),
			metrics.Counter("refused_commands", "Commands that were not carried out.", sockets.RefusedCommands),
		}
		samples = append(samples, trafficSamples(s.Meter().Totals())...)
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
