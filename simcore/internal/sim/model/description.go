package model

import (
	"fmt"
	"math"
	"slices"

	"paddock/internal/spatial"
	"paddock/simcore/internal/sim/geom"
)

// MaxJoints bounds a description's tree.
const MaxJoints = 1000

// Description holds the frames and topics of a model that was read from URDF or SDF.
type Description struct {
	// URDF is the text as it was given, or empty if there was only SDF.
	URDF       string  `json:"urdf,omitempty"`
	RootFrame  string  `json:"root_frame"`
	RootHeight float64 `json:"root_height"`
	BaseFrame  string  `json:"base_frame"`
	Base       Mount   `json:"base"`
	OdomFrame  string  `json:"odom_frame"`
	Joints     []Joint `json:"joints"`
	Topics     Topics  `json:"topics"`
	// OmitsOdomTransform says that the stack, and not the drive, gives the root its parent.
	OmitsOdomTransform bool `json:"omits_odom_transform,omitempty"`
	// Notes say what was left out or assumed, a sentence each.
	Notes []string `json:"notes,omitempty"`
}

// Topics are those of a described robot, beside its lidars' and other sensors'.
type Topics struct {
	Command     string `json:"command" yaml:"command"`
	Odom        string `json:"odom" yaml:"odom"`
	IMU         string `json:"imu" yaml:"imu"`
	JointStates string `json:"joint_states" yaml:"joint_states"`
	GroundTruth string `json:"ground_truth" yaml:"ground_truth"`
	// JointCommands and JointFeedback are set for a robot that its stack drives by wheel.
	JointCommands string `json:"joint_commands,omitempty" yaml:"joint_commands"`
	JointFeedback string `json:"joint_feedback,omitempty" yaml:"joint_feedback"`
}

// JointKind says how a joint's child may move.
type JointKind string

// The kinds of joint.
const (
	Fixed     JointKind = "fixed"
	Revolute  JointKind = "revolute"
	Prismatic JointKind = "prismatic"
	Free      JointKind = "free"
)

// Joint hangs a frame from another.
type Joint struct {
	Name   string     `json:"name"`
	Kind   JointKind  `json:"kind"`
	Parent string     `json:"parent"`
	Child  string     `json:"child"`
	Origin Mount      `json:"origin"`
	Axis   [3]float64 `json:"axis,omitzero"`
	Wheel  *Wheel     `json:"wheel,omitempty"`
}

// Wheel is a joint's part in the drive.
type Wheel struct {
	Steers   bool    `json:"steers,omitempty"`
	Steered  bool    `json:"steered,omitempty"`
	Reversed bool    `json:"reversed,omitempty"`
	Ahead    float64 `json:"ahead,omitempty"`
	Side     float64 `json:"side"`
	Sideways float64 `json:"sideways,omitempty"`
}

// MountOf rounds a pose to nanometres and nanoradians. A level sensor at the end of a chain of turned
// joints is then exactly level, which decides whether a slice of the map will do for it.
func MountOf(pose spatial.Transform) Mount {
	roll, pitch, yaw := pose.Angles(geom.Atan2)
	round := func(value float64) float64 { return math.Round(value*1e9)/1e9 + 0 }
	return Mount{round(pose.Origin.X), round(pose.Origin.Y), round(pose.Origin.Z), round(roll), round(pitch), round(yaw)}
}

// HasFrame reports whether a frame is in the tree.
func (d *Description) HasFrame(name string) bool {
	return name == d.RootFrame || slices.ContainsFunc(d.Joints, func(j Joint) bool { return j.Child == name })
}

// HasIMU is false only for a described model, since the others always have one.
func (m *Model) HasIMU() bool { return m.Description == nil || m.IMU.Frame != "" }

// describedNames is names for a described model, whose frames may be shared, and be named in any way.
func (c *checker) describedNames(m *Model) {
	d := m.Description
	c.require(len(d.Joints) <= MaxJoints, "joints", "has %d entries, but the limit is %d", len(d.Joints), MaxJoints)
	frame := func(field, name string) {
		c.require(name != "" && len(name) <= maxNameBytes, field, "is %.40q, but a frame's name must have 1 to %d bytes", name, maxNameBytes)
		c.require(name != d.OdomFrame && name != "map", field, "is %q, which must lie above the robot's frames", name)
	}
	frame("root_frame", d.RootFrame)
	frames := map[string]bool{d.RootFrame: true}
	for i, joint := range d.Joints {
		field := fmt.Sprintf("joints[%d]", i)
		frame(field+".child", joint.Child)
		c.require(frames[joint.Parent] && !frames[joint.Child], field, "does not hang a new frame from an earlier one")
		o := joint.Origin
		c.require(geom.Finite(o.X, o.Y, o.Z, o.Roll, o.Pitch, o.Yaw), field, "is at no finite place")
		frames[joint.Child] = true
	}
	c.require(frames[d.BaseFrame], "base_frame", "is %.60q, which is no link of the robot", d.BaseFrame)
	c.within("root_height", d.RootHeight, -50, 50)

	taken := []string{"tf", "tf_static", "clock", "robot_description", "collision", "diagnostics", "initialpose", "goal_pose", "map"}
	topic := func(field, name string) {
		c.name(field, name)
		c.require(!slices.Contains(taken, name) && !slices.Contains(stackTopics, name), field, "is %q, which is already in use: give each a topic of its own", name)
		taken = append(taken, name)
	}
	topic("topics.command", d.Topics.Command)
	topic("topics.odom", d.Topics.Odom)
	topic("topics.ground_truth", d.Topics.GroundTruth)
	if d.Topics.JointCommands == "" {
		topic("topics.joint_states", d.Topics.JointStates)
	} else {
		topic("topics.joint_commands", d.Topics.JointCommands)
		topic("topics.joint_feedback", d.Topics.JointFeedback)
	}
	if m.HasIMU() {
		topic("topics.imu", d.Topics.IMU)
		frame("imu.frame", m.IMU.Frame)
	}
	for i, lidar := range m.Lidars[:min(len(m.Lidars), MaxLidars)] {
		topic(fmt.Sprintf("lidars[%d].name", i), lidar.Name)
		frame(fmt.Sprintf("lidars[%d].frame", i), lidar.Frame)
	}
	for i, sensor := range m.Sensors[:min(len(m.Sensors), MaxSensors)] {
		for _, name := range sensor.topics() {
			topic(fmt.Sprintf("sensors[%d].name", i), name)
		}
		frame(fmt.Sprintf("sensors[%d].frame", i), sensor.Frame)
	}
}
