// Package launchfile recognises a command that launches one of Paddock's own ROS 2 launch files.
package launchfile

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// defaults lists Paddock's launch files, with the arguments that each turns on.
var defaults = map[string]map[string]string{
	"bridge.launch.py": {},
	"nav2.launch.py":   {},
	"slam.launch.py":   {"map_at_start": "true"},
}

// Arguments returns the launch arguments of such a command, if it runs in that folder.
// For any other it returns nil, since the same names may mean something else there.
func Arguments(command []string, folder string) map[string]string {
	if len(command) < 3 || filepath.Base(command[0]) != "ros2" || command[1] != "launch" {
		return nil
	}
	file := slices.IndexFunc(command, func(path string) bool {
		if !filepath.IsAbs(path) {
			path = filepath.Join(folder, path)
		}
		return isOurs(path)
	})
	if file < 0 {
		return nil
	}
	arguments := maps.Clone(defaults[filepath.Base(command[file])])
	for _, word := range command[file+1:] {
		if name, value, ok := strings.Cut(word, ":="); ok {
			arguments[name] = value
		}
	}
	return arguments
}

func isOurs(path string) bool {
	if defaults[filepath.Base(path)] == nil {
		return false
	}
	text, _ := os.ReadFile(filepath.Join(filepath.Dir(path), "bridge.launch.py")) // ours all include it
	return strings.Contains(string(text), "BRIDGE_MAP_AT_START")
}
