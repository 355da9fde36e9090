package stream

import (
	"log/slog"
	"maps"
	"math"
	"slices"

	simproto "paddock/proto"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/world"
)

// onEvent keeps the sessions in step with the world, and tells controllers what happened to their robots.
func (s *Live) onEvent(event world.Event) {
	r := event.Robot
	if event.Kind == world.Added {
		s.sessions[r.ID] = &session{robot: r, named: true, sensors: r.Model().Sensors}
		s.listenersChanged = true
		s.warnOfBlindSpots(r.Model())
		return
	}
	sess := s.sessions[r.ID]
	owner := sess.owner
	message := &simproto.ServerMessage{}
	switch event.Kind {
	case world.Removed:
		delete(s.sessions, r.ID)
		s.endFeedsOf(r)
		if r.Parked {
			s.parked = slices.DeleteFunc(s.parked, func(other *session) bool { return other == sess })
		}
		if owner != nil {
			owner.disown(sess)
			if owner.bare {
				owner.close(closeNormal, "the robot was removed: "+event.Reason)
			}
		}
		message.Body = &simproto.ServerMessage_Left{Left: &simproto.Left{RobotId: r.ID, Reason: event.Reason}}
	case world.GoalGiven:
		message.Body = &simproto.ServerMessage_Goal{Goal: goalProto(r)}
	default:
		message.Body = &simproto.ServerMessage_Moved{Moved: &simproto.Moved{
			RobotId: r.ID, Pose: poseProto(r.Pose), Time: s.world.Seconds(), Secret: event.Kind == world.Kidnapped,
		}}
	}
	if owner != nil {
		owner.send(message)
	}
}

func goalProto(r *world.Robot) *simproto.Goal {
	return &simproto.Goal{RobotId: r.ID, Pose: poseProto(r.Goal.Pose)}
}

// warnOfBlindSpots logs a warning once for each pair of models of which one cannot see the other.
func (s *Live) warnOfBlindSpots(arrival *model.Model) {
	first := s.models[arrival.Name] == 0
	s.models[arrival.Name]++
	if s.models[arrival.Name] == 2 {
		warnIfOverlooked(arrival, arrival)
	}
	if !first {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(s.models)) {
		if other, err := s.world.Model(name); err == nil && name != arrival.Name {
			warnIfOverlooked(arrival, other)
			warnIfOverlooked(other, arrival)
		}
	}
}

func warnIfOverlooked(viewer, other *model.Model) {
	for _, lidar := range viewer.Overlooks(other) {
		slog.Warn("a lidar passes over another robot's body, and will not see it",
			"model", viewer.Name, "lidar", lidar, "other", other.Name, "other_height", other.Body.Height)
	}
}

// round shortens a figure for a log line.
func round(value float64) float64 { return math.Round(value*100) / 100 }
