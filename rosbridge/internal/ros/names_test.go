package ros

import (
	"slices"
	"strings"
	"testing"

	"paddock/internal/rosconv"
)

func namesOf(line string) (Names, []string, error) {
	rest, args, err := SplitArgs(strings.Fields(line))
	if err != nil {
		return Names{}, nil, err
	}
	names, err := NewNames("bridge", args.Remaps)
	return names, rest, err
}

func TestResolve(t *testing.T) {
	for _, c := range []struct{ line, name, want string }{
		{"", "scan", "/scan"},
		{"", "~", "/bridge"},
		{"--ros-args -r __ns:=/a/b", "imu/data", "/a/b/imu/data"},
		{"--ros-args -r __ns:=/a", "/tf", "/tf"},
		{"--ros-args -r /tf:=tf -r __ns:=/a", "/tf", "/a/tf"},
		{"--ros-args -r __ns:=/a -r /scan:=laser", "scan", "/a/scan"},
		{"--ros-args -r __ns:=/a --remap /a/scan:=/laser", "scan", "/laser"},
		{"--ros-args -r scan:=first -r scan:=second -r first:=third", "scan", "/first"},
		{"--ros-args -r __node:=n -r scan:=~/scan", "scan", "/n/scan"},
		{"--ros-args -r other:scan:=x -r bridge:scan:=y", "scan", "/y"},
		{"--ros-args -r __node:=n -r bridge:scan:=x -r n:scan:=y", "scan", "/y"},
		{"--ros-args -r rostopic://scan:=x", "scan", "/x"},
		{"scan:=base_scan __name:=n __ns:=/a", "~reset", "/a/n/reset"},
	} {
		names, _, err := namesOf(c.line)
		if got := names.Resolve(c.name); err != nil || got != c.want {
			t.Errorf("%q: %s is %s (%v), want %s", c.line, c.name, got, err, c.want)
		}
	}
}

func TestAnotherProgramKeepsItsArguments(t *testing.T) {
	_, rest, err := namesOf("run --ros-args -r a:=b -p c:=d --log-level info -- --name x -- ros2 launch e:=f --ros-args -r g:=h")
	if want := strings.Fields("run --name x -- ros2 launch e:=f --ros-args -r g:=h"); err != nil || !slices.Equal(rest, want) {
		t.Errorf("got %q, %v", rest, err)
	}
}

func TestWithNoDashesAllAfterRunIsTheOtherPrograms(t *testing.T) {
	for _, line := range []string{"run ros2 launch a.py b:=c", "run --name x node --ros-args -r a:=b --its-own"} {
		rest, args, err := SplitArgs(strings.Fields(line))
		if err != nil || strings.Join(rest, " ") != line || len(args.Remaps) > 0 {
			t.Errorf("%s: got %q, %+v, %v", line, rest, args, err)
		}
	}
	if _, args, _ := SplitArgs(strings.Fields("--name run a:=b")); len(args.Remaps) != 1 {
		t.Errorf("a robot named run has the rules %q", args.Remaps)
	}
}

func TestBadArgumentsAreNamed(t *testing.T) {
	for line, want := range map[string]string{
		"--ros-args -r":             "-r needs a value",
		"--ros-args -r scan":        "from:=to",
		"--ros-args -p x":           "name:=value",
		"--ros-args --pose 1,2,3":   `unknown option "--pose"`,
		"--ros-args -r __ns:=robot": "leading slash",
		"--ros-args -r __node:=a/b": "a node's name",
		"--ros-args -r scan:=a-b":   `"a-b" is no ROS name`,
		"--ros-args -r scan:=":      "no ROS name",
	} {
		if _, _, err := namesOf(line); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", line, err, want)
		}
	}
}

func FuzzArguments(f *testing.F) {
	f.Add("--ros-args -r __ns:=/a -r bridge:scan:=~/x -- b:=c")
	f.Fuzz(func(t *testing.T, line string) {
		if names, _, err := namesOf(line); err == nil {
			if name := names.Resolve("scan"); CheckName(name) != nil || name[0] != '/' {
				t.Errorf("scan became %q", name)
			}
		}
		if !validNode.MatchString(rosconv.Token(line)) {
			t.Errorf("the token is %q", rosconv.Token(line))
		}
	})
}

func TestTheRemapFlagKeepsItsValue(t *testing.T) {
	rest, args, err := SplitArgs(strings.Fields("--remap a:=b c:=d --name r"))
	if err != nil || strings.Join(rest, " ") != "--remap a:=b --name r" || !slices.Equal(args.Remaps, []string{"c:=d"}) {
		t.Errorf("%v, %+v, %v", rest, args, err)
	}
}
