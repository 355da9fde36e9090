package doctor

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"paddock/internal/rosconv"
	"paddock/msgs"
	"paddock/rosbridge/internal/ros"
	"paddock/rosbridge/internal/ros1"
	"paddock/rosbridge/internal/ros2"
	"paddock/rosbridge/internal/rtps"
)

const (
	// Discovery ends when it finds nothing new for quietPeriod, or after maxWaits times Config.Wait.
	quietPeriod = 500 * time.Millisecond
	maxWaits    = 4
	// wallEpoch, in seconds, is in 2001: no simulation has run so long, and no wall clock is so early.
	wallEpoch = 1_000_000_000
	// maxHeard bounds the names kept of what peers send.
	maxHeard = 256
)

// observeROS2 returns nil if the settings let it see nothing.
func (e *examination) observeROS2(ctx context.Context) (*graph, error) {
	if len(e.Beside) > 0 {
		e.note(peersArea, `for other tools in this shell, run: eval "$(rosbridge env)"`, "looking where \"rosbridge run\" is, with %s", strings.Join(e.Beside, " "))
	}
	for _, obstacle := range e.ROS2.DiscoveryProblems {
		e.fault(peersArea, obstacle.Remedy, "%s", obstacle.Cause)
	}
	if e.ROS2.Range == rtps.Off {
		return nil, nil
	}
	e.domainsInUse = rtps.DomainsInUse() // before our own ports are among them
	graphListener, err := e.joinDomain(e.ROS2.Domain)
	if err != nil {
		return nil, fmt.Errorf("starting the ROS 2 node: %w", err)
	}
	defer graphListener.Close()
	heard, err := e.listen(ctx, graphListener, newGraph(e.discover(ctx, graphListener)))
	g := newGraph(graphListener.Snapshot())
	g.heard = heard
	return g, err
}

func (e *examination) joinDomain(domain int) (*ros2.GraphListener, error) {
	config := e.ROS2
	config.Name, config.Namespace, config.Domain = "_"+e.nodeName, "/", domain // ROS hides such a name
	return ros2.NewGraphListener(config)
}

// discover gives a graph half of Wait to show itself, and longer while it keeps growing.
func (e *examination) discover(ctx context.Context, graphListener *ros2.GraphListener) (snapshot ros.Snapshot) {
	start, before := time.Now(), -1
	for sleep(ctx, quietPeriod) == nil {
		snapshot = graphListener.Snapshot()
		size := len(snapshot)
		for _, member := range snapshot {
			size += len(member.Publishes) + len(member.Subscribes)
		}
		if spent := time.Since(start); size == before && spent >= e.Wait/2 || spent >= maxWaits*e.Wait {
			break
		}
		before = size
	}
	return snapshot
}

// observeROS1 returns nil if there is no master.
func (e *examination) observeROS1(ctx context.Context) (*graph, error) {
	config := *e.ROS1
	config.Name = "/" + e.nodeName
	snapshot, err := ros1.Snapshot(ctx, config)
	var simTime bool
	if err == nil {
		simTime, err = ros1.UsesSimTime(ctx, config)
	}
	if err != nil {
		e.fault(peersArea, "start roscore, or set ROS_MASTER_URI to the master that the stack uses", "no ROS 1 master answers at %s: %v", config.Master, errors.Unwrap(err))
		return nil, ctx.Err()
	}
	node, err := ros1.NewNode(config)
	if err != nil {
		return nil, fmt.Errorf("starting the ROS 1 node: %w", err)
	}
	defer node.Close()
	g := newGraph(snapshot)
	g.simTimeOff = !simTime
	g.heard, err = e.listen(ctx, node, g)
	return g, err
}

// traffic is what came on /clock, /tf and /diagnostics.
type traffic struct {
	clocks                int             // messages
	wallFrames, simFrames map[string]bool // each "parent -> child"
	firstClock, lastClock time.Duration
	bridges               map[string]bridgeReport
	trees                 map[string]tfTree // by the name of their /tf
}

// bridgeReport is a bridge's status, with no Values.
type bridgeReport struct {
	msgs.DiagnosticStatus
	odomFrame    string
	sensorFrames []string
}

// listener is a node of either ROS.
type listener interface {
	ros.Node
	ros.Tracer
}

// listen takes half of Wait. It leaves alone the topics whose publishers act on a new
// subscriber, as the bridge does with goal_pose and "ros2 topic pub" with cmd_vel.
func (e *examination) listen(ctx context.Context, node listener, g *graph) (_ *traffic, err error) {
	h := &traffic{wallFrames: map[string]bool{}, simFrames: map[string]bool{}, bridges: map[string]bridgeReport{}, trees: map[string]tfTree{}}
	if len(g.sources()) == 0 {
		return h, nil
	}
	var mu sync.Mutex
	listening := true
	handle := func(m msgs.Message) {
		mu.Lock()
		defer mu.Unlock()
		if listening {
			h.take(m)
		}
	}
	for name, typ := range map[string]*msgs.Type{"/clock": clockType, "/diagnostics": new(msgs.DiagnosticArray).Type()} {
		for _, topic := range g.topicsOf(typ, e.Names.Resolve(name)) {
			_, failure := node.Subscribe(topic, ros.QoS{Depth: 100, BestEffort: true}, handle, typ)
			err = errors.Join(err, failure)
		}
	}
	for _, topic := range g.topicsOf(transformsType, e.Names.Resolve("/tf")) {
		tree := tfTree{}
		h.trees[topic] = tree
		for name, fixed := range map[string]bool{topic: false, g.staticTopicOf(topic): true} {
			err = errors.Join(err, node.Trace(name, ros.QoS{Depth: 100, Latched: fixed, BestEffort: !fixed}, func(publisher string, m msgs.Message) {
				mu.Lock()
				defer mu.Unlock()
				if listening {
					tree.add(publisher, m.(*msgs.TFMessage), fixed)
				}
				if listening && !fixed {
					h.take(m)
				}
			}, transformsType))
		}
	}
	if err == nil {
		err = sleep(ctx, e.Wait/2)
	}
	mu.Lock()
	defer mu.Unlock()
	listening = false
	return h, err
}

func (h *traffic) take(message msgs.Message) {
	switch m := message.(type) {
	case *msgs.Clock:
		h.lastClock = rosconv.Since(m.Clock)
		if h.clocks == 0 {
			h.firstClock = h.lastClock
		}
		h.clocks++
	case *msgs.TFMessage:
		for _, transform := range m.Transforms {
			frames := h.simFrames
			if transform.Header.Stamp.Sec >= wallEpoch {
				frames = h.wallFrames
			}
			if len(frames) < maxHeard {
				frames[transform.Header.FrameID+" -> "+transform.ChildFrameID] = true
			}
		}
	case *msgs.DiagnosticArray:
		for _, status := range m.Status {
			if strings.HasSuffix(status.Name, ": core") && len(h.bridges) < maxHeard {
				h.bridges[status.HardwareID] = newBridgeReport(status)
			}
		}
	}
}

func newBridgeReport(status msgs.DiagnosticStatus) bridgeReport {
	report := bridgeReport{DiagnosticStatus: status}
	report.Values = nil // the subscription reuses them
	for _, value := range status.Values {
		switch value.Key {
		case "odom frame":
			report.odomFrame = value.Value
		case "sensor frame":
			report.sensorFrames = append(report.sensorFrames, value.Value)
		}
	}
	return report
}
