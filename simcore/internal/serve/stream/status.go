package stream

import "paddock/simcore/internal/sim/world"

// Status is what the API and the metrics show of the sockets.
type Status struct {
	RunID       string
	Connections int
	Observers   int
	Parked      int // robots that wait for a controller
	Lockstep    bool
	// WaitingFor names a robot of each connection that lockstep is waiting for. It is never nil.
	WaitingFor []string
	// Slowed is nil unless a stack holds the world below real time.
	Slowed *Slowed

	// Totals since the core started.
	SentBytes, DroppedPackets, RefusedCommands int64
	Broadcasts, DroppedBroadcasts              int64
	Frames, DroppedFrames                      int64
}

// SessionStatus is what the API shows of a robot's controller.
type SessionStatus struct {
	Connected   bool
	CommandRate float64 // per simulated second
	Dropped     int64   // packets
}

// Status must be called within Do.
func (h *Hub) Status() Status {
	status := Status{
		RunID: h.runID, Connections: len(h.connections), Lockstep: h.lockstep, WaitingFor: []string{},
		SentBytes: h.traffic.sentBytes.Load(), DroppedPackets: h.traffic.droppedPackets.Load(), RefusedCommands: h.traffic.refusedCommands.Load(),
		Frames: h.traffic.frames.Load(), DroppedFrames: h.traffic.droppedFrames.Load(),
		Broadcasts: h.traffic.broadcasts.Load(), DroppedBroadcasts: h.traffic.droppedBroadcasts.Load(),
	}
	for _, c := range h.connections {
		if c.observer != nil {
			status.Observers++
		}
	}
	return status
}

// Status adds the controllers to the hub's. It must be called within Do.
func (s *Live) Status() Status {
	status := s.Hub.Status()
	status.Parked, status.WaitingFor, status.Slowed = len(s.parked), s.waitingFor(), s.governor.slowed()
	return status
}

// Session describes the controller of a robot that is in the world. It must be called within Do.
func (s *Live) Session(r *world.Robot) SessionStatus {
	sess := s.sessions[r.ID]
	return SessionStatus{Connected: sess.owner != nil, CommandRate: sess.commands.perSecond, Dropped: sess.dropped}
}
