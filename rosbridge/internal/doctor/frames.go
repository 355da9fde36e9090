package doctor

import (
	"maps"
	"slices"
	"strings"
	"time"

	"paddock/msgs"
	"paddock/rosbridge/internal/ros"
)

const (
	// maxFrames bounds what is kept of one tree.
	maxFrames = 20_000
	// settled is the simulated time within which every part of a stack has published its transforms.
	settled = 300 * time.Millisecond
)

// tfTree is what was heard on one /tf and its /tf_static: for each frame, all that was said of its parent.
type tfTree map[string][]tfEdge

type tfEdge struct {
	parent    string
	publisher string // an Endpoint's ID
	fixed     bool
	// transform is kept only if it is fixed.
	transform msgs.Transform
}

func (t tfTree) add(publisher string, m *msgs.TFMessage, fixed bool) {
	const mostRivals = 8
	for _, heard := range m.Transforms {
		child, edge := strings.TrimPrefix(heard.ChildFrameID, "/"), tfEdge{parent: strings.TrimPrefix(heard.Header.FrameID, "/"), publisher: publisher, fixed: fixed}
		if fixed {
			edge.transform = heard.Transform
		}
		known := slices.ContainsFunc(t[child], func(e tfEdge) bool { return e.publisher == publisher && e.parent == edge.parent })
		if !known && len(t) < maxFrames && len(t[child]) < mostRivals {
			t[child] = append(t[child], edge)
		}
	}
}

// ancestors lists a frame and those above it, and stops before one that would repeat.
func (t tfTree) ancestors(frame string) (chain []string, loops bool) {
	const deepest = 200
	for chain = []string{frame}; len(t[frame]) > 0 && len(chain) < deepest; chain = append(chain, frame) {
		if frame = t[frame][0].parent; slices.Contains(chain, frame) {
			return chain, true
		}
	}
	return chain, false
}

// sameFixed reports whether two fixed transforms agree to a millimetre and about a milliradian.
func sameFixed(a, b msgs.Transform) bool {
	dx, dy, dz := a.Translation.X-b.Translation.X, a.Translation.Y-b.Translation.Y, a.Translation.Z-b.Translation.Z
	cosine := a.Rotation.W*b.Rotation.W + a.Rotation.X*b.Rotation.X + a.Rotation.Y*b.Rotation.Y + a.Rotation.Z*b.Rotation.Z
	return dx*dx+dy*dy+dz*dz < 1e-6 && cosine*cosine > 1-1e-6
}

func (e *examination) checkFrames(g *graph) {
	before, frames := e.Faults(), 0
	for _, topic := range slices.Sorted(maps.Keys(g.heard.trees)) {
		tree := g.heard.trees[topic]
		frames += len(tree)
		for _, frame := range slices.Sorted(maps.Keys(tree)) {
			e.checkParents(g, frame, tree[frame])
			if chain, loops := tree.ancestors(frame); loops && tree[chain[len(chain)-1]][0].parent == frame {
				e.fault(framesArea, "take one of these transforms out of the stack", "these frames form a loop: %s", list(chain))
			}
		}
	}
	if e.Faults() == before && !e.timeStands && (g.heard.clocks == 0 || g.heard.lastClock-g.heard.firstClock >= settled) {
		for _, robot := range slices.Sorted(maps.Keys(g.heard.bridges)) {
			e.checkConnected(g, g.heard.bridges[robot])
		}
	}
	if e.Faults() == before && frames > 0 {
		e.ok(framesArea, "%s, each with one parent", count(frames, "frame"))
	}
}

func (e *examination) checkParents(g *graph, frame string, edges []tfEdge) {
	first := edges[0]
	if !slices.ContainsFunc(edges[1:], func(other tfEdge) bool {
		return other.parent != first.parent || !first.fixed || !other.fixed || !sameFixed(first.transform, other.transform)
	}) {
		return
	}
	var claims []string
	remedy := "keep one; beside an EKF, turn off the controller's enable_odom_tf"
	for _, edge := range edges {
		by := g.publisherOf(edge.publisher)
		claims = append(claims, edge.parent+" by "+nameOf(by))
		if g.isSource(by) {
			remedy = "leave the bridge's --odom-tf and --frames at auto; if two robots share a tree, give each a --frame-prefix"
		}
	}
	e.fault(framesArea, remedy, "%s is placed %d times, so look-ups jump between them: from %s", frame, len(edges), list(claims))
}

// checkConnected asks whether the frames of a robot's sensors lead up to its odom frame, in any tree.
func (e *examination) checkConnected(g *graph, bridge bridgeReport) {
	for _, frame := range bridge.sensorFrames {
		top, connected := frame, false
		for _, tree := range g.heard.trees {
			chain, _ := tree.ancestors(frame)
			if connected = connected || slices.Contains(chain, bridge.odomFrame); len(chain) > 1 {
				top = chain[len(chain)-1]
			}
		}
		switch {
		case connected:
		case top == frame:
			e.fault(framesArea, "start robot_state_publisher with the robot's description, or give the bridge --frames bridge", "nobody places %s, which stamps a sensor of %s", frame, bridge.HardwareID)
		default:
			e.fault(framesArea, "start the stack's EKF or controller, or give the bridge --odom-tf bridge", "nobody publishes %s -> %s, so the sensors of %s are nowhere", bridge.odomFrame, top, bridge.HardwareID)
		}
	}
}

// publisherOf returns a stand-in for one that came after the snapshot.
func (g *graph) publisherOf(id string) *ros.Member {
	for _, uses := range g.publishers {
		if i := slices.IndexFunc(uses, func(u use) bool { return u.ID == id }); i >= 0 {
			return uses[i].by
		}
	}
	return &ros.Member{Name: "a newcomer"}
}
