package main

import (
	"fmt"
	"maps"
	"strconv"

	"github.com/urfave/cli/v2"

	simproto "paddock/proto"
)

// addLaunchSettings adds the given settings that the launch files have arguments for. So
// those can tell when an argument comes too late for the bridge.
func addLaunchSettings(variables map[string]string, c *cli.Context) {
	for flag, variable := range map[string]string{
		"model": "ROBOT_MODEL", "pose": "ROBOT_POSE", "spawn": "ROBOT_SPAWN", "namespace": "BRIDGE_NAMESPACE",
		"finite-misses": "BRIDGE_FINITE_MISSES", "map-at-start": "BRIDGE_MAP_AT_START", "wall-clock": "BRIDGE_WALL_CLOCK",
	} {
		if c.IsSet(flag) {
			variables[variable] = fmt.Sprint(c.Value(flag))
		}
	}
}

// withIdentity returns a copy, since the status socket may be reading the variables.
func withIdentity(variables map[string]string, robot *simproto.Joined) map[string]string {
	variables = maps.Clone(variables)
	variables["ROBOT_ID"], variables["ROBOT_NAME"] = strconv.Itoa(int(robot.RobotId)), robot.Name
	return variables
}
