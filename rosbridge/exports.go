package main

import (
	"fmt"
	"maps"
	"os"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	simproto "paddock/proto"
)

// addSettings adds the given settings that the command may need. A rosbridge that it starts then
// finds the same core and graph, and a launch file can tell when an argument comes too late.
func addSettings(variables map[string]string, c *cli.Context, g *graph) {
	for flag, variable := range map[string]string{
		"host": "SIM_HOST", "port": "SIM_PORT", "tls": "SIM_TLS", "ros": "BRIDGE_ROS",
		"model": "ROBOT_MODEL", "pose": "ROBOT_POSE", "spawn": "ROBOT_SPAWN", "namespace": "BRIDGE_NAMESPACE",
		"urdf": "ROBOT_URDF", "topic-list": "ROBOT_TOPIC_LIST", "controllers": "ROBOT_CONTROLLERS", "resource-path": "ROBOT_RESOURCE_PATH", "xacro-arg": "ROBOT_XACRO_ARGS",
		"finite-misses": "BRIDGE_FINITE_MISSES", "map-at-start": "BRIDGE_MAP_AT_START", "wall-clock": "BRIDGE_WALL_CLOCK",
	} {
		if c.IsSet(flag) {
			variables[variable] = fmt.Sprint(c.Value(flag))
		}
	}
	// ROS's own arguments may have set these.
	if g.wallClock {
		variables["BRIDGE_WALL_CLOCK"] = "true"
	}
	if g.ros2() != nil && strings.Trim(g.names.Namespace, "/") != "" {
		variables["BRIDGE_NAMESPACE"] = g.names.Namespace
	}
}

// withIdentity returns a copy, since the status socket may be reading the variables.
func withIdentity(variables map[string]string, robot *simproto.Joined) map[string]string {
	variables = maps.Clone(variables)
	variables["ROBOT_ID"], variables["ROBOT_NAME"] = strconv.Itoa(int(robot.RobotId)), robot.Name
	return variables
}

// exportToken keeps the token out of the other variables, which any user of this host may ask for.
func exportToken(c *cli.Context) error {
	if !c.IsSet("token") {
		return nil
	}
	return export(map[string]string{"SIM_TOKEN": c.String("token")})
}

func export(variables map[string]string) error {
	for name, value := range variables {
		if err := os.Setenv(name, value); err != nil {
			return fmt.Errorf("exporting %s: %w", name, err)
		}
	}
	return nil
}
