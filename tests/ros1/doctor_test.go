package ros1

import (
	"net"
	"os"
	"strings"
	"testing"

	"paddock/internal/testenv"
)

const doctorLine = "ROS_MASTER_URI=http://localhost:11311 ROS_HOSTNAME=localhost ROS_NAMESPACE= --ros 1"

func startPatient(t *testing.T, line string) *testenv.Process {
	testenv.PythonModules(t, "tf2_msgs")
	patient := start(t, python+" patient.py "+line)
	patient.Await("ready")
	return patient
}

func TestDoctor(t *testing.T) {
	if !isolate(t, "rosmaster") {
		return
	}
	testenv.StartCore(t, "--port", "9001")
	testenv.ExpectDiagnosis(t, doctorLine, `fault peers: no ROS 1 master answers at http://localhost:11311.*start roscore`)

	start(t, "rosmaster --core")
	testenv.Eventually(t, "the master, without which rospy gives up", func() bool {
		conn, err := net.Dial("tcp", "localhost:11311")
		return err == nil && conn.Close() == nil
	})
	const stack = " sub:/scan:sensor_msgs/LaserScan pub:/tf:tf2_msgs/TFMessage"
	early := startPatient(t, "early"+stack)
	testenv.ExpectDiagnosis(t, doctorLine, `fault peers: no bridge found .* only /early`)
	master := start(t, python+" master.py http://localhost:11311")
	if master.Wait(); strings.Contains(master.Output(), "doctor") || strings.Contains(master.Output(), "parameter /use_sim_time") {
		t.Errorf("the doctor left something with the master:\n%s", master.Output())
	}

	start(t, "rosbridge run --ros 1 -- sleep 600").Await("registered with the ROS 1 master")
	odd := startPatient(t, "odd sub:/odom:std_msgs/String pub:/amcl_pose:std_msgs/String sub:/robot/imu/data:sensor_msgs/Imu pub:/clock:rosgraph_msgs/Clock")
	testenv.ExpectDiagnosis(t, strings.TrimSuffix(doctorLine, "--ros 1"), // run tells it the version
		`fault topics: /odom: /paddock_bridge publishes nav_msgs/msg/Odometry, but /odd takes std_msgs/msg/String`,
		`fault topics: /amcl_pose: /odd publishes std_msgs/msg/String, but /paddock_bridge takes geometry_msgs/msg/PoseWithCovarianceStamped`,
		`fault topics: /odd subscribes to /robot/imu/data.*--namespace /robot,`,
		`fault topics: nobody publishes /cmd_vel`,
		`fault clocks: /clock comes from /odd`,
		`fault clocks: these nodes .*: /early ->`,
		`fault clocks: these transforms have wall-clock stamps.*: map -> odom ->`)

	odd.Stop(os.Interrupt)
	early.Stop(os.Kill)
	startPatient(t, "late pub:/cmd_vel:geometry_msgs/Twist"+stack)
	testenv.ExpectDiagnosis(t, doctorLine, `note peers: the master lists nodes that have gone: /early`, `ok topics`, `ok clocks: simulated time, from /paddock_bridge`)

	start(t, "ROS_HOSTNAME=nowhere.invalid "+python+" patient.py lost sub:/scan:sensor_msgs/LaserScan").Await("ready")
	testenv.ExpectDiagnosis(t, doctorLine, `fault peers: /lost does not answer at http://nowhere.invalid.*ROS_IP`)
}
