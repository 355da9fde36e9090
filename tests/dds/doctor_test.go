package dds

import (
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"paddock/internal/testenv"
)

// startPatient starts a core and a bridge, with the bridge's arguments.
func startPatient(t *testing.T, args ...string) (*testenv.Core, *testenv.Process) {
	core := testenv.StartCore(t, "--port", "9001")
	bridge := testenv.Start(t, exec.Command(testenv.Binary(t, "rosbridge"), args...))
	bridge.Await("started the ROS 2 node")
	return core, bridge
}

func (tp topic) as(name, qos string) topic { return topic{name, tp.typ, qos, tp.layout} }

// keepWriting writes ten times a second until the test ends.
func (p *peer) keepWriting(topic topic, values string) {
	p.offer(topic)
	go func() {
		for ; p.t.Context().Err() == nil; time.Sleep(100 * time.Millisecond) {
			p.write(topic, values)
		}
	}()
}

func TestDoctorPassesASoundStackAndDisturbsNothing(t *testing.T) {
	forEachVendor(t, func(t *testing.T, v vendor) {
		core, _ := startPatient(t)
		testenv.ExpectDiagnosis(t, "", `fault peers: no ROS peer found in domain 0.*only /paddock_bridge`)

		p := startPeer(t, v)
		p.read(scan, tf, tfStatic, clock)
		testenv.ExpectDiagnosis(t, "", `fault topics: nobody publishes /cmd_vel`)

		p.offer(twistStamped)
		testenv.ExpectDiagnosis(t, "", `ok core: .* with 1 robot:`, `ok peers: /paddock_bridge and 1 other node`,
			`ok topics: .*takes /clock, /scan, /tf, /tf_static`, `ok clocks: simulated time, from /paddock_bridge`)
		if robots := core.Robots(); len(robots) != 1 || robots[0].ID != 1 || robots[0].State != "timed_out" {
			t.Errorf("after the doctor, the robots are %+v", robots)
		}
	})
}

func TestDoctorNamesWhatKeepsTopicsApart(t *testing.T) {
	forEachVendor(t, func(t *testing.T, v vendor) {
		startPatient(t)
		p, other := startPeer(t, v), startPeer(t, v)
		other.read(tfStatic)
		other.awaitSamples(tfStatic, 1) // so that a volatile reader comes too late for it
		apart := []topic{
			odom.as("rt/odom", "latched"), description.as("rt/collision", "reliable"),
			scan.as("rt/robot_1/scan", "best-effort"), imu.as("rt/imu", "best-effort"), twistStamped.as("rt/cmd_vel_nav", "reliable"),
		}
		volatile := tfStatic.as("rt/tf_static", "reliable")
		p.read(append(apart, volatile, clock)...)
		other.offer(twist.as("rt/cmd_vel_nav", "reliable"))
		other.offer(twist.as("rt/robot_1/cmd_vel", "reliable"))
		testenv.ExpectDiagnosis(t, "",
			`fault topics: /odom: a program on .* DDS at .* wants transient local, but /paddock_bridge offers volatile`,
			`fault topics: /collision: /paddock_bridge publishes std_msgs/msg/Bool, but .* takes std_msgs/msg/String`,
			`fault topics: .* subscribes to /robot_1/scan, .* publishes /scan -> .*--namespace /robot_1,`,
			`fault topics: .* subscribes to /imu, .* -> .*--remap /imu/data:=/imu$`,
			`fault topics: /cmd_vel_nav: .* publishes Twist, but .* takes TwistStamped`,
			`fault topics: .* commands on /robot_1/cmd_vel, .* takes them on /cmd_vel`,
			`fault topics: /tf_static: .* is volatile`)
		// The peer must agree that nothing reaches it on any of them.
		p.awaitSamples(clock, 1)
		for _, topic := range append(apart, volatile) {
			if len(p.received(topic)) > 0 || topic != volatile && p.matched(topic) > 0 {
				t.Errorf("the peer does get %s", topic.name)
			}
		}
	})
}

func TestDoctorFindsMixedClocks(t *testing.T) {
	forEachVendor(t, func(t *testing.T, v vendor) {
		_, bridge := startPatient(t)
		p := startPeer(t, v)
		p.read(scan)
		p.offer(twist)
		p.keepWriting(topic{tf.name, tf.typ, tf.qos, "iiiss" + doubles(7)}, "1 1800000000 0 _map _odom 0 0 0 0 0 0 1")
		testenv.ExpectDiagnosis(t, "",
			`fault clocks: these nodes .* do not follow /clock.*: a program on .*use_sim_time:=true`,
			`fault clocks: these transforms have wall-clock stamps.*: map -> odom ->`)

		bridge.Stop(os.Interrupt)
		testenv.Start(t, exec.Command(testenv.Binary(t, "rosbridge"), "--wall-clock", "--ros-args", "-r", "__node:=wall"))
		testenv.ExpectDiagnosis(t, "", `ok peers: /wall and`, `ok clocks: wall time`)
		p.read(clock)
		testenv.ExpectDiagnosis(t, "", `fault clocks: nobody publishes /clock, so time stands still`)

		startPeer(t, v).offer(clock)
		startPeer(t, v).offer(clock)
		testenv.ExpectDiagnosis(t, "", `fault clocks: /clock has 2 publishers`, `fault clocks: /clock comes from a program on`,
			`fault clocks: these transforms have wall-clock stamps`)
	})
}

func TestDoctorLooksBesideRunAndInOtherDomains(t *testing.T) {
	forEachVendor(t, func(t *testing.T, v vendor) {
		startPatient(t, strings.Fields("run -- sleep 600")...) // in domain 1, and the peer in 0
		startPeer(t, v).read(scan)
		testenv.ExpectDiagnosis(t, "", `note peers: looking where "rosbridge run" is, with .*ROS_DOMAIN_ID=1`,
			`fault peers: no ROS peer found in domain 1, on this host \(`, `note peers: domain 0 has a program on .*ROS_DOMAIN_ID=0 here`)
		testenv.ExpectDiagnosis(t, "ROS_DOMAIN_ID=0", `fault peers: no bridge found in domain 0`, `note peers: domain 1 has /paddock_bridge`)
	})
}

func TestDoctorNamesADiscoveryRangeThatHidesAnotherHost(t *testing.T) {
	forEachVendor(t, func(t *testing.T, v vendor) {
		far := startPeer(t, v, addFarHost(t)...)
		startPatient(t)
		far.read(scan, clock)
		far.offer(twist)
		testenv.ExpectDiagnosis(t, "", `ok peers: /paddock_bridge and 1 other node`)
		testenv.ExpectDiagnosis(t, "ROS_LOCALHOST_ONLY=1", `fault peers: no ROS peer found .*\(ROS_LOCALHOST_ONLY=1\).* unset ROS_LOCALHOST_ONLY`)
		testenv.ExpectDiagnosis(t, "ROS_AUTOMATIC_DISCOVERY_RANGE=OFF ROS_SECURITY_ENABLE=true", `fault peers: .* is OFF`, `fault peers: .* no DDS security`)
	})
}
