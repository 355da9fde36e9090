package model

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// maxNameBytes leaves room for a namespace in the 255 bytes of a DDS topic.
const maxNameBytes = 128

// rosName is what ROS accepts as a relative topic or frame name.
var rosName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_]*(/[A-Za-z][A-Za-z0-9_]*)*$`)

// IsROSName reports whether ROS takes it as the relative name of a topic.
func IsROSName(name string) bool { return rosName.MatchString(name) }

// The topics and frames that every robot has beside its sensors'.
var (
	robotTopics = []string{
		"odom", "imu/data", "tf", "tf_static", "clock", "cmd_vel", "robot_description", "joint_states",
		"ground_truth", "collision", "diagnostics", "initialpose", "goal_pose", "map",
	}
	robotFrames = []string{"map", "odom", "base_footprint", "base_link"}
)

// stackTopics are those of ROS itself, those on which the bridge talks to a navigation stack, and the IMU's second.
var stackTopics = []string{
	"rosout", "rosout_agg", "parameter_events", "amcl_pose", "bt_navigator/transition_event",
	"move_base_simple/goal", "move_base/goal", "move_base/status", "imu/data_raw",
}

// wheels are the URDF's moving parts. Each has a link NAME_link and a joint NAME_joint.
var wheels = map[DriveKind][]string{
	Differential: {"wheel_left", "wheel_right"},
	Omni:         {"wheel_front_left", "wheel_front_right", "wheel_rear_left", "wheel_rear_right"},
	Ackermann: {
		"wheel_front_left", "wheel_front_right", "wheel_rear_left", "wheel_rear_right",
		"wheel_front_left_steering", "wheel_front_right_steering",
	},
}

// names checks the sensors' topics and frames against each other, and against the bridge's own.
func (c *checker) names(m *Model) {
	topics, frames := slices.Clone(robotTopics), slices.Clone(robotFrames)
	frame := func(field, name string) {
		c.name(field, name)
		c.require(!slices.Contains(frames, name), field, "is %q, which is already in use: give each sensor a frame of its own", name)
		// A sensor's joint is its frame's name with _joint, so a wheel's bare name clashes too.
		isWheel := slices.Contains(wheels[m.Drive.Kind], strings.TrimSuffix(name, "_link"))
		c.requireStrict(!isWheel, field, "is %q, which is the name of a wheel: give each sensor a frame of its own", name)
		frames = append(frames, name)
	}
	topic := func(field, name string) {
		c.name(field, name)
		c.require(!slices.Contains(topics, name), field, "is %q, which is already in use: give each sensor a topic of its own", name)
		c.requireStrict(!slices.Contains(stackTopics, name), field, "is %q, which ROS or the bridge uses: give each sensor a topic of its own", name)
		topics = append(topics, name)
	}
	frame("imu.frame", m.IMU.Frame)
	for i, lidar := range m.Lidars[:min(len(m.Lidars), MaxLidars)] {
		topic(fmt.Sprintf("lidars[%d].name", i), lidar.Name)
		frame(fmt.Sprintf("lidars[%d].frame", i), lidar.Frame)
	}
	for i, sensor := range m.Sensors[:min(len(m.Sensors), MaxSensors)] {
		for _, name := range sensor.topics() {
			topic(fmt.Sprintf("sensors[%d].name", i), name)
		}
		// Two cameras may share a frame if they are in one place, as depth and colour often are.
		if !slices.ContainsFunc(m.Sensors[:i], func(other Sensor) bool {
			return sensor.Optical && other.Frame == sensor.Frame && other.FrameMount() == sensor.FrameMount()
		}) {
			frame(fmt.Sprintf("sensors[%d].frame", i), sensor.Frame)
		}
	}
}

func (c *checker) name(field, value string) {
	c.require(rosName.MatchString(value), field, "is %q, but must be a ROS name: a letter, then letters, digits and underscores", value)
	c.requireStrict(len(value) <= maxNameBytes, field, "has %d bytes, but the limit is %d: shorten it", len(value), maxNameBytes)
}
