// Package bag turns a fleet's recording into a ROS 2 bag. It recomputes the run, and
// translates the robots' packets just as the bridge does.
package bag

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/proto"

	"paddock/internal/rosconv"
	"paddock/msgs"
	simproto "paddock/proto"
	"paddock/simcore/internal/run/record"
	"paddock/simcore/internal/run/replay"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/sensor"
	"paddock/simcore/internal/sim/world"
)

// Options choose what goes into a bag.
type Options struct {
	// Robots are names; none means all. The topics of a single one are as its own stack sees
	// them. Otherwise each robot's topics and frames are under its name.
	Robots []string
	// Topics are names as a robot's own stack sees them, such as "scan"; none means all
	// but those of the world and the cameras' clouds.
	Topics []string
	// World adds the map, the markers of all bodies, and the robots' goals.
	World bool
	// From and To are on the recording's timeline.
	From, To time.Duration
	// Progress is called after each tick with its time, and ends the work if it fails.
	Progress func(time.Duration) error
}

// Summary counts what a bag holds.
type Summary struct {
	Robots   int `json:"robots"`
	Topics   int `json:"topics"`
	Messages int `json:"messages"`
}

// exporter follows the world as its Journal.
type exporter struct {
	Options
	file          *file
	player        *replay.Fleet
	stamps        stamps
	view          worldView
	presentations map[string][]record.Presentation // by robot
	robots        map[string]*robot                // those chosen, by name
	namespaces    map[string]bool
	seenRobots    map[string]bool
	seenTopics    map[string]bool
	packet        simproto.SensorPacket
	active        []*world.Robot // the chosen robots whose stacks were sent the latest tick
	shot          sensor.Shot
	renderer      sensor.Renderer
	pixels        []byte
}

// Export plays a recording from its start, and writes the bag to out.
func Export(player *replay.Fleet, out io.Writer, options Options) (Summary, error) {
	if err := player.Inexact(); err != nil {
		return Summary{}, err
	}
	e := &exporter{
		Options: options, file: newFile(out), player: player, presentations: map[string][]record.Presentation{},
		robots: map[string]*robot{}, namespaces: map[string]bool{}, seenRobots: map[string]bool{}, seenTopics: map[string]bool{},
	}
	if err := e.readPresentations(); err != nil {
		return Summary{}, err
	}
	e.view = worldView{exporter: e, wantsMap: e.offer(rosconv.MapTopic), wantsMarkers: e.offer(rosconv.MarkersTopic)}
	w := player.World()
	w.Journal = e
	unsubscribe := w.Subscribe(e.onEvent)
	defer unsubscribe()
	for _, r := range w.Robots() {
		e.addRobot(r)
	}
	for !e.atEnd() {
		if err := player.Step(); err != nil {
			return Summary{}, err
		}
		if err := cmp.Or(e.publishTick(), e.file.flushIfFull(), e.Progress(player.Position())); err != nil {
			return Summary{}, err
		}
	}
	if err := cmp.Or(allSeen("robot", e.Robots, e.seenRobots), allSeen("topic", e.Topics, e.seenTopics)); err != nil {
		return Summary{}, err
	}
	return Summary{len(e.robots), len(e.file.channels), e.file.messages}, e.file.close()
}

func (e *exporter) atEnd() bool { return e.player.Ended() || e.player.Position() >= e.To }

func (e *exporter) chooses(robot string) bool {
	return len(e.Robots) == 0 || slices.Contains(e.Robots, robot)
}

// readPresentations also sets the bag's time at the start.
func (e *exporter) readPresentations() error {
	all, err := e.player.Presentations(e.chooses)
	e.stamps = stamps{single: len(e.Robots) == 1, lead: e.player.World().Time(), until: forever}
	for _, p := range all {
		e.presentations[p.Robot] = append(e.presentations[p.Robot], p)
	}
	if len(all) > 0 && all[0].Told != nil && !e.stamps.single {
		e.stamps.follow(all[0], nil) // so that the other robots' time does not jump when it comes
	}
	return err
}

// offer notes that the recording has a topic, and reports whether the bag should.
func (e *exporter) offer(topic rosconv.Topic) bool {
	name := strings.TrimPrefix(topic.Name, "/")
	e.seenTopics[name] = true
	if topic == rosconv.MapTopic || topic == rosconv.MarkersTopic || topic == rosconv.GoalTopic {
		return e.World || slices.Contains(e.Topics, name)
	}
	return len(e.Topics) == 0 && !topic.Derived || slices.Contains(e.Topics, name)
}

func allSeen(what string, wanted []string, seen map[string]bool) error {
	const listed = 20
	for _, name := range wanted {
		if !seen[name] {
			names := slices.Sorted(maps.Keys(seen))
			return fmt.Errorf("it has no %s %q in the time chosen: it has %d, such as %q", what, name, len(names), names[:min(len(names), listed)])
		}
	}
	return nil
}

func (e *exporter) onEvent(event world.Event) {
	if event.Kind == world.Added {
		e.addRobot(event.Robot)
	} else if chosen := e.robots[event.Robot.Name]; chosen != nil && event.Kind == world.GoalGiven {
		chosen.goalPending = true
	}
}

func (e *exporter) addRobot(r *world.Robot) {
	e.seenRobots[r.Name] = true
	if !e.chooses(r.Name) {
		return
	}
	r.Listen = world.ListenToSensors | world.ListenToTruth | world.ListenToOrientation
	chosen := e.robots[r.Name]
	if chosen == nil {
		upcoming := e.presentations[r.Name]
		chosen = &robot{exporter: e, namespace: e.freeNamespace(r), upcoming: upcoming, bridged: len(upcoming) > 0}
		e.robots[r.Name] = chosen
	}
	chosen.connected, chosen.goalPending = false, true
	if chosen.converter != nil && chosen.model == r.ModelName {
		chosen.converter.Continue(poseProto(r.Odom))
	} else {
		chosen.convertAs(r, nil)
	}
}

func (e *exporter) freeNamespace(r *world.Robot) string {
	if e.stamps.single {
		return ""
	}
	namespace := rosconv.Token(r.Name)
	for e.namespaces[namespace] {
		namespace = fmt.Sprintf("%s_%d", namespace, r.ID)
	}
	e.namespaces[namespace] = true
	return namespace + "/"
}

func poseProto(p geom.Pose) *simproto.Pose { return &simproto.Pose{X: p.X, Y: p.Y, Theta: p.Theta} }

func (e *exporter) stamp() time.Duration { return e.stamps.lead + e.player.Position() }

// writing reports whether the present moment belongs in the bag.
func (e *exporter) writing() bool {
	return e.player.Position() >= e.From && e.stamp() <= e.stamps.until
}

// publish keeps the log's time from falling, as stamps from the wall clock may.
func (e *exporter) publish(topic rosconv.Topic, m msgs.Message) {
	e.stamps.written = max(e.stamps.written, e.stamp())
	e.file.publish(topic, e.stamps.written, m)
}

// describe publishes the latched topics of the robots that have their first packet in the bag.
func (e *exporter) describe() error {
	for _, r := range e.active {
		if chosen := e.robots[r.Name]; len(r.Packet) > 0 && !chosen.described && e.writing() {
			chosen.described = true
			chosen.converter.Describe(e.stamp(), chosen)
			if err := e.file.flushIfFull(); err != nil {
				return err
			}
		}
	}
	e.file.publishStatics(e.stamps.written)
	return nil
}

func (e *exporter) publishTick() error {
	e.active = e.active[:0]
	for _, r := range e.player.World().Robots() {
		if chosen := e.robots[r.Name]; chosen != nil && chosen.prepare(r) {
			e.active = append(e.active, r)
		}
	}
	if err := cmp.Or(e.describe(), e.publishView()); err != nil {
		return err
	}
	for _, r := range e.active {
		chosen := e.robots[r.Name]
		if len(r.Packet) > 0 {
			if err := proto.Unmarshal(r.Packet, &e.packet); err != nil {
				return err
			}
			chosen.converter.Convert(&e.packet, e.stamp(), chosen)
			if err := e.publishFrames(r, chosen); err != nil {
				return err
			}
		}
		chosen.finishTick(r)
		if err := e.file.flushIfFull(); err != nil {
			return err
		}
	}
	return nil
}

// publishFrames renders those of a robot's cameras that have fired, and that the bag is to have.
func (e *exporter) publishFrames(r *world.Robot, chosen *robot) error {
	for _, converter := range chosen.converter.Cameras() {
		if r.Fired&sensor.Other(converter.Sensor) == 0 || !converter.Wanted(chosen) {
			continue
		}
		camera, err := r.Sensors().Camera(converter.Name)
		if err != nil {
			return err
		}
		e.player.World().Expose(&e.shot, r, camera)
		e.pixels = e.renderer.AppendImage(e.pixels[:0], &e.shot)
		converter.Convert(e.pixels, e.stamp(), chosen)
		if err := e.file.flushIfFull(); err != nil {
			return err
		}
	}
	return nil
}

// publishView waits for a single robot's first packet, before which its time and map are unknown.
func (e *exporter) publishView() error {
	if !e.stamps.single {
		return e.view.publish(nil)
	}
	if chosen := e.robots[e.Robots[0]]; chosen != nil && chosen.described {
		return e.view.publish(chosen)
	}
	return nil
}

// Applied implements [world.Journal]. As with the bridge, odometry does not jump when it starts afresh.
func (e *exporter) Applied(input world.Input) {
	if input.Reset == nil || !input.Reset.Odometry {
		return
	}
	for _, r := range e.player.World().Robots() {
		if chosen := e.robots[r.Name]; chosen != nil && (len(input.Reset.Robots) == 0 || slices.Contains(input.Reset.Robots, r.ID)) {
			chosen.converter.Continue(poseProto(r.Odom))
		}
	}
}

// Drove implements [world.Journal].
func (e *exporter) Drove(id int32, command geom.Twist) {
	r := e.player.World().Robot(id)
	if chosen := e.robots[r.Name]; chosen != nil {
		chosen.catchUp(r, e.player.Position())
		chosen.publishCommand(&msgs.Twist{Linear: msgs.Vector3{X: command.Linear, Y: command.Lateral}, Angular: msgs.Vector3{Z: command.Angular}})
	}
}

// Stepped implements [world.Journal]. Packets wait until their tick is known to be as it was recorded.
func (e *exporter) Stepped() {}
