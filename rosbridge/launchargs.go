package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"paddock/rosbridge/internal/ros"
)

// launchFlags gives the flag behind each of the launch files' arguments for the bridge.
var launchFlags = map[string]string{
	"robot_name": "name", "robot_model": "model", "robot_pose": "pose", "robot_spawn": "spawn",
	"namespace": "namespace", "finite_misses": "finite-misses", "map_at_start": "map-at-start",
}

// launchDefaults lists Paddock's launch files, with the arguments that each turns on.
var launchDefaults = map[string]map[string]string{
	"bridge.launch.py": {},
	"nav2.launch.py":   {"finite_misses": "true"},
	"slam.launch.py":   {"map_at_start": "true"},
}

// launchArguments returns the arguments of a command that launches one of Paddock's files.
// For any other it returns nil, since the same names may mean something else there.
func launchArguments(command []string) map[string]string {
	if len(command) < 3 || filepath.Base(command[0]) != "ros2" || command[1] != "launch" {
		return nil
	}
	file := slices.IndexFunc(command, isOurLaunchFile)
	if file < 0 {
		return nil
	}
	arguments := maps.Clone(launchDefaults[filepath.Base(command[file])])
	for _, word := range command[file+1:] {
		if name, value, ok := strings.Cut(word, ":="); ok {
			arguments[name] = value
		}
	}
	return arguments
}

func isOurLaunchFile(path string) bool {
	if launchDefaults[filepath.Base(path)] == nil {
		return false
	}
	text, _ := os.ReadFile(filepath.Join(filepath.Dir(path), "bridge.launch.py")) // ours all include it
	return strings.Contains(string(text), "BRIDGE_MAP_AT_START")
}

// takeLaunchArguments gives the bridge the settings that the launch file would have given
// a bridge of its own. Those that are set already stand; the file refuses one that differs.
func takeLaunchArguments(c *cli.Context, rosArgs ros.Args) (ros.Args, error) {
	arguments := launchArguments(c.Args().Slice())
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
