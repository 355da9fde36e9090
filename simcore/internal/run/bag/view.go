package bag

import (
	"bytes"
	"cmp"

	"google.golang.org/protobuf/proto"

	"paddock/internal/rosconv"
	"paddock/msgs"
	simproto "paddock/proto"
	"paddock/simcore/internal/format/occupancy"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/site"
	"paddock/simcore/internal/sim/world"
)

// viewTicks lie between two sets of true poses, which gives the 20 Hz of rosbridge fleet.
const viewTicks = 5

// worldView writes the world round the robots as rosbridge fleet shows it: the map, markers of all
// bodies and goals, and the transforms that put those and the robots' own frames on the map.
type worldView struct {
	exporter               *exporter
	wantsMap, wantsMarkers bool

	started  bool
	origin   *simproto.Pose // of the map frame in the world
	model    string         // for whose height the map was drawn
	revision int
	shown    int64           // the world's step of the latest poses
	state    *simproto.Fleet // as the markers have it
}

// publish draws the world for the single robot, or if that is nil for all.
func (s *worldView) publish(single *robot) error {
	w := s.exporter.player.World()
	if !s.wantsMap && !s.wantsMarkers || !s.exporter.writing() {
		return nil
	}
	var origin *simproto.Pose
	var model string
	if single != nil {
		origin, model = single.conversion.GetMapOrigin(), single.model
	}
	fresh := !s.started || model != s.model || !proto.Equal(origin, s.origin)
	if !fresh && w.Steps()-s.shown < viewTicks && !s.exporter.atEnd() {
		return nil
	}
	s.started, s.origin, s.model = true, origin, model
	if fresh && s.wantsMap {
		if err := s.publishMap(w); err != nil {
			return err
		}
	}
	s.publishTransforms(w)
	if s.wantsMarkers {
		s.publishMarkers(w, fresh)
	}
	s.shown = w.Steps()
	return nil
}

func (s *worldView) inMap(pose geom.Pose) *simproto.Pose {
	return rosconv.Relative(s.origin, poseProto(pose))
}

// publishMap goes by way of map_server's files, which is how a live stack gets the map.
func (s *worldView) publishMap(w *world.World) error {
	model, err := w.Model(s.model)
	if err != nil {
		return err
	}
	cells := w.Site().Terrain(site.BodyOf(model)).Level(0).Grid(0)
	var description, image bytes.Buffer
	if err := cmp.Or(occupancy.WriteYAML(cells, &description, "map.pgm"), occupancy.WritePGM(cells, &image)); err != nil {
		return err
	}
	grid, err := rosconv.DecodeMap(description.Bytes(), image.Bytes())
	if err != nil {
		return err
	}
	grid.Header = msgs.Header{Stamp: rosconv.Stamp(s.exporter.stamp()), FrameID: rosconv.MapFrame}
	grid.Info.MapLoadTime = grid.Header.Stamp
	grid.Info.Origin = rosconv.Pose(s.inMap(geom.Pose{X: cells.Origin.X, Y: cells.Origin.Y}))
	s.exporter.publish(absolute(rosconv.MapTopic), grid)
	return nil
}

func absolute(topic rosconv.Topic) rosconv.Topic {
	topic.Name = "/" + topic.Name
	return topic
}

// trueFrame follows a robot's true pose. Its base frame cannot, being a child of its odom.
func trueFrame(r *world.Robot) string { return "robots/" + r.Name }

func (s *worldView) publishTransforms(w *world.World) {
	e, stamp := s.exporter, s.exporter.stamp()
	var tf msgs.TFMessage
	add := func(frame string, at *simproto.Pose, stance geom.Stance) {
		truth := &simproto.OdometryData{X: at.X, Y: at.Y, Theta: at.Theta, Z: float32(stance.Z), Roll: float32(stance.Roll), Pitch: float32(stance.Pitch)}
		tf.Transforms = append(tf.Transforms, rosconv.Tilted(rosconv.MapFrame, frame, truth, stamp))
	}
	for _, r := range w.Robots() {
		if chosen := e.robots[r.Name]; chosen != nil && chosen.described && !chosen.awaitsBridge(r) {
			toOdom := chosen.converter.Localise(s.inMap(r.Pose), poseProto(r.Odom), stamp)
			toOdom.Transform.Translation.Z = r.Stance().Z // which odometry does not know
			tf.Transforms = append(tf.Transforms, toOdom)
			if origin := chosen.conversion.GetMapOrigin(); origin != nil && chosen.namespace != "" {
				add(chosen.namespace+rosconv.MapFrame, origin, geom.Stance{})
			}
		}
		if s.wantsMarkers {
			add(trueFrame(r), s.inMap(r.Pose), r.Stance())
		}
	}
	if s.wantsMarkers {
		for _, thing := range w.Things() {
			add(rosconv.ThingFrame(thing.Name), s.inMap(thing.Now), geom.Stance{Z: w.Height(thing)})
		}
	}
	// Markers cannot be drawn without their frames, so /tf is written even if it was not chosen.
	if len(tf.Transforms) > 0 && (s.wantsMarkers || e.offer(rosconv.TFTopic)) {
		e.publish(rosconv.TFTopic, &tf)
	}
}

func (s *worldView) publishMarkers(w *world.World, fresh bool) {
	state := &simproto.Fleet{RobotFlags: make([]byte, len(w.Robots()))}
	for i, r := range w.Robots() {
		if r.Contact || !fresh && r.TouchedSince(s.shown) {
			state.RobotFlags[i] |= byte(simproto.Fleet_FLAG_CONTACT)
		}
		if r.Parked {
			state.RobotFlags[i] |= byte(simproto.Fleet_FLAG_PARKED)
		}
		if r.Goal != nil {
			state.Goals = append(state.Goals, &simproto.Goal{RobotId: r.ID, Pose: s.inMap(r.Goal.Pose)})
		}
	}
	if !fresh && s.revision == w.Revision() && rosconv.SameMarkers(s.state, state) {
		return
	}
	s.state, s.revision = state, w.Revision()
	var robots []rosconv.MarkedRobot
	for _, r := range w.Robots() {
		robots = append(robots, rosconv.MarkedRobot{ID: r.ID, Name: r.Name, Frame: trueFrame(r), Body: r.Model().Body.Proto()})
	}
	var things []*simproto.Roster_Thing
	for _, thing := range w.Things() {
		things = append(things, &simproto.Roster_Thing{Name: thing.Name, Body: thing.Body.Proto()})
	}
	s.exporter.publish(absolute(rosconv.MarkersTopic), rosconv.Markers(robots, things, state))
}
