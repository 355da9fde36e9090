package containers

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"paddock/internal/testenv"
)

const (
	coreAddress = "10.9.0.1"
	scanRate    = 10 // Hz
)

// startSegment starts a core, and wandering robots that each have a network namespace on
// one Ethernet segment, as containers do. All are in one DDS domain.
func startSegment(t *testing.T, count int, variables ...string) (*testenv.Core, []*testenv.Process) {
	ip := testenv.Program(t, "ip", "iproute2")
	configure := func(format string, args ...any) {
		cmd := exec.Command(ip, "-batch", "-")
		cmd.Stdin = strings.NewReader(fmt.Sprintf(format, args...))
		output(t, cmd)
	}
	// A bridge's own address would otherwise change with its ports.
	configure("link add segment up address 02:00:00:00:00:01 type bridge\naddress add %s/16 dev segment\n", coreAddress)
	core := startCore(t, "--listen", "0.0.0.0")

	var robots []*testenv.Process
	for i := range count {
		cmd := exec.Command("sh", "-ec", `read -r address
			printf 'link set lo up\nlink set eth0 up\naddress add %s dev eth0\n' "$address" | "$1" -batch -
			exec "$0" run -- "$0" wander`, testenv.Binary(t, "rosbridge"), ip)
		cmd.Env = append([]string{"SIM_HOST=" + coreAddress, "ROS_DISTRO=jazzy", "ROS_DOMAIN_ID=7", fmt.Sprint("ROBOT_NAME=r", i)}, variables...)
		cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET}
		start, err := cmd.StdinPipe()
		check(t, err)
		robots = append(robots, testenv.Start(t, cmd))
		configure("link add port%d up master segment type veth peer name eth0 netns %d\n", i, cmd.Process.Pid)
		fmt.Fprintf(start, "10.9.1.%d/16\n", i+1)
	}
	t.Cleanup(func() { // all at once is quicker than one by one
		for _, robot := range robots {
			_ = robot.Cmd.Process.Signal(os.Interrupt)
		}
	})
	return core, robots
}

// neighbours returns the addresses in the ARP table of a process's namespace.
func neighbours(t *testing.T, p *testenv.Process) []string {
	table, err := os.ReadFile(fmt.Sprintf("/proc/%d/net/arp", p.Cmd.Process.Pid))
	check(t, err)
	return regexp.MustCompile(`(?m)^[\d.]+`).FindAllString(string(table), -1)
}

// A wandering robot sends one command for each scan that it receives, so its command rate shows
// whether it also gets other robots' scans.
func TestRobotsInOneDomainOnOneSegmentStayApart(t *testing.T) {
	if !isolate(t) {
		return
	}
	count := robotCount(t)
	core, robots := startSegment(t, count)
	awaitMoving(t, count, func() map[string]robot { return fleet(core) })
	unproven := fleet(core)
	eventuallySlow(t, "each robot to get one command a scan", func() bool {
		now := fleet(core)
		maps.DeleteFunc(unproven, func(name string, _ robot) bool {
			return now[name].CommandRate > 0.8*scanRate && now[name].CommandRate < 1.2*scanRate
		})
		return len(unproven) == 0
	})
	for i, robot := range robots {
		if known := neighbours(t, robot); !slices.Equal(known, []string{coreAddress}) {
			t.Errorf("robot %d has talked to %v, and not to the core alone", i, known)
		}
	}
	t.Logf("%d robots apart; the core: %s", count, output(t, exec.Command(testenv.Binary(t, "simcore"), "health")))
}

// This also shows that the test above can fail.
func TestWithOpenDiscoveryADomainKeepsOneRobot(t *testing.T) {
	if !isolate(t) {
		return
	}
	core, robots := startSegment(t, 3, "BRIDGE_OPEN_DISCOVERY=true")
	var refused []*testenv.Process
	eventuallySlow(t, "two of the three to end", func() bool {
		refused = slices.DeleteFunc(slices.Clone(robots), func(p *testenv.Process) bool { return !p.Ended() })
		return len(refused) >= 2
	})
	for _, robot := range refused {
		robot.Await(`/cmd_vel in ROS domain 7 already drives the robot of a bridge at 10\.9\.1\.\d`)
		if status := robot.Wait(); status != 1 {
			t.Errorf("status %d", status)
		}
	}
	awaitMoving(t, 1, func() map[string]robot { return fleet(core) })
}
