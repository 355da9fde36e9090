package ros

import (
	"fmt"
	"slices"
	"strings"
)

// Args is the part of a command line that is meant for ROS.
type Args struct {
	Remaps []string // each "from:=to"
	// Parameters holds each "-p name:=value".
	Parameters map[string]string
	// Ignored lists the options that are valid in ROS but mean nothing to this node.
	Ignored []string
}

// SplitArgs takes the ROS arguments out of a command line that lacks the program's name. They are
// everything from "--ros-args" to "--" or the end, and each bare "from:=to" as in ROS 1. The words
// after any other "--" belong to another program and are left alone. So are the words after "run" if
// there is no "--", since nothing then marks where the other program's arguments begin.
func SplitArgs(line []string) (rest []string, args Args, err error) {
	args.Parameters = map[string]string{}
	if len(line) > 0 && line[0] == "run" && !slices.Contains(line, "--") {
		return line, args, nil
	}
	for len(line) > 0 {
		word := line[0]
		line = line[1:]
		switch {
		case word == "--":
			return append(append(rest, word), line...), args, nil
		case word == "--ros-args":
			if line, err = args.takeSection(line); err != nil {
				return nil, args, fmt.Errorf("--ros-args: %w", err)
			}
		case (word == "--remap" || word == "--xacro-arg") && len(line) > 0: // the bridge's own flags, which keep their values
			rest, line = append(rest, word, line[0]), line[1:]
		case strings.Contains(word, ":=") && !strings.HasPrefix(word, "-"):
			args.Remaps = append(args.Remaps, word)
		default:
			rest = append(rest, word)
		}
	}
	return rest, args, nil
}

func (a *Args) takeSection(line []string) (rest []string, err error) {
	for len(line) > 0 {
		option := line[0]
		line = line[1:]
		switch option {
		case "--":
			return line, nil
		case "--ros-args":
		case "-r", "--remap", "-p", "--param", "--params-file", "-e", "--enclave", "--log-level", "--log-config-file", "--log-file-name":
			if len(line) == 0 {
				return nil, fmt.Errorf("%s needs a value", option)
			}
			if err := a.take(option, line[0]); err != nil {
				return nil, err
			}
			line = line[1:]
		default:
			if !strings.HasPrefix(option, "--enable-") && !strings.HasPrefix(option, "--disable-") {
				return nil, fmt.Errorf("unknown option %q: remap with -r from:=to, and end the ROS arguments with --", option)
			}
			a.Ignored = append(a.Ignored, option)
		}
	}
	return nil, nil
}

func (a *Args) take(option, value string) error {
	switch option {
	case "-r", "--remap":
		a.Remaps = append(a.Remaps, value)
	case "-p", "--param":
		name, setting, ok := strings.Cut(value, ":=")
		if !ok {
			return fmt.Errorf("%s %q: write it as name:=value", option, value)
		}
		a.Parameters[name] = setting
	default:
		a.Ignored = append(a.Ignored, option)
	}
	return nil
}
