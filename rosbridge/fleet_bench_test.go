package main

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"paddock/internal/testenv"
)

// BenchmarkWanderingFleet measures a core and 40 bridges, each of which has a wander in a domain of its own, a second for each
// iteration. PADDOCK_OTHER names a folder with another release's two programs, to measure those instead.
func BenchmarkWanderingFleet(b *testing.B) {
	program := func(name string, args ...string) *exec.Cmd {
		if folder := os.Getenv("PADDOCK_OTHER"); folder != "" {
			return exec.Command(filepath.Join(folder, name), args...)
		}
		return exec.Command(testenv.Binary(b, name), args...)
	}
	core := testenv.Start(b, program("simcore", "--port", "0"))
	_, port, err := net.SplitHostPort(core.Await(`listening url=http://(\S+)`)[1])
	check(b, err)
	var bridges []*testenv.Process
	for domain := range 40 {
		bridge, wander := program("rosbridge", "--name", fmt.Sprint("robot_", domain)), program("rosbridge", "wander")
		bridge.Env = []string{"ROS_LOCALHOST_ONLY=1", fmt.Sprint("ROS_DOMAIN_ID=", domain+1), "SIM_HOST=127.0.0.1", "SIM_PORT=" + port, "TMPDIR=" + b.TempDir()}
		wander.Env = bridge.Env
		testenv.Start(b, wander)
		bridges = append(bridges, testenv.Start(b, bridge))
	}
	for _, bridge := range bridges {
		bridge.Await("joined the core")
	}
	time.Sleep(5 * time.Second) // for discovery
	sample := func() (ofCore, ofBridges time.Duration) {
		for _, bridge := range bridges {
			ofBridges += testenv.CPUTime(b, bridge.Cmd.Process.Pid)
		}
		return testenv.CPUTime(b, core.Cmd.Process.Pid), ofBridges
	}
	coreBefore, bridgesBefore := sample()
	for b.Loop() {
		time.Sleep(time.Second)
	}
	coreAfter, bridgesAfter := sample()
	b.ReportMetric(100*(coreAfter-coreBefore).Seconds()/b.Elapsed().Seconds(), "%core-simcore")
	b.ReportMetric(100*(bridgesAfter-bridgesBefore).Seconds()/b.Elapsed().Seconds(), "%core-bridges")
}
