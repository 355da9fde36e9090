package robotfile

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"paddock/internal/resource"
	"paddock/internal/testenv"
	simproto "paddock/proto"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
)

func sample(t testing.TB, name string) string {
	text, err := os.ReadFile(filepath.Join(testenv.Root(), "tests/gazebo/testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func sent(t testing.TB) map[string][]byte {
	return map[string][]byte{
		"package://paddock_yard/media/pair.DAE": []byte(sample(t, "yard/media/pair.DAE")),
		"$(find paddock_yard)/controllers.yaml": []byte(sample(t, "yard/controllers.yaml")),
	}
}

func mustRead(t *testing.T, files *simproto.DescriptionFiles) *model.Model {
	t.Helper()
	m, err := FromClient(files, sent(t))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// cartWith replaces the cart's drive plugin.
func cartWith(t *testing.T, drive string) string {
	cart := sample(t, "cart.urdf")
	return cart[:strings.LastIndex(cart, "<gazebo>")] + drive + "</robot>"
}

func expect(t *testing.T, what, want string, got ...any) {
	t.Helper()
	if text := strings.TrimSpace(fmt.Sprintln(got...)); text != want {
		t.Errorf("%s: got %s, want %s", what, text, want)
	}
}

func wheels(m *model.Model) []model.Joint {
	return slices.DeleteFunc(slices.Clone(m.Description.Joints), func(j model.Joint) bool { return j.Wheel == nil })
}

func TestAURDFWithTodaysPlugins(t *testing.T) {
	m := mustRead(t, &simproto.DescriptionFiles{Robot: sample(t, "cart.urdf")})
	d, drive, lidar := m.Description, m.Drive, m.Lidars[0]
	least, most := geom.Bounds(m.Body.Polygon)
	expect(t, "body", "{-0.25 -0.22} {0.25 0.22} 0.25", fmt.Sprintf("%.3g %.3g", least, most), m.Body.Height)
	expect(t, "drive", "differential {0.1 0} 0.8 0.2 1 4 0", drive.Kind, drive.Centre, drive.MaxSpeed, drive.ReverseSpeed(), drive.MaxAcceleration, drive.Deceleration(), drive.CommandTimeout)
	expect(t, "frames", "base_link 0.1 base_footprint {0.1 0 0 0 0 0}", d.RootFrame, d.RootHeight, d.BaseFrame, d.Base)
	first, step := lidar.Angles()
	expect(t, "lidar", "front/scan laser {0.2 0 0.2 3.14 0 0.5} 20 0.02 -1 2", lidar.Name, lidar.Frame, lidar.Mount, lidar.Rate, lidar.Noise, first, first+180*step)
	expect(t, "topics", "base/cmd_vel base/odom false", d.Topics.Command, d.Topics.Odom, m.HasIMU())
	if !slices.Contains(d.Notes, `The sensor "eye" gives no rate, so 30 Hz is assumed.`) || m.Sensors[0].Kind != "colour" {
		t.Errorf("the notes are %q", d.Notes)
	}
}

func TestAnSDFCarAndAMecanumController(t *testing.T) {
	car := mustRead(t, &simproto.DescriptionFiles{Robot: sample(t, "car.sdf")})
	expect(t, "car", "ackermann {-0.3 0} 0.6 0.5 0.2 6", car.Drive.Kind, car.Drive.Centre, car.Drive.Wheelbase, car.Drive.MaxSteeringAngle, car.Description.RootHeight, len(wheels(car)))
	expect(t, "its lidar", "lidar/points chassis_dome 4 0.5", car.Lidars[0].Name, car.Lidars[0].Frame, car.Lidars[0].Rings, car.Lidars[0].Mount.Z)
	if added := car.Proto().Description.Joints; !added[len(added)-1].Added || added[len(added)-1].Origin.Z != 0.3 {
		t.Errorf("the lidar's frame is %v", added[len(added)-1])
	}
	m := mustRead(t, &simproto.DescriptionFiles{Robot: sample(t, "mecanum.urdf")})
	expect(t, "mecanum", "omni 0.7 cmd_vel base/odometry true", m.Drive.Kind, m.Drive.CommandTimeout, m.Description.Topics.Command, m.Description.Topics.Odom, m.Description.OmitsOdomTransform)
	expect(t, "its front left wheel", "{false false false 0.2 1 -1}", *m.Description.Joints[0].Wheel)
}

func TestEachDialectOfADrive(t *testing.T) {
	const joints = `<joint name="left_axle"><command_interface name="velocity"/></joint><joint name="right_axle"><command_interface name="velocity"/></joint>`
	const controllers = "/**/controller_manager: {ros__parameters: {base: {type: diff_drive_controller/DiffDriveController}}}\n" +
		"/**/base: {ros__parameters: {left_wheel_names: [left_axle], right_wheel_names: [right_axle], use_stamped_vel: false, linear.x.max_velocity: 0.4, linear: {x: {min_velocity: 0.0, max_acceleration: .NAN}}}}"
	for name, c := range map[string]struct{ drive, topics, controllers, want string }{
		"Classic for ROS 2": {drive: `<gazebo><plugin name="d" filename="libgazebo_ros_diff_drive.so"><ros><namespace>/r</namespace><remapping>odom:=/raw</remapping></ros>
			<left_joint>left_axle</left_joint><right_joint>right_axle</right_joint><command_topic>ignored</command_topic><wheel_diameter>0.22</wheel_diameter>
			<max_wheel_acceleration>2</max_wheel_acceleration><publish_odom_tf>false</publish_odom_tf></plugin></gazebo>`, want: "r/cmd_vel raw  true 0.11 5 5 2"},
		"Classic for ROS 1": {drive: `<gazebo><plugin name="d" filename="libgazebo_ros_skid_steer_drive.so"><leftFrontJoint>left_axle</leftFrontJoint><rightFrontJoint>right_axle</rightFrontJoint>
			<commandTopic>go</commandTopic><odometryTopic>o</odometryTopic></plugin></gazebo>`, want: "go o  false 0.1 5 5 10"},
		"default topics and a list": {
			drive:  `<gazebo><plugin filename="ignition-gazebo-diff-drive-system"><left_joint>left_axle</left_joint><right_joint>right_axle</right_joint></plugin></gazebo>`,
			topics: "- {ros_topic_name: /drive, gz_topic_name: /model/spawned/cmd_vel}\n- {topic_name: front/scan}", want: "drive odom  true 0.1 5 5 10",
		},
		"a controller":         {drive: `<ros2_control>` + joints + `</ros2_control>`, controllers: controllers, want: "base/cmd_vel_unstamped base/odom  false 0.1 0.4 0 10"},
		"topic-based hardware": {drive: `<ros2_control><hardware><plugin>topic_based_ros2_control/TopicBasedSystem</plugin></hardware>` + joints + `</ros2_control>`, want: "cmd_vel odom robot_joint_commands false 0.1 5 5 10"},
		"geometry alone":       {want: "cmd_vel odom  false 0.1 5 5 10"},
	} {
		m := mustRead(t, &simproto.DescriptionFiles{Robot: cartWith(t, c.drive), Topics: c.topics, Controllers: c.controllers})
		d := m.Description
		expect(t, name, c.want, d.Topics.Command, d.Topics.Odom, d.Topics.JointCommands, d.OmitsOdomTransform, m.Drive.WheelRadius, m.Drive.MaxSpeed, m.Drive.ReverseSpeed(), m.Drive.MaxAcceleration)
		expect(t, name+", its wheels", "2 {0.1 0} 0.4", len(wheels(m)), m.Drive.Centre, m.Drive.Track)
	}
}

func TestClassicRaysBecomeWhatTheirPluginSends(t *testing.T) {
	ray := func(topic, output string) string {
		return fmt.Sprintf(`<gazebo reference="base_link"><sensor name="%s" type="ray"><update_rate>5</update_rate><ray><range><max>3</max></range>
			<scan><horizontal><samples>5</samples><max_angle>0.2</max_angle></horizontal><vertical><samples>3</samples><max_angle>0.2</max_angle></vertical></scan></ray>
			<plugin name="p" filename="libgazebo_ros_ray_sensor.so"><ros><remapping>~/out:=%[1]s</remapping></ros><output_type>sensor_msgs/%s</output_type></plugin></sensor></gazebo>`, topic, output)
	}
	m := mustRead(t, &simproto.DescriptionFiles{Robot: cartWith(t, ray("a", "PointCloud2")+ray("b", "LaserScan")+ray("c", "Range"))})
	expect(t, "sensors", "a 3 b 1 c range", m.Lidars[0].Name, m.Lidars[0].Rings, m.Lidars[1].Name, m.Lidars[1].Rings, m.Sensors[0].Name, m.Sensors[0].Kind)
}

func TestBadRobotsAreRefusedInWords(t *testing.T) {
	cart := sample(t, "cart.urdf")
	for want, text := range map[string]string{
		"second parent":           strings.Replace(cart, `<child link="left"/>`, `<child link="right"/>`, 1),
		"form a cycle":            strings.Replace(cart, `<parent link="base_link"/><child link="fork"/>`, `<parent link="caster"/><child link="fork"/>`, 1),
		"one link with no":        strings.Replace(cart, `<link name="laser"/>`, `<link name="laser"/><link name="loose"/>`, 1),
		`the link "gone"`:         strings.Replace(cart, `<parent link="fork"/>`, `<parent link="gone"/>`, 1),
		`the joint "lost"`:        strings.Replace(cart, `>left_axle<`, `>lost<`, 1),
		"about the Y axis":        strings.Replace(cart, `rpy="-1.5707963268 0 0"`, `rpy="0 1.57 0"`, 1),
		"scale of 0.001":          strings.Replace(cart, `0.5 0.3 0.2`, `500 300 200`, 1),
		"already in use":          strings.Replace(cart, `/front/scan`, `base/odom`, 1),
		"no collision geometry":   `<robot name="r"><link name="a"/></robot>`,
		"give it to --map":        `<sdf><world name="w"/></sdf>`,
		"never runs":              `<robot><xacro:include filename="/etc/passwd"/></robot>`,
		"no <include>":            `<sdf><model name="m"><include><uri>/etc/passwd</uri></include></model></sdf>`,
		"more wheels on one side": strings.Replace(cart, `<left_joint>left_axle</left_joint>`, ``, 1),
		"cut off":                 cart[:len(cart)/2],
	} {
		if _, err := FromClient(&simproto.DescriptionFiles{Robot: text}, sent(t)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestASentDescriptionReadsNoFile(t *testing.T) {
	mesh := filepath.Join(testenv.Root(), "tests/gazebo/testdata/yard/media/pair.DAE")
	for _, uri := range []string{mesh, "file://" + mesh} {
		_, err := FromClient(&simproto.DescriptionFiles{Robot: strings.Replace(sample(t, "cart.urdf"), "package://paddock_yard/media/pair.DAE", uri, 1)}, nil)
		if missing, _ := errors.AsType[resource.Missing](err); len(missing) != 1 || missing[0].URI != uri {
			t.Errorf("%s: got %v", uri, err)
		}
	}
	gltf := strings.Replace(sample(t, "yard/media/wedge.gltf"), "wedge.bin", filepath.ToSlash(filepath.Join(filepath.Dir(mesh), "wedge.bin")), 1)
	if _, err := FromClient(&simproto.DescriptionFiles{Robot: strings.Replace(sample(t, "cart.urdf"), "package://paddock_yard/media/pair.DAE", "a.gltf", 1)}, map[string][]byte{"a.gltf": []byte(gltf)}); err == nil {
		t.Error("a mesh reached its buffer on this machine")
	}
}

func TestAFootprintHoldsEveryPointAndLittleMore(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		points, stretch := make([]geom.Vec2, 3+random.IntN(300)), 0.2+random.Float64()
		for i := range points {
			sin, cos := math.Sincos(random.Float64() * 2 * math.Pi)
			points[i] = geom.Vec2{X: 0.4 * stretch * cos, Y: 0.4 * sin}.Scale(min(1, 2*random.Float64()))
		}
		hull := convexHull(slices.Clone(points))
		footprint := widenToFewerCorners(hull)
		distance := func(polygon []geom.Vec2, p geom.Vec2) float64 {
			least := math.Inf(1)
			for i := range polygon {
				least = min(least, geom.Edge(polygon, i).Distance(p))
			}
			return least
		}
		outside := func(p geom.Vec2) bool { return !geom.Inside(footprint, p) && distance(footprint, p) > 1e-9 }
		tooFar := func(corner geom.Vec2) bool { return distance(hull, corner) > 0.012 }
		if len(footprint) > maxCorners || slices.ContainsFunc(points, outside) || slices.ContainsFunc(footprint, tooFar) {
			t.Fatalf("%v is no footprint of %v", footprint, hull)
		}
	}
}

func FuzzDescription(f *testing.F) {
	for _, name := range []string{"cart.urdf", "car.sdf", "mecanum.urdf"} {
		f.Add(sample(f, name), "", "- {topic_name: a, ros_topic_name: b}", "")
	}
	f.Add(sample(f, "mecanum.urdf"), "", "", sample(f, "yard/controllers.yaml"))
	f.Add(sample(f, "car.sdf"), `<robot><link name="a"/><link name="chassis"/><joint type="fixed"><parent link="a"/><child link="chassis"/></joint></robot>`, "", "")
	f.Add(carrier(`<sensor name="s" type="rgbd_camera"><camera><lens><projection><tx>-1</tx></projection></lens></camera></sensor><sensor name="g" type="navsat"/><sensor name="c" type="contact"/>`,
		`<plugin filename="linearbattery"><capacity>1</capacity></plugin>`), "", "", "")
	files := sent(f)
	f.Fuzz(func(t *testing.T, robot, urdf, topics, controllers string) {
		m, err := FromClient(&simproto.DescriptionFiles{Robot: robot, Urdf: urdf, Topics: topics, Controllers: controllers}, files)
		if err == nil && (m.Validate() != nil || m.Proto().Description.RootFrame == "") {
			t.Errorf("an invalid model: %v", m.Validate())
		}
	})
}
