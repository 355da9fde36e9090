package doctor

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"paddock/internal/rosconv"
	"paddock/msgs"
	"paddock/rosbridge/internal/middleware"
	"paddock/rosbridge/internal/ros"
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

// observe returns nil if there is no graph to see.
func (e *examination) observe(ctx context.Context) (*graph, error) {
	if len(e.Beside) > 0 && e.ros2 != nil {
		e.note(peersArea, `for other tools in this shell, run: eval "$(rosbridge env)"`, "looking where \"rosbridge run\" is, with %s", strings.Join(e.Beside, " "))
	}
	for _, problem := range e.words.Problems {
		e.fault(peersArea, problem.Remedy, "%s", problem.Cause)
	}
	if e.ros2 != nil {
		e.domainsInUse = e.ros2.DomainsInUse() // before ours is among them
	}
	observer, err := e.Middleware.Observe(ctx, e.nodeName)
	if problem, is := errors.AsType[middleware.Problem](err); is {
		if !slices.Contains(e.words.Problems, problem) {
			e.fault(peersArea, problem.Remedy, "%s", problem.Cause)
		}
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, err
	}
	defer observer.Close()
	heard, err := e.listen(ctx, observer, newGraph(e.discover(ctx, observer)))
	g := newGraph(observer.Snapshot())
	g.heard, g.simTimeOff = heard, observer.SimTimeOff
	return g, err
}

// discover gives a graph half of Wait to show itself, and longer while it keeps growing.
func (e *examination) discover(ctx context.Context, observer *middleware.Observer) (snapshot ros.Snapshot) {
	if !observer.Discovers {
		return observer.Snapshot()
	}
	start, before := time.Now(), -1
	for sleep(ctx, quietPeriod) == nil {
		snapshot = observer.Snapshot()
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

// listen takes half of Wait. It leaves alone the topics whose publishers act on a new
// subscriber, as the bridge does with goal_pose and "ros2 topic pub" with cmd_vel.
func (e *examination) listen(ctx context.Context, node *middleware.Observer, g *graph) (_ *traffic, err error) {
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
