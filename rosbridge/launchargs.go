package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"paddock/internal/launchfile"
	"paddock/rosbridge/internal/ros"
)

// launchFlags gives the flag behind each of the launch files' arguments for the bridge.
var launchFlags = map[string]string{
	"robot_name": "name", "robot_model": "model", "robot_pose": "pose", "robot_spawn": "spawn",
	"namespace": "namespace", "finite_misses": "finite-misses", "map_at_start": "map-at-start",
}

// takeLaunchArguments gives the bridge the settings that the launch file would have given
// a bridge of its own. Those that are set already stand; the file refuses one that differs.
func takeLaunchArguments(c *cli.Context, rosArgs ros.Args) (ros.Args, error) {
	arguments := launchfile.Arguments(c.Args().Slice(), ".")
	set := func(argument, flag, value string) error {
		if value == "" || c.IsSet(flag) && c.Value(flag) != "" {
			return nil
		}
		if c.Set(flag, value) != nil { // only a switch can fail
			return fmt.Errorf("%s is %q: give true or false", argument, value)
		}
		return nil
	}
	for argument, flag := range launchFlags {
		if err := set(argument, flag, arguments[argument]); err != nil {
			return rosArgs, err
		}
	}
	if strings.Trim(arguments["namespace"], "/") != "" {
		// Nav2 gives each namespace a tf tree of its own.
		rosArgs.Remaps = slices.Concat(rosArgs.Remaps, []string{"/tf:=tf", "/tf_static:=tf_static"})
	}
	wallClock := arguments["use_sim_time"]
	if simulated, err := strconv.ParseBool(wallClock); err == nil {
		wallClock = strconv.FormatBool(!simulated)
	}
	return rosArgs, set("use_sim_time", "wall-clock", wallClock)
}
