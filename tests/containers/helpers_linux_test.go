package containers

import (
	"cmp"
	"math"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"paddock/internal/testenv"
)

// isolate moves the test to a network of its own, where fixed ports are free and DDS
// reaches nobody else. The test goes on only if it returns true.
func isolate(t *testing.T) bool {
	t.Parallel()
	return testenv.InNamespace(t)
}

func startCore(t *testing.T, args ...string) *testenv.Core {
	return testenv.StartCore(t, append(args, "--port", "9001")...)
}

// rosbridge returns a rosbridge command. The words are variables, as NAME=value, and then arguments.
// It inherits no ROS variables.
func rosbridge(t *testing.T, words ...string) *exec.Cmd {
	cmd := exec.Command(testenv.Binary(t, "rosbridge"))
	cmd.Env = []string{"PATH=" + os.Getenv("PATH")}
	for strings.Contains(words[0], "=") {
		cmd.Env, words = append(cmd.Env, words[0]), words[1:]
	}
	cmd.Args = append(cmd.Args, words...)
	return cmd
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// output runs a command that must succeed.
func output(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	var complaints strings.Builder
	cmd.Stderr = &complaints
	text, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", cmd, err, text, &complaints)
	}
	return string(text)
}

type robot struct {
	testenv.Robot
	CommandRate float64 `json:"command_rate"`
}

// fleet returns the ground truth of the robots that are connected, by name.
func fleet(core *testenv.Core) map[string]robot {
	var all []robot
	core.Call(http.MethodGet, "/api/v1/robots", nil, &all)
	return connected(all)
}

func connected(all []robot) map[string]robot {
	byName := map[string]robot{}
	for _, r := range all {
		if r.Connected {
			byName[r.Name] = r
		}
	}
	return byName
}

// awaitMoving waits until exactly count robots are connected, and each has then driven 0.3 m.
func awaitMoving(t *testing.T, count int, look func() map[string]robot) {
	t.Helper()
	var waiting map[string]robot
	eventuallySlow(t, "the robots to join", func() bool {
		waiting = look()
		return len(waiting) == count
	})
	eventuallySlow(t, "every robot to move", func() bool {
		for name, now := range look() {
			if then, found := waiting[name]; found && math.Hypot(now.X-then.X, now.Y-then.Y) > 0.3 {
				delete(waiting, name)
			}
		}
		return len(waiting) == 0
	})
}

// eventuallySlow is like testenv.Eventually, but polls less often, for a condition that is costly to
// test.
func eventuallySlow(t *testing.T, what string, condition func() bool) {
	t.Helper()
	testenv.Eventually(t, what, func() bool {
		if condition() {
			return true
		}
		time.Sleep(time.Second / 4)
		return false
	})
}

// robotCount returns PADDOCK_ROBOTS, or else a count that is quick to test.
func robotCount(t *testing.T) int {
	count, err := strconv.Atoi(cmp.Or(os.Getenv("PADDOCK_ROBOTS"), "4"))
	if err != nil || count < 3 || count > 200 {
		t.Fatal("PADDOCK_ROBOTS must be from 3 to 200")
	}
	return count
}
