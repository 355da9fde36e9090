package robotfile

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"

	"paddock/internal/resource"
	"paddock/internal/xmlfile"
	"paddock/simcore/internal/sim/model"
)

// driveSpec is what a plugin or a controller says. A figure of 0 was not given.
type driveSpec struct {
	model.Drive
	// wheels and steering name joints.
	wheels, steering []string
	// wheelAcceleration (m/s^2) limits each wheel's rim, and so both driving and turning.
	wheelAcceleration float64
	odometryRate      float64
	exactOdometry     bool
	at                *xmlfile.Element // for errors
}

// Where Gazebo has no limit, these stand in. They are about what tyres can do.
const (
	unlimitedSpeed, unlimitedTurnRate                = 5, 10
	unlimitedAcceleration, unlimitedTurnAcceleration = 10, 30
)

func (b *builder) readDrive(controllers resource.Text) {
	spec := &driveSpec{Drive: model.Drive{Kind: model.Differential}, at: b.physical.Element}
	b.d.Topics = model.Topics{Command: "cmd_vel", Odom: "odom", IMU: "imu", JointStates: "joint_states", GroundTruth: "ground_truth"}
	drive := b.plugin(drivePlugins...)
	switch {
	case b.topicBasedHardware() != nil || drive.Element == nil:
		drive = b.plugin(controlPlugins...)
		b.readControl(spec, drive, controllers)
	case drive.isClassic():
		b.readClassicDrive(spec, drive)
	default:
		b.readSystemDrive(spec, drive)
	}
	b.readStatePlugins(spec, drive)
	b.noteUnusedPlugins(drive)
	if b.Err == nil {
		b.placeWheels(spec)
		b.finishDrive(spec)
	}
}

func kindOf(p plugin) model.DriveKind {
	switch {
	case p.is("ackermann"):
		return model.Ackermann
	case p.is("planarmove", "mecanumdrive", "velocitycontrol"):
		return model.Omni
	}
	return model.Differential
}

// readLayout reads the parameters that most drive plugins share.
func (b *builder) readLayout(spec *driveSpec, p plugin) {
	spec.Kind, spec.at = kindOf(p), p.Element
	spec.wheels = p.texts("left_joint", "right_joint", "front_left_joint", "front_right_joint", "rear_left_joint", "rear_right_joint",
		"back_left_joint", "back_right_joint", "left_front_joint", "right_front_joint", "left_rear_joint", "right_rear_joint")
	spec.steering = p.texts("left_steering_joint", "right_steering_joint")
	spec.WheelRadius = b.Float(p.first("wheel_radius"), b.Float(p.first("wheel_diameter"), 0)/2)
	spec.Track, spec.Wheelbase = b.Float(p.first("wheel_separation"), 0), b.Float(p.first("wheel_base"), 0)
	spec.MaxSteeringAngle = b.Float(p.first("steering_limit", "max_steer"), 0)
}

// readClassicDrive reads a plugin of gazebo_ros_pkgs, for ROS 1 or 2.
func (b *builder) readClassicDrive(spec *driveSpec, p plugin) {
	b.readLayout(spec, p)
	spec.wheelAcceleration, spec.MaxSpeed = b.Float(p.first("max_wheel_acceleration", "wheel_acceleration"), 0), b.Float(p.first("max_speed"), 0)
	spec.odometryRate = b.Float(p.first("publish_rate", "odometry_rate", "update_rate"), 0)
	spec.CommandTimeout = max(0, b.Float(p.first("cmd_timeout"), 0))
	spec.exactOdometry = !slices.Contains([]string{"0", "encoder"}, p.text("odometry_source"))
	b.d.Topics.Command, b.d.Topics.Odom = p.topic("cmd_vel", "commandTopic"), p.topic("odom", "odometryTopic")
	b.d.OdomFrame, b.d.BaseFrame = cmp.Or(p.text("odometry_frame"), "odom"), cmp.Or(p.text("robot_base_frame"), "base_footprint")
	b.d.OmitsOdomTransform = !xmlfile.IsTrue(p.text("publish_odom_tf", "broadcast_tf"), true)
	if spec.Kind == model.Ackermann {
		b.note("Commands give a turn rate in angular.z, where Classic's Ackermann plugin takes a steering angle.")
	}
}

// readSystemDrive reads a system of today's Gazebo, whose topics reach ROS through ros_gz_bridge.
func (b *builder) readSystemDrive(spec *driveSpec, p plugin) {
	b.readLayout(spec, p)
	limit := func(bound, kind, quantity string) float64 {
		return math.Abs(b.Float(p.first(bound+"_"+kind+"_"+quantity, bound+"_"+quantity), 0))
	}
	spec.MaxSpeed, spec.MaxTurnRate = limit("max", "linear", "velocity"), limit("max", "angular", "velocity")
	spec.MaxAcceleration, spec.MaxTurnAcceleration = limit("max", "linear", "acceleration"), limit("max", "angular", "acceleration")
	spec.MaxDeceleration = limit("min", "linear", "acceleration")
	if p.first("min_linear_velocity", "min_velocity") != nil {
		spec.MaxReverseSpeed = new(limit("min", "linear", "velocity"))
	}
	spec.odometryRate = b.Float(p.first("odom_publish_frequency"), 0)
	b.d.Topics.Command = b.topics.rosName(cmp.Or(p.text("topic"), b.modelTopic("cmd_vel")), "cmd_vel")
	b.readSystemOdometry(p, "frame_id", "child_frame_id", "tf")
}

func (b *builder) readSystemOdometry(p plugin, odomFrame, baseFrame, tf string) {
	b.d.Topics.Odom = b.topics.rosName(cmp.Or(p.text("odom_topic"), b.modelTopic("odometry")), "odom")
	b.d.OdomFrame, b.d.BaseFrame = cmp.Or(p.text(odomFrame), "odom"), p.text(baseFrame)
	b.d.OmitsOdomTransform = b.topics.given() && b.topics.find(cmp.Or(p.text("tf_topic"), b.modelTopic(tf))) == nil
}

// modelTopic is the name that a system gives a topic unless it is told another.
func (b *builder) modelTopic(name string) string { return path.Join("/model", b.physical.Name, name) }

// readStatePlugins reads those that report the joints and the true pose.
func (b *builder) readStatePlugins(spec *driveSpec, drive plugin) {
	if p := b.plugin("jointstatepublisher"); p.isClassic() {
		b.d.Topics.JointStates = p.topic("joint_states", "topicName")
		if p.remapping("~/out") != "" {
			b.d.Topics.JointStates = p.topic("~/out", "")
		}
	} else if p.text("topic") != "" {
		b.d.Topics.JointStates = b.topics.rosName(p.text("topic"), "joint_states")
	} else {
		b.d.Topics.JointStates = b.topics.rosName(b.modelTopic("joint_state"), "joint_states")
	}
	truth := ""
	if p := b.plugin("p3d"); p.Element != nil {
		truth = p.topic("odom", "topicName")
	}
	// Unless the drive names an odometry topic of its own, the true pose stands in for it.
	if p := b.plugin("odometrypublisher"); p.Element != nil && drive.text("odom_topic") == "" && !drive.is(controlPlugins...) {
		b.readSystemOdometry(p, "odom_frame", "robot_base_frame", "pose")
		spec.exactOdometry, spec.odometryRate = true, b.Float(p.first("odom_publish_frequency"), 0)
	} else if p.Element != nil {
		truth = b.topics.rosName(cmp.Or(p.text("odom_topic"), b.modelTopic("odometry")), "")
	}
	if truth != "" && truth != b.d.Topics.Odom {
		b.d.Topics.GroundTruth = truth
	}
}

// finishDrive fills in what the description leaves open.
func (b *builder) finishDrive(spec *driveSpec) {
	d := spec.Drive
	d.MaxAcceleration = cmp.Or(d.MaxAcceleration, spec.wheelAcceleration)
	d.MaxTurnAcceleration = cmp.Or(d.MaxTurnAcceleration, 2*spec.wheelAcceleration/d.Track)
	var assumed []string
	for _, limit := range []struct {
		name            string
		value           *float64
		unlimited, most float64
	}{
		{"max_speed", &d.MaxSpeed, unlimitedSpeed, 50}, {"max_turn_rate", &d.MaxTurnRate, unlimitedTurnRate, 50},
		{"max_acceleration", &d.MaxAcceleration, unlimitedAcceleration, 10_000}, {"max_turn_acceleration", &d.MaxTurnAcceleration, unlimitedTurnAcceleration, 10_000},
	} {
		if *limit.value <= 0 || *limit.value > limit.most {
			*limit.value, assumed = limit.unlimited, append(assumed, limit.name)
		}
	}
	if len(assumed) > 0 {
		b.note("It gives no %s, so generous limits are assumed.", strings.Join(assumed, ", "))
	}
	d.MaxDeceleration = min(d.MaxDeceleration, 10_000)
	if d.MaxReverseSpeed != nil && *d.MaxReverseSpeed >= d.MaxSpeed {
		d.MaxReverseSpeed = nil
	}
	if d.MaxDeceleration == d.MaxAcceleration {
		d.MaxDeceleration = 0 // so that a world file which changes the one changes both
	}
	b.m.Drive = d
	if spec.exactOdometry {
		b.m.Odometry = model.Odometry{Rate: b.m.Odometry.Rate}
	}
	b.m.Odometry.Rate = b.rate("odometry", cmp.Or(spec.odometryRate, b.m.Odometry.Rate))
}

// rate limits a sensor to one reading a tick.
func (b *builder) rate(what string, hertz float64) float64 {
	if hertz > model.MaxRate {
		b.note("The rate of %.60s is %d Hz, one reading a tick, in place of %g.", what, model.MaxRate, hertz)
	}
	return min(hertz, model.MaxRate)
}
