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
	"paddock/simcore/internal/geom"
	"paddock/simcore/internal/replay"
	"paddock/simcore/internal/sensor"
	"paddock/simcore/internal/world"
)

// Options choose what goes into a bag.
type Options struct {
	// Robots are names; none means all. The topics of a single one are as its own stack sees
	// them. Otherwise each robot's topics and frames are under its name.
	Robots []string
	// Topics are names as a robot's own stack sees them, such as "scan"; none means all.
	Topics []string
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
	file   *file
	player *replay.Fleet
	// epoch is the stamp of the recording's start. Stamps go on rising when a reset turns time back.
	epoch      time.Duration
	robots     map[string]*robot // those chosen, by name
	namespaces map[string]bool
	seenRobots map[string]bool
	seenTopics map[string]bool
	packet     simproto.SensorPacket
}

// Export plays a recording from its start, and writes the bag to out.
func Export(player *replay.Fleet, out io.Writer, options Options) (Summary, error) {
	if err := player.Inexact(); err != nil {
		return Summary{}, err
	}
	w := player.World()
	e := &exporter{
		Options: options, file: newFile(out), player: player, epoch: w.Time(),
		robots: map[string]*robot{}, namespaces: map[string]bool{}, seenRobots: map[string]bool{}, seenTopics: map[string]bool{},
	}
	w.Journal, w.Notify = e, func(event world.Event) {
		if event.Kind == world.Added {
			e.enrol(event.Robot)
		}
	}
	for _, r := range w.Robots() {
		e.enrol(r)
	}
	for !player.Ended() && player.Position() < e.To {
		if err := player.Step(); err != nil {
			return Summary{}, err
		}
		if err := cmp.Or(e.publishPackets(), e.file.flushIfFull(), e.Progress(player.Position())); err != nil {
			return Summary{}, err
		}
	}
	if err := cmp.Or(allSeen("robot", e.Robots, e.seenRobots), allSeen("topic", e.Topics, e.seenTopics)); err != nil {
		return Summary{}, err
	}
	return Summary{len(e.robots), len(e.file.channels), e.file.messages}, e.file.close()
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

func (e *exporter) enrol(r *world.Robot) {
	e.seenRobots[r.Name] = true
	if len(e.Robots) > 0 && !slices.Contains(e.Robots, r.Name) {
		return
	}
	r.Listen = world.ListenToSensors | world.ListenToTruth
	known := e.robots[r.Name]
	if known != nil && known.model == r.ModelName {
		known.converter.Continue(poseProto(r.Odom))
		return
	}
	namespace := ""
	switch {
	case known != nil:
		namespace = known.namespace
	case len(e.Robots) != 1:
		for namespace = rosconv.Token(r.Name); e.namespaces[namespace]; {
			namespace = fmt.Sprintf("%s_%d", namespace, r.ID)
		}
		e.namespaces[namespace] = true
		namespace += "/"
	}
	converter := rosconv.NewRobot(r.Model().Proto(), poseProto(r.Odom), rosconv.Options{FramePrefix: namespace})
	chosen := &robot{exporter: e, model: r.ModelName, namespace: namespace, converter: converter}
	chosen.topics = append(slices.Clone(converter.Topics()), rosconv.Topic{Name: "cmd_vel", Type: new(msgs.Twist).Type(), Depth: 10})
	for _, topic := range chosen.topics {
		name := strings.TrimPrefix(topic.Name, "/")
		e.seenTopics[name] = true
		chosen.wanted = append(chosen.wanted, len(e.Topics) == 0 || slices.Contains(e.Topics, name))
	}
	e.robots[r.Name] = chosen
}

func poseProto(p geom.Pose) *simproto.Pose { return &simproto.Pose{X: p.X, Y: p.Y, Theta: p.Theta} }

func (e *exporter) stamp() time.Duration { return e.epoch + e.player.Position() }

// describe publishes what never changes of the robots that have their first packet in the bag.
func (e *exporter) describe() error {
	for _, r := range e.player.World().Robots() {
		if len(r.Packet) == 0 || e.player.Position() < e.From {
			continue
		}
		if chosen := e.robots[r.Name]; !chosen.described {
			chosen.described = true
			chosen.converter.Describe(e.stamp(), chosen)
			if err := e.file.flushIfFull(); err != nil {
				return err
			}
		}
	}
	e.file.publishStatics(e.stamp())
	return nil
}

func (e *exporter) publishPackets() error {
	if err := e.describe(); err != nil {
		return err
	}
	for _, r := range e.player.World().Robots() {
		if len(r.Packet) == 0 {
			continue
		}
		if err := proto.Unmarshal(r.Packet, &e.packet); err != nil {
			return err
		}
		chosen := e.robots[r.Name]
		chosen.converter.Convert(&e.packet, e.stamp(), chosen)
		if err := e.file.flushIfFull(); err != nil {
			return err
		}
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
func (e *exporter) Drove(id int32, command sensor.Twist) {
	if chosen := e.robots[e.player.World().Robot(id).Name]; chosen != nil {
		twist := msgs.Twist{Linear: msgs.Vector3{X: command.Linear, Y: command.Lateral}, Angular: msgs.Vector3{Z: command.Angular}}
		chosen.Publish(len(chosen.topics)-1, &twist)
	}
}

// Stepped implements [world.Journal]. Packets wait until their tick is known to be as it was recorded.
func (e *exporter) Stepped() {}

// robot is one chosen robot's [rosconv.Sink].
type robot struct {
	exporter  *exporter
	model     string
	namespace string // empty, or ends in a slash
	converter *rosconv.Robot
	topics    []rosconv.Topic // the converter's, and then cmd_vel
	wanted    []bool
	described bool
}

func (r *robot) Wants(topic int) bool {
	return r.wanted[topic] && r.exporter.player.Position() >= r.exporter.From
}

func (r *robot) Publish(index int, m msgs.Message) {
	if !r.Wants(index) {
		return
	}
	topic := r.topics[index]
	if !strings.HasPrefix(topic.Name, "/") {
		topic.Name = "/" + r.namespace + topic.Name
	}
	r.exporter.file.publish(topic, r.exporter.stamp(), m)
}
