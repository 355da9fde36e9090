package bridge

import (
	"testing"

	"paddock/internal/rosconv"
	"paddock/msgs"
	simproto "paddock/proto"
	"paddock/rosbridge/internal/fake"
	"paddock/rosbridge/internal/ros"
	"paddock/rosbridge/internal/simtime"
)

func TestWhenTheInitialPoseIsSent(t *testing.T) {
	node, timeline := new(fake.Node), simtime.NewTimeline(nil)
	names, _ := ros.NewNames("bridge", nil)
	l, _ := newLocaliser(node, names)
	poses, estimates := node.Topic("/initialpose"), node.Topic("/amcl_pose")
	estimate := func() {
		estimates.Deliver(&msgs.PoseWithCovarianceStamped{Header: msgs.Header{Stamp: rosconv.Stamp(timeline.Now())}})
	}
	startAMCL := func() { poses.AddPeer(); estimates.AddPeer() }

	sent, now := 0, 0.0
	for _, step := range []struct {
		what  string
		do    func()
		sends int // in the eight polls that follow
	}{
		{"nobody listens", func() {}, 0},
		{"a listener that is no AMCL comes", func() { poses.AddPeer() }, 1},
		{"AMCL starts late, and is slow", startAMCL, 2},
		{"AMCL confirms", estimate, 0},
		{"a bag starts to record", func() { poses.AddPeer() }, 0},
		{"the robot is kidnapped", func() { l.moved(true) }, 0},
		{"the robot is moved", func() { l.moved(false) }, 2},
		{"AMCL confirms again", estimate, 0},
		{"AMCL restarts", startAMCL, 2},
	} {
		step.do()
		for range 8 {
			now += pollPeriod.Seconds()
			timeline.Advance(now)
			l.poll(msgs.Pose{}, timeline)
		}
		total := len(fake.Published[msgs.Message](t, poses, 0))
		if total-sent != step.sends {
			t.Errorf("%s: sent %d, want %d", step.what, total-sent, step.sends)
		}
		sent = total
	}
}

func TestAMoveIsNotUndoneByOlderPackets(t *testing.T) {
	r := start(t, Config{})
	poses := r.node.Topic("/initialpose").AddPeer()
	if got := fake.Published[*msgs.PoseWithCovarianceStamped](t, poses, 1)[0]; got.Pose.Pose.Position.X != 5 || got.Header.FrameID != "map" {
		t.Errorf("got %+v", got)
	}
	r.Send(&simproto.Moved{Pose: &simproto.Pose{X: -3}, Time: 102})
	r.Send(batch(packet(102, 5, 5)))
	if got := fake.Published[*msgs.PoseWithCovarianceStamped](t, poses, 2)[1]; got.Pose.Pose.Position.X != -3 {
		t.Errorf("got %+v", got)
	}
}

func TestAGoalWaitsUntilNav2IsActive(t *testing.T) {
	node, timeline := new(fake.Node), simtime.NewTimeline(nil)
	names, _ := ros.NewNames("bridge", nil)
	g, _ := newGoals(node, names)
	out, events := node.Topic("/goal_pose").AddPeer(), node.Topic("/bt_navigator/transition_event").AddPeer()
	g.set(msgs.Pose{})
	const configuring, inactive, active = 10, 2, 3
	for _, step := range []struct{ state, sent uint8 }{{configuring, 0}, {inactive, 0}, {active, 1}} {
		events.Deliver(&msgs.TransitionEvent{GoalState: msgs.State{ID: step.state}})
		for range 3 {
			g.poll(timeline, 0)
		}
		if sent := len(fake.Published[msgs.Message](t, out, 0)); sent != int(step.sent) {
			t.Errorf("in state %d, %d goals were sent, want %d", step.state, sent, step.sent)
		}
	}
}

func TestAGoalThatOnlyRvizHeardIsSentAgain(t *testing.T) {
	// Commands show that some stack did take the goal.
	for commands, want := range map[uint64]int{0: 2, 5: 1} {
		node, timeline := new(fake.Node), simtime.NewTimeline(nil)
		names, _ := ros.NewNames("bridge", nil)
		g, _ := newGoals(node, names)
		out := node.Topic("/goal_pose").AddPeer()
		g.set(msgs.Pose{})
		g.poll(timeline, 0)
		g.poll(timeline, 0)
		node.Topic("/bt_navigator/transition_event").AddPeer().Deliver(&msgs.TransitionEvent{GoalState: msgs.State{ID: msgs.StatePrimaryStateActive}})
		for range 3 {
			g.poll(timeline, commands)
		}
		if sent := len(fake.Published[msgs.Message](t, out, 0)); sent != want {
			t.Errorf("with %d commands, the goal was sent %d times, want %d", commands, sent, want)
		}
	}
}
