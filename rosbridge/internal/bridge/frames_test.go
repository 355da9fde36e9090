package bridge

import (
	"testing"

	"paddock/internal/rosconv"
	"paddock/internal/testenv"
	"paddock/msgs"
	simproto "paddock/proto"
	"paddock/rosbridge/internal/fake"
	"paddock/rosbridge/internal/ros"
)

func stackFrame(parent, child string) *msgs.TFMessage {
	return &msgs.TFMessage{Transforms: []msgs.TransformStamped{rosconv.Planar(parent, child, 0, 0, 0, 0)}}
}

func TestTheBridgeYieldsToAnEKFAndAStatePublisher(t *testing.T) {
	r := start(t, Config{})
	tf, static, odom := r.node.Topic("/tf").AddPeer(), r.node.Topic("/tf_static"), r.node.Topic("/odom").AddPeer()
	tf.Deliver(stackFrame("map", "odom"))
	r.Send(batch(packet(101, 5, 5)))
	fake.Published[*msgs.TFMessage](t, tf, 1)
	before := len(fake.Published[*msgs.TFMessage](t, static, 1)[0].Transforms)

	tf.Deliver(stackFrame("odom", "base_footprint"))
	static.Deliver(stackFrame("base_link", "base_scan"))
	r.node.Topic("/robot_description").SetOtherPublishers("robot_state_publisher")
	r.Send(batch(packet(102, 5, 5)))
	fake.Published[*msgs.Odometry](t, odom, 2)
	if got := fake.Published[*msgs.TFMessage](t, tf, 1); len(got) != 1 {
		t.Errorf("beside an EKF it published %v", got[1])
	}
	if after := fake.Published[*msgs.TFMessage](t, static, 2)[1].Transforms; len(after) != before-1 {
		t.Errorf("it still has %v", after)
	}
	r.awaitOpen("/robot_description", false)
}

func TestSettingsOverruleTheStack(t *testing.T) {
	r := start(t, Config{Owners: Owners{Frames: rosconv.OwnerStack, Odom: rosconv.OwnerRobot, Description: rosconv.OwnerStack}})
	tf := r.node.Topic("/tf").AddPeer()
	tf.Deliver(stackFrame("odom", "base_footprint"))
	r.Send(batch(packet(101, 5, 5)))
	testenv.Eventually(t, "the transform from odom", func() bool { return len(fake.Published[*msgs.TFMessage](t, tf, 0)) == 1 })
	if got := fake.Published[*msgs.TFMessage](t, r.node.Topic("/tf_static"), 1)[0].Transforms; len(got) > 0 {
		t.Errorf("it has %v", got)
	}
	if got := fake.Published[*msgs.String](t, r.node.Topic("/robot_description"), 0); len(got) > 0 {
		t.Error("it published a description")
	}
}

func TestADescriptionsTopicsLieInTheNamespaceOnce(t *testing.T) {
	names, err := ros.NewNames("bridge", []string{"__ns:=/a"})
	if err != nil {
		t.Fatal(err)
	}
	for want, description := range map[string]*simproto.Description{
		"/a/cmd_vel": {CommandTopic: "a/cmd_vel"}, "/a/ab/cmd_vel": {CommandTopic: "ab/cmd_vel"}, "/a/wheels": {JointCommandsTopic: "wheels"},
	} {
		if got := (Config{Names: names}).CommandTopic(&simproto.RobotModel{Description: description}); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
