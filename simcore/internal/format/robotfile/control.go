package robotfile

import (
	"cmp"
	"io"
	"math"
	"slices"
	"strings"

	"paddock/internal/resource"
	"paddock/internal/xmlfile"
	"paddock/simcore/internal/sim/model"
)

// controllerKinds are the controllers that drive a base, by the end of their type.
var controllerKinds = map[string]model.DriveKind{
	"DiffDriveController": model.Differential, "MecanumDriveController": model.Omni, "AckermannSteeringController": model.Ackermann,
}

// topicBasedHardware returns the <hardware> of ros2_control that talks over topics, or nil.
func (b *builder) topicBasedHardware() *xmlfile.Element {
	for _, system := range b.tree.Element.All("ros2_control") {
		if name := system.Value("hardware", "plugin"); strings.Contains(name, "TopicBasedSystem") || strings.Contains(name, "JointStateTopicSystem") {
			return system.Child("hardware")
		}
	}
	return nil
}

// readControl reads a drive that a controller runs. Unless the hardware is topic-based, the controller would run
// within Gazebo, so the robot stands in for it.
func (b *builder) readControl(spec *driveSpec, p plugin, controllers resource.Text) {
	hardware := b.topicBasedHardware()
	b.readCommandedJoints(spec)
	parameters := b.readParameters(p, controllers)
	name, kind := parameters.driveController()
	switch {
	case b.Err != nil:
	case name != "":
		spec.Kind = kind
		b.readController(spec, parameters.of(name), p, name)
	case controllers.Name != "":
		b.Fail(b.physical.Element.Errorf("%s has no diff_drive_controller, mecanum_drive_controller or ackermann_steering_controller", controllers.Name))
	case len(spec.wheels) > 0:
		b.note("No drive controller's parameters were given, so the drive is %s, as its commanded joints suggest.", spec.Kind)
	default:
		b.note("It has no drive plugin and no controller, so a differential drive is assumed. If xacro leaves out the part for Gazebo, give the argument that adds it.")
	}
	if name == "" || hardware != nil {
		spec.CommandTimeout = model.Default().Drive.CommandTimeout
	}
	if hardware != nil {
		topics := map[string]string{}
		for _, param := range hardware.All("param") {
			topics[param.Attr("name")] = strings.Trim(param.Text, "/")
		}
		b.d.Topics.JointCommands = cmp.Or(topics["joint_commands_topic"], "robot_joint_commands")
		b.d.Topics.JointFeedback = cmp.Or(topics["joint_states_topic"], "robot_joint_states")
		spec.odometryRate = model.MaxRate // The controller reads the joints at a rate of its own.
	}
}

// readCommandedJoints takes wheels and steering from ros2_control's interfaces, or from ROS 1's transmissions.
func (b *builder) readCommandedJoints(spec *driveSpec) {
	systems := b.tree.Element.All("ros2_control", "transmission")
	if b.tree != b.physical {
		systems = append(systems, b.physical.Element.All("ros2_control")...)
	}
	var swivelling []string
	for _, system := range systems {
		for _, e := range system.All("joint") {
			commands := func(quantity string) bool {
				return slices.ContainsFunc(e.All("command_interface", "hardwareInterface"), func(c *xmlfile.Element) bool {
					return strings.Contains(strings.ToLower(c.Attr("name")+c.Text), quantity)
				})
			}
			switch j := findJoint(b.physical, e.Attr("name")); {
			case j == nil:
			case commands("velocity") && rolls(j) && b.standsOnFloor(j):
				spec.wheels = append(spec.wheels, j.Name)
			case commands("position") && swivels(j):
				swivelling = append(swivelling, j.Name)
			}
		}
	}
	// A camera's pan swivels too, but carries no wheel.
	for _, wheel := range b.joints(spec, b.groundWheels(swivelling)) {
		if swivel := b.swivelAbove(wheel); swivel != nil {
			spec.Kind, spec.steering = model.Ackermann, append(spec.steering, swivel.Name)
		}
	}
}

// readParameters reads the file that was given, or else those that the plugin names.
func (b *builder) readParameters(p plugin, given resource.Text) parameters {
	all := parameters{}
	if given.Name != "" {
		b.Fail(all.read(given))
		return all
	}
	var missing resource.Missing
	for _, e := range p.all("parameters") {
		path, err := b.files.Find(e.Text, e.File)
		if err == nil {
			err = b.readParameterFile(all, path)
		}
		b.Fail(missing.Note(err))
	}
	if len(missing) > 0 {
		b.Fail(p.Errorf("the controllers' parameters: %w", missing))
	}
	return all
}

func (b *builder) readParameterFile(into parameters, path string) error {
	file, err := b.files.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxYAMLBytes+1))
	if err != nil {
		return err
	}
	return into.read(resource.Text{Name: path, Data: data})
}

// readController reads the parameters of one controller, under the names of any release of ROS.
func (b *builder) readController(spec *driveSpec, c parameters, p plugin, name string) {
	number := func(keys ...string) float64 {
		value, err := c.number(keys...)
		b.Fail(err)
		return math.Abs(value)
	}
	// A limit counts unless its switch is off. The newest releases have no switches.
	limit := func(axis, quantity string, keys ...string) float64 {
		if !xmlfile.IsTrue(c.text(axis+".has_"+quantity+"_limits"), true) {
			return 0
		}
		for i := range keys {
			keys[i] = axis + "." + keys[i]
		}
		return number(keys...)
	}
	if wheels := c.list("left_wheel_names", "right_wheel_names", "left_wheel", "right_wheel", "rear_wheels_names", "traction_joints_names", "rear_wheel",
		"front_left_wheel_command_joint_name", "front_right_wheel_command_joint_name", "rear_left_wheel_command_joint_name", "rear_right_wheel_command_joint_name"); len(wheels) > 0 {
		spec.wheels = wheels
	}
	if steering := c.list("front_wheels_names", "steering_joints_names", "front_steer"); len(steering) > 0 || spec.Kind != model.Ackermann {
		spec.steering = steering
	}
	spec.WheelRadius = number("wheel_radius", "kinematics.wheels_radius", "rear_wheels_radius", "traction_wheels_radius")
	spec.Track = number("wheel_separation", "rear_wheel_track", "traction_track_width") * cmp.Or(number("wheel_separation_multiplier"), 1)
	spec.Wheelbase = number("wheelbase")
	spec.MaxSpeed, spec.MaxTurnRate = limit("linear.x", "velocity", "max_velocity"), limit("angular.z", "velocity", "max_velocity")
	spec.MaxAcceleration, spec.MaxTurnAcceleration = limit("linear.x", "acceleration", "max_acceleration"), limit("angular.z", "acceleration", "max_acceleration")
	spec.MaxDeceleration = limit("linear.x", "acceleration", "max_deceleration", "min_acceleration")
	if least := c.text("linear.x.min_velocity"); spec.MaxSpeed > 0 && least != "" && !isNaN(least) {
		spec.MaxReverseSpeed = new(limit("linear.x", "velocity", "min_velocity"))
	}
	spec.CommandTimeout, spec.odometryRate = cmp.Or(number("cmd_vel_timeout", "reference_timeout"), model.Default().Drive.CommandTimeout), number("publish_rate")
	b.d.OdomFrame, b.d.BaseFrame = cmp.Or(c.text("odom_frame_id"), "odom"), cmp.Or(c.text("base_frame_id"), "base_link")
	b.d.OmitsOdomTransform = !xmlfile.IsTrue(c.text("enable_odom_tf"), true)

	command, odom := "cmd_vel", "odom"
	if spec.Kind != model.Differential && c.text("rear_wheel") == "" {
		command, odom = "reference", "odometry"
	}
	if !xmlfile.IsTrue(c.text("use_stamped_vel"), true) {
		command += "_unstamped"
	}
	remapped := func(topic string) string {
		if p.remapping("~/"+topic) != "" {
			return p.topic("~/"+topic, "")
		}
		return p.topic(name+"/"+topic, "")
	}
	b.d.Topics.Command, b.d.Topics.Odom = remapped(command), remapped(odom)
}
