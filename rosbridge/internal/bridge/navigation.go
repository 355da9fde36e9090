package bridge

import (
	"sync/atomic"
	"time"

	"paddock/internal/rosconv"
	"paddock/msgs"
	"paddock/rosbridge/internal/ros"
	"paddock/rosbridge/internal/simtime"
)

const (
	// resendPolls is how many polls AMCL has to confirm its initial pose.
	resendPolls = 4
	// The initial pose is exact, but a particle filter needs some spread to work with.
	initialPositionVariance = 0.05 * 0.05 // m²
	initialHeadingVariance  = 0.03 * 0.03 // rad²
)

// handshakePublisher knows when its subscribers can hear it. We may match a subscriber
// before it has matched us, and what is sent in between is lost.
type handshakePublisher struct {
	ros.Publisher
	total  int
	stable bool // no subscriber has come since the last poll
}

// pollSubscribers reports whether a subscriber has come since the last call.
func (p *handshakePublisher) pollSubscribers() (newcomer bool) {
	total := p.Matches().Total
	newcomer, p.total = total != p.total, total
	p.stable = !newcomer
	return newcomer
}

func (p *handshakePublisher) ready() bool {
	matches := p.Matches()
	return p.stable && matches.Total == p.total && matches.Current > 0
}

// goals forwards the core's goals, and holds the newest until somebody listens. Nav2
// subscribes seconds before it is active and rejects a goal in between, so that is waited for too.
type goals struct {
	out     handshakePublisher
	pending *msgs.PoseStamped

	navigator ros.Subscription // to the changes of state of Nav2's bt_navigator
	inactive  atomic.Bool      // by the last of those
	activated atomic.Bool      // by any of those

	// unconfirmed was sent before Nav2 was known to be active, perhaps only to rviz or a bag,
	// and no command has come since. It is sent again when Nav2 becomes active.
	unconfirmed *msgs.PoseStamped
	commands    uint64
}

func newGoals(node ros.Node, names ros.Names) (*goals, error) {
	g := new(goals)
	var err error
	if g.out.Publisher, err = node.Advertise(names.Resolve(rosconv.GoalTopic.Name), rosconv.GoalTopic.Type, ros.QoS{Depth: 1}); err != nil {
		return nil, err
	}
	g.navigator, err = node.Subscribe(names.Resolve("bt_navigator/transition_event"), ros.QoS{Depth: 1}, func(m msgs.Message) {
		active := m.(*msgs.TransitionEvent).GoalState.ID == msgs.StatePrimaryStateActive
		g.inactive.Store(!active)
		if active {
			g.activated.Store(true)
		}
	}, new(msgs.TransitionEvent).Type())
	return g, err
}

func (g *goals) set(pose msgs.Pose) { g.pending, g.unconfirmed = &msgs.PoseStamped{Pose: pose}, nil }

func (g *goals) deliver(timeline *simtime.Timeline) {
	starting := g.inactive.Load() && g.navigator.Matches().Current > 0
	if g.pending != nil && g.out.ready() && !starting {
		g.pending.Header = msgs.Header{Stamp: rosconv.Stamp(timeline.Unique()), FrameID: rosconv.MapFrame}
		if !g.activated.Load() {
			g.unconfirmed = g.pending
		}
		g.out.Publish(g.pending)
		g.pending = nil
	}
}

// poll takes the number of commands that the stack has sent so far.
func (g *goals) poll(timeline *simtime.Timeline, commands uint64) {
	if commands != g.commands {
		g.commands, g.unconfirmed = commands, nil
	}
	if g.unconfirmed != nil && g.activated.Load() {
		g.pending, g.unconfirmed = g.unconfirmed, nil
	}
	g.out.pollSubscribers()
	g.deliver(timeline)
}

// localiser tells AMCL where the robot is, each time that AMCL starts or the robot is
// moved, until /amcl_pose shows that it has heard. A running AMCL is never told because
// somebody else starts to listen, such as a bag: that would hide its errors. Without an
// AMCL, each new subscriber is told once. A nil localiser does nothing.
type localiser struct {
	out       handshakePublisher
	estimates ros.Subscription
	estimated atomic.Int64 // the stamp of AMCL's latest estimate
	amcls     int          // how many have ever started

	pending   bool
	firstSent time.Duration // 0 until the pending pose has been sent
	wait      int           // polls until it is sent again
}

func newLocaliser(node ros.Node, names ros.Names) (*localiser, error) {
	l, poseType := new(localiser), new(msgs.PoseWithCovarianceStamped).Type()
	var err error
	if l.out.Publisher, err = node.Advertise(names.Resolve("initialpose"), poseType, ros.QoS{Depth: 1}); err != nil {
		return nil, err
	}
	l.estimates, err = node.Subscribe(names.Resolve("amcl_pose"), ros.QoS{Depth: 1, BestEffort: true}, func(m msgs.Message) {
		l.estimated.Store(int64(rosconv.Since(m.(*msgs.PoseWithCovarianceStamped).Header.Stamp)))
	}, poseType)
	return l, err
}

// moved notes that the robot was put elsewhere. A secret move also cancels a pose that is still to be sent.
func (l *localiser) moved(secret bool) {
	if l != nil {
		l.pending, l.firstSent, l.wait = !secret, 0, 0
	}
}

func (l *localiser) poll(pose msgs.Pose, timeline *simtime.Timeline) {
	if l == nil {
		return
	}
	amcls, newcomer := l.estimates.Matches(), l.out.pollSubscribers()
	if amcls.Total != l.amcls || newcomer && amcls.Current == 0 {
		l.amcls = amcls.Total
		l.moved(false)
	}
	if l.firstSent > 0 && (amcls.Current == 0 || time.Duration(l.estimated.Load()) >= l.firstSent) {
		l.pending = false
	}
	l.wait--
	if !l.pending || l.wait > 0 || !l.out.ready() {
		return
	}
	stamp := timeline.Unique()
	message := &msgs.PoseWithCovarianceStamped{Header: msgs.Header{Stamp: rosconv.Stamp(stamp), FrameID: rosconv.MapFrame}}
	message.Pose.Pose = pose
	covariance := &message.Pose.Covariance
	covariance[0], covariance[7], covariance[35] = initialPositionVariance, initialPositionVariance, initialHeadingVariance
	l.out.Publish(message)
	l.wait = resendPolls
	if l.firstSent == 0 {
		l.firstSent = stamp
	}
}

// levelPublisher tells the stack which storey it is on, so that it can change its map. It is nil in a world of one level.
type levelPublisher struct {
	out   ros.Publisher
	level msgs.Int32
}

func newLevelPublisher(node ros.Node, names ros.Names, level int32) (*levelPublisher, error) {
	out, err := node.Advertise(names.Resolve(rosconv.LevelTopic.Name), rosconv.LevelTopic.Type, ros.QoS{Depth: 1, Latched: true})
	if err != nil {
		return nil, err
	}
	l := &levelPublisher{out, msgs.Int32{Data: level}}
	out.Publish(&l.level)
	return l, nil
}

func (l *levelPublisher) set(level int32) {
	if l != nil && level != l.level.Data {
		l.level.Data = level
		l.out.Publish(&l.level)
	}
}
