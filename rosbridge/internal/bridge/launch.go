package bridge

import (
	"fmt"
	"os"
	"strings"

	simproto "paddock/proto"
)

// newLaunch describes this start of the bridge, so that the core can tell whether a parked
// robot should go to the place that the request names.
func newLaunch(request *simproto.Join) *simproto.Launch {
	place := request.Spawn
	if pose := request.Pose; pose != nil {
		place = fmt.Sprintf("%g,%g,%g", pose.X, pose.Y, pose.Theta)
	}
	return &simproto.Launch{First: true, Place: fmt.Sprintf("%.60s", place), BootId: bootID()}
}

// bootID is the time at which the first process of this container or machine started. It is
// empty on a system with no /proc, where every start is a new one.
func bootID() string {
	path := "/proc/1/stat"
	if os.Getpid() == 1 {
		path = "/proc/self/stat" // the same, unless /proc is that of an outer namespace
	}
	stat, _ := os.ReadFile(path)
	// The fields follow the program's name, which is in brackets and may hold anything.
	fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	const startTime = 19
	if len(fields) <= startTime {
		return ""
	}
	return fields[startTime]
}
