package bridge

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"paddock/internal/rosconv"
	"paddock/msgs"
	simproto "paddock/proto"
	"paddock/rosbridge/internal/ros"
)

// maxStackFrames is far more than fifty robots in one tree have.
const maxStackFrames = 20_000

// Owners says who publishes what both the bridge and the stack could.
type Owners struct{ Frames, Odom, Description rosconv.Owner }

// forModel settles what the description has settled already.
func (o Owners) forModel(model *simproto.RobotModel, byWheel bool) Owners {
	if o.Odom == rosconv.OwnerAuto && (byWheel || model.GetDescription().GetOmitsOdomTransform()) {
		slog.Info("leaving the transform from odom to the stack, as the robot's drive does in Gazebo; --odom-tf bridge overrules that")
		o.Odom = rosconv.OwnerStack
	}
	if o.Description == rosconv.OwnerAuto && byWheel {
		o.Description = rosconv.OwnerStack // The controller manager takes the first that it hears.
	}
	return o
}

// frameSharer listens to the stack's transforms and description, and has the robot leave those to it. That is for good,
// since a bridge that took over again would hide from a test that the stack's publisher has died.
type frameSharer struct {
	owners        Owners
	robot         *rosconv.Robot
	node          ros.Node
	description   string // the topic's full name
	subscriptions []ros.Subscription

	mu      sync.Mutex
	stack   map[string]rosconv.StackFrame
	changed atomic.Bool
}

func startFrameSharer(node ros.Node, names ros.Names, robot *rosconv.Robot, owners Owners) (*frameSharer, error) {
	s := &frameSharer{owners: owners, robot: robot, node: node, description: names.Resolve(rosconv.DescriptionTopic.Name), stack: map[string]rosconv.StackFrame{}}
	robot.Share(rosconv.Sharing{Frames: owners.Frames, Odom: owners.Odom})
	if owners.Frames == rosconv.OwnerRobot && owners.Odom != rosconv.OwnerAuto {
		return s, nil
	}
	for _, topic := range []rosconv.Topic{rosconv.TFTopic, rosconv.StaticTFTopic} {
		qos := ros.QoS{Depth: 100, Latched: topic.Latched, BestEffort: !topic.Latched, Simulator: true}
		subscription, err := node.Subscribe(names.Resolve(topic.Name), qos, func(m msgs.Message) { s.hear(m.(*msgs.TFMessage), topic.Latched) }, topic.Type)
		if err != nil {
			s.stop()
			return nil, err
		}
		s.subscriptions = append(s.subscriptions, subscription)
	}
	return s, nil
}

func (s *frameSharer) stop() {
	for _, subscription := range s.subscriptions {
		_ = subscription.Close() // nothing is lost if it fails
	}
}

func (s *frameSharer) hear(m *msgs.TFMessage, fixed bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i := range m.Transforms {
		t := &m.Transforms[i]
		child, frame := strings.TrimPrefix(t.ChildFrameID, "/"), rosconv.StackFrame{Parent: strings.TrimPrefix(t.Header.FrameID, "/"), Fixed: fixed}
		if fixed {
			frame.Transform = t.Transform
		}
		if old, known := s.stack[child]; old != frame && (known || len(s.stack) < maxStackFrames) {
			s.stack[child] = frame
			s.changed.Store(true)
		}
	}
}

// update is called before each tick's messages, and costs one load unless the stack has published something new.
func (s *frameSharer) update(stamp time.Duration, sink rosconv.Sink) {
	if !s.changed.Load() {
		return
	}
	s.mu.Lock()
	s.changed.Store(false)
	stack := maps.Clone(s.stack)
	s.mu.Unlock()
	hadOdom := s.robot.PublishesOdomTransform()
	if s.robot.Share(rosconv.Sharing{Frames: s.owners.Frames, Odom: s.owners.Odom, Stack: stack}) {
		slog.Info("the stack publishes fixed frames of the robot, so the bridge leaves those to it")
		s.robot.PublishFixed(stamp, sink)
	}
	if hadOdom && !s.robot.PublishesOdomTransform() {
		slog.Info("the stack publishes the transform from odom, so the bridge leaves that to it")
	}
}

// offerDescription is called once. In ROS 1 a description is a parameter.
func (s *frameSharer) offerDescription(sink publishers) {
	s.pollDescription(sink)
	if s.owners.Description == rosconv.OwnerStack {
		return
	}
	s.robot.PublishDescription(sink)
	if parameters, isROS1 := s.node.(ros.Parameters); isROS1 && s.owners.Description == rosconv.OwnerRobot {
		parameters.SetParameter(s.description, s.robot.URDF())
	} else if isROS1 {
		parameters.OfferParameter(s.description, s.robot.URDF())
	}
}

// pollDescription withdraws the bridge's description once the stack has a publisher for its own.
func (s *frameSharer) pollDescription(sink publishers) {
	if s.owners.Description == rosconv.OwnerAuto && len(s.node.OtherPublishers(s.description)) > 0 {
		slog.Info("the stack publishes robot_description, so the bridge leaves that to it")
		s.owners.Description = rosconv.OwnerStack
	}
	if s.owners.Description == rosconv.OwnerStack {
		sink.withdraw(s.robot.DescriptionIndex())
	}
}

// reminder is how often a wait for the stack is logged.
const reminder = 10 * time.Second

// AwaitDescription returns the URDF that the stack publishes on a topic or, in ROS 1, has in the parameter of that name.
func AwaitDescription(ctx context.Context, node ros.Node, name string) (string, error) {
	texts := make(chan string, 1)
	subscription, err := node.Subscribe(name, ros.QoS{Depth: 1, Latched: true, Simulator: true}, func(m msgs.Message) {
		select {
		case texts <- m.(*msgs.String).Data:
		default:
		}
	}, rosconv.DescriptionTopic.Type)
	if err != nil {
		return "", err
	}
	polls, logged := time.NewTicker(pollPeriod), time.Time{}
	defer polls.Stop()
	for {
		if parameters, isROS1 := node.(ros.Parameters); isROS1 {
			if text, _ := parameters.StackParameter(ctx, name); text != "" { // The master may not run yet.
				return text, subscription.Close()
			}
		}
		select {
		case text := <-texts:
			return text, subscription.Close()
		case <-ctx.Done():
			return "", errors.Join(ctx.Err(), subscription.Close())
		case <-polls.C:
			if time.Since(logged) > reminder {
				slog.Info("waiting for the stack's description", "from", name)
				logged = time.Now()
			}
		}
	}
}
