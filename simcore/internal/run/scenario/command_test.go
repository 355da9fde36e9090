package scenario

import (
	"slices"
	"testing"

	"paddock/internal/testenv"
)

func TestOnlyPaddocksOwnLaunchFilesArePutUnderRun(t *testing.T) {
	const ours = "ros2 launch launch/nav2.launch.py"
	for _, c := range []struct{ given, want Command }{
		{ShellCommand(ours + " namespace:=a"), ShellCommand("rosbridge run -- " + ours + " namespace:=a")},
		{Command{"ros2", "launch", "launch/slam.launch.py"}, Command{"rosbridge", "run", "--", "ros2", "launch", "launch/slam.launch.py"}},
		{ShellCommand(ours + " bridge:=false"), nil},
		{ShellCommand("ros2 launch my_robot nav2.launch.py"), nil},
		{ShellCommand("rosbridge run -- " + ours), nil},
	} {
		if c.want == nil {
			c.want = c.given
		}
		if got := c.given.underRun(testenv.Root()); !slices.Equal(got, c.want) {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
